# shellcheck shell=bash
# For the sections of scripts/bench.

# measure COMMAND...: sets `seconds` (CPU, user and system), `wall_seconds`, `mib` (peak memory),
# `output` and `code`.
# shellcheck disable=SC2034  # The callers read them.
measure() {
    local TIMEFORMAT='%3U %3S %3R' folder
    folder=$(mktemp -d)
    code=0
    { time command time -q -f %M -o "$folder/peak" "$@" >"$folder/out" 2>"$folder/err"; } \
        2>"$folder/cpu" || code=$?
    seconds=$(awk '{ print $1 + $2 }' "$folder/cpu")
    wall_seconds=$(awk '{ print $3 }' "$folder/cpu")
    mib=$(($(cat "$folder/peak") / 1024))
    output=$(cat "$folder/out" "$folder/err")
    rm -r "$folder"
}

# succeed COMMAND...: the same, but a failure ends the benchmark.
succeed() {
    measure "$@"
    if ((code != 0)); then
        echo "bench: $* ended with $code: $output" >&2
        exit 1
    fi
}

# calculate EXPRESSION
calculate() { awk "BEGIN { print $1 }"; }
