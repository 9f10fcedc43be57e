"""What Moodle and Canvas put before the name of a student's file, and how they take feedback."""

import itertools
import re
from collections.abc import Container, Iterator
from typing import NamedTuple

MOODLE, CANVAS = "Moodle", "Canvas"

_MOODLE = re.compile(r"(?P<name>.+?)(_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)")
_LATE = r"(?P<late>(?i:late)_)?"
_ATTACHMENT = r"(?P<order>[1-9]\d{0,19})_(?P<file>.+)"
_CANVAS = re.compile(rf"(?P<name>.+?)_{_LATE}(?P<id>\d+)_{_ATTACHMENT}")
_CANVAS_ANONYMOUS = re.compile(rf"{_LATE}(?P<name>anon_[^\W_]+)_{_ATTACHMENT}")
_CANVAS_TYPED = re.compile(rf"(?P<name>.+?)_{_LATE}(?P<id>\d+)_(?P<file>(link|text)\.html)")
_GROUP_NUMBER_DIGITS = 2


class Label(NamedTuple):
    platform: str
    name: str
    id: str  # of a person, or of a Moodle group; empty if anonymous or the default group
    order: int  # Canvas's attachment id, which is larger for a later file
    late: bool
    file: str

    @property
    def is_zip(self) -> bool:
        return self.file.lower().endswith(".zip")

    @property
    def is_anonymous(self) -> bool:
        return self.platform == CANVAS and not self.id


def _label(platform: str, found: re.Match[str]) -> Label:
    parts = found.groupdict("")
    order, late = int(parts.get("order", 0)), bool(parts.get("late"))
    return Label(platform, parts["name"], parts.get("id", ""), order, late, parts["file"])


def _canvas_readings(name: str) -> Iterator[Label]:
    """From each number of a row of them that could be the id."""
    stem = ""
    while found := _CANVAS.fullmatch(name, max(len(stem) - 1, 0)):
        if stem and found.end("name") != len(stem):
            return
        yield _label(CANVAS, found)._replace(name=name[: found.end("name")])
        stem = name[: found.end("id")]


def of(name: str, *, is_file: bool, known_ids: Container[str] = ()) -> Label | None:
    if found := _MOODLE.fullmatch(name):
        return _label(MOODLE, found)
    if not is_file:
        return None
    if found := _CANVAS_ANONYMOUS.fullmatch(name) or _CANVAS_TYPED.fullmatch(name):
        return _label(CANVAS, found)
    # tp_2_101_5501_a.cu is from the group tp_2, but doe_101_5501_2_a.cu is doe's file 2_a.cu.
    readings = list(_canvas_readings(name))
    likely = (each for each in readings if len(each.id) > _GROUP_NUMBER_DIGITS)
    known = [each for each in readings if each.id in known_ids]
    return next(itertools.chain(known if len(known) == 1 else (), likely, readings), None)


def moodle_feedback(name: str, identifier: str) -> str:
    """Moodle reads the id after the first _, and before 4.1 it needs the last _ too."""
    plain = re.sub(r"[^\w -]|_", " ", name).strip()
    return f"{plain}_{identifier}_assignsubmission_file_/feedback.html"


def canvas_feedback(label: Label) -> str:
    """Canvas takes the first two numbers between underscores for the user and the attachment.

    It shows the file under that attachment's name, so a zip is answered with a zip.
    """
    suffix = "zip" if label.is_zip else "html"
    name = re.sub(r"^(?=\d+$)", "group", label.name.replace("_", ""))
    sender = label.name if label.is_anonymous else f"{name}_{label.id}"
    return f"{sender}_{label.order}_feedback.{suffix}"
