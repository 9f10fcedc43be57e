"""The package that pip builds. Building it takes minutes, and needs PyPI."""

import functools
import re
import shutil
import sys
import zipfile

import pytest

from classroom import ADD_CPU, as_folder, grades, solutions
from lenet_labs import catalogue, paths
from lenet_labs.debugging import launcher
from lenet_labs.workspace import contents, stubs

pytestmark = pytest.mark.full

# Those of Ubuntu 22.04, which Colab and Gradescope have.
NEWEST_SYMBOLS = {"GLIBC": (2, 35), "GLIBCXX": (3, 4, 30), "CXXABI": (1, 3, 13)}


@pytest.fixture(scope="module")
def environment(run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pip")
    if run(sys.executable, "-m", "venv", folder, status=None).returncode != 0:
        pytest.skip("this Python has no venv")
    pip = functools.partial(run, folder / "bin" / "pip", env={"PYTHONPATH": None})
    if pip("download", "--no-deps", "-d", folder / "probe", "tomli", status=None).returncode != 0:
        pytest.skip("PyPI cannot be reached")
    pip("wheel", "--no-deps", "-w", folder, paths.ROOT, timeout=1800)
    pip("install", *folder.glob("*.whl"))
    return folder


@pytest.fixture
def no_builder(run, environment, tmp_path):
    """Runs a command with a new cache, where any use of CMake or apt fails."""
    for name in ("cmake", "ninja", "apt-get"):
        (tmp_path / name).symlink_to(shutil.which("false"))
    env = {"PATH": f"{tmp_path}:{environment / 'bin'}:/usr/bin:/bin", "PYTHONPATH": None}
    env |= {"XDG_CACHE_HOME": tmp_path / "cache", "LENET_BACKEND": "sim"}
    return functools.partial(run, env=env, cwd=tmp_path)


def test_it_holds_no_solution(environment):
    wheel = zipfile.ZipFile(*environment.glob("*.whl"))
    everything = re.sub(rb"\s+", b"", b"".join(map(wheel.read, wheel.namelist())))
    for exercise in catalogue.exercises():
        longest = max(stubs.solution_blocks(exercise.path.read_text()), key=len)
        assert re.sub(r"\s+", "", longest).encode() not in everything
    assert not [name for name in wheel.namelist() if re.search("/fused/|/instructor/", name)]


def test_its_programs_need_no_library_newer_than_ubuntu_22_04s(run, environment):
    if "bookworm" not in run("cat", "/etc/os-release").stdout:
        pytest.skip("only a wheel made on Debian 12 is meant to")
    (built,) = environment.glob("lib/*/site-packages/lenet_labs/course/built")
    programs = [path for path in built.rglob("*") if path.is_file()]
    programs = [path for path in programs if path.read_bytes().startswith(b"\x7fELF")]
    needed = set(re.findall(r"(\w+)_([\d.]+)\n", run("objdump", "-p", *programs).stdout))
    versions = [(name, tuple(map(int, version.split(".")))) for name, version in needed]
    assert {name for name, _ in versions} >= set(NEWEST_SYMBOLS)
    assert not [each for each in versions if each[1] > NEWEST_SYMBOLS.get(each[0], each[1])]


def test_a_student_builds_nothing_but_their_own_files(no_builder, tmp_path):
    no_builder("lenet-labs", "start", "work")
    work = tmp_path / "work"
    for name, content in contents.generate().items():
        assert (work / name).read_bytes() == content, name
    shutil.copy(ADD_CPU.path, work / ADD_CPU.relative_path)
    assert "PASS" in no_builder("lenet-labs", "check", ADD_CPU.name, cwd=work / "labs").stdout
    assert "Filled in" in no_builder(work / "lab", "run", "matrix", 3, "--fill-in").stderr
    no_builder(work / "lab", "run", work / "examples" / "missing_guard.cu", status=1)
    no_builder(work / "lab", "view", ADD_CPU.name, "--no-open", "-o", "page.html")
    assert "class ThreadsPanel" in (tmp_path / "page.html").read_text()
    if shutil.which("gdb") and not launcher.obstacle():
        guard = work / "examples" / "missing_guard.cu"
        assert "i = 1000" in no_builder(work / "lab", "debug", guard, input="quit\n").stdout


def test_an_instructor_runs_the_demo_and_grades(no_builder, sandbox, tmp_path):
    assert "predicted 7" in no_builder("lenet-labs", "demo", "-o", "plots").stdout
    no_builder("lenet-labs", "run", "conv", "--checked")
    as_folder(tmp_path / "class", {"Ada": solutions([ADD_CPU])})
    no_builder("lenet-labs", "grade", "class", "-o", "out")
    assert grades(tmp_path / "out")["Ada"]["total"] == ADD_CPU.points
