"""A check's verdict as text: the cause, then the evidence, then what to do. It fits one screen."""

import textwrap

from lenet_labs import files, paths, terminal
from lenet_labs.checking import grid
from lenet_labs.checking.finding import Finding
from lenet_labs.checking.verdict import Verdict

WIDTH = 100
MOST_SHOWN = 3  # of errors, findings or mistakes
MOST_WARNINGS = 2  # of the compiler's
MOST_PRINTED_LINES = 4

_HEADINGS: dict[str, tuple[str, terminal.Style]] = {
    "pass": ("PASS", "green"),
    "fail": ("FAIL", "red"),
    "todo": ("TODO", "yellow"),
    "build-error": ("DOES NOT COMPILE", "red"),
}


def render(verdict: Verdict, *, colour: bool = False) -> str:
    word, style = _HEADINGS[verdict.status]
    heading = f"{verdict.name}  {terminal.paint(word, style) if colour else word}"
    where = paths.display(verdict.file)
    source = files.read_text(verdict.file).split("\n") if verdict.file.is_file() else []
    warnings = _findings(verdict, source, "warning")
    warnings += [_wrap(f"Warning: {warning.message}") for warning in verdict.warnings]
    warnings += _compile_warnings(verdict, source)

    if verdict.status == "todo":
        return f"{heading}  {where}"
    if verdict.status == "pass":
        count = terminal.plural(len(verdict.cases), "case")
        return _join(f"{heading}  {where}, {count} on {verdict.device}", warnings)
    if verdict.status == "build-error":
        return _join(f"{heading}  {where}", _compile_errors(verdict, source))
    return _join(
        f"{heading}  {verdict.case}, seed {verdict.seed}\n  Checked {where} on {verdict.device}",
        [
            *_compile_warnings(verdict, source),
            *(_findings(verdict, source, "error") or _findings(verdict, source, "warning")[:1]),
            _mistakes(verdict),
            _evidence(verdict, colour),
            _printed(verdict),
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


def _compile_errors(verdict: Verdict, source: list[str]) -> list[list[str]]:
    errors = verdict.compile_errors
    shown = [
        _cite(verdict.file.name, error.line, error.message, source) for error in errors[:MOST_SHOWN]
    ]
    return [
        *shown,
        ["More errors follow; the first often causes the rest."] * (len(errors) > MOST_SHOWN),
    ]


def _compile_warnings(verdict: Verdict, source: list[str]) -> list[list[str]]:
    """Code that looks wrong and passes is not, but another CUDA may still lack what it calls."""
    return [
        _cite(verdict.file.name, warning.line, f"warning: {warning.message}", source)
        for warning in verdict.compile_warnings
        if verdict.status != "pass" or "deprecated" in warning.message
    ][:MOST_WARNINGS]


def _findings(verdict: Verdict, source: list[str], severity: str) -> list[list[str]]:
    chosen = [finding for finding in verdict.findings if finding.severity == severity]
    return [_finding(finding, verdict, source) for finding in chosen[:MOST_SHOWN]]


def _finding(finding: Finding, verdict: Verdict, source: list[str]) -> list[str]:
    is_error = finding.severity == "error"
    is_named = is_error and bool(verdict.mistakes)  # the mistake gives the advice
    name = finding.file.name
    summary = finding.summary if is_error else f"warning: {finding.summary}"
    return [
        *_cite(name, finding.line, summary, source if name == verdict.file.name else []),
        *_wrap(finding.details(verdict.case, with_advice=not is_named), "    "),
    ]


def _mistakes(verdict: Verdict) -> list[str]:
    labels = ["Likely mistake", *["Also"] * MOST_SHOWN]
    return [
        line
        for label, mistake in zip(labels, verdict.mistakes, strict=False)
        for line in _wrap(f"{label}: {mistake.message}")
    ]


def _evidence(verdict: Verdict, colour: bool) -> list[str]:
    drawn = next(
        filter(None, (grid.draw(matrix, colour=colour) for matrix in verdict.matrices)), []
    )
    lines = [*drawn, grid.LEGEND, ""] if drawn else []
    lines += [line for fact in verdict.evidence for line in _wrap(fact)]
    passed = [case.sizes for case in verdict.cases if case.passed]
    if passed:
        own = "the lab's own size: " if verdict.own_size_passed else ""
        lines += _wrap(
            f"It passes {len(passed)} of {len(verdict.cases)} cases, such as {own}{passed[0]}."
        )
    return lines


def _printed(verdict: Verdict) -> list[str]:
    lines = verdict.printed.splitlines()
    shown = [f"  | {_text(line)}"[: WIDTH - 2] for line in lines[:MOST_PRINTED_LINES]]
    return ["It printed:", *shown, *["  | ..."] * (len(lines) > len(shown))] if shown else []
