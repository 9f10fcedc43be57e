"""Runs the program without gdb, to learn its launches and the moment at which it goes wrong."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from lenet_labs import files, terminal
from lenet_labs.checking.finding import Finding
from lenet_labs.checking.verdict import Fact
from lenet_labs.debugging.plan import HOST, Goal, Launch, Thread
from lenet_labs.errors import UserError
from lenet_labs.subject import Subject

# On one core, the moments of every run come in the same order.
SETTINGS = {"SIM_CORES": "1", "SIM_QUIET": "1", "SIM_TRACE": "", "SIM_JSON": ""}


class Step(NamedTuple):
    """A thread writes an element, or waits for others."""

    moment: int
    line: int
    element: int


@dataclass(frozen=True)
class Run:
    errors: list[Finding]
    launches: dict[int, Launch]
    steps: list[Step]  # of one thread


class Survey:
    def __init__(self, subject: Subject, stdin: Path) -> None:
        self._subject, self._stdin = subject, stdin
        self._first = self._run(HOST)
        self.launches = self._first.launches

    def goal(self) -> Goal:
        verdict = self._subject.verdict
        if self._first.errors:
            return self._at_error(self._first.errors[0])
        if verdict and verdict.fact:
            return self._at_wrong_cell(verdict.fact)
        if verdict and verdict.status == "fail":
            reasons = [mistake.message for mistake in verdict.mistakes[:1]] or verdict.evidence[:1]
            return self._at_start(" ".join(["The check fails, at no one line.", *reasons]))
        return self._at_start("Nothing goes wrong in this run.")

    def _at_start(self, why: str) -> Goal:
        first = next(iter(self.launches.values()), None)
        return Goal(f"{why} This is the first line.", first.thread_at() if first else HOST)

    def _at_error(self, error: Finding) -> Goal:
        facts = error.json
        why = f"Error: {error.paragraph('')}"
        thread = self._thread(facts.get("launch"), facts.get("block"), facts.get("thread"))
        if error.kind == "timeout":
            return Goal(why, thread, is_endless=True)
        moment = facts["moment"]
        if thread != HOST and _is_found_late(error):
            steps = [each for each in self._steps(thread, error.line) if each.moment < moment]
            # The first shuffle to read an absent lane is blamed, however many follow it.
            blamed = steps[:1] if facts["reason"] == "absent-lane" else steps[-1:]
            moment = blamed[0].moment if blamed else moment
        return Goal(why, thread, moment)

    def _at_wrong_cell(self, fact: Fact) -> Goal:
        why = " ".join([f"Wrong result: {fact.summary.rstrip('.')}.", *fact.details])
        thread = self._thread(fact.launch, fact.block, fact.thread)
        if steps := self._steps(thread, fact.line):
            of_cell = [step for step in steps if step.element == fact.cell]
            return Goal(why, thread, (of_cell[-1] if of_cell else steps[0]).moment)
        if thread != HOST:
            return Goal(why, thread)
        launches = [launch for launch in self.launches.values() if launch.line == fact.line]
        return Goal(why, HOST, launches[-1].moment) if launches else self._at_start(why)

    def _thread(
        self, launch: int | None, block: list[int] | None, thread: list[int] | None
    ) -> Thread:
        if launch is None or launch not in self.launches or not (block and thread):
            return HOST
        return self.launches[launch].thread_at(block, thread)

    def _steps(self, thread: Thread, line: int) -> list[Step]:
        run = self._first if thread == HOST else self._run(thread)
        return [step for step in run.steps if step.line == line]

    def _run(self, followed: Thread) -> Run:
        subject = self._subject
        log, report = subject.scratch / "moments.txt", subject.scratch / "report.json"
        settings = {"SIM_DEBUG": " ".join(map(str, [*followed, log])), "SIM_JSON": str(report)}
        terminal.status("Running it once, to find where it goes wrong")
        with self._stdin.open("rb") as stdin:
            done = subprocess.run(
                subject.command,
                env={**os.environ, **subject.settings, **SETTINGS, **settings},
                stdin=stdin,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                check=False,
            )
        terminal.status("")
        if not report.exists():
            said = done.stderr.decode(errors="replace").strip()[-500:]
            raise UserError(
                f"{subject.name}: the run ended without a verdict "
                f"({said or f'status {done.returncode}'})"
            )
        entries = files.read_json(report)["findings"]
        findings = [Finding.parse(entry, Path(subject.name)) for entry in entries]
        return Run([each for each in findings if each.severity == "error"], *_read_log(log))


def _is_found_late(error: Finding) -> bool:
    """A barrier is judged once all have come to it, and a written value at the next write."""
    judges_a_value = error.kind in ("race", "uninitialized-read")
    return error.kind == "barrier-divergence" or (
        judges_a_value and error.json.get("access") == "write"
    )


def _read_log(log: Path) -> tuple[dict[int, Launch], list[Step]]:
    launches, steps = {}, []
    for entry in files.read_text(log).splitlines():
        kind, *words = entry.split()
        if kind == "step":
            steps.append(Step(*map(int, words)))
        else:
            moment, line, number, *sizes, shared = map(int, words[:10])
            launches[number] = Launch(number, words[10], sizes[:3], sizes[3:], shared, line, moment)
    return launches, steps
