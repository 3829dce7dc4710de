# What `ok` proves: right kernels pass, and wrong ones are refused with their cause.
# shellcheck disable=SC2016 # the $ of Miller's expressions
load helpers

KERNELS=$ROOT/tests/kernels

list() {
    local IFS=,
    echo "$*"
}

@test "right kernels are ok, however their threads split a sum" {
    bench 0 --kernel "$(list "$KERNELS"/right/*.c)" --variant simd --sizes 30,70001
    every '$status == "ok" && $race_check == "passed"'
    is "$(cells kernel | uniq | wc -l)" "$(find "$KERNELS/right" -name '*.c' | wc -l)"
}

@test "each wrong kernel gets its verdict, though one thread runs it, and no advice" {
    bench 1 --kernel "$(list "$KERNELS"/wrong/*.c)" --variant distribute --sizes 1000
    [[ $output != *"Best directive"* ]]
    for file in "$KERNELS"/wrong/*.c; do
        verdict=$(sed -n 's/^ \* Verdict: \(.*\) \*\/$/\1/p' "$file")
        got=$(cells status,note "\$kernel == \"$(basename "$file" .c)\"" | sed 's/ /: /')
        # shellcheck disable=SC2053 # the verdict is a pattern
        [[ $verdict && $got == $verdict ]] || { echo "$file: $got" && false; }
    done
}

@test "a skipped, doubled or shifted update is found at every scale from 1e-6 to 1" {
    bench 1 --kernel "$KERNELS/updates.c" --variant combined --sizes "$(seq -s, 1000 1071)" --seed 7
    every '$status == "wrong" && sub($note, "\[.*", "") == ["single", "twice", "high", "higher"][$size % 4 + 1]'
    is "$(cells size | wc -l)" 72
}

@test "the same updates with no fault pass under every directive" {
    bench 0 --kernel "$KERNELS/updates.c" --variant all --sizes 1,64,999 --seed 7
    every '$status == "ok"'
}

@test "a directive that does the work twice is wrong, even where the values are right" {
    plant NOTHING
    bench 1 --kernel faulty.c --directive 'target teams num_teams(2)' --sizes 1000
    [[ $(cells status,note) == "wrong a race"*"an element of c is written at planted.c:"* ]]
}

@test "a race under INNER costs only the variant that uses it" {
    sed 's/INNER(reduction(+ : sum))/INNER()/; s|"gemv.h"|"'"$ROOT"'/variants/gemv/gemv.h"|' \
        "$ROOT/variants/gemv/gemv.c" >rows.c
    bench 1 --kernel rows.c --variant combined,nested --sizes 40
    is "$(cells variant,status | xargs)" "combined ok nested wrong"
}

@test "a stray write or a changed input is found on the device too" {
    plant STRAY_WRITE
    bench 1 --kernel faulty.c --variant combined --sizes 100
    is "$(cells note)" "c[102] is written, outside the 100 elements of c"
    rm -r run
    plant INPUT_WRITE
    bench 1 --kernel faulty.c --variant combined --sizes 100
    says "the step changes the IN array a"
}

@test "where no race check can run, the answer says so" {
    mkdir bin
    printf '#!/bin/sh\ncase "$*" in *-fsanitize=thread*) echo "error: no sanitizer" >&2; exit 1;; esac\nexec clang-19 "$@"\n' >bin/cc
    chmod +x bin/cc
    bench 0 --cc "$PWD/bin/cc" --kernel "$ROOT/examples/dot.c" --variant combined --sizes 100
    says "A race could have gone unseen, because the race check was not run"
}

@test "a float sum is judged against the sum in double, and the hint comes only where it helps" {
    printf '%s\n' '#include "offbench.h"' '#define ARRAYS RESULT(float, total)' 'STEP { float sum = 0;' \
        'OFFLOAD(1, reduction(+ : sum)) for (size_t i = 0; i < n; i++) sum += 0.1f; *total = sum; }' >tenths.c
    bench 1 --kernel tenths.c --variant distribute,teams-2 --sizes 3000000
    is "$(cells variant,status | xargs)" "distribute ok teams-2 wrong"
    says "sum in double"
}

@test "CFLAGS reach the reference and the directive column, apart from fast-math" {
    mkdir 'my headers'
    printf '#define SHIFT 5\n#define CLAUSES num_teams(SHIFT)\n' >'my headers/shift.h'
    cd 'my headers'
    bench 0 --kernel "$KERNELS/four-loops.c" --variant collapse,collapse-2 --sizes 5 \
        --cflags '-I. -include shift.h -ffast-math'
    is "$(cells directive | sed 's/.*for //' | xargs)" "collapse(4) num_teams(5) collapse(2) num_teams(5)"
    [[ -s run/four-loops-headers/shift.h ]]
}

@test "a size with nothing to write, and a variant that does not suit, are skipped" {
    bench 0 --kernel "$ROOT/examples/stencil.c" --variant combined,collapse-2,tiled --sizes 2,3
    is "$(cells status,skip | sort | uniq -c | xargs)" "1 ok 5 skipped not-possible"
    says "needs a nest with OFFLOAD(3) or deeper"
    rm -r run
    bench 1 --kernel "$ROOT/examples/stencil.c" --variant combined --sizes 2
    says "No row is ok for stencil."
}

@test "a struct or complex array gets one line" {
    for type in 'struct pair' 'float _Complex'; do
        printf '%s\n' '#include "offbench.h"' 'struct pair { float x, y; };' "#define ARRAYS INOUT($type, z, n)" \
            'STEP { OFFLOAD(1) for (size_t i = 0; i < n; i++) z[i] = z[0]; }' >typed.c
        bench 2 --kernel typed.c
        is "${#lines[@]}" 1
        says "z is an array of $type, but ARRAYS takes only float, double, bool and integer types"
    done
}

@test "a rate past the limit is a false count, and FP64 work has the FP64 limit" {
    printf '%s\n' '#include "offbench.h"' '#define ARRAYS IN(float, x, n) OUT(float, y, n)' '#define FLOPS (n > 999 ? 1e15 : n)' \
        'STEP { OFFLOAD(1) for (size_t i = 0; i < n; i++) y[i] = x[i] * 0.1 + 0.3 / x[i]; }' >claims.c
    bench 0 --kernel claims.c --variant combined --sizes 999,1000
    every '$arithmetic == "fp64" && ($pct_of_limit == "") == ($size == 1000)'
    says "the loop does less than FLOPS claims"
}
