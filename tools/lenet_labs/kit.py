"""Finds the built kit: the simulator, the judges, the runners, and the labs without exercises.

A workspace uses a copy in the user's cache, which all workspaces with the same kit share. A
private lab is no part of it: its judge and its runner are built with the kit, into the cache.
"""

import contextlib
import functools
import os
import shutil
import subprocess
from collections.abc import Collection, Sequence
from pathlib import Path

from lenet_labs import build, catalogue, files, gpu, installs, paths, prerequisites, table, terminal
from lenet_labs.catalogue import Lab
from lenet_labs.errors import UserError

_LIBRARIES = ["labs_core", "labs_device", "labs_exercise", "labs_formats"]  # that the checks use


def identify() -> str:
    """Changes with whatever the checks are built from, the private labs' too."""
    own = [_check_sources(lab) for lab in catalogue.private_labs()]
    return f"{_id(paths.ROOT)}+{files.digest(own)}" if own else _id(paths.ROOT)


def _id(root: Path) -> str:
    """The same for two copies of the course whose kits are built from the same sources."""
    if (root / paths.KIT_ID).exists():
        return files.read_text(root / paths.KIT_ID)
    from lenet_labs.workspace import contents

    return contents.kit_id(root)


def folder(backend: str, targets: Sequence[str] = ("kit",)) -> Path:
    """Where CMake builds the course itself, only `targets` are sure to be there."""
    if backend == "sim" and _is_complete(paths.BUILT / "kit"):
        found = paths.BUILT / "kit"
    elif paths.has_solutions():
        found = build.build(targets, backend, "the kit") / "kit"
    else:
        found = _cached(backend)
        if not _is_complete(found):
            _obtain(backend, found)
    prerequisites.require([prerequisites.COMPILER])
    return paths.plainly_named(found)


def check_targets(backend: str, labs: Collection[Lab]) -> list[str]:
    """What CMake must build for those labs' checks. A private lab needs only libraries."""
    roles = ("runner", "judge") if backend == "sim" else ("runner",)
    programs = ("labs" if lab.private_folder else lab.program for lab in labs)
    targets = [f"{program}_{role}" for program in dict.fromkeys(programs) for role in roles]
    if any(lab.private_folder for lab in labs):  # a library's target leaves out those that it needs
        targets += [*_LIBRARIES, "sim"] if backend == "sim" else _LIBRARIES
    return ["simcc", *targets] if backend == "sim" else targets


def for_checks(backend: str, labs: Collection[Lab]) -> Path:
    """The kit, with those labs' runners built, and for the simulator their judges too."""
    kit = folder(backend, check_targets(backend, labs))
    for lab in labs:
        _programs_folder(kit, lab)
    return kit


def program(kit: Path, lab: Lab, role: str) -> Path:
    """A lab's `judge` or `runner`."""
    return _programs_folder(kit, lab) / f"{lab.program}_{role}"


@functools.cache
def _programs_folder(kit: Path, lab: Lab) -> Path:
    if not lab.private_folder:
        return kit / "bin"
    sources = _check_sources(lab)
    made_with = [kit / "bin" / "build-checks", *kit.glob("checks/*.a"), *kit.glob("lib/libsim.a")]
    made_with += [kit / "lib" / f"lib{name}.a" for name in _LIBRARIES]
    versions = paths.cache_dir() / "private-checks" / files.digest(kit, lab.private_folder)
    built = versions / files.digest(lab.program, sources, sorted(map(files.identity, made_with)))
    with files.locked(versions.with_suffix(".lock")):
        if not built.exists():
            shutil.rmtree(versions, ignore_errors=True)
            _build_checks(kit, lab, sources, versions / "partial")
            (versions / "partial").rename(built)
    return paths.plainly_named(built)


def _check_sources(lab: Lab) -> dict[str, str]:
    """All that a private lab's judge and runner are compiled from. lab.cpp includes the rest."""
    definitions = {name: files.read_text(path) for name, path in lab.definitions.items()}
    compiled = [*(name for name in definitions if name.endswith(".cpp")), "table.cpp"]
    return {
        **definitions,
        "exercises/exercises.hpp": table.header(lab),
        "table.cpp": table.generated(lab)["table.cpp"],
        "lab.cpp": "".join(f'#include "{name}"\n' for name in compiled),
    }


def _build_checks(kit: Path, lab: Lab, sources: dict[str, str], scratch: Path) -> None:
    terminal.note(f"Building the checks of {lab.name}. This is done once.")
    for name, text in sources.items():
        files.write_if_changed(scratch / name, text.encode())
    command: list[str | Path] = [kit / "bin" / "build-checks", lab.program, "lab.cpp"]
    command += ["-I.", f"-I{paths.ROOT / 'common'}", "-fmax-errors=3"]
    done = subprocess.run(
        command, cwd=scratch, capture_output=True, text=True, errors="replace", check=False
    )
    if done.returncode != 0:
        raise UserError(
            f"{lab.private_folder}: the lab's checks do not build. Look for the cause in "
            f"definitions/, or in a signature in lab.toml.\n{done.stderr.rstrip()}"
        )


def require_buildable(backend: str) -> None:
    if paths.has_solutions() or not _is_complete(_cached(backend)):
        build.configure(backend)


def _is_complete(kit: Path) -> bool:
    return (kit / "complete").exists()


def _cached(backend: str) -> Path:
    name = f"cuda-{gpu.setup_id()}" if backend == "cuda" else backend
    return paths.cache_dir() / "kits" / _id(paths.ROOT) / name


def _obtain(backend: str, destination: Path) -> None:
    with files.locked(destination.with_suffix(".lock")):
        if _is_complete(destination):  # another ./lab was quicker
            return
        source = _from_an_install(backend)
        if source is None:
            terminal.note("The kit is built once, for all your workspaces. It takes a few minutes.")
            source = build.build(["kit"], backend, "the kit") / "kit"
        partial = destination.with_suffix(".partial")
        for leftover in (partial, destination):
            shutil.rmtree(leftover, ignore_errors=True)
        shutil.copytree(source, partial)
        partial.rename(destination)
        shutil.rmtree(paths.build_dir(backend), ignore_errors=True)


def _from_an_install(backend: str) -> Path | None:
    """An install has the kit built. A checkout has some of it, and is asked to build the rest."""
    roots = {}
    for install in installs.known():
        with contextlib.suppress(OSError, UserError):  # it may be of another age, or half edited
            if _id(Path(install.root)) == _id(paths.ROOT):
                roots[Path(install.root)] = install.python
    for root in roots:
        if backend == "sim" and _is_complete(root / "built" / "kit"):
            return root / "built" / "kit"
    for root, python in roots.items():
        if os.access(root / "build" / backend, os.W_OK) and os.access(python, os.X_OK):
            command = [python, str(root / "tools" / "main.py"), "build", "--backend", backend]
            done = subprocess.run(command, stdout=subprocess.DEVNULL, check=False)
            if done.returncode == 0:
                return root / "build" / backend / "kit"
    return None
