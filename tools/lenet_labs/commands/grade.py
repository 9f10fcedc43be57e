"""Grades a class, with no GPU: grades.csv, a page for each student, and index.html for the class.

SUBMISSIONS is a folder with a folder, a git clone or a zip for each student, or the zip that Moodle
or Canvas gives. Grading into the same DIR again checks only the files that changed.
"""

import argparse
from pathlib import Path

from lenet_labs import cores, files, paths, terminal
from lenet_labs.errors import SUCCESS, UserError
from lenet_labs.grading import gradescope, roster, sandbox, scheme
from lenet_labs.grading.classbook import ClassBook
from lenet_labs.grading.marking import Grader, Marked
from lenet_labs.grading.output import Output


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("submissions", type=Path, metavar="SUBMISSIONS")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")
    parser.add_argument(
        "--jobs", type=int, default=cores.count(), help="checks at once (default: all cores)"
    )
    parser.add_argument(
        "--decimal-comma",
        action="store_true",
        help="write 1,5 and separate with ; as Excel expects in French, German and other languages",
    )
    parser.add_argument(
        "--no-sandbox", action="store_true", help="run the students' code with your own rights"
    )
    parser.add_argument(
        "--gradescope",
        action="store_true",
        help="as the autograder does: take one student's files, and write results.json to -o",
    )
    scheme.add_arguments(parser)


def troubles_of(student: Marked) -> list[str]:
    return [
        terminal.printable(f"{student.name}, {mark.exercise.name}: {mark.feedback.text}")
        for mark in student.unchecked
    ]


def require_none(troubles: list[str], consequence: str) -> None:
    if troubles:
        count = terminal.plural(len(troubles), "answer")
        raise UserError(
            "\n  ".join([f"the grader failed on {count}, so {consequence}.", *troubles])
        )


def grade_class(args: argparse.Namespace, marking: scheme.Scheme) -> None:
    if args.output.resolve() == args.submissions.resolve() or args.output.is_file():
        raise UserError(f"{args.output}: give -o a folder of its own")
    troubles = []
    with roster.students_in(args.submissions, args.output) as students:
        book = ClassBook(Output(args.output), marking)
        cache = args.output / ".cache"
        grader = Grader(marking, cache, jobs=args.jobs, sandboxed=not args.no_sandbox)
        files.check_output(args.output / "grades.csv")
        for student in grader.mark(students):
            book.add(student)
            notes = student.submission.notes
            remark = f"  ({terminal.plural(len(notes), 'note')})" if notes else ""
            name = terminal.printable(student.name)
            print(f"{student.total:>7g} / {marking.total:g}  {name}{remark}")
            troubles += troubles_of(student)
    book.finish(decimal_comma=args.decimal_comma)
    print(f"\nMarks: {paths.display(args.output / 'grades.csv')}")
    print(f"The class, with a link to each student: {paths.display(args.output / 'index.html')}")
    require_none(troubles, "their cells in grades.csv are empty. Run the same command again")


def run(args: argparse.Namespace) -> int:
    if args.jobs < 1:
        raise UserError(f"--jobs is {args.jobs}, and must be at least 1")
    marking = scheme.from_arguments(args)
    if not args.no_sandbox:
        sandbox.require_sandbox()
    if args.gradescope:
        gradescope.grade(
            args.submissions, args.output, marking, jobs=args.jobs, sandboxed=not args.no_sandbox
        )
    else:
        grade_class(args, marking)
    return SUCCESS
