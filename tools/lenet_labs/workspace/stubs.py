"""Turns a solved exercise into the student's stub.

Each marked block becomes a TODO. In a host function, LAB_TODO() follows it, so that a check can
tell an exercise that was not started from a wrong one. A `// STUB: code` line inside a block gives
the code that the stub needs in order to compile.
"""

import difflib
import re

from lenet_labs import files, paths
from lenet_labs.catalogue import Exercise
from lenet_labs.errors import UserError

_BLOCK = re.compile(
    r"^(?P<indent>[ \t]*)// SOLUTION BEGIN:? *(?P<task>[^\n]*)\n"
    r"(?P<body>.*?)"
    r"^[ \t]*// SOLUTION END[^\n]*\n?",
    re.MULTILINE | re.DOTALL,
)
_COMMENT_START = re.compile(r"(?://|/\*)\W*([a-z]+)[ \t_-]*([a-z]*)", re.IGNORECASE)
_MARKERS = ("solutionbegin", "solutionstart", "solutionend", "beginsolution", "endsolution")
_STUB_LINE = re.compile(r"^([ \t]*)// STUB: ?(.*\n)", re.MULTILINE)
_COMMENT_OR_LITERAL = re.compile(
    r"""//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'""", re.DOTALL
)


def solution_blocks(source: str) -> list[str]:
    return [block["body"] for block in _BLOCK.finditer(source)]


def has_marker(source: str) -> bool:
    """Whether a comment starts with a marker, or with words that were surely meant as one."""
    return bool(re.search(r"SOLUTION\s+(BEGIN|END)", source)) or any(
        difflib.get_close_matches(f"{first}{second}".lower(), _MARKERS, cutoff=0.8)
        for first, second in _COMMENT_START.findall(source)
    )


def of(exercise: Exercise) -> str:
    return make_stub(files.read_text(exercise.path), paths.display(exercise.path))


def make_stub(source: str, name: str) -> str:
    """`source` without its solutions. A misplaced or misspelt marker is refused, never shipped."""

    def todo(block: re.Match[str]) -> str:
        if has_marker(block["body"]):
            return block[0]  # refused below
        indent = block["indent"]
        lines = [f"{indent}// TODO: {block['task'] or 'your code goes here'}\n"]
        if _is_in_host_function(source[: block.start()]):
            lines.append(f"{indent}LAB_TODO();\n")
        lines += [space + code for space, code in _STUB_LINE.findall(block["body"])]
        return "".join(lines)

    stub = _BLOCK.sub(todo, source)
    if has_marker(stub) or "// TODO:" not in stub:
        raise UserError(
            f"{name}: its solution markers must be `// SOLUTION BEGIN` and `// SOLUTION END`, "
            "in pairs, each on a line of its own"
        )
    return stub


def _is_in_host_function(before: str) -> bool:
    """Whether the place that follows the code `before` is in the body of a host function."""
    open_scopes: list[str] = []  # for each brace that is still open, the text that led up to it
    for lead, mark in re.findall(r"([^{};]*)([{};])", _COMMENT_OR_LITERAL.sub(" ", before)):
        if mark == "{":
            open_scopes.append(lead)
        elif mark == "}" and open_scopes:
            open_scopes.pop()
    function = next((lead for lead in open_scopes if "(" in lead), None)
    return function is not None and not re.search(r"\b__(global|device)__\b", function)
