"""Builds every Markdown file in handouts/ as a page of HTML to read or to print.

Each page holds its own figures and formulas, so it needs no network and can be sent on alone.
"""

import argparse
from pathlib import Path

from lenet_labs import files, paths, printing
from lenet_labs.errors import SUCCESS, UserError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        default=paths.output_dir() / "handouts",
        metavar="DIR",
        help="where to write the pages (default: %(default)s)",
    )


def run(args: argparse.Namespace) -> int:
    folder = paths.HOME / "handouts"
    sources = sorted(folder.glob("*.md"))
    if not sources:
        raise UserError(f"{folder}: there is no Markdown file here")
    args.output.mkdir(parents=True, exist_ok=True)
    for source in sources:
        page = args.output / f"{source.stem}.html"
        files.write_atomically(page, printing.render(source, args.output))
        print(paths.display(page))
    return SUCCESS
