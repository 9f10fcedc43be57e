"""Finds the digit, and prepares it as MNIST's were: fitted into 20x20 pixels with its proportions
kept, then placed in 28x28 so that its centre of mass is in the middle."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from lenet_labs.pictures import ink, rules
from lenet_labs.pictures.ink import Mask, Plane

WORKING_SIDE = 448
FAINTEST_INK = 0.04
GRID_SIDE = 64  # marks are told apart on a grid this coarse, which bridges small gaps
DIGIT_SHARE = 20 / 28
THINNEST_STROKE, USUAL_STROKE = 0.08, 0.115  # as shares of the digit's size, in MNIST


def find(picture: Image.Image, *, closer_looks: int = 2) -> Plane | None:
    """The digit's ink from 0 to 1, cropped to it, or None if the picture is blank."""
    step = math.ceil(max(picture.size) / WORKING_SIDE)
    amounts = rules.erase(ink.measure(picture.reduce(step)))
    strength = ink.strength(amounts)
    if strength < FAINTEST_INK / step:  # reducing a picture pales its thin lines
        return None
    amounts = np.minimum(amounts / strength, 1)
    amounts = np.where(_digit_region(amounts > 0.35) & (amounts > 0.1), amounts, 0)
    rows, columns = ndimage.find_objects((amounts > 0).astype(int))[0]
    strokes: Plane = amounts[rows, columns]

    size = max(strokes.shape)
    if ink.is_a_sheet(strokes > 0.35):
        margin = -min(strokes.shape) // 20
    elif step > 1 and size < WORKING_SIDE / 8:
        margin = size
    else:
        return strokes
    if closer_looks == 0:
        return strokes
    box = (columns.start - margin, rows.start - margin, columns.stop + margin, rows.stop + margin)
    closer = picture.crop(tuple(np.clip(step * np.array(box), 0, 2 * picture.size)))
    found = find(closer, closer_looks=closer_looks - 1)
    return strokes if found is None else found


def normalise(strokes: Plane, shape: tuple[int, int]) -> NDArray[np.uint8]:
    strokes = _thickened(strokes)
    scale = DIGIT_SHARE * min(shape) / max(strokes.shape)
    small = _resized(strokes, scale)
    small = small / small.max()

    corner = np.round(np.divide(shape, 2) - ndimage.center_of_mass(small)).astype(int)
    top, left = np.clip(corner, 0, np.subtract(shape, small.shape))
    image = np.zeros(shape, np.uint8)
    image[top:, left:][: small.shape[0], : small.shape[1]] = np.round(255 * small)
    return image


@dataclass
class _Mark:
    """Cells of the grid that touch one another."""

    cells: NDArray[np.int_]  # rows of (row, column)
    weight: float

    def size(self) -> int:
        return int(np.ptp(self.cells, axis=0).max()) + 1

    def distance(self, other: "_Mark") -> int:
        """The gap between the two bounding boxes."""
        after = other.cells.min(axis=0) - self.cells.max(axis=0)
        before = self.cells.min(axis=0) - other.cells.max(axis=0)
        return int(max(*after, *before))


def _digit_region(inked: Mask) -> Mask:
    """Where the largest mark lies, with the pieces near it, such as the loose bar of a 5."""
    cell = math.ceil(max(inked.shape) / GRID_SIDE)
    padded = np.pad(inked, [(0, -side % cell) for side in inked.shape])
    grid = padded.reshape(len(padded) // cell, cell, -1, cell).sum(axis=(1, 3))

    digit, *others = sorted(_marks(grid), key=lambda mark: -mark.weight)
    others = [mark for mark in others if mark.weight > 0.05 * digit.weight]
    while near := [mark for mark in others if digit.distance(mark) <= 0.3 * digit.size() + 1]:
        digit.cells = np.concatenate([digit.cells, *(mark.cells for mark in near)])
        others = [mark for mark in others if not any(mark is taken for taken in near)]

    chosen = np.zeros(grid.shape)
    chosen[tuple(digit.cells.T)] = 1
    region = np.kron(chosen, np.ones((cell, cell)))[: inked.shape[0], : inked.shape[1]] * inked
    soft_edge = cell // 2 + 1
    return np.asarray(ndimage.grey_dilation(region, size=2 * soft_edge + 1) > 0)


def _marks(grid: NDArray[np.int_]) -> list[_Mark]:
    labels, count = ndimage.label(grid, structure=np.ones((3, 3)))  # corners touch too
    marks = []
    for label in range(1, count + 1):
        cells = np.argwhere(labels == label)
        # What the picture's edge cuts is more often a desk, a thumb or the next digit.
        is_cut = cells.min() == 0 or (cells.max(axis=0) + 1 == grid.shape).any()
        marks.append(_Mark(cells, grid[tuple(cells.T)].sum() * (0.2 if is_cut else 1)))
    return marks


def _resized(plane: Plane, scale: float) -> Plane:
    height, width = (max(1, round(side * scale)) for side in plane.shape)
    image = Image.fromarray(plane.astype(np.float32))
    return np.asarray(
        image.resize((width, height), Image.BOX if scale < 0.5 else Image.BICUBIC)
    ).clip(0)


def _thickened(strokes: Plane) -> Plane:
    """A ballpoint's line would fade to nothing at 20 pixels, so it is widened to a felt tip's."""
    size = max(strokes.shape)
    outline = np.hypot(*np.gradient(np.pad(strokes, 2))).sum()
    width = 2 * strokes.sum() / outline / size
    if width >= THINNEST_STROKE:
        return strokes
    strokes = _resized(strokes, 200 / size)
    reach = round(200 * (USUAL_STROKE - width) / 2)
    darker = np.pad(np.minimum(1.5 * strokes, 1), reach)
    return np.asarray(ndimage.grey_dilation(darker, size=2 * reach + 1))
