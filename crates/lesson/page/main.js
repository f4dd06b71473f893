// Start-up, and the changes of state that affect the whole page.
/* global initializeControls, initializeEditor, initializeGrowth, loadEditor, loadRace, loadRenderer, loadState, renderControls, saveState, showNotice, state, updateRace */
/* exported changeSetup */

function renderPage() {
  renderControls();
  loadRace();
  loadEditor();
}

/** Applies `changes` as a new history entry, and restarts the race. @type {(changes: Partial<PageState>) => void} */
function changeSetup(changes) {
  Object.assign(state, changes, { work: 0, step: 0, pages: { left: 0, right: 0 } });
  saveState(true);
  renderPage();
}

function openUrl() {
  loadState();
  renderPage();
}

loadRenderer().then(
  () => {
    initializeControls();
    initializeEditor();
    initializeGrowth();
    addEventListener("hashchange", openUrl);
    // A browser may restore the menus of an earlier visit after this script has run.
    addEventListener("pageshow", renderControls);
    addEventListener("resize", updateRace);
    openUrl();
  },
  (error) => showNotice(`The solvers need WebAssembly, which failed to start: ${error}`),
);
