"""The fused kernels under a checker: the simulator's, or compute-sanitizer on a GPU."""

import json
import shutil

import numpy as np
import pytest

from lenet_labs import idx_file


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("images")
    random = np.random.default_rng(2)
    for split, count in (("train", 400), ("t10k", 5)):
        images = random.integers(0, 256, (count, 28, 28), dtype=np.uint8)
        idx_file.write_set(folder, images, random.integers(0, 10, count).tolist(), split)
    return folder


def training(data, model, batch, images=19, engine="fused"):
    options = ("--model", model, "--batch", batch, "--limit", images, "--epochs", 1, "--data", data)
    return ("train", "--engine", engine, "--json", *options)


# The simulator has 132 multiprocessors. A small batch gives each image four blocks, a middling one
# a block, and the large ones run groups of 2 and of 4, full and short.
@pytest.mark.parametrize(
    ("engine", "model", "batch", "images"),
    [
        ("fused", "tp", 17, 19),
        ("fused", "relu", 34, 35),
        pytest.param("fused", "relu", 140, 140, marks=pytest.mark.full),
        pytest.param("fused", "tp", 400, 400, marks=pytest.mark.full),
        pytest.param("fused-tf32", "tp", 34, 34, marks=pytest.mark.full),
    ],
)
def test_the_simulator_finds_nothing(run, program, backend, data, engine, model, batch, images):
    if backend != "sim":
        pytest.skip("only the simulator has checked programs")
    done = run(program("lab03_lenet_checked"), *training(data, model, batch, images, engine))
    assert json.loads(done.stdout)["engine"] == engine
    assert ".cu" not in done.stderr  # a finding names its file


@pytest.fixture(scope="module")
def tf32_results(lenet, data):
    options = ("--batches", 2, "--limit", 2, "--repeats", 1, "--data", data, "--json")
    report = json.loads(lenet("bench", "--engines", "fused-tf32", *options).stdout)
    if report["skipped"]:
        pytest.skip(report["skipped"][0]["reason"])
    return report["results"]


@pytest.mark.parametrize(
    ("engine", "batch"),
    [
        ("fused", 7),
        pytest.param("fused", 390, marks=pytest.mark.full),
        pytest.param("fused-tf32", 390, marks=pytest.mark.full),
    ],
)
@pytest.mark.parametrize("tool", ["memcheck", "racecheck", "initcheck", "synccheck"])
def test_compute_sanitizer_finds_nothing(request, run, program, backend, data, tool, engine, batch):
    if backend != "cuda" or not shutil.which("compute-sanitizer"):
        pytest.skip("compute-sanitizer needs a GPU")
    if engine == "fused-tf32":
        request.getfixturevalue("tf32_results")  # skips on a GPU that is too old
    sanitizer = ("compute-sanitizer", "--tool", tool, "--error-exitcode", 1)
    options = training(data, "tp", batch, batch + 10, engine)
    assert "0 errors" in run(*sanitizer, program("lab03_lenet"), *options).stdout


def test_the_tensor_cores_are_a_contender_of_their_own(tf32_results):
    assert [entry["work"] for entry in tf32_results] == ["epoch", "inference"]
    for entry in tf32_results:
        assert (entry["contender"], entry["precision"]) == ("fused-tf32", "tf32")
        assert entry["ms"] > 0


@pytest.mark.usefixtures("tf32_results")
def test_a_run_on_the_tensor_cores_resumes_on_them(lenet, data, tmp_path):
    saved = tmp_path / "run.safetensors"
    lenet(*training(data, "tp", 2, 2, "fused-tf32"), "--save", saved)
    resumed = lenet("train", "--resume", saved, "--epochs", 2, "--data", data, "--json")
    assert json.loads(resumed.stdout)["engine"] == "fused-tf32"
