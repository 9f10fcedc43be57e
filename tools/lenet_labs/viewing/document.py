"""Puts the markup, the style, the script and one run into a single file."""

import base64
import hashlib
import html
import json
import string
import zlib
from pathlib import Path

from lenet_labs import files
from lenet_labs.viewing.trace import Record, Trace

PARTS = Path(__file__).parent / "page"


def render(content: Record, trace: Trace, live: Record | None = None) -> str:
    """Of the user's text only the title is markup. The rest is packed, and set as text."""
    scripts = sorted(PARTS.glob("*.js"), key=lambda path: (path.name == "main.js", path.name))
    script = "\n".join(['"use strict";', *map(files.read_text, scripts)])
    allowed = f"'sha256-{_base64(hashlib.sha256(script.encode()).digest())}'"
    return string.Template(files.read_text(PARTS / "page.html")).substitute(
        title=html.escape(content["name"].encode(errors="replace").decode()),
        scripts=f"{allowed} 'self' file:" if live else allowed,
        style=files.read_text(PARTS / "style.css"),
        script=script,
        content=_packed(json.dumps({**content, "live": live}, separators=(",", ":")).encode()),
        events=_packed(trace.by_columns()),
    )


def _packed(data: bytes) -> str:
    return _base64(zlib.compress(data))


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
