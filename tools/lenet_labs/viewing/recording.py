"""Chooses the blocks to record. Only a first run can tell which of them matter."""

from dataclasses import dataclass

from lenet_labs import terminal
from lenet_labs.checking.verdict import RIGHT, Matrix, Verdict
from lenet_labs.errors import UserError
from lenet_labs.subject import Subject
from lenet_labs.viewing.running import Run, Runner
from lenet_labs.viewing.trace import ATOMIC, HOST, WRITE, Block, Trace, block_at, is_stand_in

# A block of a 32 x 32 tiled product takes 200,000 events for each tile.
EVENTS = 1_200_000
EVENTS_FOR_CHOSEN_BLOCKS = 2 * EVENTS
MOST_LAUNCHES = 16  # of which a second run records the first block
SLOW_SECONDS = 10  # a run that takes longer is repeated only for a block that is needed


@dataclass(frozen=True)
class Choice:
    """What --block and --launch ask for."""

    blocks: list[list[int]]
    launch: int | None  # counted from 1, as on the page

    def within(self, trace: Trace) -> list[Block]:
        launches = [each for each in trace.launches if self.launch in (None, each["number"] + 1)]
        if self.launch is not None and not launches:
            count = len(trace.launches)
            raise UserError(f"--launch {self.launch}: the launches on record are {count:,}")
        chosen = []
        for index in self.blocks or ([] if self.launch is None else [[0, 0, 0]]):
            found = list(filter(None, (block_at(launch, index) for launch in launches)))
            if launches and not found:
                grid = " x ".join(map(str, launches[0]["grid"]))
                raise UserError(
                    f"--block {','.join(map(str, index))}: there is no such block. They are "
                    f"counted from 0, and the grid of {launches[0]['kernel']} is {grid}"
                )
            chosen += found[:MOST_LAUNCHES]
        return chosen


def record(subject: Subject, choice: Choice) -> Run:
    runner = Runner(subject)
    run = runner.run(EVENTS)
    needed = {
        *choice.within(run.trace),
        *_blocks_of_first_finding(run),
        *_block_of_first_wrong_cell(run.trace, subject.verdict),
    }
    welcome = _first_blocks(run.trace) if run.seconds < SLOW_SECONDS else set()
    if needed | welcome <= run.trace.whole_blocks() or runner.was_interrupted:
        return run

    terminal.note("There is too much to record it all. Running again, for the blocks that matter.")
    run = runner.run(EVENTS_FOR_CHOSEN_BLOCKS, needed | welcome)
    were_crowded_out = welcome - needed and needed - run.trace.whole_blocks()
    if were_crowded_out and not runner.was_interrupted:
        run = runner.run(EVENTS_FOR_CHOSEN_BLOCKS, needed)
    return run


def first_wrong_cell(verdict: Verdict) -> tuple[Matrix, int] | None:
    for matrix in verdict.matrices:
        if verdict.fact and verdict.fact.matrix == matrix.name:
            return matrix, verdict.fact.cell
    for matrix in verdict.matrices:
        if rest := matrix.marks.lstrip(RIGHT):
            return matrix, len(matrix.marks) - len(rest)
    return None


def _blocks_of_first_finding(run: Run) -> list[Block]:
    launches = {launch["number"]: launch for launch in run.trace.launches}
    for finding in sorted(run.findings, key=lambda finding: finding["severity"] != "error"):
        if finding["kind"] == "timeout":  # which a second run would wait for again
            return []
        if "block" not in finding or finding.get("launch") not in launches:
            continue
        sides = [side for side in (finding, finding.get("other", {})) if "block" in side]
        blocks = (block_at(launches[finding["launch"]], side["block"]) for side in sides)
        return list(filter(None, blocks))
    return []


def _block_of_first_wrong_cell(trace: Trace, verdict: Verdict | None) -> list[Block]:
    if not (verdict and (wrong := first_wrong_cell(verdict))):
        return []
    matrix, cell = wrong
    writers = [
        Block(trace.launches[event.launch]["number"], event.block)
        for event in trace.where("cell", {cell})
        if event.deed in (WRITE, ATOMIC)
        and event.launch != HOST
        and trace.buffers[event.subject]["name"] == matrix.name
    ]
    return writers[-1:]


def _first_blocks(trace: Trace) -> set[Block]:
    """Of the early launches, each kernel's first launch before any kernel's second."""
    launches = [launch for launch in trace.launches if not is_stand_in(launch)]
    firsts = {launch["kernel"]: launch["number"] for launch in reversed(launches)}
    launches.sort(key=lambda launch: launch["number"] != firsts[launch["kernel"]])
    return {Block(launch["number"], 0) for launch in launches[:MOST_LAUNCHES]}
