"""./lab bench's measurements: a panel for each piece of work, and a bar for each contender."""

import math
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter

from lenet_labs.benchmark import results

Bar = tuple[str, float, bool]  # a name, its milliseconds, and whether it is ours


def _panels(document: dict[str, Any]) -> dict[str, list[Bar]]:
    panels = {
        race.title: [(r.contender, r.ms, r.ours) for r in race.results if r.ms]
        for race in results.races(document)
    }
    for title, ladder in results.ladders(document).items():
        rungs = sorted((rung for rung in ladder if rung["right"]), key=lambda rung: rung["ms"])
        panels[title] = [
            (rung["variant"], rung["ms"], rung["variant"] != "cublas") for rung in rungs
        ]
    if summary := document.get("accuracy"):
        seeds = [(f"seed {r['seed']}: {r['accuracy']:.2%}", r["ms"], True) for r in summary["runs"]]
        panels[f"Training to a mean test accuracy of {summary['accuracy']:.2%}"] = seeds
    return panels


def _draw_bars(axes: Axes, bars: list[Bar]) -> None:
    if not bars:
        axes.set_axis_off()
        axes.text(0.5, 0.5, "No result was right.", ha="center")
        return
    names, times, ours = zip(*bars, strict=True)
    colours = ["C0" if mine else "C7" for mine in ours]
    drawn = axes.barh(range(len(bars)), times, tick_label=names, color=colours, log=True)
    axes.bar_label(drawn, [results.format_ms(ms) for ms in times], padding=3)
    axes.invert_yaxis()
    axes.set_xlim(10 ** math.floor(math.log10(min(times) / 1.5)), max(times) * 4)
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,g}"))
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.set_xlabel("ms, on a log scale (less is faster)")


def draw(document: dict[str, Any]) -> Figure:
    if document["format"] > results.FORMAT:
        raise ValueError(f"format {document['format']} is from a newer LeNet Labs")
    panels = _panels(document)
    if not panels:
        raise ValueError("it holds no measurement")
    columns = min(2, len(panels))
    rows = math.ceil(len(panels) / columns)
    figure = Figure(figsize=(6 * columns, 0.4 + 2.8 * rows), layout="constrained")
    for number, (title, bars) in enumerate(panels.items(), start=1):
        _draw_bars(figure.add_subplot(rows, columns, number, title=title), bars)
    figure.suptitle(f"Ours in blue, on {results.hardware(document)}", wrap=True)
    return figure
