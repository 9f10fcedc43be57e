// The source, with what each line last did for the chosen thread or warp.

const KEYWORDS = "auto bool break case char const constexpr continue default dim3 do double else " +
  "extern false float for if int long return short size_t sizeof static struct switch template " +
  "true typename unsigned using void volatile while __\\w+ threadIdx blockIdx blockDim gridDim";
const TOKEN = new RegExp(
  "(//.*|/\\*[^]*?\\*/)|(\"(?:\\\\.|[^\"\\\\\\n])*\"|^[ \\t]*#\\w+|\\b\\d[\\w.]*)|" +
  `\\b(${KEYWORDS.replace(/ /g, "|")})\\b|\\w+|[^]`, "gm");

/**
 * An element for each line.
 * @param {string} text
 */
function highlight(text) {
  const lines = [make("code")];
  for (const [token, comment, literal, keyword] of text.trimEnd().matchAll(TOKEN)) {
    const kind = (comment && "comment") || (literal && "literal") || (keyword && "keyword");
    token.split("\n").forEach((piece, index) => {
      if (index > 0) lines.push(make("code"));
      lines[lines.length - 1].append(kind ? make(`span.${kind}`, piece) : piece);
    });
  }
  for (const line of lines) line.normalize();
  return lines;
}

class SourcePanel {
  /** @param {Reader} reader */
  constructor(reader) {
    this.reader = reader;
    this.file = -1;
    /** @type {{ row: HTMLElement, gutter: HTMLElement, note: HTMLElement }[]} */
    this.lines = [];
  }

  /** @param {number} file */
  build(file) {
    const { reader } = this;
    this.file = file;
    this.lines = highlight(reader.content.files[file].text).map((code, index) => {
      const [gutter, note] = [make("span.gutter"), make("span.notes")];
      const text = make("div.text", code, note);
      const row = make("div.line", gutter, make("span.number", `${index + 1}`), text);
      text.style.setProperty("--indent", `${Math.max((code.textContent || "").search(/\S/), 0)}`);
      row.onclick = () => this.goTo({ file, line: index + 1 });
      return { row, gutter, note };
    });
    fill(part("code"));
    for (const { row } of this.lines) part("code").append(row);
  }

  /**
   * To its next run, or else its first.
   * @param {SourceLine} line
   */
  goTo(line) {
    const { steps, place } = this.reader;
    const runs = [...steps.keys()].filter(step => isSameLine(steps[step], line));
    if (runs.length === 0 || `${getSelection()}`) return;  // the click may have selected text
    this.reader.move({ step: runs.find(step => step > place.step) || runs[0] });
  }

  draw() {
    const { reader } = this;
    const { content, place, step, steps, launch, finding } = reader;
    const file = [place.file, step ? step.file : -1, launch.file, 0].find(n => n >= 0) || 0;
    const isNew = file !== this.file;
    if (isNew) this.build(file);
    fill(part("files"), ...content.files.map(({ name }, number) =>
      button(`file ${number}`, () => reader.move({ file: number }), number === file, name)));

    const runs = groupBy(steps.keys(), n => (steps[n].file === file ? steps[n].line : 0));
    const sides = finding && isBlamed(finding) ? finding.sides : [];
    this.lines.forEach(({ row, gutter, note }, index) => {
      const here = { file, line: index + 1 };
      const all = runs.get(here.line) || [];
      const done = all.filter(number => number <= place.step).map(number => steps[number]);
      const blamed = [...sides.keys()].filter(side => isSameLine(sides[side], here));
      row.classList.toggle("run", all.length > 0);
      row.classList.toggle("current", Boolean(step && isSameLine(step, here)));
      row.classList.toggle("blamed", blamed.length > 0);
      row.classList.toggle("barrier", all.length > 0 && isBarrier(reader.trace, steps[all[0]]));
      const flag = sides.length > 1 ? blamed.map(side => SIDE_NAMES[side]).join("") : "✕";
      fill(gutter, blamed.length > 0 ? make("span.flag", flag) : all.length > 0 && "•");
      fill(note, ...this.outcomes(done).map(outcome => make("span.outcome", outcome)),
        isSameLine(launch, here) &&
          make("span.outcome", `grid ${sizesOf(launch.grid)}, block ${sizesOf(launch.block)}`));
    });
    this.scroll(isNew, [...runs.keys()].filter(Boolean));
  }

  /**
   * Of a line's last run, which is two steps for `if (…) return;` or a loop on one line.
   * @param {Step[]} done
   */
  outcomes(done) {
    const { trace } = this.reader;
    const turns = done.slice(-2).flatMap(step => step.turns);
    const outcomes = turns.map(turn => outcomeOf(trace, turn)).filter(Boolean);
    const byVariable = groupBy(outcomes, outcome => outcome.slice(0, outcome.indexOf("=") + 1));
    return [...byVariable.values()].flatMap(each => each.slice(-1));
  }

  /** @param {boolean} isNew @param {number[]} run The lines that the thread runs. */
  scroll(isNew, run) {
    const { site, place } = this.reader;
    const pane = part("code");
    const first = this.lines[Math.max(Math.min(...run) - 5, 0)];  // with the kernel's head
    if (isNew && first) pane.scrollTop = first.row.offsetTop;
    // A finding that no thread made, such as a bad copy, has only its line to show.
    const blamed = place.file >= 0 && !site.spots.some(Boolean) && pane.querySelector(".blamed");
    const row = blamed || pane.querySelector(".current") || pane.querySelector(".blamed");
    if (row) reveal(pane, row);
  }
}
