#!/usr/bin/env bash
# Type-checks the viewer's modules, and lints them and their tests.
set -euo pipefail
cd "$(dirname "$0")/../.."

utils/packages/node_tools.sh
tools=tests/viewer/node_modules/.bin
"$tools/tsc" --project tests/viewer
"$tools/eslint" --config tests/viewer/eslint.config.js --max-warnings 0 analysis/viewer/web tests/viewer
