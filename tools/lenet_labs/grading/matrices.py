"""A check's matrices as small tables with coloured cells: input, expected, obtained, difference."""

from typing import NamedTuple, TypedDict

import numpy as np

from lenet_labs.checking.verdict import RIGHT, UNWRITTEN, Matrix, Values

ROWS, COLUMNS = 6, 6  # three such tables fit across a sheet of A4


class Cell(TypedDict):
    text: str
    colour: str
    wrong: bool


class Table(TypedDict):
    caption: str
    rows: list[int]
    columns: list[int]
    cells: list[list[Cell]]


class Window(NamedTuple):
    """The part of one plane that is shown."""

    plane: str  # as in [0][2]
    rows: list[int]
    columns: list[int]
    cells: list[list[int]]  # their places in the flat values


def _around(centre: int, size: int, most: int) -> list[int]:
    start = max(0, min(centre - most // 2, size - most))
    return list(range(start, min(size, start + most)))


def _window(matrix: Matrix) -> Window:
    """Around the first wrong cell, or else at the start."""
    shape = matrix.shape if len(matrix.shape) > 1 else [1, *matrix.shape]
    focus = len(matrix.marks) - len(matrix.marks.lstrip(RIGHT)) if matrix.marks.strip(RIGHT) else 0
    *plane, row, column = map(int, np.unravel_index(focus, shape))
    rows, columns = _around(row, shape[-2], ROWS), _around(column, shape[-1], COLUMNS)
    origin = focus - row * shape[-1] - column
    cells = [[origin + r * shape[-1] + c for c in columns] for r in rows]
    return Window("".join(f"[{index}]" for index in plane), rows, columns, cells)


def _text(value: float) -> str:
    if value == round(value) and abs(value) < 1e5:
        return str(round(value))
    return f"{value:.2f}" if 0.01 <= abs(value) < 100 else f"{value:.2g}".replace("e-0", "e-")


def colour(value: float, reach: float) -> str:
    """Orange above zero and blue below, pale enough to read through."""
    return f"hsl({28 if value > 0 else 212} 90% {100 - 30 * min(abs(value) / reach, 1):.0f}%)"


def _table(caption: str, values: Values, window: Window, scale: Values, marks: str = "") -> Table:
    """`scale` sets the colours, so that tables that are to be compared share theirs."""
    reach = max((abs(value) for value in scale if value), default=1)

    def cell(place: int) -> Cell:
        value, mark = values[place], marks[place] if marks else RIGHT
        if value is None or mark == UNWRITTEN:
            text = "unset" if mark == UNWRITTEN else "–" if mark == RIGHT else "inf/NaN"
            return Cell(text=text, colour="#eee", wrong=mark != RIGHT)
        return Cell(text=_text(value), colour=colour(value, reach), wrong=mark != RIGHT)

    cells = [[cell(place) for place in row] for row in window.cells]
    return Table(caption=caption, rows=window.rows, columns=window.columns, cells=cells)


def _result_tables(matrix: Matrix, obtained: Values, window: Window) -> list[Table]:
    name, expected = matrix.name + window.plane, matrix.expected
    if not expected:
        return [_table(f"{name} obtained", obtained, window, obtained, matrix.marks)]
    difference = [
        None if ours is None or theirs is None else theirs - ours
        for ours, theirs in zip(expected, obtained, strict=True)
    ]
    return [
        _table(f"{name} expected ({_shape(matrix)})", expected, window, expected),
        _table("obtained", obtained, window, expected, matrix.marks),
        _table("difference", difference, window, expected, matrix.marks),
    ]


def _shape(matrix: Matrix) -> str:
    return "×".join(map(str, matrix.shape))


def tables(matrices: list[Matrix]) -> list[list[Table]]:
    """A row of the inputs, then a row for each result."""
    inputs, results = [], []
    for matrix in matrices:
        if not (matrix.input or matrix.obtained):
            continue
        window = _window(matrix)
        if matrix.input:
            caption = f"input: {matrix.name}{window.plane} ({_shape(matrix)})"
            inputs.append(_table(caption, matrix.input, window, matrix.input))
        if matrix.obtained:
            results.append(_result_tables(matrix, matrix.obtained, window))
    return [row for row in (inputs, *results) if row]
