"""Drives CMake: one build folder a back end, one build at a time, silent when nothing changed."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from lenet_labs import cores, files, gpu, paths, prerequisites, terminal
from lenet_labs.errors import UserError

_STEP = re.compile(r"\[ *(\d+)(?:/(\d+)|%)\] (.*)")  # Ninja's progress, or Make's
_NO_WORK = ("Re-checking globbed", "Re-running CMake", "Built target")


def configure(backend: str, *, again: bool = False) -> Path:
    """Configures the folder of `cuda` or `sim`, unless that is done, and returns it."""
    prerequisites.require(prerequisites.BUILDING)
    with files.locked(_lock_file(backend)):
        source = paths.plainly_named(paths.ROOT)
        folder = paths.plainly_named(paths.build_root()) / backend
        if _was_moved(source, folder):
            shutil.rmtree(folder)
        if again or not any((folder / name).exists() for name in ("build.ninja", "Makefile")):
            _run_cmake(backend, source, folder)
    return folder


def build(targets: Sequence[str], backend: str, what: str = "") -> Path:
    """Brings CMake's `targets` up to date, and returns the build folder."""
    folder = configure(backend)
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(cores.count())
    command = ["cmake", "--build", str(folder), "--parallel", jobs, "--target", *targets]
    with files.locked(_lock_file(backend)):
        _run_build(command, f"{what or ', '.join(targets)} ({backend})")
    return folder


def _lock_file(backend: str) -> Path:
    return paths.build_root() / f".{backend}.lock"


def _was_moved(source: Path, folder: Path) -> bool:
    """CMake refuses a build folder that was moved or copied along with its sources."""
    cache = folder / "CMakeCache.txt"
    if not cache.exists():
        return False
    known = re.search(rb"^CMAKE_HOME_DIRECTORY:INTERNAL=(.*)$", cache.read_bytes(), re.MULTILINE)
    return known is not None and Path(os.fsdecode(known[1])).resolve() != source.resolve()


def _run_cmake(backend: str, source: Path, folder: Path) -> None:
    from lenet_labs.workspace import editor

    command = ["cmake", "-S", str(source), "-B", str(folder), f"-DLABS_BACKEND={backend}"]
    command += [f"-DPython3_EXECUTABLE={sys.executable}"]
    command += [f"-DLABS_PACKAGE_PARENT={paths.plainly_named(paths.PACKAGE.parent)}"]
    if not (folder / "CMakeCache.txt").exists():
        command.append("-GNinja")
    if backend == "cuda":
        command.append(f"-DCMAKE_CUDA_COMPILER={gpu.find_nvcc()}")
    terminal.note(f"Configuring the build ({backend})")
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode != 0:
        raise UserError(f"CMake could not configure the {backend} build:\n{done.stderr.rstrip()}")
    if paths.is_checkout():
        editor.write_compile_commands(paths.ROOT, folder)


def _run_build(command: list[str], what: str) -> None:
    log = []
    bar = terminal.ProgressBar(f"Building {what}")
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env={**os.environ, "NINJA_STATUS": "[%f/%t] "},
        text=True,
        errors="replace",
    ) as process:
        for line in process.stdout or ():
            step = _STEP.match(line)
            if not step:
                log.append(line)
            elif not step[3].startswith(_NO_WORK):
                bar.show(int(step[1]), int(step[2] or 100))
    terminal.status("")
    if process.returncode != 0:
        raise UserError(f"could not build {what}:\n{''.join(log).rstrip()}")
