"""What is written for a class: each student's page as they come, and the rest at the end."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from markupsafe import Markup

from lenet_labs.grading import pages, questions, spreadsheet
from lenet_labs.grading.gradebook import Gradebook
from lenet_labs.grading.output import Output
from lenet_labs.grading.people import Person
from lenet_labs.grading.ranking import Ranking
from lenet_labs.grading.reports import Report
from lenet_labs.grading.results import Answer, Result, Rules
from lenet_labs.grading.similarity import Similarity
from lenet_labs.grading.spreadsheet import Cell

COMMON_CAUSES = 15


class Row(NamedTuple):
    name: str
    page: str
    members: list[Person]
    cells: dict[str, Cell]  # of grades.csv
    earned: float
    waits_for: list[str]
    late: str
    notes: list[str]


class Shown(NamedTuple):
    """An answer, on its question's page."""

    row: Row
    answer: Answer
    html: Markup


def _cells(result: Result, rules: Rules) -> dict[str, Cell]:
    unchecked = result.marked.unchecked
    return {
        **{m.exercise.name: None if m in unchecked else m.points for m in result.marked.marks},
        **{name: result.answers[name].points for name in rules.questions},
        "late penalty": -result.penalty or None,
        "adjustment": result.adjustment or None,
        "override": result.override,
        "total": result.total,
    }


class ClassBook:
    """Keeps only what the class's pages need of each student."""

    def __init__(self, output: Output, rules: Rules, gradebook: Gradebook | None) -> None:
        self.output = output
        self.rules = rules
        self.gradebook = gradebook
        self.rows: list[Row] = []
        self.matching = 0  # the submissions with an exercise that compiles
        self.statuses: Counter[tuple[str, str]] = Counter()  # by exercise and status
        self.causes: Counter[tuple[str, str]] = Counter()  # by exercise and cause
        self.examples: dict[tuple[str, str], str] = {}
        self.answers: dict[str, list[Shown]] = defaultdict(list)  # by question
        self._similarity = Similarity(rules.scheme.exercises)
        self._ranking = Ranking(rules.scheme.exercises)

    def add(self, result: Result) -> bytes:
        """Returns the student's page, in the form that is sent by itself."""
        student, team = result.marked, result.team
        stem = self.output.stem_for(student.name)
        values = {"student": student, "result": result, "rules": self.rules}
        page, report = f"students/{stem}.html", student.submission.report
        html = pages.render("student.html", attached_in=stem, **values)
        self.output.write(page, html)
        for name, content in report.attachments.items():
            self.output.write(f"students/{stem}/{name}", content)
        row = Row(
            student.name,
            page,
            team.members,
            _cells(result, self.rules),
            result.earned,
            result.waits_for,
            team.late,
            student.submission.notes,
        )
        self.rows.append(row)
        self._similarity.add(student.name, page, student.submission.sources)
        self._ranking.add(student.name, page, student.marks)
        self.matching += any(m.status not in ("missing", "build-error") for m in student.marks)
        for mark in student.marks:
            self.statuses[mark.exercise.name, mark.status] += 1
            for cause, example in mark.feedback.causes.items():
                self.causes[mark.exercise.name, cause] += 1
                self.examples.setdefault((mark.exercise.name, cause), example)
        for name, answer in result.answers.items():
            self.answers[name].append(Shown(row, answer, report.html(answer.text or "")))
        if report.attachments:  # they stay behind, so the links to them must go
            return pages.render("student.html", attached_in=None, **values)
        return html

    def finish(self, notices: Mapping[str, Sequence[str]], *, decimal_comma: bool) -> None:
        """`notices` has sentences, each with the names that it is about."""
        self.output.write(
            "grades.csv", spreadsheet.as_csv(self._table(), decimal_comma=decimal_comma)
        )
        for name, answers in self.answers.items():
            question = questions.of_the_course()[name]
            page = pages.render(
                "question.html",
                question=question,
                asked=Report().html(question.text),
                model=Report().html(question.model_answer),
                answers=answers,
                rules=self.rules,
            )
            self.output.write(f"questions/{name}.html", page)
        page = pages.render(
            "class.html",
            book=self,
            rules=self.rules,
            notices=notices,
            similar=self._similarity.finish(self.output),
            ranking=self._ranking.tables(),
            median=statistics.median(row.earned for row in self.rows),
            common_causes=self.causes.most_common(COMMON_CAUSES),
        )
        self.output.write("index.html", page)
        self.output.remove_others("students/**/*", "questions/*.html")

    def _table(self) -> Iterator[list[Cell]]:
        """A row for each person. Penalties and the like have a column only if someone has one."""
        always = {*self.rules.scheme.points, *self.rules.questions, "total"}
        columns = [
            column
            for column in self.rows[0].cells
            if column in always or any(row.cells[column] is not None for row in self.rows)
        ]
        listed = self.gradebook.rows if self.gradebook else {}
        yield ["student", *(["id"] if listed else []), *columns]
        for row in self.rows:
            for person in [each for each in row.members if each in listed] or row.members:
                yield [person.name, *([person.id] if listed else []), *map(row.cells.get, columns)]
