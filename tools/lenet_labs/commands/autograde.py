"""What the autograder's two scripts run: marks one submission, and writes results.json.

It needs none of the libraries that a class's pages do.
"""

import argparse
import shutil
from pathlib import Path

from lenet_labs import build, catalogue, kit, paths
from lenet_labs.errors import SUCCESS
from lenet_labs.grading import gradescope, scheme


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("submission", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE.json")
    parser.add_argument("--seconds", type=int, default=gradescope.SECONDS, help="the time it has")
    parser.add_argument("--set-up", action="store_true", help="first build the checks")
    scheme.add_arguments(parser)


def install_checks(marking: scheme.Scheme) -> None:
    """A kit without the labs' programs and engines, which take longer to build than the rest."""
    labs = dict.fromkeys(map(catalogue.lab_of, marking.exercises))
    folder = build.build(kit.check_targets("sim", labs), "sim", "the checks")
    shutil.copytree(folder / "kit", paths.BUILT / "kit", dirs_exist_ok=True)
    (paths.BUILT / "kit" / "complete").touch()
    shutil.rmtree(folder)


def run(args: argparse.Namespace) -> int:
    marking = scheme.from_arguments(args)
    if args.set_up:
        install_checks(marking)
    gradescope.grade(
        args.submission, args.output, marking, jobs=1, sandboxed=False, seconds=args.seconds
    )
    return SUCCESS
