"""What a program printed, as pieces of a page: its matrices as tables, and text in its colours."""

import base64
import html
import io
import itertools
import math
import re
from collections.abc import Iterator
from typing import IO, TypedDict

import numpy as np
from PIL import Image
from rich.ansi import AnsiDecoder
from rich.console import Console

from lenet_labs import files, terminal
from lenet_labs.grading import matrices
from lenet_labs.grading.matrices import Cell, Table

MAX_LINES_READ = 30_000
LAST_LINES = 20  # of an output that has more
MAX_PIECES = 60
MAX_LINES_OF_A_TEXT = 320  # ten digits, with their labels
MAX_LINE_BYTES = 4000  # a row of 32 pixels takes 800, with its colours
MAX_LINE_LENGTH = 400
MAX_ROW_BYTES = 1 << 20
MAX_TEXT_BYTES = 400_000
ROWS, COLUMNS = 8, 8
MAX_PICTURE_SIDE = 200
MAX_CAPTION = 70

_BETWEEN_NUMBERS = bytes.maketrans(b"[](){}|,;", b" " * 9)
_IN_NUMBERS = b"0123456789+-.eEnaif \t\r\n"
_NOT_COLOUR = re.compile(
    r"\x1b\[[0-9;?]*[A-Za-ln-z]|\x1b(?!\[[0-9;]*m)|[\x00-\x08\x0b\x0c\x0e-\x1a]"
)
_CONSOLE = Console(file=io.StringIO())


class Piece(TypedDict, total=False):
    html: str  # text, escaped
    table: Table  # or a corner of a matrix
    picture: str  # and all of that matrix, as a PNG in base64


def _words(line: bytes) -> list[bytes]:
    return line.translate(_BETWEEN_NUMBERS).split()


def _width(line: bytes) -> int:
    """The numbers in a matrix's row, or 0 for any other line."""
    spaced = line.translate(_BETWEEN_NUMBERS)
    if len(line) > MAX_ROW_BYTES or spaced.translate(None, _IN_NUMBERS):
        return 0
    words = spaced.split()
    are_numbers = len(words) > 1 and all(_value(word) is not None for word in words[:COLUMNS])
    return len(words) if are_numbers else 0


def _value(word: bytes) -> float | None:
    try:
        return float(word)
    except ValueError:
        return None


def _values(rows: list[list[bytes]]) -> list[list[float]]:
    return [[math.nan if (v := _value(word)) is None else v for word in row] for row in rows]


def _picture(rows: list[bytes]) -> str:
    """Black for the least value, white for the greatest, and red for what is no number."""
    values = np.array(_values([_words(row) for row in rows])).clip(-1e39, 1e39)
    finite = abs(values) < 1e39
    least, greatest = (values[finite].min(), values[finite].max()) if finite.any() else (0, 0)
    grey = 255 * (np.where(finite, values, least) - least) / (greatest - least or 1)
    pixels = np.stack([np.where(finite, grey, 255), grey, grey], axis=-1)
    png = io.BytesIO()
    Image.fromarray(pixels.astype(np.uint8)).save(png, "PNG")
    return base64.b64encode(png.getvalue()).decode()


def _matrix(title: str, rows: list[bytes]) -> Piece:
    height, width = len(rows), _width(rows[0])
    corner = [_words(row)[:COLUMNS] for row in rows[:ROWS]]
    values = _values(corner)
    reach = max((abs(v) for row in values for v in row if math.isfinite(v)), default=0) or 1

    def cell(word: bytes, value: float) -> Cell:
        text = word.decode() if len(word) <= 7 else f"{value:.4g}"
        if not math.isfinite(value):
            return Cell(text=text, colour="#eee", wrong=True)
        return Cell(text=text, colour=matrices.colour(value, reach), wrong=False)

    table = Table(
        caption=f"{title} ({height:,}×{width:,})".lstrip(),
        rows=list(range(len(corner))),
        columns=list(range(len(corner[0]))),
        cells=[list(map(cell, *pair)) for pair in zip(corner, values, strict=True)],
    )
    if (height > ROWS or width > COLUMNS) and max(height, width) <= MAX_PICTURE_SIDE:
        return Piece(table=table, picture=_picture(rows))
    return Piece(table=table)


def _coloured(lines: list[bytes]) -> str:
    decoder, shown = AnsiDecoder(), []
    for line in lines:
        last = line.rstrip(b"\r\n").rpartition(b"\r")[2]  # of a line that was written over
        text = decoder.decode_line(_NOT_COLOUR.sub("", files.decode_text(last)))
        text.truncate(MAX_LINE_LENGTH, overflow="ellipsis")
        for words, style, _ in text.render(_CONSOLE, end="\n"):
            css = style.get_html_style() if style else ""
            escaped = html.escape(words)
            shown.append(f'<span style="{css}">{escaped}</span>' if css else escaped)
    return "".join(shown).strip("\n")


def _abridged(lines: list[bytes], most: int) -> list[bytes]:
    if len(lines) <= most + LAST_LINES:
        return lines
    left_out = len(lines) - most - LAST_LINES
    return [*lines[:most], f"[{left_out:,} lines are left out]".encode(), *lines[-LAST_LINES:]]


def _lines(output: IO[bytes]) -> Iterator[bytes]:
    size = output.seek(0, io.SEEK_END)
    output.seek(0)
    yield from itertools.islice(output, MAX_LINES_READ)
    if (reached := output.tell()) < size:
        output.seek(max(reached, size - LAST_LINES * MAX_LINE_BYTES))
        yield f"[it printed {size / 1e6:,.1f} MB in all, which end as follows]".encode()
        yield from output.readlines()[1:][-LAST_LINES:]


def _blocks(output: IO[bytes]) -> Iterator[list[bytes] | tuple[str, list[bytes]]]:
    """Lines of text, or a matrix: its title and its rows."""
    text: list[bytes] = []
    for width, group in itertools.groupby(_lines(output), _width):
        rows = list(group)
        if not width or len(rows) == 1:
            text += [row[:MAX_LINE_BYTES] for row in rows]
            continue
        while text and not text[-1].strip(b"[] \t\r\n"):
            text.pop()
        is_titled = text and len(text[-1]) <= MAX_CAPTION and b"\x1b" not in text[-1]
        title = terminal.printable(files.decode_text(text.pop()).strip()) if is_titled else ""
        if b"".join(text).strip(b"[] \t\r\n"):
            yield text
        text = []
        yield title.rstrip(" :="), rows
    if b"".join(text).strip():
        yield text


def pieces(output: IO[bytes]) -> list[Piece]:
    blocks = list(_blocks(output))
    if (surplus := len(blocks) - MAX_PIECES) > 0:
        start = MAX_PIECES * 3 // 4
        blocks[start : start + surplus] = [[b"[%d matrices or texts are left out]" % surplus]]
    found, bytes_left = [], MAX_TEXT_BYTES
    for block in blocks:
        if isinstance(block, tuple):
            found.append(_matrix(*block))
            continue
        sizes = itertools.accumulate(map(len, block[:MAX_LINES_OF_A_TEXT]))
        lines = _abridged(block, sum(size <= bytes_left for size in sizes))
        bytes_left -= sum(map(len, lines))
        found.append(Piece(html=_coloured(lines)))
    return found
