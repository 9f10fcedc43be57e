"""What the instructor should know before uploading, for the terminal and for the class's page."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from lenet_labs.grading.classbook import ClassBook
from lenet_labs.grading.gradebook import Gradebook
from lenet_labs.grading.marks_file import Typed
from lenet_labs.grading.returning import Parcel
from lenet_labs.grading.submission import AMBIGUOUS
from lenet_labs.grading.teams import Team

Notices = dict[str, list[str]]  # sentences, each with the names that it is about


def on_one_side(
    teams: Sequence[Team], listed: Gradebook | None, strays: Sequence[Typed]
) -> Notices:
    sent = [team for team in teams if team.sent]
    outsiders = [
        team.name for team in sent if listed and listed.rows.keys().isdisjoint(team.members)
    ]
    outside = "Sent work, but not in the roster, so not in gradebook.csv"
    if len(outsiders) == len(sent):
        outside += " (that is everyone: is it another assignment's, or is grading anonymous?)"
    absent = (
        "In the roster, with no work here, so given no mark (a pair needs a group in your marks)"
    )
    return {
        outside: outsiders,
        absent: [team.name for team in teams if not team.gets_a_mark],
        "Rows of your marks that match nobody, and were not used": [
            f"{row.student or row.id} (line {row.line})" for row in strays
        ],
    }


def before_uploading(book: ClassBook, parcel: Parcel) -> Notices:
    waiting = [f"{row.name} ({', '.join(row.waits_for)})" for row in book.rows if row.waits_for]
    doubts = [
        row.name for row in book.rows if any(note.startswith(AMBIGUOUS) for note in row.notes)
    ]
    return {
        "These have different versions of a file, and their pages say which was taken": doubts,
        "No final mark, and nothing to upload, until these have their marks": waiting,
        "The roster has another mark for these, which an upload will replace": parcel.replaced(),
        "The platform cannot take a page for these, so send it yourself": parcel.unreachable,
    }


def offer_of_review(book: ClassBook, submissions: Path, output: Path) -> Notices:
    if 2 * book.matching >= len(book.rows):
        return {}
    few = f"Only {book.matching} of the {len(book.rows)}" if book.matching else "None of the"
    sentence = (
        f"{few} submissions have an exercise of this course that compiles. If they are programs "
        "with their own main, this builds and runs them, and writes each student a page"
    )
    return {sentence: [shlex.join(["./lab", "review", str(submissions), "-o", f"{output}-review"])]}
