"""Trouble with the computer never decides a verdict."""

import csv
import errno
import os
import shutil

import pytest

from classroom import ADD, ADD_CPU, adding, as_folder, grades, solutions, write_files
from lenet_labs import catalogue, checking, cli, gpu
from lenet_labs.errors import UserError
from lenet_labs.grading import watchdog
from lenet_labs.grading.examiner import Examiner


@pytest.fixture(scope="module")
def toolchain():
    return checking.prepare([catalogue.lab_of(ADD_CPU)], "sim")


def check_through(toolchain, tmp_path, sandbox):
    return checking.check_exercise(toolchain, ADD_CPU, ADD_CPU.path, 1, tmp_path, sandbox)


@pytest.mark.parametrize(
    ("program", "script", "cause"),
    [
        ("compile-exercise", "echo 'c++: fatal error: Killed signal'; exit 1", "compiler failed"),
        ("compile-exercise", "kill -KILL $$", "compiler was killed"),
        ("_runner", "echo cannot allocate memory; exit 1", "runner did not start. cannot allocate"),
        ("_runner", "kill -KILL $$", "the system killed it"),
        ("_runner", "kill -ALRM $$", "still running after"),
    ],
)
def test_a_tool_that_fails_gives_no_verdict(toolchain, tmp_path, program, script, cause):
    def sandbox(command):
        return ["sh", "-c", script] if command[0].endswith(program) else command

    with pytest.raises(UserError, match=cause):
        check_through(toolchain, tmp_path, sandbox)


def test_a_full_disk_gives_no_verdict(toolchain, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "posix_fallocate", refuse)
    found = Examiner(toolchain, 1, False).examine(ADD_CPU, adding("exit(2);"))
    assert found.status == "unchecked" and "No space left" in found.text


def test_a_grader_that_fails_leaves_a_blank_and_tries_again(tmp_path, monkeypatch):
    students = {"Ada": {"matrix_add_cpu.cu": adding(ADD)}, "Bo": solutions([ADD_CPU])}
    command = ["grade", str(as_folder(tmp_path / "class", students)), "-o", str(tmp_path / "out")]
    command += ["--no-sandbox", "--lab", "matrix"]
    with monkeypatch.context() as busy:
        busy.setattr(Examiner, "try_on_own_file", lambda *_: None)
        busy.setattr(watchdog, "MAX_SECONDS", 0)
        with pytest.raises(UserError, match="failed on 2 answers"):
            cli.dispatch(command)
    with (tmp_path / "out" / "grades.csv").open() as file:
        ada = next(csv.DictReader(file))
    assert [column for column, mark in ada.items() if mark == ""] == [ADD_CPU.name, "total"]
    assert "no mark yet" in (tmp_path / "out" / "students" / "Ada.html").read_text()

    assert cli.dispatch(command) == 0
    assert [row["total"] for row in grades(tmp_path / "out").values()] == [ADD_CPU.points] * 2


@pytest.fixture
def old_gpu(tmp_path):
    """A computer whose nvcc makes programs that its driver cannot run."""
    program = r"printf '#!/bin/sh\necho driver too old; exit 1\n' > $4; chmod +x $4"
    scripts = {
        "nvidia-smi": "echo Tesla K80, 470.1, 3.7",
        "nvcc": f'[ "$3" != -o ] || {{ {program}; }}',
    }
    write_files(tmp_path / "bin", {name: f"#!/bin/sh\n{body}\n" for name, body in scripts.items()})
    for name in scripts:
        (tmp_path / "bin" / name).chmod(0o755)
    path = f"{tmp_path / 'bin'}:{os.environ['PATH']}"
    return {"PATH": path, "LENET_BACKEND": None, "CUDACXX": None, "CUDA_VISIBLE_DEVICES": None}


def test_auto_takes_the_simulator_if_no_kernel_runs(lab, old_gpu):
    why = "the Tesla K80 cannot run a kernel (driver too old)"
    done = lab("check", "matrix_add", env=old_gpu)
    assert "PASS" in done.stdout and f"Using the simulator, because {why}" in done.stderr
    assert why in lab("doctor", env=old_gpu).stdout
    assert why in lab("check", "matrix_add", "--backend", "cuda", env=old_gpu, status=2).stderr


def test_auto_takes_a_gpu_that_works(backend):
    if backend != "cuda" or not shutil.which("nvidia-smi"):
        pytest.skip("needs a GPU, and --backend cuda")
    assert gpu.obstacle() is None
