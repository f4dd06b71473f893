// A line chart by board size on a log scale, drawn at the size of its element.
/* global SIZES */
/* exported drawChart */

/** @type {(tag: string, attributes: Record<string, string | number>, text?: string) => SVGElement} */
function createSvgElement(tag, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.textContent = text;
  return element;
}

/** Returns `positions`, which ascend, moved apart to at least `gap` and kept at most `max`. @type {(positions: number[], gap: number, max: number) => number[]} */
function separateLabels(positions, gap, max) {
  const result = [...positions];
  // Each pass pushes overlapping neighbours apart equally, so a cluster stays centred.
  for (let pass = 0; pass < 200; pass++) {
    for (let index = 1; index < result.length; index++) {
      const overlap = Math.max(0, gap - (result[index] - result[index - 1]));
      result[index - 1] -= overlap / 2;
      result[index] = Math.min(max, result[index] + overlap / 2);
    }
  }
  return result;
}

/** @type {(container: HTMLElement, allSeries: Series[], formatTick: (value: number) => string) => void} */
function drawChart(container, allSeries, formatTick) {
  const exponents = allSeries.flatMap(({ points }) => points.map(({ value }) => Math.log10(value)));
  if (exponents.length === 0) return container.replaceChildren();
  const em = parseFloat(getComputedStyle(container).fontSize);
  const { clientWidth: width, clientHeight: height } = container;
  const area = { left: 4.2 * em, right: width - 8.6 * em, top: 1.6 * em, bottom: height - 3 * em };
  const minExponent = Math.floor(Math.min(...exponents));
  const maxExponent = Math.floor(Math.max(...exponents)) + 1;
  const maxSize = SIZES[SIZES.length - 1];
  /** @type {(size: number) => number} */
  const getX = (size) => area.left + ((size - SIZES[0]) / (maxSize - SIZES[0])) * (area.right - area.left);
  /** @type {(value: number) => number} */
  const getY = (value) => area.bottom - ((Math.log10(value) - minExponent) / (maxExponent - minExponent)) * (area.bottom - area.top);

  const svg = createSvgElement("svg", { viewBox: `0 0 ${width} ${height}` });
  for (let exponent = minExponent; exponent <= maxExponent; exponent++) {
    const y = getY(10 ** exponent);
    svg.append(
      createSvgElement("path", { d: `M${area.left} ${y}H${area.right}`, stroke: "#e3e6ec" }),
      createSvgElement("text", { x: area.left - 0.5 * em, y: y + 0.35 * em, "text-anchor": "end" }, formatTick(10 ** exponent)),
    );
  }
  for (const size of SIZES) svg.append(createSvgElement("text", { x: getX(size), y: area.bottom + 1.3 * em, "text-anchor": "middle" }, String(size)));
  svg.append(createSvgElement("text", { x: (area.left + area.right) / 2, y: height - 0.3 * em, "text-anchor": "middle" }, "board size n"));

  for (const { colour, dashes, points } of allSeries) {
    const coordinates = points.map(({ size, value }) => `${getX(size)},${getY(value)}`).join(" ");
    svg.append(createSvgElement("polyline", { points: coordinates, fill: "none", stroke: colour, "stroke-width": 0.17 * em, "stroke-dasharray": dashes }));
  }
  const ends = allSeries.flatMap(({ name, colour, points }) => points.slice(-1).map(({ size, value }) => ({ name, colour, size, y: getY(value) })));
  const lastSize = Math.max(...ends.map(({ size }) => size));
  for (const size of SIZES) {
    const group = ends.filter((end) => end.size === size).sort((a, b) => a.y - b.y);
    const labelYs = separateLabels(group.map(({ y }) => y), 1.25 * em, area.bottom);
    const x = getX(size);
    for (const [index, { name, colour, y }] of group.entries()) {
      // The longest lines are labelled on their right, and the others above their end.
      const isLongest = size === lastSize;
      const labelY = isLongest ? labelYs[index] + Math.max(0, 0.7 * em - labelYs[0]) : group[0].y - (group.length - index - 0.2) * 1.1 * em;
      const label = { x: isLongest ? x + 1.2 * em : x + 0.5 * em, y: labelY + 0.35 * em, "text-anchor": isLongest ? "start" : "end" };
      if (isLongest) svg.append(createSvgElement("path", { d: `M${x} ${y}L${x + em} ${labelY}`, stroke: colour, "stroke-width": 0.7 }));
      svg.append(
        createSvgElement("circle", { cx: x, cy: y, r: 0.25 * em, fill: colour }),
        createSvgElement("text", { ...label, fill: colour, stroke: "#fff", "stroke-width": 3, "paint-order": "stroke" }, name),
      );
    }
  }
  container.replaceChildren(svg);
}
