"""What CUDA 13 removed gives a warning, and a fault in a cooperative group has the user's line."""

import re
import subprocess
from pathlib import Path

from simulated import compile_all, execute, simcc

REMOVED = """#include <stdio.h>
int main() {
    cudaDeviceProp card, copy{};
    cudaGetDeviceProperties(&card, 0);
    copy = card;
    printf("%d", copy.clockRate);
    return cudaThreadSynchronize();
}"""

GROUPS = """#include <cooperative_groups/memcpy_async.h>
namespace cg = cooperative_groups;
__global__ void parted() {
    const cg::thread_group block = cg::this_thread_block();
    if (threadIdx.x < 32) block.sync();
    else cg::sync(block);
}
__global__ void hasty(int* data) {
    __shared__ int copy[64];
    cg::memcpy_async(cg::this_thread_block(), copy, data, sizeof copy);
    cg::wait(cg::tiled_partition<32>(cg::this_thread_block()));
    data[threadIdx.x] = copy[63 - threadIdx.x];
}
__device__ int cells[64];
int main() {
    void* data;
    cudaGetSymbolAddress(&data, cells);
    parted<<<1, 64>>>();
    hasty<<<1, 64>>>(static_cast<int*>(data));
}"""


def test_each_use_of_what_was_removed_warns_and_works(tmp_path: Path) -> None:
    source, program = tmp_path / "old.cu", tmp_path / "old"
    source.write_text(REMOVED)
    built = subprocess.run(
        [simcc(), source, "-o", program], capture_output=True, text=True, check=True
    )
    assert set(re.findall(r"old\.cu:(\d+):.*CUDA 13 removed this", built.stderr)) == {"6", "7"}
    outcome = execute(program)
    assert (outcome.status, outcome.stdout) == (0, "1980000")


def test_faults_in_groups_have_the_users_lines(tmp_path: Path) -> None:
    source = tmp_path / "groups.cu"
    source.write_text(GROUPS)
    findings = execute(compile_all(simcc(), "checked", [source], tmp_path)["groups"]).findings
    pairs = {(f["kind"], *sorted((f["line"], f["other"]["line"]))) for f in findings}
    assert pairs == {("barrier-divergence", 5, 6), ("race", 10, 12)}
