"""Confines a command that compiles or runs a student's code. The watchdog limits what it uses."""

import os
from collections.abc import Iterable
from pathlib import Path

from lenet_labs import bubblewrap, catalogue, prerequisites
from lenet_labs.errors import UserError

KEPT_VARIABLES = ("PATH", "CXX", "LD_LIBRARY_PATH")


def require_sandbox() -> None:
    prerequisites.require([prerequisites.SANDBOX])
    if obstacle := bubblewrap.obstacle():
        raise UserError(
            f"{obstacle}\nStudents' code runs only in a sandbox, so nothing was run.\n\n"
            f"{bubblewrap.remedy(obstacle)}\n\n"
            "--no-sandbox runs their code with your own rights: use it only in a throwaway machine."
        )


def confined(
    command: list[str], *, scratch: Path, readable: Iterable[Path], sandboxed: bool
) -> list[str]:
    """`command`, starting in `scratch`. If `sandboxed`, it writes only there, and sees besides
    only the system's programs and what is `readable`.

    The instructor's variables may hold passwords, so they are dropped. Those that the caller
    adds when it starts the command pass through.
    """
    dropped = [name for name in os.environ if name not in KEPT_VARIABLES and name]
    line = ["env", *(f"--unset={name}" for name in dropped)]
    line += [f"--chdir={scratch}", f"TMPDIR={scratch}", "LC_ALL=C"]
    if sandboxed:
        line += bubblewrap.arguments(readable, [scratch], hidden=catalogue.solution_folders())
    return line + command
