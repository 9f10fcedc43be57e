"""The source files inside a Jupyter notebook, which is how CUDA is written on Colab."""

import json
import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from lenet_labs.grading.tree import UnreadableError
from lenet_labs.reviewing.source import COMPILED, HEADERS, Source

_WRITES_A_FILE = re.compile(r"""%%(writefile|file)\s+["']?(?P<name>[^"'\n]+?)["']?\s*""")
_RUNS_CUDA = re.compile(r"%%cu(da)?\b.*")


def sources(path: PurePosixPath, text: str) -> Iterator[Source]:
    """Each cell is a folder of the notebook's. A line has the number that it has in its cell."""
    try:
        cells = ["".join(cell["source"]) for cell in json.loads(text)["cells"]]
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise UnreadableError("is not a notebook, or is damaged") from error
    for number, cell in enumerate(cells, start=1):
        magic, _, code = cell.encode(errors="replace").decode().lstrip().partition("\n")
        if written := _WRITES_A_FILE.fullmatch(magic):
            name = PurePosixPath(PurePosixPath(written["name"]).name)
        elif _RUNS_CUDA.fullmatch(magic):
            name = PurePosixPath("cell.cu")
        else:
            continue
        if name.suffix.lower() in COMPILED + HEADERS:
            yield Source(path / f"cell {number}" / name, f"// {magic}\n{code}")
