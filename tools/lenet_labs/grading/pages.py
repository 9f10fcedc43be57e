"""The page of each student, and the class's. Each is one file, that loads and runs nothing."""

import base64
import re
import statistics
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import jinja2
from markdown_it.token import Token
from markupsafe import Markup

from lenet_labs import files
from lenet_labs.grading import spreadsheet
from lenet_labs.grading.feedback import Remark
from lenet_labs.grading.marking import Mark, Marked
from lenet_labs.grading.scheme import Scheme
from lenet_labs.grading.submission import Submission
from lenet_labs.workspace import report

MAX_LISTED_LINES = 150  # of a longer file, only the lines near a remark are shown
MAX_LINE_LENGTH = 300
COMMON_CAUSES = 15

STATUS_WORDS = {
    "pass": "pass",
    "partial": "right at the lab's size only",
    "fail": "fail",
    "build-error": "does not compile",
    "todo": "not started",
    "missing": "no file",
    "unchecked": "no mark yet",
}


class Line(NamedTuple):
    number: int
    text: str
    remarks: list[Remark]


def listing(mark: Mark) -> tuple[list[Line], list[Remark]]:
    """The lines to show, each with its remarks; and the remarks that belong to no line."""
    remarks = mark.feedback.remarks
    texts = mark.source.text.rstrip().split("\n") if mark.source else []
    cited = {remark["line"] for remark in remarks if 0 < remark["line"] <= len(texts)}
    has_failed = mark.feedback.status in ("fail", "build-error")
    shown = {number + step for number in cited for step in range(-2, 3)}
    if has_failed and (len(texts) <= MAX_LISTED_LINES or not cited):
        shown = set(range(MAX_LISTED_LINES + 1))
    lines = [
        Line(number, text[:MAX_LINE_LENGTH], [each for each in remarks if each["line"] == number])
        for number, text in enumerate(texts, start=1)
        if number in shown
    ]
    return lines, [remark for remark in remarks if remark["line"] not in cited]


def report_html(sent: Submission) -> Markup:
    tokens = report.parse(sent.report or "")
    pictures = dict(sent.pictures)  # each is embedded once, however often it is named

    def embedded(image: Token) -> Token:
        path = report.picture_path(image)
        if path is None or path not in pictures:
            return Token("text", "", 0, content=f"[picture not shown: {image.attrGet('src')}]")
        data = base64.b64encode(pictures.pop(path)).decode()
        image.attrSet("src", f"data:{report.PICTURE_TYPES[path.suffix.lower()]};base64,{data}")
        return image

    for block in tokens:
        if block.children:
            block.children = [embedded(t) if t.type == "image" else t for t in block.children]
    return Markup(report.to_html(tokens))


_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters["points"] = "{:g}".format
_TEMPLATES.globals.update(listing=listing, report_html=report_html, words=STATUS_WORDS)


def _write(path: Path, template: str, **values: object) -> None:
    page = _TEMPLATES.get_template(template).render(values)
    files.write_atomically(path, page.encode(errors="replace"))


class Row(NamedTuple):
    name: str
    page: str
    points: list[float | None]  # None where the grader failed
    total: float
    notes: list[str]


@dataclass
class ClassBook:
    """Writes each student's page as they come, and keeps only what the class's needs."""

    folder: Path
    scheme: Scheme
    rows: list[Row] = field(default_factory=list)
    statuses: Counter[tuple[str, str]] = field(default_factory=Counter)  # by exercise and status
    causes: Counter[tuple[str, str]] = field(default_factory=Counter)  # by exercise and cause
    examples: dict[tuple[str, str], str] = field(default_factory=dict)

    def add(self, student: Marked) -> None:
        page = self._page_name(student.name)
        (self.folder / page).parent.mkdir(exist_ok=True)
        _write(self.folder / page, "student.html", student=student, scheme=self.scheme)
        unchecked = student.unchecked
        points = [None if mark in unchecked else mark.points for mark in student.marks]
        notes = [f"{mark.exercise.name} has no mark yet." for mark in unchecked]
        notes += student.submission.notes
        self.rows.append(Row(student.name, page, points, student.total, notes))
        for mark in student.marks:
            self.statuses[mark.exercise.name, mark.status] += 1
            for cause, example in mark.feedback.causes.items():
                self.causes[mark.exercise.name, cause] += 1
                self.examples.setdefault((mark.exercise.name, cause), example)

    def finish(self, *, decimal_comma: bool) -> None:
        marks = [(row.name, row.points) for row in self.rows]
        names = list(self.scheme.points)
        spreadsheet.write(self.folder / "grades.csv", names, marks, decimal_comma=decimal_comma)
        _write(
            self.folder / "index.html",
            "class.html",
            book=self,
            median=statistics.median(row.total for row in self.rows),
            common_causes=self.causes.most_common(COMMON_CAUSES),
        )

    def _page_name(self, student: str) -> str:
        """Safe on any file system, even one that ignores case."""
        stem = re.sub(r"[^\w-]+", "_", student).strip("_-")[:50] or "student"
        taken = {row.page.casefold() for row in self.rows}
        suffixes = ["", *(f"_{number}" for number in range(2, len(taken) + 2))]
        names = (f"students/{stem}{suffix}.html" for suffix in suffixes)
        return next(name for name in names if name.casefold() not in taken)
