// Element lookup and number formatting.
/* exported CONFIG, SIDES, SIZES, getElement, createElement, setText, fillSelect, formatCount, formatQuantity, formatFactor, formatDuration, formatList, formatColumns */
"use strict";

/** @type {Config} */
const CONFIG = JSON.parse(getElement(HTMLElement, "#config").textContent ?? "");
/** @type {Side[]} */
const SIDES = ["left", "right"];
const SIZES = [4, 5, 6, 7, 8, 9, 10, 11, 12];

/** @type {<T extends Element>(type: new () => T, selector: string, parent?: ParentNode) => T} */
function getElement(type, selector, parent = document) {
  const element = parent.querySelector(selector);
  if (element instanceof type) return element;
  throw new Error(`no ${type.name} matches ${selector}`);
}

/** @type {(tag: string, ...children: (Node | string)[]) => HTMLElement} */
function createElement(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

/** Writes only a changed text, so that a live region does not repeat it. @type {(selector: string, text: string, parent?: ParentNode) => void} */
function setText(selector, text, parent = document) {
  const element = getElement(HTMLElement, selector, parent);
  if (element.textContent !== text) element.textContent = text;
}

/** @type {<T>(select: Element, values: T[], getLabel?: (value: T) => string) => void} */
function fillSelect(select, values, getLabel = String) {
  select.append(...values.map((value) => new Option(getLabel(value), String(value))));
}

/** Counts that a number cannot hold exactly are rounded. @type {(count: number) => string} */
function formatCount(count) {
  if (count <= Number.MAX_SAFE_INTEGER) return count.toLocaleString("en-US");
  const exponent = Math.floor(Math.log10(count));
  const superscript = [...String(exponent)].map((digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(digit)]).join("");
  return `${(count / 10 ** exponent).toFixed(1)} × 10${superscript}`;
}

/** @type {(count: number, noun: string) => string} */
function formatQuantity(count, noun) {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @type {(value: number, digitCount: number) => string} */
function formatRounded(value, digitCount) {
  return value.toLocaleString("en-US", { maximumSignificantDigits: digitCount });
}

/** @type {(factor: number) => string} */
function formatFactor(factor) {
  return formatRounded(factor, factor < 1.005 ? 6 : 3);
}

/** @type {(seconds: number) => string} */
function formatDuration(seconds) {
  const units = [
    { name: "years", length: 31_557_600, from: 2 },
    { name: "days", length: 86_400, from: 2 },
    { name: "hours", length: 3600, from: 2 },
    { name: "minutes", length: 60, from: 2 },
    { name: "s", length: 1, from: 0.995 },
    { name: "ms", length: 1e-3, from: 0.995 },
    { name: "µs", length: 1e-6, from: 0.995 },
  ];
  const unit = units.find(({ length, from }) => seconds >= from * length) ?? { name: "ns", length: 1e-9 };
  return `${formatRounded(seconds / unit.length, 2)} ${unit.name}`;
}

/** @type {(names: string[]) => string} */
function formatList(names) {
  return new Intl.ListFormat("en-GB").format(names);
}

/** @type {(columns: number[]) => string} */
function formatColumns(columns) {
  return columns.map((column) => column + 1).join(" ");
}
