"""All that a page shows but the events. page/types.d.ts says what each field is."""

import math
from collections.abc import Sequence

from lenet_labs import paths
from lenet_labs.checking.verdict import Matrix, Values
from lenet_labs.subject import Subject
from lenet_labs.viewing import findings, shapes
from lenet_labs.viewing.running import Run
from lenet_labs.viewing.sources import Sources
from lenet_labs.viewing.trace import HOST, Block, Record, Trace, is_stand_in


def describe(subject: Subject, run: Run, sources: Sources, chosen: Sequence[Block]) -> Record:
    verdict, trace = subject.verdict, run.trace
    launches = [_launch(launch, sources) for launch in trace.launches]
    if not launches or (verdict and any(trace.where("launch", {HOST}))):
        launches.append(_host())
    return {
        "name": subject.name,
        "command": paths.command_name(),
        "case": f"{verdict.case}, seed {verdict.seed}" if verdict else "",
        "status": verdict.status if verdict else "",
        "launches": launches,
        "buffers": _buffers(trace, verdict.matrices if verdict else []),
        "lines": [sources.place(line) for line in trace.lines],
        "variables": trace.variables,
        "findings": findings.describe(run, verdict, sources),
        "chosen": chosen[0]._asdict() if chosen else None,
        "output": run.output,
        "files": sources.describe(),  # last, since the entries above find them
    }


def _launch(launch: Record, sources: Sources) -> Record:
    return {
        **sources.place(launch),
        **{name: launch[name] for name in ("number", "kernel", "grid", "block", "arguments")},
        "kind": "stand-in" if is_stand_in(launch) else "kernel",
        "remark": launch["index_remark"],
        "wholeBlocks": launch["whole_blocks"],
        "hasAllWrites": launch["has_all_writes"],
        "contents": {buffer: _short(values) for buffer, values in launch["contents"].items()},
    }


def _host() -> Record:
    """The host's code is shown as a launch of one thread."""
    return {
        "file": 0,
        "line": 0,
        "number": -1,
        "kernel": "",
        "grid": [1, 1, 1],
        "block": [1, 1, 1],
        "arguments": [],
        "kind": "host",
        "remark": "",
        "wholeBlocks": [0],
        "hasAllWrites": True,
        "contents": {},
    }


def _buffers(trace: Trace, matrices: Sequence[Matrix]) -> list[Record]:
    """The trace's, in its order, and then the exercise's matrices that nothing touched."""
    unseen = {(matrix.name, math.prod(matrix.shape)): matrix for matrix in matrices}
    buffers = []
    for traced in trace.buffers:
        buffer = {name: traced[name] for name in ("name", "space", "type", "bytes", "size")}
        size, row = traced["size"], traced["row_length"]
        if traced["space"] != "shared" and (traced["name"], size) in unseen:
            buffer |= _matrix(unseen.pop((traced["name"], size)))
        elif row:
            buffer["shape"] = [math.ceil(size / row), row]
        buffers.append(buffer)

    if any("shape" not in buffer for buffer in buffers):
        guesses = shapes.guess(trace)
        for number, buffer in enumerate(buffers):
            if "shape" not in buffer:
                buffer.update(shape=guesses.get(number, [buffer["size"]]), isGuess=True)

    for (name, size), matrix in unseen.items():
        untouched = {"name": name, "space": "", "type": "value", "bytes": 4, "size": size}
        buffers.append(untouched | _matrix(matrix))
    return buffers


def _matrix(matrix: Matrix) -> Record:
    values = {"input": matrix.input, "expected": matrix.expected, "obtained": matrix.obtained}
    return {
        "shape": matrix.shape or [1],
        "axes": matrix.axes,
        "marks": matrix.marks,
        "needs": matrix.needs,
        **{name: _short(each) for name, each in values.items() if each is not None},
    }


def _short(values: Values) -> Values:
    """Without the digits that a float gains by being printed as a double."""
    return [float(f"{value:.7g}") if value and value % 1 else value for value in values]
