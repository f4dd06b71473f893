// Opens the lesson page in one headless browser. `cargo xtask browser` sets the environment.
import assert from "node:assert/strict";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";

const { PAGE, BROWSER, BROWSER_PATH, SCREENSHOT_DIRECTORY } = process.env;
export const PAGE_URL = pathToFileURL(PAGE).href;

// Chromium does not start as root with its sandbox.
const chromeArguments = ["--disable-gpu", "--disable-component-update", ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])];
const browser = await puppeteer.launch({ browser: BROWSER, executablePath: BROWSER_PATH, args: BROWSER === "chrome" ? chromeArguments : [] });
after(() => browser.close());

export const page = await browser.newPage();
page.setDefaultTimeout(60_000);
/** The page's errors, and its requests for anything but itself. */
export const pageErrors = [];
page.on("pageerror", (error) => pageErrors.push(error.message));
page.on("request", (request) => request.url().startsWith(PAGE_URL) || /^(blob|data|about):/.test(request.url()) || pageErrors.push(request.url()));

export function waitUntil(predicate, ...values) {
  return page.waitForFunction(predicate, { polling: 20 }, ...values);
}

export function waitUntilIdle() {
  return waitUntil(() => ["#left", "#right", "#editor"].every((selector) => document.querySelector(selector)?.ariaBusy === "false"));
}

export function waitForText(selector, pattern) {
  return waitUntil((selector, source) => new RegExp(source).test(document.querySelector(selector).textContent), selector, pattern.source);
}

export function waitForFragment(pattern) {
  return waitUntil((source) => new RegExp(source).test(location.hash), pattern.source);
}

/** Loads the page anew, as a link from elsewhere does. */
export async function loadPage(fragment) {
  await page.goto("about:blank");
  await page.goto(`${PAGE_URL}#${fragment}`);
  await waitUntilIdle();
}

/** Changes the fragment of the open page, which is quicker. */
export async function openFragment(fragment) {
  await page.evaluate((fragment) => {
    document.activeElement.blur();
    scrollTo(0, 0);
    history.pushState(null, "", `#${fragment}`);
    dispatchEvent(new HashChangeEvent("hashchange"));
  }, fragment);
  await waitUntilIdle();
}

export function readTexts(selector) {
  return page.$$eval(selector, (elements) => elements.map((element) => element.textContent));
}

export async function assertText(selector, pattern) {
  assert.match((await readTexts(selector)).join("\n"), pattern);
}

export function readMenus() {
  return page.$$eval("#size, .strategy", (menus) => menus.map((menu) => menu.value));
}

/** Returns the boxes of the visible elements that match `selector`. */
export function readBoxes(selector) {
  return page.$$eval(selector, (elements) =>
    elements.map((element) => ({ name: element.id || element.className, ...element.getBoundingClientRect().toJSON() })).filter(({ width }) => width > 0),
  );
}

export async function pressKeys(...keys) {
  for (const key of keys) await page.keyboard.press(key);
  await waitUntilIdle();
}

export function saveScreenshot(name) {
  return page.screenshot({ path: `${SCREENSHOT_DIRECTORY}/${BROWSER}-${name}.png` });
}
