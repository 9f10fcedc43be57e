// The grid of blocks, and the threads of the chosen block.

const MOST_BLOCKS_ACROSS = 24;

class ThreadsPanel {
  /** @param {Reader} reader */
  constructor(reader) {
    this.reader = reader;
    this.drawnFor = "";
    /** @type {Board[]} */
    this.boards = [];
    /** @type {Map<number, string[]>} What each block of the launch did. */
    this.blockMarks = new Map();
  }

  build() {
    const { reader } = this;
    const { trace, launch, place } = reader;
    this.boards = [
      boardOfIndices("block", launch.grid, 6, block => reader.showThread({ block })),
      boardOfIndices("thread", launch.block, 32, thread => reader.showThread({ thread })),
    ];
    fill(part("blocks"), this.boards[0].element);
    fill(part("block"), this.boards[1].element);
    fill(part("grid-size"), sizesOf(launch.grid), product(launch.grid) > 1 ? " blocks" : " block");
    this.blockMarks = new Map([...trace.blocksOf(place.launch)].map(([block, events]) =>
      [block, conductOf(trace, events)]));
  }

  draw() {
    const { trace, launch, place, touches, sides } = this.reader;
    const key = `${place.launch} ${part("threads").clientWidth}`;
    if (this.drawnFor !== key) this.build();
    this.drawnFor = key;
    part("threads").classList.toggle("on-host", launch.kind === "host");

    const here = touches.filter(event => trace.launch[event] === place.launch);
    const touchesOfBlock = groupBy(here, event => trace.block[event]);
    const whole = new Set(launch.wholeBlocks);
    this.boards[0].show(place.block, block => ({
      marks: [
        ...this.blockMarks.get(block) || [],
        ...accessMarks(trace, touchesOfBlock.get(block)),
        whole.has(block) ? "" : "unrecorded",
        block === place.block ? "chosen" : "",
      ],
    }));

    const ofThread = groupBy(trace.ofBlock(place), event => trace.thread[event]);
    const touchesOfThread = groupBy(touchesOfBlock.get(place.block) || [], e => trace.thread[e]);
    this.boards[1].show(place.thread, thread => {
      const side = sides.findIndex(spot => spot && spot.launch === place.launch &&
        spot.block === place.block && spot.thread === thread);
      return {
        flag: SIDE_NAMES[side],
        marks: [
          ...conductOf(trace, ofThread.get(thread) || []),
          ...accessMarks(trace, touchesOfThread.get(thread)),
          whole.has(place.block) || ofThread.has(thread) ? "" : "unrecorded",
          side >= 0 ? "flagged" : "",
          side >= 0 && sides.some(spot => spot && spot.thread < thread) ? "from-below" : "",
          thread === place.thread ? "chosen" : "",
        ],
      };
    }, thread => warpOf(thread) === warpOf(place.thread) && thread < product(launch.block));

    fill(part("block-title"), `Block ${coordinates(place.block, launch.grid)}`);
    fill(part("block-size"), sizesOf(launch.block),
      product(launch.block) > 1 ? " threads" : " thread");
    fill(part("coverage"), ...prose(this.coverage()));
    fill(part("remark"), launch.remark);
    this.explain();
  }

  /** Only the marks that are in view. */
  explain() {
    const { trace, place } = this.reader;
    const cell = place.cell ? trace.nameOfCell(place.cell, place.launch) : "";
    /** @param {string} marks @param {string} meaning */
    const ifSeen = (marks, meaning) =>
      part("threads").querySelector(`.board .${marks}`) && legend(marks, meaning);
    fill(part("threads-legend"),
      ifSeen("read", `reads ${cell}`),
      ifSeen("write", `writes ${cell}`),
      ifSeen("faulty", "makes a faulty access"),
      ifSeen("wrong", "writes a wrong value"),
      ifSeen("busy", "touches memory"),
      part("block").querySelector(".square:not(.busy, .unrecorded)") &&
        legend("idle", "touches none"),
      ifSeen("unrecorded", "not recorded"),
      legend("outlined.north.south.east.west",
        `warp ${warpOf(place.thread)}: up to 32 threads`));
  }

  coverage() {
    const { content, launch, place, coverage } = this.reader;
    const [whole, all] = [launch.wholeBlocks.length, product(launch.grid)];
    if (whole === all) return "";
    const general = whole === 0 ? "Too large: no block is recorded whole." :
      `Too large: ${grouped(whole)} of ${plural(all, "block")} recorded.`;
    if (coverage === "whole") return general;
    if (coverage === "start") return `${general} Of this one, the page has only the start.`;
    const options = `--block ${coordinates(place.block, launch.grid).slice(1, -1)}` +
      (content.launches.length > 1 ? ` --launch ${launch.number + 1}` : "");
    return `${general} Of this one, the page has ${launch.hasAllWrites ? "only" : "at most"} ` +
      `its global writes. For the rest, run \`${content.command} view\` ` +
      `with \`${options}\`.`;
  }
}

/** @param {Triple} sizes */
function sizesOf([x, y, z]) {
  return (z > 1 ? [x, y, z] : y > 1 ? [x, y] : [x]).map(grouped).join(" × ");
}

/**
 * @param {"block" | "thread"} noun @param {Triple} sizes @param {number} mostRows
 * @param {(index: number) => void} choose
 */
function boardOfIndices(noun, sizes, mostRows, choose) {
  const [x, y, z] = sizes;
  const count = product(sizes);
  const wraps = y * z === 1 && x > 16;
  const across = noun === "block" ? MOST_BLOCKS_ACROSS : WARP_SIZE;
  const fold = noun === "block" || count <= 256 ? 16 : WARP_SIZE;
  const [rows, columns] = wraps ? [Math.ceil(x / fold), fold] : [y, x];
  const room = part("threads").clientWidth - 54;
  const side = clamp(Math.floor(Math.min(room / Math.min(columns, across), 200 / rows)),
    noun === "block" ? 8 : 6, 20);
  const planes = Math.max(Math.floor(room / (columns * side + 8)), 1) * (rows > 4 ? 1 : 3);
  return new Board({
    label: `${noun}s`, shape: [z, rows, columns], first: 0, end: count, layers: [""],
    square: [side, side], most: [planes, mostRows, across], wraps, choose,
    nameOf: index => `${noun} ${coordinates(index, sizes)}`,
    nameOfPlane: plane => `z=${plane}`,
  });
}

/** @param {Trace} trace @param {EventId[]} events */
function conductOf(trace, events) {
  return [
    events.some(event => trace.isAccess(event)) ? "busy" : "",
    events.some(event => trace.isFaulty(event)) ? "faulty" : "",
    events.some(event => trace.writesWrong(event)) ? "wrong" : "",
  ];
}

/** @param {Trace} trace @param {EventId[]} accesses */
function accessMarks(trace, accesses = []) {
  return [
    accesses.some(event => trace.reads(event)) ? "read" : "",
    accesses.some(event => trace.writes(event)) ? "write" : "",
  ];
}
