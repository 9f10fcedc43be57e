"""CSV files: read as spreadsheets and the platforms save them, and written for them to open."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from lenet_labs import files, terminal
from lenet_labs.errors import UserError

MAX_BYTES = 50 << 20
MAX_COLUMNS = 2000
MAX_TITLE_ROWS = 20  # above the headings

Cell = str | float | None

_NUMBER = re.compile(
    r"(?P<sign>[-+]?)(?P<whole>\d{0,9}|\d{1,3}(?P<group>[., '])\d{3}((?P=group)\d{3})?)"
    r"((?P<point>[.,])(?P<fraction>\d*))?(?P<exponent>[eE][-+]?0?\d)?"
)
_EITHER = re.compile(r"[1-9]\d{0,2},\d{3}")  # a thousand and more, or three decimals


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Sheet:
    """Every row has as many cells as there are headings, and none is empty."""

    path: Path
    headings: list[str]
    rows: list[Row]

    def error(self, row: Row, message: str) -> UserError:
        return UserError(f"{self.path}, line {row.line}: {message}")

    def number(self, row: Row, column: int) -> float:
        text = row.cells[column]
        if (value := as_number(text)) is not None and not _EITHER.fullmatch(text):
            return value
        raise self.error(
            row, f"{self.headings[column]} is {text[:40]!r}. Write a number, such as 2 or 1.5"
        )


def as_number(text: str) -> float | None:
    """With a decimal point or a decimal comma."""
    found = _NUMBER.fullmatch(unicodedata.normalize("NFKC", text).replace("−", "-"))
    if not found or not (found["whole"] or found["fraction"]):
        return None
    if found["group"] and found["group"] == found["point"]:
        return None
    whole = re.sub(r"\D", "", found["whole"])
    return float(f"{found['sign']}0{whole}.{found['fraction'] or 0}{found['exponent'] or ''}")


def as_id(text: str) -> str:
    """A platform's id, which a spreadsheet may have taken for a number: 1,234 or 1234.0."""
    found = re.fullmatch(r"0*(\d{1,3}(?:[.,\s]\d{3})+|\d+)(?:[.,]00?)?", text)
    return re.sub(r"\D", "", found[1]) if found else text


def _rows(text: str, delimiter: str, *, strict: bool) -> Iterable[Row]:
    reader = csv.reader(
        io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict
    )
    line = 1
    for cells in reader:
        if any(cell.strip() for cell in cells):
            yield Row(line, [cell.strip() for cell in cells])
        line = reader.line_num + 1


def read(path: Path, are_headings: Callable[[list[str], list[str]], bool], expected: str) -> Sheet:
    """`are_headings` is given a row and the one below it. `expected` describes the file."""
    if not path.is_file():
        raise UserError(f"{path}: there is no such file")
    if path.stat().st_size > MAX_BYTES:
        raise UserError(f"{path}: it is larger than {MAX_BYTES >> 20} MB")
    for other in filter(Path.exists, map(path.with_suffix, (".ods", ".xlsx", ".xls"))):
        if other.stat().st_mtime > path.stat().st_mtime:
            terminal.note(f"{other} is newer than {path.name}, but is not read. Save it as CSV")
    text = unicodedata.normalize("NFC", files.read_text(path))
    if "\0" in text:
        raise UserError(f"{path}: it is not a CSV file. In your spreadsheet, save it as CSV")
    csv.field_size_limit(MAX_BYTES)
    for delimiter in ",;\t|":
        rows = list(_rows(text, delimiter, strict=False))
        for place, row in enumerate(rows[:MAX_TITLE_ROWS]):
            below = rows[place + 1 :]
            if are_headings(row.cells, below[0].cells if below else []):
                _require_closed_quotes(path, text, delimiter)
                return _rectangular(path, row.cells, below)
    raise UserError(f"{path}: it is not {expected}")


def _require_closed_quotes(path: Path, text: str, delimiter: str) -> None:
    """An open quote would swallow the rows below it."""
    line = 0
    try:
        for row in _rows(
            re.sub(f'" +(?={re.escape(delimiter)}|$)', '"', text, flags=re.M),
            delimiter,
            strict=True,
        ):
            line = row.line
    except csv.Error as error:
        raise UserError(
            f"{path}: the row after line {line} has a cell "
            'that starts with " and does not end with one'
        ) from error


def _rectangular(path: Path, headings: list[str], rows: list[Row]) -> Sheet:
    if len(headings) > MAX_COLUMNS and any(headings[MAX_COLUMNS:]):
        raise UserError(f"{path}: it has more than {MAX_COLUMNS:,} columns")
    kept = [column for column, heading in enumerate(headings) if heading]
    sheet = Sheet(path, [headings[column] for column in kept], [])
    for row in rows:
        for column, cell in enumerate(row.cells):
            if cell and not (column < len(headings) and headings[column]):
                raise sheet.error(
                    row,
                    f"{cell[:40]!r} is under no heading. "
                    "If a cell has a comma in it, put the cell in double quotes",
                )
        cells = [row.cells[column] if column < len(row.cells) else "" for column in kept]
        if cells != sheet.headings:
            sheet.rows.append(Row(row.line, cells))
    return sheet


def looks_like_a_formula(text: str) -> bool:
    return text.lstrip().startswith(("=", "+", "-", "@")) and text != "-"


def _written(cell: Cell, point: str) -> str:
    if not isinstance(cell, str):
        return "" if cell is None else f"{round(cell, 2) + 0.0:.10g}".replace(".", point)
    return f"'{cell}" if looks_like_a_formula(cell) else cell


def as_csv(rows: Iterable[Sequence[Cell]], *, decimal_comma: bool = False) -> bytes:
    text = io.StringIO()
    delimiter, point = (";", ",") if decimal_comma else (",", ".")
    csv.writer(text, delimiter=delimiter).writerows(
        [_written(cell, point) for cell in row] for row in rows
    )
    return text.getvalue().encode("utf-8-sig", "replace")  # without the mark, Excel garbles accents
