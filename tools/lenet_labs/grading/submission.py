"""Finds the answers and the report among whatever one student sent, and takes nothing else."""

import re
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from lenet_labs import answers, catalogue, files
from lenet_labs.grading import reports
from lenet_labs.grading.tree import File, Node, UnreadableError
from lenet_labs.grading.walk import Walk

MAX_TEXT_BYTES = 1 << 20
MAX_COPIES = 20  # of one file, that are compared
MAX_NOTES = 50
AMBIGUOUS = "Ambiguous"
NO_EXERCISE = "No exercise file was found in this submission."

# conv2d.cu, Conv2D.CU, conv2d-1.cu (sent again), "conv2d (1).cu", "conv2d copy.cu", conv2d.cu.txt
_FILE_NAME = re.compile(
    r"(?P<stem>.+?)(-(?P<again>\d{1,3})|-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})*"
    r"(?P<copy> *\(\d+\)|[ -]+cop(y|ie)( \d+)?)? *"
    r"(?P<suffix>\.cu|\.md|\.h|\.hpp|\.cuh)(\.txt)?"
)


class Upload(NamedTuple):
    node: Node
    order: int = 0  # larger for a later one


class Candidate(NamedTuple):
    path: PurePosixPath
    file: File
    order: int


Headers = tuple[tuple[str, str], ...]  # each one's place in a workspace, and its text


class Source(NamedTuple):
    path: str  # within the submission
    text: str
    headers: Headers = ()


@dataclass
class Submission:
    sources: dict[str, Source] = field(default_factory=dict)  # by exercise
    report: reports.Report = field(default_factory=reports.Report)
    notes: list[str] = field(default_factory=list)  # what the instructor should know

    @property
    def has_unread_files(self) -> bool:
        return any(note != NO_EXERCISE and not note.startswith(AMBIGUOUS) for note in self.notes)

    def note(self, text: str) -> None:
        if len(self.notes) < MAX_NOTES and text not in self.notes:
            self.notes.append(text)


def _plain_name(file_name: str) -> str:
    """The name that a file had before a download, a copy or a file manager changed it."""
    parts = _FILE_NAME.fullmatch(file_name.strip().lower())
    return re.sub("[ -]", "_", parts["stem"]) + parts["suffix"] if parts else file_name.lower()


def exercise_named(file_name: str) -> bool:
    return any(_plain_name(file_name) == each.path.name for each in catalogue.exercises())


def _preference(candidate: Candidate, text: str) -> tuple[object, ...]:
    """Smaller is better. Dates play no part, since each way of sending a file changes them."""
    name = _FILE_NAME.fullmatch(candidate.path.name.strip().lower())
    return (
        -candidate.order,
        "LAB_TODO()" in text,
        candidate.path.parent.name.lower() != "exercises",
        -int(name["again"] or 0) if name else 0,
        bool(name and name["copy"]),
        len(candidate.path.parts),
        candidate.path,
    )


def _choose(candidates: Sequence[Candidate], submission: Submission) -> Source | None:
    readable = []
    for candidate in sorted(candidates, key=lambda each: _preference(each, ""))[:MAX_COPIES]:
        try:
            readable.append((candidate, files.decode_text(candidate.file.read(MAX_TEXT_BYTES))))
        except UnreadableError as error:
            submission.note(f"{candidate.path} {error}.")
    if not readable:
        return None
    best, text = min(readable, key=lambda pair: _preference(*pair))
    if others := [str(candidate.path) for candidate, other in readable if other != text]:
        submission.note(
            f"{AMBIGUOUS}: there are different versions of one file. {best.path} was taken, "
            f"and not {', '.join(others)}."
        )
    return Source(str(best.path), text)


def _with_headers(
    exercise: catalogue.Exercise,
    source: Source,
    found: dict[str, list[Candidate]],
    submission: Submission,
) -> Source:
    def read(path: Path) -> str | None:
        # A platform may have flattened the folders, which leaves a header beside its exercise.
        namesakes = found.get(_plain_name(path.name), [])
        for folder in (path.parent, Path(source.path).parent):
            if there := [each for each in namesakes if Path(each.path.parent) == folder]:
                latest = max(each.order for each in there)
                exact = [each for each in there if (Path(each.path), each.order) == (path, latest)]
                chosen = _choose(exact or there, submission)
                return chosen.text if chosen else None
        return None

    _, *headers = answers.gather(exercise, Path(source.path), source.text, read)
    return source._replace(headers=tuple((str(each.place), each.text) for each in headers))


def collect(uploads: Sequence[Upload], exercises: Sequence[catalogue.Exercise]) -> Submission:
    submission = Submission()
    with ExitStack() as stack:
        walk = Walk(stack, submission.note)
        found: dict[str, list[Candidate]] = {}
        for upload in uploads:
            for path, file in walk.files(upload.node, PurePosixPath()):
                found.setdefault(_plain_name(file.name), []).append(
                    Candidate(path, file, upload.order)
                )
        for exercise in exercises:
            if source := _choose(found.get(exercise.path.name, ()), submission):
                submission.sources[exercise.name] = _with_headers(
                    exercise, source, found, submission
                )
        latest_first = sorted(chain(*found.values()), key=lambda each: _preference(each, ""))
        walked = [(each.path, each.file) for each in latest_first]
        submission.report = reports.find(walked, submission.note)
    if not submission.sources:
        submission.note(NO_EXERCISE)
    return submission
