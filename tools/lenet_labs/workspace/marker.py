"""The file that makes a folder a workspace, and remembers what the course put there."""

import hashlib
from dataclasses import asdict, dataclass, field
from pathlib import Path

from lenet_labs import VERSION, files, paths
from lenet_labs.errors import UserError

FORMAT = 2  # 1 had all three labs, and the kit as loose files


def digest(content: bytes) -> str:
    """Blind to line ends, which git changes on Windows."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:32]


@dataclass
class Marker:
    origin: str  # the copy of the course that wrote the workspace
    labs: list[str] | None = None  # by folder name; None is all that the course has
    digests: dict[str, str] = field(default_factory=dict)  # of each file, as the course wrote it
    stubs: dict[str, str] = field(default_factory=dict)  # by exercise, for ./lab reset

    @classmethod
    def read(cls, workspace: Path) -> "Marker":
        document = files.read_versioned(workspace / paths.WORKSPACE_MARKER, FORMAT)
        return cls(
            origin=document.get("origin", ""),
            labs=document.get("labs"),
            digests=document.get("digests", {}),
            stubs=document.get("stubs", {}),
        )

    def as_json(self) -> dict[str, object]:
        return {"format": FORMAT, "version": VERSION, **asdict(self)}

    def write(self, workspace: Path) -> None:
        files.write_json(workspace / paths.WORKSPACE_MARKER, self.as_json())


def of_this_workspace(command: str) -> Marker:
    """For the commands that would harm or give away the solutions in the course's own copy."""
    if not paths.in_workspace():
        raise UserError(
            f"`{command}` is for a workspace, and this is the course itself. "
            f"Make one with {paths.command_name()} start DIR."
        )
    return Marker.read(paths.HOME)
