"""Turns marks and answers into pages. Each is one file, that loads and runs nothing."""

import base64
from pathlib import Path
from typing import NamedTuple

import jinja2
from markdown_it.token import Token
from markupsafe import Markup

from lenet_labs.grading.feedback import Remark
from lenet_labs.grading.marking import Mark
from lenet_labs.grading.submission import Submission
from lenet_labs.workspace import report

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


def render(template: str, **values: object) -> bytes:
    return _TEMPLATES.get_template(template).render(values).encode(errors="replace")
