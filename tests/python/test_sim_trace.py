"""The simulator's trace: its events, its room, and the statements that --steps adds."""

import collections
import json
import struct

import pytest

from simulated import PROGRAMS, compile_all, execute, simcc

Event = collections.namedtuple(
    "Event", "value cell turn block thread launch line subject interval deed flags"
)
READ, WRITE, ATOMIC, BARRIER, WARP_CALL, LINE, ASSIGN, DECIDE = range(8)
OUTSIDE, ALONE = 1, 8

REVERSE = """__global__ void reverse(const float* in, float* out, int n) {
    __shared__ float tile[2][32];
    int t = threadIdx.x, start = blockIdx.x * 64;
    tile[t / 32][t % 32] = in[start + t];
    __syncthreads();
    if (t % 2 == 0) t += 0;
    for (int i = 0; i < 2; ++i) t = 63 - t;
    out[start + t + (start + t == n - 1)] = tile[1 - t / 32][31 - t % 32];
}
int main() {
    float values[512], *in, *out;
    for (int i = 0; i < 512; ++i) values[i] = i;
    cudaMalloc(&in, sizeof values);
    cudaMalloc(&out, sizeof values);
    cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
    reverse<<<8, 64>>>(in, out, 512);
    cudaDeviceSynchronize();
}
"""


@pytest.fixture(scope="module")
def traced(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trace")
    (folder / "reverse.cu").write_text(REVERSE)
    programs = compile_all(simcc(), "profiled", [folder / "reverse.cu"], folder, "--steps")

    def run(**settings):
        execute(programs["reverse"], SIM_TRACE=folder / "trace", **settings)
        events = struct.iter_unpack("<diIIHHHHHBB", (folder / "trace.events").read_bytes())
        return json.loads((folder / "trace").read_text()), [Event(*each) for each in events]

    return run


def test_a_threads_events_tell_all_that_it_did(traced):
    trace, events = traced()

    def told(event):
        line = trace["lines"][event.line]["line"]
        if event.deed in (READ, WRITE):
            return line, trace["buffers"][event.subject]["name"], event.cell, event.value
        if event.deed == ASSIGN:
            return line, trace["variables"][event.subject], event.value
        return line, {BARRIER: "barrier", DECIDE: bool(event.value)}[event.deed]

    own = [each for each in events if (each.block, each.thread) == (1, 3) and each.deed != LINE]
    assert list(map(told, own)) == [
        *[(3, "t", 3), (3, "start", 64), (4, "in", 67, 67), (4, "tile", 3, 67), (5, "barrier")],
        *[(6, False), (7, "i", 0), (7, True), (7, "t", 60), (7, "i", 1), (7, True), (7, "t", 3)],
        *[(7, "i", 2), (7, False), (8, "tile", 60, 124), (8, "out", 67, 124)],
    ]
    assert [each.interval for each in own] == [0] * 5 + [1] * 11
    (launch,) = trace["launches"]
    assert launch["arguments"][2] == {"name": "n", "value": 512}
    assert [each["row_length"] for each in trace["buffers"]] == [0, 0, 32]


def test_the_lanes_of_a_warp_share_a_turn_again_after_a_branch(traced):
    _, events = traced()
    requests = collections.Counter(each.turn for each in events if each.deed in (READ, WRITE))
    assert set(requests.values()) == {32}


def test_other_blocks_keep_only_their_writes(traced):
    trace, events = traced(SIM_TRACE_BLOCKS="0:2 0:5")
    assert trace["launches"][0]["whole_blocks"] == [2, 5]
    others = [each for each in events if each.block not in (2, 5)]
    assert len(others) == 6 * 64
    assert all(each.deed == WRITE and each.flags & ALONE for each in others)
    assert [each.cell for each in others if each.flags & OUTSIDE] == [512]


def test_a_trace_that_is_out_of_room_says_so(traced):
    trace, events = traced(SIM_TRACE_EVENTS=400)
    assert len(events) == 400
    assert (trace["has_all_writes"], trace["launches"][0]["whole_blocks"]) == (False, [])


@pytest.mark.parametrize(
    "source",
    [
        pytest.param(path, id=path.stem, marks=[pytest.mark.full] if i % 14 else [])
        for i, path in enumerate(sorted((PROGRAMS / "features").glob("*.cu")))
    ],
)
def test_steps_and_a_trace_change_nothing_that_a_program_prints(source, tmp_path):
    printed = []
    for mode, options in [("checked", []), ("profiled", ["--steps"])]:
        program = compile_all(simcc(), mode, [source], tmp_path, *options)[source.stem]
        outcome = execute(program, **({"SIM_TRACE": tmp_path / "trace"} if options else {}))
        printed.append(
            (outcome.status, outcome.stdout, [each["kind"] for each in outcome.findings])
        )
    assert printed[0] == printed[1]
