"""A team's final mark: the automatic marks, with the instructor's own and any penalty."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from lenet_labs.errors import UserError
from lenet_labs.grading import marks_file, questions
from lenet_labs.grading.marking import Marked
from lenet_labs.grading.marks_file import Value
from lenet_labs.grading.questions import Question
from lenet_labs.grading.scheme import Scheme
from lenet_labs.grading.submission import Submission
from lenet_labs.grading.teams import Team


class Answer(NamedTuple):
    question: Question
    text: str | None  # None if it may be anywhere in the report, as in a PDF
    points: float | None  # None until it is marked
    comment: str


@dataclass(frozen=True)
class Result:
    team: Team
    marked: Marked
    answers: dict[str, Answer]  # to all of the scheme's questions
    waits_for: list[str]  # the exercises and questions that count, and have no mark yet
    penalty: float
    adjustment: float
    override: float | None
    comment: str
    earned: float  # so far

    @property
    def total(self) -> float | None:
        return None if self.waits_for else self.earned


def _points(typed: dict[str, Value], column: str) -> float | None:
    value = typed.get(column)
    return value if isinstance(value, float) else None


def _comment(typed: dict[str, Value], item: str) -> str:
    return str(typed.get(marks_file.comment_on(item), ""))


def _answers(sent: Submission, typed: dict[str, Value], scheme: Scheme) -> dict[str, Answer]:
    written = questions.answers_in(sent.report.text)
    if not sent.report and (sent.report.is_untouched or not sent.has_unread_files):
        written = dict.fromkeys(scheme.questions, "")
    answers = {}
    for name in scheme.questions:
        text = written.get(name)
        if text == "" and sent.report.attachments:
            text = None
        points = _points(typed, name)
        if points is None and text == "":
            points = 0.0
        answers[name] = Answer(questions.of_the_course()[name], text, points, _comment(typed, name))
    return answers


class Rules:
    """A question counts from when the instructor has marked it for anyone."""

    def __init__(self, scheme: Scheme, teams: Sequence[Team], late_penalty: float) -> None:
        self.scheme = scheme
        self.late_penalty = late_penalty
        marked = {column for team in teams for column in team.typed}
        self.questions = {name: n for name, n in scheme.questions.items() if name in marked}
        self.total = round(scheme.total + sum(self.questions.values()), 2)
        for row in (row for team in teams for row in team.rows):
            if (override := _points(row.values, marks_file.OVERRIDE) or 0) > self.total:
                raise UserError(
                    f"{row.place}: {marks_file.OVERRIDE} is {override:g}, "
                    f"but the work is out of {self.total:g}"
                )

    def result(self, team: Team, automatic: Marked) -> Result:
        typed = team.typed
        marks = [
            replace(
                mark,
                override=_points(typed, mark.exercise.name),
                comment=_comment(typed, mark.exercise.name),
            )
            for mark in automatic.marks
        ]
        marked = replace(automatic, marks=marks)
        answers = _answers(marked.submission, typed, self.scheme)
        waits_for = [mark.exercise.name for mark in marked.unchecked]
        waits_for += [name for name in self.questions if answers[name].points is None]

        work = marked.total + sum(answers[name].points or 0 for name in self.questions)
        penalty = round(self.late_penalty * work, 2) if team.late else 0.0
        adjustment = _points(typed, marks_file.ADJUSTMENT) or 0.0
        earned = round(min(max(work - penalty + adjustment, 0), self.total), 2)
        if (override := _points(typed, marks_file.OVERRIDE)) is not None:
            earned, waits_for = override, []
        comment = str(typed.get(marks_file.COMMENT, ""))
        return Result(
            team, marked, answers, waits_for, penalty, adjustment, override, comment, earned
        )
