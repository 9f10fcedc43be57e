"""Finds the written report among one student's files, and turns its Markdown into HTML."""

import functools
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from markupsafe import Markup

from lenet_labs import files, paths
from lenet_labs.grading.output import free_name
from lenet_labs.grading.tree import File, UnreadableError
from lenet_labs.workspace import contents, report

MAX_TEXT_BYTES = 1 << 20
MAX_PICTURE_BYTES = 20 << 20  # for all of a report's pictures
MAX_ATTACHED_BYTES = 50 << 20  # for all of a student's attachments
MAX_FILES = 10  # texts that are compared, and documents that are attached
ENOUGH_WRITING = 200  # characters; fewer may be only a name, or "see the PDF"

Note = Callable[[str], None]


@dataclass(frozen=True)
class Report:
    """False if the student wrote nothing."""

    path: str = ""  # of the text, within the submission
    text: str = ""  # Markdown
    pictures: dict[PurePosixPath, bytes] = field(default_factory=dict)  # by the text's link
    attachments: dict[str, bytes] = field(default_factory=dict)  # by a safe file name
    is_untouched: bool = False  # all that was sent is the course's own REPORT.md

    def __bool__(self) -> bool:
        return bool(self.text or self.attachments)

    def html(self, piece: str | None = None) -> Markup:
        """The whole text, or any Markdown that may show this report's pictures."""
        # Matplotlib takes a second to load, and the autograder writes no page.
        from lenet_labs.grading import markdown

        return markdown.to_html(self.text if piece is None else piece, self.pictures)


@functools.cache
def _course_lines() -> frozenset[str]:
    given = (paths.ROOT / contents.REPORT, contents.TEMPLATE / "README.md")
    return frozenset(line.strip() for path in given for line in files.read_text(path).split("\n"))


def _own_writing(text: str) -> int:
    """How many characters are on lines that the course did not write."""
    lines = (line.strip() for line in text.split("\n"))
    return sum(len(line) for line in lines if line not in _course_lines())


def _read(
    wanted: Iterable[PurePosixPath], sent: Mapping[PurePosixPath, File], limit: int, note: Note
) -> dict[PurePosixPath, bytes]:
    """`limit` is for all of them together."""
    read = {}
    for path in wanted:
        try:
            read[path] = sent[path].read(limit)
            limit -= len(read[path])
        except UnreadableError as error:
            note(f"{path} {error}.")
    return read


def _likeliest(found: Iterable[PurePosixPath], note: Note) -> list[PurePosixPath]:
    """Among equals, the order of `found` is kept."""

    def preference(path: PurePosixPath) -> tuple[bool, bool, bool, int]:
        name = path.name.lower()
        is_ours = name.startswith("report") and ".md" in name
        return not is_ours, not report.is_called_report(path), ".md" not in name, len(path.parts)

    ranked = sorted(found, key=preference)
    if left_out := ranked[MAX_FILES:]:
        note(f"More than {MAX_FILES} files may be the report. {left_out[0]} is the first left out.")
    return ranked[:MAX_FILES]


def _pictures(
    text: str, folder: PurePosixPath, sent: Mapping[PurePosixPath, File], note: Note
) -> dict[PurePosixPath, bytes]:
    # A platform may have flattened the folders, so a picture's name alone will do.
    by_name = {file.name.lower(): path for path, file in reversed(list(sent.items()))}
    places = {
        link: folder / link if folder / link in sent else by_name.get(link.name.lower())
        for link in report.pictures(text)
    }
    read = _read(dict.fromkeys(filter(None, places.values())), sent, MAX_PICTURE_BYTES, note)
    return {link: read[place] for link, place in places.items() if place in read}


def _safely_named(documents: Mapping[PurePosixPath, bytes]) -> dict[str, bytes]:
    """Each different content once, under a name that any file system takes."""
    named: dict[str, bytes] = {}
    for path, content in documents.items():
        if content and content not in named.values():
            suffix = path.suffix.strip().lower() if report.is_document(path) else ".txt"
            taken = {name.casefold() for name in named}
            named[free_name(path.stem, "report", taken, suffix)] = content
    return named


def find(walked: Sequence[tuple[PurePosixPath, File]], note: Note) -> Report:
    """`walked` has the latest upload first. One text is shown, and all else is attached."""
    sent: dict[PurePosixPath, File] = {}
    for path, file in walked:
        sent.setdefault(path, file)
    texts = {}
    for path in _likeliest(filter(report.is_text, sent), note):
        for content in _read([path], sent, MAX_TEXT_BYTES, note).values():
            texts[path] = files.decode_text(content)
    written = {path: text for path, text in texts.items() if _own_writing(text)}
    documents = _likeliest(filter(report.is_document, sent), note)
    attached = _read(documents, sent, MAX_ATTACHED_BYTES, note)
    if not written:
        is_untouched = not attached and any(map(report.is_called_report, texts))
        return Report(attachments=_safely_named(attached), is_untouched=is_untouched)
    shown = max(written, key=lambda path: min(_own_writing(written[path]), ENOUGH_WRITING))
    text = written[shown]
    attached |= {
        path: other.encode("utf-8-sig") for path, other in written.items() if other != text
    }
    pictures = _pictures(text, shown.parent, sent, note)
    return Report(str(shown), text, pictures, _safely_named(attached))
