"""Some rows and columns of a matrix, beside the expected ones."""

import dataclasses
import math

from lenet_labs import terminal
from lenet_labs.checking.verdict import RIGHT, UNWRITTEN, WRONG, Matrix

ROWS, COLUMNS = 4, 5
WHOLE_SIDE, WHOLE_PLANES = 10, 8
CELL = 9
NOT_FINITE = "inf/NaN"  # JSON has null for both
LEGEND = f"{WRONG} wrong   {UNWRITTEN} never written"


def draw(matrix: Matrix, *, colour: bool) -> list[str]:
    """Around the first wrong cell. No lines if the matrix is all right."""
    first = next((cell for cell, mark in enumerate(matrix.marks) if mark != RIGHT), None)
    return [] if first is None else _draw_around(first, matrix, (ROWS, COLUMNS), colour)


def draw_whole(matrix: Matrix, *, colour: bool) -> list[list[str]]:
    """Its first planes, as far as they fit the screen. One that is changed in place comes twice."""
    before = Matrix(matrix.name, matrix.shape, matrix.axes, obtained=matrix.input)
    area = math.prod(matrix.shape[-2:])
    planes = math.prod(matrix.shape) // area
    paragraphs = []
    for each in (before, matrix):
        if each.obtained is None:
            continue
        is_wrong = each.marks.strip(RIGHT) != ""
        shown = each if is_wrong else dataclasses.replace(each, expected=None)
        most = (WHOLE_SIDE, COLUMNS if is_wrong else WHOLE_SIDE)
        for plane in range(min(planes, WHOLE_PLANES)):
            paragraphs.append(_draw_around(plane * area, shown, most, colour))
        if planes > WHOLE_PLANES:
            paragraphs[-1].append(f"and {planes - WHOLE_PLANES} more: `view` shows them all")
    return paragraphs


def _draw_around(centre: int, matrix: Matrix, most: tuple[int, int], colour: bool) -> list[str]:
    obtained, expected = matrix.obtained or [], matrix.expected
    marks = matrix.marks or RIGHT * len(obtained)
    *outer, height, width = [1, *matrix.shape] if len(matrix.shape) == 1 else matrix.shape
    plane, inside = divmod(centre, height * width)
    rows = _window(inside // width, height, most[0])
    columns = _window(inside % width, width, most[1])

    title = matrix.name + _plane_index(plane, outer)
    if len(rows) < height:
        title += f", {matrix.axes[-2]} {rows[0]} to {rows[-1]}"
    if len(columns) < width:
        title += f", {matrix.axes[-1]} {columns[0]} to {columns[-1]}"
    left = max(CELL * len(columns) + 4, len(title) + 4)
    lines = [f"{title:<{left}}{'expected' if expected else ''}".rstrip()]

    for row in rows:
        cells = [(plane * height + row) * width + column for column in columns]
        line = "".join(_cell(obtained[cell], marks[cell], colour) for cell in cells)
        if expected:
            line += " " * (left - CELL * len(cells) - 2)
            line += "".join(f"{_number(expected[cell], 'any'):>{CELL}}" for cell in cells)
        lines.append(line)
    return lines


def _window(centre: int, size: int, most: int) -> range:
    """Starts just before `centre`, to show where right turns to wrong."""
    start = max(0, min(centre - 1, size - most))
    return range(start, min(size, start + most))


def _plane_index(plane: int, outer: list[int]) -> str:
    return "".join(
        f"[{plane // math.prod(outer[axis + 1 :]) % extent}]" for axis, extent in enumerate(outer)
    )


def _number(value: float | None, otherwise: str) -> str:
    if value is None:
        return otherwise
    if abs(value) >= 100:
        return f"{value:.0f}" if abs(value) < 1e6 else f"{value:.0e}"
    return f"{0.0 if abs(value) < 5e-4 else value:.3f}"


def _cell(value: float | None, mark: str, colour: bool) -> str:
    if mark == RIGHT:
        return f"{_number(value, NOT_FINITE):>{CELL}}"
    text = f"{UNWRITTEN if mark == UNWRITTEN else WRONG + _number(value, NOT_FINITE):>{CELL}}"
    return terminal.paint(text, "red") if colour else text
