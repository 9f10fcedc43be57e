"""simcc refuses what nvcc refuses and nothing else, and says why in plain words.

Each program of tests/sim/refused/ marks its line with `// error: ` and a part of the sentence.
"""

import functools
import shutil
import subprocess

import pytest

from lenet_labs import compiler_output, gpu
from lenet_labs.checking import report
from simulated import PROGRAMS, execute, simcc

REFUSED = sorted((PROGRAMS / "refused").glob("*.cu"))
ACCEPTED = PROGRAMS / "accepted.cu"
MARK = "// error: "
DOES_NOT_BUILD, UNSUPPORTED = 1, 3
BUILDS = [
    pytest.param(("default", "checked"), id="checked"),
    pytest.param(("default", "plain"), id="plain", marks=pytest.mark.full),
    pytest.param(("default", "estimated"), id="estimated", marks=pytest.mark.full),
    pytest.param(("clang++", "checked"), id="clang", marks=pytest.mark.full),
]


@pytest.fixture(scope="module")
def compile_file(tmp_path_factory):
    @functools.cache
    def command_for(compiler, mode):
        folder = tmp_path_factory.mktemp(mode)
        command = [simcc(compiler), "--mode", mode]
        version = subprocess.run(["c++", "--version"], capture_output=True, check=True).stdout
        if compiler == "default" and b"clang" not in version:
            subprocess.run([*command, "--precompile", "-o", folder], check=True)
            command += ["--precompiled", folder]
        return [*command, "-o", folder / "program.o", "-c"]

    def compile_it(source, build=("default", "checked")):
        command = [*command_for(*build), source]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    return compile_it


@pytest.fixture
def compile_text(compile_file, tmp_path):
    def compile_it(text):
        (tmp_path / "program.cu").write_text(text)
        return compile_file(tmp_path / "program.cu")

    return compile_it


def marked(source):
    lines = enumerate(source.read_text().splitlines(), 1)
    return next((number, text.partition(MARK)[2]) for number, text in lines if MARK in text)


@pytest.mark.parametrize("build", BUILDS)
@pytest.mark.parametrize("source", REFUSED, ids=lambda source: source.stem)
def test_invalid_cuda_is_refused_at_its_line(compile_file, source, build):
    done = compile_file(source, build)
    assert done.returncode == DOES_NOT_BUILD, done.stderr
    first = compiler_output.placed(done.stderr, "error")[0]
    line, words = marked(source)
    assert (first["file"], first["line"]) == (str(source), line), done.stderr
    assert words in first["message"] and "cuda_sim" not in done.stderr


@pytest.mark.parametrize("build", BUILDS)
def test_valid_cuda_is_built_without_a_word(compile_file, build):
    done = compile_file(ACCEPTED, build)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.full
@pytest.mark.parametrize("source", [ACCEPTED, *REFUSED], ids=lambda source: source.stem)
def test_nvcc_agrees(source, tmp_path):
    if not (nvcc := gpu.find_nvcc()):
        pytest.skip("there is no nvcc")
    (tmp_path / "main.cpp").write_text("__attribute__((weak)) int main() {}")
    command = [nvcc, "-std=c++17", source, "main.cpp"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert (done.returncode == 0) == (source == ACCEPTED), done.stderr


def test_likely_bugs_get_a_warning_and_style_does_not(compile_text):
    done = compile_text("""__global__ void kernel(float* out, int row, int side) {
            if (0 <= row < side) out[0] = 1;
            out[1] = side^2;
            if (row = side) out[2] = 1;
            if (row > 1 && row < 4 || side == 0) out[3] = 1;
        }
        int sign(int x) { if (x < 0) return -1; }
        void allocate() { float* data; cudaMalloc((void**)data, 4); }""")
    warnings = compiler_output.placed(done.stderr, "warning")
    assert done.returncode == 0
    assert {warning["line"] for warning in warnings} == {2, 3, 4, 7, 8}


def test_a_helper_for_a_missing_library_blocks_only_its_callers(compile_text, tmp_path):
    (tmp_path / "common.h").write_text("""#include <cufft.h>
        inline bool good(cufftResult status) { return status == CUFFT_SUCCESS; }
        inline bool good(cudaError_t status) { return status == cudaSuccess; }
        void plan() { cufftHandle handle; }""")
    assert compile_text('#include "common.h"\nbool ready = good(cudaFree(0));').returncode == 0
    done = compile_text('#include "common.h"\nint main() { plan(); }')
    assert done.returncode == UNSUPPORTED and "cuFFT" in done.stderr


def test_a_name_of_cudas_that_we_lack_is_no_compile_error(compile_text):
    done = compile_text("void run() { cudaExternalMemory_t memory; }")
    assert done.returncode == UNSUPPORTED and "`cudaExternalMemory_t`" in done.stderr


@pytest.mark.parametrize("compiler", ["c++", pytest.param("g++-11", marks=pytest.mark.full)])
def test_the_verdict_is_the_same_with_any_compiler(run, tmp_path, compiler):
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    (tmp_path / "unset.cu").write_text("""static_assert(char(-1) < 0);
        __global__ void number(float* out) { int i, j = 0; out[i + j] = 1; }
        __global__ void array(float* out) { float sums[2]; out[0] = sums[1]; }
        __global__ void pointer(float* out) { out[0] = 1; }
        int main() {
            float *out, *never;
            cudaMalloc(&out, 4);
            number<<<1, 1>>>(out), array<<<1, 1>>>(out), pointer<<<1, 1>>>(never);
            cudaFree(out);
        }""")
    command = [simcc(), "--mode", "checked", *["--compiler", compiler] * (compiler != "c++")]
    run(*command, tmp_path / "unset.cu", "-o", tmp_path / "unset")
    assert [(f["line"], f["reason"]) for f in execute(tmp_path / "unset").findings] == [
        (2, "unset-variable"),
        (3, "unset-variable"),
        (4, "unset-pointer"),
    ]


TANH = """{space} float activation_tanh(float x) {{ return tanhf(x); }}
    __global__ void cudaTanh(float* data, int count) {{
        const uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
        if ({guard}) data[i] = activation_tanh(fminf(data[i], FLT_MAX));
    }}
    void launchTanh(float* data, int count) {{ cudaTanh<<<count / 64 + 1, 64>>>(data, count); }}"""


def test_a_check_gives_the_sentence(check):
    verdict = check("tanh", TANH.format(space="", guard="i < count"))
    (error,) = verdict.compile_errors
    assert error.line == 4 and "declare it __device__" in error.message


def test_a_failed_check_shows_the_warnings(check):
    verdict = check("tanh", TANH.format(space="__device__", guard="0 <= i < count"))
    assert verdict.status == "fail" and "`a <= x && x < b`" in report.render(verdict)
