"""Answers that are made from the solutions."""

from lenet_labs import catalogue


def edited(name, *changes):
    """An exercise's solution, with each (old, new) made once."""
    source = catalogue.find_exercise(name).path.read_text()
    for old, new in changes:
        assert old in source
        source = source.replace(old, new, 1)
    return source
