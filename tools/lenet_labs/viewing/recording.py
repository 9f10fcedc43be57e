"""Chooses the blocks to record. Only a first run can tell which of them matter."""

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass

from lenet_labs import terminal
from lenet_labs.checking.verdict import Verdict
from lenet_labs.errors import UserError
from lenet_labs.subject import Subject
from lenet_labs.viewing.running import Run, Runner
from lenet_labs.viewing.trace import Block, Trace, block_at, is_stand_in

# A block of a 32 x 32 tiled product takes 200,000 events for each tile.
EVENTS = 1_200_000
EVENTS_FOR_CHOSEN_BLOCKS = 2 * EVENTS
MOST_LAUNCHES = 16  # of which a second run records the first block
LONG_SECONDS = 4  # of processor time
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


def record(subject: Subject, choice: Choice, checked_twin: Callable[[], Subject]) -> Run:
    runner = Runner(subject)
    is_capped = not subject.verdict and float(subject.settings["SIM_TIME_LIMIT"]) > LONG_SECONDS
    run = runner.run(EVENTS, (), **({"SIM_TIME_LIMIT": str(LONG_SECONDS)} if is_capped else {}))
    if is_capped and any(finding["reason"] == "time-limit" for finding in run.findings):
        if shortened := _record_long(runner, run, choice, checked_twin()):
            return shortened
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


def _record_long(runner: Runner, start: Run, choice: Choice, twin: Subject) -> Run | None:
    """Code that tells of every step is many times slower. So the twin looks for faults, and then
    only the blocks that matter are run. None if those lie beyond the `start` that was recorded."""
    known = {launch["number"] for launch in start.trace.launches}
    if not known or (choice.launch is not None and choice.launch - 1 not in known):
        return None
    terminal.note("This is a long run. It is checked whole, and some of its blocks are recorded.")
    checked = dataclasses.replace(runner.run_unrecorded(twin), trace=start.trace)
    errors = [each for each in checked.findings if each["severity"] == "error"]
    if (
        errors
        and errors[0]["kind"] != "timeout"
        and errors[0].get("launch", min(known)) not in known
    ):
        return None
    needed = {*choice.within(start.trace), *_blocks_of_first_finding(checked)}
    if needed <= start.trace.whole_blocks() or runner.was_interrupted:
        return checked
    alone = runner.run(EVENTS_FOR_CHOSEN_BLOCKS, needed, SIM_TRACE_ALONE="1")
    return dataclasses.replace(checked, trace=alone.trace)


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
    if not (verdict and verdict.fact and verdict.fact.block):
        return []
    launches = [each for each in trace.launches if each["number"] == verdict.fact.launch]
    return list(filter(None, (block_at(launch, verdict.fact.block) for launch in launches)))


def _first_blocks(trace: Trace) -> set[Block]:
    """Of the early launches, each kernel's first launch before any kernel's second."""
    launches = [launch for launch in trace.launches if not is_stand_in(launch)]
    firsts = {launch["kernel"]: launch["number"] for launch in reversed(launches)}
    launches.sort(key=lambda launch: launch["number"] != firsts[launch["kernel"]])
    return {Block(launch["number"], 0) for launch in launches[:MOST_LAUNCHES]}
