// The race's menus, buttons and keys.
/* global CONFIG, SIDES, SIZES, SPEEDS, changeSetup, fillSelect, formatSpeed, getElement, getSpeed, saveState, seekFraction, state, takeSteps, togglePlayback, toggleSearch, updateRace */
/* exported initializeControls, renderControls */

/** Sets every menu from `state`, whatever the browser restored. */
function renderControls() {
  for (const id of ["#size", "#editor-size"]) getElement(HTMLSelectElement, id).value = String(state.puzzle.size);
  for (const side of SIDES) getElement(HTMLSelectElement, `#${side} .strategy`).value = state.strategies[side];
  getElement(HTMLSelectElement, "#goal").value = state.goal;
  getElement(HTMLSelectElement, "#speed").value = state.speed;
  getElement(HTMLElement, "#panes").classList.toggle("is-solo", state.strategies.right === "none");
}

/** @type {(id: string) => void} */
function setSpeed(id) {
  state.speed = id;
  saveState();
  renderControls();
  updateRace();
}

/** @type {(offset: number) => void} */
function shiftSpeed(offset) {
  setSpeed((SPEEDS[SPEEDS.indexOf(getSpeed()) + offset] ?? getSpeed()).id);
}

/** @type {Record<string, () => void>} */
const KEY_ACTIONS = {
  " ": togglePlayback,
  ArrowLeft: () => takeSteps(-1),
  ArrowRight: () => takeSteps(1),
  Home: () => seekFraction(0),
  End: () => seekFraction(1),
  "-": () => shiftSpeed(-1),
  "+": () => shiftSpeed(1),
  "=": () => shiftSpeed(1),
};

/** @type {(event: KeyboardEvent) => void} */
function handleRaceKey(event) {
  const { target, key } = event;
  const race = getElement(HTMLElement, "#race");
  const isVisible = getElement(HTMLElement, "#panes").getBoundingClientRect().bottom > 0;
  const isElsewhere = target !== document.body && target instanceof Node && !race.contains(target);
  // A focused button or menu keeps Space, and a menu its Up and Down. Every other key drives the race.
  const isActivation = key === " " && (target instanceof HTMLButtonElement || target instanceof HTMLSelectElement);
  if (!isVisible || isElsewhere || isActivation || event.ctrlKey || event.altKey || event.metaKey || !Object.hasOwn(KEY_ACTIONS, key)) return;
  event.preventDefault();
  KEY_ACTIONS[key]();
}

/** After a pointer has used a control, the focus moves to the race, so that Space plays. */
function releaseFocusAfterPointer() {
  const race = getElement(HTMLElement, "#race");
  let isPointerInUse = false;
  addEventListener("pointerdown", () => (isPointerInUse = true), true);
  addEventListener("keydown", () => (isPointerInUse = false), true);
  race.addEventListener("change", () => isPointerInUse && race.focus({ preventScroll: true }));
  race.addEventListener("click", ({ target, detail }) => {
    if (detail > 0 && target instanceof HTMLButtonElement) race.focus({ preventScroll: true });
  });
}

function initializeControls() {
  /** @type {<T>(selector: string, values: T[], getLabel: (value: T) => string, handleChange: (value: string) => void) => void} */
  const initializeMenu = (selector, values, getLabel, handleChange) => {
    const select = getElement(HTMLSelectElement, selector);
    fillSelect(select, values, getLabel);
    select.addEventListener("change", () => handleChange(select.value));
  };
  for (const selector of ["#size", "#editor-size"]) {
    initializeMenu(selector, SIZES, (size) => `${size} × ${size}`, (size) => {
      changeSetup({ puzzle: { size: Number(size), placed: [], blocked: [] }, isCompleted: false });
    });
  }
  const names = CONFIG.strategies.map(({ name }) => name);
  for (const side of SIDES) {
    initializeMenu(`#${side} .strategy`, side === "right" ? [...names, "none"] : names, String, (name) => {
      changeSetup({ strategies: { ...state.strategies, [side]: name } });
    });
    getElement(HTMLElement, `#${side} .continue`).addEventListener("click", () => toggleSearch(side));
  }
  initializeMenu("#goal", ["all", "first"], (goal) => (goal === "all" ? "all solutions" : "first solution"), (goal) => changeSetup({ goal }));
  const speedLabels = new Map([["auto", "Auto"], ...SPEEDS.map((speed) => /** @type {const} */ ([speed.id, formatSpeed(speed)]))]);
  initializeMenu("#speed", [...speedLabels.keys()], (id) => speedLabels.get(id) ?? id, setSpeed);

  const buttonKeys = { "#restart": "Home", "#back": "ArrowLeft", "#play": " ", "#step": "ArrowRight", "#finish": "End" };
  for (const [selector, key] of Object.entries(buttonKeys)) getElement(HTMLElement, selector).addEventListener("click", KEY_ACTIONS[key]);
  const timeline = getElement(HTMLInputElement, "#timeline");
  timeline.addEventListener("input", () => seekFraction(timeline.valueAsNumber / Number(timeline.max)));
  document.addEventListener("keydown", handleRaceKey);
  releaseFocusAfterPointer();
}
