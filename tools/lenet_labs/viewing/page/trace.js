// The run's events, and the questions that are asked of them. <sim/trace.hpp> has their fields.

const DEED = {
  read: 0, write: 1, atomic: 2, barrier: 3, warpCall: 4, line: 5, assign: 6, decide: 7, point: 8,
};
const FLAG = { outside: 1, unwritten: 2, alone: 8 };
const EVENT_BYTES = 32;
const HOST_LAUNCH = 0xFFFF;
const WARP_SIZE = 32;

/** @param {string} id Of an element whose text is compressed, then in base 64. */
async function unpack(id) {
  const text = atob(part(id).textContent || "");
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; ++i) bytes[i] = text.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** @param {Float64Array} values Sorted by site. @param {Uint16Array} sites Of each event. */
function inOrderOfEvents(values, sites) {
  const next = new Uint32Array(2 ** 16);  // for each site, the place of its next value
  for (const site of sites) ++next[site + 1];
  for (let site = 1; site < next.length; ++site) next[site] += next[site - 1];
  return values.map((_, event) => values[next[sites[event]]++]);
}

class Trace {
  /** @param {Content} content @param {Uint8Array} bytes As viewing/trace.py orders them. */
  constructor(content, bytes) {
    const count = bytes.length / EVENT_BYTES;
    /** @param {number} offset @param {number} width */
    const column = (offset, width) => {
      const joined = new Uint8Array(count * width);
      for (let byte = 0; byte < width; ++byte) {
        const start = (offset + byte) * count;
        for (let event = 0; event < count; ++event) {
          joined[event * width + byte] = bytes[start + event];
        }
      }
      return joined.buffer;
    };
    const host = content.launches.findIndex(launch => launch.kind === "host");

    this.content = content;
    this.cell = new Int32Array(column(8, 4));
    this.turn = new Uint32Array(column(12, 4));
    this.block = new Uint32Array(column(16, 4));
    this.thread = new Uint16Array(column(20, 2));
    this.launch = new Uint16Array(column(22, 2)).map(n => (n === HOST_LAUNCH ? host : n));
    this.site = new Uint16Array(column(24, 2));
    this.subject = new Uint16Array(column(26, 2));
    this.interval = new Uint16Array(column(28, 2));
    this.deed = new Uint8Array(column(30, 1));
    this.flags = new Uint8Array(column(31, 1));
    this.value = inOrderOfEvents(new Float64Array(bytes.buffer, 0, count), this.site);

    this.byLaunch = groupBy(this.deed.keys(), event => this.launch[event]);
    /** @type {Map<number, Map<number, EventId[]>>} */
    this.byBlock = new Map();
  }

  /** @param {EventId} event */
  isAccess(event) { return this.deed[event] <= DEED.atomic; }
  /** @param {EventId} event */
  reads(event) { return this.deed[event] === DEED.read || this.deed[event] === DEED.atomic; }
  /** @param {EventId} event */
  writes(event) { return this.deed[event] === DEED.write || this.deed[event] === DEED.atomic; }
  /** @param {EventId} event */
  sets(event) { return this.deed[event] === DEED.assign || this.deed[event] === DEED.point; }
  /** @param {EventId} event @param {number} flag */
  has(event, flag) { return (this.flags[event] & flag) !== 0; }
  /** @param {EventId} event */
  isFaulty(event) { return this.has(event, FLAG.outside | FLAG.unwritten); }
  /** @param {EventId} event */
  lineOf(event) { return this.content.lines[this.site[event]]; }
  /** @param {EventId} access */
  bufferOf(access) { return this.content.buffers[this.subject[access]]; }
  /** @param {EventId} access @returns {Cell} */
  cellOf(access) { return { buffer: this.subject[access], index: this.cell[access] }; }

  /** @param {EventId} event @returns {Spot} */
  spotOf(event) {
    const [launch, block, thread] = [this.launch[event], this.block[event], this.thread[event]];
    return { launch, block, thread, event };
  }

  /** @param {EventId} event @param {Thread} thread */
  isBy(event, { launch, block, thread }) {
    return this.thread[event] === thread && this.block[event] === block &&
      this.launch[event] === launch;
  }

  /** @param {EventId} event @param {Cell} cell */
  touches(event, { buffer, index }) {
    return this.cell[event] === index && this.subject[event] === buffer && this.isAccess(event);
  }

  /**
   * Whether it writes a cell that the check marks as wrong.
   * @param {EventId} event
   */
  writesWrong(event) {
    return this.writes(event) && (this.bufferOf(event).marks || "")[this.cell[event]] === "*";
  }

  /** @param {number} launch */
  ofLaunch(launch) { return this.byLaunch.get(launch) || []; }

  /** @param {number} launch */
  blocksOf(launch) {
    const blocks = this.byBlock.get(launch) || groupBy(this.ofLaunch(launch), e => this.block[e]);
    this.byBlock.set(launch, blocks);
    return blocks;
  }

  /** @param {Thread} thread */
  ofBlock({ launch, block }) { return this.blocksOf(launch).get(block) || []; }

  /** @param {Thread} one */
  ofThread(one) { return this.ofBlock(one).filter(event => this.thread[event] === one.thread); }

  /** @param {Thread} one */
  ofWarp(one) {
    return this.ofBlock(one).filter(event => warpOf(this.thread[event]) === warpOf(one.thread));
  }

  /**
   * Each block has its own shared memory.
   * @param {Cell} cell @param {Thread} seenFrom
   */
  ofCell(cell, seenFrom) {
    const isShared = this.content.buffers[cell.buffer].space === "shared";
    const lists = isShared ? [this.ofBlock(seenFrom)] : [...this.byLaunch.values()];
    return lists.flatMap(events => events.filter(event => this.touches(event, cell)));
  }

  /**
   * How much of a block was recorded.
   * @param {number} launch @param {number} block
   */
  coverage(launch, block) {
    if (this.content.launches[launch].wholeBlocks.includes(block)) return "whole";
    const [first] = this.blocksOf(launch).get(block) || [];
    return first === undefined || this.has(first, FLAG.alone) ? "writes" : "start";
  }

  /**
   * The name that the kernel knows it by.
   * @param {number} buffer @param {number} launch
   */
  nameOf(buffer, launch) {
    const { kind, arguments: given } = this.content.launches[launch];
    const pointer = given.find(argument => argument.buffer === buffer && argument.value === 0);
    return (kind === "kernel" && pointer && pointer.name) ||
      this.content.buffers[buffer].name || `buffer ${buffer + 1}`;
  }

  /** @param {Cell} cell @param {number} launch */
  nameOfCell({ buffer, index }, launch) {
    const { shape: extents, size } = this.content.buffers[buffer];
    const isInside = index >= 0 && index < size;
    return this.nameOf(buffer, launch) + subscripts(index, isInside ? extents : [size]);
  }

  /** @param {Thread} thread @param {Thread} [beside] Its block goes without saying. */
  nameOfThread({ launch, block, thread }, beside) {
    const { kind, grid, block: sizes } = this.content.launches[launch];
    if (kind === "host") return "the host";
    const isKnown = product(grid) === 1 || (beside && beside.block === block);
    const home = isKnown ? "" : ` of block ${coordinates(block, grid)}`;
    return `thread ${coordinates(thread, sizes)}${home}`;
  }
}

/** @param {number} thread */
function warpOf(thread) {
  return Math.floor(thread / WARP_SIZE);
}
