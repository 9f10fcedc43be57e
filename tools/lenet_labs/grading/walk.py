"""Goes through all that one student sent, folders and nested archives, within the limits."""

import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import PurePosixPath

from lenet_labs.grading import tree
from lenet_labs.grading.tree import File, Folder, Node, UnreadableError

MAX_ARCHIVE_BYTES = 500 << 20  # for all of a student's archives
MAX_ARCHIVE_NESTING = 4
MAX_ARCHIVES = 100

_ARCHIVE = re.compile(r"\.(zip|rar|7z|tgz|tar(\.[a-z0-9]+)?)$", re.IGNORECASE)


def is_other_archive(name: str) -> bool:
    return bool(_ARCHIVE.search(name)) and not name.lower().endswith(".zip")


def archive_stem(name: str) -> str:
    return _ARCHIVE.sub("", name)


class Walk:
    """`stack` keeps the archives open, and `note` is told of whatever is left out."""

    def __init__(self, stack: ExitStack, note: Callable[[str], None]) -> None:
        self.stack = stack
        self.note = note
        self.archives_left = MAX_ARCHIVES
        self.bytes_left = MAX_ARCHIVE_BYTES
        self.entries_left = tree.MAX_ENTRIES

    def files(
        self, node: Node, parent: PurePosixPath, nesting: int = 0
    ) -> Iterator[tuple[PurePosixPath, File]]:
        path = parent / node.name
        self.entries_left -= 1
        if tree.is_clutter(node):
            return
        if isinstance(node, File) and not _ARCHIVE.search(node.name):
            yield path, node
            return
        try:
            if isinstance(node, File):
                node, nesting = self._open(node, nesting), nesting + 1
            if len(path.parts) > tree.MAX_DEPTH:
                raise UnreadableError(f"is more than {tree.MAX_DEPTH} folders deep")
            for child in node.list():
                if self.entries_left <= 0:
                    raise UnreadableError(f"takes the submission past {tree.MAX_ENTRIES:,} files")
                yield from self.files(child, path, nesting)
        except UnreadableError as error:
            self.note(f"{path} {error}, so it was not searched.")

    def _open(self, archive: File, nesting: int) -> Folder:
        if not archive.is_zip:
            raise UnreadableError("is an archive but not a zip")
        if nesting >= MAX_ARCHIVE_NESTING:
            raise UnreadableError(f"is inside {MAX_ARCHIVE_NESTING} other archives")
        if self.archives_left == 0 or archive.size > self.bytes_left:
            raise UnreadableError(
                f"takes the submission past {MAX_ARCHIVES} archives or {MAX_ARCHIVE_BYTES >> 20} MB"
            )
        self.archives_left -= 1
        self.bytes_left -= archive.size
        return self.stack.enter_context(tree.unzipped(archive, archive.size))
