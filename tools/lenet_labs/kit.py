"""Finds the built kit: the simulator, the judges, the runners, and the labs without exercises.

A workspace uses a copy in the user's cache, which all workspaces with the same kit share.
"""

import contextlib
import os
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from lenet_labs import build, files, gpu, installs, paths, prerequisites, terminal
from lenet_labs.errors import UserError


def identify(root: Path = paths.ROOT) -> str:
    """The same for two copies of the course whose kits are built from the same sources."""
    if (root / paths.KIT_ID).exists():
        return files.read_text(root / paths.KIT_ID)
    from lenet_labs.workspace import contents

    return contents.kit_id(root)


def folder(backend: str, targets: Sequence[str] = ("kit",)) -> Path:
    """Where CMake builds the course itself, only `targets` are sure to be there."""
    if backend == "sim" and _is_complete(paths.BUILT / "kit"):
        found = paths.BUILT / "kit"
    elif paths.has_solutions():
        found = build.build(targets, backend, "the kit") / "kit"
    else:
        found = _cached(backend)
        if not _is_complete(found):
            _obtain(backend, found)
    prerequisites.require([prerequisites.COMPILER])
    return paths.plainly_named(found)


def require_buildable(backend: str) -> None:
    if paths.has_solutions() or not _is_complete(_cached(backend)):
        build.configure(backend)


def _is_complete(kit: Path) -> bool:
    return (kit / "complete").exists()


def _cached(backend: str) -> Path:
    name = f"cuda-{gpu.setup_id()}" if backend == "cuda" else backend
    return paths.cache_dir() / "kits" / identify() / name


def _obtain(backend: str, destination: Path) -> None:
    with files.locked(destination.with_suffix(".lock")):
        if _is_complete(destination):  # another ./lab was quicker
            return
        source = _from_an_install(backend)
        if source is None:
            terminal.note("The kit is built once, for all your workspaces. It takes a few minutes.")
            source = build.build(["kit"], backend, "the kit") / "kit"
        partial = destination.with_suffix(".partial")
        for leftover in (partial, destination):
            shutil.rmtree(leftover, ignore_errors=True)
        shutil.copytree(source, partial)
        partial.rename(destination)
        shutil.rmtree(paths.build_dir(backend), ignore_errors=True)


def _from_an_install(backend: str) -> Path | None:
    """An install has the kit built. A checkout has some of it, and is asked to build the rest."""
    roots = {}
    for install in installs.known():
        with contextlib.suppress(OSError, UserError):  # it may be of another age, or half edited
            if identify(Path(install.root)) == identify():
                roots[Path(install.root)] = install.python
    for root in roots:
        if backend == "sim" and _is_complete(root / "built" / "kit"):
            return root / "built" / "kit"
    for root, python in roots.items():
        if os.access(root / "build" / backend, os.W_OK) and os.access(python, os.X_OK):
            command = [python, str(root / "tools" / "main.py"), "build", "--backend", backend]
            done = subprocess.run(command, stdout=subprocess.DEVNULL, check=False)
            if done.returncode == 0:
                return root / "build" / backend / "kit"
    return None
