"""What is kept of one check: enough to mark it and to write its part of a page, as plain JSON."""

from dataclasses import dataclass, field
from typing import TypedDict

from lenet_labs import paths
from lenet_labs.checking import Result, report
from lenet_labs.grading import matrices

MISSING = "missing"
UNCHECKED = "unchecked"  # the grader itself failed
MAX_REMARK = 1000


class Remark(TypedDict):
    line: int  # in the student's file, or 0
    severity: str  # error or warning
    message: str


@dataclass(frozen=True)
class Verdict:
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


NO_FILE = Verdict(MISSING, "No file of this name was found in the submission.")


def unchecked(trouble: str) -> Verdict:
    message = f"It could not be checked, and has no mark yet: {trouble[:MAX_REMARK]}"
    return Verdict(UNCHECKED, message, remarks=[Remark(line=0, severity="error", message=message)])


def stopped(complaint: str) -> Verdict:
    message = f"It was stopped: {complaint}."
    remark = Remark(line=0, severity="error", message=message)
    return Verdict("fail", message, causes={"stopped": message}, remarks=[remark])


def _remarks(result: Result) -> list[Remark]:
    found = [(error.line, "error", error.message) for error in result.compile_errors]
    found += [(0, "warning", warning.message) for warning in result.warnings]
    for finding in result.findings:
        line = finding.line if finding.file.name == result.file.name else 0
        found.append((line, finding.severity, finding.paragraph(result.case)))
    return [
        Remark(line=line, severity=severity, message=message[:MAX_REMARK])
        for line, severity, message in found
    ]


def _causes(result: Result) -> dict[str, str]:
    """The named mistakes, or failing those the compiler's or the simulator's errors."""
    if result.compile_errors:
        return {"build-error": result.compile_errors[0].message}
    return {mistake.id: mistake.message for mistake in result.mistakes} or {
        finding.kind: finding.paragraph(result.case)[:MAX_REMARK]
        for finding in result.findings
        if finding.severity == "error"
    }


def of(result: Result) -> Verdict:
    passed = sum(case.passed for case in result.cases)
    counted = [f"It passes {passed} of {len(result.cases)} cases."] if result.cases else []
    was_run = result.status in ("pass", "fail")
    return Verdict(
        status=result.status,
        text=report.render(result).replace(paths.display(result.file), result.file.name),
        right_at_own_size=result.own_size_passed,
        case=result.case,
        causes=_causes(result),
        mistakes=[mistake.message for mistake in result.mistakes],
        remarks=_remarks(result),
        evidence=result.evidence + counted if was_run else [],
        printed=result.printed,
        tables=matrices.tables(result.matrices) if was_run else [],
    )
