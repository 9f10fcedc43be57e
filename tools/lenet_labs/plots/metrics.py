"""A training run: loss and accuracy as it went, and the confusion matrix at its end.

Several runs are laid over each other, with a colour for each group that differs only by its seed.
"""

import itertools
import textwrap
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

MAX_CLASSES_WITH_COUNTS = 20
MARKERS = "os^Dv<>PX*"  # one for each run of a colour
LABEL_WIDTH = 48


@dataclass
class Run:
    file: str
    settings: dict[str, str]  # by the names of train's options
    scored_on: str  # "test", or "held-out"
    epochs: list[int]
    curves: dict[str, list[float]]  # "test_loss" and so on, with a value for each epoch
    batch_losses: tuple[list[float], list[float]]  # when, in epochs, and the loss then

    @classmethod
    def parse(cls, file: str, document: dict[str, Any]) -> "Run":
        """The files of earlier releases have no "settings"."""
        settings = {name: document[name] for name in ("model", "engine")}
        settings |= dict(document.get("settings", {}))
        epochs = document["epochs"]
        if not epochs:
            raise ValueError("it holds no epoch")
        names = ("train_loss", "test_loss", "test_accuracy")
        return cls(
            file,
            {name.removeprefix("train."): str(value) for name, value in settings.items()},
            _scored_on(document),
            [int(epoch["epoch"]) for epoch in epochs],
            {name: [float(epoch[name]) for epoch in epochs] for name in names},
            _of_batches(document, "loss"),
        )


def _scored_on(document: dict[str, Any]) -> str:
    return "held-out" if document.get("held_out") else "test"


def _of_batches(document: dict[str, Any], quantity: str) -> tuple[list[float], list[float]]:
    steps = document.get("steps", [])
    last_step = max([1, *(step["step"] for step in steps)])
    when = [step["step"] / last_step * document["epochs"][-1]["epoch"] for step in steps]
    return when, [float(step[quantity]) for step in steps]


def draw(document: dict[str, Any]) -> Figure:
    figure = Figure(figsize=(13, 6), layout="constrained")
    panels = figure.subplot_mosaic([["loss", "confusion"], ["accuracy", "confusion"]])
    for quantity in ("loss", "accuracy"):
        _draw_curves(panels[quantity], document, quantity)
    panels["loss"].set_ylim(bottom=0)
    panels["loss"].legend()
    panels["accuracy"].yaxis.set_major_formatter(PercentFormatter(1))
    panels["accuracy"].set_xlabel("epoch")
    _draw_confusion(panels["confusion"], document)
    figure.suptitle(f"Model {document['model']}, trained by the {document['engine']} engine")
    return figure


def overlay(runs: list[Run]) -> Figure:
    figure = Figure(figsize=(13, 7), layout="constrained")
    panels = figure.subplot_mosaic(
        [["train_loss", "test_loss", "legend"], ["test_accuracy", "test_accuracy", "legend"]]
    )
    legend = panels.pop("legend")
    scored_on = " or ".join(sorted({run.scored_on for run in runs}))
    for run, label, style in zip(runs, labels_of(runs), _styles(runs), strict=True):
        result = f"{textwrap.fill(label, LABEL_WIDTH)}: {run.curves['test_accuracy'][-1]:.2%}"
        for name, axes in panels.items():
            axes.plot(run.epochs, run.curves[name], label=result, **style)
        panels["train_loss"].plot(*run.batch_losses, color=style["color"], alpha=0.4, linewidth=1)
    for name, axes in panels.items():
        split, quantity = name.split("_")
        axes.set(
            xlabel="epoch", ylabel=f"{scored_on if split == 'test' else 'training'} {quantity}"
        )
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        axes.grid()
    panels["train_loss"].set_title("Lines without markers: the batches", fontsize="medium")
    panels["test_accuracy"].yaxis.set_major_formatter(PercentFormatter(1))
    lines = panels["test_accuracy"].lines
    labels = [f" {line.get_label()}" for line in lines]  # a first "_" would hide it
    title = f"{scored_on.capitalize()} accuracy after the last epoch"
    legend.legend(lines, labels, loc="upper left", title=title)
    legend.set_axis_off()
    figure.suptitle(f"{len(runs)} training runs")
    return figure


def labels_of(runs: list[Run]) -> list[str]:
    """The settings that differ, and the file's name where those do not tell the runs apart."""
    names = dict.fromkeys(name for run in runs for name in run.settings)
    differing = [
        name
        for name in names
        if len({run.settings[name] for run in runs if name in run.settings}) > 1
    ]
    differing.sort(key=lambda name: name == "seed")
    labels = [
        ", ".join(f"{name} {run.settings[name]}" for name in differing if name in run.settings)
        for run in runs
    ]
    return [
        label if label and labels.count(label) == 1 else f"{run.file} {label}".rstrip()
        for run, label in zip(runs, labels, strict=True)
    ]


def _styles(runs: list[Run]) -> list[dict[str, str]]:
    """Seeds of one recipe share a colour, unless there is no other recipe to compare them with."""
    recipes = [str(sorted((run.settings | {"seed": ""}).items())) for run in runs]
    if len(set(recipes)) == 1 or not all("seed" in run.settings for run in runs):
        recipes = [run.file for run in runs]
    colours = list(dict.fromkeys(recipes))
    markers = {recipe: itertools.cycle(MARKERS) for recipe in colours}
    return [{"color": f"C{colours.index(r)}", "marker": next(markers[r])} for r in recipes]


def _draw_curves(axes: Axes, document: dict[str, Any], quantity: str) -> None:
    epochs = document["epochs"]
    numbers = [epoch["epoch"] for epoch in epochs]
    when, values = _of_batches(document, quantity)
    if when:
        axes.plot(when, values, color="C0", alpha=0.4, linewidth=1, label="training batches")
    curves = (("train", "training, epoch mean", "C0"), ("test", _scored_on(document), "C1"))
    for split, label, colour in curves:
        values = [epoch[f"{split}_{quantity}"] for epoch in epochs]
        axes.plot(numbers, values, "o-", color=colour, label=label)
    axes.set_ylabel(quantity)
    axes.set_xlim(left=0)
    axes.grid()


def _draw_confusion(axes: Axes, document: dict[str, Any]) -> None:
    """Mistakes have a colour scale of their own, or the diagonal would drown them."""
    counts, classes = np.array(document["confusion"]), document["classes"]
    diagonal = np.eye(len(counts), dtype=bool)
    mistakes = np.where(diagonal, 0, counts)
    worst = max(mistakes.max(), 1)
    axes.imshow(mistakes, cmap="Reds", vmin=0, vmax=worst)
    axes.imshow(np.where(diagonal, 0.3, np.nan), cmap="Greens", vmin=0, vmax=1)
    if len(counts) <= MAX_CLASSES_WITH_COUNTS:
        for row, column in np.argwhere(counts):
            ink = "white" if mistakes[row, column] > 0.6 * worst else "black"
            axes.text(column, row, counts[row, column], ha="center", va="center", color=ink, size=9)
        slanted = {"rotation": 45, "ha": "right"} if max(map(len, classes)) > 3 else {}
        axes.set_xticks(range(len(counts)), classes, **slanted)
        axes.set_yticks(range(len(counts)), classes)
    axes.set(xlabel="predicted", ylabel="true label")
    axes.set_title(f"{counts.trace():,} of {counts.sum():,} {_scored_on(document)} images right")
