"""What a check concludes about one exercise."""

import dataclasses
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lenet_labs.checking.finding import Finding
from lenet_labs.checking.speed import Speed
from lenet_labs.compiler_output import CompileError

RIGHT, WRONG, UNWRITTEN = "=", "*", "."

Values = list[float | None]  # None is NaN or infinite; among `expected`, any value will do


@dataclass(frozen=True)
class Mistake:
    id: str
    message: str


@dataclass(frozen=True)
class Matrix:
    """An input has `input`, and a result `obtained` and `marks`. One changed in place has both."""

    name: str
    shape: list[int]
    axes: list[str]
    input: Values | None = None
    expected: Values | None = None  # absent where there is no single right answer
    obtained: Values | None = None
    marks: str = ""  # RIGHT, WRONG or UNWRITTEN for each cell
    needs: list[dict[str, list[int]]] | None = None  # for each cell, the cells of each input


@dataclass(frozen=True)
class Fact:
    """What the trace shows of the first cell that is wrong."""

    matrix: str
    cell: int
    summary: str
    details: list[str]  # whole sentences
    file: str
    line: int  # of the write, or else of the launch, or 0
    launch: int | None = None  # these three name the thread that wrote it, if one did
    block: list[int] | None = None
    thread: list[int] | None = None


@dataclass(frozen=True)
class Case:
    sizes: str
    passed: bool


@dataclass(frozen=True)
class Verdict:
    name: str
    status: str  # pass, fail, todo or build-error
    file: Path
    seed: int
    device: str  # where this verdict was reached: "the simulator", or a GPU's name

    fact: Fact | None = None
    mistakes: list[Mistake] = field(default_factory=list)
    warnings: list[Mistake] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    evidence: list[str] = field(default_factory=list)
    compile_errors: list[CompileError] = field(default_factory=list)
    compile_warnings: list[CompileError] = field(default_factory=list)

    cases: list[Case] = field(default_factory=list)  # the first is the lab's own size
    case: str = ""  # the smallest that failed, or an example; the next two are its
    matrices: list[Matrix] = field(default_factory=list)
    printed: str = ""
    speed: Speed | None = None  # of an answer that passes, if it was asked for

    @property
    def own_size_passed(self) -> bool:
        return bool(self.cases) and self.cases[0].passed

    def to_json(self) -> dict[str, Any]:
        """Everything but the matrices."""
        fields = dataclasses.asdict(dataclasses.replace(self, matrices=[]))
        del fields["matrices"]
        fields["findings"] = [finding.json for finding in self.findings]
        return {**fields, "file": str(self.file), "own_size_passed": self.own_size_passed}
