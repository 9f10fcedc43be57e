"""Compiles one answer with the kit, for a runner to load or for a lab's program to link."""

import functools
import os
import re
import shutil
import signal
import subprocess
import threading
from collections.abc import Callable, Sequence
from pathlib import Path

from lenet_labs import catalogue, files, paths, prerequisites, table
from lenet_labs.answers import Part
from lenet_labs.catalogue import Exercise
from lenet_labs.compiler_output import CompileError, errors_in, warnings_in
from lenet_labs.errors import UserError

PATIENCE_SECONDS = 120
MAX_OUTPUT = 200_000

# Wraps a command that compiles or runs a student's code.
Sandbox = Callable[[list[str]], list[str]]


class Compiler:
    def __init__(self, kit: Path, mode: str, flags: Sequence[str] = ()) -> None:
        """`mode` is plain, checked, profiled or estimated for the simulator, or cuda."""
        self.kit, self.mode, self.flags = kit, mode, flags

    @functools.cached_property
    def precompiled(self) -> Path | None:
        return None if self.mode == "cuda" else _precompile(self.kit, self.mode)

    def compile(
        self, exercise: Exercise, answer: list[Part], output: Path, sandbox: Sandbox = list
    ) -> list[CompileError]:
        """Works in the folder of `output`. Raises UserError if the failure is not the answer's."""
        staged = output.parent / "answer"
        header = staged / catalogue.lab_of(exercise).header
        files.write_if_changed(header, table.header(catalogue.lab_of(exercise)).encode())
        for part in answer:
            files.write_if_changed(staged / part.place, self._readable(part))

        command: list[str | Path] = [self.kit / "bin" / "compile-exercise", self.mode]
        command += [staged / answer[0].place, output]
        command += [" ".join(function.name for function in exercise.functions)]
        command += [f"-I{header.parent}", "-include", header, *self.flags]
        command += ["--precompiled", self.precompiled] if self.precompiled else []
        status, said = _run(sandbox([str(word) for word in command]), output.with_suffix(".log"))
        if status == 0:
            return []
        if errors := errors_in(said, answer[0].path, [part.path for part in answer[1:]]):
            return errors
        raise UserError(f"the compiler failed on {exercise.name}: {said[-500:].strip() or status}")

    def warnings(self, answer: list[Part], output: Path) -> list[CompileError]:
        """What compile() was warned of when it made `output`."""
        with output.with_suffix(".log").open("rb") as log:
            return warnings_in(log.read(MAX_OUTPUT).decode(errors="replace"), answer[0].path)

    def _readable(self, part: Part) -> bytes:
        """As UTF-8, however it was saved, and telling the compiler where it really is."""
        name = os.fsencode(part.path.name if self.mode == "cuda" else part.path)
        escaped = re.sub(rb"[^\w ./-]", lambda sign: b"\\%03o" % ord(sign[0]), name)
        return b'#line 1 "%b"\n%b\n' % (escaped, part.text.encode())


def _run(command: list[str], log_file: Path) -> tuple[int, str]:
    environment = {**os.environ, "LC_ALL": "C"}  # we read its errors
    with (
        log_file.open("w+b") as log,
        subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            env=environment,
            cwd=log_file.parent,
        ) as process,
    ):
        # wait(timeout) would poll, and notice the end up to 50 ms late.
        timer = threading.Timer(PATIENCE_SECONDS, process.kill)
        timer.daemon = True
        timer.start()
        status = process.wait()
        timer.cancel()
        if status == -signal.SIGKILL:
            raise UserError(f"the compiler was killed, or took more than {PATIENCE_SECONDS} s")
        log.seek(0)
        return status, log.read(MAX_OUTPUT).decode(errors="replace")


def _precompile(kit: Path, mode: str) -> Path:
    """Only the g++ that wrote a precompiled header can read it, so each user makes their own."""
    simcc = kit / "bin" / "simcc"
    compiler = shutil.which(prerequisites.COMPILER.name) or simcc
    made_from = [simcc, compiler, *sorted((kit / "sim").rglob("*.h*"))]
    versions = paths.cache_dir() / "precompiled" / files.digest(kit, mode)
    folder = versions / files.digest(*map(files.identity, made_from))
    with files.locked(versions.with_suffix(".lock")):
        if not folder.exists():
            shutil.rmtree(versions, ignore_errors=True)
            partial = versions / "partial"
            partial.mkdir(parents=True)
            command: list[str | Path] = [simcc, "--mode", mode, "--precompile", "-o", partial]
            done = subprocess.run(command, capture_output=True, text=True, check=False)
            if done.returncode != 0:
                raise UserError(f"the compiler cannot compile CUDA's header:\n{done.stderr}")
            partial.rename(folder)
    return paths.plainly_named(folder)
