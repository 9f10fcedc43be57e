"""Maths in Markdown, as a picture. Matplotlib draws it, and knows the everyday part of TeX."""

import base64
import functools
import io
import logging
import re

from matplotlib import mathtext, rc_context
from matplotlib.font_manager import FontProperties

# $$on its own$$ or $in a line$, as on GitHub. "$5 and $6" is not a formula.
FORMULA = re.compile(r"\$\$(?P<alone>[^$`]+)\$\$|(?<![\\\w$])\$(?=\S)([^$`]+?)(?<=\S)\$(?!\w)")
INLINE_POINTS, ALONE_POINTS = 12, 14
STYLE = {"mathtext.fontset": "cm", "savefig.transparent": True, "svg.hashsalt": "handouts"}

# Common commands that Matplotlib knows by another name, or can do without.
SYNONYMS = {
    r"\le": r"\leq",
    r"\ge": r"\geq",
    r"\tfrac": r"\frac",
    r"\implies": r"\Rightarrow",
    r"\bmod": r"\ \mathrm{mod}\ ",
    r"\lvert": "|",
    r"\rvert": "|",
    r"\displaystyle": "",
    r"\limits": "",
}


def _refuse_missing_symbol(record: logging.LogRecord) -> bool:
    """Matplotlib would only log a warning, and draw another symbol in its place."""
    if record.levelno >= logging.WARNING:
        raise ValueError(record.getMessage())
    return True


logging.getLogger("matplotlib.mathtext").addFilter(_refuse_missing_symbol)


def data_address(content: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def _for_matplotlib(tex: str) -> str:
    def upright(words: re.Match[str]) -> str:
        return r"\mathrm{" + words[1].replace(" ", r"\ ").replace("-", "{-}") + "}"

    tex = re.sub(r"\\text(?:rm|bf|it|tt)?\{([^{}]*)\}", upright, tex)
    return re.sub(r"\\[a-zA-Z]+", lambda command: SYNONYMS.get(command[0], command[0]), tex)


@functools.lru_cache(maxsize=1000)
def _drawn(tex: str, points: int) -> tuple[str, float]:
    picture = io.BytesIO()
    with rc_context(STYLE):
        font = FontProperties(size=points)
        depth = mathtext.math_to_image(f"${_for_matplotlib(tex)}$", picture, font, format="svg")
    svg = re.sub(rb"(?s)<metadata>.*</metadata>", b"", picture.getvalue())  # it holds the time
    return data_address(svg, "image/svg+xml"), depth


def image_attributes(formula: re.Match[str]) -> dict[str, str | int | float]:
    """Those of the <img> for a match of FORMULA. Raises ValueError if it cannot be drawn."""
    alone = formula["alone"] is not None
    tex = " ".join(formula[0].strip("$").split())
    address, depth = _drawn(tex, ALONE_POINTS if alone else INLINE_POINTS)
    return {
        "src": address,
        "alt": tex,
        "class": "formula alone" if alone else "formula",
        "style": f"vertical-align: {-depth:.1f}pt",
    }
