"""./lab predict, and how it prepares pictures."""

import json
import re

import numpy as np
import pytest
from PIL import Image

import scenes
from lenet_labs import paths, pictures
from lenet_labs.errors import UserError
from lenet_labs.pictures import drawing

DIGITS = paths.ASSETS / "digits"
FELT_TIP, BALLPOINT = 0.08, 0.012


def likeness(first, second):
    """The correlation of two images, whichever shift by one pixel suits them best."""
    shifted = (np.roll(second, (i, j), (0, 1)) for i in (-1, 0, 1) for j in (-1, 0, 1))
    return max(np.corrcoef(first.ravel(), other.ravel())[0, 1] for other in shifted)


@pytest.mark.parametrize(("digit", "pen"), [(5, FELT_TIP), (4, BALLPOINT)])
@pytest.mark.parametrize("scene", [name for name in scenes.SCENES if name != "small.png"])
def test_the_network_sees_the_same_digit_in_every_scene(scene, digit, pen, tmp_path):
    mask = drawing.draw(digit, 200, pen)
    plain = pictures.prepare(scenes.save("plain.png", mask, tmp_path / "plain.png"))
    assert likeness(plain, pictures.prepare(scenes.save(scene, mask, tmp_path / scene))) > 0.85


@pytest.mark.parametrize("digit", range(10))
def test_a_digit_is_sized_and_centred_as_in_mnist(digit):
    image = pictures.prepare(DIGITS / f"{digit}.png")
    rows, columns = np.nonzero(image)
    assert max(np.ptp(rows), np.ptp(columns)) + 1 == 20
    for positions in (rows, columns):
        assert np.average(positions, weights=image[rows, columns]) == pytest.approx(14, abs=1)
    assert image.max() == 255


def test_the_shipped_digits_are_the_ones_that_the_script_draws(tmp_path):
    drawing.write_samples(tmp_path)
    drawn, shipped = (
        np.fromfile(folder / "t10k-images-idx3-ubyte", np.uint8, offset=16).reshape(10, 28, 28)
        for folder in (tmp_path, DIGITS)
    )
    assert min(map(likeness, drawn, shipped)) > 0.98


def test_a_picture_with_no_digit_is_refused(tmp_path):
    nothing = Image.new("L", (40, 40))
    for scene in ("plain.png", "black on clear.png", "photo.jpg"):
        with pytest.raises(UserError, match="blank"):
            pictures.prepare(scenes.save(scene, nothing, tmp_path / scene))


def test_no_numpy_class_is_subscripted():
    """np.floating[Any] and its like raise a TypeError in NumPy 1.21, which Ubuntu 22.04 has."""
    subscript = re.compile(r"\bnp\.(?:ndarray|dtype|number|inexact|\w*integer|\w*floating)\[")
    sources = (paths.ROOT / "tools").rglob("*.py")
    assert [path for path in sources if subscript.search(path.read_text(encoding="utf-8"))] == []


def test_every_scene_is_classified(lab, tmp_path):
    digits = [i % 10 for i in range(len(scenes.SCENES))]
    files = [
        scenes.save(scene, drawing.draw(digit), tmp_path / scene)
        for scene, digit in zip(scenes.SCENES, digits, strict=True)
    ]
    predictions = json.loads(lab("predict", "--json", *files).stdout)["predictions"]
    assert [prediction["predicted"] for prediction in predictions] == digits
    assert [prediction["file"] for prediction in predictions] == [str(file) for file in files]


def test_bad_pictures_get_a_line_each_and_do_not_stop_the_rest(lab, tmp_path):
    (tmp_path / "cut.png").write_bytes((DIGITS / "3.png").read_bytes()[:200])
    (tmp_path / "text.jpg").write_text("not a picture")
    bad = [tmp_path / name for name in ("cut.png", "text.jpg", "missing.png")]
    done = lab("predict", *bad, DIGITS / "7.png", status=2)
    assert all(done.stderr.count(f"lab: {path}: ") == 1 for path in bad)
    assert "7.png: predicted 7" in done.stdout
    assert done.stdout.count("│") == 2 * 14  # the frame of what the network saw
