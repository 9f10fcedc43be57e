"""./lab bench: the check before the timing, the table, the JSON and the plot."""

import dataclasses
import json
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from lenet_labs import cores, idx_file, paths, plots
from lenet_labs.benchmark import accuracy, peers, processor, results
from lenet_labs.benchmark.trial import Trial


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("my images")
    random = np.random.default_rng(1)
    for split in ("train", "t10k"):
        images = random.integers(0, 256, (12, 28, 28), dtype=np.uint8)
        idx_file.write_set(folder, images, random.integers(0, 10, 12).tolist(), split)
    return folder


@pytest.fixture(scope="module")
def trial_folder(lenet, data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trial")
    lenet("bench", "--data", data, "--engines", "cpu", "--batches", "4", "--export", folder)
    return folder


@pytest.fixture
def bench(lab, data, tmp_path):
    outputs = ("--json", tmp_path / "b.json", "-o", tmp_path / "b.png")
    return lambda *more, **options: lab("bench", "--data", data, *outputs, *more, **options)


def result(contender, ms, *, ours):
    entry = results.Result(contender, ours, "gpu", "epoch", 32, 0.0, ms, [ms] if ms else [])
    return dataclasses.asdict(entry)


def table_of(**fields):
    machine = {"gpu": "a card", "cpu": "a chip", "cores": 2}
    empty = {"results": [], "accuracy": None, "matrix": None, "skipped": []}
    lines = results.table(machine | empty | fields).splitlines()
    assert lines[:2] == ["Measured on a card and 2 cores of a chip", ""]
    return [" ".join(line.split()) for line in lines[2:]]


def test_it_writes_a_table_json_and_a_plot(bench, tmp_path):
    done = bench("--only", "cpu", "--batch", 4, "--batch", 5, "--no-peers")
    assert "CPU: an epoch, batch 5" in done.stdout
    document = json.loads((tmp_path / "b.json").read_text())
    assert (document["kind"], document["images"], document["passed"]) == ("bench", 12, True)
    found = [(entry["work"], entry["batch"]) for entry in document["results"]]
    assert found == [("epoch", 4), ("epoch", 5), ("inference", 12)]
    for entry in document["results"]:
        assert entry["error"] < 1e-3
        assert entry["ms"] == np.median(entry["samples_ms"])
        assert entry["cores"] == document["cores"] == cores.count()
    assert document["cpu"] in done.stdout
    assert Image.open(tmp_path / "b.png").width > 500


def test_another_build_is_timed_beside_this_one_on_fewer_cores(bench, program):
    options = ("--batch", 4, "--no-peers", "--cores", 1, "--baseline", program("lab03_lenet"))
    race = bench("--only", "cpu", *options).stdout.split("\n\n")[1]
    assert race.startswith("CPU: an epoch, batch 4, on 1 core\n")
    assert "cpu, baseline" in race
    assert race.count("the baseline's speed") == 1


def test_a_program_gets_only_the_cores_that_it_is_lent():
    before = cores.count()
    with processor.only_cores(1):
        assert subprocess.check_output(["nproc"], env={}) == b"1\n"
    assert cores.count() == before


def test_training_that_misses_the_goal_has_no_time(bench, tmp_path):
    assert "NOT REACHED" in bench("--only", "accuracy").stdout
    summary = json.loads((tmp_path / "b.json").read_text())["accuracy"]
    assert summary["ms"] is None
    assert [run["seed"] for run in summary["runs"]] == [1, 2, 3, 4, 5]


def test_the_goal_is_for_the_mean_of_the_seeds():
    reports = [
        {"engine": "fused", "accuracy": right / 10000, "epoch_seconds": [0.005, 0.001 * seed]}
        for seed, right in enumerate((9895, 9905, 9900, 9890, 9910), start=1)
    ]
    assert table_of(accuracy=accuracy.summarise(reports)) == [
        "Training to 99.0% test accuracy, mean of 5 seeds",
        "fused 8.00 ms 99.00%, from 98.95%, 99.05%, 99.00%, 98.90%, 99.10%",
    ]
    reports[0]["accuracy"] -= 0.0001
    assert accuracy.summarise(reports)["ms"] is None


def test_each_size_of_product_is_set_against_cublas():
    def ladder(n, right):
        fast = {"variant": "fast", "n": n, "ms": 2, "gflops": 900, "right": right}
        return {"results": [fast, fast | {"variant": "cublas", "gflops": 1000, "right": True}]}

    lines = table_of(matrix=ladder(4096, right=False), other_matrices=[ladder(1000, right=True)])
    assert lines[:2] == ["GPU: a matrix product, n = 4,096", "fast WRONG RESULT, not timed"]
    assert lines[4:6] == [
        "GPU: a matrix product, n = 1,000",
        "fast 2.00 ms 900 GFLOP/s, 90% of cuBLAS",
    ]


def test_the_recorded_run_can_be_drawn_without_the_newer_fields(tmp_path):
    document = json.loads((paths.ROOT / "docs" / "data" / "bench.json").read_text())
    for field in ("cpu", "accuracy", "other_matrices"):
        document.pop(field, None)
    for entry in document["results"]:
        for field in ("precision", "cores"):
            entry.pop(field, None)
    (tmp_path / "b.json").write_text(json.dumps(document))
    plots.plot(tmp_path / "b.json", tmp_path / "b.png")
    assert Image.open(tmp_path / "b.png").width > 500


def test_it_says_what_it_left_out(bench):
    done = bench("--backend", "sim", "--batch", 4, "--python", "false")
    assert "gpu: the simulator's times are not a GPU's" in done.stdout
    assert "PyTorch on the CPU: it needs the packages torch and numpy" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--backend", "sim", "--only", "gpu"], "needs a GPU"),
        (["--batch", "0"], "not a positive whole number"),
        (["--batch", "13"], "the 12 training images"),
        (["--python", "no-such-python"], "no such program"),
        (["--baseline", "no-such-build"], "no such program"),
        (["--cores", "100000"], "too many"),
        (["-o", "bench.txt"], "ends in .png"),
    ],
)
def test_a_bad_call_is_refused(bench, tmp_path, arguments, cause):
    assert cause in bench(*arguments, status=2).stderr
    assert not list(tmp_path.iterdir())


def test_each_step_of_the_fused_ladder_passes_the_check(lenet, data):
    engines = "fused-phases,fused-groups"
    options = ("--engines", engines, "--batches", "6", "--repeats", "1", "--json")
    report = json.loads(lenet("bench", "--data", data, *options).stdout)
    assert [entry["contender"] for entry in report["results"]] == engines.split(",")
    assert all(entry["error"] < 1e-3 for entry in report["results"])


@pytest.mark.parametrize(
    ("answer", "scale", "timed"),
    [("after.4", 1, True), ("before", 1, False), ("after.4", np.nan, False)],
    ids=["right", "learns nothing", "not a number"],
)
def test_a_peer_is_timed_only_when_it_is_right(trial_folder, capsys, answer, scale, timed):
    trial = Trial(trial_folder, "cpu", repeats=3)
    calls = []
    trial.report_epoch("peer", 4, scale * np.log(trial.tensors[answer]), lambda: calls.append(1))
    assert len(calls) == (3 if timed else 0)
    assert (json.loads(capsys.readouterr().out)["ms"] is not None) == timed


@pytest.mark.parametrize(("repeats", "runs"), [(None, 2), (3, 3)])
def test_a_slow_peer_is_repeated_less_unless_asked(
    trial_folder, capsys, monkeypatch, repeats, runs
):
    monkeypatch.setattr("timeit.timeit", lambda *_, **__: 2.5)
    trial = Trial(trial_folder, "cpu", repeats)
    trial.report_epoch("peer", 4, np.log(trial.tensors["after.4"]), lambda: None)
    assert json.loads(capsys.readouterr().out)["samples_ms"] == [2500] * runs


def test_a_peer_that_fails_gives_its_reason(trial_folder):
    broken = peers.Installed(peers.Peer("Peer", (), "absent"), sys.executable, "1")
    measured, reason = broken.run(trial_folder, "cpu", 1)
    assert measured == []
    assert "No module named" in reason


def test_speed_is_set_against_the_best_peer_that_was_right():
    entries = [
        result("slow peer", 3000, ours=False),
        result("wrong peer", None, ours=False),
        result("best peer", 250, ours=False),
        result("fused", 50, ours=True),
    ]
    assert table_of(results=entries) == [
        "GPU: an epoch, batch 32",
        "fused 50.0 ms 5.00× the best peer's speed",
        "best peer 250 ms",
        "slow peer 3,000 ms",
        "wrong peer WRONG RESULT, not timed",
    ]


@pytest.mark.full
@pytest.mark.parametrize("peer", peers.PEERS, ids=lambda peer: peer.name)
def test_a_peer_computes_the_same_network(trial_folder, peer):
    installed = peers.find(peer, None)
    if not installed:
        pytest.skip(f"python3 does not have {peer.name}")
    if peer.name == "PyTorch" and tuple(map(int, installed.version.split(".")[:2])) < (2, 4):
        pytest.skip(f"PyTorch {installed.version} has no fused Adam on the CPU")
    measured, reason = installed.run(trial_folder, "cpu", 1)
    assert reason is None
    assert [entry["work"] for entry in measured] == ["epoch", "inference"]
    assert all(entry["error"] < 1e-3 for entry in measured)
