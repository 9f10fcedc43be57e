// Cuts the events of a thread or a warp into steps, and says in words what a step did.

/** @param {Trace} trace @param {EventId[]} events Of one thread, or of one warp. */
function stepsOf(trace, events) {
  // An event has no turn if it is the host's, or if the run ended before its warp did.
  const timed = events.filter(event => trace.turn[event] > 0);
  timed.sort((one, other) => trace.turn[one] - trace.turn[other]);
  const turns = [
    ...groupBy(timed, event => trace.turn[event]).values(),
    ...events.filter(event => trace.turn[event] === 0).map(event => [event]),
  ];

  /** @type {Step[]} */
  const steps = [];
  for (const turn of turns) {
    const last = steps[steps.length - 1];
    if (last && continues(trace, last, turn[0])) last.turns.push(turn);
    else steps.push({ ...trace.lineOf(turn[0]), turns: [turn] });
  }
  return steps;
}

/**
 * A statement's accesses come first, and then its own event. A loop's head sets, then decides.
 * @param {Trace} trace @param {Step} step @param {EventId} event
 */
function continues(trace, step, event) {
  const before = step.turns.map(turn => turn[0]);
  const last = before[before.length - 1];
  if (!isSameLine(step, trace.lineOf(event))) return false;
  if (before.some(earlier => trace.site[earlier] === trace.site[event])) return false;
  if (trace.deed[event] === DEED.barrier) return false;
  if (trace.isAccess(last)) return !(trace.writes(last) && trace.isAccess(event));
  return trace.sets(last) && trace.deed[event] >= DEED.assign && !trace.isAccess(before[0]);
}

/** @param {SourceLine} one @param {SourceLine} other */
function isSameLine(one, other) {
  return one.file === other.file && one.line === other.line;
}

/** @param {Trace} trace @param {Step} step */
function isBarrier(trace, step) {
  return trace.deed[step.turns[0][0]] === DEED.barrier;
}

/** @param {Step[]} steps @param {EventId} event */
function stepWith(steps, event) {
  return steps.findIndex(step => step.turns.some(turn => turn.includes(event)));
}

/**
 * One value, or the span of those that lanes have.
 * @param {number[]} values
 */
function spanOf(values) {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  return least < most ? `${numeral(least)} … ${numeral(most)}` : numeral(least);
}

/**
 * What a variable is set to: "2", or for a pointer "input + 42".
 * @param {Trace} trace @param {EventId[]} turn
 */
function valueSetBy(trace, turn) {
  const [event] = turn;
  if (trace.deed[event] === DEED.assign) return spanOf(turn.map(lane => trace.value[lane]));
  const buffer = trace.nameOf(trace.value[event], trace.launch[event]);
  return `${buffer} + ${spanOf(turn.map(lane => trace.cell[lane]))}`;
}

/**
 * As "row = 2" or "true". It is empty for other deeds.
 * @param {Trace} trace @param {EventId[]} turn
 */
function outcomeOf(trace, turn) {
  const [event] = turn;
  if (trace.sets(event)) {
    return `${trace.content.variables[trace.subject[event]]} = ${valueSetBy(trace, turn)}`;
  }
  if (trace.deed[event] !== DEED.decide) return "";
  const taken = turn.filter(lane => trace.value[lane]).length;
  if (taken === 0 || taken === turn.length) return `${taken > 0}`;
  return `true in ${plural(taken, "lane")}, false in ${turn.length - taken}`;
}

/** @param {Trace} trace @param {EventId} access */
function verbOf(trace, access) {
  return ["reads", "writes", "atomically updates"][trace.deed[access]];
}

/** @param {Trace} trace @param {Cell} cell */
function overrunOf(trace, { buffer, index }) {
  const { size } = trace.content.buffers[buffer];
  return index < 0 ? `${grouped(-index)} before the first cell` :
    `${grouped(index - size + 1)} past the last cell, [${size - 1}]`;
}

/** @param {Trace} trace @param {EventId[]} turn @returns {HTMLElement | null} */
function tell(trace, turn) {
  const [event] = turn;
  if (trace.isAccess(event)) return tellAccess(trace, turn);
  const outcome = make("code", outcomeOf(trace, turn));
  switch (trace.deed[event]) {
    case DEED.assign:
    case DEED.point: return make("li", "sets ", outcome);
    case DEED.decide: return make("li", "finds the condition ", outcome);
    case DEED.warpCall: return make("li", "meets other lanes of its warp: a shuffle, vote or sync");
    case DEED.barrier: return make("li", "waits at a ", make("b", "barrier"),
      ": no thread of the block goes on until all have come to it");
    default: return null;
  }
}

/** @param {Trace} trace @param {EventId[]} turn */
function tellAccess(trace, turn) {
  const cells = [...new Set(turn.map(event => trace.cell[event]))].sort((a, b) => a - b);
  const [event] = turn;
  /** @param {number} index */
  const named = index =>
    make("code", trace.nameOfCell({ buffer: trace.subject[event], index }, trace.launch[event]));
  const item = make("li", make(`i.square.${trace.writes(event) ? "write" : "read"}`),
    `${verbOf(trace, event)} `);
  if (cells.length > 1) {
    item.append(`${cells.length} cells, from `, named(cells[0]), " to ",
      named(cells[cells.length - 1]));
  } else {
    item.append(named(cells[0]));
    if (!trace.isFaulty(event) && !Number.isNaN(trace.value[event])) {
      item.append(make("code", ` = ${numeral(trace.value[event])}`));
    }
    if (!trace.has(event, FLAG.outside) && trace.bufferOf(event).shape.length > 1) {
      item.append(make("span.note", ` (element ${grouped(cells[0])})`));
    }
  }

  const faulty = turn.filter(lane => trace.isFaulty(lane));
  if (faulty.length > 0) {
    const fault = trace.has(faulty[0], FLAG.outside) ? overrunOf(trace, trace.cellOf(faulty[0])) :
      "nothing has written it";
    const lanes = turn.length > 1 ? `in ${plural(faulty.length, "lane")}, first ` : "";
    item.append(make("b.bad", ` ✕ ${lanes}${fault}`));
  }
  return item;
}
