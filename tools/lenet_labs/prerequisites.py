"""What each command needs from the system, and getting what is missing.

This runs before every command, so it only looks for files and starts no program while all is there.
It must work with nothing but Python's own library.
"""

import importlib.util
import itertools
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from lenet_labs import installs, paths
from lenet_labs.errors import UserError

SYSTEM_PYTHON = "/usr/bin/python3"  # the one that apt installs libraries for


class Need(NamedTuple):
    package: str  # its name in Debian and Ubuntu
    kind: Literal["program", "header", "library", "module"]
    name: str  # for a module or a header, several with spaces between if any one will do

    def is_met(self) -> bool:
        match self.kind:
            case "program":
                return shutil.which(self.name) is not None
            case "module":
                return any(map(importlib.util.find_spec, self.name.split()))
            case "header":
                places = itertools.product(prefixes(), self.name.split())
                return any((prefix / "include" / name).exists() for prefix, name in places)
            case "library":
                return any(has_library(prefix, self.name) for prefix in prefixes())


def _modules(*names: str) -> list[Need]:
    return [Need(f"python3-{name.lower().replace('_', '-')}", "module", name) for name in names]


_CXX = (os.environ.get("CXX", "").split() or ["c++"])[0]
COMPILER = Need(_CXX if _CXX.startswith("g++-") else "g++", "program", _CXX)  # as in g++-12
LIBRARIES = [
    Need("libfmt-dev", "header", "fmt/format.h"),
    Need("libcli11-dev", "header", "CLI/CLI.hpp"),
    Need("nlohmann-json3-dev", "header", "nlohmann/json.hpp"),
    Need("zlib1g-dev", "header", "zlib.h"),
]
BUILDING = [COMPILER, Need("cmake", "program", "cmake"), Need("ninja-build", "program", "ninja")]
BUILDING += LIBRARIES
TOML = Need("python3-tomli", "module", "tomllib tomli")
YAML = Need("python3-yaml", "module", "yaml")  # for Gradescope's export
SANDBOX = Need("bubblewrap", "program", "bwrap")

# Compilers and libraries are asked for by whatever comes to use them.
FOR_COMMAND = {
    "demo": _modules("numpy", "matplotlib"),
    "submit": _modules("markdown_it"),
    "plot": _modules("numpy", "matplotlib"),
    "import": _modules("numpy", "h5py"),
    "predict": _modules("numpy", "scipy", "PIL"),
    "bench": _modules("numpy", "matplotlib"),
    "grade": _modules("numpy", "scipy", "jinja2", "markdown_it", "pygments", "matplotlib"),
    "review": _modules("numpy", "jinja2", "markdown_it", "pygments", "matplotlib", "PIL", "rich"),
    "handouts": _modules("markdown_it", "pygments", "matplotlib"),
}
EVERYDAY = [*BUILDING, TOML, *sorted({need for each in FOR_COMMAND.values() for need in each})]
FOR_COMMAND["autograde"] = _modules("numpy", "markdown_it", "markupsafe")
FOR_COMMAND["debug"] = [Need("gdb", "program", "gdb")]
FOR_COMMAND["test"] = [*EVERYDAY, Need("catch2", "header", "catch2"), *_modules("pytest"), SANDBOX]
FOR_COMMAND["test"] += [Need("libthrust-dev", "header", "thrust cccl/thrust")]
FOR_COMMAND["test"] += [Need("python3-pytest-xdist", "module", "xdist"), YAML]


def prefixes() -> list[Path]:
    """Where CMake will look too: a conda environment first, then the system."""
    chosen = [os.environ.get("CONDA_PREFIX"), *os.environ.get("CMAKE_PREFIX_PATH", "").split(":")]
    return [Path(prefix) for prefix in (*chosen, "/usr", "/usr/local") if prefix]


def has_library(prefix: Path, name: str) -> bool:
    """Whether there is a library to link with, which a runtime package alone does not give."""
    folders = ("lib", "lib64", f"lib/{os.uname().machine}-linux-gnu")
    files = (f"lib{name}.so", f"lib{name}.a")
    return any((prefix / folder / file).exists() for folder in folders for file in files)


def missing(needs: Sequence[Need]) -> list[Need]:
    return [need for need in needs if not need.is_met()]


def prepare_for(command: str) -> None:
    """Returns once `command` can start. It may start again, under a Python that has more."""
    needs = [TOML, *FOR_COMMAND.get(command, ())]
    if command == "doctor":  # it reports what some Python has, and changes nothing
        _prefer_python_with(EVERYDAY)
        return
    _prefer_python_with(needs)
    require(needs)


def require(needs: Sequence[Need]) -> None:
    if not (lacking := missing(needs)):
        return
    from lenet_labs import apt

    modules = [need for need in needs if need.kind == "module"]
    if missing(modules) and sys.executable != SYSTEM_PYTHON:  # what this one has, that one may lack
        lacking = [need for need in lacking if need not in modules]
        lacking += [need for need in modules if not _is_in(SYSTEM_PYTHON, [need])]
    if lacking:
        apt.install([need.package for need in lacking])
    importlib.invalidate_caches()
    _prefer_python_with(needs)
    if lacking := missing(needs):
        names = ", ".join(f"the {need.kind} {need.name}" for need in lacking)
        raise UserError(f"even after installing, cannot find {names}.\n{apt.OTHER_ROUTES}")


def _is_in(python: str, modules: Sequence[Need]) -> bool:
    probe = (
        "import importlib.util as u, sys; "
        "sys.exit(not all(any(map(u.find_spec, names.split())) for names in sys.argv[1:]))"
    )
    command = [python, "-c", probe, *(need.name for need in modules)]
    return os.access(python, os.X_OK) and subprocess.call(command, cwd="/") == 0


def _prefer_python_with(needs: Sequence[Need]) -> None:
    modules = [need for need in needs if need.kind == "module"]
    if not missing(modules) or paths.IS_WHEEL:
        return
    installed = (each.python for each in installs.known())
    for python in itertools.chain(installed, [SYSTEM_PYTHON, shutil.which("python3")]):
        if python and python != sys.executable and _is_in(python, modules):
            os.execv(python, [python, *sys.argv])
