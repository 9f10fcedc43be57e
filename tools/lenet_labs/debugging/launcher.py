"""Starts gdb on a program, with our commands in it."""

import os
import pickle
import signal
import subprocess
from pathlib import Path

from lenet_labs import paths
from lenet_labs.debugging import editor_link, survey
from lenet_labs.debugging.plan import Plan
from lenet_labs.subject import Subject

OLDEST_GDB = 12
GDB = ["gdb", "--quiet", "--nx", "-iex", "set print symbol-loading off"]
# gdb starts a program through $SHELL. With no servers named, it downloads no symbols.
ENVIRONMENT = {"SHELL": "/bin/sh", "DEBUGINFOD_URLS": ""}

# Paths travel in the environment, where neither gdb nor a shell reads anything into them.
REDIRECT = """sh -c 'exec "$@" <"$LENET_STDIN" >"$LENET_OUTPUT" 2>&1' sh"""
LOAD = (
    "import os, sys; sys.path.append(os.environ['LENET_TOOLS']); "
    "from lenet_labs.debugging.in_gdb import commands; commands.install(os.environ['LENET_PLAN'])"
)


def obstacle() -> str | None:
    """Why gdb cannot do the job on this computer, if it cannot."""
    probe = f"python print('recent' * (int(gdb.VERSION.split('.')[0]) >= {OLDEST_GDB}))"
    command = [*GDB, "--batch", "-ex", probe, "-ex", "starti", "--args", "/bin/sh", "-c", ""]
    done = subprocess.run(
        command,
        env={**os.environ, **ENVIRONMENT},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
    if "recent" not in done.stdout.split():
        return f"`debug` needs gdb {OLDEST_GDB} or later, with Python in it (not gdb-minimal)"
    if done.returncode != 0:
        return (
            "this system does not let gdb control a program: ptrace is forbidden. In Docker, start "
            "the container with --cap-add=SYS_PTRACE; elsewhere, ask the administrator. "
            f"`{paths.command_name()} view` needs no debugger.\ngdb said: {done.stderr.strip()}"
        )
    return None


def output_file(subject: Subject) -> Path:
    return subject.scratch / "output.txt"


def run(subject: Subject, plan: Plan, stdin: Path) -> int:
    plan_file = subject.scratch / "plan.pickle"
    plan_file.write_bytes(pickle.dumps(plan, protocol=4))
    environment = {
        **os.environ,
        **ENVIRONMENT,
        **subject.settings,
        **survey.SETTINGS,
        "SIM_DEBUG": "gdb",
        "LENET_TOOLS": str(paths.PACKAGE.parent),
        "LENET_PLAN": str(plan_file),
        "LENET_STDIN": str(stdin.absolute()),
        "LENET_OUTPUT": str(output_file(subject)),
    }
    if not plan.goal.is_endless:
        environment["SIM_TIME_LIMIT"] = "0"
    command = [*GDB, "-ex", f"set exec-wrapper {REDIRECT}", "-ex", f"python {LOAD}"]
    program = ["--args", *subject.command]
    if plan.for_editor:
        return editor_link.serve([*command, "--interpreter=mi", *program], environment)
    # Ctrl-C is meant for gdb. A signal that we ignored, gdb would ignore too.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call([*command, "-ex", "run", *program], env=environment)
