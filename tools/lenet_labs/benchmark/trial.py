"""What a peer is asked to do, and how it is checked and timed. This runs in the peer's process."""

import argparse
import dataclasses
import json
import math
import statistics
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from lenet_labs import safetensors_file
from lenet_labs.benchmark.results import Result

CHECKED_STEPS = 2
EPOCH_REPEATS = 3
INFERENCE_REPEATS = 21
PATIENCE_MS = 4000  # unless --repeats is given, a piece of work that has had this long is not rerun
TOLERANCE = 0.05  # roomy, since the peers may round to TF32; a wrong network is off by about 1

Array = NDArray[Any]


class Trial:
    """The folder that `lab03_lenet bench --export` wrote."""

    def __init__(self, folder: Path, processor: Literal["gpu", "cpu"], repeats: int | None) -> None:
        self.processor = processor
        self.repeats = repeats or EPOCH_REPEATS
        self.patience_ms = math.inf if repeats else PATIENCE_MS
        self.images = _read_images(folder / "train.pixels")
        self.labels = np.fromfile(folder / "train.labels", np.uint8).astype(np.int64)
        self.test_images = _read_images(folder / "test.pixels")
        self.tensors = safetensors_file.read(folder / "trial.safetensors").tensors
        self.batches = [int(name[6:]) for name in self.tensors if name.startswith("after.")]
        self.checked_images = len(self.tensors["before"])

    @classmethod
    def from_command_line(cls) -> "Trial":
        parser = argparse.ArgumentParser()
        parser.add_argument("folder", type=Path)
        parser.add_argument("processor", choices=("gpu", "cpu"))
        parser.add_argument("repeats", type=int, nargs="?")
        return cls(**vars(parser.parse_args()))

    def layers(self) -> list[tuple[Array, Array]]:
        """The first weights and biases, in PyTorch's layout."""
        names = ("conv1", "conv2", "fc1", "fc2", "fc3")
        return [(self.tensors[f"{name}.weight"], self.tensors[f"{name}.bias"]) for name in names]

    def checked_order(self, batch: int) -> Array:
        """The images of each step that is checked."""
        return np.arange(CHECKED_STEPS * batch).reshape(-1, batch) % len(self.labels)

    def report_epoch(self, name: str, batch: int, logits: Array, epoch: Callable[[], Any]) -> None:
        """`logits` are the test images' after the checked steps. `epoch` must wait for its work."""
        error = self._error(logits, self.tensors[f"after.{batch}"], self.tensors["before"])
        self._report(name, "epoch", batch, error, epoch, self.repeats)

    def report_inference(self, name: str, logits: Array, classify: Callable[[], Any]) -> None:
        before = self.tensors["before"]
        error = self._error(logits, before, np.full_like(before, 1 / before.shape[1]))
        self._report(name, "inference", len(self.test_images), error, classify, INFERENCE_REPEATS)

    def _error(self, logits: Array, expected: Array, start: Array) -> float:
        """How far the probabilities are from `expected`, as a share of the way from `start`."""
        powers = np.exp(logits[: self.checked_images].astype(np.float64))
        probabilities = powers / powers.sum(axis=1, keepdims=True)
        return float(np.linalg.norm(probabilities - expected) / np.linalg.norm(expected - start))

    def _report(
        self,
        name: str,
        work: Literal["epoch", "inference"],
        batch: int,
        error: float,
        run: Callable[[], Any],
        repeats: int,
    ) -> None:
        samples: list[float] = []
        while error <= TOLERANCE and len(samples) < repeats and sum(samples) < self.patience_ms:
            samples.append(1000 * timeit.timeit(run, "gc.enable()", number=1))
        median = statistics.median(samples) if samples else None
        known_error = error if math.isfinite(error) else None
        result = Result(name, False, self.processor, work, batch, known_error, median, samples)
        if self.processor == "gpu":
            result = dataclasses.replace(result, precision="tf32")  # where the peer chooses to
        print(json.dumps(dataclasses.asdict(result)), flush=True)


def _read_images(path: Path) -> Array:
    return np.fromfile(path, np.uint8).reshape(-1, 28, 28).astype(np.float32) / 255
