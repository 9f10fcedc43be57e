"""The manual's example of a new exercise, typed into a copy of the course."""

import functools
import re
import shutil

import pytest

from classroom import write_files
from lenet_labs import paths


@pytest.mark.full
def test_the_manuals_example_is_checked(run, tmp_path):
    course = tmp_path / "a clone's folder #1"
    shutil.copytree(paths.ROOT, course, ignore=shutil.ignore_patterns("build", ".git"))
    manual = (course / "docs" / "exercises.md").read_text()
    steps = re.findall(r"^## \d\. .*?`(\S+)`$.*?^(`{3,4})\w+\n(.*?)^\2$", manual, re.S | re.M)
    assert len(steps) == 4
    for name, _, text in steps:
        (course / name).touch()
        write_files(course, {name: f"{(course / name).read_text()}\n{text}"})

    lab = functools.partial(run, course / "lab", cwd=course, env={"LENET_BACKEND": "sim"})
    lab("check", "row_means")
    solution = (course / steps[1][0]).read_text()
    write_files(course, {"wrong.cu": solution.replace("sum / p", "sum / n")})
    assert "is not divided by p" in lab("check", "row_means", "--file", "wrong.cu", status=1).stdout

    definition = course / steps[2][0]
    definition.write_text(definition.read_text().replace('m.out("means"', 'm.out("mean"'))
    assert "its model has no array `means`" in lab("check", "row_means", status=2).stderr
