// Making elements and words. Text is only ever added as text, so a user's source cannot be markup.

/** @typedef {Node | string | false | null | undefined} Child */

/** @param {string} id */
function part(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {Element} parent @param {Child[]} children */
function fill(parent, ...children) {
  parent.replaceChildren(...children.flatMap(child => (child ? [child] : [])));
}

/** @param {string} name A tag and its classes, as in "p.note". @param {Child[]} children */
function make(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.className = classes.join(" ");
  fill(element, ...children);
  return element;
}

/** @param {string} tag @param {Record<string, string | number>} attributes */
function shape(tag, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.textContent = text;
  return element;
}

/**
 * @param {string} key By this, a button that is drawn again gets the focus back.
 * @param {() => void} action @param {boolean} isCurrent @param {Child[]} children
 */
function button(key, action, isCurrent, ...children) {
  const element = make("button", ...children);
  element.dataset.key = key;
  element.setAttribute("aria-current", `${isCurrent}`);
  element.onclick = action;
  return element;
}

/**
 * The simulator's sentences have `code` in backticks.
 * @param {string} text
 */
function prose(text) {
  return text.split("`").map((piece, index) => (index % 2 ? make("code", piece) : piece));
}

/**
 * A sample of a mark, with its meaning.
 * @param {string} marks @param {string} meaning
 */
function legend(marks, meaning, text = "") {
  return make("span.legend", make(`i.square.${marks}`, text), meaning);
}

/** @param {number} number */
function grouped(number) {
  return number.toLocaleString("en-US");
}

/** @param {number} count @param {string} noun */
function plural(count, noun) {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number | null} value */
function numeral(value) {
  if (value === null) return "?";
  return `${Number.isInteger(value) && Math.abs(value) < 1e15 ? value : +value.toPrecision(5)}`;
}

/**
 * In five characters, to fit a square.
 * @param {number} value
 */
function shortNumeral(value) {
  if (!Number.isFinite(value)) return `${value}`.replace("Infinity", "inf");
  const forms = Number.isInteger(value) ? [`${value}`] : [2, 1, 0].map(n => value.toFixed(n));
  const fitting = forms.find(form => form.length <= 5 && (+form !== 0 || value === 0));
  return fitting || value.toExponential(0).replace("+", "");
}

/** @param {number} value @param {number} least @param {number} most */
function clamp(value, least, most) {
  return Math.max(least, Math.min(value, most));
}

/** @param {number[]} extents */
function product(extents) {
  return extents.reduce((all, extent) => all * extent, 1);
}

/** @param {number} first @param {number} count */
function range(first, count) {
  return Array.from({ length: count }, (_, offset) => first + offset);
}

/** @template T, K @param {Iterable<T>} items @param {(item: T) => K} keyOf */
function groupBy(items, keyOf) {
  /** @type {Map<K, T[]>} */
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/**
 * Scrolls the pane alone, and only if it must.
 * @param {Element} pane @param {Element} element
 */
function reveal(pane, element) {
  const [outer, inner] = [pane.getBoundingClientRect(), element.getBoundingClientRect()];
  const margin = 24;
  if (inner.top < outer.top) pane.scrollTop -= outer.top - inner.top + margin;
  else if (inner.bottom > outer.bottom) pane.scrollTop += inner.bottom - outer.bottom + margin;
}

/**
 * Its first index is not limited, so a cell outside the shape has indices too.
 * @param {number} cell @param {number[]} extents
 */
function subscripts(cell, extents) {
  let [text, rest] = ["", cell];
  for (const extent of extents.slice(1).reverse()) {
    const above = Math.floor(rest / extent);
    text = `[${rest - above * extent}]${text}`;
    rest = above;
  }
  return `[${rest}]${text}`;
}

/** @param {number} number @param {Triple} sizes */
function coordinates(number, [width, height]) {
  const [row, plane] = [Math.floor(number / width), Math.floor(number / width / height)];
  return `(${number % width},${row % height},${plane})`;
}

/** @param {Triple} index @param {Triple} sizes */
function numberOf([x, y, z], [width, height]) {
  return (z * height + y) * width + x;
}
