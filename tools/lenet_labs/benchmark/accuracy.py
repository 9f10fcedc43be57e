"""How long training takes to reach 99% on the test images, as a mean over five seeds."""

import statistics
from typing import Any

GOAL = 0.99
SEEDS = (1, 2, 3, 4, 5)

# Chosen on the images that `train --hold-out 10000` scores, and never on the test images.
SETTINGS = (
    "--model relu --loss smoothed --batch 512 --epochs 2 "
    "--schedule one-cycle --lr 0.02 --beta1 0.8 --beta2 0.8"
)


def summarise(reports: list[dict[str, Any]]) -> dict[str, Any]:
    """`reports` are what `train --json` printed for each seed. A missed goal has no time."""
    runs = [
        {"seed": seed, "accuracy": report["accuracy"], "ms": 1000 * sum(report["epoch_seconds"])}
        for seed, report in zip(SEEDS, reports, strict=True)
    ]
    accuracy = round(statistics.mean(run["accuracy"] for run in runs), 9)  # 0.98999... is 0.99
    return {
        "engine": reports[0]["engine"],
        "settings": SETTINGS,
        "goal": GOAL,
        "accuracy": accuracy,
        "ms": statistics.mean(run["ms"] for run in runs) if accuracy >= GOAL else None,
        "runs": runs,
    }
