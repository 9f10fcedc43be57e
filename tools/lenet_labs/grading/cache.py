"""Verdicts kept on disk, so that grading again checks only what changed."""

import hashlib
import json
from dataclasses import asdict
from pathlib import Path

from lenet_labs import files, kit, paths
from lenet_labs.grading.feedback import Feedback

FORMAT = 1

# With the kit, all that a verdict depends on besides the answer. Points are no part of it.
_CHECKING_CODE = ("answers.py", "compiler*.py", "checking/*.py", "grading/*.py")


class Cache:
    def __init__(self, folder: Path, conditions: object) -> None:
        """`conditions` is whatever else could change a verdict, such as the seed."""
        self._folder = folder
        found = (path for pattern in _CHECKING_CODE for path in paths.PACKAGE.glob(pattern))
        code = [path.read_bytes() for path in sorted(found)]
        self._course = hashlib.sha256(repr((FORMAT, conditions, kit.identify(), code)).encode())
        folder.mkdir(parents=True, exist_ok=True)

    def key(self, *answer: object) -> str:
        digest = self._course.copy()
        digest.update(repr(answer).encode())
        return digest.hexdigest()

    def __contains__(self, key: str) -> bool:
        return self._path(key).exists()

    def __getitem__(self, key: str) -> Feedback:
        return Feedback(**files.read_versioned(self._path(key), FORMAT)["verdict"])

    def __setitem__(self, key: str, feedback: Feedback) -> None:
        files.write_atomically(
            self._path(key), json.dumps({"format": FORMAT, "verdict": asdict(feedback)})
        )

    def _path(self, key: str) -> Path:
        return self._folder / f"{key}.json"
