"""Turns marks and answers into pages. Each is one file, that loads and runs nothing."""

from collections.abc import Container, Sequence
from pathlib import Path
from typing import NamedTuple

import jinja2

from lenet_labs.estimating.report import duration
from lenet_labs.grading.feedback import Remark
from lenet_labs.grading.marking import Mark

MAX_LISTED_LINES = 400  # after those, only the lines near a remark are shown
MAX_LINE_LENGTH = 300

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
    is_marked: bool = False


def lines_of(
    text: str,
    remarks: Sequence[Remark] = (),
    marked: Container[int] = (),
    most: int = MAX_LISTED_LINES,
) -> list[Line]:
    """The lines to show, each with its remarks. One numbered 0 stands for those left out."""
    near = {remark["line"] + step for remark in remarks for step in range(-2, 3)}
    lines: list[Line] = []
    for number, line in enumerate(text.rstrip().split("\n"), start=1):
        if number <= most or number in near:
            own = [each for each in remarks if each["line"] == number]
            shown = line[:MAX_LINE_LENGTH] + ("…" if line[MAX_LINE_LENGTH:] else "")
            lines.append(Line(number, shown, own, number in marked))
        elif lines[-1].number:
            lines.append(Line(0, "… (the file is too long to show whole)", []))
    return lines


def listing(mark: Mark) -> tuple[list[Line], list[Remark]]:
    """The lines of an answer; and the remarks that belong to no line."""
    remarks = mark.feedback.remarks
    lines = lines_of(mark.source.text, remarks) if mark.source else []
    shown = {line.number for line in lines if line.number}
    return lines, [remark for remark in remarks if remark["line"] not in shown]


def own_headers(marks: Sequence[Mark]) -> dict[tuple[str, str], list[str]]:
    """The exercises that include each header, by its place and text."""
    users: dict[tuple[str, str], list[str]] = {}
    for mark in marks:
        for header in mark.source.headers if mark.source else ():
            users.setdefault(header, []).append(mark.exercise.name)
    return users


_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters.update(points="{:g}".format, percent="{:.0%}".format, duration=duration)
_TEMPLATES.globals.update(
    listing=listing, lines_of=lines_of, own_headers=own_headers, words=STATUS_WORDS
)


def render(template: str, **values: object) -> bytes:
    return _TEMPLATES.get_template(template).render(values).encode(errors="replace")
