// The page's state, and its form in the fragment of the URL.
/* global CONFIG, SIDES, SIZES, drawBoard, getElement */
/* exported SPEEDS, state, loadState, saveState, showNotice */

/** @type {Speed[]} */
const SPEEDS = [
  ...[1, 3, 10, 30].map((rate) => ({ id: `${rate}s`, rate, unit: /** @type {const} */ ("step") })),
  ...[30, 100, 300, 1e3, 3e3, 1e4, 3e4, 1e5, 1e6, 1e7, 1e8].map((rate) => ({ id: `${rate}q`, rate, unit: /** @type {const} */ ("queen") })),
];
/** Browsers refuse frequent changes to the history, so the URL changes at most once in this time. */
const URL_UPDATE_INTERVAL_MS = 250;

const state = parseState("");
let urlTimer = 0;

/** @type {(message: string) => void} */
function showNotice(message) {
  const notice = getElement(HTMLElement, "#notice");
  notice.hidden = message === "";
  notice.textContent = message;
}

/** Throws if a parameter of `fragment` is unknown, repeated or invalid. @type {(fragment: string) => PageState} */
function parseState(fragment) {
  const parameters = new URLSearchParams(fragment);
  /** @type {(key: string, defaultValue: string, isValid: (value: string) => boolean) => string} */
  const takeValue = (key, defaultValue, isValid) => {
    const values = parameters.getAll(key);
    parameters.delete(key);
    if (values.length > 1 || !values.every(isValid)) throw new Error(`its value of “${key}” is not valid`);
    return values[0] ?? defaultValue;
  };
  /** @type {(key: string, defaultValue: string, choices: string[]) => string} */
  const takeChoice = (key, defaultValue, choices) => takeValue(key, defaultValue, (value) => choices.includes(value));

  const size = Number(takeChoice("n", "6", SIZES.map(String)));
  /** @type {(name: string) => number} */
  const parseSquare = (name) => {
    const [row, column] = /^r(\d+)c(\d+)$/.exec(name)?.slice(1).map(Number) ?? [0, 0];
    return Math.min(row, column) >= 1 && Math.max(row, column) <= size ? (row - 1) * size + column - 1 : -1;
  };
  /** @type {(key: string) => number[]} */
  const takeSquares = (key) => {
    const names = takeValue(key, "", (value) => !value.split("-").map(parseSquare).includes(-1));
    return names === "" ? [] : [...new Set(names.split("-").map(parseSquare))];
  };
  /** @type {(side: Side) => number} */
  const takePage = (side) => Number(takeValue(`${side}-page`, "0", (value) => /^\d{1,4}$/.test(value)));

  const names = CONFIG.strategies.map(({ name }) => name);
  const [work, step = "0"] = takeValue("at", "0", (value) => /^(end|\d{1,15}(\.\d{1,3})?)$/.test(value)).split(".");
  const parsed = {
    puzzle: { size, placed: takeSquares("queens"), blocked: takeSquares("blocked") },
    strategies: {
      left: takeChoice("left", CONFIG.defaultRace[0], names),
      right: takeChoice("right", CONFIG.defaultRace[1], [...names, "none"]),
    },
    goal: takeChoice("find", "all", ["all", "first"]),
    speed: takeChoice("speed", "auto", ["auto", ...SPEEDS.map(({ id }) => id)]),
    work: work === "end" ? Infinity : Number(work),
    step: Number(step),
    pages: { left: takePage("left"), right: takePage("right") },
    tool: takeChoice("tool", "queen", ["queen", "block"]),
    finisher: takeChoice("finisher", CONFIG.defaultRace[1], names),
    isCompleted: takeChoice("finished", "no", ["no", "yes"]) === "yes",
  };
  if ([...parameters.keys()].length > 0) throw new Error("it has an unknown part");
  return parsed;
}

/** Names the race, and then whatever else differs from the default. @type {() => string} */
function formatState() {
  const { size, placed, blocked } = state.puzzle;
  /** @type {(squares: number[]) => string} */
  const formatSquares = (squares) => squares.map((index) => `r${Math.floor(index / size) + 1}c${(index % size) + 1}`).join("-");
  const parameters = new URLSearchParams({ n: String(size), ...state.strategies });
  /** @type {(key: string, value: string, defaultValue: string) => void} */
  const addValue = (key, value, defaultValue) => {
    if (value !== defaultValue) parameters.set(key, value);
  };
  addValue("queens", formatSquares(placed), "");
  addValue("blocked", formatSquares(blocked), "");
  addValue("find", state.goal, "all");
  addValue("speed", state.speed, "auto");
  // The step is infinite until the frames of a step back arrive.
  addValue("at", state.work === Infinity ? "end" : `${state.work}.${Math.min(state.step, 999)}`, "0.0");
  for (const side of SIDES) addValue(`${side}-page`, String(state.pages[side]), "0");
  addValue("tool", state.tool, "queen");
  addValue("finisher", state.finisher, CONFIG.defaultRace[1]);
  addValue("finished", state.isCompleted ? "yes" : "no", "no");
  return `#${parameters}`;
}

/** Sets `state` from the URL, or to the default with a notice if that is damaged. */
function loadState() {
  clearTimeout(urlTimer);
  urlTimer = 0;
  try {
    const parsed = parseState(location.hash.slice(1));
    const { error } = drawBoard({ puzzle: parsed.puzzle });
    if (error) throw new Error(error);
    Object.assign(state, parsed);
    showNotice("");
  } catch (error) {
    Object.assign(state, parseState(""));
    showNotice(`This link is damaged: ${error instanceof Error ? error.message : error}. The page shows the default lesson instead.`);
  }
}

/** Writes `state` to the URL. The browser's Back returns to the state before a new entry. @type {(isNewEntry?: boolean) => void} */
function saveState(isNewEntry = false) {
  const replaceUrl = () => {
    if (formatState() !== location.hash) history.replaceState(null, "", formatState());
  };
  if (isNewEntry) {
    history.pushState(null, "", formatState());
    showNotice("");
  } else if (!urlTimer) {
    replaceUrl();
    urlTimer = window.setTimeout(() => {
      urlTimer = 0;
      replaceUrl();
    }, URL_UPDATE_INTERVAL_MS);
  }
}
