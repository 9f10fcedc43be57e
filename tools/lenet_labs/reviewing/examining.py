"""Takes one program from its source to its evidence: a checked run, and then an estimated one."""

import contextlib
import re
import shlex
import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from lenet_labs.errors import UserError
from lenet_labs.grading.watchdog import DeadlineError
from lenet_labs.reviewing import evidence, running
from lenet_labs.reviewing.building import Builder, BuildError
from lenet_labs.reviewing.evidence import Evidence
from lenet_labs.reviewing.program import Program
from lenet_labs.reviewing.running import Call, Surroundings
from lenet_labs.reviewing.runs import Runs
from lenet_labs.reviewing.tools import Tools

GUESSED_ARGUMENT = "32"  # a size that suits nearly any block, and is small enough to print
GUESSED_INPUT = "4"  # a size or a choice; it may then be asked for each cell
GUESSED_LINES = 200
MAX_NAMED_FILES = 5

_USAGE = re.compile(r"usage|utilisation", re.IGNORECASE)


@dataclass(frozen=True)
class Job:
    program: Program
    around: Surroundings
    arguments: tuple[str, ...] | None = None  # the teacher's
    input: str | None = None


def examine(tools: Tools, job: Job, seconds: float) -> Evidence:
    """If the trouble is not the program's, such as a full disk, the status is NOT_RUN."""
    too_late = Evidence(evidence.NOT_RUN, notes=["The time for the class ran out: see --minutes."])
    if time.monotonic() > tools.deadline:
        return too_late
    try:
        with TemporaryDirectory(prefix="lenet-labs-", ignore_cleanup_errors=True) as folder:
            builder = Builder(tools, job.program, Path(folder))
            try:
                found = _Examination(tools, job, builder, seconds).conclude()
            except BuildError as error:
                found = Evidence(error.status, remarks=error.remarks)
            units = [unit.number for unit in builder.units] or [0]
            found.files = job.program.with_includes(units)
            return found
    except DeadlineError:
        return too_late
    except (UserError, OSError) as error:
        trouble = f"The cause: {error}."[: evidence.MAX_MESSAGE]
        return Evidence(evidence.NOT_RUN, notes=[trouble])


def _about_missing(missing: list[str]) -> str:
    names = ", ".join(f"`{name[-200:]}`" for name in missing[:MAX_NAMED_FILES])
    more = " and more" if missing[MAX_NAMED_FILES:] else ""
    return (
        f"It needs {names}{more}. Neither the submission nor the data folder has a file of that "
        "name, so any error below may only follow from that. See --data."
    )


class _Examination:
    def __init__(self, tools: Tools, job: Job, builder: Builder, seconds: float) -> None:
        self._tools, self._job, self._builder, self._seconds = tools, job, builder, seconds
        self._checked = builder.checked()
        self._main = job.program.sources[0]
        units = job.program.with_includes(unit.number for unit in builder.units)
        self._sources = [job.program.sources[number] for number in units]

    def conclude(self) -> Evidence:
        job, main = self._job, self._main
        may_guess = job.arguments is None and main.reads_arguments
        guess = (GUESSED_ARGUMENT,) * main.argument_count
        is_guessed = may_guess and not main.counts_arguments
        runs = self._runs(guess if is_guessed else job.arguments or ())
        if may_guess and not is_guessed and self._lacks_arguments(runs):
            is_guessed, runs = True, self._runs(guess)

        found = runs.evidence()
        found.remarks += self._builder.warnings
        needs = {}
        if missing := [name for name in runs.missing if not (is_guessed and name in guess)]:
            needs[evidence.NEEDS_FILE] = _about_missing(missing)
        if is_guessed:
            needs[evidence.NEEDS_ARGUMENTS] = (
                f"It needs arguments. As a guess it was given `{shlex.join(guess)}`, which may "
                "not be what the student meant. See --arguments."
            )
        elif job.arguments:
            found.notes.append(f"It was given the arguments `{shlex.join(job.arguments)}`.")
        if runs.checked.read_input and job.input is not None:
            found.notes.append(f"It was given the input `{job.input}`.")
        elif runs.checked.read_input and any(each.reads_input for each in self._sources):
            needs[evidence.NEEDS_INPUT] = (
                f"It needs input from the keyboard. As a guess it was given {GUESSED_INPUT} for "
                "each answer, which may not be what the student meant. See --input."
            )
        found.status = next(iter(needs), found.status)
        found.notes[:0] = needs.values()
        return found

    def _lacks_arguments(self, runs: Runs) -> bool:
        """Whether a run without any has ended before the program did its work."""
        if runs.was_stopped or runs.missing:
            return False
        if runs.crash:
            lines = self._main.text.split("\n")
            return "argv" in "".join(lines[runs.crash.line - 1 : runs.crash.line])
        if runs.has_launched:
            return False
        said = "".join(piece.get("html", "") for piece in runs.checked.printed)
        has_launches = any("<<<" in source.code for source in self._sources)
        return runs.checked.status != 0 or has_launches or bool(_USAGE.search(said))

    def _runs(self, arguments: tuple[str, ...]) -> Runs:
        given = self._job.input
        typed = f"{GUESSED_INPUT}\n" * GUESSED_LINES if given is None else f"{given}\n"
        how = self._job.around, Call(arguments, typed), self._seconds
        runs = Runs(self._job.program, self._seconds, running.run(self._tools, self._checked, *how))
        has_kernels = any("__global__" in source.words for source in self._sources)
        if runs.is_worth_estimating(has_kernels) and self._estimated:
            runs.estimated = running.run(self._tools, self._estimated, *how)
        return runs

    @cached_property
    def _estimated(self) -> Path | None:
        with contextlib.suppress(BuildError):
            return self._builder.estimated()
        return None
