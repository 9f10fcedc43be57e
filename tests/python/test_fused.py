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


def training(data, model, batch, images=19):
    options = ("--model", model, "--batch", batch, "--limit", images, "--epochs", 1, "--data", data)
    return ("train", "--engine", "fused", "--json", *options)


# The simulator has 132 multiprocessors. A small batch gives each image two blocks, and the large
# ones run groups of 2 and of 4, full and short.
@pytest.mark.parametrize(
    ("model", "batch", "images"),
    [
        ("tp", 17, 19),
        ("relu", 6, 19),
        pytest.param("relu", 140, 140, marks=pytest.mark.full),
        pytest.param("tp", 400, 400, marks=pytest.mark.full),
    ],
)
def test_the_simulator_finds_nothing(run, program, backend, data, model, batch, images):
    if backend != "sim":
        pytest.skip("only the simulator has checked programs")
    done = run(program("lab03_lenet_checked"), *training(data, model, batch, images))
    assert json.loads(done.stdout)["engine"] == "fused"
    assert ".cu" not in done.stderr  # a finding names its file


@pytest.mark.parametrize("tool", ["memcheck", "racecheck", "initcheck", "synccheck"])
def test_compute_sanitizer_finds_nothing(run, program, backend, data, tool):
    if backend != "cuda" or not shutil.which("compute-sanitizer"):
        pytest.skip("compute-sanitizer needs a GPU")
    sanitizer = ("compute-sanitizer", "--tool", tool, "--error-exitcode", 1)
    done = run(*sanitizer, program("lab03_lenet"), *training(data, "tp", 7))
    assert "0 errors" in done.stdout
