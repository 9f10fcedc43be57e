"""Running a command under bubblewrap, where it sees the system's programs and what it is given."""

import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

# Programs, libraries and headers. /usr/share and /usr/local/share, where an installed copy of the
# course keeps its solutions, are not among them, and neither is anything in /home or /tmp.
_IN_A_PREFIX = ("bin", "include", "lib", "lib64", "libexec")
_SYSTEM = ("/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache")

APPARMOR_SWITCH = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
CONTAINER_MARKERS = (Path("/.dockerenv"), Path("/run/.containerenv"))  # Docker's and Podman's
_PROFILE_FILE = "/etc/apparmor.d/lenet-labs-bwrap"

# Which step AppArmor refuses varies. bubblewrap says "setting up uid map: Permission denied",
# "loopback: Failed RTM_NEWADDR: Operation not permitted" or "No permissions to create ...".
_REFUSED = re.compile("Permission denied|Operation not permitted|No permissions")

_FOR_APPARMOR = """\
AppArmor, a security feature of Ubuntu 24.04 and later, does not let ordinary users make a sandbox.
These two commands allow it for bubblewrap alone, and for good. They need an administrator's rights:
  echo {profile} | sudo tee {file}
  sudo apparmor_parser --replace {file}
Or allow it for every program, until the computer restarts:
  sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0"""
_FOR_A_CONTAINER = """\
This is a container, and a container does not usually allow a sandbox inside it.
Grade outside the container, or start the container with these options:
  Docker: --security-opt seccomp=unconfined --security-opt apparmor=unconfined \
--security-opt systempaths=unconfined
  Podman: --security-opt unmask=ALL --security-opt label=disable"""
_FOR_OTHERS = """\
The sandbox needs a feature of Linux called user namespaces, which may be turned off here.
Ask this computer's administrator to check that these two settings, if they exist, are not 0:
  sysctl user.max_user_namespaces kernel.unprivileged_userns_clone"""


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


def _apparmor_restricts() -> bool:
    try:
        return APPARMOR_SWITCH.read_text().strip() == "1"
    except OSError:
        return False


def remedy(trouble: str) -> str:
    """What to do about what obstacle() returned. Nothing here changes a setting."""
    program = shutil.which("bwrap")
    if program is None:
        return "Grading installs it."
    remedies = [_FOR_A_CONTAINER] if any(map(Path.exists, CONTAINER_MARKERS)) else []
    if _apparmor_restricts() and _REFUSED.search(trouble):
        allowed = f'"{os.path.realpath(program)}" flags=(unconfined) {{ userns, }}'
        profile = shlex.quote(f"abi <abi/4.0>, profile lenet-labs-bwrap {allowed}")
        remedies.append(_FOR_APPARMOR.format(profile=profile, file=_PROFILE_FILE))
    return "\nAlso, on the computer that runs the container:\n".join(remedies) or _FOR_OTHERS
