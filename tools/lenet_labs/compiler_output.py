"""Picks the errors and warnings out of a compiler's output, each with the student's own line."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

MAX_ERRORS = 10
MAX_MESSAGE = 300

# g++ and clang write file:line:column, and nvcc file(line). Its ptxas knows no line.
_ERROR = re.compile(
    r"(?:(?P<file>[^/]*?)[:(](?P<line>\d+)(?:\)|:\d+)?: |^ptxas )"
    r"(?:fatal |catastrophic )?[Ee]rror(?: #[\w-]+| +)?: (?P<message>.*)"
)
# The same with the file's whole path, and for warnings too. The linker knows no line.
_PLACED = re.compile(
    r"(?P<file>\S.*?)(?:[:(](?P<line>\d+)(?:\)|:\d+)?)?: "
    r"(?:fatal |catastrophic )?(?P<severity>error|warning)(?: #[\w-]+)?: (?P<message>.*)"
)


@dataclass(frozen=True)
class CompileError:
    line: int  # in the student's file, or 0
    message: str


def errors_in(output: str, source: Path, headers: list[Path]) -> list[CompileError]:
    """An error in a header or a macro gets the nearest line of `source` that the compiler cites.

    There is none if the compiler itself failed, as when it was killed.
    """
    own_line = re.compile(rf"(?<![\w.-]){re.escape(source.name)}[:(](\d+)")
    lines = [line[: 10 * MAX_MESSAGE] for line in output.splitlines()]
    cited = {i: int(found[1]) for i, line in enumerate(lines) if (found := own_line.search(line))}

    errors: list[CompileError] = []
    for i, line in enumerate(lines):
        if "rror" not in line or line.startswith(" ") or not (found := _ERROR.search(line)):
            continue
        message = found["message"]
        if any(found["file"] == header.name for header in headers):
            message = f"in {found['file']}, line {found['line']}: {message}"
        nearest = min(cited, key=lambda j: abs(j - i), default=None)
        error = CompileError(0 if nearest is None else cited[nearest], message[:MAX_MESSAGE])
        if error not in errors:
            errors.append(error)
        if len(errors) == MAX_ERRORS:
            break
    return errors


def placed(output: str, severity: str) -> list[dict[str, Any]]:
    """The file, line and message of each error or each warning. An unknown line is 0."""
    found = (_PLACED.match(line[: 10 * MAX_MESSAGE]) for line in output.splitlines())
    return [
        {"file": each["file"], "line": int(each["line"] or 0), "message": each["message"]}
        for each in found
        if each and each["severity"] == severity and each["file"] != "collect2"
    ][:MAX_ERRORS]


def warnings_in(output: str, source: Path) -> list[CompileError]:
    return [
        CompileError(warning["line"], warning["message"][:MAX_MESSAGE])
        for warning in placed(output, "warning")
        if Path(warning["file"]).name == source.name
    ]
