# shellcheck disable=SC2016 # the $ of Miller's expressions
load helpers

@test "the stencil example runs from a path with spaces" {
    mkdir 'my work'
    cp "$ROOT/examples/stencil.c" 'my work/my stencil.c'
    run -0 verb bench KERNEL="$PWD/my work/my stencil.c" SIZES=100 VARIANT=combined,collapse,nested RESULTS="$PWD/run"
    every '$kernel == "my stencil" && $status == "ok" && $teams > 0 && $gbps > 0 && $process_s > 0'
    [[ -s run/plots/my-stencil-ranking.png && -s 'run/my stencil.c' ]]
    run -1 grep -rl 'my work' run
}

@test "the dot example keeps its reduction under every directive" {
    bench 0 --kernel "$ROOT/examples/dot.c" --variant combined,loop,simd,distribute,host --sizes 100001
    every '$status == "ok" && $directive =~ "reduction.[+] : sum." && $error < 1e-12'
    rm -r run
    bench 0 --kernel "$ROOT/examples/dot.c" --sizes 1000 --directive 'target teams loop reduction(+: sum)'
}

@test "a 3-D kernel with mixed types, two regions and an update in place" {
    bench 0 --kernel "$ROOT/tests/kernels/mixed.c" --variant collapse,collapse-2,nested,host --sizes 1,37
    every '$status == "ok" && ($regions == 2 || $variant == "host")'
    [[ $(cells directive '$variant == "collapse" && $size == 37') == *"collapse(3); "* ]]
}

@test "the default sizes shrink for work that outgrows its nest" {
    sed 's/#define FLOPS .*/#define FLOPS (1.0 * n * n)/' "$ROOT/examples/dot.c" >pairs.c
    bench 0 --kernel pairs.c --variant combined
    is "$(cells size | xargs)" "4096 8192 16384"
}

@test "a mistake gives the compiler's message at the user's own line" {
    mkdir work
    sed 's/sum += x/sum += z/' "$ROOT/examples/dot.c" >work/dot.c
    bench 2 --kernel work/dot.c
    says "work/dot.c:$(grep -n 'sum += z' work/dot.c | cut -d: -f1):16: error: use of undeclared identifier 'z'"
    sed '/OFFLOAD/d' "$ROOT/examples/dot.c" >work/dot.c
    bench 2 --kernel work/dot.c
    says "no loop to offload"
}

@test "tune finds the one clause that makes a loop fast, from a part of the candidates" {
    printf '%s\n' '#include "offbench.h"' '#include <unistd.h>' '#define ARRAYS IN(int, a, n) OUT(int, b, n)' \
        '#define WORDS(...) #__VA_ARGS__' '#define EXPANDED(...) WORDS(__VA_ARGS__)' 'STEP {' \
        '#ifdef OB_TIMED' 'if (!strstr(EXPANDED(CLAUSES), "num_teams(8)")) usleep(20000);' '#endif' \
        'OFFLOAD(1) for (size_t i = 0; i < n; i++) b[i] = a[i]; }' >picky.c
    run -0 "$OFFBENCH" tune --device cpu --kernel picky.c --sizes 300 --unshaped --results run
    [[ $(cells directive '$variant == "winner"') == *"num_teams(8)"* ]]
    says "#pragma omp $(cells directive '$variant == "winner"')"
    says "times faster than the plain combined directive"
    every '$status == "ok" && ($variant != "winner" || $rounds >= 3)'
    [[ $output =~ ([0-9]+)\ of\ ([0-9]+)\ candidates ]]
    ((BASH_REMATCH[1] * 3 < BASH_REMATCH[2]))
    is "$(cells variant | wc -l)" $((BASH_REMATCH[1] + 1))
}

@test "tune names no winner when every candidate is wrong" {
    plant ONE_PERCENT
    run -1 "$OFFBENCH" tune --device cpu --kernel faulty.c --sizes 100 --results run
    says "There is no winner"
}

@test "tune reshapes each region as it needs, and saves a kernel that bench accepts" {
    run -0 "$OFFBENCH" tune --device cpu --kernel "$ROOT/tests/kernels/two-regions.c" --sizes 256
    says "Reshaped, at"
    says "two-regions.c:9, "
    says "two-regions.c:17, "
    every '$status == "ok"' results/latest/results.csv
    grep -q 'Tuned: .*share one loop' <(tr -d '*\n' <results/latest/two-regions-tuned.c | tr -s ' ')
    run -0 "$OFFBENCH" bench --device cpu --kernel results/latest/two-regions-tuned.c --variant combined --sizes 1,131
    every '$status == "ok" && $race_check == "passed"' results/latest/results.csv
    says "for (unsigned thread = 0;"
    [[ -s results/latest/two-regions-tuned.c ]]
}

@test "a kernel that tune gave tiles on a GPU is right on the CPU device too" {
    bench 0 --kernel "$ROOT/results/h100/reshaped/matmul/matmul-tuned.c" --variant combined --sizes 131
    every '$status == "ok" && $race_check == "passed"'
}

@test "DEFINE tries a kernel's own macros, and holds every setting to the same outputs" {
    printf '%s\n' '#include "offbench.h"' '#ifndef TILE' '#define TILE 4' '#endif' '#define FIXED 1' \
        '#define ARRAYS IN(int, a, n) OUT(int, b, n)' 'STEP { OFFLOAD(1) for (size_t t = 0; t < n / TILE; t++)' \
        'for (size_t i = t * TILE; i < (t + 1) * TILE; i++) b[i] = FIXED * a[i]; }' >tiles.c
    bench 1 --kernel tiles.c --variant combined --sizes 1000 --define TILE=8,10,16
    is "$(cells variant,status | xargs)" "combined-TILE=8 ok combined-TILE=10 ok combined-TILE=16 wrong"
    rm -r run
    bench 2 --kernel tiles.c --define TIEL=8
    says "does not use the macro TIEL"
    bench 2 --kernel tiles.c --define FIXED=2
    says "between #ifndef FIXED and #endif"
}

@test "the cause that was planted is named, with its evidence, in a table of 120 columns" {
    planted=(down-the-columns forgotten-sum powers)
    bench 0 --kernel "$(printf "$ROOT/examples/causes/%s.c," "${planted[@]}")" --variant combined --sizes 1048576
    is "$(cells cause | xargs)" "strided-access on-the-host costly-math"
    every '$cure != "" && ($kernel != "down-the-columns" || $why =~ "1024 elements apart in `b`")'
    says $'#pragma omp target teams distribute parallel for collapse(2)\n      for (size_t col = 0;'
    says "These rankings are this CPU's"
    is "$(grep -E '^  (rank| +=?[0-9]+) ' <<<"$output" | awk 'length > 120')" ""
}
