"""marks.csv: the instructor's own marks and comments. It is made once, and then only read."""

import difflib
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from lenet_labs import catalogue, files, terminal
from lenet_labs.errors import UserError
from lenet_labs.grading import questions, spreadsheet
from lenet_labs.grading.people import Person
from lenet_labs.grading.scheme import Scheme
from lenet_labs.grading.spreadsheet import Row, Sheet

NAME = "marks.csv"
STUDENT, ID, GROUP, LATE = "student", "id", "group", "late"
ADJUSTMENT, OVERRIDE, COMMENT = "adjustment", "override", "comment"
PRIVATE = "note"  # a column that starts with this is for the instructor alone

_ANSWERS = dict.fromkeys(("yes", "y", "true", "1", "x"), True) | dict.fromkeys(
    ("no", "n", "false", "0"), False
)

_NO_GROUP = ("", "0", "no", "none", "na", "solo", "alone")

Value = str | float | bool


class Typed(NamedTuple):
    """One row."""

    path: Path
    line: int
    student: str
    id: str
    group: str
    values: dict[str, Value]  # by column, for the cells that are filled in

    @property
    def place(self) -> str:
        return f"{self.path}, line {self.line}"


def comment_on(item: str) -> str:
    return f"{item} {COMMENT}"


def create(path: Path, people: Iterable[Person], scheme: Scheme, *, decimal_comma: bool) -> None:
    headings = [STUDENT, ID, GROUP, LATE, *scheme.questions, ADJUSTMENT, OVERRIDE, COMMENT]
    rows = ([person.name, person.id, *[""] * (len(headings) - 2)] for person in people)
    files.write_atomically(path, spreadsheet.as_csv([headings, *rows], decimal_comma=decimal_comma))


def _plain(heading: str) -> str:
    return re.sub(r"[\s_]+", " ", heading.casefold()).replace(",", ".")


def _items() -> list[str]:
    return [*(each.name for each in catalogue.exercises()), *questions.of_the_course()]


def _columns(sheet: Sheet) -> dict[str, int]:
    items = _items()
    names = [
        STUDENT,
        ID,
        GROUP,
        LATE,
        ADJUSTMENT,
        OVERRIDE,
        COMMENT,
        *items,
        *map(comment_on, items),
    ]
    known = {_plain(name): name for name in names}
    columns: dict[str, int] = {}
    for column, heading in enumerate(sheet.headings):
        name = known.get(_plain(heading))
        if name in columns:
            raise UserError(f"{sheet.path}: there are two columns {name}")
        if name:
            columns[name] = column
        elif not _plain(heading).startswith(PRIVATE) and any(
            row.cells[column] for row in sheet.rows
        ):
            near = difflib.get_close_matches(_plain(heading), known, 1)
            guess = f"Did you mean {known[near[0]]}? " if near else ""
            raise UserError(
                f"{sheet.path}: the column {heading[:40]!r} is no exercise, no question, and none "
                f"of {', '.join(names[:7])}. {guess}"
                f'To keep a column for yourself, start its heading with "{PRIVATE}"'
            )
    return columns


def _value(sheet: Sheet, row: Row, name: str, column: int, scheme: Scheme) -> Value:
    text = row.cells[column]
    if name.endswith(COMMENT):
        return text
    if name == LATE:
        if text.casefold() not in _ANSWERS:
            raise sheet.error(row, f"{LATE} is {text[:40]!r}. Write yes or no, or leave it empty")
        return _ANSWERS[text.casefold()]
    points = sheet.number(row, column)
    most = (scheme.points | scheme.questions).get(name)
    if points < 0 and name != ADJUSTMENT:
        raise sheet.error(row, f"{name} is {text}, which is under 0")
    if most is not None and points > most:
        raise sheet.error(
            row, f"{name} is {text}, but it is out of {most:g}. --points {name}=N changes that"
        )
    return points


def read(path: Path, scheme: Scheme) -> Sequence[Typed]:
    sheet = spreadsheet.read(
        path,
        lambda row, _: STUDENT in map(_plain, row),
        f'a file of marks, which has a column "{STUDENT}"',
    )
    columns = _columns(sheet)
    for name in sorted(columns.keys() & set(_items()) - {*scheme.points, *scheme.questions}):
        column = columns.pop(name)
        if any(row.cells[column] for row in sheet.rows):
            terminal.note(
                f"{path}: {name} is not in the chosen labs and tracks, and does not count"
            )
    typed = []
    for row in sheet.rows:
        student, identifier, group = (
            row.cells[columns[name]] if name in columns else "" for name in (STUDENT, ID, GROUP)
        )
        values = {
            name: _value(sheet, row, name, column, scheme)
            for name, column in columns.items()
            if row.cells[column] and name not in (STUDENT, ID, GROUP)
        }
        group = "" if re.sub(r"\W", "", group.casefold()) in _NO_GROUP else group
        if values or group:
            typed.append(
                Typed(path, row.line, student, spreadsheet.as_id(identifier), group, values)
            )
    return typed
