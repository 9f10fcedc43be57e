"""The folder that a class's results are written into, where nothing that a person typed is lost."""

import hashlib
import itertools
import re
from collections.abc import Container
from pathlib import Path

from lenet_labs import files, paths, terminal

EDITED = "edited"


def free_name(text: str, fallback: str, taken: Container[str], suffix: str = "") -> str:
    """Safe on any file system, even one that ignores case. `taken` has case-folded names."""
    stem = re.sub(r"[^\w-]+", "_", text).strip("_-")[:50] or fallback
    stems = itertools.chain([stem], (f"{stem}_{number}" for number in itertools.count(2)))
    return next(each + suffix for each in stems if (each + suffix).casefold() not in taken)


class Output:
    """Remembers the digest of all that it writes, and so knows any other content for an edit."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._digests = folder / ".cache" / "written"
        self._written: set[Path] = set()
        self._names: set[str] = set()
        self._digests.mkdir(parents=True, exist_ok=True)

    def stem_for(self, student: str) -> str:
        """A new name for a student's files."""
        name = free_name(student, "student", self._names)
        self._names.add(name.casefold())
        return name

    def write(self, name: str, content: bytes) -> None:
        path = self.folder / name
        self._record(content).touch()
        self._set_aside_if_edited(path)
        files.write_if_changed(path, content)
        self._written.add(path)

    def remove_others(self, *patterns: str) -> None:
        """Removes the files that match a pattern, and that this run has not written."""
        for pattern in patterns:
            for path in sorted(set(self.folder.glob(pattern)) - self._written):
                if path.is_file() and not self._set_aside_if_edited(path):
                    path.unlink()
            for path in sorted(self.folder.glob(pattern), reverse=True):
                if path.is_dir() and not any(path.iterdir()):
                    path.rmdir()

    def _record(self, content: bytes) -> Path:
        return self._digests / hashlib.sha256(content).hexdigest()

    def _set_aside_if_edited(self, path: Path) -> bool:
        if not path.is_file() or self._record(path.read_bytes()).exists():
            return False
        places = (
            self.folder / EDITED / str(number) / path.relative_to(self.folder)
            for number in itertools.count(1)
        )
        place = next(place for place in places if not place.exists())
        place.parent.mkdir(parents=True, exist_ok=True)
        path.rename(place)
        terminal.note(
            f"{paths.display(path)} is not as the last run left it, "
            f"so it was kept as {paths.display(place)}"
        )
        return True
