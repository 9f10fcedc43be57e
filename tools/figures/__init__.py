"""The handouts' figures. To draw them again: cd tools && python3 -m figures"""

from inspect import getmembers, isfunction

from figures import lab1, lab2, lab3, setup
from figures.drawing import Drawing


def diagrams() -> dict[str, Drawing]:
    """Each public function of these modules draws a diagram, which takes the function's name."""
    return {
        name: draw()
        for module in (setup, lab1, lab2, lab3)
        for name, draw in getmembers(module, isfunction)
        if draw.__module__ == module.__name__ and not name.startswith("_")
    }
