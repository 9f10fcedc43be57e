"""The files that programs may open: a student's own, and those of the teacher's data folder."""

import gzip
import hashlib
import io
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, cast

from lenet_labs.grading.tree import File, UnreadableError
from lenet_labs.reviewing.program import distance

MAX_FILES = 2000
MAX_LINKS = 200
MAX_PACKED_BYTES = 200 << 20

_NO_DATA = (".pdf", ".ipynb", ".md", ".py", ".pyc", ".o", ".obj", ".exe", ".pdb", ".docx", ".mp4")
_PROGRAM = b"\x7fELF"
_LEFT_IN_GIT_LFS = b"version https://git-lfs"


@dataclass(frozen=True)
class Data:
    folder: Path  # holds each file under the digest of its content, and nothing else
    digests: dict[PurePosixPath, str]
    notes: tuple[str, ...]

    def nearest_first(self, folder: PurePosixPath) -> list[PurePosixPath]:
        return sorted(self.digests, key=lambda path: distance(folder, path))

    def link_into(self, root: Path, folder: PurePosixPath) -> None:
        """For a program that lists a folder or tests for a file. The harness finds the rest."""
        for path in self.nearest_first(folder)[:MAX_LINKS]:
            try:
                (root / path).parent.mkdir(parents=True, exist_ok=True)
                (root / path).symlink_to(self.folder / self.digests[path])
            except (OSError, ValueError):  # a zip can hold names that no disk can
                continue


def stow(
    found: Iterable[tuple[PurePosixPath, File]], folder: Path, shared: Path, max_bytes: int
) -> Data:
    """Copies them into `folder`. A class has many copies of MNIST, and `shared` keeps only one."""
    for each in (folder, shared):
        each.mkdir(parents=True, exist_ok=True)
    digests: dict[PurePosixPath, str] = {}
    notes = []
    bytes_left = max_bytes
    for path, file in found:
        if path.suffix.lower() in _NO_DATA or not _is_plain(path):
            continue
        if len(digests) == MAX_FILES:
            notes.append(f"Programs can open only the first {MAX_FILES:,} files.")
            break
        is_packed = path.suffix.lower() == ".gz"
        name, content = (path.with_suffix(""), _gunzipped(file)) if is_packed else (path, file)
        try:
            if name not in digests and (digest := _keep(content, folder, shared, bytes_left)):
                digests[name] = digest
                bytes_left -= (folder / digest).stat().st_size
        except UnreadableError as error:
            notes.append(f"{path} {error}, so no program can open it.")
    return Data(folder, digests, tuple(notes))


def _is_plain(path: PurePosixPath) -> bool:
    """Whether it stays inside a folder, and takes one line of the harness's list."""
    return not path.is_absolute() and ".." not in path.parts and "\n" not in str(path)


def _gunzipped(file: File) -> File:
    def unpacked() -> IO[bytes]:
        packed = io.BytesIO(file.read(MAX_PACKED_BYTES))
        return cast(IO[bytes], gzip.GzipFile(fileobj=packed))

    return File(file.name, 0, unpacked)


def _keep(file: File, folder: Path, shared: Path, limit: int) -> str | None:
    digest, partial = hashlib.sha256(), shared / "partial"
    with partial.open("wb") as copy:
        for chunk in file.chunks(limit):
            if copy.tell() == 0 and chunk.startswith(_PROGRAM):
                return None
            if copy.tell() == 0 and chunk.startswith(_LEFT_IN_GIT_LFS):
                raise UnreadableError("is only a pointer to a file in Git LFS")
            digest.update(chunk)
            copy.write(chunk)
    name = digest.hexdigest()
    if not (shared / name).exists():
        partial.rename(shared / name)
    if not (folder / name).exists():
        os.link(shared / name, folder / name)
    return name
