"""./lab debug, with commands on its input."""

import os
import re

import pytest

from lenet_labs import paths
from solutions import edited

GUARD = paths.ROOT / "examples" / "missing_guard.cu"

TILES = """\
#include <stdio.h>
__device__ float twice(float x) {
    return 2 * x;
}
__global__ void reverse(float* data) {
    __shared__ float tile[4][16];
    extern __shared__ int more[];
    int t = threadIdx.x;
    tile[t / 16][t % 16] = twice(t);
    if (t < 3) more[t] = t + 7;
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < 3; ++k) {
        sum += tile[3][k];
        __syncthreads();
    }
    if (blockIdx.x == 0 && t == 5) printf("sum %g\\n", sum);
    data[blockIdx.x * 64 + t] = sum;
}
__global__ void fill(float* data) {
    int i = blockIdx.x * 256 + threadIdx.x;
    data[i] = i;
}
int main() {
    float* data;
    cudaMalloc(&data, 4 << 20);
    reverse<<<2, 64, 12>>>(data);
    fill<<<4096, 256>>>(data);
    cudaFree(data);
}
"""

LOOP = """\
__global__ void work(float* data, int n) {
    int turns = 0;
    for (int k = 0; k < 9; ++k) {
        DEVICE;
    }
}
int main(int argc, char** argv) {
    float *data, host[8];
    cudaMalloc(&data, sizeof host);
    work<<<1, 2>>>(data, 8);
    for (int k = 0; k < 9; ++k) {
        HOST;
    }
}
"""


@pytest.fixture
def debug(gdb, run):
    """debug(arguments, *commands) gives what it says at the start, then the answer to each."""

    def session(arguments, *commands, **options):
        merged = ("sh", "-c", 'exec "$0" debug "$@" 2>&1', paths.LAB)
        typed = "".join(f"{command}\n" for command in commands)
        said = run(*merged, *arguments, input=typed, **options).stdout
        assert not re.search("Traceback|Python Exception|cuda_sim|__closure|operator", said), said
        return [" ".join(answer.split()) for answer in said.split("(gdb) ")[:-1]]

    return session


# ---- Where it stops


def test_it_stops_in_the_thread_that_goes_wrong(debug):
    start, *answers = debug([GUARD], "p threadIdx", "p blockIdx.x", "p gridDim.x", "p data[i - 1]")
    assert "write past the end of `data`" in start
    assert "In kernel evens, block (3,0,0) thread (232,0,0), at missing_guard.cu:4" in start
    assert "n = 1000 i = 1000" in start
    assert "cuda thread (3,1,0)" in start
    assert answers == ["$1 = {x = 232, y = 0, z = 0}", "$2 = 3", "$3 = 4", "$4 = 1998"]


@pytest.mark.parametrize(
    ("device", "host", "why", "thread", "turn"),
    [
        ("data[2 * k + threadIdx.x] = 1", "", "past the end", 0, 4),
        ("int few[5] = {}; turns += few[k]", "", "index 5 is outside", 0, 5),
        ("turns += n / (k - 3)", "", "division by zero", 0, 3),
        ("if (k < 7) data[threadIdx.x == 0 ? 6 : k] = threadIdx.x", "", "two threads write", 1, 6),
        ("float v; if (k != 2) v = 1; data[threadIdx.x] = v", "", "never set", 0, 2),
        ("if (k < 3 || threadIdx.x) __syncthreads(); data[threadIdx.x] = 1", "", "barrier", 1, 3),
        ("", "if (k == 6) host[0] = data[0]", "device memory", None, 6),
        ("", "if (k == 2) *(volatile int*)0 = 1", "invalid address", None, 2),
        ("", "if (k == 7) work<<<1, 2000>>>(data, 8)", "never runs", None, 7),
    ],
)
def test_it_stops_in_the_very_turn_of_the_loop(debug, save, device, host, why, thread, turn):
    source = save(LOOP.replace("DEVICE", device).replace("HOST", host))
    start, answer = debug([source], "p k")
    assert why in start
    in_kernel = f"In kernel work, block (0,0,0) thread ({thread},0,0), at program.cu:4"
    assert ("In main, on the host, at program.cu:12" if host else in_kernel) in start
    assert answer == f"$1 = {turn}"


@pytest.mark.parametrize(
    ("device", "host", "where"),
    [("if (threadIdx.x) k = 0", "", "thread (1,0,0)"), ("", "k = 0", "on the host")],
)
def test_an_endless_loop_can_be_stepped(debug, save, device, host, where):
    source = save(LOOP.replace("DEVICE", device).replace("HOST", host))
    limits = {"SIM_THREAD_TIME_LIMIT": 0.3, "SIM_HOST_TIME_LIMIT": 0.3}
    start, *steps, again = debug([source], "next", "next", "continue", env=limits)
    assert f"{where}, at program.cu" in start
    assert f"{where}, at program.cu" in again
    assert {step.split()[0] for step in steps} == ({"11", "12"} if host else {"3", "4"})


def test_a_right_exercise_stops_at_its_first_line_and_shows_what_it_prints(debug, save):
    line = "float sum = 0;"
    source = save(edited("conv2d", (line, f'{line} printf("at %d %d\\n", row, col);')), "conv2d.cu")
    source.write_text("#include <stdio.h>\n" + source.read_text())
    start, index, printed = debug(["conv2d", "--file", source], "p blockDim", "until 26")
    assert "Nothing goes wrong" in start
    assert "thread (0,0,0), at conv2d.cu:15" in start
    assert index == "$1 = {x = 16, y = 16, z = 1}"
    assert printed.startswith("| at 0 0 26 ")


def test_wrong_values_stop_at_the_write_of_the_first_wrong_cell(debug, save):
    source = save(edited("conv2d", ("] = sum;", "] = sum + (row == 2 && col == 1);")), "conv2d.cu")
    start, cell = debug(["conv2d", "--file", source], "p row * 10 + col")
    assert "Wrong result" in start
    assert "block (0,0,0) thread (1,2,0), at conv2d.cu:26" in start
    assert cell == "$1 = 21"


def test_a_thread_that_writes_many_cells_stops_at_the_wrong_one(debug, save):
    store = "output[(filter * outHeight + row) * outWidth + col] = sum;"
    copies = "if (row + col + filter == 0) for (int k = 0; k < 4; ++k) output[k] = k == 2 ? 9 : 1;"
    source = save(edited("conv2d", (store, copies)), "conv2d.cu")
    case = ["--size", "height=2,width=2,kernelSize=1,kernelCount=1"]
    case += ["--input", "input=1", "--input", "kernels=1"]
    assert debug(["conv2d", "--file", source, *case], "p k")[1] == "$1 = 2"


# ---- Moving


def test_steps_stay_in_the_thread_and_in_its_own_code(debug, save):
    source = save(TILES)
    start, _, into, stack, out, *steps = debug(
        [source, "--thread", "5"], "until 9", "step", "backtrace", "finish", *["next"] * 17
    )
    assert "block (0,0,0) thread (5,0,0), at program.cu:6" in start
    assert "In twice, block (0,0,0) thread (5,0,0)" in into
    assert stack == "#0 twice at program.cu:3 #1 kernel reverse at program.cu:9"
    assert "thread (5,0,0), at program.cu:9" in out
    lines = [step.removeprefix("| sum 294 ").split()[0] for step in steps]
    assert lines == ["10", "11", "12", *["13", "14", "15"] * 3, "13", "17", "18", "19", "The"]
    assert steps[-3].startswith("| sum 294 ")


def test_variables_and_breakpoints_are_the_chosen_threads(debug, save):
    commands = ["break 14 if k == 2", "continue", "info locals", "p tile[3][1]", "p more"]
    commands += ["watch sum", "continue", "p sum", "delete", "finish", "p data[64 + t]"]
    _, _, hit, locals_, tile, more, _, _, total, _, _, stored = debug(
        [save(TILES), "--block", "1", "--thread", "40"], *commands
    )
    assert "Breakpoint 1. In kernel reverse, block (1,0,0) thread (40,0,0)" in hit
    assert locals_.startswith("tile = {{0, 2, 4, ")
    assert locals_.endswith("more = {7, 8, 9} t = 40 sum = 194 k = 2")
    assert (tile, more, total, stored) == ("$1 = 98", "$2 = {7, 8, 9}", "$3 = 294", "$4 = 294")


def test_it_goes_to_any_thread_forward_and_back(debug, save):
    commands = ["break 22", "cuda kernel 1 block (3906,0,0) thread (64,0,0)", "continue", "p i"]
    commands += ["cuda block 2", "next", "p i", "restart", "cuda thread (256,0,0)", "cuda lane 3"]
    commands += ["cuda kernel 7", "cuda kernel 0 block 0", "cuda thread", "info cuda kernels"]
    _, _, _, _, far, _, _, near, again, outside, misspelt, absent, _, focus, kernels = debug(
        [save(TILES)], *commands, timeout=60
    )
    assert (far, near) == ("$1 = 1000000", "$2 = 576")
    assert "block (2,0,0) thread (64,0,0), at program.cu:21" in again
    assert "no thread (256,0,0). Its threads go from (0,0,0) to (255,0,0)." in outside
    assert misspelt.startswith("Write it as")
    assert absent.startswith("There is no kernel 7")
    assert focus == "kernel 0, block (0,0,0) thread (0,0,0)"
    assert "kernel 1: fill, grid (4096,1,1), block (256,1,1)" in kernels


def test_the_host_leads_into_a_kernel(debug, save):
    commands = ["break 27", "run", "step", "break fill", "continue", "continue", "restart"]
    _, _, host, kernel, _, second, end, again = debug([save(TILES), "--thread", "3"], *commands)
    assert "In main, on the host, at program.cu:27" in host
    assert re.search(r"In kernel reverse, block .*, at program.cu:6", kernel)
    assert re.search(r"In kernel fill, block .*, at program.cu:21", second)
    assert "The program has ended" in end
    assert "In kernel fill" in again


# ---- Calls


def test_paths_arguments_and_input_stay_text(debug, save, tmp_path):
    folder = tmp_path / 'it\'s a "$(folder)"'
    folder.mkdir()
    host = 'int n; if (scanf("%d", &n) == 1) puts(argv[1]); host[n] = 1'
    text = "#include <stdio.h>\n" + LOOP.replace("DEVICE", "").replace("HOST", host)
    arguments = [save(text, folder / "a b'.cu"), "--stdin", save("8", folder / "in put")]
    start, number = debug([*arguments, "--", "$HOME; 'x'"], "p n", env={"TMPDIR": folder})
    assert "| $HOME; 'x'" in start
    assert "at a b'.cu:13" in start
    assert number == "$1 = 8"


def test_bad_calls_are_explained(gdb, lab, save):
    assert "has no block (4,0,0)" in lab("debug", GUARD, "--block", "4", status=2).stderr
    assert "error: " in lab("debug", save("int main() { x; }"), status=1).stderr


@pytest.mark.parametrize(
    ("script", "advice"),
    [
        ("echo recent; echo 'ptrace: Operation not permitted.' >&2; exit 1", "ptrace is forbidden"),
        ("echo 'Python scripting is not supported' >&2", "with Python in it"),
    ],
)
def test_a_gdb_that_cannot_work_is_explained(lab, save, tmp_path, script, advice):
    save(f"#!/bin/sh\n{script}\n", "gdb").chmod(0o755)
    path = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    assert advice in lab("debug", GUARD, env=path, status=2).stderr
