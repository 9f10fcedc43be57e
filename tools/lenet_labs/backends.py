"""The choice between a GPU and the simulator."""

import argparse
import functools
import os

from lenet_labs import gpu, kit, terminal
from lenet_labs.errors import UserError

NAMES = ("auto", "cuda", "sim")


def add_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--backend",
        choices=NAMES,
        default=os.environ.get("LENET_BACKEND", "auto"),
        help="cuda for a GPU, sim for the CPU simulator; auto takes cuda if it can",
    )


@functools.cache
def resolve(backend: str) -> str:
    """Turns `auto` into `cuda` if a kernel runs on the GPU and the labs can be built for it."""
    if backend not in NAMES:
        raise UserError(f"there is no back end `{backend}`; choose from {', '.join(NAMES)}")
    if backend == "cuda" and not gpu.find_nvcc():
        raise UserError("the cuda back end needs nvcc, from the CUDA Toolkit; try --backend sim")
    if backend != "auto":
        return backend
    if not gpu.is_usable():
        return "sim"
    try:
        kit.require_buildable("cuda")
    except UserError:
        terminal.note(
            "Using the simulator, because the labs cannot be built for the GPU here. "
            "--backend cuda shows why."
        )
        return "sim"
    return "cuda"
