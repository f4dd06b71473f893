// Usage: node driver.cjs SOURCE FUNCTION SIZE...
// Calls FUNCTION once for each SIZE, and prints the last result as JSON.
"use strict";

const { readFileSync } = require("node:fs");
const { createRequire } = require("node:module");
const process = require("node:process");
const { compileFunction } = require("node:vm");

const [path = "", name = "", ...sizes] = process.argv.splice(2);
const writeOutput = process.stdout.write.bind(process.stdout);
process.stdout.write = () => true;

const body = `${readFileSync(path, "utf8").replace(/^#!/, "//")}\n;return ${name};`;
const load = compileFunction(body, ["require", "module", "exports"], { filename: path });
const solutionModule = { exports: {} };
/** @type {(size: number) => unknown} */
const solve = load(createRequire(path), solutionModule, solutionModule.exports);

/** @type {unknown} */
let result;
for (const size of sizes) {
  result = solve(Number(size));
}

/** @type {(key: string, value: unknown) => unknown} */
const describeUnknown = (_key, value) => {
  const isPlain = ["string", "number", "boolean"].includes(typeof value) || Array.isArray(value);
  return isPlain || value === null ? value : { type: value?.constructor?.name ?? typeof value };
};
writeOutput(JSON.stringify(result, describeUnknown));
