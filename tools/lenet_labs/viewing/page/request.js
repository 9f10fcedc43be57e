// A warp's request: which sectors of global memory, or which banks of shared memory, it needs.
// The counts are those of checks/profiler.cpp.

const SECTOR_BYTES = 32;
const BANKS = 32;
const BANK_BYTES = 4;
const PICTURE = { width: 480, height: 66, laneY: 17, boxY: 42, boxHeight: 12 };

/** @typedef {{ boxes: SVGElement[], xOf: (event: EventId) => number, verdict: Child[] }} Target */

/** @param {Reader} reader */
function drawRequest(reader) {
  const { trace, place, steps, launch } = reader;
  const requestsOf = (/** @type {Step} */ step) =>
    step.turns.map(turn => turn[0]).filter(e => trace.isAccess(e) && trace.turn[e] > 0);
  let number = launch.kind === "host" ? -1 : place.step;
  while (number >= 0 && !(steps[number] && requestsOf(steps[number]).length > 0)) --number;
  if (number < 0) {
    fill(part("requests"));
    fill(part("request"), make("p.empty", launch.kind === "host" ? "The host has no warps." :
      "The threads of a warp read or write together, as one request. " +
      "Step to a line that touches memory to see one."));
    return;
  }

  const leaders = requestsOf(steps[number]);
  const ofCell = leaders.findIndex(e => place.cell && trace.subject[e] === place.cell.buffer);
  const ofFault = leaders.findIndex(event => trace.isFaulty(event));
  const chosen = [place.request, ofFault, ofCell, 0].find(request => request >= 0) || 0;
  const leader = leaders[chosen];
  const events = trace.ofBlock(place).filter(event => trace.turn[event] === trace.turn[leader]);
  const nameOf = (/** @type {EventId} */ event) =>
    (leaders.filter(other => trace.subject[other] === trace.subject[event]).length > 1 ?
      trace.nameOfCell(trace.cellOf(event), place.launch) :
      trace.nameOf(trace.subject[event], place.launch));
  fill(part("requests"), make("span.note", `line ${steps[number].line}`),
    ...leaders.map((event, request) =>
      button(`request ${request}`, () => reader.move({ request }), request === chosen,
        `${["read", "write", "update"][trace.deed[event]]} `,
        make("code", nameOf(event)))));

  const target = (trace.bufferOf(leader).space === "shared" ? banksOf : sectorsOf)(trace, events);
  fill(part("request"), pictureOf(reader, events, target), make("p", ...target.verdict));
}

/**
 * The lanes above, each joined to where it goes.
 * @param {Reader} reader @param {EventId[]} events @param {Target} target
 */
function pictureOf({ trace, place }, events, { boxes, xOf }) {
  const { width, height, laneY, boxY } = PICTURE;
  const picture = shape("svg", { viewBox: `0 0 ${width} ${height}`, "aria-hidden": "true" });
  picture.classList.add(trace.writes(events[0]) ? "writing" : "reading");
  const ofLane = groupBy(events, event => trace.thread[event] % WARP_SIZE);
  for (const lane of range(0, WARP_SIZE)) {
    const x = (lane + 0.5) * width / WARP_SIZE;
    const [event] = ofLane.get(lane) || [];
    const isOwn = lane === place.thread % WARP_SIZE;
    const look = `${event === undefined ? "idle" : "active"} ${isOwn ? "own" : ""}`;
    if (event !== undefined) {
      const [end, middle] = [xOf(event), (laneY + boxY) / 2];
      const d = `M${x},${laneY} C${x},${middle} ${end},${middle} ${end},${boxY}`;
      picture.append(shape("path", { d, class: look }));
    }
    picture.append(shape("circle", { cx: x, cy: laneY, r: isOwn ? 4.5 : 3.2, class: look }));
    if (isOwn) {
      const label = { x: clamp(x, 18, width - 20), y: 9, class: "own" };
      picture.append(shape("text", label, `lane ${lane}`));
    }
  }
  picture.append(...boxes);
  return picture;
}

/**
 * The sectors or words that an access covers.
 * @param {Trace} trace @param {EventId} event @param {number} unitBytes
 */
function unitsOf(trace, event, unitBytes) {
  const { bytes } = trace.bufferOf(event);
  const first = Math.floor(trace.cell[event] * bytes / unitBytes);
  return range(first, Math.ceil((trace.cell[event] + 1) * bytes / unitBytes) - first);
}

/** @param {Trace} trace @param {EventId[]} events @returns {Target} */
function sectorsOf(trace, events) {
  const { bytes } = trace.bufferOf(events[0]);
  const sectors = [...new Set(events.flatMap(event => unitsOf(trace, event, SECTOR_BYTES)))]
    .sort((one, other) => one - other);
  const pitch = Math.min(PICTURE.width / sectors.length, 120);
  const span = pitch * 0.88;
  const left = (/** @type {number} */ place) =>
    (PICTURE.width - pitch * sectors.length) / 2 + (place + 0.06) * pitch;
  const cellWidth = span * Math.min(bytes / SECTOR_BYTES, 1);
  const xOfCell = (/** @type {number} */ cell) => {
    const sector = Math.floor(cell * bytes / SECTOR_BYTES);
    return left(sectors.indexOf(sector)) + span * (cell * bytes / SECTOR_BYTES - sector);
  };

  const cells = new Set(events.map(event => trace.cell[event]));
  const { boxY: y, boxHeight: height } = PICTURE;
  const boxes = [
    ...[...cells].map(cell =>
      shape("rect", { x: xOfCell(cell), y, width: cellWidth, height, class: "used" })),
    ...sectors.flatMap((sector, place) => [
      shape("rect", { x: left(place), y, width: span, height, rx: 2, class: "box" }),
      shape("text", { x: left(place) + span / 2, y: y + height + 10 },
        pitch >= 60 ? `sector ${sector}` : pitch >= 30 ? `${sector}` : ""),
    ]),
  ];
  const lanes = new Set(events.map(event => trace.thread[event])).size;
  const verdict = [
    make("b", `${plural(lanes, "lane")}, ${plural(sectors.length, "sector")}: `),
    `${grouped(sectors.length * SECTOR_BYTES)} bytes move, and ${cells.size * bytes} are used. `,
    make("span.note", "A lane is one of the warp's threads. A sector is 32 bytes, moved whole."),
  ];
  return { boxes, verdict, xOf: event => xOfCell(trace.cell[event]) + cellWidth / 2 };
}

/** @param {Trace} trace @param {EventId[]} events @returns {Target} */
function banksOf(trace, events) {
  const bankOf = (/** @type {number} */ word) => (word % BANKS + BANKS) % BANKS;
  const words = new Set(events.flatMap(event => unitsOf(trace, event, BANK_BYTES)));
  const ofBank = groupBy(words, bankOf);
  const passes = Math.max(...[...ofBank.values()].map(each => each.length));
  const leastPasses = Math.ceil(words.size / BANKS);

  const pitch = PICTURE.width / BANKS;
  const { boxY: y, boxHeight: height } = PICTURE;
  const boxes = range(0, BANKS).flatMap(bank => {
    const { length } = ofBank.get(bank) || [];
    const [x, middle] = [bank * pitch + 1, (bank + 0.5) * pitch];
    const look = length > leastPasses ? "conflict" : length > 0 ? "used" : "box";
    return [
      shape("rect", { x, y, width: pitch - 2, height, rx: 2, class: look }),
      shape("text", { x: middle, y: y + 9, class: "count" }, length > 1 ? `${length}` : ""),
      shape("text", { x: middle, y: y + height + 10 }, bank % 4 === 0 ? `${bank}` : ""),
    ];
  });
  const verdict = [
    passes > leastPasses ?
      make("b.bad", `Bank conflict: ${passes} words in one bank take ${passes} passes. `) :
      make("b", `${plural(words.size, "word")} in ${plural(ofBank.size, "bank")}: no conflict. `),
    make("span.note", "A lane is one of the warp's threads. Word i of shared memory is in " +
      "bank i % 32, which serves one word at a time."),
  ];
  const xOf = (/** @type {EventId} */ event) =>
    (bankOf(unitsOf(trace, event, BANK_BYTES)[0]) + 0.5) * pitch;
  return { boxes, verdict, xOf };
}
