"""One run of a built program, among its files, and all that can be read of it afterwards."""

import contextlib
import json
import math
import os
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any, NamedTuple

from lenet_labs import standalone
from lenet_labs.grading import tree
from lenet_labs.grading.watchdog import LimitError
from lenet_labs.reviewing import printed
from lenet_labs.reviewing.data import Data
from lenet_labs.reviewing.printed import Piece
from lenet_labs.reviewing.tools import Tools

MAX_FILE_BYTES = 64 << 20  # for what it prints, too
MAX_REPORT_BYTES = 4 << 20

# Shares of a run's time. Checking slows the host's loops tenfold, and is meant for the kernels.
SHARE_FOR_A_HOST_LOOP = {"checked": 1 / 8, "estimated": 1 / 2}
LEAST_SECONDS_OF_AN_ENDLESS_LOOP = 5  # one large allocation can take 2
WORK_FOR_A_SECOND = 1.5e9  # a launch with more accesses and branches than that is only sampled


class Surroundings(NamedTuple):
    folder: PurePosixPath = PurePosixPath()  # the program's, in the submission
    own: Data | None = None
    teachers: Data | None = None


class Call(NamedTuple):
    arguments: tuple[str, ...]
    input: str


@dataclass
class Run:
    status: int = 0
    stopped: str = ""  # by the watchdog, and why
    report: dict[str, Any] = field(default_factory=dict)  # the program could have written anything
    printed: list[Piece] = field(default_factory=list)
    read_input: bool = False
    missing: list[str] = field(default_factory=list)  # files, as it named them
    replaced: dict[str, str] = field(default_factory=dict)  # what it was given for each of these
    cuts: list[tuple[str, int]] = field(default_factory=list)  # each loop's file and line

    def entries(self, name: str) -> list[dict[str, Any]]:
        found = self.report.get(name)
        return [each for each in found if isinstance(each, dict)] if isinstance(found, list) else []


class _Listed(NamedTuple):
    path: PurePosixPath
    kept: Path
    in_words: str


def _listed(around: Surroundings) -> list[_Listed]:
    """The harness takes the first of those that fit a name equally well."""
    return [
        _Listed(path, data.folder / data.digests[path], f"{path} from {whose}")
        for data, whose in ((around.own, "the submission"), (around.teachers, "the data folder"))
        if data
        for path in data.nearest_first(around.folder)
    ]


def _working_folder(scratch: Path, around: Surroundings) -> Path:
    root = scratch / "home" / "submission"
    root.mkdir(parents=True)
    folder = root
    with contextlib.suppress(OSError, ValueError):  # a zip can hold names that no disk can
        if ".." not in around.folder.parts and not around.folder.is_absolute():
            (root / around.folder).mkdir(parents=True, exist_ok=True)
            folder = root / around.folder
    if around.own:
        around.own.link_into(root, around.folder)
    return folder


def _left_behind(path: Path) -> str:
    """It is not read if the program has made it a link."""
    with contextlib.suppress(OSError, tree.UnreadableError):
        if isinstance(file := tree.on_disk(path), tree.File):
            return file.read(MAX_REPORT_BYTES).decode(errors="replace")
    return ""


def _read_results(scratch: Path, listed: list[_Listed], run: Run) -> None:
    with contextlib.suppress(ValueError, RecursionError):
        report = json.loads(_left_behind(scratch / "report.json"))
        run.report = report if isinstance(report, dict) else {}
    for line in dict.fromkeys(_left_behind(scratch / "events").split("\n")):
        with contextlib.suppress(ValueError, IndexError):
            event, number, path = line.split("\t", 2)
            if event == "missing":
                run.missing.append(path)
            elif event == "found":
                run.replaced[path] = listed[int(number)].in_words
            elif event == "cut":
                run.cuts.append((path, int(number)))


def _settings(tools: Tools, mode: str, scratch: Path, seconds: float) -> dict[str, str]:
    without_progress = f"{max(seconds / 2, LEAST_SECONDS_OF_AN_ENDLESS_LOOP):g}"
    return {
        "SIM_JSON" if mode == "checked" else "SIM_ESTIMATES": str(scratch / "report.json"),
        "SIM_QUIET": "1",
        "SIM_CORES": "1",
        "SIM_TIME_LIMIT": f"{seconds:g}",
        "SIM_THREAD_TIME_LIMIT": without_progress,
        "SIM_HOST_TIME_LIMIT": without_progress,
        "SIM_FINISH_WORK": f"{min(seconds * WORK_FOR_A_SECOND, 1e13):g}",
        "SIM_HOST_MEMORY_MB": str(tools.memory_bytes * 3 // 4 >> 20),
        "REVIEW_EVENTS": str(scratch / "events"),
        "REVIEW_FILES": str(scratch / "files"),
        "REVIEW_LOOP_SECONDS": f"{seconds * SHARE_FOR_A_HOST_LOOP[mode]:g}",
    }


def run(tools: Tools, program: Path, around: Surroundings, call: Call, seconds: float) -> Run:
    """`program` is named after its mode, and `seconds` are of processor time."""
    result, listed, mode = Run(), _listed(around), program.name
    # A checked program watches the time itself, and an estimated one waits for the signal.
    signal_at = math.ceil(seconds) + (mode == "checked")
    with (
        TemporaryDirectory(dir=program.parents[1], ignore_cleanup_errors=True) as name,
        TemporaryFile() as given,
        TemporaryFile() as output,
    ):
        scratch = Path(name)
        lines = (f"/{each.path}\n{each.kept}\n" for each in listed)
        (scratch / "files").write_bytes("".join(lines).encode(errors="replace"))
        given.write(os.fsencode(call.input))
        given.seek(0)
        command: list[str | Path] = ["env", f"--chdir={_working_folder(scratch, around)}"]
        command += [
            "prlimit",
            f"--stack={standalone.HOST_STACK_BYTES}:",
            f"--fsize={MAX_FILE_BYTES}",
        ]
        try:
            result.status = tools.execute(
                [*command, program, *call.arguments],
                scratch=scratch,
                readable=[program, *(data.folder for data in around[1:] if isinstance(data, Data))],
                output=output,
                seconds=signal_at,
                given=given,
                settings=_settings(tools, mode, scratch, seconds),
            )
        except LimitError as error:
            result.stopped = str(error)
        result.read_input = os.lseek(given.fileno(), 0, os.SEEK_CUR) > 0
        result.printed = printed.pieces(output)
        _read_results(scratch, listed, result)
    return result
