"""Turns marks and answers into pages. Each is one file, that loads and runs nothing."""

from pathlib import Path
from typing import NamedTuple

import jinja2

from lenet_labs.grading.feedback import Remark
from lenet_labs.grading.marking import Mark

MAX_LISTED_LINES = 150  # of a longer file, only the lines near a remark are shown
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


_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters["points"] = "{:g}".format
_TEMPLATES.globals.update(listing=listing, words=STATUS_WORDS)


def render(template: str, **values: object) -> bytes:
    return _TEMPLATES.get_template(template).render(values).encode(errors="replace")
