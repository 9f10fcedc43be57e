"""Grades a class, with no GPU: the marks, a page for each student, and index.html for the class.

SUBMISSIONS is a folder with a folder, a git clone or a zip for each student, or the zip from
Moodle, Canvas or Gradescope. Type your own marks into DIR/marks.csv, and run the same command
again: it checks only the files that changed.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

from lenet_labs import cores, paths, terminal
from lenet_labs.errors import SUCCESS, UserError
from lenet_labs.grading import (
    gradebook,
    gradescope,
    marks_file,
    notices,
    returning,
    roster,
    sandbox,
    scheme,
    teams,
)
from lenet_labs.grading.classbook import ClassBook
from lenet_labs.grading.gradebook import Gradebook
from lenet_labs.grading.marking import Grader
from lenet_labs.grading.notices import Notices
from lenet_labs.grading.output import Output
from lenet_labs.grading.results import Result, Rules
from lenet_labs.grading.teams import Team


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("submissions", type=Path, metavar="SUBMISSIONS")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")
    parser.add_argument(
        "--roster",
        type=Path,
        metavar="FILE.csv",
        help="Moodle's grading worksheet or Canvas's gradebook, to fill in as DIR/gradebook.csv",
    )
    parser.add_argument(
        "--assignment", metavar="NAME", help="which of the Canvas gradebook's columns to fill in"
    )
    parser.add_argument(
        "--marks",
        type=Path,
        metavar="FILE.csv",
        help=f"your own marks, groups and comments (default: DIR/{marks_file.NAME})",
    )
    parser.add_argument(
        "--late-penalty",
        type=float,
        default=0,
        metavar="SHARE",
        help="taken off the points of late work, such as 0.1",
    )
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


def form_teams(
    args: argparse.Namespace,
    students: Sequence[roster.Student],
    listed: Gradebook | None,
    marking: scheme.Scheme,
) -> tuple[list[Team], Notices]:
    everyone = teams.of(students, listed)
    path = args.marks or args.output / marks_file.NAME
    if not args.marks and not path.exists():
        people = (person for team in everyone for person in team.members)
        marks_file.create(path, people, marking, decimal_comma=args.decimal_comma)
        terminal.note(f"Made {paths.display(path)}, for your own marks, groups and comments")
    rows = marks_file.read(path, marking)
    everyone, strays = teams.with_rows(everyone, rows, are_all_listed=listed is not None)
    graded = [team for team in everyone if team.gets_a_mark]
    return graded, notices.on_one_side(everyone, listed, strays)


def print_result(result: Result, rules: Rules) -> None:
    notes = result.marked.submission.notes
    remarks = [result.team.late, "not final" if result.waits_for else ""]
    remarks += [terminal.plural(len(notes), "note")] if notes else []
    remark = f"  ({', '.join(filter(None, remarks))})" if any(remarks) else ""
    print(terminal.printable(f"{result.earned:>7g} / {rules.total:g}  {result.team.name}{remark}"))


def print_summary(
    args: argparse.Namespace, rules: Rules, written: list[str], told: Notices
) -> None:
    titles = {
        "grades.csv": "Marks",
        "index.html": "The class, with a link to each student",
        returning.GRADEBOOK: "Marks to upload",
        returning.FEEDBACK: "Pages to upload",
    }
    print()
    for name in ("grades.csv", "index.html", *written):
        print(f"{titles[name]}: {paths.display(args.output / name)}")
    if asked := len(rules.scheme.questions):
        counted = f"{len(rules.questions)} of {asked}"
        print(f"The report's questions count once you mark them. So far, {counted} count.")
    for sentence, names in told.items():
        terminal.note("\n  ".join([f"\n{sentence}:", *map(terminal.printable, names)]))


def grade_class(args: argparse.Namespace, marking: scheme.Scheme) -> None:
    if args.output.resolve() == args.submissions.resolve() or args.output.is_file():
        raise UserError(f"{args.output}: give -o a folder of its own")
    for given in filter(None, (args.roster, args.marks)):
        if given.resolve() in (
            args.output.resolve() / name for name in ("grades.csv", returning.GRADEBOOK)
        ):
            raise UserError(f"{given}: `grade` writes that file itself. Give yours another name")
    listed = gradebook.read(args.roster, args.assignment) if args.roster else None
    known_ids = {person.id for person in listed.rows} if listed else set()
    troubles = []
    with roster.students_in(args.submissions, args.output, known_ids) as students:
        output = Output(args.output)
        graded, told = form_teams(args, students, listed, marking)
        rules = Rules(marking, graded, args.late_penalty)
        book, parcel = ClassBook(output, rules, listed), returning.Parcel(listed, rules.total)
        cache = args.output / ".cache"
        grader = Grader(marking, cache, jobs=args.jobs, sandboxed=not args.no_sandbox)
        automatic = grader.mark([team.as_student for team in graded])
        for marked, team in zip(automatic, graded, strict=True):
            result = rules.result(team, marked)
            parcel.add(result, book.add(result))
            print_result(result, rules)
            troubles += [
                terminal.printable(f"{team.name}, {mark.exercise.name}: {mark.feedback.text}")
                for mark in result.marked.unchecked
            ]
    written = parcel.write(output)
    told |= notices.before_uploading(book, parcel)
    told |= notices.offer_of_review(book, args.submissions, args.output)
    told = {sentence: names for sentence, names in told.items() if names}
    book.finish(told, decimal_comma=args.decimal_comma)
    print_summary(args, rules, written, told)
    if troubles:
        failure = f"the grader failed on {terminal.plural(len(troubles), 'answer')}"
        advice = "so their cells in grades.csv are empty. Run the same command again."
        raise UserError("\n  ".join([f"{failure}, {advice}", *troubles]))


def run(args: argparse.Namespace) -> int:
    if args.jobs < 1:
        raise UserError(f"--jobs is {args.jobs}, and must be at least 1")
    if not 0 <= args.late_penalty <= 1:
        raise UserError(f"--late-penalty is {args.late_penalty:g}, and must be from 0 to 1")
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
