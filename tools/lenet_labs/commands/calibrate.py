"""Measures this computer's GPU with small benchmarks, and writes a card for `run --estimate`.

It takes under a minute and 1.5 GB of the GPU's memory. Nothing else should use the GPU meanwhile.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

from lenet_labs import files, gpu, paths, terminal
from lenet_labs.errors import SUCCESS, UserError
from lenet_labs.estimating import cards

BENCHMARKS = paths.PACKAGE / "estimating" / "benchmarks"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", required=True)


def output_of(command: list[str], failure: str) -> str:
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode != 0:
        raise UserError(f"{failure}: {done.stderr.strip()[-1000:] or done.returncode}")
    return done.stdout


def measure(folder: Path) -> str:
    nvcc, program = str(gpu.find_nvcc()), str(folder / "benchmarks")
    command = [nvcc, "-std=c++17", "-O2", f"-arch=sm_{gpu.architecture(nvcc)}", "--extended-lambda"]
    command += [*map(str, sorted(paths.plainly_named(BENCHMARKS).glob("*.cu"))), "-o", program]
    terminal.note(f"Measuring the {gpu.name()}")
    output_of(command, "nvcc cannot build the benchmarks")
    return output_of([program], "a benchmark failed")


def run(args: argparse.Namespace) -> int:
    files.check_output(args.output)
    if obstacle := gpu.obstacle():
        raise UserError(f"{obstacle}, and a card is measured on a real GPU, such as Colab's")
    with tempfile.TemporaryDirectory(prefix="lenet-calibrate-") as folder:
        name, *lines = measure(Path(folder)).splitlines()
    constants = {key: json.loads(value) for key, value in map(str.split, lines)}
    card = {"name": name, "constants": constants}
    files.write_json(args.output, cards.validated(card, "the GPU was too busy to be measured"))
    print(paths.display(args.output))
    terminal.note(
        f"Use it with: {paths.command_name()} run FILE.cu --estimate --card {args.output}"
    )
    return SUCCESS
