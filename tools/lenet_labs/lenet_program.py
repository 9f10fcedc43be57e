"""Runs lab03_lenet for its answer. All of the network's arithmetic is done there."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

from lenet_labs import programs, terminal
from lenet_labs.errors import UserError


class LenetProgram:
    def __init__(self, backend: str) -> None:
        self.executable = programs.get("lenet", backend)

    def text(self, *arguments: str | Path, quiet: bool = True) -> str:
        """What a subcommand prints. If it fails, its last line becomes a UserError."""
        done = subprocess.run(
            [self.executable, *arguments],
            env={**os.environ, "LENET_BARE_ERRORS": "1"},
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
        )
        remarks = done.stderr.strip()
        if done.returncode != 0:
            last_line = remarks.rpartition("\n")[2]
            raise UserError(last_line or f"lab03_lenet ended with status {done.returncode}")
        if remarks and not quiet:
            terminal.note(remarks)
        return done.stdout

    def report(self, subcommand: str, *arguments: str | Path, quiet: bool = True) -> Any:
        return json.loads(self.text(subcommand, "--json", *arguments, quiet=quiet))
