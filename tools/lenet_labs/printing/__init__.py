"""Turns a Markdown file into one printable page of HTML, with its pictures inside it."""

import html
import mimetypes
import os
import re
from itertools import pairwise
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

import pygments
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from lenet_labs import files
from lenet_labs.errors import UserError
from lenet_labs.printing import formulas

PAGE = """\
<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
{style}</style>
</head>
<body>
{body}
</body>
</html>
"""


def _formula(state: StateInline, silent: bool) -> bool:
    """The parser's rule for a formula."""
    match = formulas.FORMULA.match(state.src, state.pos, state.posMax)
    if not match:
        return False
    state.pos = match.end()
    if silent:  # the parser is only looking ahead
        return True
    image = state.push("formula", "img", 0)  # type: ignore[no-untyped-call, unused-ignore]
    try:
        image.attrs = formulas.image_attributes(match)
    except ValueError as error:
        tex = match[0].strip("$")
        raise UserError(f"{state.env['source']}: cannot draw the formula {tex}") from error
    return True


def _highlighted(code: str, language: str, _attributes: str) -> str:
    try:
        lexer = get_lexer_by_name(language)
    except ClassNotFound:
        return html.escape(code)
    return str(pygments.highlight(code, lexer, HtmlFormatter(noclasses=True, nowrap=True)))


def _file_at(address: str, source: Path) -> Path | None:
    parts = urlsplit(address)
    is_local = parts.path and not parts.scheme and not parts.netloc
    return source.parent / unquote(parts.path) if is_local else None


def _embedded(address: str, source: Path) -> str:
    if not (picture := _file_at(address, source)):
        return address
    if not picture.is_file():
        raise UserError(f"{source}: the picture {unquote(address)} is missing")
    return formulas.data_address(picture.read_bytes(), mimetypes.guess_type(picture)[0] or "")


def _rerouted(address: str, source: Path, destination: Path) -> str:
    """A link that still works from the folder that the page goes to."""
    if not (target := _file_at(address, source)):
        return address
    is_page = target.parent == source.parent and target.suffix == ".md"
    route = f"{target.stem}.html" if is_page else os.path.relpath(target, destination)
    return urlsplit(address)._replace(path=quote(route)).geturl()


def anchor(heading: str) -> str:
    """What follows the # in a link to `heading`, as on GitHub."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def render(source: Path, destination: Path) -> str:
    """The page for `source`, to be saved in the folder `destination`."""
    # Without HTML, <<<grid, block>>> and <script> stay text.
    parser = MarkdownIt("commonmark", {"html": False, "highlight": _highlighted}).enable("table")
    parser.inline.ruler.push("formula", _formula)
    text = files.read_text(source)
    blocks = parser.parse(text, {"source": source})
    for opening, block in pairwise(blocks):
        if opening.type == "heading_open":
            opening.attrs["id"] = anchor(block.content)
        for token in block.children or ():
            if token.type == "image":
                token.attrs["src"] = _embedded(str(token.attrs["src"]), source)
            elif token.type == "link_open":
                token.attrs["href"] = _rerouted(str(token.attrs["href"]), source, destination)

    heading = re.search(r"^# (.+)", text, re.MULTILINE)
    return PAGE.format(
        title=html.escape(heading[1] if heading else source.stem),
        style=files.read_text(Path(__file__).with_name("style.css")),
        body=parser.renderer.render(blocks, parser.options, {}),
    )
