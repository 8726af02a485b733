#!/usr/bin/env bash
# Installs the Node packages that test and lint the viewer, in tests/viewer/node_modules, unless
# those of the present lock file are there.
set -euo pipefail
cd "$(dirname "$0")/../../tests/viewer"

if ! cmp -s package-lock.json node_modules/.installed; then
    npm ci --ignore-scripts --no-audit --no-fund --no-update-notifier >&2
    cp package-lock.json node_modules/.installed
fi
