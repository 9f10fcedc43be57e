"""What users stored with a release opens whole. See tests/data/release_1/README.md."""

import functools
import json
import shutil
import sys
import tarfile

import numpy as np
import pytest

from classroom import write_files
from lenet_labs import catalogue, files, paths, safetensors_file
from lenet_labs.grading.cache import Cache
from lenet_labs.grading.feedback import Feedback

RELEASE = "c525e128fc62"
STORED = paths.ROOT / "tests" / "data" / "release_1"
CONV = catalogue.find_exercise("conv2d")


@pytest.fixture
def old_workspace(run, tmp_path):
    """As the release's own code writes it, with its own record of a pass and of two hints."""
    archive = tmp_path / "release.tar"
    if (
        not shutil.which("git")
        or run("git", "archive", "-o", archive, RELEASE, cwd=paths.ROOT, status=None).returncode
    ):
        pytest.skip(f"this copy has no git history with the release {RELEASE}")
    with tarfile.open(archive) as packed:
        packed.extractall(tmp_path / "release")
    folder = tmp_path / "work"

    def as_released(root, code):
        run(sys.executable, "-c", code, env={"PYTHONPATH": root / "tools"}, cwd=tmp_path)

    as_released(
        tmp_path / "release",
        "import pathlib, lenet_labs.workspace.writing as w; w.create(pathlib.Path('work'))",
    )
    shutil.copy(tmp_path / "release" / CONV.relative_path, folder / CONV.relative_path)
    as_released(
        folder,
        "from lenet_labs import catalogue, progress; conv = catalogue.find_exercise('conv2d'); "
        "progress.record(conv, 'pass'); progress.reveal_hint(conv); progress.reveal_hint(conv)",
    )
    return folder


def test_a_workspace_comes_through_an_update(lab, run, old_workspace):
    own = {
        "REPORT.md": "My answers",
        "notes/idea.cu": "// mine",
        "common/core/print.cpp": "// changed",
        "build/demo/training.png": "a plot",
        ".lab/backups/conv2d.1.cu": "// an earlier try",
    }
    write_files(old_workspace, own | {"build/sim/CMakeCache.txt": ""})
    own[f"{CONV.relative_path}"] = (old_workspace / CONV.relative_path).read_text()

    assert (
        "common/core/print.cpp, which you changed" in lab("start", old_workspace, "--update").stdout
    )
    assert {name: (old_workspace / name).read_text() for name in own} == own
    for machinery in ("tools", "cmake", "build/sim", "common/sim", "labs/03_lenet/engines"):
        assert not (old_workspace / machinery).exists()

    student = functools.partial(run, old_workspace / "lab", cwd=old_workspace)
    listed = json.loads(student("list", "--json").stdout)["exercises"]
    assert [each["name"] for each in listed if each["status"] == "pass"] == ["conv2d"]
    assert len(listed) == len(catalogue.exercises())
    assert "hint 3 of 3" in student("hint", "conv2d").stdout
    student("check", "conv2d")


def test_a_checkpoint_goes_on_to_the_weights_that_the_release_reached(lenet, tmp_path):
    run = shutil.copy(STORED / "epoch_1.safetensors", tmp_path / "run.safetensors")
    lenet("train", "--resume", run, "--epochs", 2, "--data", STORED)
    reached, expected = map(safetensors_file.read, (run, STORED / "epoch_2.safetensors"))
    assert reached.tensors.keys() == expected.tensors.keys()
    for name, values in expected.tensors.items():
        np.testing.assert_allclose(reached.tensors[name], values, rtol=1e-4, atol=1e-7)


def test_weights_give_the_answers_that_they_gave(lenet):
    weights = ("--weights", STORED / "epoch_2.safetensors", "--data", STORED)
    accuracy = files.read_json(STORED / "training.json")["epochs"][-1]["test_accuracy"]
    assert json.loads(lenet("eval", *weights, "--json").stdout)["accuracy"] == accuracy


def test_a_cached_verdict_opens(tmp_path):
    shutil.copy(STORED / "verdict.json", tmp_path / "key.json")
    stored = files.read_json(STORED / "verdict.json")["verdict"]
    assert vars(Cache(tmp_path, None, Feedback)["key"]) == stored | {
        "estimated_ms": None,
        "speed": [],
    }


def fields(document, prefix=""):
    if isinstance(document, list):
        return {name for entry in document for name in fields(entry, prefix)}
    if not isinstance(document, dict):
        return {f"{prefix}: {type(document).__name__}"}
    return {name for key, value in document.items() for name in fields(value, f"{prefix}.{key}")}


def test_the_reports_keep_their_fields(lab, tmp_path):
    wrong = paths.ROOT / "tests" / "answers" / "wrong" / "conv2d.guard_height.cu"
    lab("check", "conv2d", "--file", wrong, "--json", tmp_path / "check.json", status=1)
    example = paths.ROOT / "examples" / "missing_guard.cu"
    lab("run", example, "--profile", "--json", tmp_path / "run.json", status=1)
    for name in ("check.json", "run.json"):
        assert fields(files.read_json(tmp_path / name)) >= fields(files.read_json(STORED / name))


@pytest.mark.parametrize("name", ["run.json", "training.json"])
def test_a_report_can_still_be_drawn(lab, tmp_path, name):
    lab("plot", STORED / name, "-o", tmp_path / "plot.png")
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
