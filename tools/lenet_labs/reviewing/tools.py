"""The compiler and the simulator, and how a command on a student's code is confined and limited."""

import math
import os
import signal
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from lenet_labs import kit
from lenet_labs.compiler import Compiler
from lenet_labs.errors import UserError
from lenet_labs.grading import sandbox
from lenet_labs.grading.watchdog import Watchdog

MODES = ("checked", "estimated")
GRACE_SECONDS = 1  # to write a report after the time is up
OUT_OF_TIME = 128 + signal.SIGXCPU

_HARNESS = Path(__file__).with_name("harness.cpp")


@dataclass(frozen=True)
class Tools:
    kit: Path
    precompiled: dict[str, Path]  # by mode
    harness: Path
    sandboxed: bool
    memory_bytes: int
    deadline: float = math.inf  # on time.monotonic()

    @property
    def simcc(self) -> Path:
        return self.kit / "bin" / "simcc"

    def execute(
        self,
        command: Sequence[str | Path],
        *,
        scratch: Path,
        readable: Sequence[Path],
        output: IO[bytes],
        seconds: int,
        given: IO[bytes] | None = None,
        settings: Mapping[str, str] | None = None,
    ) -> int:
        """Returns its status, as a shell would. Raises the watchdog's errors.

        After `seconds` of processor time, a process gets the signal SIGXCPU.
        """
        libraries = self.kit / "lib"
        ours = [self.simcc, self.kit / "sim", self.harness, *self.precompiled.values()]
        ours += [libraries / "libsim.a", libraries / "libbacktrace.a", *libraries.glob("*.so*")]
        variables = [f"{name}={value}" for name, value in (settings or {}).items()]
        limits = [f"--cpu={seconds}:{seconds + GRACE_SECONDS}", "--core=0"]
        line = sandbox.confined(
            ["env", *variables, "prlimit", *limits, *map(str, command)],
            scratch=scratch,
            readable=[*filter(Path.exists, ours), *readable],
            sandboxed=self.sandboxed,
        )
        with Watchdog(scratch, self.deadline, self.memory_bytes):
            # Python ignores SIGXFSZ. So then does the program, which outlives the limit on output.
            status = subprocess.call(
                line,
                stdin=given or subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                restore_signals=False,
            )
        return 128 - status if status < 0 else status


def memory_for_each(jobs: int) -> int:
    """At most enough for three matrices of 10,000 x 10,000, on the host and on the device."""
    installed = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return min(3 << 30, installed * 3 // 4 // jobs)


def prepare(folder: Path, *, sandboxed: bool, memory_bytes: int) -> Tools:
    home = kit.folder("sim", ["simcc", "sim"])
    precompiled = {mode: path for mode in MODES if (path := Compiler(home, mode).precompiled)}
    tools = Tools(home, precompiled, folder / "harness.o", sandboxed, memory_bytes)
    # A fortified C library defines `open` in its header.
    command: list[str | Path] = [tools.simcc, "-U_FORTIFY_SOURCE", "-g0", "-c", _HARNESS]
    done = subprocess.run(
        [*command, "-o", tools.harness], capture_output=True, text=True, check=False
    )
    if done.returncode != 0:
        raise UserError(f"the compiler fails on our own file, so nothing was run:\n{done.stderr}")
    return tools
