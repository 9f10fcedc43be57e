"""Results kept on disk, so that grading or reviewing again runs only what changed."""

import hashlib
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Generic, TypeVar

from lenet_labs import files, kit, paths

FORMAT = 1

# With the kit, all that a verdict depends on besides the answer. Points are no part of it.
_CHECKING_CODE = ("answers.py", "compiler*.py", "checking/*.py", "grading/*.py")

Result = TypeVar("Result")  # a dataclass whose fields are plain JSON


class Cache(Generic[Result]):
    def __init__(
        self,
        folder: Path,
        conditions: object,
        kind: Callable[..., Result],
        code: Sequence[str] = _CHECKING_CODE,
    ) -> None:
        """`conditions` is whatever else could change a result, such as the seed."""
        self._folder, self._kind = folder, kind
        found = (path for pattern in code for path in paths.PACKAGE.glob(pattern))
        texts = [path.read_bytes() for path in sorted(found)]
        self._course = hashlib.sha256(repr((FORMAT, conditions, kit.identify(), texts)).encode())
        folder.mkdir(parents=True, exist_ok=True)

    def key(self, *answer: object) -> str:
        digest = self._course.copy()
        digest.update(repr(answer).encode())
        return digest.hexdigest()

    def __contains__(self, key: str) -> bool:
        return self._path(key).exists()

    def __getitem__(self, key: str) -> Result:
        return self._kind(**files.read_versioned(self._path(key), FORMAT)["verdict"])

    def __setitem__(self, key: str, result: Result) -> None:
        files.write_atomically(
            self._path(key), json.dumps({"format": FORMAT, "verdict": vars(result)})
        )

    def _path(self, key: str) -> Path:
        return self._folder / f"{key}.json"
