"""Each faulty program gets exactly the findings marked in it, and its correct twin gets none."""

import re

import pytest

from lenet_labs import paths
from simulated import (
    COMPILERS,
    GPU,
    PROGRAMS,
    compile_all,
    compile_for_loader,
    execute,
    marked_findings,
    simcc,
)

SOURCES = sorted((PROGRAMS / "faults").glob("*.cu"))
CASES = {
    case: (source, marks) for source in SOURCES for case, marks in marked_findings(source).items()
}
LIMITS = {"SIM_HOST_TIME_LIMIT": 0.5, "SIM_THREAD_TIME_LIMIT": 0.3}


@pytest.fixture(scope="module", params=COMPILERS)
def driver(request):
    return simcc(request.param)


@pytest.fixture(scope="module", params=["executable", "shared-object"])
def run_case(request, driver, tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    if request.param == "executable":
        loading, programs = [], compile_all(driver, "checked", SOURCES, folder)
    else:
        *loading, programs = compile_for_loader(driver, SOURCES, folder)
    return lambda case, *more, **settings: execute(
        *loading, programs[CASES[case][0].stem], case, *more, **{**LIMITS, **settings}
    )


@pytest.mark.parametrize("case", CASES)
def test_a_fault_is_found_on_its_line(run_case, case):
    source, marks = CASES[case]
    outcome = run_case(case, "faulty")
    found = {(f["line"], f["severity"], f["kind"], f["reason"]) for f in outcome.findings}
    assert found == marks, outcome.stderr
    assert {finding["file"] for finding in outcome.findings} == {str(source)}
    assert outcome.status == any(severity == "error" for _, severity, _, _ in marks)


@pytest.mark.parametrize("case", CASES)
def test_its_twin_is_silent(run_case, case):
    outcome = run_case(case)
    assert (outcome.status, outcome.findings, outcome.stdout) == (0, [], "cudaSuccess\n")


def test_every_case_is_marked_and_every_kind_has_one():
    declared = {name for s in SOURCES for name in re.findall(r"CASE\((\w+)\)", s.read_text())}
    assert declared == set(CASES)
    assert len({kind for _, marks in CASES.values() for _, _, kind, _ in marks}) == 13


def test_a_finding_says_who_did_what(run_case):
    (finding,) = run_case("missingGuard", "faulty").findings
    assert (finding["kernel"], finding["block"], finding["thread"]) == (
        "scale",
        [3, 0, 0],
        [232, 0, 0],
    )
    assert (finding["buffer"], finding["index"], finding["size"]) == ("floats", 1000, 1000)
    assert finding["count"] == 2 * 24  # a read and a write by each surplus thread
    for part in ("1,000 floats", "scale", "thread (232,0,0)", "guard"):
        assert part in finding["message"]
    parts = [finding["summary"] + ".", *finding["circumstances"], finding["cause"]]
    assert finding["message"] == " ".join(parts)


def test_a_race_gives_both_sides(run_case):
    (finding,) = run_case("inPlaceAcrossBlocks", "faulty").findings
    assert (finding["access"], finding["block"], finding["index"]) == ("write", [1, 0, 0], 1)
    other = finding["other"]
    assert (other["access"], other["block"]) == ("read", [0, 0, 0])
    assert other["line"] == finding["line"] - 1


def test_the_work_limit_stops_at_the_same_place_each_time(run_case):
    first, second = (run_case("missingGuard", SIM_WORK_LIMIT=5000).findings for _ in range(2))
    assert first == second
    assert [(f["kind"], f["reason"], f["kernel"]) for f in first] == [
        ("timeout", "work-limit", "scale")
    ]


def test_quiet_leaves_only_the_json(run_case):
    outcome = run_case("missingGuard", "faulty", SIM_QUIET=1)
    assert (outcome.stderr, len(outcome.findings)) == ("", 1)


def test_the_manual_lists_every_reason():
    table = (paths.ROOT / "common/sim/include/sim/reasons.hpp").read_text()
    manual = (paths.ROOT / "docs" / "simulator.md").read_text()
    rows = re.findall(r'\{Reason::(\w+),\s+"([a-z-]+)"', table)
    assert rows
    for name, reason in rows:
        assert name.lower() == reason.replace("-", "")
        assert f"`{reason}`" in manual


def test_advice_fits_the_threads_involved(run_case):
    (within_warp,) = {finding["cause"] for finding in run_case("foldsInOneWarp", "faulty").findings}
    assert "__syncwarp()" in within_warp
    for finding in run_case("missingBarrier", "faulty").findings:
        assert "__syncthreads()" in finding["cause"]


@pytest.mark.parametrize(
    ("case", "remark"),
    [
        ("flatIndexInSquareBlock", "never reads threadIdx.y"),
        ("squareIndexInFlatBlock", "reads threadIdx.y, which is always 0"),
    ],
)
def test_an_index_that_does_not_fit_the_launch_is_named(run_case, case, remark):
    (finding,) = run_case(case, "faulty").findings
    assert remark in finding["message"] and "harmless" not in finding["message"]


def test_the_manual_counts_what_compute_sanitizer_found():
    recorded = GPU["faults"].values()
    found = sum(bool(case["sanitizer"]) for case in recorded)
    assert set(GPU["faults"]) <= set(CASES)
    assert f"{found} of {len(recorded)}" in (paths.ROOT / "docs" / "simulator.md").read_text()
