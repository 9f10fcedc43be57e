"""Reading files as users save them, and writing so that a failure loses nothing."""

import codecs
import fcntl
import hashlib
import json
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from lenet_labs.errors import UserError


def decode_text(data: bytes) -> str:
    """Text with \\n line ends, from UTF-8, from UTF-16 with its mark, or else from Windows-1252."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", errors="replace")
    else:
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = data.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path) -> str:
    return decode_text(path.read_bytes())


def read_json(path: Path) -> Any:
    try:
        return json.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path}: not valid JSON ({error})") from error


def read_versioned(path: Path, newest: int) -> dict[str, Any]:
    """One of our own JSON files, refused if its "format" is newer than `newest`."""
    document = read_json(path)
    if not isinstance(document, dict) or not isinstance(document.get("format"), int):
        raise UserError(f'{path}: not a file of LeNet Labs (it has no "format")')
    if document["format"] > newest:
        raise UserError(
            f"{path}: format {document['format']} is from a newer LeNet Labs; "
            f"this one reads up to {newest}"
        )
    return document


def check_output(path: Path) -> None:
    """Refuses a path that cannot be written, before any long work is done for it."""
    if path.is_dir():
        raise UserError(f"{path}: cannot write, it is a folder")
    if not path.parent.is_dir():
        raise UserError(f"{path}: cannot write, there is no folder {path.parent}")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise UserError(f"{path}: cannot write, permission denied")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a temporary path, with the same suffix, that replaces `path` if the block succeeds."""
    check_output(path)
    if path.exists() and not path.is_file():  # /dev/stdout or a pipe must not be renamed over
        yield path
        return
    target = path.resolve()
    temporary = target.with_name(f".{os.getpid()}-{threading.get_native_id()}{path.suffix}")
    try:
        yield temporary
        temporary.replace(target)
    except OSError as error:
        raise UserError(f"{path}: cannot write ({error.strerror or error})") from error
    finally:
        temporary.unlink(missing_ok=True)


def write_atomically(path: Path, content: str | bytes) -> None:
    with replacing(path) as temporary:
        temporary.write_bytes(content.encode() if isinstance(content, str) else content)


def write_if_changed(path: Path, content: bytes) -> None:
    """Leaves the file's date alone where it can, so that nothing is rebuilt. Makes its folder."""
    if not path.is_file() or path.read_bytes() != content:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, content)


def write_json(path: Path, document: object) -> None:
    write_atomically(path, json.dumps(document, indent=2) + "\n")


@contextmanager
def locked(lock_file: Path) -> Iterator[None]:
    """Waits until no other process or thread is inside a block that names the same file."""
    lock_file.parent.mkdir(parents=True, exist_ok=True)
    with lock_file.open("a") as handle:
        fcntl.flock(handle, fcntl.LOCK_EX)
        yield


def digest(*things: object) -> str:
    """A name for whatever is made from `things`, which changes when they do."""
    return hashlib.sha256(repr(things).encode(errors="replace")).hexdigest()[:20]


def identity(path: str | Path) -> tuple[str, int, int]:
    """Tells one version of a program from the next, without reading it."""
    status = os.stat(path)
    return os.path.realpath(path), status.st_size, status.st_mtime_ns
