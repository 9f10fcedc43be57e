"""./lab view: the command, and the guess of a shape."""

import os
import time

import pytest

from lenet_labs import paths
from lenet_labs.viewing import document, shapes
from lenet_labs.workspace import contents

MISSING_GUARD = paths.ROOT / "examples" / "missing_guard.cu"
NO_SCREEN = {"DISPLAY": None, "WAYLAND_DISPLAY": None, "WSL_DISTRO_NAME": None}


def test_the_page_of_conv2d_is_small(view):
    assert view("conv2d").stat().st_size < 300_000
    own_size = "height=32,width=32,kernelSize=5,kernelCount=6"
    assert view("conv2d", "--size", own_size).stat().st_size < 2_000_000


def test_code_that_does_not_compile_gives_no_page(lab, save, tmp_path):
    page = tmp_path / "page.html"
    source = save("int main() { return missing; }")
    assert "missing" in lab("view", source, "-o", page, status=1).stderr
    assert "DOES NOT COMPILE" in lab("view", "tanh", "--file", source, "-o", page, status=1).stderr
    assert not page.exists()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["absent.cu"], "no such file"),
        (["conv3d"], "conv3d"),
        (["conv2d", "-o", "absent/page.html"], "no folder"),
        (["conv2d", "--block", "1,0,0"], "there is no such block"),
        (["conv2d", "--block", "x"], "is not X"),
        (["conv2d", "--launch", "2"], "--launch 2"),
    ],
)
def test_a_bad_call_is_refused(lab, tmp_path, arguments, words):
    assert words in lab("view", "--no-open", *arguments, status=2, cwd=tmp_path).stderr


def test_a_source_is_never_overwritten(lab, save, tmp_path):
    header = save("__global__ void set(int* p) { *p = 1; }", "kernel.inc")
    text = '#include "kernel.inc"\nint main() { int* p; cudaMalloc(&p, 4); set<<<1, 1>>>(p); }'
    source = save(text)
    (tmp_path / "link.html").symlink_to(source)
    for page in (source, header, tmp_path / "link.html"):
        assert "source file" in lab("view", source, "-o", page, status=2).stderr
    assert source.read_text() == text


def test_a_browser_is_asked_only_where_there_is_a_screen(lab, save, tmp_path):
    asked, page = tmp_path / "asked", tmp_path / "page.html"
    save(f'#!/bin/sh\necho "$1" > {asked}.new && mv {asked}.new {asked}', "xdg-open").chmod(0o755)
    env = {**NO_SCREEN, "PATH": f"{tmp_path}:{os.environ['PATH']}"}
    done = lab("view", "tanh", "-o", page, env=env)
    assert (done.stdout, asked.exists()) == (f"{page}\n", False)

    lab("view", "tanh", "-o", page, env={**env, "DISPLAY": "pretended"})
    deadline = time.monotonic() + 10
    while not asked.exists() and time.monotonic() < deadline:
        time.sleep(0.05)
    assert asked.read_text() == f"{page}\n"


def test_input_that_never_ends_is_not_waited_for(lab, tmp_path):
    reader, writer = os.pipe()
    with open(reader, "rb") as stdin, open(writer, "wb"):
        lab("view", MISSING_GUARD, "--no-open", "-o", tmp_path / "a.html", stdin=stdin, timeout=60)


def test_a_workspace_has_the_parts_of_the_page():
    workspace = contents.generate()
    assert "docs/view.md" in workspace
    for part in document.PARTS.iterdir():
        is_packed = f"viewing/page/{part.name}".encode() in workspace[paths.KIT_ARCHIVE]
        assert is_packed == (part.suffix != ".ts")


@pytest.mark.parametrize(
    ("size", "sizes", "down", "along", "shape"),
    [
        (1000, {"n": 1000}, [], [1], [1000]),
        (1024, {"n": 1024}, [], [1], [1024]),
        (10_000, {"n": 100}, [], [], [100, 100]),
        (12, {"n": 3, "k": 4, "p": 5}, [4], [1], [3, 4]),
        (20, {"n": 3, "k": 4, "p": 5}, [0], [5, 1], [4, 5]),
        (15, {"rows": 3, "cols": 5}, [3], [1], [3, 5]),  # the stride is the bug
        (120, {"height": 4, "width": 5}, [5], [1], [6, 4, 5]),
        (0, {"n": 4}, [], [], [0]),
    ],
)
def test_a_shape_is_guessed(size, sizes, down, along, shape):
    assert shapes.shape_of(size, sizes, down, along) == shape
