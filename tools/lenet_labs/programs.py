"""A lab's program: with the student's answers in a workspace, and elsewhere with the solutions."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from lenet_labs import (
    answers,
    backends,
    build,
    catalogue,
    cores,
    files,
    kit,
    paths,
    table,
    terminal,
)
from lenet_labs.catalogue import Exercise, Lab
from lenet_labs.compiler import Compiler
from lenet_labs.errors import UserError


def get(lab_name: str, backend: str, variant: str | None = None) -> Path:
    """Builds it if need be. `variant` is checked, profiled or estimated, for the simulator."""
    lab = next(lab for lab in catalogue.all_labs() if lab.is_called(lab_name))
    if lab.private_folder:
        check = f"{paths.command_name()} check {lab.alias}"
        raise UserError(f"lab {lab.number} has exercises, and no program to run. Try: {check}")
    if variant == lab.simulator_mode and not paths.in_workspace():
        variant = None
    name = f"{lab.program}_{variant}" if variant else lab.program
    if paths.IS_WHEEL:
        if backend == "cuda":
            raise UserError(
                "pip installs the solved labs for the simulator alone. "
                "For a GPU, use a workspace or a checkout of the course."
            )
        return paths.BUILT / "bin" / name
    backend = backends.resolve(backend)
    if not paths.in_workspace():
        return build.build([name], backend) / "bin" / name
    program = paths.output_dir() / backend / "bin" / name
    mode = "cuda" if backend == "cuda" else variant or lab.simulator_mode
    with files.locked(program.parent.parent / ".lock"):
        # A variant's reports cite the files, so its objects do not outlive a move.
        _link(lab, Compiler(kit.folder(backend), mode), program, paths.HOME if variant else None)
    return program


def _link(lab: Lab, compiler: Compiler, program: Path, where: Path | None) -> None:
    """Objects are named after what they were made from, so a moved workspace keeps them."""
    folder = program.parent.parent / "objects" / program.name
    folder.mkdir(parents=True, exist_ok=True)
    program.parent.mkdir(exist_ok=True)
    wanted = {
        exercise: folder / f"{_object_name(lab, exercise, compiler, where)}.o"
        for exercise in lab.exercises
        if exercise.path.is_file()
    }
    lacking = [exercise for exercise, path in wanted.items() if not path.exists()]
    if lacking:
        terminal.note(f"Compiling {terminal.plural(len(lacking), 'exercise')}")
    list(cores.share(lambda each: _compile(each, compiler, wanted[each]), lacking))

    # One that does not compile is left out, and the program says so if it comes to need it.
    objects = [path for path in wanted.values() if path.exists()]
    linked = folder / files.digest(compiler.kit, [path.name for path in objects])
    if linked.exists() and program.exists():
        return
    for stale in {*folder.iterdir()} - {*objects}:
        stale.unlink()
    with files.replacing(program) as temporary:
        command: list[str | Path] = [compiler.kit / "bin" / "link-program", lab.program, temporary]
        done = subprocess.run(
            [*command, *objects], capture_output=True, text=True, errors="replace", check=False
        )
        if done.returncode != 0:
            raise UserError(f"could not link {program.name}:\n{done.stderr.rstrip()}")
    linked.touch()


def _object_name(lab: Lab, exercise: Exercise, compiler: Compiler, where: Path | None) -> str:
    answer = answers.on_disk(exercise, exercise.path)
    texts = [table.header(lab), *(part.text for part in answer)]
    return f"{exercise.name}-{files.digest(compiler.kit, where, texts)}"


def _compile(exercise: Exercise, compiler: Compiler, destination: Path) -> None:
    with tempfile.TemporaryDirectory(prefix="lenet-build-") as scratch:
        output = Path(scratch, f"{exercise.name}.o")
        if not compiler.compile(exercise, answers.on_disk(exercise, exercise.path), output):
            with files.replacing(destination) as temporary:
                shutil.copyfile(output, temporary)
