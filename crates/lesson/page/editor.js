// The puzzle editor, with the number of solutions through each square.
/* global CONFIG, Engine, SEARCH_TIMEOUT_SECONDS, changeSetup, createElement, drawBoard, fillSelect, formatColumns, formatDuration, formatQuantity, getElement, saveState, setText, state, togglePlayback */
/* exported initializeEditor, loadEditor */

/** @type {Engine<Summary>} */
const editorEngine = new Engine();
/** The solutions through each square; empty until they have been counted. @type {number[]} */
let squareCounts = [];
/** The square that Tab reaches. */
let cursorIndex = 0;

/** @type {(message: string, tone?: string) => void} */
function showPuzzleMessage(message, tone = "") {
  setText("#puzzle-message", message);
  getElement(HTMLElement, "#puzzle-message").className = tone;
}

function listCells() {
  return /** @type {HTMLElement[]} */ ([...document.querySelectorAll("#grid [role=gridcell]")]);
}

/** Draws the board, with a solution or a rejected square if `extras` has one. @type {(extras?: Partial<BoardRequest>) => void} */
function renderEditorBoard(extras = {}) {
  const { size, placed, blocked } = state.puzzle;
  getElement(HTMLElement, "#heat-map").innerHTML = drawBoard({ puzzle: state.puzzle, counts: squareCounts, isNumbered: true, ...extras }).svg;
  if (listCells().length !== size * size) {
    const createCell = () => Object.assign(createElement("span"), { role: "gridcell" });
    const createRow = () => Object.assign(createElement("div", ...Array.from({ length: size }, createCell)), { role: "row" });
    getElement(HTMLElement, "#grid").replaceChildren(...Array.from({ length: size }, createRow));
    cursorIndex = 0;
  }
  for (const [index, cell] of listCells().entries()) {
    const count = index in squareCounts ? formatQuantity(squareCounts[index], "solution") : "empty";
    const content = placed.includes(index) ? "queen" : blocked.includes(index) ? "blocked" : count;
    cell.ariaLabel = `Row ${Math.floor(index / size) + 1}, column ${(index % size) + 1}: ${content}`;
    cell.tabIndex = index === cursorIndex ? 0 : -1;
  }
}

/** Shows the first solution of the chosen strategy. */
function requestCompletion() {
  const solver = state.finisher;
  showPuzzleMessage(`${solver} is searching…`);
  const search = { solver, puzzle: state.puzzle, stopsAtFirst: true };
  editorEngine.send({ summary: { search, limit: { seconds: 5 * SEARCH_TIMEOUT_SECONDS, minWork: 0 } } }, (summary) => {
    const work = formatQuantity(summary.frame.work, "queen");
    const [solution] = summary.solutions;
    if (solution) {
      renderEditorBoard({ columns: solution.columns, counts: [] });
      showPuzzleMessage(`${solver} finished it after placing ${work}: columns ${formatColumns(solution.columns)}.`, "success");
    } else if (summary.status === "finished") {
      showPuzzleMessage(`${solver} proved that there is no solution, after placing ${work}.`, "failure");
    } else if (summary.status !== "running") {
      const reason = summary.status === "declined" ? summary.frame.sentence : `${solver} found nothing in its first ${work}.`;
      showPuzzleMessage(`${reason} It could need ${formatDuration((summary.candidateWork ?? 0) / summary.workPerSecond)}.`, "failure");
    }
  });
}

function renderTools() {
  for (const tool of ["queen", "block"]) getElement(HTMLElement, `#tool-${tool}`).ariaPressed = String(state.tool === tool);
  getElement(HTMLSelectElement, "#finisher").value = state.finisher;
}

/** Shows the puzzle of `state`, and counts its solutions. */
function loadEditor() {
  const { size } = state.puzzle;
  squareCounts = [];
  renderTools();
  renderEditorBoard();
  showPuzzleMessage("");
  const editor = getElement(HTMLElement, "#editor");
  editor.ariaBusy = "true";
  const search = { solver: CONFIG.reference, puzzle: state.puzzle, stopsAtFirst: false };
  editorEngine.send({ summary: { search, limit: { seconds: SEARCH_TIMEOUT_SECONDS, minWork: 0 } } }, ({ solutions }) => {
    squareCounts = Array(size * size).fill(0);
    for (const { columns } of solutions) columns.forEach((column, row) => squareCounts[row * size + column]++);
    setText("#puzzle-total", solutions.length === 0 ? "No solution" : formatQuantity(solutions.length, "solution"));
    renderEditorBoard();
    editor.ariaBusy = "false";
    if (state.isCompleted) requestCompletion();
  });
}

/** Toggles a queen or a block on square `index`. An attacked square refuses a queen. @type {(index: number, tool: string) => void} */
function applyTool(index, tool) {
  const { size, placed, blocked } = state.puzzle;
  const puzzle = { size, placed: placed.filter((other) => other !== index), blocked: blocked.filter((other) => other !== index) };
  cursorIndex = index;
  if (tool === "queen" && !placed.includes(index)) {
    const { conflict } = drawBoard({ puzzle, attempt: index });
    if (conflict) {
      renderEditorBoard(blocked.includes(index) ? {} : { attempt: index });
      return showPuzzleMessage(conflict, "failure");
    }
    puzzle.placed.push(index);
  } else if (tool === "block" && !blocked.includes(index)) {
    puzzle.blocked.push(index);
  }
  changeSetup({ puzzle, isCompleted: false });
}

/** @type {(event: KeyboardEvent, index: number) => void} */
function handleGridKey(event, index) {
  const { size } = state.puzzle;
  const column = index % size;
  /** @type {Record<string, number>} */
  const offsets = { arrowleft: column > 0 ? -1 : 0, arrowright: column < size - 1 ? 1 : 0, arrowup: -size, arrowdown: size, home: -column, end: size - 1 - column };
  /** @type {Record<string, string>} */
  const tools = { enter: state.tool, " ": state.tool, q: "queen", b: "block", delete: "erase", backspace: "erase" };
  const key = event.key.toLowerCase();
  if (event.ctrlKey || event.altKey || event.metaKey || !(key in offsets || key in tools)) return;
  event.preventDefault();
  if (key in tools) return applyTool(index, tools[key]);
  const cells = listCells();
  if (!cells[index + offsets[key]]) return;
  cells[cursorIndex].tabIndex = -1;
  cursorIndex = index + offsets[key];
  cells[cursorIndex].tabIndex = 0;
  cells[cursorIndex].focus();
}

function initializeEditor() {
  const grid = getElement(HTMLElement, "#grid");
  /** @type {(event: Event) => number} */
  const getIndex = ({ target }) => listCells().findIndex((cell) => cell === target);
  grid.addEventListener("click", (event) => getIndex(event) >= 0 && applyTool(getIndex(event), state.tool));
  grid.addEventListener("keydown", (event) => handleGridKey(event, getIndex(event)));

  const finisher = getElement(HTMLSelectElement, "#finisher");
  fillSelect(finisher, CONFIG.strategies.map(({ name }) => name));
  /** @type {(changes: Partial<PageState>) => void} */
  const changeEditor = (changes) => {
    Object.assign(state, changes);
    saveState();
    loadEditor();
  };
  finisher.addEventListener("change", () => changeEditor({ finisher: finisher.value }));
  const actions = {
    "#tool-queen": () => changeEditor({ tool: "queen" }),
    "#tool-block": () => changeEditor({ tool: "block" }),
    "#clear": () => changeSetup({ puzzle: { ...state.puzzle, placed: [], blocked: [] }, isCompleted: false }),
    "#complete": () => changeEditor({ isCompleted: true }),
    "#watch": () => {
      changeSetup({ strategies: { left: state.finisher, right: "none" }, goal: "first" });
      getElement(HTMLElement, "#race").focus({ preventScroll: true });
      scrollTo(0, 0);
      togglePlayback();
    },
  };
  for (const [selector, action] of Object.entries(actions)) getElement(HTMLElement, selector).addEventListener("click", action);
}
