"""Takes a class from its files to its marks, holding one student's work in memory at a time."""

import math
import pickle
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from lenet_labs import catalogue, checking, prerequisites, terminal
from lenet_labs.catalogue import Exercise
from lenet_labs.grading import feedback, submission
from lenet_labs.grading.cache import Cache
from lenet_labs.grading.examiner import OUT_OF_TIME, Examiner
from lenet_labs.grading.feedback import Feedback
from lenet_labs.grading.roster import Student
from lenet_labs.grading.scheme import Scheme
from lenet_labs.grading.submission import Source, Submission


@dataclass(frozen=True)
class Mark:
    exercise: Exercise
    source: Source | None
    feedback: Feedback
    automatic: float
    out_of: float
    override: float | None = None  # the instructor's
    comment: str = ""

    @property
    def points(self) -> float:
        return self.automatic if self.override is None else self.override

    @property
    def status(self) -> str:
        is_partial = self.feedback.status != "pass" and self.automatic
        return "partial" if is_partial else self.feedback.status


@dataclass(frozen=True)
class Marked:
    name: str
    submission: Submission
    marks: list[Mark]

    @property
    def total(self) -> float:
        return round(sum(mark.points for mark in self.marks), 2)

    @property
    def unchecked(self) -> list[Mark]:
        """Those that have no verdict, through no known fault of the student's."""
        return [
            mark
            for mark in self.marks
            if mark.status == feedback.UNCHECKED and mark.override is None
        ]


class Grader:
    def __init__(
        self, scheme: Scheme, cache: Path, *, jobs: int, sandboxed: bool, deadline: float = math.inf
    ) -> None:
        """No check goes on past `deadline`, a reading of time.monotonic()."""
        self._scheme = scheme
        compiler = prerequisites.COMPILER.name  # another one moves the estimates
        self._cache = Cache(cache, (scheme.seed, sandboxed, compiler), Feedback)
        self._jobs = jobs
        self._sandboxed = sandboxed
        self._deadline = deadline
        self._unchecked: dict[str, Feedback] = {}  # not cached, so that the next run tries again

    def mark(self, students: Sequence[Student]) -> Iterator[Marked]:
        """Reads every submission, checks each distinct file once, then marks student by student."""
        with TemporaryDirectory(prefix="lenet-labs-") as folder:
            spool = Path(folder)
            new: dict[str, Exercise] = {}
            for number, student in enumerate(students):
                terminal.status(f"Reading submission {number + 1} of {len(students)}")
                sent = submission.collect(student.uploads, self._scheme.exercises)
                (spool / str(number)).write_bytes(pickle.dumps(sent))
                new |= self._spool_new_files(sent, spool)
            terminal.status("")
            terminal.note(
                f"{terminal.plural(len(students), 'student')}, "
                f"{terminal.plural(len(new), 'new file')} to check"
            )
            if new:
                self._check(new, spool)
            for number, student in enumerate(students):
                sent = pickle.loads((spool / str(number)).read_bytes())
                marks = [self._mark(exercise, sent) for exercise in self._scheme.exercises]
                yield Marked(student.name, sent, marks)

    def _key(self, exercise: Exercise, source: Source) -> str:
        return self._cache.key(exercise.name, exercise.timing, source.text, source.headers)

    def _spool_new_files(self, sent: Submission, spool: Path) -> dict[str, Exercise]:
        new = {}
        for name, source in sent.sources.items():
            exercise = catalogue.find_exercise(name)
            if (key := self._key(exercise, source)) not in self._cache:
                (spool / key).write_bytes(pickle.dumps(source))
                new[key] = exercise
        return new

    def _check(self, new: dict[str, Exercise], spool: Path) -> None:
        labs = dict.fromkeys(map(catalogue.lab_of, self._scheme.exercises))
        toolchain = checking.prepare(labs, "sim", timed=True)
        examiner = Examiner(toolchain, self._scheme.seed, self._sandboxed)
        examiner.try_on_own_file(self._scheme.exercises[0])

        def examine(key: str) -> Feedback:
            source: Source = pickle.loads((spool / key).read_bytes())
            deadline = min(time.monotonic() + turn_seconds, self._deadline)
            return examiner.examine(new[key], source.text, source.headers, deadline)

        # Each answer has an equal turn, so that a slow one costs the others nothing. Those that
        # need longer start again, and share the time that the others left.
        waiting, turn_seconds = list(new), 0.0
        while waiting:
            share = self._seconds_left() / (len(waiting) + 1)  # one share is for our own work
            turn_seconds = max(share, 2 * turn_seconds)
            self._check_each(waiting, examine)
            if self._seconds_left() <= turn_seconds:
                break
            waiting = [key for key in waiting if self._unchecked.get(key) is OUT_OF_TIME]

    def _seconds_left(self) -> float:
        return self._deadline - time.monotonic()

    def _check_each(self, waiting: list[str], examine: Callable[[str], Feedback]) -> None:
        pool = ThreadPoolExecutor(self._jobs)
        try:
            keys = {pool.submit(examine, key): key for key in waiting}
            # Only this thread stores verdicts: after Ctrl-C, those of killed checks are false.
            for future in terminal.track(as_completed(keys), len(keys), "Checking"):
                key, found = keys.pop(future), future.result()
                self._unchecked.pop(key, None)
                store = self._unchecked if found.status == feedback.UNCHECKED else self._cache
                store[key] = found
        finally:
            pool.shutdown(cancel_futures=True)

    def _mark(self, exercise: Exercise, sent: Submission) -> Mark:
        source = sent.sources.get(exercise.name)
        found = feedback.NO_FILE
        if source:
            key = self._key(exercise, source)
            found = self._unchecked.get(key) or self._cache[key]
        points = self._scheme.mark(
            exercise, found.status, found.right_at_own_size, found.estimated_ms
        )
        return Mark(exercise, source, found, points, self._scheme.points[exercise.name])
