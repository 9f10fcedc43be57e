"""Answers in many styles, written without sight of the checks. docs/checks.md has the method.

tests/answers/<wrong|right>/<exercise>.<tag>.cu starts by saying what it does. Its line `Named:` has
the mistakes that a check must name, and `Warned:` the warnings that a right answer must get.
"""

import pytest

from lenet_labs import paths
from lenet_labs.checking import report
from solutions import listed

QUICK_SHARE = 6  # one answer in this many is among the quick tests


def answers(kind):
    files = sorted((paths.ROOT / "tests" / "answers" / kind).glob("*.cu"))
    return [
        pytest.param(path, id=path.stem, marks=[pytest.mark.full] if i % QUICK_SHARE else [])
        for i, path in enumerate(files)
    ]


@pytest.mark.parametrize("path", answers("wrong"))
def test_a_wrong_answer_fails_and_its_mistakes_are_named(check, path):
    source = path.read_text()
    result = check(path.name.partition(".")[0], source)
    named = {mistake.id for mistake in result.mistakes}
    assert (result.status, named) == ("fail", listed("Named", source)), report.render(result)


@pytest.mark.parametrize("path", answers("right"))
def test_a_right_answer_passes(check, path):
    source = path.read_text()
    result = check(path.name.partition(".")[0], source)
    warned = {warning.id for warning in result.warnings}
    assert (result.status, warned) == ("pass", listed("Warned", source)), report.render(result)
