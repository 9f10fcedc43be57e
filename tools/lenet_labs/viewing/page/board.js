// A grid of squares to choose from: a buffer's cells, a block's threads or a grid's blocks.
// One that is too large shows a window, which follows the chosen square.

const AXIS_NAMES = ["plane", "row", "column"];
const SHADES = 5;  // as in style.css
const RULER_SPACING = 20;  // pixels that a number on a ruler needs

class Board {
  /** @param {BoardPlan} plan */
  constructor(plan) {
    const [columns, rows = 1, ...outer] = [...plan.shape].reverse();
    this.plan = plan;
    this.columns = columns;
    this.rows = rows;
    this.outer = product(outer) > 1 ? outer.reverse() : [];

    // Squares outside the shape add planes, or rows where there is one plane.
    const [first, last] = [this.locate(plan.first), this.locate(plan.end - 1)];
    const spans = this.outer.length > 0 ? [[first[0], last[0]], [0, rows - 1]] :
      [[0, 0], [first[1], last[1]]];
    this.axes = [...spans, [0, columns - 1]].map(([from, to], axis) => {
      const count = to - from + 1;
      return { from, count, start: from, shown: Math.min(count, plan.most[axis]) };
    });

    /** @type {{ index: number, layer: number, element: HTMLElement }[]} */
    this.squares = [];
    /** @type {(index: number, layer: number) => Look} */
    this.look = () => ({ marks: [] });
    /** @type {(index: number) => boolean} */
    this.isOutlined = () => false;
    /** @type {number | undefined} */
    this.focus = undefined;

    this.pictures = make("div.pictures");
    this.sliders = this.axes.map((_, axis) => this.slider(axis));
    this.element = make("div.board", this.pictures, ...this.sliders.map(each => each.element));
    this.element.style.setProperty("--width", `${plan.square[0]}px`);
    this.element.style.setProperty("--height", `${plan.square[1]}px`);
    this.element.classList.toggle("tiny", plan.square[1] < 9);
    this.listen();
  }

  /** @param {number} index @returns {Triple} Its plane, row and column. */
  locate(index) {
    const row = Math.floor(index / this.columns);
    const plane = this.outer.length > 0 ? Math.floor(row / this.rows) : 0;
    return [plane, row - plane * this.rows, index - row * this.columns];
  }

  /** @param {number} index */
  holds(index) { return index >= this.plan.first && index < this.plan.end; }

  /**
   * @param {number | undefined} focus The window moves to it, if it is new and out of view.
   * @param {(index: number, layer: number) => Look} look
   * @param {(index: number) => boolean} isOutlined
   */
  show(focus, look, isOutlined = () => false) {
    let hasMoved = this.squares.length === 0;
    if (focus !== undefined && focus !== this.focus && this.holds(focus)) {
      this.locate(focus).forEach((position, number) => {
        const axis = this.axes[number];
        if (position >= axis.start && position < axis.start + axis.shown) return;
        // The planes of one sample or filter are used together, so they are shown together.
        const [group] = number === 0 ? this.outer.slice(1) : [];
        const start = position - (group <= axis.shown ? position % group : axis.shown >> 1);
        axis.start = clamp(start, axis.from, axis.from + axis.count - axis.shown);
        hasMoved = true;
      });
    }
    Object.assign(this, { focus, look, isOutlined });
    if (hasMoved) this.build();
    this.paint();
  }

  paint() {
    for (const { index, layer, element } of this.squares) {
      const { marks, text = "", shade, flag } = this.look(index, layer);
      const grey = shade === undefined ? "" : `shade-${Math.round(shade * (SHADES - 1))}`;
      const classes = ["square", grey, ...marks, ...this.edgesOf(index)].join(" ");
      if (element.className !== classes) element.className = classes;
      if (flag) fill(element, make("span.flag", flag));
      else if (element.textContent !== text) element.textContent = text;
    }
  }

  /**
   * Neighbours share one outline.
   * @param {number} index
   */
  edgesOf(index) {
    if (!this.isOutlined(index)) return [];
    const [, row, column] = this.locate(index);
    const isOpen = {
      north: row > 0 && this.isOutlined(index - this.columns),
      south: row < this.rows - 1 && this.isOutlined(index + this.columns),
      west: column > 0 && this.isOutlined(index - 1),
      east: column < this.columns - 1 && this.isOutlined(index + 1),
    };
    return ["outlined", ...Object.entries(isOpen).flatMap(([edge, open]) => (open ? [] : [edge]))];
  }

  build() {
    const [planes] = this.axes;
    this.squares = [];
    fill(this.pictures, ...this.plan.layers.map((caption, layer) => make("div.layer",
      caption && make("div.caption", caption),
      make("div.planes", ...range(planes.start, planes.shown).map(n => this.plane(n, layer))))));
    for (const slider of this.sliders) slider.update();
  }

  /** @param {number} plane @param {number} layer */
  plane(plane, layer) {
    const [, rows, columns] = this.axes;
    const [width, height] = this.plan.square;
    /** @param {number} position @param {number} pixels @param {number} spacing */
    const isNumbered = (position, pixels, spacing) =>
      position % Math.max(2 ** Math.ceil(Math.log2(spacing / pixels)), 1) === 0;
    const name = this.outer.length > 0 && this.plan.nameOfPlane(plane);
    const hasRulers = !name || (rows.count > 1 && this.axes[0].shown * rows.shown <= 16);
    const grid = make(hasRulers ? "div.grid.ruled" : "div.grid");
    grid.style.setProperty("--columns", `${columns.shown}`);

    if (hasRulers) {
      grid.append(make("span.corner", name), ...range(columns.start, columns.shown).map(column =>
        make("span.above", isNumbered(column, width, RULER_SPACING) && `${column}`)));
    }
    for (const row of range(rows.start, rows.shown)) {
      const number = this.plan.wraps ? row * this.columns : row;
      const hasNumber = this.axes[1].count > 1 && isNumbered(row, height, RULER_SPACING / 1.5);
      if (hasRulers) grid.append(make("span.beside", hasNumber && `${number}`));
      for (const column of range(columns.start, columns.shown)) {
        const index = (plane * this.rows + row) * this.columns + column;
        const element = grid.appendChild(make("i"));
        if (!this.holds(index)) continue;
        element.dataset.index = `${index}`;
        this.squares.push({ index, layer, element });
      }
    }
    return make("div.plane", !hasRulers && name && make("div.caption", name), grid);
  }

  /** @param {number} number Of an axis. */
  slider(number) {
    const axis = this.axes[number];
    const input = Object.assign(document.createElement("input"),
      { type: "range", min: axis.from, max: axis.from + axis.count - axis.shown });
    const text = make("span");
    const element = make("label.window", text, input);
    element.hidden = axis.shown === axis.count;
    input.oninput = () => {
      axis.start = input.valueAsNumber;
      this.build();
      this.paint();
    };
    const update = () => {
      input.valueAsNumber = axis.start;
      const [first, last] = [axis.start, axis.start + axis.shown - 1].map(grouped);
      const span = axis.shown > 1 ? `s ${first}–${last}` : ` ${first}`;
      text.textContent = `${AXIS_NAMES[number]}${span} of ${grouped(axis.count)}`;
    };
    return { element, update };
  }

  listen() {
    const { pictures, plan } = this;
    pictures.tabIndex = 0;
    pictures.dataset.key = plan.label;
    pictures.setAttribute("role", "application");
    pictures.setAttribute("aria-label", `${plan.label}: choose with the arrow keys`);
    // The arrow keys go on stepping after a click. They choose squares only after Tab.
    pictures.onmousedown = click => {
      click.preventDefault();
      if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    };
    pictures.onclick = ({ target }) => {
      const { index } = /** @type {HTMLElement} */ (target).dataset;
      if (index) plan.choose(+index);
    };
    pictures.onmouseover = ({ target }) => {
      const square = /** @type {HTMLElement} */ (target);
      if (square.dataset.index) square.title = plan.nameOf(+square.dataset.index);
    };
    pictures.onkeydown = press => {
      const plane = this.rows * this.columns;
      /** @type {Record<string, number | undefined>} */
      const strides = {
        Enter: 0, ArrowLeft: -1, ArrowRight: 1, ArrowUp: -this.columns, ArrowDown: this.columns,
        PageUp: -plane, PageDown: plane,
      };
      const stride = strides[press.key];
      if (stride === undefined || press.altKey) return;
      press.preventDefault();
      const next = this.focus === undefined ? 0 : this.focus + stride;
      if (this.holds(next)) plan.choose(next);
    };
  }
}
