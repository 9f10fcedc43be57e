// Finds the threads, the events and the cell that a finding speaks of.

/**
 * @typedef {object} Site
 * @property {(Spot | null)[]} spots One for each side.
 * @property {Cell | null} cell
 * @property {string} [role] What the spot does, if it does not write the cell.
 */

/**
 * A wrong value is written on one line, but may have gone wrong on any line before it.
 * @param {Finding | undefined} finding
 */
function isBlamed(finding) {
  return finding !== undefined && finding.kind !== "wrong-value";
}

/** @param {Trace} trace @param {Finding} finding @returns {Site} */
function locate(trace, finding) {
  if (finding.kind === "wrong-value") return locateWriter(trace, finding);
  const choices = finding.sides.map(side => candidates(trace, finding, side));
  const events = finding.kind === "race" && choices.length === 2 ?
    racingPair(trace, choices[0], choices[1]) : choices.map(each => each[0]);
  const spots = finding.sides.map((side, index) =>
    (events[index] === undefined ? spotOnLine(trace, finding, side) : trace.spotOf(events[index])));
  const access = events.find(event => event !== undefined && trace.isAccess(event));
  const hasCell = access !== undefined && finding.cell !== null;
  return { spots, cell: hasCell ? trace.cellOf(access) : null };
}

/**
 * The last write to a wrong cell. If there is none, the one that came nearest is the place to look.
 * @param {Trace} trace @param {Finding} finding @returns {Site}
 */
function locateWriter(trace, finding) {
  const buffer = trace.content.buffers.findIndex(b => b.marks && b.name === finding.buffer);
  const cell = { buffer, index: finding.cell || 0 };
  const writes = [...trace.byLaunch.values()].flatMap(events =>
    events.filter(event => trace.writes(event) && trace.subject[event] === buffer));
  if (writes.length === 0) return { spots: [null], cell };
  // Of two neighbours, the one before the cell is taken: the next thread should have written it.
  const distance = (/** @type {EventId} */ event) => {
    const offset = trace.cell[event] - cell.index;
    return offset > 0 ? offset + 0.5 : -offset;
  };
  const write = writes.reduce((best, event) => (distance(event) <= distance(best) ? event : best));
  const spot = trace.spotOf(write);
  if (distance(write) === 0) return { spots: [spot], cell };
  const idler = idlerAfter(trace, spot);
  return idler ? { spots: [idler], cell, role: "writes nothing" } :
    { spots: [spot], cell, role: "writes nearest to it" };
}

/**
 * The next thread, if it has steps and no write: it shows which condition stopped it.
 * @param {Trace} trace @param {Spot} spot @returns {Spot | null}
 */
function idlerAfter(trace, spot) {
  const events = trace.ofThread({ ...spot, thread: spot.thread + 1 });
  if (events.length === 0 || events.some(event => trace.writes(event))) return null;
  return trace.spotOf(events[events.length - 1]);
}

/** @param {Trace} trace @param {number} launch @param {Side} side @returns {Thread | null} */
function threadOf(trace, launch, { block, thread }) {
  if (launch < 0) return null;
  const { kind, grid, block: sizes } = trace.content.launches[launch];
  if (kind === "host") return block ? null : { launch, block: 0, thread: 0 };
  if (!block || !thread) return null;
  return { launch, block: numberOf(block, grid), thread: numberOf(thread, sizes) };
}

/**
 * The events that fit a side, looked for in the finding's launch first. The other side of a race
 * can be in another launch, which is not named.
 * @param {Trace} trace @param {Finding} finding @param {Side} side
 */
function candidates(trace, finding, side) {
  const { launches } = trace.content;
  const own = launches.findIndex(launch => launch.number === finding.launch);
  const others = finding.kind && finding.cell !== null ? [...launches.keys()].reverse() : [];
  for (const launch of [own, ...others]) {
    const thread = threadOf(trace, launch, side);
    const events = thread ? trace.ofThread(thread).filter(e => fits(trace, finding, side, e)) : [];
    const named = events.filter(event => trace.isAccess(event) &&
      [trace.bufferOf(event).name, trace.nameOf(trace.subject[event], launch)]
        .includes(finding.buffer));
    if (events.length > 0) return named.length > 0 ? named : events;
  }
  return [];
}

/** @param {Trace} trace @param {Finding} finding @param {Side} side @param {EventId} event */
function fits(trace, finding, side, event) {
  if (!isSameLine(side, trace.lineOf(event))) return false;
  if (finding.cell === null) return finding.kind === "barrier-divergence";
  if (!trace.isAccess(event) || trace.cell[event] !== (finding.cell | 0)) return false;
  return side.access === "write" ? trace.writes(event) : trace.reads(event);
}

/**
 * In a loop each side comes up many times. Those that race have no barrier between them.
 * @param {Trace} trace @param {EventId[]} ones @param {EventId[]} others
 */
function racingPair(trace, ones, others) {
  const byInterval = groupBy(others, event => trace.interval[event]);
  for (const one of ones) {
    const [other] = byInterval.get(trace.interval[one]) || [];
    if (other !== undefined) return [one, other];
  }
  return [ones[0], others[0]];
}

/**
 * For a fault that left no event, such as a crash: the thread's first time on that line, if any.
 * @param {Trace} trace @param {Finding} finding @param {Side} side @returns {Spot | null}
 */
function spotOnLine(trace, finding, side) {
  const launch = trace.content.launches.findIndex(each => each.number === finding.launch);
  const thread = threadOf(trace, launch, side);
  if (!thread || finding.kind === "crash") return thread;
  return { ...thread, event: trace.ofThread(thread).find(e => isSameLine(side, trace.lineOf(e))) };
}
