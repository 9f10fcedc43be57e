"""Lab 1's measurements: time against size, or a bar for each block shape or rung of the ladder."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter

Result = dict[str, Any]

TITLES = {"add": "Addition", "mult": "Multiplication"}
RATES = {"add": ("gb_per_s", "GB/s"), "mult": ("gflops", "GFLOP/s")}  # what limits each
TIMES = ("ms", "ms_with_copies", "gflops", "gb_per_s")


def draw(document: dict[str, Any]) -> Figure:
    results = [shown for each in document["results"] if (shown := _shown(each, document))]
    operations = [name for name in TITLES if any(r["operation"] == name for r in results)]
    if not operations:
        raise ValueError("it holds no measurement")
    figure = Figure(figsize=(1 + 5.5 * len(operations), 4.6), layout="constrained")
    draw_panel = _draw_sizes if document["sweep"] == "sizes" else _draw_bars
    panels = figure.subplots(1, len(operations), squeeze=False)[0]
    for axes, operation in zip(panels, operations, strict=True):
        axes.set_title(TITLES[operation])
        draw_panel(axes, [r for r in results if r["operation"] == operation])
    if "estimated_card" in document:
        figure.suptitle(f"Estimates for the {document['estimated_card']}, beside this CPU")
    elif document["backend"] == "sim":
        figure.suptitle("On the CPU simulator: these are not a GPU's times")
    else:
        figure.suptitle(f"On {document['device']}")
    return figure


def _shown(result: Result, document: dict[str, Any]) -> Result | None:
    """With its estimates in the place of the simulator's own times. A wrong result has no time."""
    label = {"cpu": "CPU loop", "cublas": "cuBLAS"}.get(result["variant"])
    if not label and "estimated_card" in document:
        result = result | {field: result[f"estimated_{field}"] for field in TIMES}
        label = f"{result['variant']} kernel, estimated"
    elif not label:
        label = f"{result['variant']} kernel" + ", simulated" * (document["backend"] == "sim")
    is_shown = result["ms"] is not None and result.get("right") is not False
    return result | {"label": label} if is_shown else None


def _draw_sizes(axes: Axes, results: list[Result]) -> None:
    for label in dict.fromkeys(result["label"] for result in results):
        series = [result for result in results if result["label"] == label]
        sizes = [result["n"] for result in series]
        (line,) = axes.loglog(sizes, [result["ms"] for result in series], "o-", label=label)
        with_copies = [result["ms_with_copies"] for result in series]
        if None not in with_copies:
            axes.loglog(sizes, with_copies, "--", color=line.get_color(), label="with its copies")
    axes.set_xticks(sorted({result["n"] for result in results}))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
        axis.set_minor_formatter(NullFormatter())
    axes.set(xlabel="matrix size n", ylabel="time (ms)")
    axes.grid()
    axes.legend()


def _draw_bars(axes: Axes, results: list[Result]) -> None:
    field, unit = RATES[results[0]["operation"]]
    labels = [
        f"{result['variant']}, {result['block']}" if result["block"] else result["label"]
        for result in results
    ]
    rates = [result[field] for result in results]
    colours = ["C7" if result["variant"] in ("cpu", "cublas") else "C0" for result in results]
    bars = axes.barh(range(len(results)), rates, tick_label=labels, color=colours)
    axes.bar_label(bars, [f"{r:,.0f}" if r >= 100 else f"{r:.3g}" for r in rates], padding=3)
    axes.invert_yaxis()
    axes.margins(x=0.15)
    axes.set_xlabel(f"{unit} at n = {results[0]['n']:,} (more is faster)")
