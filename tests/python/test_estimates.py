"""./lab run --estimate, the cards, and the estimates in the labs' tables."""

import itertools
import json
import random
import re
import shutil

import pytest

import recorded
from lenet_labs import catalogue, paths, plots
from lenet_labs.estimating import cards, measuring
from lenet_labs.plots import roofline
from lenet_labs.workspace import writing
from simulated import PROGRAMS, compile_all, execute, simcc

# It tests its own result, as most programs do.
DOUBLING = """#include <cstdio>
__global__ void twice(float* data, int n, int rounds) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    for (int round = 0; round < rounds && i < n + EXTRA; ++round) data[i] = data[i] / 2 + 1;
}
int main() {
    float *data, last, ms;
    cudaMalloc(&data, N * sizeof(float));
    cudaMemset(data, 0, N * sizeof(float));
    cudaEvent_t start, stop;
    cudaEventCreate(&start), cudaEventCreate(&stop);
    cudaDeviceSynchronize();
    cudaEventRecord(start);
    twice<<<(N + 255) / 256, 256>>>(data, N, ROUNDS);
    cudaEventRecord(stop);
    cudaMemcpy(&last, data + N - 1, sizeof last, cudaMemcpyDeviceToHost);
    cudaEventElapsedTime(&ms, start, stop);
    printf("%g\\n", ms);
    cudaFree(data);
    return last > 1.9f ? 0 : 3;
}
"""


@pytest.fixture
def estimate(lab, tmp_path):
    """Returns the finished process and the JSON report."""

    def run_it(*options, n=1000, rounds=50, extra=0, status=0, **more):
        (tmp_path / "é $x.cu").write_text(DOUBLING)
        report = tmp_path / "report.json"
        words = ["--estimate", f"-DN={n}", f"-DROUNDS={rounds}", f"-DEXTRA={extra}", *options]
        done = lab("run", "é $x.cu", *words, "--json", report, status=status, cwd=tmp_path, **more)
        return done, json.loads(report.read_text()) if report.exists() else None

    return run_it


def test_a_small_launch_is_computed_and_its_events_show_the_estimate(estimate):
    done, report = estimate()
    (launch,) = report["estimates"]
    assert (report["status"], report["computed"]) == ("pass", True)
    assert (launch["kernel"], launch["line"], launch["limit"]) == ("twice", 14, "launch")
    assert launch["file"].endswith("é $x.cu")
    assert float(done.stdout) == pytest.approx(launch["ms"], rel=1e-3)
    assert "Estimates for the NVIDIA H100" in done.stderr
    assert "It was not checked" in done.stderr


def test_a_large_launch_is_sampled_and_never_shown_as_checked(estimate, tmp_path):
    done, report = estimate(n=20_000_000, rounds=2000)
    (launch,) = report["estimates"]
    assert (report["status"], report["computed"], report["exit_status"]) == ("estimated", False, 3)
    assert launch["flops"] == pytest.approx(20e6 * 2000 * 2, rel=0.01)
    assert launch["lines"][0]["line"] == 4
    assert "NOT computed" in done.stderr
    assert "No findings" not in done.stderr

    (axes,) = roofline.draw(report).axes
    assert axes.lines[1].get_ydata()[0] == pytest.approx(launch["flops"] / launch["ms"] / 1e6)
    plots.plot(tmp_path / "report.json", tmp_path / "roofline.svg")
    drawn = (tmp_path / "roofline.svg").read_text()
    assert "line 14, twice" in drawn
    assert "mathdefault" not in drawn


def test_an_access_outside_a_buffer_fails_it(estimate):
    done, report = estimate(extra=1, status=1)
    assert report["status"] == "fail"
    assert "Do not trust this estimate. Line 4 goes outside `data`" in done.stderr


def test_with_checked_the_findings_come_first(estimate):
    assert estimate("--checked", extra=1, status=1)[1]["findings"][0]["kind"] == "out-of-bounds"
    done, report = estimate("--checked")
    assert "No findings." in done.stderr
    assert len(report["estimates"]) == len(done.stdout.splitlines()) == 1


@pytest.mark.parametrize(
    ("ending", "status", "said"),
    [
        ("assert(last == 7);", "estimated", "NOT computed"),
        ("if (last != 7) throw 1;", "estimated", "NOT computed"),
        (
            "settle<<<512, 256>>>(data);",
            "estimated",
            "Do not trust this estimate. Its time depends",
        ),
        ("settle<<<512, 2048>>>(data);", "fail", "p.cu:14: error: settle never runs"),
        ("for (int n = 3000; n > 0; --n) fill<<<n, 256>>>(data);", "estimated", "3,000 launches"),
    ],
)
def test_what_can_follow_a_sampled_launch(lab, tmp_path, ending, status, said):
    (tmp_path / "p.cu").write_text(f"""#include <cassert>
        __global__ void fill(int* data) {{ data[blockIdx.x * 256 + threadIdx.x] = 7; }}
        __global__ void settle(int* data) {{
            int steps = 0;
            for (int x = data[blockIdx.x * 256 + threadIdx.x]; x > 1; ++steps)
                x = x % 2 ? 3 * x + 1 : x / 2;
            data[blockIdx.x * 256 + threadIdx.x] = steps;
        }}
        int main() try {{
            int *data, last;
            cudaMalloc(&data, 4 << 20), cudaMemset(data, 0, 4 << 20);
            fill<<<4096, 256>>>(data);
            cudaMemcpy(&last, data + (1 << 20) - 1, 4, cudaMemcpyDeviceToHost);
            {ending}
        }} catch (float) {{ return 1; }}""")
    words = ["run", "p.cu", "--estimate", "--json", "p.json"]
    done = lab(*words, status=int(status == "fail"), cwd=tmp_path, env={"SIM_FINISH_WORK": 0})
    report = json.loads((tmp_path / "p.json").read_text())
    assert (report["status"], report["estimates"][0]["kernel"]) == (status, "fill")
    assert said in done.stderr


def test_an_estimate_does_not_depend_on_the_cores(estimate):
    reports = [estimate(n=3_000_000, env={"SIM_CORES": cores})[1] for cores in (1, 2)]
    assert reports[0]["estimates"] == reports[1]["estimates"]


def test_each_cause_is_named(lab, tmp_path):
    source = recorded.HERE / "causes.cu"
    lab("run", source, "--estimate", "--json", tmp_path / "report.json")
    found = json.loads((tmp_path / "report.json").read_text())["estimates"]
    marks = (re.search(r">>>.*// (.*)", line) for line in source.read_text().splitlines())
    expected = {number: mark[1] for number, mark in enumerate(marks, 1) if mark}
    assert {each["line"]: f"{each['limit']} {each['cause']}" for each in found} == expected


@pytest.mark.full
def test_every_feature_gives_the_same_result_when_it_is_estimated(tmp_path):
    sources = sorted((PROGRAMS / "features").glob("*.cu"))
    printed = {}
    for mode in ("plain", "estimated"):
        (tmp_path / mode).mkdir()
        built = compile_all(simcc(), mode, sources, tmp_path / mode)
        outcomes = {name: execute(program) for name, program in built.items()}
        printed[mode] = {name: (each.status, each.stdout) for name, each in outcomes.items()}
    assert printed["estimated"] == printed["plain"]


def test_more_work_never_takes_less_time(tmp_path):
    source = tmp_path / "sizes.cu"
    source.write_text("""#include <cstdio>
        __global__ void step(float* data, int n) {
            int i = blockIdx.x * blockDim.x + threadIdx.x;
            if (i < n) data[i] += 1;
        }
        int main(int, char** argv) {
            float* data;
            cudaMalloc(&data, 1 << 28);
            for (int n = atoi(argv[1]), block = atoi(argv[2]); n < 1 << 26; n *= 8) {
                cudaEvent_t start, stop;
                cudaEventCreate(&start), cudaEventCreate(&stop), cudaEventRecord(start);
                step<<<(n + block - 1) / block, block>>>(data, n);
                cudaEventRecord(stop), cudaEventSynchronize(stop);
                float ms;
                cudaEventElapsedTime(&ms, start, stop);
                printf("%g ", ms);
            }
        }""")
    program = compile_all(simcc(), "estimated", [source], tmp_path)["sizes"]
    chance = random.Random(1)
    for _ in range(12):
        arguments = [str(chance.randint(1, most)) for most in (3000, 1024)]
        times = [*map(float, execute(program, *arguments, SIM_FINISH_WORK=0).stdout.split())]
        assert 0.003 < times[0] < 0.01, arguments
        assert all(a < 1.02 * b for a, b in itertools.pairwise(times)), arguments
        assert times[-1] > 2 * times[0], arguments


# ---- Cards


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_card_of_ones_own_however_it_was_saved(estimate, tmp_path, encoding):
    card = cards.read(cards.shipped()["h100"]) | {"name": "Half an H100"}
    card["constants"]["launch.us"] = 100
    (tmp_path / "my card").write_text(json.dumps(card, indent=1), encoding, newline="\r\n")
    done, report = estimate("--card", "my card")
    assert "Estimates for the Half an H100" in done.stderr
    assert 0.1 < report["estimates"][0]["ms"] < 0.11


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[:200], "not valid JSON"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "from a newer LeNet Labs"),
        (lambda text: text.replace("dram.gbps", "dram"), "the constant `dram.gbps` must be"),
        (lambda text: text.replace(": 132", ": 0.5"), "the constant `multiprocessors` must be"),
        (lambda text: text.replace(": 132", ": NaN"), "the constant `multiprocessors` must be"),
        (lambda text: text.replace("constants", "values"), "not a card"),
        (lambda text: text + " " * 70_000, "which no card is"),
    ],
)
def test_a_damaged_card_is_refused(estimate, tmp_path, change, message):
    (tmp_path / "card.json").write_text(change(cards.shipped()["h100"].read_text()))
    assert message in estimate("--card", "card.json", status=2)[0].stderr


def test_only_measured_cards_are_offered(estimate):
    assert "give h100, h200 or a card's file" in estimate("--card", "t4", status=2)[0].stderr
    assert estimate("--card", "H200")[1]["card"]["name"] == "NVIDIA H200"


def test_calibrating_needs_a_gpu(lab, tmp_path):
    done = lab("calibrate", "-o", tmp_path / "c.json", status=2, env={"CUDA_VISIBLE_DEVICES": ""})
    assert "measured on a real GPU" in done.stderr
    assert not list(tmp_path.iterdir())


def test_a_measurement_goes_only_with_a_launch_of_its_shape(tmp_path):
    (tmp_path / "log").write_text(
        "9 2 1 1 32 1 1\n1 2 1 1 32 1 1\n2 2 1 1 32 1 1\n5 3 1 1 32 1 1\n"
    )
    shape = {"grid": [2, 1, 1], "block": [32, 1, 1]}
    estimates = [shape | {"launch_numbers": numbers} for numbers in ([0, 1, 2], [3, 4])]
    measuring.add_to(estimates, tmp_path / "log")
    assert [each["measured_ms"] for each in estimates] == [2, None]


# ---- The labs


def test_lab_1_marks_its_estimates_and_keeps_its_own_times(lab):
    done = lab("run", "matrix", 300, "--json", "--backend", "sim", "--card", "h200")
    report = json.loads(done.stdout)
    cpu, gpu = report["results"][2:]
    assert (report["estimated_card"], cpu["estimated_ms"], gpu["right"]) == (
        "NVIDIA H200",
        None,
        True,
    )
    assert gpu["ms"] > 20 * gpu["estimated_ms"]
    assert gpu["estimated_ms_with_copies"] > gpu["estimated_ms"] + 0.05
    assert gpu["estimated_speedup"] == pytest.approx(cpu["ms"] / gpu["estimated_ms"])
    assert f"~{gpu['estimated_ms']:.4f}" in done.stderr


def test_lab_1_does_not_call_a_product_right_that_it_did_not_compute(lab):
    done = lab("run", "matrix", 2100, "--op", "mult", "--json", "--backend", "sim")
    (result,) = json.loads(done.stdout)["results"]
    assert [result[field] for field in ("right", "max_error", "ms")] == [None] * 3
    assert result["estimated_ms"] > 1
    assert "not computed; right at N = 200" in done.stderr
    refused = lab("run", "matrix", 2100, "--print", "product", "--backend", "sim", status=2)
    assert "only estimates its time" in refused.stderr


@pytest.mark.parametrize("n", [300, 2100])
def test_an_unwritten_kernel_has_no_speed(run, tmp_path, n):
    writing.create(tmp_path / "labs")
    for exercise in catalogue.find_lab("matrix").exercises:
        shutil.copy(exercise.path, tmp_path / "labs" / exercise.relative_path)
    product = tmp_path / "labs" / catalogue.find_exercise("matrix_mult").relative_path
    product.write_text(product.read_text().replace("if (row >= n || col >= p) return;", "return;"))
    words = ["run", "matrix", n, "--op", "mult", "--json", "--backend", "sim"]
    done = run(tmp_path / "labs" / "lab", *words, status=1)
    result = json.loads(done.stdout)["results"][-1]
    assert result["right"] is False
    assert result["speedup"] is result["estimated_speedup"] is result["estimated_ms"] is None
    assert re.search(r"naive 16x16 +[\d,]+ +- +.*WRONG", done.stderr)


def test_lab_2_estimates_both_convolutions(lab):
    done = lab("run", "conv", "--tiled", "--size", 1024, "--json", "--backend", "sim")
    # An H100 measures 0.086 and 0.082 ms.
    times = [timing["estimated_ms"] for timing in json.loads(done.stdout)["timings"]]
    assert times == pytest.approx([0.086, 0.082], rel=0.3)


@pytest.mark.full
def test_lab_3_estimates_each_of_its_kernels(lab):
    digits = paths.ASSETS / "digits"
    inputs = ("--weights", paths.SHIPPED_WEIGHTS, "--data", digits, "--engine", "kernels")
    done = lab("run", "lenet", "eval", *inputs, "--estimate", "--backend", "sim", "--json")
    assert json.loads(done.stdout)["correct"] == 10
    assert re.search(r"conv_forward\.cu:\d+ .*\n +estimate ", done.stderr)
