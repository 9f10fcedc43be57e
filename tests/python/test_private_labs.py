"""An instructor's own exercises, in a copy of examples/private_lab outside the course."""

import functools
import io
import json
import re
import shutil
import zipfile

import pytest

from classroom import grades, write_files
from lenet_labs import bubblewrap, catalogue, cli, kit, paths, private
from lenet_labs.grading import sandbox as confinement
from lenet_labs.workspace import contents, writing

EXAMPLE = paths.ROOT / "examples" / "private_lab"
SOLUTION = (EXAMPLE / "exercises" / "box_blur.cu").read_text()
ALWAYS_NINE = SOLUTION.replace("sum / count", "sum / 9")
ANSWER = "labs/05_images/exercises/box_blur.cu"


def forget():
    catalogue.private_labs.cache_clear()
    catalogue.labs.cache_clear()


@pytest.fixture
def folder(tmp_path):
    yield shutil.copytree(EXAMPLE, tmp_path / "an instructor's exam #1")
    forget()


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def unpacked(files):
    """With the files inside each zip."""
    found = dict(files)
    for name in (name for name in files if name.endswith(".zip")):
        archive = zipfile.ZipFile(io.BytesIO(files[name]))
        found |= unpacked({f"{name}/{each}": archive.read(each) for each in archive.namelist()})
    return found


def holds_no_solution(files):
    return not any(b"sum += input[r * width + c]" in text for text in unpacked(files).values())


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_workspace_has_the_stub_and_the_same_kit(folder):
    plain = unpacked(contents.generate())
    write_files(folder, {"notes.md": SOLUTION, "exercises/old.cu": SOLUTION})
    write_files(folder, {"definitions/box_blur.cu": SOLUTION, "figures/answer.svg": SOLUTION})
    private.add([folder])
    given = unpacked(contents.generate())
    assert holds_no_solution(given)
    assert b"LAB_TODO();" in given[ANSWER]
    assert {"handouts/05_images.md", "handouts/figures/box_blur.svg"} < given.keys()
    changed = {name for name in plain if plain[name] != given[name]}
    assert changed == {paths.KIT_ARCHIVE, f"{paths.KIT_ARCHIVE}/archive-id"}


def test_files_saved_on_windows_give_the_same_workspace(folder):
    private.add([EXAMPLE])
    clean = contents.generate()
    forget()
    for path in snapshot(folder):
        if path.suffix != ".svg":
            path.write_bytes(path.read_text().replace("\n", "\r\n").encode("utf-16"))
    private.add([folder])
    assert contents.generate() == clean


def test_an_update_without_the_folder_changes_nothing(folder, tmp_path):
    private.add([folder])
    writing.create(tmp_path / "work", [catalogue.find_lab("matrix")])
    write_files(tmp_path / "work", {ANSWER: ALWAYS_NINE})
    before = snapshot(tmp_path / "work")
    forget()
    shutil.rmtree(folder)
    assert writing.update(tmp_path / "work") == writing.Changes()
    assert snapshot(tmp_path / "work") == before


def test_a_correction_reaches_a_student_through_the_handout(folder, tmp_path):
    private.add([folder])
    writing.create(tmp_path / "work", catalogue.private_labs())
    write_files(tmp_path / "work", {ANSWER: ALWAYS_NINE})
    edit(folder / "exercises" / "box_blur.cu", "Box blur:", "Corrected:")
    writing.create(tmp_path / "handout", catalogue.private_labs())
    forget()
    private.add([tmp_path / "handout"])
    assert writing.update(tmp_path / "work").kept == [ANSWER]
    assert (tmp_path / "work" / ANSWER).read_text() == ALWAYS_NINE
    assert "Corrected:" in (tmp_path / "work" / f"{ANSWER}.new").read_text()


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("lab.toml", '"box_blur"', '"conv2d"', "`conv2d` is already an exercise of lab 02_conv"),
        ("lab.toml", '"box_blur"', '"images"', "`images` is already lab 05_images"),
        ("lab.toml", "05_images", "02_images", "`lab2` is already lab 02_conv_subsampling"),
        ("lab.toml", "05_images", "05_matrix", "`matrix` is already lab 01_matrix"),
        ("lab.toml", "05_images", "../images", "must be of the form 05_images"),
        ("lab.toml", '"Images"', "Images", r"lab\.toml: .*line 4"),
        ("lab.toml", 'title = "Images"', "", "the key 'title' is missing"),
        ("lab.toml", "[[exercise]]", "[exercise]", "`exercise` must be one or more tables"),
        ("lab.toml", "hints =", "hint =", "exercise 1: the key `hint` is none of"),
        ("lab.toml", "points = 4", "points = nan", "`points` must be a number"),
        ("lab.toml", "needs = []", 'needs = ["tanh"]', "`tanh`, which is not in this lab"),
        ("lab.toml", "int width", "int", "is not a C function's declaration"),
        ("lab.toml", '"box_blur"', '"blur"', r"exercises/blur\.cu is missing"),
        ("exercises/exercises.hpp", "functions.hpp", "x.hpp", "must have the line"),
        ("exercises/box_blur.cu", "SOLUTION END", "END", "its solution markers must be"),
        ("handout.md", "**Task.**", "// SOLUTION BEGIN", "has a solution's marker"),
        ("handout.md", "box_blur.svg", "lost.svg", "the picture figures/lost.svg is missing"),
        ("handout.md", "figures/box_blur.svg", "exercises/box_blur.cu", "must be an SVG"),
    ],
)
def test_a_broken_folder_is_refused(folder, tmp_path, capsys, file, old, new, message):
    edit(folder / file, old, new)
    assert cli.main(["start", str(tmp_path / "work"), "--exercises", str(folder)]) == 2
    assert re.search(message, capsys.readouterr().err)
    assert not (tmp_path / "work").exists()


def test_a_changed_definition_is_graded_again(folder):
    private.add([folder])
    before = kit.identify()
    edit(folder / "definitions" / "box_blur.cpp", "{4, 5}", "{4, 7}")
    assert kit.identify() != before


def test_the_sandbox_hides_the_folder_even_among_the_systems(sandbox, run, folder, monkeypatch):
    system = [*bubblewrap._system_folders(), folder.parent]
    monkeypatch.setattr(bubblewrap, "_system_folders", lambda: system)
    scratch = write_files(folder.parent / "scratch", {})

    def listing():
        command = ["ls", str(folder)]
        return run(*confinement.confined(command, scratch=scratch, readable=[], sandboxed=True))

    assert "exercises" in listing().stdout
    private.add([folder])
    assert listing().stdout == ""


def test_the_example_is_checked(lab, folder, save):
    assert "box_blur  PASS" in lab("check", "--exercises", folder).stdout
    wrong = ("box_blur", "--file", save(ALWAYS_NINE), "--exercises", folder)
    assert "always divided by 9" in lab("check", *wrong, status=1).stdout


@pytest.mark.full
@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("definitions/box_blur.cpp", "++count;", "++count", "definitions/box_blur.cpp:2"),
        ("definitions/box_blur.cpp", "check::box_blur {", "check::blur {", "box_blur::define"),
        ("definitions/box_blur.cpp", 'out("output"', 'out("out"', "has no array `output`"),
        ("exercises/box_blur.cu", "sum / count", "sum / 9", "this solution does not pass"),
        ("exercises/box_blur.cu", "END\n}\n\n", "END\n(void)sum; }\n", "this file must compile"),
    ],
)
def test_a_lab_that_does_not_work_never_goes_out(lab, folder, tmp_path, file, old, new, message):
    edit(folder / file, old, new)
    for command in (["start"], ["gradescope", "-o"]):
        assert message in lab(*command, tmp_path / "out", "--exercises", folder, status=2).stderr
        assert not (tmp_path / "out").exists()


@pytest.mark.full
def test_a_renamed_lab_is_built_again_and_displaces_no_work(lab, folder, tmp_path):
    lab("start", tmp_path / "work", "--exercises", folder)
    before = snapshot(tmp_path / "work")
    edit(folder / "lab.toml", "05_images", "06_images")
    refusal = lab("start", "--update", tmp_path / "work", "--exercises", folder, status=2).stderr
    assert "has the private lab 05_images" in refusal
    assert snapshot(tmp_path / "work") == before


@pytest.mark.full
def test_from_the_handout_to_the_marks(sandbox, gdb, lab, run, folder, tmp_path):
    untouched = snapshot(folder)
    work, sent = tmp_path / "work", write_files(tmp_path / "class", {})
    lab("start", work, "--lab", 5, "--exercises", folder)
    student = functools.partial(run, work / "lab", cwd=work)
    assert "Lab 5: Images" in student("list").stdout
    assert "TODO" in student("check", status=1).stdout
    assert "one pixel of the output" in student("hint").stdout
    assert "no program to run" in student("run", "images", status=2).stderr
    for name, answer, status in (("Wrong", ALWAYS_NINE, 1), ("Right", SOLUTION, 0)):
        write_files(work, {ANSWER: answer})
        student("check", "box_blur", status=status)
        student("submit", "-o", sent / f"{name}.zip")
    student("view", "box_blur", "--no-open", "-o", "page.html")
    assert re.search("<title>.*box_blur", (work / "page.html").read_text())
    assert "cudaBoxBlur" in student("debug", "box_blur", input="quit\n").stdout
    assert "up to date" in lab("start", "--update", work).stdout

    marking = ("--lab", "images", "--exercises", folder)
    lab("grade", sent, "-o", tmp_path / "marks", *marking)
    marks = {name: row["box_blur"] for name, row in grades(tmp_path / "marks").items()}
    assert marks == {"Right": 4, "Wrong": 0}

    lab("gradescope", "-o", tmp_path / "a.zip", *marking)
    assert holds_no_solution({"a.zip": (tmp_path / "a.zip").read_bytes()})
    assert snapshot(folder) == untouched
    shutil.rmtree(folder)
    zipfile.ZipFile(tmp_path / "a.zip").extractall(tmp_path / "source")
    shutil.copy(tmp_path / "source" / "run_autograder", tmp_path)
    run("sh", tmp_path / "source" / "setup.sh")
    for name, mark in marks.items():
        zipfile.ZipFile(sent / f"{name}.zip").extractall(tmp_path / "submission")
        run("sh", "run_autograder", cwd=tmp_path)
        assert json.loads((tmp_path / "results" / "results.json").read_text())["score"] == mark
