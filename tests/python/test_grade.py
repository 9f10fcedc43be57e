"""./lab grade and ./lab gradescope, from submissions to marks and pages."""

import json
import os
import re
import shutil
import signal
import subprocess
import zipfile

import pytest

import classroom
from classroom import ADD_CPU, TROUBLE, grades, solutions, write_files
from lenet_labs import catalogue, paths
from lenet_labs.grading import spreadsheet
from lenet_labs.workspace import contents
from solutions import edited

ADD = catalogue.find_exercise("matrix_add")
CONV = catalogue.find_exercise("conv2d")
MARKUP = "=1+1 <img src=x onerror=alert(1)>"
REPORT = "# Answers\n\n<script>alert(1)</script> [a](javascript:alert(1)) ![plot](plot.png)"


def changed(exercise, old, new):
    return {exercise.relative_path.as_posix(): edited(exercise.name, (old, new))}


def square_only():
    """Right at lab 2's own size, which is square."""
    return changed(CONV, "(row + i) * width", "(row + i) * height")


@pytest.fixture(scope="module")
def small_class(tmp_path_factory):
    picture = (paths.ASSETS / "digits" / "0.png").read_bytes()
    students = {
        "Zoé": solutions([ADD_CPU, CONV]) | {"REPORT.md": REPORT, "plot.png": picture},
        "Square": solutions([ADD_CPU]) | square_only(),
        MARKUP: {"matrix_add_cpu.cu": classroom.adding('puts("<script>alert(1)</script>");')},
        "Unguarded": changed(ADD, "if (row >= n || col >= p) return;", ""),
        "Empty": {},
    }
    return classroom.as_folder(tmp_path_factory.mktemp("the class"), students)


@pytest.fixture(scope="module")
def graded(sandbox, lab, small_class):
    lab("grade", small_class, "-o", small_class / "grades")
    return small_class / "grades"


def test_the_marks(graded):
    marks = grades(graded)
    assert list(marks["Zoé"]) == [*(each.name for each in catalogue.exercises()), "total"]
    assert {name: row["total"] for name, row in marks.items()} == {
        "Zoé": ADD_CPU.points + CONV.points,
        "Square": ADD_CPU.points + CONV.points / 2,
        f"'{MARKUP}": 0,
        "Unguarded": marks["Unguarded"]["matrix_add"],
        "Empty": 0,
    }
    assert marks["Unguarded"]["matrix_add"] < ADD.points


def test_grading_again_checks_only_what_changed(lab, graded, small_class, tmp_path):
    again = shutil.copytree(small_class, tmp_path / "class")
    write_files(again, {"Late/conv2d.cu": "", "points.toml": "\ufeffconv2d = 10\r\n"})
    options = (
        "--lab",
        "2",
        "--track",
        "core",
        "--partial",
        "0.25",
        "--points",
        again / "points.toml",
    )
    assert "6 students, 1 new file" in lab("grade", again, "-o", again / "grades", *options).stderr
    marks = grades(again / "grades")
    assert (marks["Zoé"]["total"], marks["Square"]["total"], marks["Late"]["total"]) == (10, 2.5, 0)
    assert "conv2d_tiled" not in marks["Zoé"] and "matrix_add" not in marks["Zoé"]


def test_a_page_has_the_matrices_and_the_diagnosis_beside_its_line(graded):
    passed = (graded / "students" / "Zoé.html").read_text()
    for caption in ("input: kernels", "expected", "obtained", "difference"):
        assert re.search(f"<caption>[^<]*{caption}", passed)
    assert 'src="data:image/png;base64,' in passed
    failed = (graded / "students" / "Unguarded.html").read_text()
    assert re.search(r'blamed">.*M1\[cell\].*\n.*class="remark error"', failed)


def test_what_students_wrote_stays_text(graded):
    pages = "".join(page.read_text() for page in graded.rglob("*.html"))
    assert not re.search('<script|<img src=x|href="javascript', pages)
    assert "&lt;script&gt;" in pages and "&lt;img src=x" in pages
    assert str(graded.parent) not in pages


def test_chromium_loads_and_prints_the_pages(run, graded, tmp_path):
    if not shutil.which("chromium"):
        pytest.skip("chromium is not installed")
    chromium = ["chromium", "--headless", "--no-sandbox", f"--user-data-dir={tmp_path}"]
    chromium += ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
    assert "Pass rates" in run(*chromium, "--dump-dom", (graded / "index.html").as_uri()).stdout
    run(*chromium, f"--print-to-pdf={tmp_path}/a.pdf", (graded / "students/Zoé.html").as_uri())
    assert b"/Subtype /Image" in (tmp_path / "a.pdf").read_bytes()


def test_with_no_sandbox_it_stops_and_says_so(lab, small_class, tmp_path):
    write_files(tmp_path, {"bwrap": "#!/bin/sh\necho no namespaces >&2; exit 1"})
    (tmp_path / "bwrap").chmod(0o755)
    broken = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    message = lab("grade", small_class, "-o", tmp_path / "out", env=broken, status=2).stderr
    assert "no namespaces" in message and "--no-sandbox" in message
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    "option", ["--points=conv2d=-1", "--points=cnv=1", "--partial=nan", "--lab=9"]
)
def test_a_bad_scheme_is_refused(lab, tmp_path, option):
    assert (
        len(lab("grade", tmp_path, "-o", tmp_path / "out", option, status=2).stderr.split("\n"))
        == 2
    )


def test_the_csv_for_a_decimal_comma():
    written = spreadsheet.as_csv([["É; F", 0.1, 0.1 + 0.2, None, -1.5]], decimal_comma=True)
    assert written == '\ufeff"É; F";0,1;0,3;;-1,5\r\n'.encode()


def test_the_autograder_holds_no_solution(lab, tmp_path):
    lab("gradescope", "-o", tmp_path / "a.zip")
    archive = zipfile.ZipFile(tmp_path / "a.zip")
    assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
    assert b"LAB_TODO" in archive.read(f"course/{CONV.relative_path}")
    assert not [name for name in archive.namelist() if b"SOLUTION BEGIN" in archive.read(name)]
    assert archive.read(f"course/{paths.KIT_ARCHIVE}") == contents.generate()[paths.KIT_ARCHIVE]


@pytest.mark.full
def test_the_autograder_gives_the_same_marks(lab, run, graded, small_class, tmp_path):
    lab("gradescope", "-o", tmp_path / "a.zip")
    zipfile.ZipFile(tmp_path / "a.zip").extractall(tmp_path / "source")
    shutil.copy(tmp_path / "source" / "run_autograder", tmp_path)
    run("sh", tmp_path / "source" / "setup.sh")
    write_files(tmp_path / "submission", solutions([ADD_CPU]) | square_only())
    run("sh", "run_autograder", cwd=tmp_path)
    results = json.loads((tmp_path / "results" / "results.json").read_text())
    marks = {test["name"]: test["score"] for test in results["tests"]}
    assert marks | {"total": results["score"]} == grades(graded)["Square"]


@pytest.mark.full
def test_a_class_of_thirty_gets_the_same_marks_each_way(sandbox, lab, tmp_path):
    complete = solutions(catalogue.exercises())
    full_marks = {each.name: each.points for each in catalogue.exercises()}
    students = {f"Élève {letter}": complete for letter in "ABCDEFGHIJKLMNOPQRST"}
    expected = dict.fromkeys(students, full_marks)
    for name, answer in TROUBLE.items():
        students[name] = complete | {ADD_CPU.relative_path.as_posix(): answer}
        expected[name] = full_marks | {ADD_CPU.name: 0}
    students |= {"Square": complete | square_only(), "Empty": {}}
    expected |= {
        "Square": full_marks | {"conv2d": CONV.points / 2},
        "Empty": dict.fromkeys(full_marks, 0),
    }
    expected = {name: row | {"total": sum(row.values())} for name, row in expected.items()}
    assert len(expected) == 30

    for form in (classroom.as_folder, classroom.as_moodle, classroom.as_canvas):
        output = tmp_path / f"{form.__name__} grades"
        lab("grade", form(tmp_path / form.__name__, students), "-o", output)
        assert grades(output) == expected


@pytest.mark.full
def test_an_interrupted_grading_goes_on_where_it_was(sandbox, lab, tmp_path):
    exercises = catalogue.select("matrix")
    command = ["grade", classroom.as_folder(tmp_path / "class", {"Ada": solutions(exercises)})]
    command += ["-o", tmp_path / "out"]
    with subprocess.Popen(
        [paths.LAB, *command], stderr=subprocess.PIPE, start_new_session=True
    ) as first:
        next(line for line in first.stderr if b"Checking: 2" in line)
        os.killpg(first.pid, signal.SIGINT)
        first.communicate()
    assert first.returncode == 130
    assert 0 < int(re.search(r"(\d+) new file", lab(*command).stderr)[1]) <= len(exercises) - 2
    assert grades(tmp_path / "out")["Ada"]["total"] == sum(each.points for each in exercises)
