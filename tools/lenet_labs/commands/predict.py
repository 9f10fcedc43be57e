"""Classifies your own pictures of a digit, and shows what the network saw.

A picture may be a photograph or a drawing, dark on light or the reverse, of any size. It is
prepared as MNIST's were: the digit is found, scaled to 20 pixels and centred by its mass.
"""

import argparse
import itertools
import json
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lenet_labs import backends, idx_file, paths, pictures, terminal
from lenet_labs.errors import BAD_CALL, SUCCESS, UserError
from lenet_labs.lenet_program import LenetProgram

SHADES = " ░▒▓█"
FULL_BAR = 24

Image = NDArray[np.uint8]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("images", nargs="+", type=Path, metavar="IMAGE", help="a PNG or a JPEG")
    parser.add_argument(
        "--weights",
        type=Path,
        default=paths.SHIPPED_WEIGHTS,
        metavar="FILE",
        help="safetensors or 1012 (default: the MNIST weights that come with the labs)",
    )
    parser.add_argument("--model", help="the model, for weights that do not state theirs")
    parser.add_argument("--mean-bias", action="store_true", help="average a 1012 file's biases")
    parser.add_argument(
        "--engine", choices=("auto", "cpu", "kernels", "fused", "fused-tf32"), default="auto"
    )
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    backends.add_argument(parser)


def run(args: argparse.Namespace) -> int:
    lenet = LenetProgram(args.backend)
    network = [f"--model={args.model}"] if args.model else []
    network += ["--mean-bias"] if args.mean_bias else []
    summary = lenet.report("inspect", *network, "--", args.weights)
    if summary["problem"]:
        raise UserError(summary["problem"])

    prepared = _prepare_each(args.images, summary["input"])
    if prepared:
        options = [f"--weights={args.weights}", *network, f"--engine={args.engine}"]
        predictions = _classify(lenet, [image for _, image in prepared], options)
        _print(prepared, predictions, as_json=args.json)
    return SUCCESS if len(prepared) == len(args.images) else BAD_CALL


def _prepare_each(files: Sequence[Path], model_input: Sequence[int]) -> list[tuple[Path, Image]]:
    """One bad picture is reported, and does not stop the others."""
    _, height, width = model_input
    prepared = []
    for path in files:
        try:
            prepared.append((path, pictures.prepare(path, (height, width))))
        except UserError as error:
            terminal.note(f"lab: {error}")
    return prepared


def _classify(lenet: LenetProgram, images: list[Image], options: list[str]) -> list[Any]:
    with tempfile.TemporaryDirectory() as folder:
        idx_file.write_set(Path(folder), np.stack(images), labels=[0] * len(images))
        inputs = (f"--data={folder}", f"--count={len(images)}")
        report = lenet.report("predict", *options, *inputs, "--fill-in", quiet=False)
    return list(report["predictions"])


def _print(prepared: list[tuple[Path, Image]], predictions: list[Any], *, as_json: bool) -> None:
    results = [
        {"file": str(path), "predicted": it["predicted"], "probabilities": it["probabilities"]}
        for (path, _), it in zip(prepared, predictions, strict=True)
    ]
    if as_json:
        print(json.dumps({"predictions": results}, indent=1))
        return
    for (path, image), result in zip(prepared, results, strict=True):
        verdict = terminal.paint(f"predicted {result['predicted']}", "bold")
        print(f"{terminal.printable(str(path))}: {verdict}")
        print(_drawing(image, result["probabilities"]), end="\n\n")


def _drawing(image: Image, probabilities: list[float]) -> str:
    """What the network saw, two rows of pixels to a line, beside its answer."""
    lines = [
        "".join(SHADES[int(ink) * len(SHADES) // 256] for ink in image[row : row + 2].mean(axis=0))
        for row in range(0, len(image), 2)
    ]
    bars = [
        f"{label:2} {p:7.2%} {'█' * round(FULL_BAR * p)}" for label, p in enumerate(probabilities)
    ]
    bars = [""] * ((len(lines) - len(bars)) // 2) + bars
    return "\n".join(
        f"│{line:{image.shape[1]}}│  {bar}".rstrip()
        for line, bar in itertools.zip_longest(lines, bars, fillvalue="")
    )
