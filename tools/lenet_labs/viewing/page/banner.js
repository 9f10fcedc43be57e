// The head of the page: what was run, and what was found.

/** @param {Reader} reader */
function drawHeader(reader) {
  const { content } = reader;
  const hasErrors = content.findings.some(finding => finding.severity === "error");
  const ofProgram = hasErrors ? "✕ has errors" : "no fault found";
  const words = { pass: "✓ passes", fail: "✕ fails", "": ofProgram };
  fill(part("name"), content.name);
  fill(part("status"), words[content.status]);
  part("status").classList.add(hasErrors ? "bad" : content.status ? "good" : "note");
  fill(part("case"), content.case);
  fill(part("printed"), content.output);
  part("show-output").hidden = !content.output;

  fill(part("launch"), ...content.launches.map(({ kind, kernel, number, grid, block }) => {
    const name = kind === "stand-in" ? "the course's stand-in for another exercise" :
      `${kernel}<<<${sizesOf(grid)}, ${sizesOf(block)}>>>`;
    return new Option(kind === "host" ? "On the host" : `Launch ${number + 1}: ${name}`);
  }));
}

/** @param {Reader} reader */
function drawBanner(reader) {
  const { content, place, finding } = reader;
  /** @type {HTMLSelectElement} */ (part("launch")).selectedIndex = place.launch;
  part("banner").className = finding ? finding.severity : "calm";
  if (!finding) {
    const summary = content.status ? "The check passes." :
      "The simulator found no fault. It cannot tell whether the results are right.";
    const [printed, ...more] = content.output.trim().split("\n");
    fill(part("finding"),
      make("p", make("b", summary), " Choose a thread to see the cells that it reads and writes, " +
        "or a cell to see its threads. The arrow keys step through the code."),
      printed && make("p.note", "It printed: ", make("code", printed.slice(0, 200)),
        more.length > 0 && " … (see Output)"));
    return;
  }

  const mark = finding.severity === "error" ? "✕ " : "⚠ Warning: ";
  fill(part("finding"),
    make("h2", mark, ...prose(finding.summary)),
    finding.advice && make("p.advice", ...prose(finding.advice)),
    finding.details && make("p.note", ...prose(finding.details)));
  fill(part("ways"),
    content.findings.length > 1 && make("div.tabs", make("span.note", "Finding"),
      ...content.findings.map((_, number) => button(`finding ${number}`,
        () => reader.showFinding(number), number === place.finding, `${number + 1}`))),
    ...sideButtons(reader, finding));
}

/** @param {Reader} reader @param {Finding} finding */
function sideButtons(reader, finding) {
  const { trace, place, site, sides } = reader;
  return site.spots.map((spot, number) => {
    const side = finding.sides[number];
    const flag = sides.length > 0 ? SIDE_NAMES[number] : "✕";
    const name = isBlamed(finding) && make("span.flag", flag);
    const { line = 0 } = spot && spot.event !== undefined ? trace.lineOf(spot.event) : side || {};
    const where = line ? `, line ${line}` : "";
    if (!spot) return sides.length > 0 && make("p", name, ` a ${side.access || "call"}${where}`);
    const deed = site.role ? ` ${site.role}` : side && side.access && ` ${side.access}s`;
    const isHere = spot.launch === place.launch && spot.block === place.block &&
      spot.thread === place.thread;
    return button(`side ${number}`, () => reader.visit(spot, site.cell), isHere,
      name, ` ${trace.nameOfThread(spot)}`, deed, where);
  });
}
