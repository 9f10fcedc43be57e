"""Says what was found on this computer. It installs nothing."""

import argparse
import os
import platform
import shutil
import subprocess
import sys
import textwrap

from lenet_labs import (
    VERSION,
    bubblewrap,
    cores,
    gpu,
    kit,
    mnist,
    paths,
    prerequisites,
    terminal,
)
from lenet_labs.errors import SUCCESS

NAME_WIDTH = 12


def add_arguments(parser: argparse.ArgumentParser) -> None:
    pass


def version_of(program: str | None, word: str = "") -> str | None:
    """The first line with `word` in what `program --version` prints."""
    if not program or not shutil.which(program):
        return None
    done = subprocess.run([program, "--version"], capture_output=True, text=True, check=False)
    return next((line for line in done.stdout.splitlines() if word in line), program)


def libraries() -> str:
    lacking = prerequisites.missing(prerequisites.EVERYDAY)
    if not lacking:
        return "all there"
    names = " ".join(need.package for need in lacking)
    return f"missing: {names} (a command that needs one installs it)"


def backend() -> str:
    return f"sim, the CPU simulator, since {reason}" if (reason := gpu.obstacle()) else "cuda"


def data() -> str:
    folder = mnist.find()
    if folder is None:
        return f"none; {paths.command_name()} data downloads MNIST"
    source = " (from LENET_DATA)" if os.environ.get("LENET_DATA") else ""
    return f"{folder}{source}" + ("" if folder.is_dir() else ", which is not a folder")


def run(args: argparse.Namespace) -> int:
    obstacle = bubblewrap.obstacle()
    rows = {
        "LeNet Labs": f"{VERSION}, {'a workspace ' if paths.in_workspace() else ''}in {paths.HOME}",
        "system": f"{platform.system()} {platform.machine()}, "
        + terminal.plural(cores.count(), "core"),
        "compiler": version_of(prerequisites.COMPILER.name),
        "CMake": version_of("cmake"),
        "Python": f"{platform.python_version()}, {sys.executable}",
        "packages": libraries(),
        "nvcc": version_of(gpu.find_nvcc(), "release"),
        "GPU": gpu.name(),
        "back end": backend(),
        "kit": kit.identify(),
        "builds in": str(paths.output_dir()),
        "data": data(),
        "sandbox": f"{obstacle} (only grading needs it)" if obstacle else "bubblewrap works",
    }
    for name, found in rows.items():
        print(f"{terminal.paint(f'{name:<{NAME_WIDTH}}', 'bold')}{found or 'not found'}")
    if obstacle:
        print(textwrap.indent(bubblewrap.remedy(obstacle), " " * NAME_WIDTH))
    return SUCCESS
