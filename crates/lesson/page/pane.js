// One side of the race on the screen: its board, sentence, counters, source and state.
/* global SolutionList, createElement, drawTree, formatCount, formatDuration, formatQuantity, getElement, setText */
/* exported Pane */

/** A search that would take longer gets no button to continue it. */
const MAX_CONTINUED_SECONDS = 3600;
const KEYWORD_PATTERN = /\b(const|continue|else|fn|for|if|impl|in|let|mut|pub|return|struct|while)\b/;

/** @type {(className: string, text: string) => HTMLElement} */
function createSpan(className, text) {
  return Object.assign(createElement("span", text), { className });
}

/** @type {(line: Strategy["source"][number]) => HTMLElement} */
function createSourceLine({ text, label }) {
  const code = text.trimStart();
  // Splitting by a pattern with a group puts the keywords at the odd indices.
  const tokens = code.startsWith("//")
    ? [createSpan("comment", code)]
    : code.split(KEYWORD_PATTERN).map((token, index) => (index % 2 ? createSpan("keyword", token) : token));
  const line = createElement("div", ...tokens);
  line.style.setProperty("--indent", String((text.length - code.length) / 2));
  if (label) line.dataset.label = label;
  return line;
}

/** Returns the sentence of a search that has not reached its end. @type {(replay: Replay, summary: Summary) => string} */
function describeProgress(replay, { status, frame, candidateWork }) {
  const duration = `${replay.search.stopsAtFirst ? "up to" : "about"} ${formatDuration(replay.estimatedSeconds)}`;
  const total = formatQuantity(candidateWork ?? 0, "queen");
  if (status === "declined") return `${frame.sentence} Here it has ${total} to place, and would need ${duration}.`;
  const percentage = ((100 * frame.work) / (candidateWork ?? 1)).toLocaleString("en-US", { maximumSignificantDigits: 3 });
  return `${status === "running" ? "Running:" : "Stopped at"} ${percentage}% of ${total}. To finish, it would need ${duration}.`;
}

class Pane {
  element;
  /** The sentence on display. */
  sentence = "";
  #solutionList;
  #strategyName = "";
  /** @type {Frame | null} */
  #frame = null;

  /** @param {Side} side @param {() => void} notify is called when the pane needs rendering. */
  constructor(side, notify) {
    this.element = getElement(HTMLElement, `#${side}`);
    this.#solutionList = new SolutionList(this.#find(".solutions"), side, notify);
  }

  /** @param {string} selector */
  #find(selector) {
    return getElement(HTMLElement, selector, this.element);
  }

  /** Shows a strategy, or none, and clears whatever an earlier search left. @param {Strategy | null} strategy */
  reset(strategy) {
    this.#frame = null;
    for (const selector of [".board", ".work", ".solution-count", ".state"]) this.#find(selector).replaceChildren();
    this.#solutionList.clear();
    this.#find(".state").style.removeProperty("--tallest");
    setText(".sentence", "Starting the solver…", this.element);
    setText(".idea", strategy?.idea ?? "Choose a second strategy to start a race.", this.element);
    if (!strategy || strategy.name === this.#strategyName) return;
    this.#strategyName = strategy.name;
    setText(".name", strategy.name, this.element);
    setText(".bounds", `time ${strategy.timeBound}, space ${strategy.spaceBound}`, this.element);
    const source = this.#find(".source");
    source.replaceChildren(...strategy.source.map(createSourceLine));
    source.scrollTop = source.querySelector("div[data-label]") ? this.#find("[data-label]").offsetTop - source.clientHeight / 3 : 0;
  }

  /** @param {Replay} replay @param {Frame} frame @param {boolean} followsSource is whether to scroll to the highlighted lines. */
  render(replay, frame, followsSource) {
    const { summary, search } = replay;
    if (!summary) return;
    const isIncomplete = frame === summary.frame && summary.status !== "finished";
    this.sentence = isIncomplete ? describeProgress(replay, summary) : frame.sentence;
    setText(".sentence", this.sentence, this.element);
    this.#find(".sentence").className = `sentence ${isIncomplete ? "neutral" : frame.tone}`;
    const button = this.#find(".continue");
    button.hidden = !isIncomplete || summary.status === "declined" || (summary.status === "timedOut" && replay.estimatedSeconds > MAX_CONTINUED_SECONDS);
    setText(".continue", summary.status === "running" ? "Stop" : "Keep going", this.element);
    const totalWork = replay.totalWork ?? summary.candidateWork;
    this.#find(".progress div").style.width = `${totalWork ? (100 * frame.work) / totalWork : 0}%`;
    this.#solutionList.render(search, summary, frame.solutionCount);
    setText(".tree figcaption", drawTree(getElement(HTMLCanvasElement, "canvas", this.element), summary, search.puzzle.size, frame), this.element);
    if (frame !== this.#frame) this.#renderFrame(frame);
    if (followsSource) this.#scrollToHighlight();
  }

  /** @param {Frame} frame */
  #renderFrame(frame) {
    this.#frame = frame;
    const board = this.#find(".board");
    board.innerHTML = frame.svg;
    board.ariaLabel = frame.queens.length > 0 && frame.label ? `Board with queens on ${frame.queens.join(", ")}` : "Board";
    setText(".work", formatCount(frame.work), this.element);
    setText(".solution-count", formatCount(frame.solutionCount), this.element);
    for (const line of this.element.querySelectorAll("[data-label]")) {
      line.ariaCurrent = line.getAttribute("data-label") === frame.label ? "step" : null;
    }
    this.#renderState(frame.state);
  }

  /** Each part of `text` is a name, then a set, a list, a mask or counts. @param {string} text */
  #renderState(text) {
    const parts = (text || "The state shows here during the search.").split("  ").map((part) => {
      const [, name, value] = /^(.*?) ([[{].*|[01]+|[rc]\d+:.*)$/.exec(part) ?? [part, part, ""];
      return { name, value };
    });
    const list = this.#find(".state");
    list.replaceChildren(...parts.map(({ name, value }) => createElement("div", createElement("dt", name), createElement("dd", value))));
    list.classList.toggle("is-aligned", parts.length <= 3);
    list.style.setProperty("--name-width", `${Math.max(...parts.map(({ name }) => name.length))}ch`);
    // The box never shrinks during a search, so that what is below it stays still.
    list.style.setProperty("--tallest", `${list.getBoundingClientRect().height}px`);
  }

  #scrollToHighlight() {
    const source = this.#find(".source");
    const lines = /** @type {HTMLElement[]} */ ([...source.querySelectorAll("[aria-current]")]);
    const last = lines.at(-1);
    if (!last) return;
    const top = lines[0].offsetTop;
    const bottom = last.offsetTop + last.offsetHeight;
    if (top < source.scrollTop || bottom > source.scrollTop + source.clientHeight) {
      source.scrollTop = top - Math.max(0, (source.clientHeight - (bottom - top)) / 2);
    }
  }
}
