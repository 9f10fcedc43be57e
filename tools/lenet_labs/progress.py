"""What a student has passed and which hints they have seen.

A status is kept with a digest of the answer that earned it, so an edit after a pass shows.
"""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from lenet_labs import answers, catalogue, files, paths
from lenet_labs.catalogue import Exercise

FORMAT = 1

UNCHECKED = "unchecked"
EDITED = "edited"  # since its last check


def _digest(exercise: Exercise) -> str:
    if not exercise.path.is_file():
        return ""
    parts = answers.on_disk(exercise, exercise.path)
    return hashlib.sha256(b"".join(part.path.read_bytes() for part in parts)).hexdigest()


def _entries() -> dict[str, dict[str, Any]]:
    path = paths.state_dir() / "progress.json"
    return dict(files.read_versioned(path, FORMAT).get("exercises", {})) if path.exists() else {}


@contextmanager
def _editing(exercise: Exercise) -> Iterator[dict[str, Any]]:
    with files.locked(paths.state_dir() / "progress.lock"):
        entries = _entries()
        yield entries.setdefault(exercise.name, {})
        document = {"format": FORMAT, "exercises": entries}
        files.write_json(paths.state_dir() / "progress.json", document)


def record(exercise: Exercise, status: str) -> None:
    """Notes the verdict (pass, fail, todo or build-error) on the exercise's file as it is now."""
    with _editing(exercise) as entry:
        entry.update(status=status, digest=_digest(exercise))


def record_time(exercise: Exercise, case: str, ms: float) -> float | None:
    """Notes the estimate of the file as it is now, and returns that of the version before it."""
    with _editing(exercise) as entry:
        last = entry["speed"] if entry.get("speed", {}).get("case") == case else {}
        digest = _digest(exercise)
        previous: float | None = last.get("previous_ms" if last.get("digest") == digest else "ms")
        entry["speed"] = {"case": case, "digest": digest, "ms": ms, "previous_ms": previous}
    return previous


def statuses() -> dict[str, str]:
    """Each exercise's last verdict, or UNCHECKED, or EDITED."""
    entries = _entries()

    def status_of(exercise: Exercise) -> str:
        entry = entries.get(exercise.name, {})
        if "status" not in entry:
            return UNCHECKED
        return str(entry["status"]) if entry.get("digest") == _digest(exercise) else EDITED

    return {exercise.name: status_of(exercise) for exercise in catalogue.exercises()}


def next_unfinished() -> Exercise | None:
    """The first exercise not yet passed: the core track first, then training, then bonus."""
    status = statuses()
    unfinished = (exercise for exercise in catalogue.exercises() if status[exercise.name] != "pass")
    return min(unfinished, key=lambda each: catalogue.TRACKS.index(each.track), default=None)


def reveal_hint(exercise: Exercise) -> int:
    """Counts one more hint as seen, if one is left, and returns how many have been."""
    with _editing(exercise) as entry:
        seen: int = min(entry.get("hints", 0) + 1, len(exercise.hints))
        entry["hints"] = seen
    return seen
