"""CUDA source as a set of statements, which new names, comments, layout and order do not change."""

import re
import sys
from collections.abc import Iterator
from typing import ClassVar, NamedTuple

from pygments.lexer import include
from pygments.lexers.c_like import CudaLexer
from pygments.token import Comment, Error, Name, Number, Punctuation, String

MAX_CHARACTERS = 30_000  # of one answer, that are compared
MAX_LINE_LENGTH = 500

_BUILT_IN = {"threadIdx", "blockIdx", "blockDim", "gridDim", "warpSize"}
_NO_MEANING = {"const", "constexpr", "static", "inline", "unsigned", "__restrict__", "else"}
_LIBRARY = re.compile(r"__\w+|cuda[A-Z]\w+|atomic[A-Z]\w+|dim3|float[234]|printf|f?(min|max)f?")


class _Lexer(CudaLexer):  # type: ignore[misc, unused-ignore]
    """Without the search for functions and labels, which is slow, and very slow on blank lines."""

    tokens: ClassVar = {
        "root": [
            (r"\s+|//.*|/\*[\s\S]*?(\*/|\Z)", Comment),
            (r'"(\\.|[^"\\\n])*"?', String),
            include("statements"),
            ("[{};]", Punctuation),
        ]
    }


class Word(NamedTuple):
    text: str
    is_name: bool  # one that the author may have chosen
    line: int


def _words(source: str) -> Iterator[Word]:
    lines = source[:MAX_CHARACTERS].split("\n")
    # A macro's body is read as code. Other directives say nothing of an author.
    code = "\n".join(
        re.sub(r"^\s*#\s*(?:define(.*)|.*)", r"\1;", line[:MAX_LINE_LENGTH]) for line in lines
    )
    line, previous = 1, ""
    for _, kind, text in _Lexer().get_tokens_unprocessed(code + "\n"):
        if text.strip() and kind not in Comment and kind not in String and kind is not Error:
            is_given = previous == "." or text in _BUILT_IN or _LIBRARY.fullmatch(text)
            if kind in Number:
                text = re.sub(r"\.0*f?$|(?<=\d)[fu]$", "", text.lstrip("-"))  # 4.0f is 4
            if text not in _NO_MEANING:
                yield Word(text, kind in Name and not is_given, line)
            previous = text
        line += text.count("\n")


def _split(source: str) -> Iterator[list[Word]]:
    """The head of an `if` or a loop is a statement of its own, so that braces do not matter."""
    words: list[Word] = []
    depth = 0
    for word in _words(source):
        depth = max(0, depth + (word.text == "(") - (word.text == ")"))
        is_end = word.text in ("{", "}") or (word.text == ";" and depth == 0)
        if not is_end:
            words.append(word)
        if words and (
            is_end or (word.text == ")" and depth == 0 and words[0].text in ("if", "for", "while"))
        ):
            yield words
            words, depth = [], 0


def statements(source: str) -> dict[str, set[int]]:
    """The lines of each statement. Its names are numbered: `a = b + a` is `$0 = $1 + $0`."""
    found: dict[str, set[int]] = {}
    for words in _split(source):
        numbers: dict[str, int] = {}
        shape = " ".join(
            f"${numbers.setdefault(word.text, len(numbers))}" if word.is_name else word.text
            for word in words
        )
        found.setdefault(sys.intern(shape), set()).update(word.line for word in words)
    return found
