"""Where things are: in the course, in an install of it, and in a student's workspace."""

import contextlib
import os
import re
import zlib
from pathlib import Path

from lenet_labs import files
from lenet_labs.errors import UserError

WORKSPACE_MARKER = ".lab-workspace.json"
KIT_ARCHIVE = ".lab-kit.zip"
KIT_ID = "kit-id"  # a file that only a copy without solutions has
INSTALL_MARKER = ".lab-installed"

PACKAGE = Path(__file__).resolve().parent
IS_WHEEL = (PACKAGE / "course").is_dir()

# The sources that these commands belong to: the course, or the kit that a workspace unpacked.
ROOT = PACKAGE / "course" if IS_WHEEL else PACKAGE.parents[1]
BUILT = ROOT / "built"  # an install's copy of parts of a build folder

# tools/main.py names it. The programs that we start are not told.
_WORKSPACE = os.environ.pop("LENET_WORKSPACE", None)

# The folder with the exercises, the handouts and the assets.
HOME = Path(_WORKSPACE) if _WORKSPACE else ROOT
LAB = HOME / "lab"
ASSETS = HOME / "assets"
SHIPPED_WEIGHTS = ASSETS / "weights" / "mnist.safetensors"


def in_workspace() -> bool:
    return _WORKSPACE is not None


def has_solutions() -> bool:
    return not (ROOT / KIT_ID).exists()


def is_installed() -> bool:
    return IS_WHEEL or (ROOT / INSTALL_MARKER).exists()


def is_checkout() -> bool:
    """Whether we may write in ROOT. An install counts as read-only even for root."""
    return has_solutions() and not is_installed() and os.access(ROOT, os.W_OK)


def command_name() -> str:
    """What the user types, for messages that suggest a command."""
    return "lenet-labs" if is_installed() else "./lab"


def cache_dir() -> Path:
    """The user's own cache, shared by all their workspaces."""
    return (
        Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "lenet-labs"
    )


def build_root() -> Path:
    """The folder in which ROOT is built."""
    if is_checkout():
        return ROOT / "build"
    markers = filter(Path.exists, (ROOT / INSTALL_MARKER, ROOT / KIT_ID))
    installed_at = sum(marker.stat().st_mtime_ns for marker in markers)
    return cache_dir() / f"build-{zlib.crc32(b'%d %b' % (installed_at, bytes(ROOT))):08x}"


def build_dir(backend: str) -> Path:
    return build_root() / backend


def output_dir() -> Path:
    """The folder for what the user makes and can make again: programs, plots, pages."""
    return HOME / "build" if in_workspace() else build_root()


def state_dir() -> Path:
    """Progress and copies of reset files. In a workspace they outlive `rm -r build`."""
    return HOME / ".lab" if in_workspace() else build_root() / "state"


def plainly_named(folder: Path) -> Path:
    """`folder`, or a link to it if CMake, nvcc or the linker would trip over a sign in its path."""
    if re.fullmatch(r"[\w /.+@-]*", str(folder), re.ASCII):
        return folder
    links = Path("/tmp", f"lenet-labs-{os.getuid()}")
    links.mkdir(mode=0o700, exist_ok=True)
    if links.lstat().st_uid != os.getuid():
        raise UserError(f"{links} belongs to another user, and is needed to build in {folder}")
    link = links / files.digest(folder)
    with contextlib.suppress(FileExistsError):
        link.symlink_to(folder)
    return link


def display(path: Path) -> str:
    """A path as a message should give it: relative when it is under the current folder."""
    absolute = path.absolute()
    here = Path.cwd()
    return str(absolute.relative_to(here) if absolute.is_relative_to(here) else absolute)
