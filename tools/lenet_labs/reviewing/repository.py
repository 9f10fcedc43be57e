"""What one student sent, as programs and the data that they may open."""

import functools
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from lenet_labs import files
from lenet_labs.grading import reports
from lenet_labs.grading.submission import Upload
from lenet_labs.grading.tree import File, UnreadableError
from lenet_labs.grading.walk import Walk
from lenet_labs.reviewing import data, notebook, program
from lenet_labs.reviewing.data import Data
from lenet_labs.reviewing.program import Program
from lenet_labs.reviewing.source import COMPILED, HEADERS, Source

MAX_PROGRAMS = 40
MAX_SOURCES = 500
MAX_SOURCE_BYTES = 4 << 20  # a header may hold a network's weights
MAX_ALL_SOURCE_BYTES = 16 << 20
MAX_NOTEBOOK_BYTES = 30 << 20
MAX_DATA_BYTES = 500 << 20
MAX_NOTES = 20

_NOT_THE_STUDENTS = {"site-packages", "node_modules", "CMakeFiles", "__pycache__"}

Files = dict[PurePosixPath, File]


@dataclass
class Repository:
    sources: list[Source] = field(default_factory=list)
    programs: list[Program] = field(default_factory=list)
    data: Data | None = None  # only if a program opens files
    notes: list[str] = field(default_factory=list)

    def note(self, text: str) -> None:
        if len(self.notes) < MAX_NOTES and text not in self.notes:
            self.notes.append(text)


def _walk(uploads: Sequence[Upload], stack: ExitStack, repository: Repository) -> Files:
    """They can be read until `stack` closes. Of two at one path, the later upload is kept."""
    walker = Walk(stack, repository.note)
    return {
        path: file
        for upload in sorted(uploads, key=lambda upload: upload.order)
        for path, file in walker.files(upload.node, PurePosixPath())
        if _NOT_THE_STUDENTS.isdisjoint(path.parts)
    }


class _Reader:
    """Reads the sources, and any other file that one of them includes."""

    def __init__(self, found: Files, repository: Repository) -> None:
        self._found, self._repository = found, repository
        self._bytes_left = MAX_ALL_SOURCE_BYTES
        self._read: dict[PurePosixPath, Source | None] = {}
        self._by_name: dict[str, list[PurePosixPath]] = {}
        self.find = functools.cache(self._find)
        # A library that was copied in lies deeper than the student's own files.
        for path in sorted(found, key=lambda path: len(path.parts)):
            self._by_name.setdefault(path.name.lower(), []).append(path)
            if path.suffix.lower() in COMPILED + HEADERS:
                self._source(path)
            elif path.suffix.lower() == ".ipynb":
                self._read_notebook(path)
        self.sources = sorted(filter(None, self._read.values()), key=lambda each: each.path)

    def _source(self, path: PurePosixPath) -> Source | None:
        if path not in self._read and self._has_room():
            self._read[path] = None
            try:
                text = files.decode_text(self._found[path].read(MAX_SOURCE_BYTES))
                self._keep(Source(path, text))
            except UnreadableError as error:
                self._repository.note(f"{path} {error}, so it was left out.")
        return self._read.get(path)

    def _read_notebook(self, path: PurePosixPath) -> None:
        try:
            text = files.decode_text(self._found[path].read(MAX_NOTEBOOK_BYTES))
            for source in notebook.sources(path, text):
                if self._has_room():
                    self._keep(source)
                    self._by_name.setdefault(source.path.name.lower(), []).append(source.path)
        except UnreadableError as error:
            self._repository.note(f"{path} {error}, so it was left out.")

    def _keep(self, source: Source) -> None:
        self._read[source.path] = source
        self._bytes_left -= len(source.text)

    def _has_room(self) -> bool:
        if len(self._read) < MAX_SOURCES and self._bytes_left > 0:
            return True
        self._repository.note(
            f"There are more than {MAX_SOURCES} source files, or {MAX_ALL_SOURCE_BYTES >> 20} MB "
            "of them. The rest were left out."
        )
        return False

    def _find(self, source: Source, quoted: str) -> Source | None:
        path = program.included_path(
            source, quoted, lambda name: self._by_name.get(name.lower(), [])
        )
        return self._source(path) if path else None


def read(uploads: Sequence[Upload], folder: Path, shared: Path) -> Repository:
    """The data go into `folder`, by way of `shared`."""
    repository = Repository()
    with ExitStack() as stack:
        found = _walk(uploads, stack, repository)
        reader = _Reader(found, repository)
        repository.sources = reader.sources
        mains = [source for source in reader.sources if source.is_compiled and source.main]
        kept = sorted(mains, key=lambda each: (not each.has_cuda, len(each.path.parts)))
        for main in sorted(kept[:MAX_PROGRAMS], key=lambda each: each.path):
            repository.programs.append(program.assemble(main, reader.sources, reader.find))
        if len(mains) > MAX_PROGRAMS:
            repository.note(f"There are {len(mains)} programs, and only {MAX_PROGRAMS} were run.")
        if not mains:
            repository.note("No program was found: no C, C++ or CUDA file has a function `main`.")
        if any(each.opens_files for each in repository.programs):
            others = [pair for pair in found.items() if pair[0].suffix not in COMPILED + HEADERS]
            others.sort(key=lambda pair: len(pair[0].parts))
            repository.data = data.stow(others, folder, shared, MAX_DATA_BYTES)
            for note in repository.data.notes:
                repository.note(note)
    return repository


def read_report(uploads: Sequence[Upload], repository: Repository) -> reports.Report:
    """It is read only for its page, since a class's pictures and PDFs would fill the memory."""
    with ExitStack() as stack:
        return reports.find(list(_walk(uploads, stack, repository).items()), repository.note)
