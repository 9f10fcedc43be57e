"""Runs a subject with the trace on, as often as needed, and each time on the same input."""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import IO

from lenet_labs import files, terminal
from lenet_labs.subject import Subject
from lenet_labs.viewing.trace import Block, Record, Trace

MAX_OUTPUT = 100_000
CHUNK = 1 << 16
PATIENCE_SECONDS = 8


@dataclass(frozen=True)
class Run:
    trace: Trace
    findings: list[Record]
    output: str
    status: int
    seconds: float


class Runner:
    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self._trace_file = subject.scratch / "trace.json"
        self._input: list[bytes] = []  # what the first run was given
        self._has_run = False
        self.was_interrupted = False

    def run(self, events: int, blocks: Collection[Block] = (), **more: str) -> Run:
        """Keeps at most so many `events`. With no `blocks`, the first ones are recorded whole."""
        settings = {
            "SIM_TRACE": str(self._trace_file),
            "SIM_TRACE_EVENTS": str(events),
            "SIM_TRACE_BLOCKS": " ".join(f"{launch}:{number}" for launch, number in blocks),
        }
        return self._run(self._subject, settings | more)

    def run_unrecorded(self, twin: Subject) -> Run:
        """`twin` is the same program, built to be checked and no more."""
        return self._run(twin, {})

    def _run(self, subject: Subject, settings: dict[str, str]) -> Run:
        trace, report = self._trace_file, subject.scratch / "findings.json"
        for earlier in (trace, report):
            earlier.unlink(missing_ok=True)
        environment = {**os.environ, **subject.settings, **settings}
        environment |= {"SIM_QUIET": "1", "SIM_JSON": str(report)}
        start = time.monotonic()
        with contextlib.nullcontext() if subject.verdict else self._interruptible():
            status, output = self._execute(subject.command, environment)
        seconds = time.monotonic() - start

        if subject.printed and subject.printed.exists():
            with subject.printed.open("rb") as printed:
                output = _head(printed)
        findings = files.read_json(report)["findings"] if report.exists() else []
        return Run(Trace.read(trace), findings, output.decode(errors="replace"), status, seconds)

    @contextlib.contextmanager
    def _interruptible(self) -> Iterator[None]:
        """Ctrl-C reaches the program too, which then writes the trace that it has."""

        def interrupt(*_: object) -> None:
            self.was_interrupted = True

        advice = "The program is still running. Ctrl-C stops it, and shows what it has done so far."
        timer = threading.Timer(PATIENCE_SECONDS, terminal.note, [advice])
        timer.start()
        handler = signal.signal(signal.SIGINT, interrupt)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, handler)
            timer.cancel()

    def _execute(self, command: list[str], environment: dict[str, str]) -> tuple[int, bytes]:
        listens = not (self._has_run or self._subject.verdict) and _can_read_input()
        self._has_run = True
        # Someone who types must see the program's prompts, which a pipe would hold back.
        converses = listens and os.isatty(0)
        unbuffered = ["stdbuf", "-o0"] if converses and shutil.which("stdbuf") else []

        reader, writer = os.pipe()
        threading.Thread(target=self._feed, args=(writer, listens), daemon=True).start()
        with subprocess.Popen(
            [*unbuffered, *command],
            env=environment,
            stdin=reader,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            bufsize=0,
        ) as process:
            os.close(reader)
            assert process.stdout
            output = _head(process.stdout, echo=converses)
        return process.returncode, output

    def _feed(self, pipe: int, listens: bool) -> None:
        """Input is passed on as it comes: to wait for its end could be to wait for ever."""
        with contextlib.suppress(OSError), open(pipe, "wb") as program:
            program.writelines(self._input)
            while listens and (chunk := os.read(0, CHUNK)):
                self._input.append(chunk)
                program.write(chunk)
                program.flush()


def _can_read_input() -> bool:
    """A job in the background would be stopped for reading its terminal."""
    try:
        return os.tcgetpgrp(0) == os.getpgrp()
    except OSError:  # it is not our terminal
        return sys.stdin is not None


def _head(stream: IO[bytes], *, echo: bool = False) -> bytes:
    """Reads to the end, and keeps the start."""
    kept = b""
    while chunk := stream.read(CHUNK):
        if len(kept) <= MAX_OUTPUT:
            kept += chunk
        if echo:
            sys.stderr.buffer.write(chunk)
            sys.stderr.buffer.flush()
    return kept if len(kept) <= MAX_OUTPUT else kept[:MAX_OUTPUT] + b"\n[the rest is left out]"
