"""Finds a Python that has a peer, and runs the peer on a trial."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lenet_labs import paths, terminal

# Prints the version of the first package named, if all of them are there. It imports none.
_PROBE = "import sys, importlib.metadata as m; print([m.version(p) for p in sys.argv[1:]][0])"


@dataclass(frozen=True)
class Peer:
    name: str
    packages: tuple[str, ...]
    module: str


PEERS = (
    Peer("PyTorch", ("torch", "numpy"), "torch_peer"),
    Peer("JAX", ("jax", "optax"), "jax_peer"),
)


@dataclass(frozen=True)
class Installed:
    peer: Peer
    python: str
    version: str

    def run(self, trial: Path, processor: str, repeats: int | None) -> tuple[list[Any], str | None]:
        """The results that it got to, and its last words if it then failed."""
        terminal.note(f"Timing {self.peer.name} {self.version} on the {processor.upper()}")
        search_path = filter(None, [str(paths.PACKAGE.parent), os.environ.get("PYTHONPATH")])
        environment = {"XLA_PYTHON_CLIENT_PREALLOCATE": "false", **os.environ}
        environment["PYTHONPATH"] = os.pathsep.join(search_path)
        if processor == "cpu":
            environment["JAX_PLATFORMS"] = "cpu"  # or JAX takes the GPU, if there is one
        module = f"lenet_labs.benchmark.{self.peer.module}"
        done = subprocess.run(
            [
                self.python,
                "-m",
                module,
                str(trial),
                processor,
                *([str(repeats)] if repeats else []),
            ],
            env=environment,
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
        )
        results = [json.loads(line) for line in done.stdout.splitlines() if line.startswith('{"')]
        last_words = done.stderr.strip().rpartition("\n")[2] or f"status {done.returncode}"
        return results, last_words if done.returncode != 0 else None


def find(peer: Peer, python: str | None) -> Installed | None:
    """Tries `python`, or else the python3 on the path and the one that runs ./lab."""
    for candidate in [python] if python else ["python3", sys.executable]:
        probe = [candidate, "-c", _PROBE, *peer.packages]
        answer = subprocess.run(probe, capture_output=True, text=True, check=False)
        if answer.returncode == 0:
            return Installed(peer, candidate, answer.stdout.strip())
    return None
