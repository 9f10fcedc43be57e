"""Debian's and Ubuntu's packages: installed as root, or unpacked into a folder by anyone."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from lenet_labs import terminal
from lenet_labs.errors import UserError

OTHER_ROUTES = """\
Other routes:
  without root       conda env create -f environment.yml && conda activate lenet-labs
  macOS or Windows   open this folder in its dev container (.devcontainer/), or use WSL"""


def _failure(what: str, packages: Sequence[str]) -> UserError:
    listed = " ".join(packages)
    return UserError(
        f"{what}: {listed}\nOn Debian or Ubuntu, as root: apt-get install {listed}\n{OTHER_ROUTES}"
    )


def install(packages: Sequence[str]) -> None:
    """Prints the list, then installs it, or says how else to get it."""
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    if not all(map(shutil.which, [*sudo, "apt-get"])):
        raise _failure("missing, and cannot be installed from here", packages)
    if sudo and not sys.stdin.isatty():
        sudo.append("--non-interactive")

    terminal.note(f"Installing with apt: {' '.join(packages)}")
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    apt += ["-o", "DPkg::Lock::Timeout=120"]
    # One unreachable repository fails the update, though the install may still succeed.
    subprocess.run([*apt, "update"], stdout=subprocess.DEVNULL, check=False)
    command = [*apt, "install", "--yes", "--no-install-recommends", *packages]
    if subprocess.run(command, stdout=subprocess.DEVNULL, check=False).returncode != 0:
        raise _failure("apt could not install", packages)


def unpack(packages: Sequence[str], folder: Path) -> None:
    """Puts the packages' files under `folder`, with those of their families.

    libfmt-dev's family has libfmt9, which it depends on, and not libc6.
    """
    if not shutil.which("apt-get"):
        raise _failure("missing, and cannot be installed from here", packages)
    terminal.note(f"Fetching with apt, to unpack in {folder}: {' '.join(packages)}")
    folder.mkdir(parents=True, exist_ok=True)
    families = tuple(re.split(r"[\d-]", package)[0] for package in packages)
    with tempfile.TemporaryDirectory() as scratch:

        def run(program: str, *arguments: str) -> subprocess.CompletedProcess[str]:
            own = [f"-oDir::State::Lists={scratch}", f"-oDir::Cache={scratch}"]
            command = [program, *own, *arguments]
            return subprocess.run(command, cwd=scratch, capture_output=True, text=True, check=False)

        run("apt-get", "update")
        needed = run("apt-cache", "depends", "--recurse", "--important", *packages).stdout
        family = [line for line in needed.splitlines() if line.startswith(families)]
        if (done := run("apt-get", "download", *{*packages, *family})).returncode != 0:
            raise _failure(f"{done.stderr}apt could not fetch", packages)
        for package in Path(scratch).glob("*.deb"):
            if subprocess.run(["dpkg-deb", "-x", package, folder], check=False).returncode != 0:
                raise _failure("dpkg could not unpack", packages)
