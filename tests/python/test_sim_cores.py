"""A long launch gives the same results and findings on any number of cores, and with no bets."""

import random
import re

import pytest

from simulated import PROGRAMS, compile_all, execute, simcc

SOURCE = PROGRAMS / "long_launches.cu"
EVENTS = re.findall(r"\w+", re.search(r"enum Event {(.*?)}", SOURCE.read_text(), re.DOTALL)[1])
SOUND = {"nothing", "writesThirdBuffer", "prints", "addsAtomically", "writesOneByte"}


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    return {
        mode: compile_all(simcc(), mode, [SOURCE], tmp_path_factory.mktemp(mode))[SOURCE.stem]
        for mode in ("plain", "checked", "profiled")
    }


@pytest.mark.parametrize("event", EVENTS)
def test_the_cores_change_nothing(programs, event):
    for block in [*random.Random(event).sample(range(1, 94), 2), 94]:
        arguments = (str(EVENTS.index(event)), str(block))
        expected = execute(programs["profiled"], *arguments)  # which takes every block in order
        assert (expected.findings == []) == (event in SOUND)
        for cores in (1, 2, 5):
            outcome = execute(programs["checked"], *arguments, SIM_CORES=cores)
            assert (outcome.findings, outcome.stdout) == (expected.findings, expected.stdout)
            if event in SOUND:
                unchecked = execute(programs["plain"], *arguments, SIM_CORES=cores)
                assert unchecked.stdout == expected.stdout


def test_a_long_launch_shows_its_progress(tmp_path):
    source = tmp_path / "slow.cu"
    source.write_text(
        """__global__ void wait() { for (long long end = clock64() + 4e8; clock64() < end;) {} }
        int main() { wait<<<20, 1>>>(); }"""
    )
    (program,) = compile_all(simcc(), "plain", [source], tmp_path).values()
    assert re.fullmatch(r"wait: \d\d% of 20 blocks\n", execute(program, SIM_CORES=1).stderr)
