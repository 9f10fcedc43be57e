"""The launches that were measured on each card, and how near their estimates come.

PYTHONPATH=tools python3 tests/estimates/recorded.py measure h200    on that card: writes h200.tsv
PYTHONPATH=tools python3 tests/estimates/recorded.py draw            the manual's figures and plot
"""

import itertools
import json
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from lenet_labs import cores, files, paths

HERE = Path(__file__).parent
SETS = ("a", "b", "c")
SWEEPS = [
    f"lab01_matrix {n} --sweep {sweep}"
    for n in (1000, 2048, 4096)
    for sweep in ("ladder", "blocks")
]


@dataclass(frozen=True)
class Launch:
    program: str
    job: str
    version: str
    measured: float
    estimated: float

    @property
    def ratio(self):
        return self.estimated / self.measured


def programs_of(*sets):
    return [f"{name}/{path.name}" for name in sets for path in sorted((HERE / name).glob("*.cu"))]


def times(program, card=None):
    """By job and version: estimates for `card`, or else what this computer's GPU measures."""
    where = ["--backend", "sim", "--card", card] if card else ["--backend", "cuda"]
    if program.endswith(".cu"):
        words = [HERE / program, *where, *["--estimate", "-DONE_RUN"] * bool(card)]
    else:
        words = [*program.split(), *where, "--cpu", "never", "--json"]
    printed = subprocess.check_output([paths.LAB, "run", *words], text=True)
    if program.endswith(".cu"):
        rows = (line.split("\t") for line in printed.splitlines())
        return {(job, version): float(ms) for job, version, ms in rows}
    return {
        (row["operation"], f"{row['variant']} {row['block'] or ''}".strip()): row[
            "estimated_ms" if card else "ms"
        ]
        for row in json.loads(printed)["results"]
        if row["variant"] != "cublas"
    }


def measurements(card):
    rows = (line.split("\t") for line in (HERE / f"{card}.tsv").read_text().splitlines())
    return {(program, job, version): float(ms) for program, job, version, ms in rows}


def compare(card, programs):
    measured = measurements(card)
    estimated = cores.share(lambda program: times(program, card), programs)
    return [
        Launch(program, *name, measured[(program, *name)], ms)
        for program, each in zip(programs, estimated, strict=True)
        for name, ms in each.items()
    ]


def median_error(launches):
    return statistics.median(abs(launch.ratio - 1) for launch in launches)


def share_within_twofold(launches):
    return statistics.mean(0.5 <= launch.ratio <= 2 for launch in launches)


def pairs(launches, factor):
    """Two versions of one job, of which the first was measured to be `factor` times as slow."""
    return [
        (slow, fast)
        for slow, fast in itertools.permutations(launches, 2)
        if (slow.program, slow.job) == (fast.program, fast.job)
        and slow.measured >= factor * fast.measured
    ]


def out_of_order(launches, factor):
    wrong = [pair for pair in pairs(launches, factor) if pair[0].estimated <= pair[1].estimated]
    return [(slow.job, slow.version, fast.version) for slow, fast in wrong]


def measure(card):
    lines = [
        f"{program}\t{job}\t{version}\t{ms:.5g}\n"
        for program in (*programs_of(*SETS), "streams.cu", *SWEEPS)
        for (job, version), ms in times(program).items()
    ]
    files.write_atomically(HERE / f"{card}.tsv", "".join(lines))


def draw():
    from matplotlib.figure import Figure

    figure = Figure(figsize=(11, 5.4), layout="constrained")
    ends = (0.005, 200)
    for axes, card in zip(figure.subplots(1, 2), ("h100", "h200"), strict=True):
        launches = compare(card, programs_of(*SETS))
        print(
            f"{card}: {len(launches)} launches, median error {median_error(launches):.1%}, "
            f"{share_within_twofold(launches):.1%} within twofold, "
            f"{len(out_of_order(launches, 2))} of {len(pairs(launches, 2))} pairs out of order"
        )
        band = ([end / 2 for end in ends], [end * 2 for end in ends])
        axes.fill_between(ends, *band, color="0.92", label="within a factor of two")
        axes.loglog(ends, ends, color="0.4", linewidth=0.8)
        for kind in sorted({Path(launch.program).stem for launch in launches}):
            own = [launch for launch in launches if Path(launch.program).stem == kind]
            places = ([each.measured for each in own], [each.estimated for each in own])
            axes.loglog(*places, "o", markersize=4, label=kind)
        axes.set(title=f"NVIDIA {card.upper()}", xlim=ends, ylim=ends)
        axes.set(xlabel="measured (ms)", ylabel="estimated (ms)")
        axes.legend(frameon=False)
    figure.savefig(paths.ROOT / "docs" / "data" / "estimates.png", dpi=100)


if __name__ == "__main__":
    {"measure": measure, "draw": draw}[sys.argv[1]](*sys.argv[2:])
