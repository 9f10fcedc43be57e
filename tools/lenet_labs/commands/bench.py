"""Times our kernels beside their peers, after checking each one's results.

gpu        the fused and kernels engines, beside PyTorch and JAX: training and inference
cpu        the cpu engine, beside PyTorch and JAX on the same cores
accuracy   how long training takes to get 99% of the test images right, as a mean of five seeds
matrix     lab 1's ladder of matrix products, beside cuBLAS

Peers that are not installed are left out. With PyTorch on a GPU, allow a few minutes to compile.
"""

import argparse
import functools
import json
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from lenet_labs import backends, cores, files, gpu, mnist, paths, plots, programs, terminal
from lenet_labs.benchmark import accuracy, peers, processor, results
from lenet_labs.errors import SUCCESS, WORK_IS_WRONG, UserError

SUITES = ("gpu", "cpu", "accuracy", "matrix")
BATCHES = {"gpu": [32, 256, 1024], "cpu": [32, 256]}
ENGINES = {
    "gpu": ["kernels", "fused-phases", "fused-groups", "fused", "fused-tf32"],
    "cpu": ["cpu"],
}
FASTEST = {"gpu": "fused", "cpu": "cpu"}
LADDER_SIZE = 4096
OTHER_SIZES = (1000, 2048, 4095)  # few tiles, a middling number, and rows that float4 cannot load
WITHOUT_A_GPU = {
    "gpu": "the simulator's times are not a GPU's",
    "matrix": "the simulator's times are not a GPU's",
    "accuracy": "there is no GPU; --only accuracy times the cpu engine instead",
}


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
    add("--repeats", type=positive, help="epochs to take the median of (default: up to 3)")
    add("--cores", type=positive, action="append", help="run cpu on this many; may be repeated")
    add("--baseline", type=Path, metavar="EXE", help="another build of lab03_lenet, to time too")
    add("--python", metavar="EXE", help="the Python that has the peers (default: python3)")
    add("--no-peers", action="store_true", help="time only our own")
    add("--json", type=Path, metavar="FILE", help="the results (default: build/bench.json)")
    add("-o", "--plot", type=Path, metavar="FILE", help="their plot (default: build/bench.png)")
    backends.add_argument(parser)


def run_program(program: Path, *arguments: object) -> Any:
    command = [str(part) for part in (program, *arguments, "--json")]
    done = subprocess.run(command, env=mnist.environment(), stdout=subprocess.PIPE, check=False)
    if done.returncode not in (SUCCESS, WORK_IS_WRONG) or not done.stdout:
        raise subprocess.CalledProcessError(done.returncode, command)
    try:
        return json.loads(done.stdout) | {"passed": done.returncode == SUCCESS}
    except (ValueError, TypeError):
        raise UserError(f"{program} did not print the JSON of a lab's program") from None


def flags(**options: object) -> list[str]:
    return [f"--{name}={value}" for name, value in options.items() if value is not None]


class Bench:
    def __init__(self, args: argparse.Namespace, backend: str) -> None:
        self.args = args
        self.backend = backend
        self.program = functools.cache(lambda name: programs.get(name, backend))
        self.document: dict[str, Any] = {
            "kind": "bench",
            "format": results.FORMAT,
            "backend": backend,
            "gpu": gpu.name() if backend == "cuda" else None,
            "cpu": processor.name(),
            "cores": cores.count(),
            "peers": {},
            "passed": True,
            "results": [],
            "accuracy": None,
            "matrix": None,
            "other_matrices": [],
            "skipped": [],
        }

    def run_suite(self, suite: str) -> None:
        if suite == "cpu":
            self.program("lab03_lenet")  # is built on all cores
            for count in dict.fromkeys(self.args.cores or [cores.count()]):
                with processor.only_cores(count):
                    self.document["results"] += [r | {"cores": count} for r in self.race("cpu")]
        elif suite == "accuracy" and (self.backend == "cuda" or self.args.only):
            self.train_to_goal()
        elif self.backend == "sim":
            self.document["skipped"].append(f"{suite}: {WITHOUT_A_GPU[suite]}")
        elif suite == "gpu":
            self.document["results"] += self.race("gpu")
        else:
            self.document["matrix"] = self.climb_ladder(LADDER_SIZE)
            self.document["other_matrices"] = [self.climb_ladder(n) for n in OTHER_SIZES]

    def climb_ladder(self, n: int) -> Any:
        ladder = run_program(self.program("lab01_matrix"), n, "--sweep=ladder", "--cpu=never")
        self.document["passed"] &= ladder.pop("passed")
        return ladder

    def train_to_goal(self) -> None:
        engine = "fused" if self.backend == "cuda" else "cpu"
        options = flags(engine=engine, data=self.args.data, limit=self.args.limit)
        program = self.program("lab03_lenet")
        train = ["train", *accuracy.SETTINGS.split(), *options]
        reports = [run_program(program, *train, f"--seed={seed}") for seed in accuracy.SEEDS]
        self.document["accuracy"] = accuracy.summarise(reports)

    def race(self, where: str) -> list[Any]:
        """Every contender's results on the "gpu" or on the "cpu"."""
        with tempfile.TemporaryDirectory(prefix="lenet-bench-") as trial:
            measured = self.time_ours(self.program("lab03_lenet"), where, ENGINES[where], trial)
            if self.args.baseline:
                earlier = self.time_ours(self.args.baseline.resolve(), where, [FASTEST[where]])
                measured += [r | {"contender": r["contender"] + results.BASELINE} for r in earlier]
            for peer in () if self.args.no_peers else peers.PEERS:
                measured += self.time_peer(peer, where, Path(trial))
        return measured

    def time_ours(
        self, program: Path, where: str, engines: list[str], trial: str | None = None
    ) -> list[Any]:
        options = flags(
            engines=",".join(engines),
            batches=",".join(map(str, self.args.batch or BATCHES[where])),
            repeats=self.args.repeats,
            data=self.args.data,
            limit=self.args.limit,
            export=trial,
        )
        report = run_program(program, "bench", *options)
        self.document["passed"] &= report["passed"]
        self.document["images"] = report["images"]
        for left_out in report.get("skipped", []):
            self.document["skipped"].append(f"{left_out['contender']}: {left_out['reason']}")
        return [{**result, "ours": True} for result in report["results"]]

    def time_peer(self, peer: peers.Peer, where: str, trial: Path) -> list[Any]:
        measured: list[Any] = []
        problem: str | None = f"it needs the packages {' and '.join(peer.packages)} (see --python)"
        if installed := peers.find(peer, self.args.python):
            self.document["peers"][peer.name] = installed.version
            measured, problem = installed.run(trial, where, self.args.repeats)
        if problem:
            self.document["skipped"].append(f"{peer.name} on the {where.upper()}: {problem}")
        return measured


def run(args: argparse.Namespace) -> int:
    backend = "sim" if paths.IS_WHEEL and args.backend == "auto" else backends.resolve(args.backend)
    suites = [suite for suite in SUITES if suite in (args.only or SUITES)]
    if backend == "sim" and not {"cpu", "accuracy"} & {*suites}:
        raise UserError("that needs a GPU: a benchmark measures, and the simulator only estimates")
    if args.python and not shutil.which(args.python):
        raise UserError(f"{args.python}: there is no such program")
    if args.baseline and not shutil.which(args.baseline.resolve()):
        raise UserError(f"{args.baseline}: there is no such program")
    if args.cores and max(args.cores) > cores.count():
        raise UserError(f"--cores {max(args.cores)} is too many: there are {cores.count()} here")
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
