"""Tells an open page that there is a newer one.

A page that was opened from a file may not read files, but it may load a script. So a script of one
line lies beside it, and page/live.js loads that again and again.
"""

import json
from pathlib import Path

from lenet_labs import files


def news_file(page: Path) -> Path:
    return page.with_name(f"{page.name}.news.js")


def announce(page: Path, version: str | None) -> None:
    """None says that the last save gave no page."""
    files.write_atomically(news_file(page), f"hearNews({json.dumps(version)});\n")
