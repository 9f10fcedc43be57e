"""Takes a class from its files to the evidence on each program, within a fixed time."""

import fnmatch
import itertools
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import NamedTuple, TypeVar

from lenet_labs import terminal
from lenet_labs.errors import UserError
from lenet_labs.grading import tree
from lenet_labs.grading.cache import Cache
from lenet_labs.grading.roster import Student
from lenet_labs.grading.walk import Walk
from lenet_labs.reviewing import data, evidence, examining, repository, tools
from lenet_labs.reviewing.data import Data
from lenet_labs.reviewing.evidence import Evidence
from lenet_labs.reviewing.examining import Job
from lenet_labs.reviewing.program import Program
from lenet_labs.reviewing.repository import Repository
from lenet_labs.reviewing.running import Surroundings
from lenet_labs.reviewing.source import Source

FIRST_SECONDS = 3  # for each run, until every program has had its turn
MAX_TEACHERS_BYTES = 2 << 30

_REVIEWING_CODE = (
    "reviewing/*.py",
    "reviewing/*.cpp",
    "grading/matrices.py",
    "checking/finding.py",
)
_SOUND_PROGRAM = """#include <stdio.h>
__global__ void greet() { printf("hello"); }
int main() { greet<<<1, 1>>>(); return cudaDeviceSynchronize(); }
"""

Given = TypeVar("Given")


@dataclass(frozen=True)
class Settings:
    data: Path | None
    arguments: Sequence[tuple[str, tuple[str, ...]]]  # each after the pattern that it is for
    inputs: Sequence[tuple[str, str]]
    seconds: float  # of processor time, for one run
    minutes: float  # on the wall clock, for the class
    jobs: int
    sandboxed: bool


class Reviewed(NamedTuple):
    student: Student
    repository: Repository
    evidence: list[Evidence]  # for each program


def _matches(pattern: str, student: Student, program: Program) -> bool:
    path = f"/{student.name}/{program.path}"
    return path.endswith(f"/{pattern}") or fnmatch.fnmatchcase(path, f"*/{pattern}")


def _last_for(
    choices: Sequence[tuple[str, Given]], student: Student, program: Program
) -> Given | None:
    fitting = [given for pattern, given in choices if _matches(pattern, student, program)]
    return fitting[-1] if fitting else None


class Reviewer:
    def __init__(self, settings: Settings, cache: Path, spool: Path) -> None:
        """`spool` is an empty folder, for the files that programs may open."""
        self._settings, self._spool = settings, spool
        self._deadline = time.monotonic() + 60 * settings.minutes
        self._memory_bytes = tools.memory_for_each(settings.jobs)
        self._cache = Cache(cache, settings.sandboxed, Evidence, _REVIEWING_CODE)
        self._tools: tools.Tools | None = None

    def review(self, students: Sequence[Student]) -> list[Reviewed]:
        teachers = self._stow_teachers_data()
        sent = []
        for number, student in enumerate(students):
            terminal.status(f"Reading submission {number + 1} of {len(students)}")
            folders = self._spool / str(number), self._spool / "shared"
            sent.append(repository.read(student.uploads, *folders))
        terminal.status("")
        self._require_matches(students, sent)

        work = [
            [self._job(student, program, its.data, teachers) for program in its.programs]
            for student, its in zip(students, sent, strict=True)
        ]
        # Students take turns, so that one with many slow programs holds up nobody else.
        jobs = dict(filter(None, itertools.chain.from_iterable(itertools.zip_longest(*work))))
        terminal.note(
            f"{terminal.plural(len(students), 'student')}, "
            f"{terminal.plural(len(jobs), 'different program')}"
        )
        seconds = self._settings.seconds
        found = self._examine(jobs, min(FIRST_SECONDS, seconds), "Running")
        if seconds > FIRST_SECONDS:
            slow = {key: job for key, job in jobs.items() if found[key].wants_more_time}
            for key, further in self._examine(slow, seconds, "Giving slow ones more time").items():
                if further.status != evidence.NOT_RUN:
                    found[key] = further
        return [
            Reviewed(student, its, [found[key] for key, _ in its_work])
            for student, its, its_work in zip(students, sent, work, strict=True)
        ]

    def _stow_teachers_data(self) -> Data | None:
        if self._settings.data is None:
            return None
        top = tree.on_disk(self._settings.data, trusted_levels=tree.MAX_DEPTH)
        with ExitStack() as stack:
            found = Walk(stack, terminal.note).files(replace(top, name=""), PurePosixPath())
            folders = self._spool / "data", self._spool / "shared"
            stowed = data.stow(found, *folders, MAX_TEACHERS_BYTES)
        for note in stowed.notes:
            terminal.note(terminal.printable(f"In the data folder: {note}"))
        return stowed

    def _require_matches(self, students: Sequence[Student], sent: Sequence[Repository]) -> None:
        programs = [
            (student, program)
            for student, its in zip(students, sent, strict=True)
            for program in its.programs
        ]
        for pattern, _ in (*self._settings.arguments, *self._settings.inputs):
            if not any(_matches(pattern, *pair) for pair in programs):
                raise UserError(
                    f"no program's path ends in `{pattern}`. Give a file's name such as main.cu, "
                    "or STUDENT/FOLDER/main.cu; a * stands for anything"
                )

    def _job(
        self, student: Student, program: Program, own: Data | None, teachers: Data | None
    ) -> tuple[str, Job]:
        """Copies of a program share a key, unless they could open different files."""
        around, files = Surroundings(), None
        if program.opens_files:
            around = Surroundings(program.path.parent, own, teachers)
            files = around.folder, own and own.digests, teachers and teachers.digests
        reads_input = any(source.reads_input for source in program.sources)
        job = Job(
            program,
            around,
            _last_for(self._settings.arguments, student, program)
            if program.sources[0].reads_arguments
            else None,
            _last_for(self._settings.inputs, student, program) if reads_input else None,
        )
        key = self._cache.key(program.staged, program.helpers, files, job.arguments, job.input)
        return key, job

    def _examine(self, jobs: dict[str, Job], seconds: float, doing: str) -> dict[str, Evidence]:
        stored = {key: self._cache.key(key, seconds) for key in jobs}
        found = {key: self._cache[stored[key]] for key in jobs if stored[key] in self._cache}
        if len(found) == len(jobs):
            return found
        ready = self._ready_tools()
        pool = ThreadPoolExecutor(self._settings.jobs)
        try:
            keys = {
                pool.submit(examining.examine, ready, job, seconds): key
                for key, job in jobs.items()
                if key not in found
            }
            # Only this thread stores evidence: after Ctrl-C, that of killed programs is false.
            for future in terminal.track(as_completed(keys), len(keys), doing):
                key = keys[future]
                found[key] = future.result()
                if found[key].status != evidence.NOT_RUN:
                    self._cache[stored[key]] = found[key]
        finally:
            pool.shutdown(cancel_futures=True)
        return found

    def _ready_tools(self) -> tools.Tools:
        """A compiler that the sandbox hides must stop the review, and not fail every program."""
        if self._tools is None:
            started = time.monotonic()
            ready = tools.prepare(
                self._spool, sandboxed=self._settings.sandboxed, memory_bytes=self._memory_bytes
            )
            self._deadline += time.monotonic() - started  # it may have had to build the simulator
            source = Source(PurePosixPath("hello.cu"), _SOUND_PROGRAM)
            job = Job(Program((source,), (source.text,), ((),), ()), Surroundings())
            own = examining.examine(ready, job, FIRST_SECONDS)
            if own.status != evidence.CLEAN:
                said = [*own.notes, *(remark["message"] for remark in own.remarks)]
                raise UserError("\n".join(["our own program fails, so nothing was run:", *said]))
            self._tools = replace(ready, deadline=self._deadline)
        return self._tools
