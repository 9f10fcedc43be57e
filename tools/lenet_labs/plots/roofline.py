"""Each estimated launch, under the two limits of its card: arithmetic, and device memory."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter, StrMethodFormatter

from lenet_labs.errors import UserError

MOST_LAUNCHES = 10
NOMINAL_INTENSITY = 0.02  # where a launch that only moves data is drawn


def draw(document: dict[str, Any]) -> Figure:
    card = document["card"]
    launches = [each for each in document["estimates"] if each["bytes"] > 0]
    launches = sorted(launches, key=lambda each: -each["total_ms"])[:MOST_LAUNCHES]
    if not launches:
        raise UserError("there is nothing to draw: no launch of that run uses device memory")
    figure = Figure(figsize=(10, 5), layout="constrained")
    axes = figure.subplots()

    intensities = [each["flops"] / each["bytes"] or NOMINAL_INTENSITY for each in launches]
    ridge = card["gflops"] / card["gb_per_s"]
    roof = np.array([min(0.2, *intensities) / 2, ridge, max(10 * ridge, *intensities) * 2])
    limits = f"the card: {card['gb_per_s']:,.0f} GB/s, {card['gflops']:,.0f} GFLOP/s"
    axes.loglog(roof, np.minimum(roof * card["gb_per_s"], card["gflops"]), "k", label=limits)
    for launch, intensity in zip(launches, intensities, strict=True):
        label = f"line {launch['line']}, {launch['kernel'][:30]}: {launch['cause']}"
        moves_only = launch["flops"] == 0
        rate = intensity * launch["bytes"] / 1e6
        (dot,) = axes.loglog(intensity, rate / launch["ms"], "<" if moves_only else "o")
        dot.set_label(label + " (no arithmetic)" * moves_only)
        if launch.get("measured_ms"):
            axes.loglog(intensity, rate / launch["measured_ms"], "x", color=dot.get_color())

    measured = "; a cross is a measurement" * ("measured_on" in document)
    figure.suptitle(f"Roofline: estimates for the {card['name']}{measured}")
    axes.set(xlabel="floating-point operations for each byte of device memory", ylabel="GFLOP/s")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(StrMethodFormatter("{x:,g}"))
        axis.set_minor_formatter(NullFormatter())
    axes.grid()
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), fontsize="small")
    return figure
