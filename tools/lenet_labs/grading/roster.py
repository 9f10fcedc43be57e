"""Splits what the instructor has (a folder, or a platform's zip) into students."""

from collections import Counter
from collections.abc import Container, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from lenet_labs import catalogue, terminal
from lenet_labs.errors import UserError
from lenet_labs.grading import gradescope_export, labels, submission, tree, walk
from lenet_labs.grading.labels import Label
from lenet_labs.grading.people import Person
from lenet_labs.grading.submission import Upload
from lenet_labs.grading.tree import File, Folder, Node

MAX_CLASS_ARCHIVE_BYTES = 16 << 30


@dataclass
class Student:
    """Whoever sent some files: one person, or a group."""

    name: str  # unique in the class
    uploads: list[Upload] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)  # of the uploads, from Moodle or Canvas
    authors: list[Person] = field(default_factory=list)  # from Gradescope


@contextmanager
def students_in(
    path: Path, output: Path, known_ids: Container[str] = ()
) -> Iterator[list[Student]]:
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
            students = _group(nodes, known_ids)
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
    if len(nodes) != 1 or _label(nodes[0]):
        return nodes
    # A lone folder or zip is either the only student, or a wrapper around the class.
    (only,) = nodes
    if isinstance(only, File):
        try:
            only = stack.enter_context(tree.unzipped(only, MAX_CLASS_ARCHIVE_BYTES))
        except tree.UnreadableError:
            return nodes
    inside = _children(only)
    if len(inside) == 1 and isinstance(inside[0], Folder) and _is_export(_children(inside[0])):
        inside = _children(inside[0])
    from_a_platform = any(map(_label, inside)) or _is_export(inside)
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


def _is_export(nodes: list[Node]) -> bool:
    return any(node.name == gradescope_export.METADATA for node in nodes)


def _label(node: Node, known_ids: Container[str] = ()) -> Label | None:
    return labels.of(node.name, is_file=isinstance(node, File), known_ids=known_ids)


def _labelled(nodes: list[Node], known_ids: Container[str]) -> list[tuple[Node, Label | None]]:
    """tp_2025_1_ada.zip and tp_2025_1_bo.zip only look like Canvas's: it never repeats a number."""
    found = [(node, _label(node, known_ids)) for node in nodes]
    zips = (label for _, label in found if label and label.order and label.is_zip)
    counts = Counter(label._replace(file="") for label in zips)
    return [
        (node, label if label and counts[label._replace(file="")] < 2 else None)
        for node, label in found
    ]


def _group(nodes: list[Node], known_ids: Container[str]) -> list[Student]:
    students: dict[tuple[str, str], Student] = {}  # by name and id
    authors = gradescope_export.authors(nodes)
    for node, label in _labelled(nodes, known_ids):
        if label:
            key, upload = (
                (label.name, label.id),
                Upload(replace(node, name=label.file), label.order),
            )
        elif node.name in authors:
            names = " and ".join(person.name for person in authors[node.name])
            key, upload = (names, node.name), Upload(replace(node, name=""))
        elif isinstance(node, Folder):
            key, upload = (node.name, "folder"), Upload(replace(node, name=""))
        elif node.is_zip or walk.is_other_archive(node.name):
            key, upload = (walk.archive_stem(node.name), node.name), Upload(node)
        else:
            if node.name != gradescope_export.METADATA:
                name = terminal.printable(node.name)
                terminal.note(f"Left out, as it is in no student's folder: {name}")
            continue
        student = students.setdefault(key, Student(key[0], authors=authors.get(node.name, [])))
        student.uploads.append(upload)
        student.labels += [label] if label else []
    namesakes = Counter(name for name, _ in students)
    for (name, identifier), student in students.items():
        if namesakes[name] > 1:
            student.name = f"{name} ({identifier})"
    return sorted(students.values(), key=lambda student: (student.name.casefold(), student.name))
