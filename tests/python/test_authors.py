"""The generated answers, on which the list of similar work is tried, are right answers."""

import pytest

import authors
from lenet_labs.checking import report


@pytest.mark.full
@pytest.mark.parametrize("exercise", authors.EXERCISES, ids=lambda each: each.name)
@pytest.mark.parametrize("seed", [1, 2])
def test_a_generated_answer_passes(check, exercise, seed):
    files = authors.honest(seed)
    if seed % 2:
        files = authors.disguised(files, seed, edits=3)
    result = check(exercise.name, files[exercise.relative_path.as_posix()])
    assert result.status == "pass", report.render(result)
