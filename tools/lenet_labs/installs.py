"""The copies of the course that this user has run, whose kit and Python a workspace can use."""

import contextlib
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from lenet_labs import files, paths
from lenet_labs.errors import UserError

MOST_REMEMBERED = 10


class Install(NamedTuple):
    root: str
    python: str


def _list_file() -> Path:
    return paths.cache_dir() / "installs.json"


def _remembered() -> list[Install]:
    try:
        return [Install(*entry) for entry in files.read_json(_list_file())]
    except (OSError, TypeError, UserError):
        return []


def remember_this_one() -> None:
    this = Install(str(paths.ROOT), sys.executable)
    others = [each for each in _remembered() if os.path.isdir(each.root)]
    if this not in others:
        with contextlib.suppress(OSError, UserError):  # a workspace can do without
            paths.cache_dir().mkdir(parents=True, exist_ok=True)
            files.write_json(_list_file(), [this, *others][:MOST_REMEMBERED])


def known() -> Iterator[Install]:
    """The latest first. Any run of `lenet-labs` makes it known, so the one on the path is run."""
    earlier = _remembered()
    yield from earlier
    if command := shutil.which("lenet-labs"):
        subprocess.run([command, "--version"], capture_output=True, check=False)
        yield from (each for each in _remembered() if each not in earlier)
