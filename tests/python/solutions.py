"""Answers for the checks' tests: made from the solutions, or stored with their labels."""

import re

from lenet_labs import catalogue


def edited(name, *changes):
    """An exercise's solution, with each (old, new) made once."""
    source = catalogue.find_exercise(name).path.read_text()
    for old, new in changes:
        assert old in source
        source = source.replace(old, new, 1)
    return source


def listed(label, source):
    line = re.search(rf"^// {label}: (.*)$", source, re.MULTILINE)
    return set(line[1].split(", ")) - {"nothing"} if line else set()
