"""What is kept of one program's review, as plain JSON. It holds no mark."""

from dataclasses import dataclass, field
from typing import TypedDict

from lenet_labs.grading import feedback
from lenet_labs.reviewing.printed import Piece

MAX_MESSAGE = 1000

CLEAN = "clean"
ERRORS = "errors"
FAILED = "failed"
STOPPED = "stopped"
NEEDS_ARGUMENTS = "needs-arguments"
NEEDS_INPUT = "needs-input"
NEEDS_FILE = "needs-file"
BUILD_ERROR = "build-error"
UNSUPPORTED = "unsupported"
NOT_RUN = "not-run"  # through no fault of the program's

STATUS_WORDS = {
    CLEAN: "no error found",
    ERRORS: "has errors",
    FAILED: "reports a failure",
    STOPPED: "too large to check in full",
    NEEDS_ARGUMENTS: "needs arguments",
    NEEDS_INPUT: "needs input",
    NEEDS_FILE: "needs a missing file",
    BUILD_ERROR: "does not compile",
    UNSUPPORTED: "not supported",
    NOT_RUN: "not run yet",
}


class Remark(feedback.Remark):
    """Its severity can also be `note`."""

    file: int  # its number in the program
    kind: str  # a finding's, or empty


class Estimate(TypedDict):
    file: int
    line: int
    launch: str
    launches: int
    time: str
    limit: str
    advice: str


@dataclass
class Evidence:
    status: str
    files: list[int] = field(default_factory=lambda: [0])  # those that it was built from
    notes: list[str] = field(default_factory=list)  # what it needed, and how far it got
    remarks: list[Remark] = field(default_factory=list)
    printed: list[Piece] = field(default_factory=list)
    about_printed: str = ""
    estimates: list[Estimate] = field(default_factory=list)
    about_estimates: str = ""
    wants_more_time: bool = False

    @property
    def was_run(self) -> bool:
        return self.status not in (BUILD_ERROR, UNSUPPORTED, NOT_RUN)

    def count(self, severity: str) -> int:
        return sum(remark["severity"] == severity for remark in self.remarks)


def remark(file: int | None, line: int, severity: str, message: str, kind: str = "") -> Remark:
    """One about a file that is not the student's goes above the first file, on no line."""
    return Remark(
        file=file or 0,
        line=0 if file is None else line,
        severity=severity,
        kind=kind,
        message=message[:MAX_MESSAGE],
    )
