"""This computer's GPU and nvcc, and whether the two can run a kernel."""

import functools
import os
import shutil
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

from lenet_labs import files, paths, terminal

OLDEST_ARCHITECTURE = "75"  # that nvcc 13 knows. The driver translates it for any newer card.
PATIENCE_SECONDS = 60
TRUSTED_SECONDS = 600  # after a kernel has run; starting CUDA can take as long as a check


class Card(NamedTuple):
    name: str
    driver: str
    capability: str


def _ask(*command: str | Path) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            command,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            timeout=PATIENCE_SECONDS,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return subprocess.CompletedProcess(command, 1, str(error))


def find_nvcc() -> str | None:
    return shutil.which(os.environ.get("CUDACXX", "nvcc")) or shutil.which(
        "/usr/local/cuda/bin/nvcc"
    )


@functools.cache
def card() -> Card | None:
    """The first GPU that CUDA programs will see."""
    if os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1") or not shutil.which("nvidia-smi"):
        return None
    # A driver that is too old to be asked for the capability is still worth naming.
    for fields in ("name,driver_version,compute_cap", "name,driver_version"):
        answer = _ask("nvidia-smi", f"--query-gpu={fields}", "--format=csv,noheader")
        if answer.returncode == 0 and answer.stdout.strip():
            return Card(*[*answer.stdout.splitlines()[0].split(", "), "", ""][:3])
    return None


def name() -> str | None:
    found = card()
    return found.name if found else None


def architecture(nvcc: str) -> str:
    """What to build for: this computer's GPU, if there is one and nvcc knows it."""
    own = found.capability.replace(".", "") if (found := card()) else ""
    return (
        own if f"sm_{own}" in _ask(nvcc, "--list-gpu-code").stdout.split() else OLDEST_ARCHITECTURE
    )


def setup_id() -> str:
    """Changes with the card, the driver or nvcc."""
    nvcc = find_nvcc()
    return files.digest(card(), nvcc and files.identity(nvcc))


@functools.cache
def obstacle() -> str | None:
    """Why no kernel can run here, found by trying one."""
    nvcc = find_nvcc()
    if not (nvcc and card()):
        return f"there is no {'nvcc' if card() else 'GPU'}"
    folder = paths.cache_dir() / "gpu" / setup_id()
    works = folder / f"works-{files.digest(os.environ.get('CUDA_VISIBLE_DEVICES'))}"
    with files.locked(folder / "lock"):
        if works.exists() and time.time() - works.stat().st_mtime < TRUSTED_SECONDS:
            return None
        program = paths.plainly_named(folder) / "try_kernel"
        if not program.exists():
            source = paths.plainly_named(paths.ROOT) / "cmake" / "try_kernel.cu"
            built = _ask(nvcc, f"-arch=sm_{architecture(nvcc)}", source, "-o", program)
            if built.returncode != 0:
                return f"nvcc cannot build a kernel ({_first_line(built)})"
        if (tried := _ask(program)).returncode != 0:
            return f"the {name()} cannot run a kernel ({_first_line(tried)})"
        works.touch()
    return None


def _first_line(done: subprocess.CompletedProcess[str]) -> str:
    return done.stdout.strip().partition("\n")[0] or f"status {done.returncode}"


@functools.cache
def is_usable() -> bool:
    """Someone who has a GPU and nvcc expects them to be used, and is told why they are not."""
    if not (find_nvcc() and card()):
        return False
    if reason := obstacle():
        terminal.note(f"Using the simulator, because {reason}.")
    return reason is None
