"""grades.csv, in the form that Excel and LibreOffice open correctly."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

from lenet_labs import files


def as_text(name: str) -> str:
    """A spreadsheet would run a cell that starts with one of these as a formula."""
    return f"'{name}" if name.lstrip().startswith(("=", "+", "-", "@")) else name


def write(
    path: Path,
    exercises: Sequence[str],
    rows: Iterable[tuple[str, Sequence[float | None]]],
    *,
    decimal_comma: bool = False,
) -> None:
    """A mark of None leaves its cell empty, and the total's."""

    def number(value: float | None) -> str:
        if value is None:
            return ""
        return f"{round(value, 2):.10g}".replace(".", "," if decimal_comma else ".")

    # Without the byte order mark of utf-8-sig, Excel garbles accents.
    with (
        files.replacing(path) as temporary,
        temporary.open("w", encoding="utf-8-sig", newline="") as file,
    ):
        writer = csv.writer(file, delimiter=";" if decimal_comma else ",")
        writer.writerow(["student", *exercises, "total"])
        for student, marks in rows:
            total = None if None in marks else sum(filter(None, marks))
            writer.writerow([as_text(student), *map(number, marks), number(total)])
