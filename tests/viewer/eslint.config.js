// Paths are from the top of the repository, where lint.sh runs it.

import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      "curly": "error",
      "eqeqeq": "error",
      "max-len": ["error", { code: 120 }],
      "no-eval": "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
      "quotes": ["error", "double", { avoidEscape: true }],
      "semi": "error",
      "no-restricted-syntax": ["error", {
        selector: "Identifier[name=/^(innerHTML|outerHTML|insertAdjacentHTML)$/]",
        message: "Names come from programs, and must never be parsed as markup.",
      }],
    },
  },
  { files: ["tests/**"], languageOptions: { globals: globals.node } },
];
