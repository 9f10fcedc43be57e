// The launch's buffers, and the card that tells of the chosen cell.

const MOST_BUFFERS = 24;
const MOST_TOUCHES = 40;
const [LEAST_SIDE, MOST_SIDE] = [4, 16];  // of a square without a number, in pixels

class MemoryPanel {
  /** @param {Reader} reader */
  constructor(reader) {
    this.reader = reader;
    this.drawnFor = "";
    /** @type {BufferCard[]} */
    this.cards = [];
    /** @type {Cell | null} The pane is scrolled to a cell only once. */
    this.revealed = null;
  }

  build() {
    const { trace, content, launch, place } = this.reader;
    const accesses = groupBy(trace.ofLaunch(place.launch).filter(event => trace.isAccess(event)),
      event => trace.subject[event]);
    const given = new Set(launch.arguments.map(argument => argument.buffer));
    const isUsed = (/** @type {number} */ number) => accesses.has(number) || given.has(number);
    // Values flow from the inputs, through shared memory, to the results.
    const rank = (/** @type {number} */ number) => {
      const { space, marks } = content.buffers[number];
      const isResult = marks || (accesses.get(number) || []).some(event => trace.writes(event));
      return (isUsed(number) ? 0 : 3) + (space === "shared" ? 1 : isResult ? 2 : 0);
    };
    this.cards = [...content.buffers.keys()]
      .filter(number => isUsed(number) || content.buffers[number].axes)
      .sort((one, other) => rank(one) - rank(other))
      .slice(0, MOST_BUFFERS)
      .map(number => new BufferCard(this.reader, number, accesses.get(number) || []));

    fill(part("buffers"), ...this.cards.map(card => card.element),
      this.cards.length === 0 && make("p.empty", "No buffer was touched."));
    this.fit();
  }

  /** Finds the largest squares with which all the buffers are in view. */
  fit() {
    const { reader } = this;
    const pane = part("buffers");
    const room = pane.offsetWidth - 24;
    const squares = this.cards.reduce((sum, { buffer, layers }) =>
      sum + Math.min(buffer.size, MOST_SQUARES / 2) * layers.length, 0);
    const area = 0.58 * room * pane.clientHeight;  // the rest goes to titles and gaps
    const estimate = clamp(Math.floor(Math.sqrt(area / squares)), LEAST_SIDE, MOST_SIDE);
    const usageOf = usageAt(reader);
    for (let side = estimate; side >= LEAST_SIDE; side = Math.floor(side * 0.85)) {
      for (const card of this.cards) {
        card.build(room, side, reader.place.showsNumbers);
        card.draw(usageOf(card.number));
      }
      this.explain();  // the legend takes room too
      if (this.cards.every(card => card.hasNumbers)) return;
      if (side === LEAST_SIDE || pane.scrollHeight <= pane.clientHeight) return;
    }
  }

  draw() {
    const { reader } = this;
    const { content, place } = reader;
    const pane = part("buffers");
    const key = JSON.stringify([place.launch, place.showsNumbers, pane.offsetWidth,
      content.buffers.map(buffer => buffer.shape)]);
    if (this.drawnFor !== key) this.build();
    this.drawnFor = key;

    const usageOf = usageAt(reader);
    for (const card of this.cards) card.draw(usageOf(card.number));
    part("numbers").hidden = !place.showsNumbers && this.cards.every(card => card.hasNumbers);
    part("numbers").setAttribute("aria-pressed", `${place.showsNumbers}`);
    this.explain();
    this.tellOfCell();
    const chosen = pane.querySelector(".board .chosen");
    if (chosen && place.cell !== this.revealed) reveal(pane, chosen);
    this.revealed = place.cell;
  }

  explain() {
    const { trace, place } = this.reader;
    const [first, second] = resultsAt(this.reader);
    const result = first && !second ? trace.nameOfCell(first, place.launch) : "its results";
    /** @param {string} marks @param {string} meaning */
    const ifSeen = (marks, meaning, sample = marks) =>
      part("buffers").querySelector(`.${marks}`) && legend(sample, meaning);
    fill(part("memory-legend"),
      legend("read", "read"),
      legend("write", "written"),
      ifSeen("now", "solid: in this step", "read.now"),
      ifSeen("outlined", `needed for ${result}`, "outlined.north.south.east.west"),
      ifSeen("by-block", "read by its block"),
      this.cards.some(card => card.buffer.space === "shared") &&
        make("span.legend", "shared memory is as of this step"),
      ifSeen("wrong", "wrong"),
      ifSeen("unwritten", "not written"),
      ifSeen("outside", "outside", "outside.faulty"));
  }

  tellOfCell() {
    const { reader } = this;
    const { trace, content, place, touches } = reader;
    const card = this.cards.find(({ number }) => place.cell && place.cell.buffer === number);
    if (!place.cell || !card) {
      fill(part("cell-title"), "Cell");
      fill(part("cell"), make("p.empty", "Choose a cell to see the threads that touch it."));
      return;
    }
    const { cell } = place;
    // Writes come first, since they are few and matter most.
    const groups = [...groupBy(touches, event => [trace.launch[event], trace.block[event],
      trace.thread[event], trace.deed[event], trace.lineOf(event).line].join()).values()]
      .sort(([one], [other]) => +trace.writes(other) - +trace.writes(one));
    const items = groups.slice(0, MOST_TOUCHES).map(({ 0: event, length }) => {
      const spot = trace.spotOf(event);
      const { kernel, number } = content.launches[spot.launch];
      return button(`touch ${event}`, () => reader.visit(spot, cell), trace.isBy(event, place),
        make(`i.square.${trace.writes(event) ? "write" : "read"}`),
        `${trace.nameOfThread(spot, place)} ${verbOf(trace, event)} it`,
        trace.lineOf(event).file >= 0 && `, line ${trace.lineOf(event).line}`,
        length > 1 && ` (${grouped(length)}×)`,
        spot.launch !== place.launch && kernel && `, in launch ${number + 1}`);
    });
    const more = groups.length - items.length;
    const isComplete = card.buffer.space === "shared" ? reader.coverage === "whole" :
      content.launches.every(launch => launch.wholeBlocks.length === product(launch.grid));

    const threads = new Set(touches.map(e => `${trace.block[e]} ${trace.thread[e]}`)).size;
    fill(part("cell-title"), "Cell ", make("code", trace.nameOfCell(cell, place.launch)),
      threads > 1 && make("span.note", ` ${plural(threads, "thread")}`));
    fill(part("cell"), make("p", ...this.stateOf(card, cell)), make("div.touches", ...items),
      more > 0 && make("p.note", `and ${grouped(more)} more`),
      groups.length === 0 && isComplete && make("p", "No thread touches it."),
      !isComplete && make("p.note", "Threads that were not recorded may touch it too."));
  }

  /** @param {BufferCard} card @param {Cell} cell @returns {Child[]} */
  stateOf(card, cell) {
    const { size, space, marks = "", expected } = card.buffer;
    const { index } = cell;
    if (index < 0 || index >= size) {
      return [make("b.bad", `It lies ${overrunOf(this.reader.trace, cell)}.`)];
    }
    const value = card.valueAt(index);
    const aim = expected && expected[index] !== null &&
      ` Expected: ${numeral(expected[index])}.`;
    const element = `Element ${grouped(index)} `;
    if (marks[index] === ".") return [element, make("b.bad", "is never written."), aim];
    if (this.reader.touches.some(event => this.reader.trace.has(event, FLAG.unwritten))) {
      return [element, make("b.bad", "is read before anything has written it."), aim];
    }
    if (value === null && !marks) return [element, "has no known value."];
    const held = make(marks[index] === "*" ? "b.bad" : "b", numeral(value === null ? NaN : value));
    return [element, space === "shared" ? "now holds " : "ends as ", held, ".", aim];
  }
}
