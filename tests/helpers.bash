# What the bats files share. Each test runs in an empty folder, on the CPU device.
# shellcheck disable=SC2154 # bats sets $output and $status
bats_require_minimum_version 1.5.0

ROOT=$(realpath "${BASH_SOURCE[0]%/*}/..")

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    use_virtual_host
}

# Makes the commands that follow independent of the host's load and of concurrent tests;
# stand-ins/virtual_host.c explains how. A TIMEOUT then lasts ten times as long.
use_virtual_host() {
    local library=$BATS_RUN_TMPDIR/virtual_host.so
    [[ -e $library ]] || cc -O1 -shared -fPIC "$ROOT/tests/stand-ins/virtual_host.c" -o "$library"
    export LD_PRELOAD=$library OMP_WAIT_POLICY=passive
}

# bench STATUS OPTION...: a run into ./run that must end with that exit status.
bench() {
    run "-$1" "$OFFBENCH" bench --device cpu --results run "${@:2}"
}

verb() {
    make --no-print-directory -C "$ROOT" DEVICE=cpu "$@"
}

# cells COLUMNS [FILTER [FILE]]: those cells of each matching row, read by an independent parser.
cells() {
    mlr --icsv --onidx filter "${2:-true}" 'then' cut -o -f "$1" "${3:-run/results.csv}"
}

says() {
    [[ $output == *"$1"* ]] || { echo "missing from the output: $1" && return 1; }
}

is() {
    [[ $1 == "$2" ]] || { echo "got '$1', expected '$2'" && return 1; }
}

# every CONDITION [FILE]: there are rows, and Miller finds the condition true of each.
every() {
    local verdicts
    verdicts=$(mlr --icsv --onidx put -q "print (($1) == true).\" \".\$variant.\" \".\$size.\" \".\$note" \
        "${2:-run/results.csv}") && [[ $verdicts ]] || return
    is "$(grep -v '^true ' <<<"$verdicts")" ""
}

# plant FAULT [VALUE]: writes faulty.c, whose offloaded copies have the fault.
plant() {
    printf '#if defined OB_TIMED || defined OB_OBSERVED\n#define %s %s\n#endif\n#include "%s"\n' \
        "$1" "${2:-}" "$ROOT/tests/kernels/planted.c" >faulty.c
}

# A copy of offbench in ./copy, whose sources a test may edit.
copy_offbench() {
    mkdir -p copy/bench
    cp -r "$ROOT"/{variants,quiz,mk,scripts,Makefile} "$OFFBENCH" copy
    cp -r "$ROOT/bench/runtime" copy/bench
    OFFBENCH=$PWD/copy/offbench
}

# wait_until COMMAND...: for at most two minutes.
wait_until() {
    for _ in {1..1200}; do
        "$@" && return
        sleep 0.1
    done
    echo "gave up waiting for: $*" && return 1
}

has_rows() {
    [[ -e $2 ]] && (($(wc -l <"$2") > $1))
}

# Succeeds if a kernel process that this test started is running.
has_running_program() {
    local pid
    for pid in $(pgrep -f '^/proc/[0-9]+/fd/[0-9]+'); do
        grep -qszFx "BATS_TEST_TMPDIR=$BATS_TEST_TMPDIR" "/proc/$pid/environ" && return
    done
    return 1
}

no_program_runs() {
    ! has_running_program
}

# A PATH that has every command but the named ones.
path_without() {
    mkdir -p path
    local folder
    for folder in ${PATH//:/ }; do
        [[ ! -d $folder ]] || cp -sn "$(realpath "$folder")"/* path 2>/dev/null || true
    done
    (cd path && eval "rm -f $*")
    echo "$PWD/path"
}
