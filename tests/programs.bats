# shellcheck disable=SC2016,SC2154 # the $ of Miller's expressions; bats sets $output
load helpers

PROGRAMS=$ROOT/tests/programs

tune() {
    run "-$1" "$OFFBENCH" tune --device cpu --results run "${@:2}"
    output=$(tr -s ' \n' ' ' <<<"$output")
}

# program STATEMENTS: writes p.c, whose main runs them after one slow region.
program() {
    printf '%s\n' '#include <stdio.h>' '#include <stdlib.h>' '#include <unistd.h>' 'static int a[50000];' \
        'int main(int argc, char **argv) {' "#pragma omp target teams distribute parallel for schedule(dynamic, 1)" \
        'for (int i = 0; i < 50000; i++) a[i] += i;' "$1" '}' >p.c
}

nothing_is_left() {
    ! pgrep -f "$TMPDIR/offbench-" >/dev/null && [[ ! $(compgen -G "$TMPDIR/offbench-*") ]]
}

@test "bench ranks a program's regions, and names each wasteful transfer and no other" {
    run -0 verb bench PROGRAM="$PROGRAMS/wasteful.c" RESULTS="$PWD/run"
    every '$kernel == "wasteful.c:13" && $variant == "original" && $regions == 12 && $teams * $threads >= 1'
    every '$bytes_to_device == 12 * 4 * 8 * 2 ** 19 && $bytes_from_device == 12 * 3 * 8 * 2 ** 19 && $rounds >= 1'
    is "$(cells variable,kind,count '$kind != "allocated-again" && $confirmed > 0' run/transfers.csv | sort | xargs)" \
        "resent sent-again 11 returned sent-back 11 untouched fetched-unchanged 12"
    says "wasteful.c:13: resent is sent again with the same bytes: 4.19 MB, 11 times"
    grep -qF 'resent is sent again' run/report.html
    run -0 "$OFFBENCH" compare --noise 50 run run
    run -1 grep -rlF -e "$ROOT" -e /tmp/offbench- run
}

@test "tune patches a CMake project's header and source, keeps their layout, and writes nothing there" {
    cp -r "$PROGRAMS/solver" 'my solver'
    before=$(find 'my solver' -printf '%p %T@\n')
    tune 0 --program 'my solver' --run 'build/solver input.txt' --unshaped
    says "its output agrees in 4 lines"
    is "$(find 'my solver' -printf '%p %T@\n')" "$before"
    is "$(cells kernel,regions '$variant == "original"' | sort | xargs)" "include/field.hpp:11 6 src/main.cpp:10 3"
    patch -d 'my solver' -p1 <run/tune.patch
    run -1 grep -r dynamic, 'my solver'
    grep -qF 'map(tofrom : values[0 : count]) /* in and out */ firstprivate(factor)' 'my solver/include/field.hpp'
    grep -q 'reduction(+ : total)' 'my solver/src/main.cpp'
    is "$(grep '^-[^-]' run/tune.patch | grep -vc 'pragma\|map(')" 0
}

@test "tune leaves alone what it cannot vouch for, says why, and patches the rest" {
    tune 0 --program "$PROGRAMS/awkward.c"
    while IFS=: read -r line _ reason; do
        line=$((line + 1))
        [[ ${output##*"awkward.c:$line Left alone"} == "$output" ]] && echo "line $line was not left alone" && false
        answer=${output##*"awkward.c:$line Left alone"}
        output=${answer%%awkward.c:*} says "${reason% \*/}"
    done < <(grep -no 'says: .*' "$PROGRAMS/awkward.c")
    asked=$(grep -n '/\* question' "$PROGRAMS/awkward.c" | cut -d: -f1)
    is "$(cells role '$kernel == "awkward.c:'"$((asked + 1))"'" && $variant != "original" && $role != "repeat"' | sort -u)" question
    cp "$PROGRAMS/awkward.c" .
    patch -p1 <run/tune.patch
    is "$(grep -c '^+.*omp target' run/tune.patch)" 5
    grep -q '^+.*nowait' run/tune.patch
    says "its output agrees in 1 line"
}

@test "tune finds the calls that go furthest round an inner loop, and reads no #include as its file's own" {
    printf '%4000s\nfor (int k = 0; k < 64; k++) a[k] += k;\n' '' >loop.inc
    printf '#pragma omp target teams loop\nfor (int k = 0; k < 64; k++) a[k]++;\n' >region.inc
    cat >p.c <<'END'
int main(void) {
    static unsigned a[64];
#include "loop.inc"
    for (int call = 0; call < 14; call++) {
#pragma omp target teams distribute parallel for
        for (int i = 0; i < 64; i++)
            for (int k = 0; k < (call > 9) * 200000; k++)
                a[i] = a[i] * 5 + k / 3;
    }
#pragma omp target teams distribute parallel for
#include "loop.inc"
#include "region.inc"
    return 0;
}
END
    tune 0 --program p.c --unshaped
    is "$(cells kernel,status '$variant == "original-replayed"')" "p.c:5 ok"
    says "p.c:10 Left alone, because it has an #include at line 11"
    says "region.inc:1 Left alone, because no function of its own file holds it"
    sed -i '1a #line 8' p.c
    rm -r run
    tune 0 --program p.c
    says "p.c:11 Left alone, because #line changes the numbers"
}

@test "tune patches only the REGION, writes directives.patch, and refuses unknown regions and assumptions" {
    cat >p.c <<'END'
#include <stdio.h>
static int a[4000], b[4000];
static void mix(int n, int *to, const int *from) {
#pragma omp target teams distribute parallel for schedule(dynamic, 1) map(to[0 : n]) map(to : from[0 : n])
    for (int i = 0; i < n; i++) to[i] += from[i] + i;
#pragma omp target teams distribute parallel for schedule(dynamic, 1) map(to[0 : n])
    for (int i = 0; i < n; i++) to[i] *= 3;
}
int main(void) {
    mix(4000, a, b);
    printf("%d\n", a[77]);
}
END
    tune 2 --program p.c --region p.c:5
    says "REGION names p.c:5, which is no target region that the program ran; those are"
    tune 2 --program p.c --assume luck
    says "ASSUME has the unknown value 'luck'"
    rm -rf run
    tune 0 --program p.c --region p.c:6 --assume independence --unshaped
    says "p.c:4 Left alone, because REGION does not name it"
    cmp run/tune.patch run/directives.patch
    is "$(grep -c '^-#pragma' run/tune.patch)" 1
    grep -q '^-#pragma.*map(to\[0 : n\])$' run/tune.patch
}

@test "a region under 0.5% is tuned once the dominant region has been fixed" {
    cat >p.c <<'END'
#include <stdio.h>
static int a[500000], b[500];
int main(void) {
#pragma omp target teams distribute parallel for schedule(dynamic, 1)
    for (int i = 0; i < 500000; i++) a[i] += i;
#pragma omp target teams distribute parallel for schedule(dynamic, 1)
    for (int i = 0; i < 500; i++) b[i] += i;
    printf("%d %d\n", a[77], b[78]);
}
END
    tune 0 --program p.c --unshaped
    is "$(cells kernel '$variant == "original-replayed" && $status == "ok"' | sort | xargs)" "p.c:4 p.c:6"
}

@test "tune fuses regions, drops the stores to their temporary array, and rates them against the limit" {
    cat >p.c <<'END'
#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
    int n = 40000 * argc;
    float *out = calloc(n, sizeof *out), *scaled = malloc(n * sizeof *scaled);
#pragma omp target data map(out[0 : n]) map(alloc : scaled[0 : n])
    {
#pragma omp target teams distribute parallel for schedule(dynamic, 1)
        for (int i = 0; i < n; i++) scaled[i] = 3 * out[i] + 1;
#pragma omp target teams distribute parallel for schedule(dynamic, 1)
        for (int j = 0; j < n; j++) out[j] += scaled[j];
    }
    printf("%g\n", out[77]);
    free(scaled);
}
END
    tune 0 --program p.c
    is "$(cells flops,bytes '$variant == "original" && $pct_of_limit > 0' | sort | xargs)" "40000 480000 80000 320000"
    is "$(cells status,bytes '$kernel == "p.c:8+10" && $shape =~ "nothing is stored in scaled"' | sort -u | xargs)" "ok 320000"
    says "p.c:8+10, fused"
    says "of the device's limit."
}

@test "a patch that changes the program's results is withdrawn" {
    program 'printf("%d\n", system("grep -q dynami[c], p.c"));'
    tune 1 --program p.c --unshaped
    says "It was withdrawn, because the patched program's results differ in standard output: line 1"
    [[ ! -e run/tune.patch && -s run/withdrawn.patch ]]
}

@test "a program that cannot be measured gets a message that names the cause" {
    refused() {
        rm -rf run
        bench 2 "${@:2}"
        says "$1"
        [[ ! -e run ]]
    }
    program 'return nonsense;'
    refused "p.c:8:8: error: use of undeclared identifier 'nonsense'" --program p.c
    program 'abort();'
    refused "p.c fails as it is, with Aborted" --program p.c
    program 'if (getchar() < 0) return puts("no input"), 3;'
    refused "exit status 3: no input" --program p.c
    echo 'int main(void) { return 0; }' >p.c
    refused "p.c has no target region" --program p.c
    touch p.f90
    refused "p.f90 is Fortran" --program p.f90
    refused "BUILD compiled nothing with \$CC" --program "$PROGRAMS/solver" --build true --run true
    refused "needs the command that runs it" --program "$PROGRAMS/solver"
    mkdir large && truncate -s 3G large/data
    refused "too large to copy" --program large --run true
}

@test "a program gets its files, its arguments as text, and its neighbours, and changes only copies" {
    mkdir -p common project
    echo '#define GREETING "x"' >common/greeting.h
    program 'FILE *f = fopen(argv[1], "r+"); return !f || getc(f) != 111 || fputs("new", f) < 0 || argv[2][0] != 36;'
    echo old >data
    bench 0 --program p.c --args "data '\$(touch $PWD/made)'"
    is "$(<data)" old
    [[ ! -e made ]]
    rm -r run && mv p.c project
    printf 'CC = gcc\np: p.c ../common/greeting.h\n\t$(CC) -fopenmp -foffload=nvptx-none -include ../common/greeting.h p.c -o p\n' >project/Makefile
    bench 0 --program project --run './p ../data \$'
    is "$(<data) $(echo project/*)" "old project/Makefile project/p.c"
}

@test "an endless program is profiled and tuned, and an interrupt leaves nothing behind" {
    export TMPDIR=$PWD/scratch
    mkdir scratch
    program 'for (;;) sleep(1);'
    tune 0 --program p.c --timeout 0.5 --unshaped
    says "had not ended"
    says "outlasts TIMEOUT"
    says "not verified"
    [[ -s run/unverified.patch && ! -e run/tune.patch ]]
    nothing_is_left
    "$OFFBENCH" tune --device cpu --program p.c --results again >/dev/null 2>&1 &
    wait_until compgen -G 'scratch/*/ledgers/*'
    kill -TERM $!
    wait_until nothing_is_left
}

@test "a device that is too full for a copy of the data is named as the cause" {
    program 'char *big = calloc(1, 400 << 20);
#pragma omp target teams distribute parallel for map(alloc : big[0 : 400 << 20])
        for (int i = 0; i < 400 << 20; i += 4096) big[i] = 1;'
    tune 0 --program p.c --run 'ulimit -v 1400000; OMP_NUM_THREADS=2 MALLOC_ARENA_MAX=1 ./p' --unshaped
    says "the device is too full to hold a copy of the program's data"
}
