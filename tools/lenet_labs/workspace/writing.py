"""Writes a workspace, or brings one up to date, without ever touching what the student changed."""

import contextlib
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from lenet_labs import catalogue, files, installs, paths, private
from lenet_labs.catalogue import Lab
from lenet_labs.errors import UserError
from lenet_labs.workspace import contents, editor
from lenet_labs.workspace.marker import Marker, digest


@dataclass
class Changes:
    written: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)  # changed on both sides: ours lies in NAME.new
    left: list[str] = field(default_factory=list)  # changed by the student, and no longer ours


def marker_for(generated: dict[str, bytes], labs: list[str] | None = None) -> Marker:
    stubs = {
        each.name: generated.get(each.relative_path.as_posix()) for each in catalogue.exercises()
    }
    return Marker(
        origin=str(paths.ROOT),
        labs=labs,
        digests={name: digest(content) for name, content in generated.items()},
        stubs={name: stub.decode() for name, stub in stubs.items() if stub},
    )


def create(folder: Path, labs: Sequence[Lab] = ()) -> Changes:
    """With those labs, or all."""
    if (folder / paths.WORKSPACE_MARKER).exists():
        raise UserError(f"{folder} is a workspace already; --update brings in the course's changes")
    if folder.exists() and any(entry.name != ".git" for entry in folder.iterdir()):
        raise UserError(f"{folder} is not empty: give a new or an empty folder")
    sources = (paths.ROOT / "common", paths.ROOT / "labs", paths.PACKAGE)
    if any(map(folder.resolve().is_relative_to, sources)):
        raise UserError(f"{folder} is among the course's own sources: give a folder elsewhere")
    return _bring_in(folder, Marker(str(paths.ROOT), [] if labs else None), labs)


def update(folder: Path, labs: Sequence[Lab] = ()) -> Changes:
    """Adds `labs` to those that it has. A private lab that we were not given stays as it is."""
    if not (folder / paths.WORKSPACE_MARKER).is_file():
        raise UserError(f"{folder} is not a workspace: it has no {paths.WORKSPACE_MARKER}")
    before = Marker.read(folder)
    private.add_those_of(folder)
    return _bring_in(folder, before, labs)


def _bring_in(folder: Path, before: Marker, more: Sequence[Lab]) -> Changes:
    if before.labs is not None:
        before.labs = sorted(
            {*before.labs, *(lab.name for lab in (*more, *catalogue.private_labs()))}
        )
    generated = contents.generate([catalogue.find_lab(name) for name in before.labs or ()])
    if not before.digests:  # so that --update can finish, if this is cut off
        folder.mkdir(parents=True, exist_ok=True)
        before.write(folder)

    after = marker_for(generated, before.labs)
    changes = Changes()
    for name, content in generated.items():
        present = _digest_on_disk(folder / name)
        if present == after.digests[name]:
            continue
        if present in (None, before.digests.get(name)):
            write_file(folder / name, content)
            changes.written.append(name)
        elif after.digests[name] != before.digests.get(name):
            write_file(folder / f"{name}.new", content)
            changes.kept.append(name)
    _remove_the_rest(folder.resolve(), before, after, changes)
    after.write(folder)
    editor.write_compile_commands(folder.resolve())
    installs.remember_this_one()
    return changes


def _remove_the_rest(folder: Path, before: Marker, after: Marker, changes: Changes) -> None:
    emptied: set[Path] = set()
    for name in sorted(before.digests.keys() - after.digests.keys()):
        path = (folder / name).resolve()
        if not path.is_relative_to(folder):
            continue
        emptied.update(parent for parent in path.parents if folder in parent.parents)
        if (present := _digest_on_disk(path)) == before.digests[name]:
            path.unlink()
            changes.removed.append(name)
        elif present:
            changes.left.append(name)
    for each in sorted(emptied, reverse=True):  # the deepest first
        shutil.rmtree(each / "__pycache__", ignore_errors=True)
        with contextlib.suppress(OSError):
            each.rmdir()

    # A workspace of format 1 built the kit for itself, with CMake.
    if before.digests and paths.KIT_ARCHIVE not in before.digests:
        for backend in ("sim", "cuda"):
            shutil.rmtree(folder / "build" / backend, ignore_errors=True)


def _digest_on_disk(path: Path) -> str | None:
    return digest(path.read_bytes()) if path.exists() else None


def write_file(path: Path, content: bytes) -> None:
    files.write_if_changed(path, content)
    if contents.is_executable(content):
        path.chmod(0o755)
