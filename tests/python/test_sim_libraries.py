"""half, WMMA, cuRAND, cuBLAS and Thrust. Programs in tests/sim/features compare them with a GPU."""

import os
import subprocess

import pytest

from simulated import COMPILERS, PROGRAMS, compile_all, execute, marked_findings, simcc

FOLDER = PROGRAMS / "libraries"
CASES = marked_findings(FOLDER / "faults.cu")


@pytest.fixture(scope="module", params=COMPILERS)
def programs(request, tmp_path_factory):
    sources = sorted(FOLDER.glob("*.cu"))
    return compile_all(simcc(request.param), "checked", sources, tmp_path_factory.mktemp("built"))


def build(folder, text, **settings):
    (folder / "program.cu").write_text(text)
    command = [simcc(), "--mode", "checked", folder / "program.cu", "-o", folder / "program"]
    environment = {**os.environ, **settings}
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


def test_every_16_bit_number_is_rounded_exactly(programs):
    assert execute(programs["rounding"]).stdout == "0 mistakes\n"


@pytest.mark.parametrize("case", CASES)
def test_a_fault_is_found_on_its_line_and_its_twin_is_silent(programs, case):
    outcome = execute(programs["faults"], case, "faulty")
    found = {(f["line"], f["severity"], f["kind"], f["reason"]) for f in outcome.findings}
    assert found == CASES[case], outcome.stderr
    twin = execute(programs["faults"], case)
    assert (twin.status, twin.stderr) == (0, "")


def test_cublas_names_a_bad_argument(tmp_path):
    text = """#include <cublas_v2.h>
    int main() {
        cublasHandle_t h;
        cublasCreate(&h);
        float one = 1, *M = nullptr;
        return cublasSgemm(h, CUBLAS_OP_N, CUBLAS_OP_T, 2, 5, 3, &one, M, 2, M, 3, &one, M, 2);
    }"""
    assert build(tmp_path, text).returncode == 0
    outcome = execute(tmp_path / "program")
    assert outcome.status == 7  # CUBLAS_STATUS_INVALID_VALUE
    assert "`ldb` is 3, and must be at least 5" in outcome.stderr


@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        ("cublasZgemm(h);", 3, "does not support this part of cuBLAS (`cublasZgemm`)"),
        ("cublasCreate(h);", 1, "cublasHandle_t"),
    ],
)
def test_only_what_is_missing_is_refused(tmp_path, body, status, message):
    built = build(tmp_path, f"#include <cublas_v2.h>\nint main() {{ cublasHandle_t h; {body} }}")
    assert built.returncode == status and message in built.stderr


THRUST = """#include <thrust/device_vector.h>
int main() {
    thrust::device_vector<int> numbers(4, 1);
    const int* raw = thrust::raw_pointer_cast(numbers.data());
    const int right = thrust::reduce(thrust::device, raw, raw + 4) + numbers[0];
    const int first = raw[0];
    return right + first + thrust::reduce(raw, raw + 4);
}"""


@pytest.mark.full
def test_only_thrusts_device_algorithms_may_read_device_memory(tmp_path):
    assert build(tmp_path, THRUST).returncode == 0
    found = [(f["line"], f["kind"]) for f in execute(tmp_path / "program").findings]
    assert found == [(6, "device-pointer-on-host"), (7, "device-pointer-on-host")]


def test_it_says_how_to_get_thrust(tmp_path):
    built = build(tmp_path, THRUST, SIM_THRUST=str(tmp_path))
    assert built.returncode == 3 and "pip install nvidia-cuda-cccl" in built.stderr
