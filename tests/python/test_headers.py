"""A student's own headers are checked, watched, submitted and graded with their exercises."""

import functools
import json
import subprocess
import zipfile
from pathlib import Path

import pytest

import classroom
from classroom import ADD, ADD_CPU, grades, write_files
from lenet_labs import answers, catalogue
from lenet_labs.workspace import writing

FOLDER = ADD_CPU.relative_path.parent
CALL = "add(M1, M2, Mout, n, p);"
LOOP = f"void add(float* M1, float* M2, float* Mout, int n, int p) {{ {ADD} }}"
ANSWER = {
    f"{ADD_CPU.relative_path}": '#include "mine.h"\n' + classroom.adding(CALL),
    f"{FOLDER}/mine.h": '#pragma once\n#include "../../shared/loop.cuh"\n',
    "labs/shared/loop.cuh": LOOP,
}


@pytest.fixture
def workspace(tmp_path):
    writing.create(tmp_path / "work")
    return write_files(tmp_path / "work", ANSWER)


@pytest.fixture
def student(run, workspace):
    return functools.partial(run, workspace / "lab", cwd=workspace)


def status(student):
    listed = json.loads(student("list", "--json").stdout)["exercises"]
    return next(each["status"] for each in listed if each["name"] == ADD_CPU.name)


def test_a_change_to_a_header_is_a_change_to_the_answer(student, workspace):
    student("check", ADD_CPU.name)
    assert status(student) == "pass"
    (workspace / "labs/shared/loop.cuh").write_text("\n// é\nvoid add(;", encoding="utf-16")
    assert status(student) == "edited"
    assert "in loop.cuh, line 3: " in student("check", ADD_CPU.name, status=1).stdout


def test_watch_sees_a_header_saved(student, workspace):
    command = [workspace / "lab", "watch", ADD_CPU.name]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as watch:
        waits = (line for line in watch.stderr if b"Waiting" in line)
        next(waits)
        write_files(workspace, {"labs/shared/loop.cuh": "#error"})
        next(waits)
        watch.terminate()
    assert status(student) == "build-error"


def test_what_is_submitted_earns_the_marks(sandbox, lab, student, workspace, tmp_path):
    write_files(workspace, {f"{FOLDER}/unused.h": ""})
    student("submit")
    packed = set(zipfile.ZipFile(workspace / "submission.zip").namelist())
    assert packed >= set(ANSWER) and f"{FOLDER}/unused.h" not in packed

    wrong = ANSWER | {"labs/shared/loop.cuh": LOOP.replace("+ M2", "- M2")}
    flat = {Path(name).name: text for name, text in ANSWER.items()}
    students = {"Zipped": ANSWER, "Wrong": wrong, "Flat": flat}
    lab("grade", classroom.as_folder(tmp_path / "class", students), "-o", tmp_path / "out")
    marks = {name: row["total"] for name, row in grades(tmp_path / "out").items()}
    assert marks == {"Zipped": ADD_CPU.points, "Wrong": 0, "Flat": ADD_CPU.points}


def test_submit_warns_of_a_changed_exercises_hpp(student, workspace):
    assert "exercises.hpp" not in student("submit").stderr
    with (workspace / catalogue.lab_of(ADD_CPU).header).open("a") as header:
        header.write("int mine();\n")
    assert "the grader uses the course's own" in student("submit").stderr


def test_headers_are_never_looked_for_outside_the_workspace():
    asked = []
    text = '#include "/etc/a.h"\n#include "../../../../b.h"\n#include "../../../c.h"\n'
    answers.gather(ADD_CPU, Path("/work") / ADD_CPU.relative_path, text, asked.append)
    assert asked == [Path("/work/c.h")]


def test_headers_that_include_without_end_are_cut_off():
    parts = answers.gather(ADD_CPU, Path("a.cu"), '#include "x/a.h"', lambda _: '#include "x/a.h"')
    assert len(parts) == 1 + answers.MAX_HEADERS
