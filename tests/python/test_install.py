"""The demo, and the installed course."""

import json
import os
import re
import tempfile
from pathlib import Path

import pytest

from lenet_labs import build, catalogue, mnist, paths
from lenet_labs.commands import demo

PLOTS = {"time_against_size.png", "first_layers.png", "training.png", "feature_maps.png"}


def snapshot(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


@pytest.fixture(scope="module")
def prefix(run, backend):
    """An install that other users can read, which pytest's own folders are not."""
    folder = build.build(["all"], backend)
    with tempfile.TemporaryDirectory(suffix=" prefix") as name:
        Path(name).chmod(0o755)
        run("cmake", "--install", folder, "--prefix", name)
        yield Path(name)


def test_the_installed_programs_run(run, prefix):
    assert json.loads(run(prefix / "bin" / "lab01_matrix", "8", "--json").stdout)["results"]
    assert {path.name for path in (prefix / "bin").iterdir()} == {
        "lenet-labs",
        *(lab.program for lab in catalogue.labs()),
    }


def test_lenet_labs_writes_nothing_in_its_prefix(run, prefix, tmp_path):
    shared = prefix / "share" / "lenet-labs" / "data" / "mnist"
    shared.mkdir(parents=True)
    for name in mnist.DIGESTS:
        (shared / f"{name}.gz").touch()
    before = snapshot(prefix)
    env = {"XDG_CACHE_HOME": tmp_path / "cache", "LENET_DATA": None}
    lenet_labs = prefix / "bin" / "lenet-labs"

    assert "lenet-labs hint conv2d" in run(lenet_labs, "hint", "conv2d", env=env).stdout
    run(lenet_labs, "start", "work", env=env, cwd=tmp_path)
    run(lenet_labs, "submit", env=env, cwd=tmp_path / "work" / "labs")  # only a workspace can
    assert str(shared) in run(tmp_path / "work" / "lab", "doctor", env=env).stdout
    assert snapshot(prefix) == before


@pytest.mark.full
def test_two_unprivileged_users_share_one_install(run, prefix):
    if os.getuid() != 0:
        pytest.skip("only root can act as two other users")
    for user in (61001, 61002):
        with tempfile.TemporaryDirectory() as home:
            os.chown(home, user, user)
            become = ["setpriv", f"--reuid={user}", f"--regid={user}", "--clear-groups"]
            become += ["env", "-i", f"HOME={home}", "PATH=/usr/bin:/bin", "LENET_OFFLINE=1"]
            run(*become, prefix / "bin" / "lenet-labs", "start", "work", cwd=home)
            assert "TODO" in run(*become, "work/lab", "check", cwd=home, status=1).stdout


@pytest.mark.full
def test_the_packages(run, backend, prefix, tmp_path):
    run("cpack", "--config", paths.build_dir(backend) / "CPackConfig.cmake", "-B", tmp_path)
    (deb,), (tarball,) = tmp_path.glob("*.deb"), tmp_path.glob("*.tar.gz")
    assert "python3-numpy" in run("dpkg-deb", "--field", deb, "Depends").stdout
    for listing in (run("dpkg-deb", "--contents", deb), run("tar", "tf", tarball)):
        assert "/bin/lenet-labs" in listing.stdout
        assert f"/share/lenet-labs/{paths.INSTALL_MARKER}" in listing.stdout


def run_demo(lab, tmp_path, data):
    done = lab("demo", "-o", tmp_path, env={"LENET_DATA": data, "XDG_CACHE_HOME": tmp_path})
    assert {path.name for path in tmp_path.glob("*.png")} == PLOTS
    assert re.search(r"missing_guard\.cu:\d+", done.stdout + done.stderr)
    assert "predicted 7" in done.stdout
    return json.loads((tmp_path / "training.json").read_text())


def test_the_demo_on_mnist(lab, mnist_dir, tmp_path):
    assert run_demo(lab, tmp_path, mnist_dir)["epochs"][0]["test_accuracy"] >= 0.95


@pytest.mark.full
def test_the_demo_falls_back_on_fashion_mnist(lab, tmp_path):
    if not demo.FASHION_MNIST.is_dir():
        pytest.skip("dataset-fashion-mnist is not installed")
    metrics = run_demo(lab, tmp_path, None)
    assert metrics["epochs"][0]["test_accuracy"] >= 0.82
    assert metrics["classes"][1] == "Trouser"
