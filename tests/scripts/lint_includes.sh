#!/usr/bin/env bash
# lint_includes.sh SOURCE: plants a fault for each rule of scripts/lint-includes in a small tree.
set -euo pipefail
lint=$1/scripts/lint-includes
work=$(mktemp -d --suffix=" of mine")
trap 'rm -rf "$work"' EXIT

# add FILE LINE...
add() {
    mkdir -p "$(dirname "$work/tree/$1")"
    printf '%s\n' "${@:2}" >>"$work/tree/$1"
}

add hw/internal_headers.txt '# For others.' base/offered.hpp base/indirect.hpp
add hw/include/cubenoc/types.hpp '#include <vector>'
add hw/include/cubenoc/network.hpp '#include <systemc>'
add hw/include/cubenoc/port.hpp '#include <cubenoc/network.hpp>'
add hw/base/offered.hpp '#include "hw/base/indirect.hpp"'
add hw/base/indirect.hpp '#include <cubenoc/types.hpp>'
add hw/router/private.hpp '#include "hw/base/offered.hpp"'
add hw/router/router.cpp '#include "private.hpp"'
add hw/systemc/module.hpp '#include <cubenoc/port.hpp>'
add io/files.cpp '// #include "hw/router/private.hpp"'
add traffic/include/cubenoc/player.hpp '#include <cubenoc/types.hpp>'
add traffic/player.cpp '#include "hw/base/offered.hpp"'
add rtl/export.cpp '#include <cubenoc/network.hpp>'
add tlm/carrier.cpp '#include <tlm>'
add testbench/run.cpp '#include <cubenoc/player.hpp>'
add examples/own.hpp '#include <cubenoc/player.hpp>'
add examples/main.cpp '#include "own.hpp"'
add tests/rig.hpp '#include "hw/router/private.hpp"'
"$lint" "$work/tree"
mv "$work/tree" "$work/clean"

# catches FILE LINE MESSAGE: with LINE at the end of FILE, the only complaint is MESSAGE, there.
catches() {
    cp -r "$work/clean" "$work/tree"
    add "$1" "$2"
    local expected found
    expected="$1:$(wc -l <"$work/tree/$1"): $3"
    if found=$("$lint" "$work/tree" 2>&1) || [[ $found != "$expected"* || $found == *$'\n'* ]]; then
        printf 'Expected a failure with: %s\nFound: %s\n' "$expected" "$found" >&2
        exit 1
    fi
    rm -r "$work/tree"
}

private='hw/router/private.hpp is private to hw'
for file in io/files.cpp traffic/player.cpp rtl/export.cpp tlm/carrier.cpp testbench/run.cpp; do
    catches $file '#include "hw/router/private.hpp"' "$private"
done
catches traffic/player.cpp '  #  include "../hw/base/../router/private.hpp"  // why' "$private"
catches traffic/player.cpp '#include <../router/private.hpp>' "$private"
catches hw/base/indirect.hpp '#include "hw/router/private.hpp"' "$private, but"

player='traffic/include/cubenoc/player.hpp belongs to traffic, on which'
catches hw/router/router.cpp '#include <cubenoc/player.hpp>' "$player hw may not"
catches rtl/export.cpp '#include <cubenoc/player.hpp>' "$player rtl may not"
catches testbench/run.cpp '#include "tests/rig.hpp"' 'tests/rig.hpp belongs to tests'

for file in hw/include/cubenoc/types.hpp traffic/include/cubenoc/player.hpp examples/main.cpp; do
    catches $file '#include "hw/base/offered.hpp"' 'hw/base/offered.hpp is not installed'
done

for header in systemc systemc.h tlm sysc/kernel/sc_time.h cubenoc/network.hpp cubenoc/port.hpp; do
    catches hw/router/router.cpp "#include <$header>" "$header brings SystemC into the kernel"
done
catches hw/router/private.hpp '#include "hw/systemc/module.hpp"' 'hw/systemc/module.hpp brings SystemC'

catches hw/internal_headers.txt base/gone.hpp 'hw/base/gone.hpp does not exist'
catches hw/internal_headers.txt router/private.hpp 'hw/router/private.hpp is used by no other library'
catches hw/internal_headers.txt include/cubenoc/types.hpp 'hw/include/cubenoc/types.hpp is installed'
