"""Builds the kit, or a lab's program, and prints where it is. Other commands do so unasked."""

import argparse
import shutil
from pathlib import Path

from lenet_labs import backends, catalogue, files, kit, programs
from lenet_labs.errors import SUCCESS, UserError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("lab", nargs="?", metavar="LAB")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="copy the program here")
    backends.add_argument(parser)


def run(args: argparse.Namespace) -> int:
    if not args.lab:
        if args.output:
            raise UserError("-o needs the name of a lab")
        print(kit.folder(backends.resolve(args.backend)))
        return SUCCESS
    program = programs.get(catalogue.find_lab(args.lab).name, args.backend)
    if args.output:
        with files.replacing(args.output) as temporary:
            shutil.copy(program, temporary)
    print(args.output or program)
    return SUCCESS
