// What viewing/content.py writes, and what the scripts hand to each other. Only tsc reads this.

type Triple = [number, number, number];
type Values = (number | null)[];  // null is no finite number, or nothing written

interface SourceLine {
  file: number;  // a place in `files`, or -1
  line: number;
}

interface Launch extends SourceLine {
  number: number;  // in the run, which may have more launches than the page
  kind: "kernel" | "stand-in" | "host";
  kernel: string;
  grid: Triple;
  block: Triple;
  arguments: { name: string; value: number | null; buffer?: number }[];
  remark: string;
  wholeBlocks: number[];
  hasAllWrites: boolean;
  contents: Record<number, Values | undefined>;  // of the buffers, once it has run
}

interface DataBuffer {
  name: string;
  space: "global" | "shared" | "constant" | "host" | "";
  type: string;
  bytes: number;  // of one cell
  size: number;
  shape: number[];
  isGuess?: boolean;
  // The rest is only for an exercise's matrices: see checking/verdict.py.
  axes?: string[];
  input?: Values;
  expected?: Values;
  obtained?: Values;
  marks?: string;
  needs?: Record<string, number[] | undefined>[] | null;
}

// A finding has one side, and a race two.
interface Side extends SourceLine {
  access: string;
  block: Triple | null;
  thread: Triple | null;
}

interface Finding {
  kind: string;
  severity: "error" | "warning";
  summary: string;
  details: string;
  advice: string;
  buffer: string;
  cell: number | null;
  launch: number | null;
  sides: Side[];
}

interface Content {
  name: string;
  command: string;
  case: string;
  status: "pass" | "fail" | "";
  launches: Launch[];
  buffers: DataBuffer[];
  lines: SourceLine[];
  variables: string[];
  findings: Finding[];
  chosen: { launch: number; number: number } | null;  // the first block of --block
  output: string;
  files: { name: string; text: string }[];
  live: { file: string; version: string } | null;
}

interface Cell {
  buffer: number;
  index: number;
}

interface Thread {
  launch: number;  // a place in `launches`
  block: number;
  thread: number;
}

// An event is known by its place in the trace's columns.
type EventId = number;

// A thread, and the event of its that is meant, if that was recorded.
interface Spot extends Thread {
  event?: EventId;
}

// One statement, as a thread or a warp runs it.
interface Step extends SourceLine {
  turns: EventId[][];  // in order; each has an event for every lane that takes part
}

// Where the reader is. All that is drawn follows from it.
interface Place extends Thread {
  finding: number;
  step: number;
  byWarp: boolean;
  cell: Cell | null;
  request: number;  // which of the step's, or -1 for the most telling
  file: number;  // or -1 for the step's
  showsNumbers: boolean;
}

// What a board draws in one square.
interface Look {
  marks: string[];  // CSS classes
  text?: string;
  flag?: string;  // names a side of a race
  shade?: number;  // from 0 to 1
}

interface BoardPlan {
  label: string;
  shape: number[];
  first: number;  // this and `end` can lie outside the shape
  end: number;
  layers: string[];  // the captions of pictures that lie side by side
  square: [number, number];  // width and height, in pixels
  most: Triple;  // planes, rows and columns in view
  wraps?: boolean;  // it has one axis, which is folded into rows
  nameOf: (index: number) => string;
  nameOfPlane: (plane: number) => string;
  choose: (index: number) => void;
}

// TypeScript 4.8 does not know it.
declare class DecompressionStream extends TransformStream<Uint8Array, Uint8Array> {
  constructor(format: "deflate");
}
