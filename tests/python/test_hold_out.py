"""train --hold-out: choosing settings without the test images."""

import json

import numpy as np
import pytest

from lenet_labs import idx_file

IMAGES = np.random.default_rng(1).integers(0, 256, (20, 28, 28), dtype=np.uint8)
LABELS = [number % 10 for number in range(20)]


@pytest.fixture
def train(lenet, tmp_path):
    """The folder has no test images, so a run that read them would fail."""
    idx_file.write_set(tmp_path, IMAGES, LABELS, "train")
    usual = ("train", "--engine", "cpu", "--batch", 4, "--data", tmp_path)
    return lambda *more, **options: lenet(*usual, *more, **options)


def test_it_is_the_same_as_a_set_that_was_split_by_hand(train, lenet, tmp_path):
    split = tmp_path / "split"
    split.mkdir()
    idx_file.write_set(split, IMAGES[:14], LABELS[:14], "train")
    idx_file.write_set(split, IMAGES[14:], LABELS[14:], "t10k")
    by_hand = lenet("train", "--engine", "cpu", "--batch", 4, "--data", split, "--json")
    done = train("--hold-out", 6, "--json")
    report = json.loads(done.stdout)
    assert report["loss"] == json.loads(by_hand.stdout)["loss"]
    assert report["held_out"] == 6
    assert "held-out accuracy" in done.stderr
    assert "test accuracy" not in done.stderr


def test_a_resumed_run_holds_out_the_same_images(train, tmp_path):
    saved = tmp_path / "run.safetensors"
    train("--hold-out", 6, "--epochs", 1, "--save", saved)
    assert "--hold-out 6, not 5" in train("--resume", saved, "--hold-out", 5, status=2).stderr
    resumed = json.loads(train("--resume", saved, "--epochs", 2, "--json").stdout)
    whole = json.loads(train("--hold-out", 6, "--epochs", 2, "--json").stdout)
    assert resumed["loss"] == whole["loss"]


@pytest.mark.parametrize(("count", "cause"), [(20, "nothing to train on"), (-1, "not a number")])
def test_an_impossible_count_is_refused(train, count, cause):
    assert cause in train(f"--hold-out={count}", status=2).stderr
