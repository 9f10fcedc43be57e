"""Running a command under bubblewrap, where it sees the system's programs and what it is given."""

import os
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

# Programs, libraries and headers. /usr/share and /usr/local/share, where an installed copy of the
# course keeps its solutions, are not among them, and neither is anything in /home or /tmp.
_IN_A_PREFIX = ("bin", "include", "lib", "lib64", "libexec")
_SYSTEM = ("/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache")


def _system_folders() -> list[Path]:
    prefixes = [Path("/usr"), Path("/usr/local")]
    folders = [*map(Path, _SYSTEM)]
    if conda := os.environ.get("CONDA_PREFIX"):
        prefixes.append(Path(conda))
        folders += Path(conda).glob("*-conda-linux-gnu")  # its compiler's system root
    return folders + [prefix / name for prefix in prefixes for name in _IN_A_PREFIX]


def arguments(
    readable: Iterable[Path] = (), writable: Iterable[Path] = (), hidden: Iterable[Path] = ()
) -> list[str]:
    """The start of a command line: no network, no other process in sight, no privileges.

    `hidden` folders show nothing else, should they lie inside one of the system's.
    """
    line = ["bwrap", "--die-with-parent", "--new-session", "--proc", "/proc", "--dev", "/dev"]
    line += ["--unshare-all", "--unshare-user", "--cap-drop", "ALL"]
    system = _system_folders()
    for path in system:
        line += ["--ro-bind-try", str(path), str(path)]
    covered = [str(path) for path in hidden if any(map(path.is_relative_to, system))]
    for name in covered:
        line += ["--tmpfs", name]
    for path in readable:
        line += ["--ro-bind", str(path), str(path)]
    for path in writable:
        line += ["--bind", str(path), str(path)]
    for name in (*covered, "/dev", "/"):
        line += ["--remount-ro", name]
    return line


def obstacle() -> str | None:
    """Why the sandbox cannot start here, or None if it can."""
    if not shutil.which("bwrap"):
        return "bubblewrap is not installed"
    trial = subprocess.run([*arguments(), "true"], capture_output=True, text=True, check=False)
    return f"bubblewrap cannot start: {trial.stderr.strip()}" if trial.returncode else None
