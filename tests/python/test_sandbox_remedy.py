"""Where bubblewrap cannot start, `grade` and `doctor` say what to do. Each computer is a mock."""

import shlex

import pytest

from lenet_labs import bubblewrap, cli

UID_MAP = "setting up uid map: Permission denied"
LOOPBACK = "loopback: Failed RTM_NEWADDR: Operation not permitted"
NO_NAMESPACE = "No permissions to create a new namespace, likely because the kernel does not allow"
NO_PROC = "Can't mount proc on /newroot/proc: Operation not permitted"
TURNED_OFF = "Creating new namespace failed: nesting depth or max_*_namespaces exceeded (ENOSPC)"

PROFILE, CONTAINER, KERNEL = "apparmor_parser", "seccomp=unconfined", "user.max_user_namespaces"


@pytest.fixture
def computer(tmp_path, monkeypatch):
    """Returns the path of a bwrap that only complains."""

    def mock(complaint, apparmor=None, container=False):
        program = tmp_path / "it's here" / "bwrap"
        program.parent.mkdir()
        program.write_text(f"#!/bin/sh\necho bwrap: {shlex.quote(complaint)} >&2\nexit 1\n")
        program.chmod(0o755)
        monkeypatch.setenv("PATH", str(program.parent), prepend=":")
        monkeypatch.setattr(bubblewrap, "APPARMOR_SWITCH", tmp_path / "switch")
        monkeypatch.setattr(bubblewrap, "CONTAINER_MARKERS", [tmp_path] if container else [])
        if apparmor is not None:
            (tmp_path / "switch").write_text(f"{apparmor}\n")
        return program

    return mock


@pytest.mark.parametrize(
    ("complaint", "apparmor", "container", "remedies"),
    [
        (UID_MAP, 1, False, [PROFILE]),
        (LOOPBACK, 1, False, [PROFILE]),
        (NO_NAMESPACE, 0, False, [KERNEL]),
        (TURNED_OFF, 1, False, [KERNEL]),
        (NO_PROC, None, True, [CONTAINER]),
        (NO_NAMESPACE, 1, True, [PROFILE, CONTAINER]),
    ],
)
def test_the_remedy_fits_the_computer(computer, complaint, apparmor, container, remedies):
    computer(complaint, apparmor, container)
    said = bubblewrap.remedy(bubblewrap.obstacle())
    assert [each for each in (PROFILE, CONTAINER, KERNEL) if each in said] == remedies


def test_grade_and_doctor_give_a_profile_for_this_very_bwrap(computer, tmp_path, capsys):
    program = computer(UID_MAP, apparmor=1)
    assert cli.main(["grade", str(tmp_path), "-o", str(tmp_path / "marks")]) == 2
    assert not (tmp_path / "marks").exists()
    assert cli.main(["doctor"]) == 0
    for said in capsys.readouterr():
        assert UID_MAP in said
        assert "sysctl kernel.apparmor_restrict_unprivileged_userns=0" in said
        (command,) = [line for line in said.splitlines() if "sudo tee" in line]
        assert shlex.split(command)[1].endswith(f'"{program}" flags=(unconfined) {{ userns, }}')
