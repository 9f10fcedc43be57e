"""Builds one program, with as many of the student's other files as the linker asks for."""

import re
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

from lenet_labs import compiler_output, files, standalone
from lenet_labs.errors import UserError
from lenet_labs.grading.watchdog import LimitError
from lenet_labs.reviewing import evidence
from lenet_labs.reviewing.evidence import Remark
from lenet_labs.reviewing.program import Program
from lenet_labs.reviewing.tools import OUT_OF_TIME, Tools

MAX_SECONDS = 15  # of processor time, for one file
MAX_OUTPUT = 200_000

_UNDEFINED = re.compile(
    r"(?:(?P<file>[^\s:]+):(?P<line>\d+): )?undefined reference to `(?P<name>[^'\n]+)'"
)


class Unit(NamedTuple):
    number: int
    as_cuda: bool  # whatever its name ends in, as nvcc's -x cu has it


class Outcome(NamedTuple):
    status: int
    said: str


class BuildError(Exception):
    def __init__(self, status: str, remarks: list[Remark]) -> None:
        self.status, self.remarks = status, remarks


def _stopped(why: str) -> BuildError:
    remark = evidence.remark(0, 0, "error", f"The compiler was stopped, as {why}.")
    return BuildError(evidence.BUILD_ERROR, [remark])


class Builder:
    def __init__(self, tools: Tools, program: Program, folder: Path) -> None:
        self.units: list[Unit] = []
        self.warnings: list[Remark] = []
        self._tools, self._program = tools, program
        self._code, self._scratch = folder / "code", folder / "build"
        self._compiled: dict[tuple[Unit, str], Outcome] = {}
        self._scratch.mkdir()
        for number, (place, text) in enumerate(program.staged.items()):
            files.write_if_changed(self._code / place, text.encode())
            (self._code / f"{number}.cu").write_text(f'#include "{place}"\n')

    def checked(self) -> Path:
        """Chooses the units. Raises BuildError."""
        readings = self._readings(0)
        self.units = [next(filter(self._compiles, readings), readings[0])]
        if not self._compiles(self.units[0]):
            raise self._failure(self._compile(self.units[0], "checked"))
        while (linked := self._link("checked")).status != 0:
            missing = {found["name"] for found in _UNDEFINED.finditer(linked.said)}
            if not self._add_helpers(missing):
                raise self._link_failure(linked)
        for unit in self.units:
            self.warnings += self._remarks(self._compile(unit, "checked").said, "warning")
        return self._scratch / "checked"

    def estimated(self) -> Path:
        for unit in self.units:
            if (outcome := self._compile(unit, "estimated")).status != 0:
                raise self._failure(outcome)
        if (linked := self._link("estimated")).status != 0:
            raise self._failure(linked)
        return self._scratch / "estimated"

    def _readings(self, number: int) -> list[Unit]:
        source = self._program.sources[number]
        as_cuda, as_named = Unit(number, as_cuda=True), Unit(number, as_cuda=False)
        return [as_cuda] if source.path.suffix == ".cu" or source.has_cuda else [as_named, as_cuda]

    def _add_helpers(self, missing: set[str]) -> bool:
        before = len(self.units)
        for number in self._program.helpers:
            for unit in self._readings(number):
                is_new = all(each.number != number for each in self.units)
                if missing and is_new and (defined := self._definitions(unit)) & missing:
                    self.units.append(unit)
                    missing = missing - defined
        return len(self.units) > before

    def _definitions(self, unit: Unit) -> set[str]:
        if not self._compiles(unit):
            return set()
        options = ["--demangle", "--defined-only", "--extern-only"]
        listed = self._execute(["nm", *options, self._object(unit, "checked")]).said
        return {line.split(" ", 2)[-1] for line in listed.splitlines()}

    def _compiles(self, unit: Unit) -> bool:
        return self._compile(unit, "checked").status == 0

    def _object(self, unit: Unit, mode: str) -> str:
        return f"{unit.number}-{'cuda' if unit.as_cuda else 'host'}-{mode}.o"

    def _compile(self, unit: Unit, mode: str) -> Outcome:
        if (unit, mode) not in self._compiled:
            place = self._program.place(unit.number)
            is_wrapped = unit.as_cuda and not place.endswith(".cu")
            command: list[str | Path] = [self._tools.simcc, "--mode", mode, "--watch-host-loops"]
            command += ["--precompiled", self._tools.precompiled[mode]]
            command += ["--known-valid"] if mode == "estimated" else []
            command += ["-c", f"../code/{unit.number}.cu" if is_wrapped else f"../code/{place}"]
            self._compiled[unit, mode] = self._execute([*command, "-o", self._object(unit, mode)])
        return self._compiled[unit, mode]

    def _link(self, mode: str) -> Outcome:
        objects = [self._object(unit, mode) for unit in self.units]
        return self._execute([self._tools.simcc, *objects, self._tools.harness, "-ldl", "-o", mode])

    def _execute(self, command: list[str | Path]) -> Outcome:
        with TemporaryFile() as log:
            try:
                status = self._tools.execute(
                    command,
                    scratch=self._scratch,
                    readable=[self._code],
                    output=log,
                    seconds=MAX_SECONDS,
                )
            except LimitError as error:
                raise _stopped(str(error)) from error
            log.seek(0)
            return Outcome(status, log.read(MAX_OUTPUT).decode(errors="replace"))

    def _remarks(self, said: str, severity: str) -> list[Remark]:
        return [
            evidence.remark(
                self._program.number_of(each["file"]), each["line"], severity, each["message"]
            )
            for each in compiler_output.placed(said, severity)
        ]

    def _failure(self, outcome: Outcome) -> BuildError:
        errors = self._remarks(outcome.said, "error")
        if "CPU time limit exceeded" in outcome.said or outcome.status == OUT_OF_TIME:
            return _stopped(f"it used more than {MAX_SECONDS} s of processor time")
        if not errors:
            raise UserError(f"the compiler failed: {outcome.said[-500:].strip() or outcome.status}")
        is_unsupported = outcome.status == standalone.SIMCC_UNSUPPORTED
        return BuildError(evidence.UNSUPPORTED if is_unsupported else evidence.BUILD_ERROR, errors)

    def _link_failure(self, linked: Outcome) -> BuildError:
        """A file that would have defined what is missing may itself not compile."""
        missing = {found["name"]: found for found in _UNDEFINED.finditer(linked.said)}
        if not missing:
            return self._failure(linked)
        for number in self._program.helpers:
            functions = self._program.sources[number].functions
            readings = self._readings(number)
            is_needed = any(name.partition("(")[0].split(":")[-1] in functions for name in missing)
            if is_needed and not any(map(self._compiles, readings)):
                self.units.append(readings[0])
                return self._failure(self._compile(readings[0], "checked"))
        remarks = [
            evidence.remark(
                self._program.number_of(found["file"]),
                int(found["line"] or 0),
                "error",
                f"`{name}` is used, but neither this program nor a file without a `main` of its "
                "own defines it with these parameters.",
            )
            for name, found in missing.items()
        ]
        return BuildError(evidence.BUILD_ERROR, remarks[: compiler_output.MAX_ERRORS])
