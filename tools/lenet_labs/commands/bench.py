"""Times our kernels beside their peers, after checking each one's results.

gpu      the fused and kernels engines, beside PyTorch and JAX: training and inference
cpu      the cpu engine, beside PyTorch on the same cores
matrix   lab 1's ladder of matrix products, beside cuBLAS

Peers that are not installed are left out. With PyTorch on a GPU, allow a few minutes to compile.
"""

import argparse
import json
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from lenet_labs import backends, cores, files, gpu, mnist, paths, plots, programs, terminal
from lenet_labs.benchmark import peers, results
from lenet_labs.errors import SUCCESS, WORK_IS_WRONG, UserError

SUITES = ("gpu", "cpu", "matrix")
BATCHES = {"gpu": [32, 256, 1024], "cpu": [32, 256]}
ENGINES = {"gpu": ["kernels", "fused-phases", "fused-groups", "fused"], "cpu": ["cpu"]}


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"`{text}` is not a positive whole number")
    return int(text)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--only", choices=SUITES, action="append", help="run this suite; may be repeated")
    add("--data", type=Path, metavar="DIR", help="a folder of IDX files (default: MNIST)")
    add("--batch", type=positive, action="append", help="time this batch size; may be repeated")
    add("--limit", type=positive, metavar="N", help="use only N images of each set")
    add("--repeats", type=positive, default=3, help="epochs to take the median of (default: 3)")
    add("--python", metavar="EXE", help="the Python that has the peers (default: python3)")
    add("--no-peers", action="store_true", help="time only our own")
    add("--json", type=Path, metavar="FILE", help="the results (default: build/bench.json)")
    add("-o", "--plot", type=Path, metavar="FILE", help="their plot (default: build/bench.png)")
    backends.add_argument(parser)


def run_program(name: str, backend: str, *arguments: object) -> Any:
    command = [str(part) for part in (programs.get(name, backend), *arguments, "--json")]
    done = subprocess.run(command, env=mnist.environment(), stdout=subprocess.PIPE, check=False)
    if done.returncode not in (SUCCESS, WORK_IS_WRONG) or not done.stdout:
        raise subprocess.CalledProcessError(done.returncode, command)
    return json.loads(done.stdout) | {"passed": done.returncode == SUCCESS}


class Bench:
    def __init__(self, args: argparse.Namespace, backend: str) -> None:
        self.args = args
        self.backend = backend
        self.document: dict[str, Any] = {
            "kind": "bench",
            "format": results.FORMAT,
            "backend": backend,
            "gpu": gpu.name() if backend == "cuda" else None,
            "cores": cores.count(),
            "peers": {},
            "passed": True,
            "results": [],
            "matrix": None,
            "skipped": [],
        }

    def run_suite(self, suite: str) -> None:
        if suite != "cpu" and self.backend == "sim":
            self.document["skipped"].append(f"{suite}: the simulator's times are not a GPU's")
        elif suite == "matrix":
            ladder = run_program("lab01_matrix", self.backend, "--sweep", "ladder")
            self.document["passed"] &= ladder.pop("passed")
            self.document["matrix"] = ladder
        else:
            with tempfile.TemporaryDirectory(prefix="lenet-bench-") as trial:
                self.time_ours(suite, Path(trial))
                for peer in peers.PEERS:
                    if suite in peer.processors and not self.args.no_peers:
                        self.time_peer(peer, suite, Path(trial))

    def time_ours(self, processor: str, trial: Path) -> None:
        options = {
            "--engines": ",".join(ENGINES[processor]),
            "--batches": ",".join(map(str, self.args.batch or BATCHES[processor])),
            "--repeats": self.args.repeats,
            "--data": self.args.data,
            "--limit": self.args.limit,
            "--export": trial,
        }
        given = [f"{name}={value}" for name, value in options.items() if value is not None]
        report = run_program("lab03_lenet", self.backend, "bench", *given)
        self.document["passed"] &= report["passed"]
        self.document["images"] = report["images"]
        self.document["results"] += [{**result, "ours": True} for result in report["results"]]

    def time_peer(self, peer: peers.Peer, processor: str, trial: Path) -> None:
        problem: str | None = f"it needs the packages {' and '.join(peer.packages)} (see --python)"
        if installed := peers.find(peer, self.args.python):
            self.document["peers"][peer.name] = installed.version
            measured, problem = installed.run(trial, processor, self.args.repeats)
            self.document["results"] += measured
        if problem:
            self.document["skipped"].append(f"{peer.name} on the {processor.upper()}: {problem}")


def run(args: argparse.Namespace) -> int:
    backend = "sim" if paths.IS_WHEEL and args.backend == "auto" else backends.resolve(args.backend)
    suites = [suite for suite in SUITES if suite in (args.only or SUITES)]
    if backend == "sim" and "cpu" not in suites:
        raise UserError("that needs a GPU: a benchmark measures, and the simulator only estimates")
    if args.python and not shutil.which(args.python):
        raise UserError(f"{args.python}: there is no such program")
    paths.output_dir().mkdir(parents=True, exist_ok=True)
    json_path = args.json or paths.output_dir() / "bench.json"
    plot_path = args.plot or paths.output_dir() / "bench.png"
    files.check_output(json_path)
    plots.check_picture(plot_path)

    bench = Bench(args, backend)
    try:
        for suite in suites:
            bench.run_suite(suite)
    except subprocess.CalledProcessError as failure:  # the program has said what went wrong
        return failure.returncode if failure.returncode > 0 else WORK_IS_WRONG

    print(results.table(bench.document))
    files.write_json(json_path, bench.document)
    plots.plot(json_path, plot_path)
    terminal.note(f"Saved {paths.display(json_path)} and {paths.display(plot_path)}")
    return SUCCESS if bench.document["passed"] else WORK_IS_WRONG
