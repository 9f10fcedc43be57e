"""Removes straight lines that cross the whole picture, as on ruled or squared paper."""

import numpy as np
from scipy import ndimage

from lenet_labs.pictures.ink import Mask, Plane, close, is_a_sheet, reaches_every_side, strength

MAX_SLOPE = 0.2  # about 11 degrees
MIN_SIDE = 48  # in a smaller picture, a long line is part of the digit


def erase(ink: Plane) -> Plane:
    threshold = 0.15 * strength(ink)
    if min(ink.shape) < MIN_SIDE or is_a_sheet(ink > 3 * threshold):
        return ink
    across, down = _lines(ink, threshold), _lines(ink.T, threshold).T
    if not (across.any() or down.any()):
        return ink
    erased = _erase_lines(_erase_lines(ink, across).T, down.T).T
    are_thin = max(_thickness(across), _thickness(down.T)) < max(ink.shape) / 16
    if are_thin and _count(across) + _count(down.T) >= 3:
        return erased
    # Fewer or thicker lines may be the digit's own: a 1, or the bar of a 7 that is cropped tight.
    are_strokes = reaches_every_side(ink > threshold) or erased.sum() < 0.1 * ink.sum()
    return ink if are_strokes else erased


def _lines(ink: Plane, threshold: float) -> Mask:
    """A Hough transform: each inked pixel votes for the near-horizontal lines through it."""
    height, width = ink.shape
    rows, columns = np.nonzero(ndimage.grey_dilation(ink, size=(3, 1)) > threshold)
    lines = np.zeros(ink.shape, bool)
    steepest = int(MAX_SLOPE * width)
    for rise in range(-steepest, steepest + 1, 2):
        climb = np.round(np.linspace(0, rise, width)).astype(int)
        starts = rows - climb[columns] + steepest
        votes = np.bincount(starts, minlength=height + 2 * steepest)
        # A line that leaves through the top or the bottom is shorter.
        lengths = np.convolve(np.bincount(steepest - climb), np.ones(height))
        is_line = votes[: len(lengths)] >= 0.92 * np.maximum(lengths, width / 3)
        lines[rows[is_line[starts]], columns[is_line[starts]]] = True
    return lines


def _erase_lines(ink: Plane, lines: Mask) -> Plane:
    """Keeps a stroke where it is darker than the line, or goes on at both sides of it."""
    if not lines.any():
        return ink
    erased = np.where(lines & (ink < 1.5 * np.percentile(ink[lines], 85)), 0, ink)
    return np.asarray(np.minimum(ink, close(erased, _thickness(lines) + 1)))


def _thickness(lines: Mask) -> int:
    return int(lines.sum() / (lines.shape[1] * max(_count(lines), 1)))


def _count(lines: Mask) -> int:
    """How many separate lines a column meets, as a rule."""
    return int(np.median((np.diff(lines.astype(int), axis=0, prepend=0) == 1).sum(axis=0)))
