"""How much ink each pixel holds: 0 on paper, and up to 1 where it contrasts most."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter
from scipy import ndimage

Plane = NDArray[np.float32]
Mask = NDArray[np.bool_]

FLAT = 0.02  # colours this close are the same
DARK_INK_ODDS = 1.25  # in doubt, ink is darker than paper


def measure(picture: Image.Image) -> Plane:
    ink = _on_flat_background(_colours(picture))
    return _in_photograph(picture) if ink is None else ink


def strength(ink: Plane) -> float:
    """The contrast of the strokes, which a few darker specks do not change."""
    stroke_pixels = min(max(ink.shape) // 2 + 1, ink.size)
    return float(max(np.sort(ink, axis=None)[-stroke_pixels], ink.max() / 3))


def is_a_sheet(inked: Mask) -> bool:
    """A solid block is not the digit, but the paper that it is written on."""
    if min(inked.shape) <= max(24, max(inked.shape) / 2):
        return False
    rows, columns = (side // 10 for side in inked.shape)
    return bool(inked.mean() > 0.7 and _border(inked[rows:-rows, columns:-columns]).mean() > 0.95)


def reaches_every_side(inked: Mask) -> bool:
    """As in a picture that is cropped to the digit."""
    band = max(inked.shape) // 20 + 1
    sides = (inked[:band], inked[-band:], inked[:, :band], inked[:, -band:])
    return all(side.any() for side in sides)


def close(plane: Plane, reach: int) -> Plane:
    """Fills in whatever is dark and at most twice `reach` wide. Slopes and steps stay."""
    padded = np.pad(plane, reach, mode="edge")  # so that they stay at the picture's edge too
    closed: Plane = ndimage.grey_closing(padded, size=2 * reach + 1, mode="nearest")
    return closed[reach:-reach, reach:-reach]


def _border(image: NDArray[Any]) -> NDArray[Any]:
    return np.concatenate([image[0], image[-1], image[:, 0], image[:, -1]])


def _colours(picture: Image.Image) -> Plane:
    return np.asarray(picture, np.float32) / 255


def _stroke_reach(plane: Plane) -> int:
    """No stroke is as wide as a third of the picture."""
    return max(plane.shape) // 6 + 1


def _on_flat_background(colours: Plane) -> Plane | None:
    """For a drawing or a clean scan: the distance from the colour of the border."""
    border = _border(colours)
    # Its median, leaning to the light side: a digit that is cropped tight can fill half of it.
    paper = border[np.argsort(border.sum(axis=1))[len(border) * 65 // 100]]
    if (np.abs(border - paper).max(axis=1) < FLAT).mean() < 0.35:
        return None
    ink: Plane = np.abs(colours - paper).max(axis=2)
    inked = ink > ink.max() / 2
    if reaches_every_side(inked) or is_a_sheet(inked):
        return ink
    broad_areas = -close(-ink, _stroke_reach(ink))  # such as a shadow
    return ink if broad_areas.max() <= 0.15 * ink.max() else None


def _in_photograph(picture: Image.Image) -> Plane:
    """The paper is what remains once everything as narrow as a stroke is wiped off."""
    if min(picture.size) > 100:
        picture = picture.filter(ImageFilter.GaussianBlur(0.7))  # against the camera's noise
    grey = _clearest_channel(picture)
    under_dark_ink = close(grey, _stroke_reach(grey))
    under_light_ink = -close(-grey, _stroke_reach(grey))
    # The wrong guess leaves the digit in its paper, which is then the rougher of the two.
    if _roughness(under_dark_ink) <= DARK_INK_ODDS * _roughness(under_light_ink):
        lighting = np.maximum(under_dark_ink, under_dark_ink.max() / 2 + FLAT)
        ink = (under_dark_ink - grey) / lighting  # so that ink in a shadow counts in full
    else:
        ink = grey - under_light_ink
    grain = np.median(ink) + 2 * (np.median(ink) - np.percentile(ink, 16))
    return np.asarray(np.maximum(ink - grain, 0))


def _clearest_channel(picture: Image.Image) -> Plane:
    """Red, green or blue: yellow ink, for one, shows only in blue."""
    colours = _colours(picture)
    detail = colours - _colours(picture.filter(ImageFilter.BoxBlur(max(picture.size) / 16)))
    return colours[..., int(np.argmax((detail**4).sum(axis=(0, 1))))]


def _roughness(plane: Plane) -> float:
    return float(sum((np.diff(plane, axis=axis) ** 2).sum() for axis in (0, 1)))
