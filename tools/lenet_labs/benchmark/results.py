"""One measurement, and the table that sets measurements side by side."""

from dataclasses import dataclass
from typing import Any, Literal

from lenet_labs.terminal import plural

FORMAT = 1
BASELINE = ", baseline"  # after an engine's name, where the program of --baseline ran it
WRONG = "WRONG RESULT, not timed"


@dataclass(frozen=True)
class Result:
    contender: str
    ours: bool
    processor: Literal["gpu", "cpu"]
    work: Literal["epoch", "inference"]
    batch: int
    error: float | None  # from the reference; None when the result holds a NaN
    ms: float | None  # the median; None when the check failed, so that nothing was timed
    samples_ms: list[float]
    precision: Literal["fp32", "tf32"] = "fp32"
    cores: int | None = None  # that a contender on the CPU could use


@dataclass(frozen=True)
class Race:
    """The results for one piece of work on one processor."""

    title: str
    results: list[Result]

    def speedups(self, result: Result) -> list[tuple[str, float]]:
        """How many times as fast one of our results is as the best peer, and as its baseline."""
        if not result.ours or not result.ms or result.contender.endswith(BASELINE):
            return []
        baseline = result.contender + BASELINE
        rivals = {
            "the best peer": [r.ms for r in self.results if r.ms and not r.ours],
            "the baseline": [r.ms for r in self.results if r.ms and r.contender == baseline],
        }
        return [(rival, min(times) / result.ms) for rival, times in rivals.items() if times]


def _title(result: Result) -> str:
    where = result.processor.upper()
    cores = f", on {plural(result.cores, 'core')}" if result.cores else ""
    if result.work == "epoch":
        return f"{where}: an epoch, batch {result.batch:,}{cores}"
    return f"{where}: inference, {result.batch:,} images{cores}"


def races(document: dict[str, Any]) -> list[Race]:
    results = [Result(**entry) for entry in document["results"]]
    results.sort(
        key=lambda r: (r.processor == "cpu", r.cores or 0, r.work, r.batch, r.ms is None, r.ms)
    )
    titles = dict.fromkeys(map(_title, results))
    return [Race(title, [r for r in results if _title(r) == title]) for title in titles]


def ladders(document: dict[str, Any]) -> dict[str, list[dict[str, Any]]]:
    """The rungs at each size, by title. The files of earlier releases have one size."""
    found = filter(None, [document["matrix"], *document.get("other_matrices", [])])
    return {
        f"GPU: a matrix product, n = {ladder['results'][0]['n']:,}": ladder["results"]
        for ladder in found
    }


def hardware(document: dict[str, Any]) -> str:
    """The files of earlier releases do not name the CPU."""
    cpu = f"{plural(document['cores'], 'core')} of {document.get('cpu', 'a CPU')}"
    return " and ".join(filter(None, [document["gpu"], cpu]))


def format_ms(ms: float) -> str:
    return f"{ms:,.0f} ms" if ms >= 100 else f"{ms:#.3g} ms"


def _line(name: str, time: str, remark: str) -> str:
    return f"  {name:<28}{time:>10}   {remark}".rstrip()


def _race_lines(race: Race) -> list[str]:
    lines = [race.title]
    for result in race.results:
        speedups = [f"{times:.2f}× {rival}'s speed" for rival, times in race.speedups(result)]
        time = format_ms(result.ms) if result.ms else WRONG
        lines.append(_line(result.contender, time, ", ".join(speedups)))
    return lines


def _accuracy_lines(summary: dict[str, Any]) -> list[str]:
    each = ", ".join(f"{run['accuracy']:.2%}" for run in summary["runs"])
    time = format_ms(summary["ms"]) if summary["ms"] else "NOT REACHED"
    return [
        f"Training to {summary['goal']:.1%} test accuracy, mean of {len(summary['runs'])} seeds",
        _line(summary["engine"], time, f"{summary['accuracy']:.2%}, from {each}"),
    ]


def _ladder_lines(title: str, rungs: list[dict[str, Any]]) -> list[str]:
    cublas = next((r["gflops"] for r in rungs if r["variant"] == "cublas" and r["right"]), None)
    lines = [title]
    for rung in rungs:
        if not rung["right"]:
            lines.append(_line(rung["variant"], WRONG, ""))
            continue
        share = f", {rung['gflops'] / cublas:.0%} of cuBLAS" if cublas else ""
        rate = f"{rung['gflops']:,.0f} GFLOP/s{share}"
        lines.append(_line(rung["variant"], format_ms(rung["ms"]), rate))
    return lines


def table(document: dict[str, Any]) -> str:
    sections = [[f"Measured on {hardware(document)}"], *map(_race_lines, races(document))]
    if document["accuracy"]:
        sections.append(_accuracy_lines(document["accuracy"]))
    sections += [_ladder_lines(title, rungs) for title, rungs in ladders(document).items()]
    if document["skipped"]:
        sections.append(["Not measured", *(f"  {reason}" for reason in document["skipped"])])
    return "\n\n".join("\n".join(lines) for lines in sections)
