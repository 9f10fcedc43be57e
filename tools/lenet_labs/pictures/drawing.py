"""Draws ten digits as a pen would. To remake assets/digits, run from the tools folder:

python3 -m lenet_labs.pictures.drawing
"""

from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from lenet_labs import idx_file, paths, pictures

# Each digit's strokes, as the points "x,y" that the pen passes through in a square of 100.
STROKES = [
    ["53,15 35,26 28,55 36,81 55,83 70,60 70,30 57,16 46,20"],
    ["56,15 52,48 46,86"],
    ["31,31 41,17 60,17 66,34 53,59 28,82", "28,82 50,80 75,82"],
    ["32,22 50,15 66,25 60,41 45,48", "45,48 63,52 69,69 54,85 30,79"],
    ["40,15 34,38 26,58", "26,58 50,58 75,55", "64,17 61,50 59,87"],
    ["72,17 55,17 39,18", "39,18 37,32 34,47", "34,47 54,44 68,58 61,79 44,85 29,78"],
    ["62,14 44,29 33,56 38,80 56,84 68,68 59,53 44,56 34,68"],
    ["27,20 50,19 73,18", "73,18 58,50 45,87"],
    ["65,24 51,14 36,24 42,42 61,58 64,77 48,86 33,76 41,57 59,40 65,24"],
    ["66,25 52,15 35,24 32,42 47,49 62,39 67,22", "67,22 64,54 57,87"],
]
OVERSAMPLING = 4


def _curve(points: NDArray[np.float64]) -> NDArray[np.float64]:
    """A Catmull-Rom spline: smooth, and through every point."""
    slopes = np.gradient(points, axis=0)
    t = np.linspace(0, 1, 24)[:, None]
    pieces = [
        (1 - t) ** 2 * ((1 + 2 * t) * start + t * leaving)
        + t**2 * ((3 - 2 * t) * end - (1 - t) * arriving)
        for (start, leaving), (end, arriving) in pairwise(zip(points, slopes, strict=True))
    ]
    return np.concatenate(pieces)


def draw(digit: int, side: int = 140, pen: float = 0.07) -> Image.Image:
    """The ink as a mask, 255 on the strokes. `pen` is their width as a share of the side."""
    large = side * OVERSAMPLING
    mask = Image.new("L", (large, large))
    canvas = ImageDraw.Draw(mask)
    radius = pen * large / 2
    for stroke in STROKES[digit]:
        points = np.array([point.split(",") for point in stroke.split()], float)
        path = [(x, y) for x, y in _curve(points * large / 100)]
        canvas.line(path, fill=255, width=round(2 * radius))
        for x, y in path:
            canvas.ellipse((x - radius, y - radius, x + radius, y + radius), fill=255)
    return mask.reduce(OVERSAMPLING)


def write_samples(folder: Path) -> None:
    """Writes 0.png to 9.png, black on white, and the same ten as an IDX test set."""
    images = []
    for digit in range(10):
        path = folder / f"{digit}.png"
        draw(digit).point(lambda ink: 255 - ink).save(path, optimize=True)
        images.append(pictures.prepare(path))
    idx_file.write_set(folder, np.stack(images), range(10))


if __name__ == "__main__":
    write_samples(paths.ASSETS / "digits")
