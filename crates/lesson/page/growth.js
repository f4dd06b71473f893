// Growth, measured in this browser. The captions are computed from the same measurements as the charts.
/* global CONFIG, Engine, SIZES, createElement, drawChart, formatCount, formatDuration, formatFactor, formatList, getElement, setText */
/* exported initializeGrowth */

/** @typedef {{size: number, seconds: number, work: number}} Measurement */
/** @typedef {{name: string, measurements: Measurement[]}} GrowthRow */

/** A line ends where its next search is predicted to take longer than this. */
const MAX_GROWTH_SECONDS = 0.6;
const SERIES_COLOURS = ["#6b4a1f", "#b3261e", "#0b5cad", "#a35a00", "#8a3ffc", "#0a6b42", "#c2187a", "#0b7f8c"];
const SERIES_DASHES = ["none", "7 4", "2 3"];

/** @type {Engine<Timing>} */
const growthEngine = new Engine();
/** @type {GrowthRow[]} */
let growthRows = [];

/** Groups the strategies that placed the same number of queens at every size that both reached. @type {() => GrowthRow[][]} */
function groupByWork() {
  /** @type {GrowthRow[][]} */
  const groups = [];
  for (const row of growthRows.filter(({ measurements }) => measurements.length > 0)) {
    const group = groups.find(([first]) => row.measurements.every(({ work }, index) => work === (first.measurements[index]?.work ?? work)));
    if (group) group.push(row);
    else groups.push([row]);
  }
  return groups;
}

function drawGrowthCharts() {
  /** @type {(key: "work" | "seconds") => Series[]} */
  const listSeries = (key) =>
    groupByWork().flatMap((group, groupIndex) =>
      group.map(({ name, measurements }, index) => ({
        name,
        colour: SERIES_COLOURS[groupIndex % SERIES_COLOURS.length],
        dashes: SERIES_DASHES[index % SERIES_DASHES.length],
        points: measurements.map((measurement) => ({ size: measurement.size, value: measurement[key] })),
      })),
    );
  const compactFormat = new Intl.NumberFormat("en-US", { notation: "compact" });
  drawChart(getElement(HTMLElement, "#work-chart .plot"), listSeries("work"), (value) => compactFormat.format(value));
  drawChart(getElement(HTMLElement, "#time-chart .plot"), listSeries("seconds"), formatDuration);
}

/** @type {<T>(items: T[], getKey: (item: T) => number) => T[]} */
function sortByKey(items, getKey) {
  return [...items].sort((a, b) => getKey(a) - getKey(b));
}

function describeWorkGrowth() {
  const groups = groupByWork();
  const slopes = groups.flatMap(([{ name, measurements }]) => {
    const [before, last] = measurements.slice(-2);
    return last ? [{ name, size: last.size, factor: last.work / before.work }] : [];
  });
  const sorted = sortByKey(slopes, ({ factor }) => factor);
  const extremes = [...sorted.slice(-1), ...sorted.slice(0, 1)].map(({ name, size, factor }) => `${formatFactor(factor)} for ${name} (n = ${size - 1} to ${size})`);
  const shared = groups.filter((group) => group.length > 1).map((group) => formatList(group.map(({ name }) => name)));
  return `The last step of a line multiplies the queens by between ${extremes.reverse().join(" and ")}. These place equally many, and share a line: ${shared.join("; ")}.`;
}

function describeTimeGrowth() {
  const sizeCount = Math.max(...growthRows.map(({ measurements }) => measurements.length));
  const finishers = growthRows.flatMap(({ name, measurements }) => measurements.slice(sizeCount - 1).map((last) => ({ name, ...last })));
  const byTime = sortByKey(finishers, ({ seconds }) => seconds);
  const [fastest] = byTime;
  const [smallestTree] = sortByKey(byTime, ({ work }) => work);
  const slowestPeer = byTime.filter(({ work }) => work === fastest.work).at(-1) ?? fastest;
  const sentences = [`At n = ${fastest.size} the fastest is ${fastest.name}, with ${formatDuration(fastest.seconds)}.`];
  if (slowestPeer !== fastest) sentences.push(`${slowestPeer.name} places the same queens, and takes ${formatFactor(slowestPeer.seconds / fastest.seconds)} times as long.`);
  if (smallestTree !== fastest) sentences.push(`${smallestTree.name} places the fewest, yet takes ${formatFactor(smallestTree.seconds / fastest.seconds)} times as long: each of its queens costs more.`);
  return sentences.join(" ");
}

function renderGrowthTable() {
  const header = createElement("tr", ...["n", ...SIZES].map((heading) => createElement("th", String(heading))));
  const rows = growthRows.map(({ name, measurements }) => {
    const cells = measurements.map(({ work, seconds }) => createElement("td", `${formatCount(work)}\n${formatDuration(seconds)}`));
    return createElement("tr", createElement("th", name), ...cells);
  });
  getElement(HTMLElement, "#growth-table").replaceChildren(header, ...rows);
}

/** Predicts from the growth of the work, which is exact. @type {(measurements: Measurement[]) => number} */
function predictNextSeconds(measurements) {
  const [before, last] = measurements.slice(-2);
  return last ? (last.seconds * last.work) / before.work : 0;
}

async function measureGrowth() {
  const section = getElement(HTMLElement, "#growth");
  if (section.ariaBusy === "true") return;
  section.ariaBusy = "true";
  growthRows = CONFIG.strategies.map(({ name }) => ({ name, measurements: [] }));
  for (const selector of ["#work-chart figcaption", "#time-chart figcaption"]) setText(selector, "");
  for (const [index, size] of SIZES.entries()) {
    for (const { name, measurements } of growthRows) {
      if (measurements.length < index || predictNextSeconds(measurements) > MAX_GROWTH_SECONDS) continue;
      setText("#growth-status", `Measuring ${name} at n = ${size}…`);
      const search = { solver: name, puzzle: { size, placed: [], blocked: [] }, stopsAtFirst: false };
      /** @type {Timing} */
      const { seconds, work } = await new Promise((resolve) => growthEngine.send({ time: { search } }, resolve));
      measurements.push({ size, seconds, work: work ?? 0 });
    }
    drawGrowthCharts();
  }
  setText("#work-chart figcaption", describeWorkGrowth());
  setText("#time-chart figcaption", describeTimeGrowth());
  setText("#growth-status", `Each time is the best of three. A line ends where the next size would take over ${formatDuration(MAX_GROWTH_SECONDS)}.`);
  renderGrowthTable();
  section.ariaBusy = "false";
}

/** Measures once the section comes into view, so that it does not slow the race. */
function initializeGrowth() {
  const observer = new IntersectionObserver((entries) => {
    if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
    observer.disconnect();
    measureGrowth();
  });
  observer.observe(getElement(HTMLElement, "#growth"));
  getElement(HTMLElement, "#measure").addEventListener("click", measureGrowth);
  addEventListener("resize", drawGrowthCharts);
}
