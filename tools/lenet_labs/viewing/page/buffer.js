// One buffer's card: its cells in their shape, with what the chosen thread did to them.

const NUMBER_SQUARE = /** @type {[number, number]} */ ([37, 18]);
const MOST_SQUARES = 2600;  // in one picture
const MOST_ROWS_OUTSIDE = 4;
const HEIGHT_OF_PLANES = 175;  // pixels; further planes are reached with a slider

class BufferCard {
  /**
   * @param {Reader} reader @param {number} number
   * @param {EventId[]} accesses All that the launch made to it.
   */
  constructor(reader, number, accesses) {
    const { trace, launch } = reader;
    this.reader = reader;
    this.number = number;
    this.buffer = reader.content.buffers[number];
    this.overruns = accesses.filter(event => trace.has(event, FLAG.outside));
    this.landings = new Set(this.overruns.map(event => trace.cell[event]));

    const { input, obtained, expected } = this.buffer;
    const known = obtained || launch.contents[number] || input;
    /** @type {Map<number, number>} For a buffer that was too large to keep, or is shared. */
    this.seen = known ? new Map() : valuesSeen(trace, accesses);
    this.layers = [
      ...input && obtained ? [{ caption: "before", values: input }] : [],
      { caption: expected || (input && obtained) ? "obtained" : "", values: known },
      ...expected ? [{ caption: "expected", values: expected }] : [],
    ];
    this.scale = [...expected || known || this.seen.values()]
      .reduce((/** @type {number} */ most, value) => Math.max(most, Math.abs(value || 0)), 1e-30);

    this.hasNumbers = false;
    this.summary = make("p.summary");
    this.element = make("article.buffer");
    this.element.dataset.name = this.name;
    /** @type {Board | undefined} */
    this.board = undefined;
  }

  get name() { return this.reader.trace.nameOf(this.number, this.reader.place.launch); }

  /** @param {number} room The panel's width. @param {number} side For squares without numbers. */
  build(room, side, wantsNumbers = false) {
    const { reader, buffer, number } = this;
    const share = room / this.layers.length - 30;  // less a ruler
    const across = Math.floor(share / NUMBER_SQUARE[0]);
    const wraps = buffer.shape.length === 1;
    const fitsNumbers = wraps ? buffer.size <= 8 * across :
      buffer.size <= 130 && buffer.shape[buffer.shape.length - 1] <= across;
    this.hasNumbers = wantsNumbers || fitsNumbers;

    const isHuge = buffer.size > 4 * MOST_SQUARES;
    const square = this.hasNumbers ? NUMBER_SQUARE : /** @type {[number, number]} */ ([side, side]);
    const mostColumns = Math.max(Math.min(Math.floor(share / square[0]), isHuge ? 32 : 64), 2);
    const fold = Math.min(2 ** Math.floor(Math.log2(mostColumns)), WARP_SIZE, buffer.size || 1);
    const extents = wraps ? [Math.ceil(buffer.size / fold), fold] : buffer.shape;
    const [rows, columns] = extents.slice(-2);
    const isList = wraps && buffer.size > MOST_SQUARES;
    const mostRows = this.hasNumbers || isList ? 12 : isHuge ? 20 : 40;

    // An overrun that lands near the buffer is drawn where it lands.
    const reach = Math.max(MOST_ROWS_OUTSIDE, Math.min(rows, 8)) * columns;
    const near = [...this.landings].filter(index => index >= -reach && index < buffer.size + reach);
    this.board = new Board({
      label: `cells of ${this.name}`, shape: extents, square, wraps,
      first: Math.min(0, ...near), end: Math.max(buffer.size, ...near.map(index => index + 1)),
      layers: this.layers.map(layer => layer.caption),
      most: [planesInView(extents, square, share), mostRows, mostColumns],
      choose: index => reader.showCell({ buffer: number, index }),
      nameOf: index => reader.trace.nameOfCell({ buffer: number, index }, reader.place.launch),
      nameOfPlane: plane => subscripts(plane, extents.slice(0, -2)),
    });
    this.element.classList.toggle("can-stack", product(extents.slice(0, -2)) === 2);
    fill(this.element, this.heading(), this.board.element, this.summary);
  }

  heading() {
    const { buffer, name } = this;
    const extents = buffer.shape.map(grouped).join(" × ");
    const axes = buffer.axes && buffer.axes.length > 2 && ` (${buffer.axes.join(", ")})`;
    const hasAlias = buffer.name !== "" && buffer.name !== name;
    return make("h3", make("code", name),
      hasAlias && make("span.note", "points to ", make("code", buffer.name)),
      !["global", ""].includes(buffer.space) && make("span.tag", buffer.space),
      buffer.isGuess ? this.shapeField() : make("span.note", extents, axes));
  }

  shapeField() {
    const { buffer, reader } = this;
    const input = document.createElement("input");
    input.value = buffer.shape.join(" × ");
    input.style.width = `${Math.max(input.value.length, 6) + 1}ch`;
    input.dataset.key = `shape of ${this.number}`;
    input.title = `It holds ${plural(buffer.size, buffer.type)}. ` +
      "Type the length of a row, or a shape such as 3 x 28 x 28, and press Enter.";
    input.onchange = () => {
      const typed = (input.value.replace(/(\d),(\d{3})/g, "$1$2").match(/\d+/g) || []).map(Number);
      const inner = typed.length > 1 ? typed.slice(1) : typed;
      const fits = typed.length > 0 && !typed.includes(0) && product(inner) <= buffer.size;
      input.setAttribute("aria-invalid", `${!fits}`);
      if (!fits) return;
      const outer = Math.ceil(buffer.size / product(inner));
      buffer.shape = outer === 1 && inner.length === 1 ? inner : [outer, ...inner];
      reader.move({});
    };
    return make("label.note", "guessed shape ", input);
  }

  /** @param {Usage} usage */
  draw(usage) {
    const { reader: { trace, place }, buffer, board } = this;
    if (!board) return;
    if (buffer.space === "shared") this.seen = valuesSeen(trace, usage.sharedWrites);
    const chosen = place.cell && place.cell.buffer === this.number ? place.cell.index : undefined;
    const [focus] = [chosen, ...usage.now.keys(), ...usage.needed, ...usage.own.keys()]
      .filter(index => index !== undefined);

    board.show(focus, (index, layer) => {
      const { caption } = this.layers[layer];
      const look = this.lookOfValue(index, layer);
      if (index === chosen) look.marks.push("chosen");
      if (caption === "expected") return look;
      if (usage.unwritten.has(index)) look.marks.push("unwritten");
      const accesses = usage.now.get(index) || usage.own.get(index);
      if (accesses) look.marks.push(...accessMarks(trace, accesses));
      else if (usage.readByBlock.has(index)) look.marks.push("by-block");
      if (usage.now.has(index)) look.marks.push("now");
      return look;
    }, index => usage.needed.has(index));
    fill(this.summary, ...this.sentences(usage).map(words => words && make("span", words)));
  }

  /** @param {number} index @param {number} layer */
  valueAt(index, layer = this.layers.findIndex(each => each.caption !== "before")) {
    const { values } = this.layers[layer];
    const value = values ? values[index] : this.seen.get(index);
    return value === undefined ? null : value;
  }

  /** @param {number} index @param {number} layer @returns {Look} */
  lookOfValue(index, layer) {
    const { caption, values } = this.layers[layer];
    if (index < 0 || index >= this.buffer.size) {
      const isHit = this.landings.has(index) && caption !== "expected";
      return { marks: isHit ? ["outside", "faulty"] : ["outside"] };
    }
    const mark = values === this.buffer.obtained ? (this.buffer.marks || "")[index] : "";
    if (mark === ".") return { marks: ["unwritten"] };
    const value = this.valueAt(index, layer);
    const marks = mark === "*" ? ["wrong"] : [];
    if (value === null) return { marks, text: this.hasNumbers && mark ? "NaN" : "" };
    if (this.hasNumbers) return { marks, text: shortNumeral(value) };
    return { marks, shade: clamp((1 + value / this.scale) / 2 || 0, 0, 1) };
  }

  /**
   * What the marks show, in words.
   * @param {Usage} usage @returns {Child[]}
   */
  sentences({ own, needed, missed, strays }) {
    const { trace, place } = this.reader;
    const count = (/** @type {(event: EventId) => boolean} */ fits) =>
      [...own.values()].filter(accesses => accesses.some(fits)).length;
    const [reads, writes] = [count(event => trace.reads(event)), count(e => trace.writes(e))];
    const marks = this.buffer.marks || "";
    const [wrong, unwritten] = ["*", "."].map(mark => marks.split(mark).length - 1);
    const bad = (/** @type {string} */ text) => make("b.bad", text);
    const extra = new Set(strays.map(event => trace.cell[event])).size;
    const deeds = [reads && `reads ${grouped(reads)}`, writes && `writes ${grouped(writes)}`];
    return [
      own.size > 0 && `${place.byWarp ? "warp" : "thread"} ${deeds.filter(Boolean).join(", ")}`,
      needed.size > 0 && missed === 0 && `${grouped(needed.size)} needed`,
      missed > 0 && bad(`misses ${grouped(missed)} needed`),
      strays.length > 0 && this.link(strays[0], `${grouped(extra)} not needed`),
      wrong > 0 && bad(`${grouped(wrong)} wrong`),
      unwritten > 0 && bad(`${grouped(unwritten)} never written`),
      this.overruns.length > 0 && this.link(this.overruns[0], this.overrunsInWords()),
    ];
  }

  overrunsInWords() {
    const cells = [...this.landings].sort((one, other) => one - other);
    const ends = [...new Set([cells[0], cells[cells.length - 1]])].map(index => `[${index}]`);
    return `✕ ${plural(cells.length, "cell")} outside: ${ends.join(" to ")}`;
  }

  /** @param {EventId} access @param {string} text */
  link(access, text) {
    const { reader } = this;
    const visit = () => reader.visit(reader.trace.spotOf(access), reader.trace.cellOf(access));
    const link = button(`${this.number} ${text}`, visit, false, make("b.bad", text));
    link.title = "Go to the first such access";
    return link;
  }
}

/**
 * With four axes, a row holds whole samples or filters.
 * @param {number[]} extents @param {[number, number]} square @param {number} room In pixels.
 */
function planesInView(extents, [width, height], room) {
  const [columns, rows, group, groups] = [...extents].reverse();
  const across = Math.max(Math.floor(room / Math.max(columns * width + 8, 44)), 1);
  if (groups > 1 && group <= across) return across - across % group;
  return across * Math.max(Math.floor(HEIGHT_OF_PLANES / (rows * height + 14)), 1);
}

/**
 * The last that each cell was seen to hold.
 * @param {Trace} trace @param {EventId[]} accesses
 */
function valuesSeen(trace, accesses) {
  const known = accesses.filter(event => !trace.isFaulty(event));
  return new Map(known.map(event => [trace.cell[event], trace.value[event]]));
}
