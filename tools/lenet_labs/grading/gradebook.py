"""Moodle's grading worksheet or Canvas's gradebook: who is in the class, and where marks go."""

import html
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from lenet_labs.errors import UserError
from lenet_labs.grading import people, spreadsheet
from lenet_labs.grading.labels import CANVAS, MOODLE
from lenet_labs.grading.people import Person
from lenet_labs.grading.spreadsheet import Cell, Row, Sheet

EXCUSED = "EX"

_PARTICIPANT = re.compile(r"[^\d,;\t|]+(\d+)")  # "Participant 12", in the teacher's language
_MOODLE_COLUMNS = 5  # at the least
# The part of a status that is a length of time, as in "Submitted for grading - 2 days late".
_LATENESS = re.compile(r"[^\d]+? - ((?:(?! - )\D)*\b\d{1,3} ?[^\W\d](?:(?! - |\d{4}).)*)(?: - .*)?")
_STATUS = re.compile(r"(?i)e?sta[tdnv]|état|durum|tila|стат|состоя|стан|状|狀|ステータス|상태")
_GROUP = re.compile(r"(?i)gr[ou]|ryhm|skupin|csoport|груп|ομάδ|nhóm|小组|群組|グループ|그룹")
_DATE = re.compile(r"-|.*\d:\d\d.*")  # the comments follow the last column of these
_ASSIGNMENT = re.compile(r"(?P<title>.*) \((?P<id>\d+)\)")
_CANVAS_HEADINGS = (
    *("Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID"),
    *("Integration ID", "Root Account", "Section"),
)  # in the order that its importer needs
_POINTS_POSSIBLE = "Points Possible"


class Entry(NamedTuple):
    share: float  # of the maximum
    comment: str


@dataclass(frozen=True)
class Gradebook:
    platform: str
    top: list[list[str]]  # the rows above the first person's
    rows: dict[Person, list[str]]
    mark_column: int
    maximum: float
    comment_column: int | None = None

    def scaled(self, entry: Entry) -> float:
        return min(round(entry.share * self.maximum, 2), self.maximum)

    def filled_in(self, entries: Mapping[Person, Entry]) -> bytes:
        """With commas and decimal points, which both importers read in any language."""
        rows: list[list[Cell]] = [list(row) for row in self.top]
        for person, cells in self.rows.items():
            row: list[Cell] = list(cells)
            rows.append(row)
            if (entry := entries.get(person)) and cells[self.mark_column].upper() != EXCUSED:
                row[self.mark_column] = self.scaled(entry)
            if self.comment_column:
                row[self.comment_column] = _comment(cells[self.comment_column], entry)
        return spreadsheet.as_csv(rows)

    def mark_of(self, person: Person) -> float | None:
        """The one that it came with."""
        return spreadsheet.as_number(self.rows[person][self.mark_column])


def _comment(old: str, entry: Entry | None) -> str:
    """Moodle's comments are HTML, which also keeps a spreadsheet from taking one for a formula."""
    if old:
        return f"<p>{old}</p>" if spreadsheet.looks_like_a_formula(old) else old
    lines = html.escape(entry.comment if entry else "").replace("\n", "<br>")
    return lines and f"<p>{lines}</p>"


def _is_canvas(headings: list[str]) -> bool:
    names = {heading.casefold() for heading in headings}
    return "id" in names and bool(names & {"student", "lastname"})


def _are_headings(row: list[str], below: list[str]) -> bool:
    is_wide = sum(map(bool, row)) >= _MOODLE_COLUMNS
    first = next(filter(None, below), "")
    return _is_canvas(row) or (is_wide and bool(_PARTICIPANT.fullmatch(first)))


def read(path: Path, assignment: str | None) -> Gradebook:
    sheet = spreadsheet.read(
        path,
        _are_headings,
        'Moodle\'s grading worksheet (its first column is like "Participant 12"), '
        "nor Canvas's gradebook (it has the columns Student, ID and Section)",
    )
    book = _canvas(sheet, assignment) if _is_canvas(sheet.headings) else _moodle(sheet)
    if not book.rows:
        raise UserError(f"{path}: it lists no student")
    for identifier, count in Counter(person.id for person in book.rows).items():
        if count > 1:
            raise UserError(f"{path}: {count} rows have the id {identifier}. Keep one of them")
    people.tell_namesakes_apart(book.rows)
    return book


def _maximum_column(sheet: Sheet) -> int:
    """The headings can be in any language. The maximum is one number, between marks and words."""
    columns = list(zip(*(row.cells for row in sheet.rows), strict=True))
    numbers = [{spreadsheet.as_number(cell) for cell in column if cell} for column in columns]
    for column in range(2, len(columns) - 1):
        marks, maximum, words = numbers[column - 1 : column + 2]
        if None not in marks and len(maximum) == 1 and all(maximum) and words == {None}:
            return column
    raise UserError(
        f"{sheet.path}: found no column of grades, with one maximum grade for all to its right. "
        "Keep the columns as Moodle wrote them, with only numbers as grades. Give "
        "the assignment a grade in points, not a scale"
    )


def _moodle(sheet: Sheet) -> Gradebook:
    for row in sheet.rows:
        if not _PARTICIPANT.fullmatch(row.cells[0]):
            raise sheet.error(row, f"{row.cells[0][:40]!r} is not a participant. Delete that row")
    maximum = _maximum_column(sheet)
    # Before the grade come the status, and then perhaps a group and a marker.
    before = range(maximum - 2, max(maximum - 5, 0), -1)
    group = next((column for column in before if _GROUP.match(sheet.headings[column])), None)
    named = (column for column in before if _STATUS.match(sheet.headings[column]))
    status = next(named, (group or maximum - 1) - 1)
    rows = {}
    for row in sheet.rows:
        late = _LATENESS.fullmatch(row.cells[status])
        name, *aliases = *row.cells[1:status], row.cells[0]  # blind marking shows no name
        identifier = re.sub(r"\D", "", row.cells[0])
        own_group = row.cells[group] if group and group > status else ""
        rows[Person(name, identifier, tuple(aliases), late[1] if late else "", own_group)] = (
            row.cells
        )
    dates = [
        column
        for column in range(maximum, len(sheet.headings))
        if all(_DATE.fullmatch(row.cells[column]) for row in sheet.rows)
    ]
    comments = dates[-1] + 1 if dates and dates[-1] + 1 < len(sheet.headings) else None
    points = sheet.number(sheet.rows[0], maximum)
    return Gradebook(MOODLE, [sheet.headings], rows, maximum - 1, points, comments)


def _assignment_column(sheet: Sheet, wanted: str | None) -> int:
    found = {
        column: parts
        for column, parts in enumerate(map(_ASSIGNMENT.fullmatch, sheet.headings))
        if parts and not re.search(r"(Current|Final|Override) (Score|Points|Grade)", parts[0])
    }
    if not found:
        raise UserError(
            f'{sheet.path}: it has no assignment, which is a column such as "Lab 1 (1234)". '
            "Publish the assignment in Canvas, and export the gradebook again"
        )
    text = (wanted or "").casefold()
    exact = [
        column
        for column, parts in found.items()
        if text in (parts["title"].casefold(), parts["id"])
    ]
    chosen = exact or [column for column, parts in found.items() if text in parts[0].casefold()]
    if len(chosen) != 1:
        names = "".join(f"\n  {found[column][0]}" for column in chosen or found)
        raise UserError(f"{sheet.path}: with --assignment, name the one to fill in:{names}")
    return chosen[0]


def _canvas(sheet: Sheet, assignment: str | None) -> Gradebook:
    """Other assignments are left out, so that an import cannot bring their old marks back."""
    places = {heading.casefold(): column for column, heading in enumerate(sheet.headings)}
    kept = {name: places[name.casefold()] for name in _CANVAS_HEADINGS if name.casefold() in places}
    if "Section" not in kept:
        raise UserError(f"{sheet.path}: it has no column Section, which Canvas needs")
    marks = _assignment_column(sheet, assignment)
    names = [kept[name] for name in _CANVAS_HEADINGS[:3] if name in kept]
    logins = [column for name, column in kept.items() if name.startswith("SIS")]

    def cells(row: Row) -> list[str]:
        return [row.cells[column] for column in (*kept.values(), marks)]

    points = [
        row for row in sheet.rows if row.cells[names[0]].casefold() == _POINTS_POSSIBLE.casefold()
    ]
    if not points or not (maximum := sheet.number(points[0], marks)):
        raise UserError(f'{sheet.path}: {sheet.headings[marks]} has no "{_POINTS_POSSIBLE}"')
    rows = {}
    for row in sheet.rows:
        name = ", ".join(row.cells[column] for column in names if row.cells[column])
        identifier = row.cells[kept["ID"]] = spreadsheet.as_id(row.cells[kept["ID"]])
        if identifier.isdecimal():
            rows[Person(name, identifier, tuple(row.cells[column] for column in logins))] = cells(
                row
            )
        elif (name or identifier) and row not in points:
            raise sheet.error(row, f"the ID is {identifier[:40]!r}, and must be Canvas's number")
    top = [
        [*kept, sheet.headings[marks]],
        [_POINTS_POSSIBLE, *[""] * (len(kept) - 1), f"{maximum:.10g}"],
    ]
    return Gradebook(CANVAS, top, rows, len(kept), maximum)
