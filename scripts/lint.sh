#!/usr/bin/env bash
# lint.sh HOST_FLAG...
#
# The order of bench/'s directories; and formatting, clang-tidy, shellcheck and a compilation with every
# warning an error, on all code.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# check_includes DIRECTORY PATTERN: fails if a file directly in DIRECTORY has an #include "PATH" whose
# PATH does not match the regular expression PATTERN.
check_includes() {
    ! find "$1" -maxdepth 1 -type f -exec grep -HnP "#include \"(?!($2)\")" {} + | grep . ||
        { echo "lint: the includes above violate the layering of $1" && exit 1; }
}

# list_visible_layers NAME LAYER...: prints NAME and the names in the layers after its own, separated
# by |. Fails if no layer has NAME.
list_visible_layers() {
    local layer visible=''
    for layer in "${@:2}"; do
        [[ ! $visible ]] || visible+="|${layer// /|}"
        [[ " $layer " != *" $1 "* ]] || visible=$1
    done
    echo "${visible:?lint: the directory $1 is in no layer}"
}

# A directory includes only itself and later layers. docs/development.md describes each.
layers=('cli' 'quiz report' 'plan' 'run' 'analysis' 'source' 'toolchain' 'results' 'base')
source_layers=(codegen transform dataflow dependence frontend ir)
header='[a-z0-9_]+\.(h|def)'
while read -r directory; do
    IFS=/ read -r _ component subdirectory <<<"$directory"
    case $component/$subdirectory in
    runtime/include*) pattern=$header ;;
    runtime/*) pattern="(common/)?$header" ;;
    source/?*)
        pattern="source/($(list_visible_layers "$subdirectory" "${source_layers[@]}"))/$header"
        pattern+="|(?!source/)($(list_visible_layers source "${layers[@]}"))/$header"
        ;;
    *)
        pattern=$(list_visible_layers "$component" "${layers[@]}")
        pattern="(${pattern/source/source(/[a-z]+)?})/$header"
        ;;
    esac
    case $component/$subdirectory in
    run/) pattern+='|runtime/common/channel\.h|runtime/probe/ledger\.h|runtime/sandbox/overlay\.h' ;;
    source/ir) pattern+='|runtime/reader/syntax\.h' ;;
    esac
    check_includes "$directory" "$pattern"
done < <(find bench -mindepth 1 -type d)
! grep -rn '#include ".*bench/' variants quiz examples ||
    { echo "lint: kernels and experiments see only the runtime's <ob/...> headers" && exit 1; }

mapfile -t code < <(find bench variants quiz examples tests -name '*.[ch]' -o -name '*.cu' -o -name '*.[ch]pp')
clang-format-19 --dry-run --Werror "${code[@]}"
shellcheck -x scripts/*.sh tests/*.sh tests/*.bash tests/*.bats tests/*/*.bats .ci/run

# Each line of the list is a file and its flags.
offload="-std=gnu17 -D_GNU_SOURCE -I. -Ivariants -iquote bench/runtime -Ibench/runtime/include -fopenmp -Wall -Wextra"
offload+=" -DOB_DEVICE='\"cpu\"' -Wstrict-prototypes -Wno-unknown-pragmas -Wno-dangling-else"
offload+=" -isystem $(clang-19 -print-resource-dir)/../../../include"
for source in bench/*/*.c bench/*/*/*.c tests/unit/*.c variants/limits/*.c quiz/*.c {examples,tests}/programs/*.c tests/programs/*/src/* tests/stand-ins/*.c; do
    case $source in
    bench/runtime/* | variants/* | quiz/*) echo "$source $offload -DSTAGE=2" ;;
    tests/stand-ins/*) echo "$source -Wall -Wextra -Wstrict-prototypes -DVERSION=12" ;;
    */programs/*) echo "$source -fopenmp -Wall -Wextra -Itests/programs/solver/include" ;;
    *) echo "$source $*" ;;
    esac
done >"$work/list"

# A kernel is checked as it is built: before export.h, and a check.c after its kernel.
for source in variants/*/*.c examples/*.c examples/{causes,loops}/*.c tests/kernels/*.c tests/kernels/*/*.c; do
    [[ $source != variants/limits/* ]] || continue
    folder=${source%/*} unit=$work/${source//\//-} includes=("$source") mode=TIMED
    if [[ $source == */check.c ]]; then
        includes=("$folder/${folder##*/}.c" "$source") mode=SERIAL
    fi
    printf '#include "%s"\n' "${includes[@]}" ob/export.h >"$unit"
    echo "$unit $offload -DOB_$mode"
done >>"$work/list"

# clang-tidy is the compilation too: .clang-tidy makes the compiler's warnings errors. The analyser's
# own limit on the paths through a function would take minutes.
# shellcheck disable=SC2016
xargs -P "$(nproc)" -L 1 bash -c 'said=$(clang-tidy-19 --quiet --config-file=.clang-tidy "$0" -- "$@" \
    -Xclang -analyzer-config -Xclang max-nodes=20000 2>&1) ||
    { echo "$said"; false; }' <"$work/list"
echo "lint: clean"
