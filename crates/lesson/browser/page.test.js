// The lesson page, driven from file:// as a reader would.
import assert from "node:assert/strict";
import { afterEach, before, test } from "node:test";

import { assertText, loadPage, openFragment, page, pressKeys, pageErrors, readBoxes, readMenus, readTexts, saveScreenshot, waitForFragment, waitForText, waitUntil, waitUntilIdle } from "./harness.js";

const PROJECTOR = { width: 1280, height: 720 };
/** OEIS A000170. */
const SOLUTION_COUNTS = { 4: "2", 5: "10", 6: "4", 7: "40", 8: "92", 9: "352", 10: "724", 11: "2,680", 12: "14,200" };

before(async () => {
  await page.setViewport(PROJECTOR);
  await loadPage("");
});
afterEach(() => assert.deepEqual(pageErrors.splice(0), []));

test("a race ends on the true totals, and names the winner and the factor", async () => {
  await page.click("#finish");
  await waitForText("#verdict", /At full speed/);
  // 6 · 6! queens, against the 153 nodes of the textbook tree less its root.
  await assertText("#verdict", /^arrays wins by a factor of 28\.4\. It places 152 queens, against 4,320\./);
  assert.deepEqual(await readTexts(".work"), ["4,320", "152"]);
  assert.deepEqual(await readTexts("#left .solutions li"), ["1: 2 4 6 1 3 5", "2: 3 6 2 5 1 4", "3: 4 1 5 2 6 3", "4: 5 3 1 6 4 2"]);
  await openFragment("n=8&left=sets&right=bits&at=end");
  await assertText("#verdict", /^A tie\. Each places 2,056 queens\./);
  // The result goes at once, and not only when the next search has run.
  const verdict = await page.$eval("#size", (menu) => {
    menu.value = "9";
    menu.dispatchEvent(new Event("change"));
    return document.querySelector("#verdict").textContent;
  });
  assert.doesNotMatch(verdict, /tie/);
});

test("every strategy and every size ends on the published count", async () => {
  const names = await readTexts("#left .strategy option");
  assert.equal(names.length, 12);
  const sizes = [5, 8, 7, 4, 6, 12, 9, 10, 9, 8, 11, 12];
  for (const [index, name] of names.entries()) {
    await openFragment(`n=${sizes[index]}&left=${name}&right=none&at=end`);
    assert.deepEqual(await readTexts("#left .solution-count"), [SOLUTION_COUNTS[sizes[index]]], name);
    assert.ok((await readTexts("#left .source [data-label]")).length > 0, name);
  }
});

test("a search that cannot finish shows its progress and duration, and the page responds", async () => {
  // A position that takes hours to reach keeps the search running, while the page takes a click.
  await openFragment("n=9&left=anywhere&right=bits&blocked=r1c1&at=2000000000000");
  await assertText("#left .sentence", /^Running: [\d.]+% of 2,347,990,509,150 queens/);
  await page.click("#left .continue");
  await waitForText("#left .sentence", /^Stopped at/);
  await openFragment("n=9&left=anywhere&right=bits&at=end");
  await waitForText("#left .sentence", /^Stopped at [\d.]+% .* would need about [\d.]+ (minutes|hours|days)/);
  await assertText("#verdict", /^bits wins by a factor of 280,000,000\./);
  await openFragment("n=12&left=anywhere&right=none&at=end");
  await assertText("#left .sentence", /accepts boards up to 9 × 9.* would need about [\d,]+ years/);
});

test("playback runs to the end", async () => {
  await openFragment("n=7&left=fc&right=brute&speed=30000q");
  await pressKeys(" ");
  await waitForText("#verdict", /^fc wins/);
  assert.deepEqual(await readTexts(".solution-count"), ["40", "40"]);
  await assertText("#play", /^Play$/);
});

test("a step gives its reason, its source lines and the solver's state", async () => {
  await openFragment("n=4&left=arrays&right=fc");
  await pressKeys(...Array(5).fill("ArrowRight"));
  await assertText("#left .sentence", /^Row 2, column 2 is attacked along its diagonal by the queen on row 1, column 1\.$/);
  await assertText("#left .source [aria-current]", /^\/\/ Test: .*is_attacked/s);
  assert.deepEqual(await readTexts("#left .state dd"), ["[T...]", "[T......]", "[...T...]"]);
  assert.deepEqual(await readTexts("#right .state dd"), ["", "{c3 c4}", "{c2 c4}", "{c2 c3}"]);
  await assertText("#left .bounds", /^time O\(n!\), space O\(n\)$/);
  assert.equal((await readTexts("#left .board text")).join(""), "11223344");
  await pressKeys("End", "ArrowLeft");
  await assertText("#left .sentence", /is attacked|^Lift/);
});

test("the keys still step after a menu, Restart or the timeline was used", async () => {
  await openFragment("n=6&left=bits&right=bits");
  const uses = [
    () => page.click("#restart"),
    () => page.focus("#restart").then(() => pressKeys("Enter")),
    () => page.focus("#size").then(() => pressKeys("ArrowDown")),
    () => page.focus("#left .strategy").then(() => pressKeys("ArrowDown")),
    () => page.focus("#timeline").then(() => pressKeys("Home")),
  ];
  for (const useControl of uses) {
    await useControl();
    await waitUntilIdle();
    const menus = await readMenus();
    await pressKeys("ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft", "ArrowRight");
    assert.deepEqual(await readTexts(".work"), ["2", "2"], String(useControl));
    assert.deepEqual(await readMenus(), menus, String(useControl));
  }
  await page.click("#restart");
  await pressKeys(" ");
  await assertText("#play", /^Pause$/);
});

test("after the browser's Back, the menus agree with the boards", async () => {
  const assertShown = async (size, left) => {
    await waitUntil((count) => document.querySelectorAll("#left .board text").length === count, 2 * size);
    assert.deepEqual(await readMenus(), [String(size), left, "arrays"]);
    await assertText("#left .name", new RegExp(`^${left}$`));
  };
  await openFragment("");
  await page.select("#size", "8");
  await page.select("#left .strategy", "dlx");
  await page.goto("about:blank");
  await page.evaluate(() => void setTimeout(() => history.back()));
  await waitUntil(() => document.querySelector("#left .name")?.textContent);
  await assertShown(8, "dlx");
  await page.evaluate(() => history.go(-2));
  await assertShown(6, "brute");
});

test("a link reproduces the screen", async () => {
  await openFragment("n=8&left=dlx&right=sets&queens=r5c2&blocked=r1c1-r3c3&speed=3s&at=20&left-page=1&finisher=fc&finished=yes");
  await pressKeys("ArrowRight", "+");
  await page.$eval("#tool-block", (button) => button.click());
  await waitForFragment(/speed=10s&at=20\.1.*tool=block/);
  const readScreen = async () => {
    await waitForText("#puzzle-message", /^fc finished it/);
    const parts = await page.$$eval(".board, .sentence, .state, .solutions, #heat-map, .tools", (elements) => elements.map((element) => element.innerHTML));
    return [parts, await page.$$eval("select", (menus) => menus.map((menu) => menu.value))];
  };
  const expected = await readScreen();
  await loadPage(await page.evaluate(() => location.hash.slice(1)));
  assert.deepEqual(await readScreen(), expected);
});

test("a damaged link opens the default state, and says so", async () => {
  for (const fragment of ["n=13", "n=8&left=bru", "n=8&le", "n=8&n=9", "n=8&at=-1", "n=8&queens=r1c1-r2c2", "n=8&blocked=r9c1", "left=<b>%"]) {
    await openFragment(fragment);
    await assertText("#notice:not([hidden])", /^This link is damaged/);
    assert.deepEqual(await readMenus(), ["6", "brute", "arrays"], fragment);
  }
  await openFragment("n=8");
  assert.deepEqual(await readTexts("#notice:not([hidden])"), []);
});

test("a puzzle is set by mouse, touch and keys, and shows the solutions through each square", async () => {
  const getCell = (row, column) => `#grid > :nth-child(${row}) > :nth-child(${column})`;
  await openFragment("n=8");
  // The published counts by the first row's column.
  assert.equal((await readTexts("#heat-map text")).slice(0, 8).join(" "), "4 8 16 18 18 16 8 4");
  await page.click(getCell(1, 1));
  await waitForText("#puzzle-total", /^4 solutions$/);
  await page.tap(getCell(3, 3));
  await waitForText("#puzzle-message", /^Row 3, column 3 is attacked along its diagonal/);
  await page.focus(getCell(3, 3));
  await pressKeys("ArrowUp", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowRight", "b");
  // 1 7 4 6 8 2 5 3 and 1 7 5 8 2 4 6 3 are blocked.
  await assertText("#puzzle-total", /^2 solutions$/);
  await waitForFragment(/queens=r1c1&blocked=r2c7/);
  await page.select("#finisher", "brute");
  await page.click("#complete");
  await waitForText("#puzzle-message", /^brute finished it .* columns 1 5 8 6 3 7 2 4\.$/);
});

test("a screen reader is told each step once, and nothing during playback", async () => {
  await openFragment("n=8&speed=30s");
  await pressKeys("ArrowRight", "ArrowRight");
  const expected = /^brute: Place a queen on row 1, column 1, with no test yet\. arrays: Place a queen on row 1, column 1\.$/;
  await assertText("#race :is([role=status], [aria-live], output)", expected);
  assert.equal(await page.$eval("#right .board", (board) => board.ariaLabel), "Board with queens on r1c1");
  await pressKeys(" ");
  await waitForText("#right .work", /^[3-9]|\d\d/);
  await assertText("#announcer", expected);
  await pressKeys("End");
  await assertText("#announcer", /arrays wins by a factor of 157\./);
});

for (const viewport of [{ width: 390, height: 664 }, { width: 861, height: 700 }, { width: 1100, height: 700 }, PROJECTOR, { width: 1920, height: 1080 }]) {
  test(`at ${viewport.width} px the steps are above the fold, and nothing overlaps`, async () => {
    await page.setViewport(viewport);
    for (const fragment of ["n=12&left=fc-mrv-middle&right=arrays&at=5000.2", "n=6&left=brute&right=arrays&at=84.3"]) {
      await openFragment(fragment);
      assert.equal(await page.$eval("html", (root) => root.scrollWidth - root.clientWidth), 0);
      for (const box of await readBoxes(".board, .sentence")) assert.ok(box.bottom <= viewport.height, `${box.name} ends at ${box.bottom}`);
      const boxes = await readBoxes("select, button, #timeline, #verdict, .idea, .board, .sentence, .counters :is(dt, dd), .code, .state, .tree, .editor-board, .gallery > *");
      for (const [index, a] of boxes.entries()) {
        const overlaps = (b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
        assert.deepEqual(boxes.slice(index + 1).filter(overlaps), [], `these overlap ${a.name}`);
      }
    }
    for (const box of await readBoxes(".gallery svg, .solutions svg, .board")) assert.ok(box.width >= 125, `a board is ${box.width} px wide`);
    await saveScreenshot(viewport === PROJECTOR ? "projector" : viewport.width);
  });
}

test("growth is measured here, and the captions agree with the measurements", async () => {
  await page.$eval("#growth", (section) => section.scrollIntoView());
  await waitUntil(() => document.querySelector("#growth").ariaBusy === "false");
  const rows = await page.$$eval("#growth-table tr", (rows) => rows.slice(1).map((row) => [...row.cells].map((cell) => cell.textContent)));
  const cellsByName = new Map(rows.map(([name, ...cells]) => [name, cells.map((cell) => cell.split("\n"))]));
  assert.equal(cellsByName.get("bits")[8 - 4][0], "2,056");
  assert.equal((await readTexts("#time-chart polyline")).length, rows.length);
  await assertText("#work-chart figcaption", /brute and brute-sets; sets, arrays and bits; fc-mrv, fc-mrv-lcv and fc-mrv-middle/);
  const [, size, name, duration] = /^At n = (\d+) the fastest is (\S+), with (.*?s)\./.exec((await readTexts("#time-chart figcaption"))[0]);
  assert.equal(cellsByName.get(name)[size - 4][1], duration);
  const parseSeconds = (text) => parseFloat(text) * { ns: 1e-9, µs: 1e-6, ms: 1e-3, s: 1 }[text.split(" ")[1]];
  for (const cells of cellsByName.values()) assert.ok(!cells[size - 4] || parseSeconds(cells[size - 4][1]) >= parseSeconds(duration));
});
