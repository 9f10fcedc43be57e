"""The passing answers to each exercise about speed, from the fastest to the slowest."""

import bisect
from collections.abc import Sequence
from typing import Literal, NamedTuple

from lenet_labs.catalogue import Exercise, Timing
from lenet_labs.grading.marking import Mark


class Entry(NamedTuple):
    ms: float
    kind: Literal["student", "solution", "target"]
    name: str = ""
    page: str = ""
    rank: int = 0  # equal times share one


class Table(NamedTuple):
    exercise: Exercise
    timing: Timing
    entries: list[Entry]


class Ranking:
    def __init__(self, exercises: Sequence[Exercise]) -> None:
        """An exercise is about speed if it has a target of time."""
        self._tables = {
            each.name: Table(each, each.timing, [])
            for each in exercises
            if each.timing and each.timing.targets_ms
        }

    def add(self, name: str, page: str, marks: Sequence[Mark]) -> None:
        for mark in marks:
            table, ms = self._tables.get(mark.exercise.name), mark.feedback.estimated_ms
            if table and mark.feedback.status == "pass" and ms is not None:
                table.entries.append(Entry(ms, "student", name, page))

    def tables(self) -> list[Table]:
        return [_ranked(table) for table in self._tables.values() if table.entries]


def _as_shown(ms: float) -> float:
    return float(f"{ms:.3g}") if ms < 100 else round(ms)


def _ranked(table: Table) -> Table:
    times = sorted(_as_shown(entry.ms) for entry in table.entries)
    entries = [
        entry._replace(rank=bisect.bisect_left(times, _as_shown(entry.ms)) + 1)
        for entry in table.entries
    ]
    entries.append(Entry(table.timing.solution_ms, "solution"))
    entries += [Entry(ms, "target") for ms in table.timing.targets_ms]
    # The sort is stable, so a time that just meets a target stays above it.
    return table._replace(entries=sorted(entries, key=lambda entry: entry.ms))
