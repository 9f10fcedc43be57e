"""Builds what checks need, once, and takes one file from source to verdict."""

import dataclasses
import json
import re
import subprocess
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lenet_labs import build, catalogue, files, machine, paths
from lenet_labs.catalogue import Exercise, Lab
from lenet_labs.checking.compiler_output import errors_in
from lenet_labs.checking.finding import Finding
from lenet_labs.checking.result import Case, CompileError, Matrix, Mistake, Result
from lenet_labs.errors import UserError

SIMULATOR = "the simulator"
COMPILE_SECONDS = 120
MAX_COMPILER_OUTPUT = 200_000

# Wraps a command that compiles or runs a student's code.
Sandbox = Callable[[list[str]], list[str]]


@dataclass(frozen=True)
class Toolchain:
    labs: tuple[Lab, ...]
    sim: Path  # the build folders
    cuda: Path | None = None

    @property
    def readable(self) -> list[Path]:
        """All of the project that a sandbox must show. No solution or reference is among it."""
        common = paths.ROOT / "common"
        return [
            self.sim / "bin" / "compile-exercise",
            self.sim / "bin" / "simcc",
            self.sim / "common" / "sim" / "libsim.a",
            common / "sim" / "include",
            common / "exercise" / "prelude.hpp",
            *(lab.folder / "exercises" / "exercises.hpp" for lab in self.labs),
            *(_runner(self.sim, lab) for lab in self.labs),
        ]


def prepare(labs: Iterable[Lab], backend: str = "sim") -> Toolchain:
    """Checks always run on the simulator, and with the cuda back end on the GPU as well."""
    labs = tuple(labs)
    on_gpu = build.resolve_backend(backend) == "cuda"
    if on_gpu and not machine.gpu_name():
        raise UserError("--backend cuda needs a GPU; --backend sim checks on the simulator alone")
    runners = [f"{lab.program}_runner" for lab in labs]
    sim = build.build([*runners, *(f"{lab.program}_check" for lab in labs)], "sim")
    return Toolchain(labs, sim, build.build(runners, "cuda") if on_gpu else None)


def check_exercise(
    toolchain: Toolchain,
    exercise: Exercise,
    source: Path,
    seed: int,
    scratch: Path,
    sandbox: Sandbox | None = None,
) -> Result:
    """Checks `source` as an answer to `exercise`. It writes only in the folder `scratch`."""
    job = _Job(toolchain, exercise, source.absolute(), seed, scratch.absolute(), sandbox or list)
    result = job.run(toolchain.sim, "checked", SIMULATOR)
    if result.status != "pass" or toolchain.cuda is None:
        return result
    on_gpu = job.run(toolchain.cuda, "cuda", machine.gpu_name() or "the GPU")
    if on_gpu.status != "pass":
        return on_gpu
    return dataclasses.replace(result, device=f"{SIMULATOR} and {on_gpu.device}")


def _runner(folder: Path, lab: Lab) -> Path:
    return folder / "check" / f"{lab.program}_runner.o"


@dataclass(frozen=True)
class _Job:
    toolchain: Toolchain
    exercise: Exercise
    source: Path
    seed: int
    scratch: Path
    sandbox: Sandbox

    @property
    def lab(self) -> Lab:
        return catalogue.lab_of(self.exercise)

    @property
    def functions(self) -> list[str]:
        """What the exercise must define, by its lab's table."""
        table = files.read_text(self.lab.folder / "table.cpp")
        return re.findall(rf"TRY_EXERCISE\({self.exercise.name},\s+(\w+)", table)

    def run(self, folder: Path, mode: str, device: str) -> Result:
        result = Result(self.exercise.name, "build-error", self.source, self.seed, device)
        program = self.scratch / f"runner-{mode}"
        if errors := self._build(folder, mode, program):
            return dataclasses.replace(result, compile_errors=errors)
        verdict = self._judge("cuda" if mode == "cuda" else "sim", program)
        if verdict["status"] == "build-error":
            missing = (
                f"it must define {' and '.join(self.functions)}, with exactly the name and "
                "parameters that exercises.hpp declares, and not static"
            )
            return dataclasses.replace(result, compile_errors=[CompileError(0, missing)])
        return self._with_verdict(result, verdict)

    def _build(self, folder: Path, mode: str, program: Path) -> list[CompileError]:
        if not self.source.is_file():
            return [CompileError(0, "the file is missing")]
        compiled = self.scratch / f"{self.exercise.name}.o"
        compiler = folder / "bin" / "compile-exercise"
        compiling = [
            compiler,
            mode,
            self.source,
            compiled,
            self.lab.folder / "exercises",
            *self.functions,
        ]
        linking: list[str | Path] = []
        for word in files.read_text(folder / "check" / "link.txt").splitlines():
            linking += [compiled, _runner(folder, self.lab)] if word == "OBJECTS" else [word]
        return self._attempt(compiling) or self._attempt([*linking, "-o", program])

    def _attempt(self, command: Iterable[object]) -> list[CompileError]:
        with (self.scratch / "compiler.log").open("w+b") as log:
            try:
                status = subprocess.run(
                    self.sandbox([str(word) for word in command]),
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    timeout=COMPILE_SECONDS,
                    check=False,
                ).returncode
            except subprocess.TimeoutExpired:
                return [CompileError(0, f"compiling took more than {COMPILE_SECONDS} s")]
            log.seek(0)
            output = log.read(MAX_COMPILER_OUTPUT).decode(errors="replace")
        return errors_in(output, self.source) if status != 0 else []

    def _judge(self, backend: str, program: Path) -> dict[str, Any]:
        judge = self.toolchain.sim / "bin" / f"{self.lab.program}_check"
        needs = " ".join(self.exercise.needs)
        command = [
            str(judge),
            self.exercise.name,
            needs,
            str(self.seed),
            backend,
            str(self.scratch),
        ]
        done = subprocess.run(
            [*command, *self.sandbox([str(program)])], capture_output=True, check=False
        )
        if done.returncode != 0:
            cause = done.stderr.decode(errors="replace").strip() or f"status {done.returncode}"
            raise UserError(f"the check of {self.exercise.name} could not finish: {cause}")
        verdict: dict[str, Any] = json.loads(done.stdout)
        return verdict

    def _with_verdict(self, result: Result, verdict: dict[str, Any]) -> Result:
        return dataclasses.replace(
            result,
            status=verdict["status"],
            mistakes=[Mistake(**entry) for entry in verdict["mistakes"]],
            warnings=[Mistake(**entry) for entry in verdict["warnings"]],
            findings=[Finding.parse(entry, self.source) for entry in verdict.get("findings", [])],
            evidence=verdict["evidence"],
            cases=[Case(**entry) for entry in verdict.get("cases", [])],
            case=verdict.get("case", ""),
            matrices=[Matrix(**entry) for entry in verdict.get("matrices", [])],
            printed=verdict.get("printed", ""),
        )
