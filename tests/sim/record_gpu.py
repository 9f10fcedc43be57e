#!/usr/bin/env python3
"""Runs this folder's programs on a GPU, and writes what the simulator's tests compare with.

usage: record_gpu.py [gpu_record.json]     It needs nvcc, compute-sanitizer and ncu.
"""

import csv
import json
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
TOOLS = ("memcheck", "racecheck", "initcheck", "synccheck")
WOULD_HANG_A_GPU = (
    "endlessLoop",
    "endlessHostLoop",
    "maskTooWide",
    "barrierInEachBranch",
    "blockSkipsGridBarrier",
    "maskTooNarrow",
)
METRICS = {
    "load_sectors": "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum",
    "load_requests": "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum",
    "store_sectors": "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum",
    "store_requests": "l1tex__t_requests_pipe_lsu_mem_global_op_st.sum",
    "load_conflicts": "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld.sum",
    "store_conflicts": "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_st.sum",
}


def output_of(*command):
    words = ["timeout", "40", *map(str, command)]
    return subprocess.run(words, capture_output=True, text=True, check=False).stdout


def build(source, folder):
    program = Path(folder) / source.stem
    command = ["nvcc", "-std=c++17", "-lineinfo", "-arch=native", "-w", source, "-o", program]
    command += ["--extended-lambda", "-lcublas", "-lcurand"]
    subprocess.run(command, check=True)
    return program


def complains(tool, program, case):
    leaks = ["--leak-check", "full"] if tool == "memcheck" and case == "neverFreed" else []
    text = output_of("compute-sanitizer", "--tool", tool, *leaks, program, case, "faulty")
    assert "COMPUTE-SANITIZER" in text, f"compute-sanitizer did not run: {text}"
    return bool(re.search(r"SUMMARY: [1-9]", text))


def try_fault(program, case):
    return {
        "last_error": output_of(program, case, "faulty").strip() or None,
        "sanitizer": [tool for tool in TOOLS if complains(tool, program, case)],
    }


def profile(program):
    metrics = ",".join(METRICS.values())
    text = output_of("ncu", "--clock-control", "none", "--csv", "--metrics", metrics, program)
    names = {metric: name for name, metric in METRICS.items()}
    kernels = {}
    for row in csv.DictReader(line for line in text.splitlines() if line.startswith('"')):
        counts = kernels.setdefault(row["Kernel Name"].split("(")[0], {})
        counts[names[row["Metric Name"]]] = int(row["Metric Value"].replace(",", ""))
    return kernels


def main(destination=HERE / "gpu_record.json"):
    features, faults = (sorted((HERE / name).glob("*.cu")) for name in ("features", "faults"))
    cases = {
        case: source
        for source in faults
        for case in re.findall(r"^CASE\((\w+)\)", source.read_text(), re.MULTILINE)
        if case not in WOULD_HANG_A_GPU
    }
    sources = [*features, *faults, HERE / "products.cu"]
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as pool:
        programs = dict(zip(sources, pool.map(lambda s: build(s, folder), sources), strict=True))
        outputs = pool.map(lambda source: output_of(programs[source]).splitlines(), features)
        record = {
            "gpu": output_of("nvidia-smi", "--query-gpu=name", "--format=csv,noheader").strip(),
            "cuda": re.findall(r"release ([\d.]+)", output_of("nvcc", "--version"))[0],
            "features": dict(zip((source.stem for source in features), outputs, strict=True)),
            "profile": profile(programs[sources[-1]]),
            "faults": {},
        }
        verdicts = pool.map(lambda case: try_fault(programs[cases[case]], case), cases)
        for case, verdict in zip(cases, verdicts, strict=True):  # slow, so save as it goes
            record["faults"][case] = verdict
            Path(destination).write_text(json.dumps(record, indent=1) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
