// The reader's place in the run, the ways to move it, and what the panels need to know about it.

const SIDE_NAMES = ["A", "B"];

class Reader {
  /** @param {Trace} trace @param {() => void} draw Is called after each move. */
  constructor(trace, draw) {
    this.trace = trace;
    this.content = trace.content;
    this.draw = draw;
    /** @type {Place} */
    this.place = {
      finding: 0, launch: 0, block: 0, thread: 0, step: 0, byWarp: false,
      cell: null, request: -1, file: -1, showsNumbers: false,
    };
    /** @type {Site} */
    this.site = { spots: [], cell: null };
    /** @type {EventId[]} Of the thread, or of its warp. */
    this.events = [];
    /** @type {Step[]} */
    this.steps = [];
    /** @type {EventId[]} Those that touch the chosen cell. */
    this.touches = [];
  }

  get launch() { return this.content.launches[this.place.launch]; }
  /** @returns {Step | undefined} */
  get step() { return this.steps[this.place.step]; }
  /** @returns {Finding | undefined} */
  get finding() { return this.content.findings[this.place.finding]; }
  get coverage() { return this.trace.coverage(this.place.launch, this.place.block); }
  /** The sides of the finding that are named A and B. */
  get sides() { return this.site.spots.length > 1 ? this.site.spots : []; }

  /** @param {Partial<Place>} changes @param {EventId} [event] To stop at, in place of a step. */
  move(changes, event) {
    const before = this.place;
    const place = this.place = { ...before, request: -1, file: -1, ...changes };
    if ("thread" in changes || "byWarp" in changes) {
      this.events = place.byWarp ? this.trace.ofWarp(place) : this.trace.ofThread(place);
      this.steps = stepsOf(this.trace, this.events);
    }
    if ("finding" in changes && this.finding) this.site = locate(this.trace, this.finding);
    if ("cell" in changes) this.touches = place.cell ? this.trace.ofCell(place.cell, place) : [];
    if (event !== undefined) place.step = stepWith(this.steps, event);
    place.step = clamp(place.step, 0, this.steps.length - 1);
    this.draw();
  }

  /** @param {Spot | null} spot @param {Cell | null} cell @param {Partial<Place>} more */
  visit(spot, cell, more = {}) {
    const { launch, block, thread } = spot || this.place;
    const event = spot ? spot.event : undefined;
    this.move({ launch, block, thread, cell, step: Infinity, ...more }, event);
  }

  /** On the first finding, or else on a thread that does some work. */
  open() {
    const { chosen, findings, launches } = this.content;
    if (findings.length > 0) return this.showFinding(0);
    if (!chosen) return this.showLaunch(this.firstLaunch());
    return this.showLaunch(launches.findIndex(l => l.number === chosen.launch), chosen.number);
  }

  firstLaunch() {
    return Math.max(this.content.launches.findIndex(launch => launch.kind !== "stand-in"), 0);
  }

  /** @param {number} number */
  showFinding(number) {
    const finding = this.content.findings[number];
    const { spots, cell } = locate(this.trace, finding);
    const named = this.content.launches.findIndex(launch => launch.number === finding.launch);
    const spot = spots.find(each => each && this.trace.ofThread(each).length > 0) ||
      this.workerOf(named < 0 ? this.firstLaunch() : named);
    const [side] = finding.sides;
    this.visit(spot, cell, { finding: number, byWarp: false, file: side ? side.file : -1 });
  }

  /** @param {number} launch @returns {Spot} */
  workerOf(launch, block = this.content.launches[launch].wholeBlocks[0] || 0) {
    const { trace } = this;
    const first = { launch, block, thread: 0 };
    // The very first thread is a poor example, since all its indices are 0.
    const writes = trace.ofBlock(first).filter(event => this.isResult(event));
    const write = writes[Math.floor(writes.length * 0.4)];
    return write === undefined ? first : trace.spotOf(write);
  }

  /** @param {EventId} event */
  isResult(event) {
    return this.trace.writes(event) && this.trace.bufferOf(event).space !== "shared";
  }

  /** @param {number} launch @param {number} [block] */
  showLaunch(launch, block) {
    const spot = this.workerOf(launch, block);
    this.visit(spot, spot.event === undefined ? null : this.trace.cellOf(spot.event));
  }

  /**
   * Stays on the same step, so that two threads can be compared.
   * @param {Partial<Thread>} which
   */
  showThread(which) {
    const { launch, block, thread } = { ...this.place, ...which };
    const result = this.trace.ofThread({ launch, block, thread }).find(e => this.isResult(e));
    const { cell, step } = this.place;
    const isWatched = cell && this.touches.some(e => this.trace.isBy(e, { launch, block, thread }));
    const ownCell = result === undefined ? null : this.trace.cellOf(result);
    const isAtEnd = step >= this.steps.length - 1;
    this.move({
      launch, block, thread, cell: isWatched ? cell : ownCell, step: isAtEnd ? Infinity : step,
    });
  }

  /**
   * A result leads to the thread that wrote it.
   * @param {Cell} cell
   */
  showCell(cell) {
    const { trace, place } = this;
    const touches = trace.ofCell(cell, place).filter(event => trace.launch[event] === place.launch);
    const writes = touches.filter(event => this.isResult(event)).reverse();
    const [event] = writes.length > 0 ? writes : touches.filter(e => trace.isBy(e, place));
    if (event === undefined) this.move({ cell });
    else this.visit(trace.spotOf(event), cell);
  }

  /** @param {boolean} byWarp */
  setScope(byWarp) {
    const done = this.steps.slice(0, this.place.step + 1).flatMap(step => step.turns.flat());
    this.move({ byWarp }, done.filter(event => this.trace.isBy(event, this.place)).pop());
  }

  /**
   * To the next step that fits, or else to the end.
   * @param {1 | -1} direction @param {(step: Step) => boolean} isWanted
   */
  seek(direction, isWanted = () => true) {
    let step = this.place.step + direction;
    while (this.steps[step] && !isWanted(this.steps[step])) step += direction;
    this.move({ step });
  }
}
