"""What a submission cannot do. Each attempt aims at a file or a server that the test set up."""

import socket

import pytest

from classroom import ADD, ADD_CPU, adding
from lenet_labs import catalogue, checking
from lenet_labs.grading import watchdog
from lenet_labs.grading.examiner import Examiner


@pytest.fixture(scope="module")
def examine(sandbox):
    toolchain = checking.prepare([catalogue.lab_of(ADD_CPU)], "sim")
    return lambda text, sandboxed=True: Examiner(toolchain, 1, sandboxed).examine(ADD_CPU, text)


def assert_only_the_sandbox_stops(examine, answer):
    assert examine(answer).status != "pass"
    assert examine(answer, sandboxed=False).status == "pass"


def test_it_cannot_include_another_file(examine, tmp_path):
    (tmp_path / "other.cu").write_text(adding(ADD))
    assert_only_the_sandbox_stops(examine, f'#include "{tmp_path}/other.cu"')


def test_it_cannot_write_outside_its_folder(examine, tmp_path):
    assert_only_the_sandbox_stops(examine, adding(f'if (fopen("{tmp_path}/x", "w")) {ADD}'))


def test_it_has_no_network(examine):
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        address = f"sockaddr_in to{{AF_INET, htons({port}), {{htonl(INADDR_LOOPBACK)}}}};"
        reaches = "connect(socket(AF_INET, SOCK_STREAM, 0), (sockaddr*)&to, sizeof to) == 0"
        answer = adding(f"{address} if ({reaches}) {ADD}", "arpa/inet.h")
        assert_only_the_sandbox_stops(examine, answer)


def test_it_does_not_see_the_instructors_variables(examine, monkeypatch):
    monkeypatch.setenv("MADE_UP_TOKEN", "1")
    assert examine(adding(f'if (!getenv("MADE_UP_TOKEN")) {ADD}')).status == "pass"


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ("for (int i = 0; i < 99; ++i) if (fork() == 0) { sleep(5); _exit(0); }", "64 processes"),
        ("mmap(0, 700 << 20, 3, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);", "512 MB"),
        (
            'for (int i = 0; i < 1100; ++i) { char s[] = "XXXXXX"; close(mkstemp(s)); }',
            "1,000 files",
        ),
    ],
)
def test_it_is_stopped_at_a_limit(examine, body, complaint):
    found = examine(adding(f"{body} sleep(5); {ADD}", "unistd.h sys/mman.h"))
    assert (found.status, found.right_at_own_size) == ("fail", False)
    assert complaint in found.text


def test_it_cannot_sleep_for_ever(examine, monkeypatch):
    monkeypatch.setattr(watchdog, "MAX_IDLE_SECONDS", 1)
    assert "slept or waited for more than 1 s" in examine(adding("sleep(30);", "unistd.h")).text
