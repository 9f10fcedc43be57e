"""What is written for a class: each student's page as they come, and the class's at the end."""

import statistics
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from lenet_labs.grading import pages, spreadsheet
from lenet_labs.grading.marking import Marked
from lenet_labs.grading.output import Output
from lenet_labs.grading.scheme import Scheme

COMMON_CAUSES = 15


class Row(NamedTuple):
    name: str
    page: str
    points: list[float | None]  # None where the grader failed
    total: float
    notes: list[str]


@dataclass
class ClassBook:
    """Writes each student's page as they come, and keeps only what the class's needs."""

    output: Output
    scheme: Scheme
    rows: list[Row] = field(default_factory=list)
    statuses: Counter[tuple[str, str]] = field(default_factory=Counter)  # by exercise and status
    causes: Counter[tuple[str, str]] = field(default_factory=Counter)  # by exercise and cause
    examples: dict[tuple[str, str], str] = field(default_factory=dict)

    def add(self, student: Marked) -> None:
        stem = self.output.stem_for(student.name)
        page = f"students/{stem}.html"
        html = pages.render("student.html", student=student, scheme=self.scheme, attached_in=stem)
        self.output.write(page, html)
        for name, content in student.submission.report.attachments.items():
            self.output.write(f"students/{stem}/{name}", content)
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
        spreadsheet.write(
            self.output.folder / "grades.csv", names, marks, decimal_comma=decimal_comma
        )
        page = pages.render(
            "class.html",
            book=self,
            median=statistics.median(row.total for row in self.rows),
            common_causes=self.causes.most_common(COMMON_CAUSES),
        )

        self.output.write("index.html", page)
