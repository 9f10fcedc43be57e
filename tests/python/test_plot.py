"""./lab plot, on what the labs really write."""

import json

import numpy as np
import pytest
from PIL import Image

from lenet_labs import files, paths, plots, safetensors_file
from lenet_labs.errors import UserError
from lenet_labs.plots import matrix as matrix_plot
from lenet_labs.plots import metrics as metrics_plot
from lenet_labs.plots import tensors

METRICS = {
    "kind": "metrics",
    "model": "tp",
    "engine": "cpu",
    "epochs": [
        {"epoch": 1, "train_loss": 1, "train_accuracy": 0.5, "test_loss": 0.8, "test_accuracy": 0.7}
    ],
    "steps": [{"step": 5, "loss": 2, "accuracy": 0.1}, {"step": 10, "loss": 1, "accuracy": 0.6}],
    "classes": ["cat", "dog"],
    "confusion": [[4, 1], [2, 3]],
}


def test_a_dump_becomes_a_picture(lab, lenet, tmp_path):
    inputs = ("--weights", paths.SHIPPED_WEIGHTS, "--data", paths.ASSETS / "digits")
    lenet("predict", *inputs, "--dump", tmp_path / "my dump.safetensors")
    assert lab("plot", "my dump.safetensors", cwd=tmp_path).stdout == "my dump.png\n"
    assert np.asarray(Image.open(tmp_path / "my dump.png")).std() > 10


def test_a_sweep_has_a_bar_for_each_result(matrix, backend):
    document = json.loads(matrix("32", "--sweep", "blocks", "--json").stdout)
    figure = matrix_plot.draw(document)
    assert sum(len(axes.patches) for axes in figure.axes) == len(document["results"])
    assert ("Estimates for the NVIDIA H100" in figure.texts[0].get_text()) == (backend == "sim")


def test_the_confusion_matrix_has_true_labels_as_rows():
    (axes,) = (each for each in metrics_plot.draw(METRICS).axes if each.images)
    assert axes.get_title() == "7 of 10 test images right"
    assert {text.get_position(): text.get_text() for text in axes.texts}[1, 0] == "1"


def test_filters_have_a_column_for_each_output_channel():
    weights = np.arange(6.0).reshape(3, 2, 1, 1) * np.ones((2, 2))
    assert tensors.mosaic(weights)[::3, ::3].tolist() == [[0, 2, 4], [1, 3, 5]]


@pytest.mark.parametrize("shape", [(), (7,), (1, 1), (3000, 2), (17, 3, 3), (2, 1, 2, 3, 3)])
def test_any_shape_is_drawn_even_with_nan(tmp_path, shape):
    safetensors_file.write(tmp_path / "t", {"t": np.full(shape, np.nan)})
    plots.plot(tmp_path / "t", tmp_path / "t.svg")
    assert "NaN or infinite" in (tmp_path / "t.svg").read_text()


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        ([], '"kind" is none of'),
        ({"kind": "metrics"}, "lacks 'epochs'"),
        (METRICS | {"confusion": [[1], [2, 3]]}, "is damaged"),
        ({"kind": "matrix", "results": []}, "no measurement"),
    ],
)
def test_a_bad_file_is_refused_and_draws_nothing(tmp_path, document, cause):
    files.write_json(tmp_path / "bad.json", document)
    with pytest.raises(UserError, match=cause):
        plots.plot(tmp_path / "bad.json", tmp_path / "bad.png")
    assert not (tmp_path / "bad.png").exists()


def test_safetensors_round_trip_and_every_truncation(tmp_path):
    path = tmp_path / "t.safetensors"
    safetensors_file.write(path, {"b": np.eye(2), "a": np.arange(3)}, {"model": "tp"})
    read = safetensors_file.read(path)
    assert [(name, tensor.tolist()) for name, tensor in read.tensors.items()] == [
        ("b", [[1, 0], [0, 1]]),
        ("a", [0, 1, 2]),
    ]
    assert read.metadata == {"model": "tp"}
    whole = path.read_bytes()
    for length in range(len(whole)):
        path.write_bytes(whole[:length])
        with pytest.raises(UserError, match="cut off"):
            safetensors_file.read(path)
