// The paged list of the solutions that a pane has found.
/* global createElement, drawBoard, formatColumns, formatCount, getElement, saveState, setText, state */
/* exported SolutionList */

const SOLUTIONS_PER_PAGE = 8;

class SolutionList {
  #element;
  #side;
  #pageCount = 1;
  #renderedKey = "";

  /** @param {Element} element @param {Side} side @param {() => void} notify is called when the page changes. */
  constructor(element, side, notify) {
    this.#element = element;
    this.#side = side;
    for (const [selector, offset] of Object.entries({ ".previous": -1, ".next": 1 })) {
      getElement(HTMLElement, selector, element).addEventListener("click", () => {
        // The pages form a cycle, so the first follows the last.
        const index = (this.#getPage() - 1 + offset + this.#pageCount) % this.#pageCount;
        state.pages[side] = index + 1 === this.#pageCount ? 0 : index + 1;
        saveState();
        notify();
      });
    }
  }

  clear() {
    this.#renderedKey = "";
    getElement(HTMLElement, "ol", this.#element).replaceChildren();
  }

  #getPage() {
    return Math.min(state.pages[this.#side] || Infinity, this.#pageCount);
  }

  /** Shows a page of the first `count` solutions. @param {Search} search @param {Summary} summary @param {number} count */
  render(search, summary, count) {
    this.#pageCount = Math.max(1, Math.ceil(count / SOLUTIONS_PER_PAGE));
    const start = (this.#getPage() - 1) * SOLUTIONS_PER_PAGE;
    const end = Math.min(count, start + SOLUTIONS_PER_PAGE);
    const range = `Solutions ${formatCount(start + 1)}${end > start + 1 ? ` to ${formatCount(end)}` : ""} of ${formatCount(count)} found`;
    setText("h2", count === 0 ? "Solutions: none found" : range, this.#element);
    for (const button of this.#element.querySelectorAll("button")) button.disabled = this.#pageCount === 1;
    const key = JSON.stringify([search, start, end]);
    if (key === this.#renderedKey) return;
    this.#renderedKey = key;
    const items = summary.solutions.slice(start, end).map(({ columns }, index) => {
      const item = createElement("li", createElement("b", `${formatCount(start + index + 1)}: `), formatColumns(columns));
      item.insertAdjacentHTML("afterbegin", drawBoard({ puzzle: search.puzzle, columns }).svg);
      return item;
    });
    getElement(HTMLElement, "ol", this.#element).replaceChildren(...items);
  }
}
