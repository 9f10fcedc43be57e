"""The pages of a review: one for each student, and the class's index."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import NamedTuple

from markupsafe import Markup, escape

from lenet_labs.grading import feedback, pages
from lenet_labs.grading.output import Output
from lenet_labs.grading.pages import Line
from lenet_labs.reviewing import evidence
from lenet_labs.reviewing.evidence import Estimate, Evidence, Remark
from lenet_labs.reviewing.program import Program
from lenet_labs.reviewing.repository import read_report
from lenet_labs.reviewing.reviewer import Reviewed
from lenet_labs.reviewing.source import Source

MAX_LISTED_LINES = 1500  # of a longer file, the rest is shown only near a remark
MAX_OTHER_SOURCES = 30
COMMON_KINDS = 12


class Listing(NamedTuple):
    path: PurePosixPath
    lines: list[Line]
    other_remarks: list[feedback.Remark]  # those that belong to no line
    length: int

    @property
    def has_remarks(self) -> bool:
        return bool(self.other_remarks) or any(line.remarks for line in self.lines)


def _listing(source: Source, remarks: Sequence[Remark] = ()) -> Listing:
    length = source.text.rstrip().count("\n") + 1
    lines = pages.lines_of(source.text, remarks, most=MAX_LISTED_LINES)
    return Listing(source.path, lines, [r for r in remarks if not 0 < r["line"] <= length], length)


@dataclass(frozen=True)
class Entry:
    program: Program
    evidence: Evidence

    @property
    def listings(self) -> list[Listing]:
        """A remark always shows, even if it is on a file that was tried and not built in."""
        remarks = self.evidence.remarks
        numbers = dict.fromkeys([*self.evidence.files, *(each["file"] for each in remarks)])
        return [
            _listing(self.program.sources[number], [r for r in remarks if r["file"] == number])
            for number in numbers
        ]

    @property
    def errors(self) -> list[Remark]:
        return [each for each in self.evidence.remarks if each["severity"] == "error"]

    def place(self, located: Remark | Estimate) -> str:
        name = self.program.sources[located["file"]].path.name
        return f"{name}:{located['line']}" if located["line"] else name


class Row(NamedTuple):
    name: str
    page: str
    entries: list[Entry]
    notes: list[str]


def _with_code(sentence: str) -> Markup:
    return Markup(re.sub("`([^`]*)`", r"<code>\1</code>", str(escape(sentence))))


def _render(template: str, **values: object) -> bytes:
    return pages.render(template, statuses=evidence.STATUS_WORDS, with_code=_with_code, **values)


def _write_student(output: Output, reviewed: Reviewed) -> Row:
    student, repository, found = reviewed
    entries = list(map(Entry, repository.programs, found))
    built_in = {each.program.sources[n] for each in entries for n in each.evidence.files}
    others = [source for source in repository.sources if source not in built_in]
    stem, report = output.stem_for(student.name), read_report(student.uploads, repository)
    row = Row(student.name, f"students/{stem}.html", entries, repository.notes)
    content = _render(
        "review_student.html",
        row=row,
        report=report,
        attached_in=stem,
        others=[_listing(source) for source in others[:MAX_OTHER_SOURCES]],
        others_left_out=len(others[MAX_OTHER_SOURCES:]),
    )
    output.write(row.page, content)
    for name, attached in report.attachments.items():
        output.write(f"students/{stem}/{name}", attached)
    return row


def write(output: Output, reviewed: Sequence[Reviewed]) -> None:
    rows = [_write_student(output, each) for each in reviewed]
    output.remove_others("students/*.html", "students/*/*")

    kinds: Counter[str] = Counter()  # of students
    examples: dict[str, str] = {}
    for row in rows:
        # What follows a guess, or a missing file, may be no fault of the student's.
        certain = [each for each in row.entries if each.evidence.status == evidence.ERRORS]
        theirs = {error["kind"]: error["message"] for each in certain for error in each.errors}
        kinds.update(theirs.keys())
        examples = theirs | examples
    page = _render(
        "review_class.html",
        rows=rows,
        counts=Counter(each.evidence.status for row in rows for each in row.entries),
        kinds=kinds.most_common(COMMON_KINDS),
        examples=examples,
    )
    output.write("index.html", page)
