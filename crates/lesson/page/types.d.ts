// The page's data. `crates/lesson/src/page.rs` writes `Config`, and `crates/lesson-wasm` the responses.

interface Strategy {
  name: string;
  idea: string;
  timeBound: string | null;
  spaceBound: string | null;
  hasCandidates: boolean;
  source: { text: string; label: string | null }[];
}

interface Config {
  strategies: Strategy[];
  defaultRace: [string, string];
  reference: string;
}

/** A square is its index in row-major order. */
interface Puzzle {
  size: number;
  placed: number[];
  blocked: number[];
}

interface Search {
  solver: string;
  puzzle: Puzzle;
  stopsAtFirst: boolean;
}

/** `work` is the number of queens placed so far. */
interface Frame {
  work: number;
  solutionCount: number;
  label: string | null;
  sentence: string;
  tone: "neutral" | "failure" | "success";
  state: string;
  queens: string[];
  svg: string;
}

interface FrameWindow {
  start: number;
  stride: number;
  count: number;
}

interface Summary {
  status: "running" | "finished" | "timedOut" | "declined";
  frame: Frame;
  candidateWork: number | null;
  workPerSecond: number;
  stepCount: number;
  solutions: { work: number; columns: number[] }[];
  tree: { work: number; depth: number }[];
  treeDepth: number;
}

interface Timing {
  seconds: number;
  work: number | null;
}

interface BoardRequest {
  puzzle: Puzzle;
  columns?: number[];
  counts?: number[];
  attempt?: number;
  isNumbered?: boolean;
}

interface BoardResponse {
  svg: string;
  conflict: string | null;
  error?: string;
}

type Side = "left" | "right";

/** Everything that a link holds. */
interface PageState {
  puzzle: Puzzle;
  /** Strategy names. `right` may be "none". */
  strategies: Record<Side, string>;
  goal: string;
  speed: string;
  /** The queens that each side has placed; `Infinity` at the end of the race. */
  work: number;
  /** The steps taken since the last of those queens. */
  step: number;
  /** The page of each list of solutions, from 1; 0 follows the latest. */
  pages: Record<Side, number>;
  tool: string;
  /** The strategy that finishes the puzzle, and whether its solution is shown. */
  finisher: string;
  isCompleted: boolean;
}

interface Speed {
  id: string;
  rate: number;
  unit: "step" | "queen";
}

interface Series {
  name: string;
  colour: string;
  dashes: string;
  points: { size: number; value: number }[];
}
