"""The autograder keeps within Gradescope's time and memory, and always writes its results."""

import json
import math
import os
import shutil
import sys
import time
import types
import zipfile
from pathlib import Path

import pytest

from classroom import ADD, ADD_CPU, adding, solutions, write_files, zipped
from lenet_labs import catalogue, checking, paths, prerequisites
from lenet_labs.errors import UserError
from lenet_labs.grading import feedback, gradescope, marking, scheme
from lenet_labs.grading.examiner import OUT_OF_TIME, Examiner
from lenet_labs.grading.feedback import Feedback

EXERCISES = catalogue.exercises()
ON_GPU = catalogue.find_exercise("matrix_add")
FOR_EVER = math.inf


def scheme_of(exercises):
    return scheme.Scheme({each.name: each.points for each in exercises}, partial=0.5, seed=1)


@pytest.fixture
def results_of(tmp_path):
    def grade(contents, exercises, **options):
        upload, output = write_files(tmp_path / "upload", contents), tmp_path / "results.json"
        gradescope.grade(upload, output, scheme_of(exercises), jobs=1, sandboxed=False, **options)
        return json.loads(output.read_text())

    return grade


@pytest.fixture
def clock(monkeypatch):
    """In place of real checks: an answer is the seconds that it needs to pass, on this clock."""
    clock = types.SimpleNamespace(now=0.0, monotonic=lambda: clock.now)

    def examine(self, exercise, text, headers, deadline):
        if text == "trouble":
            return feedback.unchecked("the disk is full")
        is_in_time = clock.now + float(text) <= deadline
        clock.now = clock.now + float(text) if is_in_time else max(clock.now, deadline) + 0.1
        return Feedback("pass", "PASS", estimated_ms=1e-9) if is_in_time else OUT_OF_TIME

    monkeypatch.setattr(marking, "time", clock)
    monkeypatch.setattr(gradescope, "time", clock)
    monkeypatch.setattr(gradescope, "_try_reading", lambda *_: None)
    monkeypatch.setattr(checking, "prepare", lambda *_, **__: None)
    monkeypatch.setattr(Examiner, "try_on_own_file", lambda *_: None)
    monkeypatch.setattr(Examiner, "examine", examine)
    return clock


def padded(first, rest, last=()):
    return [*first, *[rest] * (len(EXERCISES) - len(first) - len(last)), *last]


@pytest.mark.parametrize(
    "seconds",
    [
        padded([], FOR_EVER),
        padded([], FOR_EVER, [5]),
        padded([5], FOR_EVER),
        padded([40, 100], 3),
        padded([40], 1, [FOR_EVER] * 6),
        padded([FOR_EVER] * 6, 1, [40]),
    ],
    ids=["endless", "quick last", "quick first", "slow", "slow first", "slow last"],
)
def test_endless_answers_cost_the_others_nothing(clock, results_of, seconds):
    answers = {each.path.name: str(n) for each, n in zip(EXERCISES, seconds, strict=True)}
    results = results_of(answers, EXERCISES)
    assert clock.now < 570
    for test, needed in zip(results["tests"], seconds, strict=True):
        assert test["score"] == (0 if needed == FOR_EVER else test["max_score"])
        assert ("not enough time" in test["output"]) == (needed == FOR_EVER)
    assert ("no points yet" in results["output"]) == (FOR_EVER in seconds)


def test_a_failure_of_the_grader_keeps_the_other_marks(clock, results_of, tmp_path):
    with pytest.raises(UserError, match="the disk is full"):
        results_of({ADD_CPU.path.name: "trouble", ON_GPU.path.name: "1"}, [ADD_CPU, ON_GPU])
    results = json.loads((tmp_path / "results.json").read_text())
    assert (results["score"], ADD_CPU.name in results["output"]) == (ON_GPU.points, True)


@pytest.fixture(scope="module")
def examiner():
    toolchain = checking.prepare([catalogue.lab_of(ADD_CPU)], "sim", timed=True)
    examiner = Examiner(toolchain, 1, sandboxed=False)
    examiner.try_on_own_file(ADD_CPU)
    return examiner


def test_a_deadline_stops_both_of_a_checks_compilers(examiner, tmp_path):
    os.mkfifo(tmp_path / "silent")
    start = time.monotonic()
    assert examiner.examine(ON_GPU, f'#include "{tmp_path}/silent"', (), start + 0.5) is OUT_OF_TIME
    assert time.monotonic() - start < 15


def test_a_process_that_an_answer_leaves_behind_is_ended(examiner, tmp_path):
    stays = "if (int child = fork())"
    stays += f' fprintf(fopen("{tmp_path}/left", "w"), "%d", child), fflush(0);'
    stays += " else sleep(60), _exit(0);"
    assert examiner.examine(ADD_CPU, adding(stays + ADD, "unistd.h")).status == "pass"
    time.sleep(0.2)
    assert not Path("/proc", (tmp_path / "left").read_text(), "cwd").exists()


def test_an_upload_that_would_fill_the_memory_gets_a_message(results_of):
    text = "😀" + "x" * 1_000_000  # Python then keeps four bytes for each character
    headers = {f"{number}.h": text for number in range(5)}
    includes = "".join(f'#include "{name}"\n' for name in headers)
    upload = zipped(headers | {each.path.name: includes for each in EXERCISES})
    results = results_of({"work.zip": upload}, EXERCISES)
    assert (results["score"], "too large" in results["output"]) == (0, True)


def test_the_script_leaves_results_if_the_grader_dies(run, tmp_path):
    write_files(tmp_path / "source", {"options.txt": "--seed=1", "course/lab": "kill -9 $$"})
    script = (paths.PACKAGE / "grading" / "autograder" / "run_autograder").read_text()
    run("sh", write_files(tmp_path, {"run_autograder": script}) / "run_autograder")
    assert json.loads((tmp_path / "results" / "results.json").read_text())["score"] == 0


def test_a_compiler_of_one_version_is_installed_by_its_own_name(run):
    code = "from lenet_labs import prerequisites; print(prerequisites.COMPILER.package)"
    for compiler, package in (("g++-12", "g++-12"), ("c++", "g++")):
        done = run(sys.executable, "-c", code, cwd=paths.ROOT / "tools", env={"CXX": compiler})
        assert done.stdout.strip() == package


@pytest.mark.full
def test_the_estimates_are_grades_own_where_the_usual_compiler_is_older(lab, run, tmp_path):
    """On Ubuntu 22.04 it is g++ 11, with which this solution seems 1.4 times as fast."""
    usual_version = run(prerequisites.COMPILER.name, "-dumpversion").stdout.strip()
    if usual_version != "12" or not shutil.which("g++-11"):
        pytest.skip("needs g++ 12 as the usual compiler, and g++-11 beside it")
    (tmp_path / "bin").mkdir()
    for name in ("c++", "g++"):
        (tmp_path / "bin" / name).symlink_to(shutil.which("g++-11"))
    older = {"PATH": f"{tmp_path / 'bin'}:{os.environ['PATH']}", "CXX": None}
    solution = solutions([catalogue.find_exercise("matrix_mult_registers")])
    upload = write_files(tmp_path / "submission", solution)

    lab("gradescope", "--lab", "matrix", "-o", tmp_path / "a.zip")
    zipfile.ZipFile(tmp_path / "a.zip").extractall(tmp_path / "source")
    run("sh", tmp_path / "source" / "setup.sh", env=older)
    run("sh", tmp_path / "source" / "run_autograder", env=older)
    here = tmp_path / "here.json"
    lab("grade", upload, "--lab", "matrix", "--no-sandbox", "--gradescope", "-o", here)
    assert "Estimate for" in here.read_text()
    assert (tmp_path / "results" / "results.json").read_text() == here.read_text()


def test_it_imports_only_the_libraries_that_it_installs(run):
    code = "import sys, lenet_labs.commands.autograde; print(*sys.modules)"
    imported = set(run(sys.executable, "-c", code, cwd=paths.ROOT / "tools").stdout.split())
    libraries = {need.name for each in prerequisites.FOR_COMMAND.values() for need in each}
    assert imported & libraries <= {need.name for need in prerequisites.FOR_COMMAND["autograde"]}
