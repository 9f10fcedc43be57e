"""Checks one untrusted answer: in a sandbox, under the watchdog, in a folder of its own."""

import functools
import os
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from lenet_labs import bubblewrap, checking, files, paths, prerequisites
from lenet_labs.catalogue import Exercise
from lenet_labs.errors import UserError
from lenet_labs.grading import feedback
from lenet_labs.grading.feedback import Feedback
from lenet_labs.grading.submission import Headers
from lenet_labs.grading.watchdog import LimitError, Watchdog

KEPT_VARIABLES = ("PATH", "CXX", "LD_LIBRARY_PATH")


def require_sandbox() -> None:
    prerequisites.require([prerequisites.SANDBOX])
    if obstacle := bubblewrap.obstacle():
        raise UserError(
            f"{obstacle}. Submissions are untrusted, so nothing was graded. "
            "--no-sandbox runs them with your own rights: use it only in a throwaway machine."
        )


@dataclass(frozen=True)
class Examiner:
    toolchain: checking.Toolchain
    seed: int
    sandboxed: bool

    def examine(self, exercise: Exercise, text: str, headers: Headers = ()) -> Feedback:
        """If the trouble is not the answer's, such as a full disk, the status is UNCHECKED."""
        try:
            with TemporaryDirectory(prefix="lenet-labs-", ignore_cleanup_errors=True) as folder:
                for place, content in ((str(exercise.relative_path), text), *headers):
                    files.write_if_changed(Path(folder, "sent", place), content.encode())
                return self._check(exercise, Path(folder, "sent"), Path(folder, "scratch"))
        except (UserError, OSError, ValueError) as error:
            return feedback.unchecked(str(error))

    def _check(self, exercise: Exercise, sent: Path, scratch: Path) -> Feedback:
        scratch.mkdir()
        source, sandbox = sent / exercise.relative_path, functools.partial(self._confined, scratch)
        try:
            with Watchdog(scratch):
                verdict = checking.check_exercise(
                    self.toolchain, exercise, source, self.seed, scratch, sandbox
                )
        except LimitError as error:
            return feedback.stopped(str(error))
        return feedback.of(verdict)

    def try_on_own_file(self, exercise: Exercise) -> None:
        """A compiler that the sandbox hides must stop the grading, and not give everyone zero."""
        own = self.examine(exercise, files.read_text(exercise.path))
        if own.status not in ("pass", "todo"):
            raise UserError(f"the course's own file fails, so nothing was graded:\n{own.text}")

    def _confined(self, scratch: Path, command: list[str]) -> list[str]:
        """The instructor's variables may hold passwords. Those that a check adds pass through."""
        dropped = [name for name in os.environ if name not in KEPT_VARIABLES and name]
        line = ["env", *(f"--unset={name}" for name in dropped)]
        line += [f"--chdir={scratch}", f"TMPDIR={scratch}", "LC_ALL=C"]
        if self.sandboxed:
            line += bubblewrap.arguments(self.toolchain.readable, [scratch], hidden=[paths.ROOT])
        return line + command
