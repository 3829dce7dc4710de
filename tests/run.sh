#!/usr/bin/env bash
# run.sh BUILD [BATS_FILE...]
#
# Runs the unit tests and the bats files concurrently, and ends with one count for all.
set -uo pipefail
cd "$(dirname "$0")/.." || exit
export OFFBENCH=$PWD/$1/offbench OUT_DIR=$1
shift
(($#)) || set -- tests/*.bats

# What was given to make must not reach the runs that the tests start.
mapfile -t settings < <(sed -En 's/^SETTING.\w+, (\w+),.*/\U\1/p' bench/base/settings.def)
unset MAKEFLAGS OFFBENCH_EXPORTED_CC "${settings[@]}"
log=$(mktemp)
trap 'rm -f "$log"' EXIT

# run_suite PATH LOCK_FILE: runs a bats file or the unit tests, and prints their output in one piece.
# shellcheck disable=SC2317 # xargs calls it
run_suite() {
    local output status=0
    case $1 in
    *.bats) output=$(bats --tap --timing --print-output-on-failure "$1" 2>&1) || status=1 ;;
    *) output=$(CMOCKA_MESSAGE_OUTPUT=tap "$1" 2>&1) || status=1 ;;
    esac
    flock "$2" cat <<<"# $1: $SECONDS s"$'\n'"$output"
    return "$status"
}
export -f run_suite

# The extra job uses the core that is idle while a test waits for the build cache's lock.
status=0
printf '%s\0' "$OUT_DIR/unit-tests" "$@" |
    xargs -0 -P $(($(nproc) + 1)) -I {} bash -c 'run_suite "$@"' bash {} "$log" | tee "$log" || status=1

skipped=$(grep -c '^ok .*# skip' "$log")
failed=$(grep -c '^not ok' "$log")
summary="$(($(grep -c '^ok' "$log") - skipped)) passed, $((failed ? failed : status)) failed"
((!skipped)) || summary+=", $skipped skipped"
echo "$summary"
exit "$status"
