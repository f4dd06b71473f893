import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { files: ["**/page/*.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
  // A test's callbacks run in the page.
  { files: ["**/browser/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
