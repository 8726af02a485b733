#!/usr/bin/env bash
# A distribution's PAPI offers no events at all on a processor that is newer than it is. If that is
# so here and micromamba is at hand, this installs conda-forge's PAPI in DIR and prints DIR.
#
# Usage: newer_papi.sh DIR
set -euo pipefail

prefix=$1
if [[ ! -e $prefix/include/papi.h ]]; then
    probe=$(mktemp)
    trap 'rm -f "$probe"' EXIT
    "${CC:-cc}" -x c -o "$probe" - -lpapi 2>/dev/null <<'SOURCE' || exit 0
#include <papi.h>
#include <string.h>
int main(void) {
    return PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT &&
           strstr(PAPI_get_component_info(0)->disabled_reason, "libpfm4") != NULL;
}
SOURCE
    if "$probe" || ! command -v micromamba >/dev/null; then
        exit 0
    fi
    echo "The system's PAPI does not know this processor; installing a newer one in $prefix" >&2
    micromamba create --quiet --yes --prefix "$prefix" --override-channels \
        --channel conda-forge papi >&2 || exit 0
fi
echo "$prefix"
