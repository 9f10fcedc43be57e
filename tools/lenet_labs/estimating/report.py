"""The estimates of one run, as text."""

import sys
import textwrap
from pathlib import Path
from typing import Any

from lenet_labs import files, paths, terminal

Record = dict[str, Any]

WIDTH = 100
MOST_LAUNCHES = 12


def duration(ms: float) -> str:
    """With the two or three digits that an estimate deserves."""
    return f"{ms:,.0f} ms" if ms >= 100 else f"{ms:.3g} ms"


def render(document: Record) -> str:
    card, estimates = document["card"], document["estimates"]
    refused = [_wrap(f"{_place(each)}: error: {each['message']}") for each in document["refused"]]
    if not estimates:
        return _join([*refused, ["No kernel ran, so there is nothing to estimate."]])
    costliest = sorted(estimates, key=lambda each: -each["total_ms"])[:MOST_LAUNCHES]
    paragraphs = [[f"Estimates for the {card['name']}, as two events would time each launch:"]]
    paragraphs += [_launch(each, card) for each in estimates if each in costliest]
    paragraphs.append([line for sentence in _summary(document) for line in _wrap(sentence)])
    return _join(paragraphs + refused)


def _join(paragraphs: list[list[str]]) -> str:
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines)


def _wrap(text: str, indent: str = "") -> list[str]:
    text = terminal.printable(text)
    return textwrap.wrap(text, WIDTH, initial_indent=indent, subsequent_indent=indent)


def _place(record: Record) -> str:
    return terminal.printable(f"{paths.display(Path(record['file']))}:{record['line']}")


def _shape(sides: list[int]) -> str:
    return "x".join(map(str, sides)).removesuffix("x1").removesuffix("x1")


def launch_of(estimate: Record) -> str:
    return f"{estimate['kernel']}<<<{_shape(estimate['grid'])}, {_shape(estimate['block'])}>>>"


def _launch(estimate: Record, card: Record) -> list[str]:
    time = f"estimate {duration(estimate['ms'])}"
    if estimate.get("measured_ms") is not None:
        time += f", measured {duration(estimate['measured_ms'])}"
    if estimate["launches"] > 1:
        time += f" (the longest of {estimate['launches']:,} launches)"
    sentences = [f"Limited by {estimate['limit_in_words']}. {estimate['advice']}"]
    sentences += [f"Do not trust this estimate. {estimate['doubt']}"] * bool(estimate["doubt"])
    return [
        f"{_place(estimate)}  {terminal.printable(launch_of(estimate))}",
        f"    {terminal.paint(time, 'bold', sys.stderr)}",
        *(line for sentence in sentences for line in _wrap(sentence, "    ")),
        *map(_costly_line, estimate["lines"]),
        *_wrap(_use_of_the_card(estimate, card), "    "),
    ]


def _costly_line(costly: Record) -> str:
    path = Path(costly["file"])
    source = files.read_text(path).split("\n") if path.is_file() else []
    text = "".join(source[costly["line"] - 1 : costly["line"]]).strip()
    where = f"{path.name}:{costly['line']}"
    line = terminal.printable(f"    {costly['share']:4.0%} of that: {where} | {text}")
    return line if len(line) <= WIDTH else line[: WIDTH - 3] + "..."


def _use_of_the_card(estimate: Record, card: Record) -> str:
    gflops, gb_per_s = (estimate[what] / estimate["ms"] / 1e6 for what in ("flops", "bytes"))
    return (
        f"Occupancy {estimate['occupancy']:.0%}. It does {gflops:,.0f} of the card's "
        f"{card['gflops']:,.0f} GFLOP/s, and moves {gb_per_s:,.0f} of its "
        f"{card['gb_per_s']:,.0f} GB/s."
    )


def _summary(document: Record) -> list[str]:
    estimates = document["estimates"]
    kernels = duration(sum(each["total_ms"] for each in estimates))
    copies = duration(document["copies_ms"])
    sentences = [f"In all, an estimated {kernels} in kernels and {copies} in copies."]
    if len(estimates) > MOST_LAUNCHES:
        sentences.append(f"Those are the {MOST_LAUNCHES} costliest of {len(estimates)} lines.")
    if document["not_estimated"]:
        sentences.append(f"Left out: the time of {', '.join(document['not_estimated'])}.")
    return sentences
