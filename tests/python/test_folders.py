"""Folders' names, moving a workspace, and the kit that workspaces share."""

import functools
import json
import shutil

import pytest

from lenet_labs import catalogue, paths
from lenet_labs.workspace import writing

ODD = 'Zoé\'s & $x #1 [a]; "b", c:\\d'
CONV = catalogue.find_exercise("conv2d")
OVERRUN = CONV.path.read_text().replace("(row + i) * width", "(row + i + 1) * width")


@pytest.fixture(autouse=True)
def built(lab, backend):
    lab("build", "--backend", "sim")
    lab("build", "--backend", backend)


def workspace_with_conv(folder):
    writing.create(folder)
    shutil.copy(CONV.path, folder / CONV.relative_path)
    return folder


def test_any_name_works_for_a_workspace_and_for_the_cache(run, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / f"cache {ODD}"))
    folder = workspace_with_conv(tmp_path / ODD)
    student = functools.partial(run, folder / "lab", cwd=folder)
    assert "conv2d  PASS" in student("check", "conv2d").stdout
    assert "Compiling" in student("run", "conv", "--fill-in").stderr
    assert "Compiling" not in student("run", "conv", "--fill-in").stderr

    (folder / CONV.relative_path).write_text(OVERRUN)
    student("check", "conv2d", "--json", "out.json", status=1)
    (result,) = json.loads((folder / "out.json").read_text())["exercises"]
    assert result["findings"][0]["file"] == str(folder / CONV.relative_path)
    checked = student("run", "conv", "--fill-in", "--checked", "--backend", "sim", status=1)
    assert "| sum += input[" in checked.stderr


def test_a_moved_workspace_rebuilds_nothing(run, backend, tmp_path):
    folder = workspace_with_conv(tmp_path / "before")
    run(folder / "lab", "run", "conv", "--fill-in")
    moved = folder.rename(tmp_path / "after")
    program = moved / "build" / backend / "bin" / "lab02_conv_subsampling"
    linked_at = program.stat().st_mtime_ns

    assert "Compiling" not in run(moved / "lab", "run", "conv", "--fill-in").stderr
    assert program.stat().st_mtime_ns == linked_at
    assert run(moved / "lab", "check", "conv2d").stderr == ""
    assert str(moved) in (moved / "compile_commands.json").read_text()


def test_workspaces_share_one_kit(run, tmp_path):
    writing.create(tmp_path / "all")
    writing.create(tmp_path / "one", [catalogue.find_lab("matrix")])
    kits = {run(tmp_path / name / "lab", "build").stdout for name in ("all", "one")}
    assert len(kits) == 1


def test_plain_cmake_builds_one_lab(run, backend, tmp_path):
    folder = workspace_with_conv(tmp_path / "my labs")
    run("cmake", "-S", ".", "-B", "out", f"-DLABS_BACKEND={backend}", cwd=folder)
    run("cmake", "--build", "out", "--target", "lab02_conv_subsampling", cwd=folder)
    assert [each.name for each in (folder / "out" / "bin").iterdir()] == ["lab02_conv_subsampling"]
    filled = run(folder / "out" / "bin" / "lab02_conv_subsampling", "--fill-in").stderr
    assert "mean_pool" in filled and "conv2d" not in filled


@pytest.mark.full
def test_a_workspace_alone_builds_its_kit_once(run, tmp_path):
    folder = workspace_with_conv(tmp_path / "alone")
    elsewhere = {"XDG_CACHE_HOME": tmp_path / ODD, "LENET_BACKEND": "sim"}
    student = functools.partial(run, folder / "lab", cwd=folder, env=elsewhere)
    assert "Building the kit" in student("check", "conv2d").stderr
    data = ("--weights", paths.SHIPPED_WEIGHTS, "--data", "assets/digits")
    done = student("run", "lenet", "eval", "--fill-in", *data)
    assert "10 of 10 right" in done.stdout and "Building" not in done.stderr
