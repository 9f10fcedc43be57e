"""Takes one answer from source to verdict: the kit compiles it, and its lab's judge runs it."""

import dataclasses
import json
import os
import subprocess
import tempfile
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lenet_labs import answers, backends, catalogue, gpu, kit
from lenet_labs.catalogue import Exercise, Lab, Timing
from lenet_labs.checking import speed
from lenet_labs.checking.finding import Finding
from lenet_labs.checking.verdict import Case, Fact, Matrix, Mistake, Verdict
from lenet_labs.checking.wishes import NONE, Wishes
from lenet_labs.compiler import Compiler, Sandbox
from lenet_labs.compiler_output import CompileError
from lenet_labs.errors import UserError

SIMULATOR = "the simulator"
ROOM_BYTES = 16 << 20  # more than a check writes


@dataclass(frozen=True)
class Toolchain:
    labs: tuple[Lab, ...]
    sim: Compiler
    cuda: Compiler | None
    cores: int  # for each check
    estimating: Compiler | None = None  # with it, a pass says how fast the answer is

    def runner(self, lab: Lab) -> Path:
        return _runner(self.sim, lab)

    @property
    def readable(self) -> list[Path]:
        """All of the project that a sandbox must show. No solution is among it."""
        home = self.sim.kit
        return [
            *(home / "bin" / name for name in ("compile-exercise", "simcc")),
            *map(self.runner, self.labs),
            *(home / "lib").glob("*.so*"),
            *(home / name for name in ("include", "sim")),
            *filter(None, (each.precompiled for each in (self.sim, self.estimating) if each)),
        ]


def prepare(
    labs: Iterable[Lab], backend: str = "sim", cores: int = 1, *, timed: bool = False
) -> Toolchain:
    """Checks always run on the simulator, and with the cuda back end on the GPU as well."""
    labs = tuple(labs)
    on_gpu = backends.resolve(backend) == "cuda"
    if on_gpu and (obstacle := gpu.obstacle()):
        raise UserError(f"{obstacle}; --backend sim checks on the simulator alone")
    sim = Compiler(kit.for_checks("sim", labs), "checked")
    cuda = Compiler(kit.for_checks("cuda", labs), "cuda") if on_gpu else None
    # Whatever is estimated has passed the checks, and so the compiler's rules.
    estimating = Compiler(sim.kit, "estimated", ["--known-valid"]) if timed else None
    return Toolchain(labs, sim, cuda, cores, estimating)


def check_exercise(
    toolchain: Toolchain,
    exercise: Exercise,
    source: Path,
    seed: int,
    scratch: Path,
    sandbox: Sandbox = list,
    wishes: Wishes = NONE,
) -> Verdict:
    """Checks `source` as an answer to `exercise`. It writes only in the folder `scratch`.

    Trouble with the computer, and not with the answer, raises UserError and gives no verdict.
    """
    job = _Job(toolchain, exercise, source.absolute(), seed, scratch.absolute(), sandbox, wishes)
    timing = exercise.timing if toolchain.estimating and not wishes.choose_a_case else None
    with ThreadPoolExecutor(1) as background:
        # A second core is idle while the answer compiles. A stub will not need this.
        is_early = (
            timing
            and toolchain.cores > 1
            and source.is_file()
            and b"LAB_TODO()" not in source.read_bytes()
        )
        early = background.submit(job.compile_for_estimates) if is_early else None
        verdict = job.run(toolchain.sim, SIMULATOR)
        if verdict.status == "pass" and toolchain.cuda:
            on_gpu = job.run(toolchain.cuda, gpu.name() or "the GPU")
            both = dataclasses.replace(verdict, device=f"{SIMULATOR} and {on_gpu.device}")
            verdict = both if on_gpu.status == "pass" else on_gpu
        if verdict.status == "pass" and timing:
            compiled = early or background.submit(job.compile_for_estimates)
            verdict = dataclasses.replace(verdict, speed=job.time(timing, compiled))
    if verdict.status != "pass" or (verdict.speed and verdict.speed.trouble):
        _require_room(scratch)
    return verdict


def _require_room(folder: Path) -> None:
    """On a full disk a right answer seems not to compile, or to crash."""
    try:
        with tempfile.TemporaryFile(dir=folder) as probe:
            os.posix_fallocate(probe.fileno(), 0, ROOM_BYTES)
    except OSError as error:
        raise UserError(f"cannot write in {folder.parent}: {error.strerror}") from error


def _runner(compiler: Compiler, lab: Lab) -> Path:
    return kit.program(compiler.kit, lab, "runner")


@dataclass(frozen=True)
class _Job:
    toolchain: Toolchain
    exercise: Exercise
    source: Path
    seed: int
    scratch: Path
    sandbox: Sandbox
    wishes: Wishes

    def run(self, compiler: Compiler, device: str) -> Verdict:
        verdict = Verdict(self.exercise.name, "build-error", self.source, self.seed, device)
        if not self.source.is_file():
            errors = [CompileError(0, "the file is missing")]
        else:
            answer = answers.on_disk(self.exercise, self.source)
            compiled = self.scratch / f"{compiler.mode}.so"
            errors = compiler.compile(self.exercise, answer, compiled, self.sandbox)
        if errors:
            return dataclasses.replace(verdict, compile_errors=errors)
        verdict = dataclasses.replace(verdict, compile_warnings=compiler.warnings(answer, compiled))
        return self._with_judgement(verdict, self._judge(compiler, compiled, self.wishes))

    def compile_for_estimates(self) -> Path | None:
        compiled = self.scratch / "estimated" / "answer.so"
        compiled.parent.mkdir(exist_ok=True)
        answer = answers.on_disk(self.exercise, self.source)
        compiler = self.toolchain.estimating
        failed = not compiler or compiler.compile(self.exercise, answer, compiled, self.sandbox)
        return None if failed else compiled

    def time(self, timing: Timing, compiling: Future[Path | None]) -> speed.Speed:
        wishes = Wishes(sizes=dict(timing.sizes), timed_work=speed.work_limit(timing))
        compiled = compiling.result()
        judged = self._judge(self.toolchain.sim, compiled, wishes) if compiled else {}
        found = speed.from_judge(timing, judged)
        if not (self.toolchain.cuda and found.estimated_ms):
            return found
        ms = self._judge(self.toolchain.cuda, self.scratch / "cuda.so", wishes)["measured_ms"]
        return dataclasses.replace(found, measured_ms=ms, measured_on=gpu.name() or "GPU")

    def _judge(self, compiler: Compiler, compiled: Path, wishes: Wishes) -> dict[str, Any]:
        lab = catalogue.lab_of(self.exercise)
        judge = kit.program(self.toolchain.sim.kit, lab, "judge")
        backend = "cuda" if compiler.mode == "cuda" else "sim"
        command = [str(judge), self.exercise.name, str(self.seed), backend]
        command += [str(self.toolchain.cores), str(self.scratch)]
        command += self.sandbox([str(_runner(compiler, lab)), str(compiled)])
        request = json.dumps(dataclasses.asdict(wishes)).encode()
        done = subprocess.run(command, input=request, capture_output=True, check=False)
        if done.returncode != 0:
            cause = done.stderr.decode(errors="replace").strip() or f"status {done.returncode}"
            raise UserError(f"the check of {self.exercise.name} could not finish: {cause}")
        judged: dict[str, Any] = json.loads(done.stdout)
        return judged

    def _with_judgement(self, verdict: Verdict, judged: dict[str, Any]) -> Verdict:
        return dataclasses.replace(
            verdict,
            status=judged["status"],
            compile_errors=[CompileError(0, each) for each in judged["link_errors"]],
            mistakes=[Mistake(**entry) for entry in judged["mistakes"]],
            warnings=[Mistake(**entry) for entry in judged["warnings"]],
            findings=[Finding.parse(entry, self.source) for entry in judged.get("findings", [])],
            fact=Fact(**judged["fact"]) if "fact" in judged else None,
            evidence=judged["evidence"],
            cases=[Case(**entry) for entry in judged.get("cases", [])],
            case=judged.get("case", ""),
            matrices=[Matrix(**entry) for entry in judged.get("matrices", [])],
            printed=judged.get("printed", ""),
        )
