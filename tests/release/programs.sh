#!/usr/bin/env bash
# programs.sh PREFIX RELEASE: builds the programs and the RTL of a pinned release against the cubenoc
# that is installed in PREFIX, runs them, and prints what they found. It works in the current folder.
set -euo pipefail
prefix=$1 release=$2
cp -r "$release/examples" "$release/stored/export" .

for program in interface standalone halo extensions; do
    cmake -S "examples/$program" -B "$program" -G Ninja "-DCMAKE_PREFIX_PATH=$prefix" >&2
    cmake --build "$program" >&2
done
export SYSTEMC_DISABLE_COPYRIGHT_MESSAGE=1
outcome() { "$@" --json | jq -c '[.status, .cycles, .digest]'; }

interface/interface
standalone/two_routers
for timing in cycle_accurate loosely_timed; do
    halo/halo examples/halo/platform.toml tlm.timing=$timing
done
outcome extensions/cubenoc_extended run topology.kind=mesh router.routing=west_first \
    traffic.pattern=mirror traffic.packets=8
outcome extensions/cubenoc_extended run topology.kind=star traffic.algorithm=ring traffic.bytes=1KiB

# A user's router has the release's pins, and the release's exported top drives the installed modules.
outcome "$prefix/bin/cubenoc" run examples/own_router/own_router.toml
"$prefix/bin/cubenoc" export export/config.toml --out installed >&2
mapfile -t modules < <(grep '^sv/' installed/network.f)
iverilog -g2012 -o simulation "${modules[@]/#/installed/}" export/*.sv >&2
vvp -n simulation | grep -o PASS
