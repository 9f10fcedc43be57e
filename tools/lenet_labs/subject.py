"""What `view` and `debug` look into: an exercise on one case, or any CUDA program."""

import argparse
import contextlib
import dataclasses
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from lenet_labs import answers, catalogue, checking, cores, kit, standalone
from lenet_labs.checking import Verdict, report, wishes
from lenet_labs.compiler import Compiler
from lenet_labs.errors import UserError

EXERCISE_LIMITS = {"SIM_THREAD_TIME_LIMIT": "2", "SIM_HOST_TIME_LIMIT": "1", "SIM_TIME_LIMIT": "20"}


class DoesNotBuildError(Exception):
    """Its text is what to tell the student."""


@dataclass(frozen=True)
class Subject:
    name: str
    command: list[str]  # runs it on the simulator, the same way each time
    settings: dict[str, str]  # the simulator's environment variables for that
    scratch: Path
    verdict: Verdict | None = None  # of an exercise, about the very case that `command` runs
    printed: Path | None = None  # where an exercise's output goes, in place of standard output


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("targets", nargs="+", metavar="EXERCISE|FILE.cu")
    wishes.add_arguments(parser.add_argument_group("for an exercise"))
    standalone.add_build_arguments(parser.add_argument_group("for a file, whose own follow --"))


parse_arguments = standalone.parse_arguments


@contextlib.contextmanager
def built(args: argparse.Namespace, mode: str, flags: Sequence[str] = ()) -> Iterator[Subject]:
    """`mode` and `flags` are simcc's."""
    with tempfile.TemporaryDirectory(prefix="lenet-look-") as folder:
        is_program = any(map(_is_program, map(Path, args.targets)))
        yield (_program if is_program else _exercise)(args, mode, flags, Path(folder))


def _is_program(target: Path) -> bool:
    """An editor knows an exercise by its file."""
    own_files = (exercise.path.resolve() for exercise in catalogue.exercises())
    return bool(target.suffix) and target.resolve() not in own_files


def _program(args: argparse.Namespace, mode: str, flags: Sequence[str], scratch: Path) -> Subject:
    if args.file or args.size or args.input:
        raise UserError("--file, --size and --input are for an exercise: give its name, not a file")
    args.sources = [Path(target) for target in args.targets]
    for source in args.sources:
        standalone.check_source(source)
    program = scratch / "program"
    simcc = kit.folder("sim", ["simcc", "sim"]) / "bin" / "simcc"
    command = [str(simcc), "--mode", mode, *flags, *standalone.compiler_arguments(args, program)]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode != 0:
        error = (
            DoesNotBuildError if done.returncode == standalone.SIMCC_DOES_NOT_BUILD else UserError
        )
        raise error(done.stderr.strip())
    standalone.enlarge_stack()
    command = [str(program), *args.program_arguments]
    return Subject(args.sources[0].name, command, standalone.limits(args), scratch)


def _exercise(args: argparse.Namespace, mode: str, flags: Sequence[str], scratch: Path) -> Subject:
    if len(args.targets) > 1:
        raise UserError("give one exercise, or the files of one program")
    exercise = catalogue.find_exercise(args.targets[0])
    lab = catalogue.lab_of(exercise)
    source = args.file or exercise.path
    stem = scratch / "case"
    asked = dataclasses.replace(wishes.from_arguments(args), keep_at=str(stem))
    toolchain = checking.prepare([lab], "sim", cores.count())
    verdict = checking.check_exercise(toolchain, exercise, source, args.seed, scratch, wishes=asked)
    if verdict.status not in ("pass", "fail"):
        raise DoesNotBuildError(report.render(verdict, colour=True))

    compiled = scratch / "answer.so"
    compiler = Compiler(toolchain.sim.kit, mode, flags)
    if "-g" in flags:  # the precompiled header does not describe its types to a debugger
        compiler.precompiled = None
    if errors := compiler.compile(exercise, answers.on_disk(exercise, source), compiled):
        raise DoesNotBuildError(errors[0].message)
    command = [str(toolchain.runner(lab)), str(compiled), str(stem)]
    settings = standalone.limits(args) | EXERCISE_LIMITS
    return Subject(exercise.name, command, settings, scratch, verdict, stem.with_suffix(".txt"))
