// The search tree of a pane, grown up to the current step.
/* global formatCount */
/* exported drawTree */

/**
 * The search is below a node from `work` until `endWork`. `x` and `y` run from 0 to 1.
 * @typedef {{parent: TreeNode | null, depth: number, work: number, endWork: number, solutionWork: number,
 *   x: number, y: number, isLeaf: boolean}} TreeNode
 */

/** The fan of brute force has at most this many lines. */
const MAX_FAN_LINE_COUNT = 240;
const TREE_MARGIN = 7;
/** @type {WeakMap<Summary, TreeNode[]>} */
const treeLayouts = new WeakMap();

/** Leaves are evenly spaced, and a parent is centred over its children. @type {(summary: Summary, size: number) => TreeNode[]} */
function layOutTree({ tree, treeDepth, candidateWork, solutions }, size) {
  const levelCount = candidateWork ? 1 : treeDepth;
  const lineCount = Math.min(MAX_FAN_LINE_COUNT, (candidateWork ?? 0) / size);
  const fan = Array.from({ length: lineCount }, (_, index) => ({ depth: 1, work: 1 + (index * (candidateWork ?? 0)) / lineCount }));
  /** @type {TreeNode[]} */
  const nodes = [];
  /** @type {TreeNode[]} */
  const path = [];
  for (const { depth, work } of [{ depth: 0, work: 0 }, ...tree, ...fan]) {
    for (const node of path.splice(depth)) node.endWork = work;
    const parent = path.at(-1) ?? null;
    if (parent) parent.isLeaf = false;
    path.push({ parent, depth, work, endWork: Infinity, solutionWork: Infinity, x: 0, y: depth / levelCount, isLeaf: true });
    nodes.push(path[depth]);
  }
  const leaves = nodes.filter((node) => node.isLeaf);
  let solutionIndex = 0;
  for (const [index, leaf] of leaves.entries()) {
    leaf.x = (index + 0.5) / leaves.length;
    for (; solutions[solutionIndex]?.work < leaf.endWork; solutionIndex++) {
      leaf.solutionWork = Math.min(leaf.solutionWork, solutions[solutionIndex].work);
    }
  }
  /** @type {Map<TreeNode, number>} */
  const lastChildXs = new Map();
  for (const node of [...nodes].reverse()) {
    if (!node.parent) continue;
    if (!lastChildXs.has(node.parent)) lastChildXs.set(node.parent, node.x);
    node.parent.x = (node.x + (lastChildXs.get(node.parent) ?? 0)) / 2;
  }
  return nodes;
}

/** Draws the tree at `frame`, and returns its caption. @type {(canvas: HTMLCanvasElement, summary: Summary, size: number, frame: Frame) => string} */
function drawTree(canvas, summary, size, frame) {
  const nodes = treeLayouts.get(summary) ?? layOutTree(summary, size);
  treeLayouts.set(summary, nodes);
  const context = canvas.getContext("2d");
  if (!context) return "";
  const { clientWidth: width, clientHeight: height } = canvas;
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  context.scale(devicePixelRatio, devicePixelRatio);
  /** @type {(node: TreeNode) => [number, number]} */
  const getPoint = ({ x, y }) => [TREE_MARGIN + x * (width - 2 * TREE_MARGIN), TREE_MARGIN + y * (height - 2 * TREE_MARGIN)];
  /** @type {(selected: TreeNode[], colour: string, lineWidth: number) => void} */
  const drawEdges = (selected, colour, lineWidth) => {
    context.beginPath();
    for (const node of selected) {
      context.moveTo(...getPoint(node.parent ?? node));
      context.lineTo(...getPoint(node));
    }
    Object.assign(context, { strokeStyle: colour, lineWidth }).stroke();
  };
  /** @type {(selected: TreeNode[], colour: string, radius: number) => void} */
  const drawDots = (selected, colour, radius) => {
    context.beginPath();
    for (const node of selected) {
      context.moveTo(...getPoint(node));
      context.arc(...getPoint(node), radius, 0, 2 * Math.PI);
    }
    Object.assign(context, { fillStyle: colour }).fill();
  };

  const isOver = frame === summary.frame && summary.status === "finished";
  const lastSolutionWork = summary.solutions[frame.solutionCount - 1]?.work ?? -1;
  const visited = nodes.filter((node) => node.work <= frame.work);
  const path = new Set(visited.filter((node) => !isOver && node.endWork > frame.work && node.depth <= frame.queens.length));
  const solved = visited.filter((node) => node.solutionWork <= lastSolutionWork);
  const failed = visited.filter((node) => node.isLeaf && !path.has(node) && node.solutionWork > lastSolutionWork);
  const isSparse = nodes.length < 200;
  drawEdges(visited, "#8792a3", isSparse ? 1.3 : 0.5);
  drawDots(failed, "#b3261e", isSparse ? 2.8 : 1.2);
  drawEdges([...path], "#0b5cad", 2.5);
  drawDots([...path], "#0b5cad", 3.5);
  drawDots(solved, "#0a6b42", solved.length > 100 ? 2 : solved.length > 20 ? 4 : 6);
  if (solved.length <= 100) drawDots(solved, "#fff", solved.length > 20 ? 1.7 : 2.6);

  if (summary.candidateWork) {
    const boardsPerLine = Math.round(summary.candidateWork / size / (nodes.length - 1));
    const scale = boardsPerLine > 1 ? `about ${formatCount(boardsPerLine)} full boards` : "a full board";
    return `Nothing is pruned: each line is ${scale}. Green marks a solution.`;
  }
  if (summary.treeDepth < size) return `The top ${summary.treeDepth} of the tree's ${size} levels. Green branches hold a solution, and red ones none.`;
  return "The search tree. Green rings are solutions, and red dots dead ends.";
}
