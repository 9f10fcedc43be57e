"""Writes a student's workspace: the labs, the handouts and ./lab, with stubs and no solutions.

--update brings this copy's later changes into a workspace. A file that the student changed stays as
it is; if the course changed it too, the course's version is put beside it as NAME.new.
"""

import argparse
import shlex
from pathlib import Path

from lenet_labs import catalogue, private, terminal
from lenet_labs.errors import SUCCESS
from lenet_labs.workspace import writing

MOST_LISTED = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="a new or an empty folder")
    parser.add_argument("--update", action="store_true", help="update the workspace in DIR")
    parser.add_argument(
        "--lab",
        action="append",
        default=[],
        metavar="NAME",
        help="only this lab, or with --update this lab too; it can be repeated",
    )


def report(changes: writing.Changes) -> None:
    for verb, names in (("updated", changes.written), ("removed", changes.removed)):
        for name in names if len(names) <= MOST_LISTED else [f"{len(names)} files"]:
            print(f"{verb}  {name}")
    for name in changes.kept:
        print(f"kept     {name}, which you changed; the course's new version is {name}.new")
    for name in changes.left:
        print(f"kept     {name}, which you changed; the workspace no longer uses it")
    if changes == writing.Changes():
        print("The workspace is up to date.")


def run(args: argparse.Namespace) -> int:
    labs = list(dict.fromkeys(map(catalogue.find_lab, args.lab)))
    private.try_out()
    if args.update:
        report(writing.update(args.folder, labs))
        return SUCCESS
    writing.create(args.folder, labs)
    given = {*(labs or catalogue.labs()), *catalogue.private_labs()}
    count = terminal.plural(sum(len(lab.exercises) for lab in given), "exercise")
    print(f"Your workspace is ready, with {count}. Read its README.md, or go straight on:\n")
    print(f"  cd {shlex.quote(str(args.folder))}\n  ./lab list\n  ./lab check")
    return SUCCESS
