"""Times a program's launches on a GPU, and puts those times beside their estimates."""

import statistics
from pathlib import Path
from typing import Any

LAUNCHERS = ("cudaLaunchKernel", "cudaLaunchCooperativeKernel", "__cudaLaunchKernel")

FOR_NVCC = [str(Path(__file__).with_name("launch_timer.cu"))]
FOR_NVCC += [f"-Xlinker=--wrap={name}" for name in LAUNCHERS]


def settings(log: Path) -> dict[str, str]:
    """A kernel's code is loaded at the start, so that its first launch is not charged for that."""
    return {"LENET_LAUNCH_TIMES": str(log), "CUDA_MODULE_LOADING": "EAGER"}


def add_to(estimates: list[dict[str, Any]], log: Path) -> None:
    """Launches are matched by their numbers. One of another shape shows that the runs parted."""
    launches = [line.split() for line in log.read_text().splitlines()] if log.exists() else []
    for estimate in estimates:
        shape = [str(side) for side in estimate["grid"] + estimate["block"]]
        numbers = (number for number in estimate["launch_numbers"] if number < len(launches))
        times = [float(launches[n][0]) for n in numbers if launches[n][1:] == shape]
        estimate["measured_ms"] = statistics.median_low(times) if times else None
