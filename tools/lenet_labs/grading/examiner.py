"""Checks one untrusted answer: in a sandbox, under the watchdog, in a folder of its own."""

import math
import time
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from lenet_labs import checking, files
from lenet_labs.catalogue import Exercise
from lenet_labs.errors import UserError
from lenet_labs.grading import feedback, sandbox
from lenet_labs.grading.feedback import Feedback
from lenet_labs.grading.submission import Headers
from lenet_labs.grading.watchdog import DeadlineError, LimitError, Watchdog

OUT_OF_TIME = Feedback(
    feedback.UNCHECKED,
    "There was not enough time to finish checking this answer, so it has no points yet. "
    "Each answer gets an equal share of the time, and this one needed more. "
    "Run ./lab check on it: it may loop for ever, sleep, or be very slow to compile.",
)


@dataclass(frozen=True)
class Examiner:
    toolchain: checking.Toolchain
    seed: int
    sandboxed: bool

    def examine(
        self, exercise: Exercise, text: str, headers: Headers = (), deadline: float = math.inf
    ) -> Feedback:
        """If the trouble is not the answer's, such as a full disk, the status is UNCHECKED.

        At `deadline`, a reading of time.monotonic(), it gives up and returns OUT_OF_TIME.
        """
        if time.monotonic() > deadline:
            return OUT_OF_TIME
        try:
            with TemporaryDirectory(prefix="lenet-labs-", ignore_cleanup_errors=True) as folder:
                for place, content in ((str(exercise.relative_path), text), *headers):
                    files.write_if_changed(Path(folder, "sent", place), content.encode())
                return self._check(
                    exercise, Path(folder, "sent"), Path(folder, "scratch"), deadline
                )
        except (UserError, OSError, ValueError) as error:
            return feedback.unchecked(str(error))

    def _check(self, exercise: Exercise, sent: Path, scratch: Path, deadline: float) -> Feedback:
        scratch.mkdir()
        source, readable = sent / exercise.relative_path, self.toolchain.readable
        watchdog = Watchdog(scratch, deadline)

        def confined(command: list[str]) -> list[str]:
            watchdog.follow_this_thread()  # a check compiles for its estimate in a second thread
            return sandbox.confined(
                command, scratch=scratch, readable=readable, sandboxed=self.sandboxed
            )

        try:
            with watchdog:
                verdict = checking.check_exercise(
                    self.toolchain, exercise, source, self.seed, scratch, confined
                )
        except LimitError as error:
            return feedback.stopped(str(error))
        except DeadlineError:
            return OUT_OF_TIME
        return feedback.of(verdict)

    def try_on_own_file(self, exercise: Exercise) -> None:
        """A compiler that the sandbox hides must stop the grading, and not give everyone zero."""
        own = self.examine(exercise, files.read_text(exercise.path))
        if own.status not in ("pass", "todo"):
            raise UserError(f"the course's own file fails, so nothing was graded:\n{own.text}")
