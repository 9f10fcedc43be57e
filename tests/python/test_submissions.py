"""Finding the students in what a platform gives, and the exercises in what a student sent."""

import contextlib
import random
import unicodedata
import zipfile
from pathlib import PurePosixPath

import pytest

import classroom
from classroom import write_files, zipped
from lenet_labs import catalogue
from lenet_labs.errors import UserError
from lenet_labs.grading import reports, roster, submission, walk

CONV = "labs/02_conv_subsampling/exercises/conv2d.cu"


def read_class(path):
    with roster.students_in(path, path / "grades") as students:
        return {
            each.name: submission.collect(each.uploads, catalogue.exercises()) for each in students
        }


def texts(path):
    return {
        name: {exercise: source.text for exercise, source in sent.sources.items()}
        for name, sent in read_class(path).items()
    }


@pytest.fixture
def sent(tmp_path):
    """What is found among one student's files."""

    def collect(contents):
        write_files(tmp_path / "Ada", contents)
        return read_class(tmp_path)["Ada"]

    return collect


@pytest.mark.parametrize("form", [classroom.as_folder, classroom.as_moodle, classroom.as_canvas])
def test_each_form_gives_the_same_class(tmp_path, form):
    names = ["Zoé d'Été", "van_der Berg", "王 芳", "R2 D2"]
    students = {name: {CONV: name, "notes.txt": ""} for name in names} | {"Nobody": {}}
    expected = {name: {"conv2d": name} for name in names} | {"Nobody": {}}
    assert texts(form(tmp_path / "class.zip", students)) == expected


@pytest.mark.parametrize(
    "path",
    [
        "conv2d.cu",
        "TP 2/Conv2D.CU",
        "a/b/c/conv2d (1).cu",
        "conv2d-1.cu",
        "conv2d.cu.txt",
        "conv2d-1-1.cu",
        "conv2d-0b9c1d2e-1111-4a2b-8c3d-0123456789ab.cu",
    ],
)
def test_an_exercise_is_found_however_it_is_named(sent, path):
    found = sent({path: "// é\r\n".encode("latin-1")})
    assert found.sources == {"conv2d": (path, "// é\n", ())}
    assert found.notes == []


def test_clutter_and_identical_copies_raise_no_doubt(sent):
    clutter = ("build/conv2d.cu", "__MACOSX/conv2d.cu", "._conv2d.cu", ".lab/conv2d.cu")
    found = sent({CONV: "mine", "old/conv2d.cu": "mine"} | dict.fromkeys(clutter, "other"))
    assert (found.sources["conv2d"].text, found.notes) == ("mine", [])


@pytest.mark.parametrize(
    "contents",
    [
        {CONV: "taken", "conv2d.cu": "other"},
        {CONV: "LAB_TODO();", "mine/conv2d.cu": "taken"},
        {"conv2d.cu": "other", "conv2d-1.cu": "taken"},
        {"conv2d.cu": "taken", "conv2d copy.cu": "other"},
    ],
)
def test_an_ambiguous_choice_is_reported(sent, contents):
    found = sent(contents)
    assert found.sources["conv2d"].text == "taken"
    assert all(path in found.notes[0] for path in contents)


def test_namesakes_stay_apart_and_the_latest_file_counts(tmp_path):
    entries = {
        "Li Wei_11_assignsubmission_file_/conv2d.cu": "first",
        "Li Wei_12_assignsubmission_file/conv2d.cu": "second",
        "Li Wei_12_assignsubmission_onlinetext/onlinetext.html": "",
        "doejo_5_99_conv2d.cu": "early",
        "doejo_LATE_5_100_conv2d-1.cu": "late",
    }
    write_files(tmp_path, {"download.zip": zipped(entries)})
    found = {name: each["conv2d"] for name, each in texts(tmp_path).items()}
    assert found == {"Li Wei (11)": "first", "Li Wei (12)": "second", "doejo": "late"}


def test_a_zipped_folder_of_students_and_a_single_submission(tmp_path):
    decomposed = unicodedata.normalize("NFD", "Zoé")
    whole = zipped({f"class/{decomposed}/conv2d.cu": "z", "class\\Bo\\conv2d.cu": "b"})
    write_files(tmp_path, {"class.zip": whole, "Ada.zip": zipped({CONV: "a", "REPORT.md": ""})})
    assert texts(tmp_path / "class.zip") == {"Bo": {"conv2d": "b"}, "Zoé": {"conv2d": "z"}}
    assert texts(tmp_path / "Ada.zip") == {"Ada": {"conv2d": "a"}}


def test_a_zip_of_one_students_folder(tmp_path):
    write_files(tmp_path, {"class.zip": zipped({"Ada/conv2d.cu": "c", "Ada/tanh.cu": "t"})})
    assert texts(tmp_path / "class.zip") == {"Ada": {"conv2d": "c", "tanh": "t"}}


@pytest.mark.parametrize("names", [("tp_25_1_ada", "tp_25_1_bo"), ("tp_25_01_ada", "tp_25_02_bo")])
def test_names_that_only_look_like_canvas_stay_apart(tmp_path, names):
    write_files(tmp_path, {f"{name}.zip": zipped({CONV: name}) for name in names})
    assert texts(tmp_path) == {name: {"conv2d": name} for name in names}


def test_links_are_not_followed(tmp_path):
    write_files(tmp_path, {"private/conv2d.cu": "solution"})
    student = write_files(tmp_path / "class" / "Ada", {})
    (student / "conv2d.cu").symlink_to(tmp_path / "private" / "conv2d.cu")
    (student / "more").symlink_to(tmp_path / "private")
    found = read_class(tmp_path / "class")["Ada"]
    assert found.sources == {}
    assert "conv2d.cu is a link" in found.notes[0]


def test_an_archive_writes_nothing(sent, tmp_path):
    found = sent({"tp.zip": zipped({"../../conv2d.cu": "up", f"{tmp_path}/tanh.cu": "absolute"})})
    assert set(found.sources) == {"conv2d", "tanh"}
    assert [path.name for path in tmp_path.rglob("*")] == ["Ada", "tp.zip"]


def test_limits_cost_only_the_file_that_breaks_them(sent):
    nested = {"tanh.cu": "deep"}
    for _ in range(walk.MAX_ARCHIVE_NESTING + 1):
        nested = {"inner.zip": zipped(nested)}
    bomb = zipped({"mean_pool.cu": " " * (submission.MAX_TEXT_BYTES + 1)})
    found = sent({CONV: "fine", "bomb.zip": bomb, "cut.zip": bomb[:-30], "tp.rar": "", **nested})
    assert set(found.sources) == {"conv2d"}
    for cause in ("inside 4 other archives", "larger than 1 MB", "is damaged", "but not a zip"):
        assert cause in " ".join(found.notes)


def test_the_report_brings_its_pictures_only(sent):
    text = "![a](<plots/my sweep.png>) ![b](../secret.png) ![c](http://localhost/c.png)"
    found = sent({"tp/REPORT.md": text, "tp/plots/my sweep.png": b"PNG", "secret.png": b"no"})
    assert found.report.text == text
    assert found.report.pictures == {PurePosixPath("plots/my sweep.png"): b"PNG"}


@pytest.mark.parametrize(
    "text",
    ["|a" * 3000 + "\n" + "|-" * 3000 + "\nb" * 3000, f"[a]: {'b' * 9000}\n" + "[a] " * 999],
    ids=["table", "references"],
)
def test_a_small_report_cannot_make_a_huge_page(text):
    assert len(reports.Report(text=text).html()) < 2 * len(text)


def test_a_mutated_archive_is_read_or_refused(tmp_path):
    whole = classroom.as_moodle(tmp_path / "a.zip", {"Ada": {CONV: "x" * 99}}).read_bytes()
    generator = random.Random(1)
    read = 0
    for _ in range(300):
        mutated = bytearray(whole)
        for _ in range(generator.randint(1, 3)):
            mutated[generator.randrange(len(whole))] = generator.randrange(256)
        (tmp_path / "a.zip").write_bytes(mutated)
        with contextlib.suppress(UserError):
            read += len(read_class(tmp_path / "a.zip"))
    assert 0 < read < 300


def test_a_method_with_no_bound_on_memory_is_refused(sent, tmp_path):
    with zipfile.ZipFile(write_files(tmp_path / "Ada", {}) / "tp.zip", "w") as archive:
        archive.writestr("conv2d.cu", "text", zipfile.ZIP_BZIP2)
    assert "other than deflate" in sent({}).notes[0]
