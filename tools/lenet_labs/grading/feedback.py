"""What is kept of one check: enough to mark it and to write its part of a page, as plain JSON."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TypedDict

from lenet_labs import paths
from lenet_labs.checking import Verdict, report
from lenet_labs.grading import matrices

MISSING = "missing"
UNCHECKED = "unchecked"  # the grader itself failed
MAX_REMARK = 1000


class Remark(TypedDict):
    line: int  # in the student's file, or 0
    severity: str  # error or warning
    message: str


@dataclass(frozen=True)
class Feedback:
    status: str  # a check's, or MISSING, or UNCHECKED
    text: str  # as ./lab check would say it
    right_at_own_size: bool = False
    case: str = ""
    causes: dict[str, str] = field(default_factory=dict)  # messages, by a name to count them under
    mistakes: list[str] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
    evidence: list[str] = field(default_factory=list)
    printed: str = ""
    tables: list[list[matrices.Table]] = field(default_factory=list)
    estimated_ms: float | None = None
    speed: list[str] = field(default_factory=list)  # sentences


NO_FILE = Feedback(MISSING, "No file of this name was found in the submission.")


def unchecked(trouble: str) -> Feedback:
    message = f"It could not be checked, and has no mark yet: {trouble[:MAX_REMARK]}"
    return Feedback(UNCHECKED, message, remarks=[Remark(line=0, severity="error", message=message)])


def stopped(complaint: str) -> Feedback:
    message = f"It was stopped: {complaint}."
    remark = Remark(line=0, severity="error", message=message)
    return Feedback("fail", message, causes={"stopped": message}, remarks=[remark])


def _remarks(verdict: Verdict) -> list[Remark]:
    found = [(error.line, "error", error.message) for error in verdict.compile_errors]
    found += [(0, "warning", warning.message) for warning in verdict.warnings]
    if fact := verdict.fact:
        line = fact.line if Path(fact.file).name == verdict.file.name else 0
        found.append((line, "error", " ".join([f"{fact.summary}.", *fact.details])))
    if (
        (speed := verdict.speed)
        and speed.advice
        and (speed.is_much_slower or speed.misses_a_target)
    ):
        line = speed.line if Path(speed.file).name == verdict.file.name else 0
        found.append((line, "warning", f"This costs the most time. {speed.advice}"))
    for finding in verdict.findings:
        line = finding.line if finding.file.name == verdict.file.name else 0
        found.append((line, finding.severity, finding.paragraph(verdict.case)))
    return [
        Remark(line=line, severity=severity, message=message[:MAX_REMARK])
        for line, severity, message in found
    ]


def _causes(verdict: Verdict) -> dict[str, str]:
    """The named mistakes, or failing those the compiler's or the simulator's errors."""
    if verdict.compile_errors:
        return {"build-error": verdict.compile_errors[0].message}
    return {mistake.id: mistake.message for mistake in verdict.mistakes} or {
        finding.kind: finding.paragraph(verdict.case)[:MAX_REMARK]
        for finding in verdict.findings
        if finding.severity == "error"
    }


def of(verdict: Verdict) -> Feedback:
    passed = sum(case.passed for case in verdict.cases)
    counted = [f"It passes {passed} of {len(verdict.cases)} cases."] if verdict.cases else []
    was_run = verdict.status in ("pass", "fail")
    return Feedback(
        status=verdict.status,
        text=report.render(verdict).replace(paths.display(verdict.file.parent) + "/", ""),
        right_at_own_size=verdict.own_size_passed,
        case=verdict.case,
        causes=_causes(verdict),
        mistakes=[mistake.message for mistake in verdict.mistakes],
        remarks=_remarks(verdict),
        evidence=verdict.evidence + counted if was_run else [],
        printed=verdict.printed,
        tables=matrices.tables(verdict.matrices) if was_run else [],
        estimated_ms=verdict.speed.estimated_ms if verdict.speed else None,
        speed=verdict.speed.sentences() if verdict.speed else [],
    )
