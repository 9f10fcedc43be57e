"""A student's workspace: what it holds, how it is updated, and the commands used in it."""

import functools
import io
import json
import re
import shutil
import subprocess
import zipfile

import pytest

from lenet_labs import catalogue, files, paths
from lenet_labs.errors import UserError
from lenet_labs.workspace import contents, stubs, writing

EXERCISES = pytest.mark.parametrize("exercise", catalogue.exercises(), ids=lambda each: each.name)
CONV = catalogue.find_exercise("conv2d")


@pytest.fixture(scope="module")
def generated():
    return contents.generate()


@pytest.fixture(scope="module")
def archived(generated):
    archive = zipfile.ZipFile(io.BytesIO(generated[paths.KIT_ARCHIVE]))
    return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture
def workspace(tmp_path):
    writing.create(tmp_path / "my labs")
    return tmp_path / "my labs"


@pytest.fixture
def student(run, workspace):
    """Runs the workspace's own ./lab."""
    return functools.partial(run, workspace / "lab", cwd=workspace)


@pytest.mark.parametrize(
    ("opening", "calls_todo"),
    [
        ("void launch(float* m) {", True),
        ("void launch() {\n  for (int i = 0; i < n; ++i) {", True),
        ('// __global__ {\nvoid launch() { puts("__device__ }");', True),
        ("__global__ void kernel() {}\nvoid launch() {", True),
        ("namespace {\n__global__ void kernel() {\n  if (a) {", False),
        ("template <int N>\n__device__ float f(float x) {", False),
        ("void earlier() {}", False),
        ("namespace {", False),
    ],
)
def test_only_a_host_function_calls_lab_todo(opening, calls_todo):
    block = "  // SOLUTION BEGIN: add\n  secret();\n  // STUB: return 0;\n  // SOLUTION END\n"
    todo = "  // TODO: add\n" + "  LAB_TODO();\n" * calls_todo + "  return 0;\n"
    assert stubs.make_stub(f"{opening}\n{block}}}", "f.cu") == f"{opening}\n{todo}}}"


@pytest.mark.parametrize(
    "lines",
    [["BEGIN"], ["END"], ["BEGIN", "BEGIN", "END"], ["END", "BEGIN"], ["BEGIN", "END", "END"]],
)
def test_unpaired_markers_are_refused(lines):
    with pytest.raises(UserError, match=r"f\.cu: its solution markers"):
        stubs.make_stub("".join(f"// SOLUTION {word}\nsecret();\n" for word in lines), "f.cu")


@pytest.mark.parametrize(
    ("begin", "end"),
    [
        ("// Solution begin", "// Solution end"),
        ("// SOLUTON BEGIN: add", "// SOLUTON END"),
        ("//SOLUTION_BEGIN", "//SOLUTION_END"),
        ("/* BEGIN SOLUTION */", "/* END SOLUTION */"),
        ("// --- solution start ---", "// ---"),
        ("// SOLUTION BEGIN", "// SOLUTION EDN"),
    ],
)
def test_a_misspelt_marker_is_refused_beside_a_good_one(begin, end):
    good = "// SOLUTION BEGIN\nsecret();\n// SOLUTION END\n"
    for source in (f"{good}{begin}\nsecret();\n{end}\n", f"{begin}\nsecret();\n{end}\n{good}"):
        with pytest.raises(UserError, match=r"f\.cu: its solution markers"):
            stubs.make_stub(source, "f.cu")


def test_an_exercise_with_no_marker_is_refused():
    with pytest.raises(UserError, match="its solution markers"):
        stubs.make_stub("void launch() { secret(); }", "f.cu")


def test_start_copies_only_what_it_knows(run, generated, tmp_path):
    course = tmp_path / "course"
    shutil.copytree(paths.ROOT, course, ignore=shutil.ignore_patterns("build", ".git", "tests"))
    for folder in (CONV.relative_path.parent, "labs", "common/check", "handouts", "examples"):
        for name in ("conv2d.txt", "conv2d_old.cu", "conv2d.md"):
            shutil.copy(CONV.path, course / folder / name)
    run(course / "lab", "start", tmp_path / "work")
    written = {path for path in (tmp_path / "work").rglob("*") if path.is_file()}
    assert len(written) == len([*generated, paths.WORKSPACE_MARKER, "compile_commands.json"])
    assert (tmp_path / "work" / paths.KIT_ARCHIVE).read_bytes() == generated[paths.KIT_ARCHIVE]

    shutil.copy(CONV.path, course / "common" / "check" / "conv2d.cpp")
    refused = run(course / "lab", "start", tmp_path / "other", status=2)
    assert "common/check/conv2d.cpp has a solution's marker" in refused.stderr
    assert not (tmp_path / "other").exists()


def test_a_workspace_shows_little_source(generated):
    source = [text for name, text in generated.items() if re.search(r"\.(cu|h|py|cpp)|^lab$", name)]
    assert sum(text.count(b"\n") for text in source) <= 3000


def test_labs_are_released_one_at_a_time(lab, run, tmp_path):
    def given():
        listed = json.loads(run(tmp_path / "lab", "list", "--json").stdout)["exercises"]
        assert {each["lab"] for each in listed} == {each.name for each in tmp_path.glob("labs/*")}
        return sorted(each.name for each in tmp_path.glob("handouts/*.md"))

    assert (
        f"{len(catalogue.select('matrix'))} exercises"
        in lab("start", tmp_path, "--lab", "matrix").stdout
    )
    assert given() == ["00_setup.md", "01_matrix.md"]
    assert "up to date" in lab("start", tmp_path, "--update").stdout
    assert "choose from" in lab("start", tmp_path, "--update", "--lab", "9", status=2).stderr
    lab("start", tmp_path, "--update", "--lab", "2")
    assert given() == ["00_setup.md", "01_matrix.md", "02_conv_subsampling.md"]


@EXERCISES
def test_no_solution_reaches_the_workspace(generated, archived, exercise):
    everything = re.sub(rb"\s+", b"", b"".join([*generated.values(), *archived.values()]))
    stub = generated[exercise.relative_path.as_posix()].decode()
    blocks = stubs.solution_blocks(files.read_text(exercise.path))
    assert stub.count("// TODO:") == len(blocks) > 0
    assert not any(block in stub for block in blocks)
    assert re.sub(r"\s+", "", max(blocks, key=len)).encode() not in everything


@EXERCISES
def test_each_exercise_has_hints(exercise):
    assert len(set(exercise.hints)) >= 2


def test_the_instructors_parts_stay_behind(generated, archived):
    secret = re.compile("^tests/|^instructor/|/fused/")
    assert not [name for name in generated | archived if secret.search(name)]
    # The blank report, which every workspace shows anyway, tells `submit` what a student wrote.
    course_text = [name for name in archived if re.search(r"/exercises/.*\.cu|^handouts/", name)]
    assert course_text == [contents.REPORT]
    assert not [name for name, content in generated.items() if b"SOLUTION BEGIN" in content]
    assert "common/reference/layers.hpp" in generated


def test_the_workspaces_links_lead_somewhere(workspace):
    for page in workspace.rglob("*.md"):
        prose = re.sub(r"(?s)```.*?```|`[^`]*`|<!--.*?-->", "", page.read_text())
        for link in re.findall(r"\]\(([^):#]+)[)#]", prose):
            assert (page.parent / link).exists(), f"{page.name} links to {link}"


def test_each_command_of_a_workspace_loads(student):
    commands = re.findall(r"^  (\w+)", student().stdout, re.MULTILINE)
    assert {"check", "watch", "run", "plot", "import"} <= set(commands)
    assert not {"start", "grade", "test"} & set(commands)
    for command in commands:
        student(command, "--help")


def test_start_never_overwrites(lab, workspace, tmp_path):
    assert "--update" in lab("start", workspace, status=2).stderr
    assert "is not empty" in lab("start", tmp_path, status=2).stderr
    assert "is not a workspace" in lab("start", tmp_path, "--update", status=2).stderr
    assert "up to date" in lab("start", workspace, "--update").stdout


def test_update_keeps_the_students_work(workspace, generated, monkeypatch):
    both, only_ours, only_theirs = (
        each.relative_path.as_posix() for each in catalogue.exercises()[:3]
    )
    for name in (both, only_theirs):
        (workspace / name).write_text("mine")
    (workspace / only_ours).write_bytes(generated[only_ours].replace(b"\n", b"\r\n"))
    later = generated | {both: b"fixed", only_ours: b"fixed", "handouts/new.md": b"new"}
    del later["LICENSE"]
    monkeypatch.setattr(contents, "generate", lambda _: later)

    assert writing.update(workspace) == writing.Changes(
        written=[only_ours, "handouts/new.md"], removed=["LICENSE"], kept=[both]
    )
    texts = [
        (workspace / name).read_text() for name in (both, only_theirs, f"{both}.new", only_ours)
    ]
    assert texts == ["mine", "mine", "fixed", "fixed"]
    assert writing.update(workspace) == writing.Changes()


def test_hints_come_one_at_a_time(student):
    total = len(CONV.hints)
    for asked in range(1, total + 2):
        assert student("hint", "conv2d").stdout.count("conv2d, hint ") == min(asked, total)


def test_reset_keeps_every_earlier_version(student, workspace, generated):
    path = workspace / CONV.relative_path
    for attempt in ("first", "second"):
        path.write_text(attempt)
        student("reset", path)
    assert path.read_bytes() == generated[CONV.relative_path.as_posix()]
    assert sorted(copy.read_text() for copy in workspace.glob(".lab/backups/*")) == [
        "first",
        "second",
    ]


def test_submit_packs_the_exercises_and_the_report(student, workspace):
    assert "none of your answers" in student("submit").stderr
    (workspace / "REPORT.md").write_text("![](sizes.png) ![](lost.png)")
    (workspace / "sizes.png").write_bytes(b"PNG")
    assert "lost.png is missing" in student("submit").stderr
    expected = {each.relative_path.as_posix() for each in catalogue.exercises()}
    packed = zipfile.ZipFile(workspace / "submission.zip").namelist()
    assert sorted(packed) == sorted(expected | {"REPORT.md", "sizes.png"})

    (workspace / "REPORT.md").write_text("See the PDF.")
    (workspace / "README.md").write_text('<img src="sizes.png">')
    (workspace / "TP 1.pdf").write_text("%PDF")
    student("submit")
    packed = zipfile.ZipFile(workspace / "submission.zip").namelist()
    assert set(packed) - expected == {"REPORT.md", "README.md", "sizes.png", "TP 1.pdf"}


def test_a_submission_with_the_course_is_a_workspace(run, student, workspace, tmp_path):
    student("submit", "--with-course")
    zipfile.ZipFile(workspace / "submission.zip").extractall(tmp_path / "colab")
    assert "a workspace in" in run("sh", tmp_path / "colab" / "lab", "doctor").stdout


def test_editors_get_an_entry_for_each_exercise(workspace):
    listed = {entry["file"] for entry in files.read_json(workspace / "compile_commands.json")}
    assert {str(workspace / each.relative_path) for each in catalogue.exercises()} <= listed


def test_a_student_goes_from_stub_to_pass(student, workspace):
    def statuses():
        listed = json.loads(student("list", "--json").stdout)["exercises"]
        return [each["status"] for each in listed[:2]]

    first, second = catalogue.exercises()[:2]
    student("check", status=1)
    assert statuses() == ["todo", "unchecked"]

    command = [workspace / "lab", "watch"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as watch:
        waits = (line for line in watch.stderr if b"Waiting" in line)
        next(waits)
        (workspace / first.relative_path).write_bytes(first.path.read_bytes())
        next(waits)
        watch.terminate()
    assert statuses() == ["pass", "unchecked"]
    assert second.name in student("check", status=1).stdout

    (workspace / first.relative_path).write_text("// changed")
    assert statuses() == ["edited", "todo"]

    student(
        "run",
        "lenet",
        "predict",
        "--fill-in",
        "--data",
        "assets/digits",
        "--weights",
        paths.SHIPPED_WEIGHTS,
    )
    assert sum(path.stat().st_size for path in workspace.rglob("*")) < 10e6
