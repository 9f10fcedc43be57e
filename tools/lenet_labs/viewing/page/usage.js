// What the chosen thread or warp does to each buffer, beside what the exercise's formula needs.

/**
 * @typedef {object} Usage Of one buffer.
 * @property {Map<number, EventId[]>} own The accesses to each cell.
 * @property {Map<number, EventId[]>} now Those of this step.
 * @property {Set<number>} readByBlock Where shared memory passes values between threads.
 * @property {Set<number>} unwritten Cells that the block reads before anything has written them.
 * @property {EventId[]} sharedWrites Those of the block, up to this step.
 * @property {Set<number>} needed For the chosen result.
 * @property {number} missed Of the needed cells, those that are certainly not read.
 * @property {EventId[]} strays Reads of cells that none of the results written needs.
 */

/** @param {Reader} reader @returns {(buffer: number) => Usage} */
function usageAt(reader) {
  const { trace, content, place, step } = reader;
  const byBuffer = (/** @type {EventId[]} */ events) =>
    groupBy(events.filter(event => trace.isAccess(event)), event => trace.subject[event]);
  const [own, ofBlock] = [byBuffer(reader.events), byBuffer(trace.ofBlock(place))];
  const now = byBuffer(step ? step.turns.flat() : []);
  const shares = [...ofBlock.keys()].some(buffer => content.buffers[buffer].space === "shared");

  const written = writtenAt(reader);
  const results = resultsAt(reader);
  const isCertain = worksAlone(reader, results);
  const hasHappened = clockAt(reader);

  return buffer => {
    const { name, space, axes } = content.buffers[buffer];
    const cellsOf = (/** @type {EventId[]} */ events = []) =>
      new Set(events.map(event => trace.cell[event]));
    const readBy = (/** @type {EventId[]} */ events = []) =>
      cellsOf(events.filter(event => trace.reads(event)));
    const neededFor = (/** @type {Cell[]} */ cells) => new Set(cells.flatMap(cell =>
      (axes && ((content.buffers[cell.buffer].needs || [])[cell.index] || {})[name]) || []));

    const read = readBy(own.get(buffer));
    const readByBlock = readBy(shares && space !== "shared" ? ofBlock.get(buffer) : []);
    const [needed, useful] = [neededFor(results), neededFor(written)];
    const isJudged = isCertain && needed.size > 0 && ofBlock.has(buffer);
    return {
      own: groupBy(own.get(buffer) || [], event => trace.cell[event]),
      now: groupBy(now.get(buffer) || [], event => trace.cell[event]),
      readByBlock,
      unwritten: cellsOf((ofBlock.get(buffer) || []).filter(e => trace.has(e, FLAG.unwritten))),
      sharedWrites: space === "shared" ?
        (ofBlock.get(buffer) || []).filter(e => trace.writes(e) && hasHappened(e)) : [],
      needed,
      missed: isJudged ? [...needed].filter(n => !read.has(n) && !readByBlock.has(n)).length : 0,
      strays: (isJudged && !shares && own.get(buffer) || [])
        .filter(event => trace.reads(event) && !useful.has(trace.cell[event])),
    };
  };
}

/** @param {Reader} reader */
function writtenAt(reader) {
  const cells = reader.events.filter(e => reader.isResult(e)).map(e => reader.trace.cellOf(e));
  return [...groupBy(cells, cell => `${cell.buffer} ${cell.index}`).values()].map(([cell]) => cell);
}

/**
 * The cells whose needs are outlined: the chosen one if it is a result, or else those written.
 * @param {Reader} reader
 */
function resultsAt(reader) {
  const { cell, byWarp } = reader.place;
  return cell && reader.content.buffers[cell.buffer].needs && !byWarp ? [cell] : writtenAt(reader);
}

/**
 * Reads are judged only for a wrong result that no other thread or launch had a hand in.
 * @param {Reader} reader @param {Cell[]} results
 */
function worksAlone({ trace, content, place, coverage, events }, results) {
  const kernels = content.launches.filter(launch => launch.kind !== "host");
  if (coverage !== "whole" || place.byWarp || results.length !== 1 || kernels.length > 1) {
    return false;
  }
  const writes = trace.ofCell(results[0], place).filter(event => trace.writes(event));
  return writes.length > 0 && writes.every(e => trace.isBy(e, place) && trace.writesWrong(e)) &&
    !events.some(event => trace.deed[event] === DEED.warpCall);
}

/**
 * Whether an event of the block comes no later than the step. The simulator runs one thread after
 * another between two barriers, but the lanes of a warp that is stepped must advance together.
 * @param {Reader} reader @returns {(event: EventId) => boolean}
 */
function clockAt({ trace, place, step }) {
  if (!step) return () => true;
  const [last] = step.turns[step.turns.length - 1].slice(-1);
  const isLane = (/** @type {EventId} */ event) =>
    place.byWarp && warpOf(trace.thread[event]) === warpOf(place.thread);
  return event => (isLane(event) ? trace.turn[event] <= trace.turn[last] : event <= last);
}
