"""Anyone's Markdown as HTML that loads and runs nothing, with its maths and pictures inside it."""

import itertools
from collections.abc import Mapping
from pathlib import PurePosixPath

from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup

from lenet_labs.printing import formulas
from lenet_labs.workspace import report

# Past any of these, a formula stays as it was typed.
MAX_FORMULA_LENGTH = 400
MAX_FORMULA_DEPTH = 6  # of braces
MAX_MATHS = 10_000  # characters of all the formulas of one text
MAX_FORMULAS = 300


def _formula(state: StateInline, silent: bool) -> bool:
    """The parser's rule, which only keeps the other rules away from a formula's * and _."""
    end = min(state.posMax, state.pos + MAX_FORMULA_LENGTH)
    if not (match := formulas.FORMULA.match(state.src, state.pos, end)):
        return False
    state.pos = match.end()
    if not silent:
        token = state.push("formula", "img", 0)  # type: ignore[no-untyped-call, unused-ignore]
        token.content, token.meta = match[0], {"match": match}
    return True


_PARSER = report.parser()
_PARSER.inline.ruler.push("formula", _formula)


def _text(content: str) -> Token:
    return Token("text", "", 0, content=content)


class _Embedder:
    def __init__(self, pictures: Mapping[PurePosixPath, bytes]) -> None:
        self._pictures = pictures
        self._shown: set[bytes] = set()  # each is embedded once, however often it is named
        self._maths_left = MAX_MATHS

    def __call__(self, token: Token) -> Token:
        if token.type == "image":
            return self._picture(token)
        return self._formula(token) if token.type == "formula" else token

    def _picture(self, image: Token) -> Token:
        address, path = str(image.attrGet("src")), report.picture_path(image)
        if address.startswith("data:image/"):
            return image
        if path is None or path not in self._pictures:
            return _text(f"[picture not shown: {address}]")
        if (content := self._pictures[path]) in self._shown:
            return _text(f"[picture shown above: {address}]")
        self._shown.add(content)
        media_type = report.PICTURE_TYPES[path.suffix.lower()]
        image.attrSet("src", formulas.data_address(content, media_type))
        return image

    def _formula(self, formula: Token) -> Token:
        typed = formula.content
        self._maths_left -= max(len(typed), MAX_MATHS // MAX_FORMULAS)
        depth = max(itertools.accumulate((each == "{") - (each == "}") for each in typed))
        if self._maths_left < 0 or depth > MAX_FORMULA_DEPTH:
            return _text(typed)
        try:
            formula.attrs = formulas.image_attributes(formula.meta["match"])
        except Exception:  # Matplotlib's parser refuses bad TeX with errors of many kinds
            return _text(typed)
        return formula


def to_html(markdown: str, pictures: Mapping[PurePosixPath, bytes]) -> Markup:
    """`pictures` are by the link that names them."""
    blocks = report.parse(markdown, _PARSER)
    embedded = _Embedder(pictures)
    for block in blocks:
        if block.children:
            block.children = list(map(embedded, block.children))
    return Markup(_PARSER.renderer.render(blocks, _PARSER.options, {}))
