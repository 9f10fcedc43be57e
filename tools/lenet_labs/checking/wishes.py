"""What can be asked of a check beyond its verdict, and the options that ask it."""

import argparse
import math
import re
from dataclasses import dataclass, field
from pathlib import Path

from lenet_labs import files
from lenet_labs.errors import UserError

MAX_FILE_BYTES = 16 << 20
LARGEST_FLOAT = 3.4e38


@dataclass(frozen=True)
class Wishes:
    sizes: dict[str, float] = field(default_factory=dict)
    inputs: dict[str, list[float]] = field(default_factory=dict)
    all_printed: bool = False
    keep_at: str = ""  # the case on show is written there, for the runner, with .in after it
    timed_work: float = 0  # above 0, the judge says how long the sizes take, and gives no verdict

    @property
    def choose_a_case(self) -> bool:
        return bool(self.sizes or self.inputs)


NONE = Wishes()


def add_arguments(group: argparse._ArgumentGroup) -> None:
    add = group.add_argument
    add("--seed", type=int, default=1, help="the seed of the random inputs (default: 1)")
    add(
        "--file", type=Path, metavar="FILE.cu", help="take this file in place of the exercise's own"
    )
    add(
        "--size",
        action="append",
        default=[],
        metavar="NAME=N,...",
        help="try only one case, with these sizes, as in --size n=2,p=3",
    )
    add(
        "--input",
        action="append",
        default=[],
        metavar="NAME=VALUES",
        help="and with these values, row after row: M1=1,2,3,4, or one for every cell, or a file",
    )


def from_arguments(args: argparse.Namespace) -> Wishes:
    if not 0 <= args.seed < 2**63:
        raise UserError(f"--seed {args.seed}: a seed is a whole number from 0 to 2^63")
    if args.file and not args.file.is_file():
        raise UserError(f"{args.file}: no such file")
    settings = [part for each in args.size for part in each.split(",") if part.strip()]
    sizes = dict(_split("--size", setting, "n=4") for setting in settings)
    inputs = dict(_split("--input", setting, "M1=1,2,3,4") for setting in args.input)
    return Wishes(
        {name: _number(f"--size {name}", text) for name, text in sizes.items()},
        {name: _values(f"--input {name}", text) for name, text in inputs.items()},
    )


def _split(option: str, setting: str, example: str) -> tuple[str, str]:
    name, _, value = (part.strip() for part in setting.partition("="))
    if not (name and value):
        raise UserError(f"{option} {setting}: give a name and its value, as in {option} {example}")
    return name, value


def _number(option: str, text: str) -> float:
    try:
        number = float(text.replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        number = math.nan
    if not abs(number) <= LARGEST_FLOAT:
        raise UserError(f"{option}: `{text[:40]}` is not a number that a float can hold")
    return number


def _values(option: str, text: str) -> list[float]:
    """Commas, semicolons, spaces and brackets all separate them."""
    if re.fullmatch(r".*\.[A-Za-z]{2,4}", text):
        path = Path(text).expanduser()
        if path.stat().st_size > MAX_FILE_BYTES:
            raise UserError(f"{path}: over {MAX_FILE_BYTES >> 20} MiB, which no check's input is")
        text = files.read_text(path)
    return [_number(option, word) for word in re.findall(r"[^\s,;\[\]{}\"]+", text)]
