"""Builds and runs every program that a class sent, with no GPU, and shows what each one does.

It is for any CUDA assignment whose programs each have their own `main`. Each student gets a page
with the source, the faults on their lines, the output, the estimated times and their report. It
gives no mark. SUBMISSIONS is as for `grade`. A second review into the same DIR runs only new work.
"""

import argparse
import math
import shlex
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from lenet_labs import cores, mnist, paths, standalone, terminal
from lenet_labs.errors import SUCCESS, UserError
from lenet_labs.grading import roster, sandbox
from lenet_labs.grading.output import Output
from lenet_labs.reviewing import book, evidence
from lenet_labs.reviewing.reviewer import Reviewed, Reviewer, Settings

SECONDS = 12
MINUTES = 9  # which leaves one of ten for the pages
STUDENTS_IN_THAT_TIME = 30


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("submissions", type=Path, metavar="SUBMISSIONS")
    add("-o", "--output", type=Path, required=True, metavar="DIR")
    add(
        "--data",
        type=Path,
        metavar="DIR",
        help="files that the programs may open, found by name (default: MNIST, if it is here)",
    )
    for option, given in (("--arguments", "WORDS"), ("--input", "TEXT")):
        add(
            option,
            nargs=2,
            action="append",
            default=[],
            metavar=("PROGRAM", given),
            help=f"the {option[2:]} for programs whose path ends in PROGRAM, as in: main.cu '8 8'",
        )
    add(
        "--time-limit",
        type=standalone.positive,
        default=SECONDS,
        metavar="SECONDS",
        help=f"of processor time, for one run of a program (default: {SECONDS})",
    )
    add(
        "--minutes",
        type=standalone.positive,
        help=f"for the whole class (default: {MINUTES} for each {STUDENTS_IN_THAT_TIME} students)",
    )
    add("--jobs", type=int, default=cores.count(), help="programs at once (default: all cores)")
    add("--no-sandbox", action="store_true", help="run the students' code with your own rights")


def words_of(text: str) -> tuple[str, ...]:
    try:
        return tuple(shlex.split(text))
    except ValueError as error:
        raise UserError(f"--arguments {text}: {str(error).lower()}") from error


def settings_for(args: argparse.Namespace, class_size: int) -> Settings:
    data = args.data or mnist.find()
    return Settings(
        data=data.resolve() if data and data.is_dir() else None,
        arguments=[(pattern, words_of(text)) for pattern, text in args.arguments],
        inputs=[(pattern, text.replace("\\n", "\n")) for pattern, text in args.input],
        seconds=float(args.time_limit),
        minutes=args.minutes or MINUTES * math.ceil(class_size / STUDENTS_IN_THAT_TIME),
        jobs=args.jobs,
        sandboxed=not args.no_sandbox,
    )


def summary(reviewed: Reviewed) -> str:
    counts = Counter(each.status for each in reviewed.evidence)
    parts = [f"{words}: {counts[s]}" for s, words in evidence.STATUS_WORDS.items() if counts[s]]
    return terminal.printable(f"{reviewed.student.name}  ({', '.join(parts) or 'no program'})")


def run(args: argparse.Namespace) -> int:
    if args.jobs < 1:
        raise UserError(f"--jobs is {args.jobs}, and must be at least 1")
    if args.data and not args.data.is_dir():
        raise UserError(f"--data {args.data}: there is no such folder")
    if args.output.resolve() == args.submissions.resolve() or args.output.is_file():
        raise UserError(f"{args.output}: give -o a folder of its own")
    if not args.no_sandbox:
        sandbox.require_sandbox()
    with (
        roster.students_in(args.submissions, args.output) as students,
        TemporaryDirectory(prefix="lenet-labs-") as spool,
    ):
        settings = settings_for(args, len(students))
        output = Output(args.output)
        reviewed = Reviewer(settings, args.output / ".cache", Path(spool)).review(students)
        book.write(output, reviewed)
    print("\n".join(map(summary, reviewed)))
    print(f"\nThe class, with a link to each student: {paths.display(args.output / 'index.html')}")
    left = [each for one in reviewed for each in one.evidence if each.status == evidence.NOT_RUN]
    if left:
        raise UserError(
            f"{terminal.plural(len(left), 'program')} could not be run, and the pages say so. "
            f"{terminal.printable(left[0].notes[0])} Run the same command again, to go on."
        )
    return SUCCESS
