"""A check's result as text: the cause, then the evidence, then what to do. It fits one screen."""

import textwrap

from lenet_labs import files, paths, terminal
from lenet_labs.checking import grid
from lenet_labs.checking.finding import Finding
from lenet_labs.checking.result import Result

WIDTH = 100
MOST_SHOWN = 3  # of errors, findings or mistakes
MOST_PRINTED_LINES = 4

_HEADINGS: dict[str, tuple[str, terminal.Style]] = {
    "pass": ("PASS", "green"),
    "fail": ("FAIL", "red"),
    "todo": ("TODO", "yellow"),
    "build-error": ("DOES NOT COMPILE", "red"),
}


def render(result: Result, *, colour: bool = False) -> str:
    word, style = _HEADINGS[result.status]
    heading = f"{result.name}  {terminal.paint(word, style) if colour else word}"
    where = paths.display(result.file)
    source = files.read_text(result.file).split("\n") if result.file.is_file() else []
    warnings = _findings(result, source, "warning")
    warnings += [_wrap(f"Warning: {warning.message}") for warning in result.warnings]

    if result.status == "todo":
        return f"{heading}  {where}"
    if result.status == "pass":
        count = terminal.plural(len(result.cases), "case")
        return _join(f"{heading}  {where}, {count} on {result.device}", warnings)
    if result.status == "build-error":
        return _join(f"{heading}  {where}", _compile_errors(result, source))
    return _join(
        f"{heading}  {result.case}, seed {result.seed}\n  Checked {where} on {result.device}",
        [
            *(_findings(result, source, "error") or _findings(result, source, "warning")[:1]),
            _mistakes(result),
            _evidence(result, colour),
            _printed(result),
        ],
    )


def _join(heading: str, paragraphs: list[list[str]]) -> str:
    bodies = ["\n".join(f"  {line}".rstrip() for line in lines) for lines in paragraphs if lines]
    return "\n\n".join([heading, *bodies])


def _text(anything: object) -> str:
    """Without the control characters with which a student's code could repaint a screen."""
    return "".join(c if c.isprintable() else " " for c in str(anything))


def _wrap(text: str, indent: str = "") -> list[str]:
    return textwrap.wrap(
        _text(text), WIDTH - 2, initial_indent=indent, subsequent_indent=indent or "  "
    )


def _cite(name: str, line: int, message: str, source: list[str]) -> list[str]:
    if line <= 0:
        return _wrap(message[:1].upper() + message[1:])
    quoted = (
        [f"{line:>6} | {_text(source[line - 1]).strip()}"[: WIDTH - 2]]
        if line <= len(source)
        else []
    )
    return [*_wrap(f"{name}:{line}  {message}"), *quoted]


def _compile_errors(result: Result, source: list[str]) -> list[list[str]]:
    errors = result.compile_errors
    shown = [
        _cite(result.file.name, error.line, error.message, source) for error in errors[:MOST_SHOWN]
    ]
    return [
        *shown,
        ["More errors follow; the first often causes the rest."] * (len(errors) > MOST_SHOWN),
    ]


def _findings(result: Result, source: list[str], severity: str) -> list[list[str]]:
    chosen = [finding for finding in result.findings if finding.severity == severity]
    return [_finding(finding, result, source) for finding in chosen[:MOST_SHOWN]]


def _finding(finding: Finding, result: Result, source: list[str]) -> list[str]:
    is_error = finding.severity == "error"
    is_named = is_error and bool(result.mistakes)  # the mistake gives the advice
    name = finding.file.name
    summary = finding.summary if is_error else f"warning: {finding.summary}"
    return [
        *_cite(name, finding.line, summary, source if name == result.file.name else []),
        *_wrap(finding.details(result.case, with_advice=not is_named), "    "),
    ]


def _mistakes(result: Result) -> list[str]:
    labels = ["Likely mistake", *["Also"] * MOST_SHOWN]
    return [
        line
        for label, mistake in zip(labels, result.mistakes, strict=False)
        for line in _wrap(f"{label}: {mistake.message}")
    ]


def _evidence(result: Result, colour: bool) -> list[str]:
    drawn = next(filter(None, (grid.draw(matrix, colour=colour) for matrix in result.matrices)), [])
    lines = [*drawn, grid.LEGEND, ""] if drawn else []
    lines += [line for fact in result.evidence for line in _wrap(fact)]
    passed = [case.sizes for case in result.cases if case.passed]
    if passed:
        own = "the lab's own size: " if result.own_size_passed else ""
        lines += _wrap(
            f"It passes {len(passed)} of {len(result.cases)} cases, such as {own}{passed[0]}."
        )
    return lines


def _printed(result: Result) -> list[str]:
    lines = result.printed.splitlines()
    shown = [f"  | {_text(line)}"[: WIDTH - 2] for line in lines[:MOST_PRINTED_LINES]]
    return ["It printed:", *shown, *["  | ..."] * (len(lines) > len(shown))] if shown else []
