"""Splits what the instructor has (a folder, or Moodle's or Canvas's zip) into students."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from lenet_labs import catalogue, terminal
from lenet_labs.errors import UserError
from lenet_labs.grading import submission, tree, walk
from lenet_labs.grading.submission import Upload
from lenet_labs.grading.tree import File, Folder, Node

MAX_CLASS_ARCHIVE_BYTES = 16 << 30

_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
_CANVAS = re.compile(r"(?P<name>.+?)(_(?i:late))?_(?P<id>\d+)_(?P<order>[1-9]\d*)_(?P<file>.+)")


@dataclass
class Student:
    name: str  # unique in the class
    uploads: list[Upload] = field(default_factory=list)


@contextmanager
def students_in(path: Path, output: Path) -> Iterator[list[Student]]:
    """The class, by name. `output` is no student, even if it lies among them."""
    if not path.exists():
        raise UserError(f"{path}: there is no such folder or zip")
    with ExitStack() as stack:
        try:
            nodes = _top_level(path, stack)
        except tree.UnreadableError as error:
            raise UserError(f"{path} {error}") from error
        if output.resolve().parent == path.resolve():
            nodes = [node for node in nodes if node.name != output.resolve().name]
        if _is_one_submission(nodes):
            students = [Student(path.resolve().stem, [Upload(node) for node in nodes])]
        else:
            students = _group(nodes)
        if not students:
            raise UserError(f"{path} holds no submission: a folder or a zip for each student")
        yield students


def one_student(path: Path) -> Student:
    return Student(path.name, [Upload(replace(tree.on_disk(path, trusted_levels=1), name=""))])


def _children(folder: Folder) -> list[Node]:
    return [node for node in folder.list() if not tree.is_clutter(node)]


def _top_level(path: Path, stack: ExitStack) -> list[Node]:
    top = tree.on_disk(path, trusted_levels=2)
    was_zipped = isinstance(top, File)
    if isinstance(top, File):
        top = tree.archive_tree(top.name, stack.enter_context(top.open()))
    nodes = _children(top)
    if len(nodes) != 1 or _platform_name(nodes[0]):
        return nodes
    # A lone folder or zip is either the only student, or a wrapper around the class.
    (only,) = nodes
    if isinstance(only, File):
        try:
            only = stack.enter_context(tree.unzipped(only, MAX_CLASS_ARCHIVE_BYTES))
        except tree.UnreadableError:
            return nodes
    inside = _children(only)
    from_a_platform = any(map(_platform_name, inside))
    is_a_student = len(inside) < 2 or _is_one_submission([only]) or _is_one_submission(inside)
    return inside if from_a_platform or (was_zipped and not is_a_student) else nodes


def _is_one_submission(nodes: list[Node]) -> bool:
    """Whether these are one student's own files, as ./lab submit packs them or loose."""
    labs = {lab.name for lab in catalogue.labs()}
    for node in nodes:
        if isinstance(node, Folder) and node.name == "labs":
            return any(child.name in labs for child in node.list())
    loose = all(isinstance(node, File) and not node.is_zip for node in nodes)
    return loose and any(submission.exercise_named(node.name) for node in nodes)


def _platform_name(node: Node) -> re.Match[str] | None:
    canvas = _CANVAS.fullmatch(node.name) if isinstance(node, File) else None
    return _MOODLE.fullmatch(node.name) or canvas


def _prefix(named: re.Match[str]) -> str:
    return named.string[: named.start("file")]


def _group(nodes: list[Node]) -> list[Student]:
    uploads: dict[tuple[str, str], list[Upload]] = {}  # by name and id
    # tp_2025_1_ada.zip and tp_2025_1_bo.zip only look like Canvas's: it never repeats a number.
    zips = (_platform_name(node) for node in nodes if isinstance(node, File) and node.is_zip)
    prefixes = Counter(_prefix(named) for named in zips if named and named.re is _CANVAS)
    for node in nodes:
        if (named := _platform_name(node)) and prefixes[_prefix(named)] < 2:
            order = int(named.groupdict().get("order", 0))
            key, upload = (
                (named["name"], named["id"]),
                Upload(replace(node, name=named["file"]), order),
            )
        elif isinstance(node, Folder):
            key, upload = (node.name, "folder"), Upload(replace(node, name=""))
        elif node.is_zip or walk.is_other_archive(node.name):
            key, upload = (walk.archive_stem(node.name), node.name), Upload(node)
        else:
            terminal.note(
                f"Left out, as it is in no student's folder: {terminal.printable(node.name)}"
            )
            continue
        uploads.setdefault(key, []).append(upload)
    namesakes = Counter(name for name, _ in uploads)
    students = [
        Student(name if namesakes[name] == 1 else f"{name} ({identifier})", sent)
        for (name, identifier), sent in uploads.items()
    ]
    return sorted(students, key=lambda student: (student.name.casefold(), student.name))
