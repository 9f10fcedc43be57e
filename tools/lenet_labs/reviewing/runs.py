"""What a checked run and an estimated run of one program show, taken together."""

import contextlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from lenet_labs import terminal
from lenet_labs.checking.finding import Finding
from lenet_labs.estimating import report
from lenet_labs.reviewing import evidence
from lenet_labs.reviewing.evidence import Estimate, Evidence, Remark
from lenet_labs.reviewing.program import Program
from lenet_labs.reviewing.running import Run
from lenet_labs.reviewing.tools import OUT_OF_TIME

MAX_FINDINGS = 60
MAX_ESTIMATES = 30
MAX_REPLACEMENTS = 4

_OUR_LIMITS = ("time-limit", "out-of-memory")  # reasons of findings that are no fault
_ENDED_BY_A_SIGNAL = 128


@dataclass
class Runs:
    program: Program
    seconds: float
    checked: Run
    estimated: Run | None = None

    @cached_property
    def _findings(self) -> list[Finding]:
        found = [Finding.parse(entry, Path()) for entry in self.checked.entries("findings")]
        if self.checked.cuts:
            found = [each for each in found if not _may_follow_from_a_cut(each)]
        return sorted(found, key=lambda each: each.severity)[:MAX_FINDINGS]

    @property
    def _limit(self) -> Finding | None:
        return next((each for each in self._findings if _reason(each) in _OUR_LIMITS), None)

    @property
    def _errors(self) -> list[Finding]:
        return [e for e in self._findings if e.severity == "error" and e is not self._limit]

    @property
    def _hangs(self) -> bool:
        return any(each.kind == "timeout" for each in self._errors)

    @property
    def crash(self) -> Finding | None:
        """One on the host, which ends the program."""
        on_host = (each for each in self._errors if "kernel" not in each.json)
        return next((each for each in on_host if each.kind == "crash"), None)

    @property
    def was_stopped(self) -> bool:
        return bool(self._limit or self._hangs or self.checked.stopped or not self.checked.report)

    @property
    def has_launched(self) -> bool:
        estimates = self.estimated.entries("estimates") if self.estimated else []
        return bool(estimates or self._errors)

    @property
    def missing(self) -> list[str]:
        return list(dict.fromkeys(name for run in self._both for name in run.missing))

    @property
    def _both(self) -> list[Run]:
        return [self.checked, self.estimated] if self.estimated else [self.checked]

    @property
    def _is_check_whole(self) -> bool:
        """Whether it ran to its end, and left none of its work out."""
        return not (self.was_stopped or self.checked.cuts)

    @property
    def _gave_up_after_a_cut(self) -> bool:
        return bool(self.checked.cuts) and self.checked.status != 0 and not self._errors

    def is_worth_estimating(self, has_kernels: bool) -> bool:
        """An estimated run is also the faster one, and so may get further."""
        return not (self.crash or self._hangs) and (has_kernels or not self._is_check_whole)

    def evidence(self) -> Evidence:
        shown = self._run_to_show()
        found = Evidence(self._status(), printed=shown.printed, remarks=self._remarks(shown))
        found.notes = [*self._replacements(), *self._how_far()]
        if found.status == evidence.FAILED:
            found.notes.append(f"The program itself ended with status {self._exit_status()}.")
        found.about_printed = self._about(shown)
        found.estimates = self._estimates()
        if self.estimated and found.estimates:
            found.about_estimates = _about_estimates(self.estimated)
        is_out_of_time = self._limit and self._limit.kind == "timeout"
        is_unfinished = self.estimated and self.estimated.status == OUT_OF_TIME
        is_spoilt = bool(shown.cuts and not self._errors)
        found.wants_more_time = bool(is_out_of_time or is_unfinished or is_spoilt)
        return found

    def _exit_status(self) -> int:
        """It means nothing where results were left out, as a program may test its own."""
        if self._is_check_whole:
            return self.checked.status
        return self.estimated.status if self.estimated and _is_whole(self.estimated) else 0

    def _status(self) -> str:
        if self._errors:
            return evidence.ERRORS
        if self._exit_status() != 0:
            return evidence.FAILED
        has_results = self._is_check_whole or bool(self.estimated and _is_whole(self.estimated))
        is_checked = not (self.was_stopped or self._gave_up_after_a_cut)
        return evidence.CLEAN if has_results and is_checked else evidence.STOPPED

    def _run_to_show(self) -> Run:
        if not self.estimated or (self._errors and not self.was_stopped and not self.checked.cuts):
            return self.checked
        if _is_whole(self.estimated):
            return self.estimated
        return self.estimated if self.was_stopped and self.estimated.report else self.checked

    def _about(self, shown: Run) -> str:
        sentences = []
        if any(source.reads_a_clock for source in self.program.sources):
            sentences.append(
                "Its times are the simulator's, and not a GPU's."
                if shown is self.checked
                else "Its GPU times are estimates, and its CPU times are this computer's."
            )
        if shown.report.get("computed") is False:
            sentences.append(
                "A launch was too large and only a sample of it ran, so the results that follow "
                "it were not computed."
            )
        if shown.cuts:
            sentences.append("A long loop on the CPU was cut short, so its results are wrong.")
        if self.was_stopped if shown is self.checked else not _has_ended(shown):
            sentences.append("It ends where the program was stopped.")
        return " ".join(sentences)

    def _how_far(self) -> list[str]:
        if self.checked.stopped:
            stop = f"The checked run was stopped, as {self.checked.stopped}. It left no findings."
        elif self._limit:
            is_time = self._limit.kind == "timeout"
            why = (
                f"after {self.seconds:g} s (see --time-limit)" if is_time else "for lack of memory"
            )
            stop = f"The checked run was stopped {why}. The findings are from before that."
        elif not self.checked.report:
            stop = f"The checked run ended with status {self.checked.status}, and left no findings."
        elif self._gave_up_after_a_cut:
            stop = "The checked run may have ended early, since a long loop was cut short."
        else:
            return []
        if self.estimated and _has_ended(self.estimated):
            return [f"{stop} A faster run, which looks for no faults, reached the end."]
        return [stop]

    def _replacements(self) -> list[str]:
        replaced = {name: given for run in self._both for name, given in run.replaced.items()}
        notes = [
            f"It opens `{name[-200:]}`, which is not there, and was given {given}."
            for name, given in replaced.items()
        ]
        if (surplus := len(notes) - MAX_REPLACEMENTS) > 0:
            notes[MAX_REPLACEMENTS:] = [f"Likewise for {terminal.plural(surplus, 'more file')}."]
        return notes

    def _remarks(self, shown: Run) -> list[Remark]:
        number_of, remarks = self.program.number_of, []
        for each in self._findings:
            place = number_of(each.file), each.line
            if each is not self._limit:
                remarks.append(
                    evidence.remark(*place, each.severity, each.paragraph(""), each.kind)
                )
            elif each.line:
                remarks.append(evidence.remark(*place, "note", "The checked run got this far."))
        for file, line in dict.fromkeys(self.checked.cuts + shown.cuts):
            where = "" if (file, line) in shown.cuts else " in the checked run"
            message = f"This long loop was cut short{where}, so that the program could go on."
            remarks.append(evidence.remark(number_of(file), line, "note", message))
        return remarks

    def _estimates(self) -> list[Estimate]:
        found = []
        for entry in self.estimated.entries("estimates")[:MAX_ESTIMATES] if self.estimated else []:
            with contextlib.suppress(KeyError, TypeError, ValueError, OverflowError):
                doubt = f" Do not trust this estimate. {entry['doubt']}" if entry["doubt"] else ""
                found.append(
                    Estimate(
                        file=self.program.number_of(entry["file"]) or 0,
                        line=int(entry["line"]),
                        launch=report.launch_of(entry)[:200],
                        launches=int(entry["launches"]),
                        time=report.duration(entry["ms"]),
                        limit=str(entry["limit_in_words"])[:200],
                        advice=f"{entry['advice']}{doubt}"[: evidence.MAX_MESSAGE],
                    )
                )
        return found


def _reason(finding: Finding) -> str:
    return str(finding.json.get("reason"))


def _may_follow_from_a_cut(finding: Finding) -> bool:
    """The loop has not written all of its result, which the program may test."""
    is_a_failed_test = _reason(finding) in ("assertion", "abort")
    reads_the_result = finding.kind == "uninitialized-read"
    return (is_a_failed_test or reads_the_result) and "kernel" not in finding.json


def _has_ended(estimated: Run) -> bool:
    return (
        bool(estimated.report) and not estimated.stopped and estimated.status < _ENDED_BY_A_SIGNAL
    )


def _is_whole(estimated: Run) -> bool:
    return _has_ended(estimated) and not estimated.cuts and bool(estimated.report.get("computed"))


def _about_estimates(estimated: Run) -> str:
    card = estimated.report.get("card")
    name = str(card.get("name"))[:100] if isinstance(card, dict) else "GPU"
    ending = "" if _has_ended(estimated) else " The run was stopped, so later launches are missing."
    return f"For the {name}. Where a line launches several times, this is its longest.{ending}"
