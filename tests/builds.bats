# The program that is timed is the one that the sources now describe.
# shellcheck disable=SC2016 # the $ of Miller's expressions
load helpers

# scaled FOLDER FACTOR: a kernel whose rate in GB/s shows which header it was built with.
scaled() {
    mkdir -p "$1"
    echo "#define FLOPS $2" >"$1/factor.h"
    printf '%s\n' '#include "offbench.h"' '#include "factor.h"' '#define ARRAYS IN(int, a, n) OUT(int, b, n)' \
        'STEP { OFFLOAD(1) for (size_t i = 0; i < n; i++) b[i] = a[i]; }' >"$1/copy.c"
}

flops_of() {
    rm -rf run
    bench 0 --kernel "$1/copy.c" --variant combined --sizes 10
    is "$(cells flops)" "$2"
}

@test "builds follow the content of headers, and not their dates or the kernel's text" {
    scaled one 1 && scaled two 2
    flops_of one 1
    flops_of two 2
    cmp two/factor.h run/factor.h
    touch -d 2001-01-01 two/factor.h && mv two/factor.h one
    flops_of one 2
    echo 'broken' >one/factor.h
    rm -r run
    bench 2 --kernel one/copy.c --variant combined --sizes 10
    says "one/factor.h:1"
}

@test "a header that only the device's compiler reads counts too" {
    scaled one 1
    printf '#ifdef __NVPTX__\n#include "device.h"\n#endif\n' >>one/factor.h
    touch one/device.h
    "$OFFBENCH" build --device sm_90 --kernel one/copy.c --variant combined || skip "there are no CUDA tools"
    echo 'broken' >one/device.h
    run -1 "$OFFBENCH" build --device sm_90 --kernel one/copy.c --variant combined
}

@test "a shipped source that is edited or broken is built again" {
    copy_offbench
    bench 0 --kernel matmul,transform --variant blocked,combined --sizes 200 --inputs special
    rm -r run
    echo broken >>copy/variants/matmul/panels.h
    sed -i 's/ sqrtf(x)$/ fmaxf(0, sqrtf(x))/' copy/variants/transform/transform.h
    bench 1 --kernel matmul,transform --variant blocked,combined --sizes 200 --inputs special
    is "$(cells status | xargs)" "ok compile-error wrong"
    [[ $(cells note '$kernel == "transform"') == "out[1] is 0, expected "*nan* ]]

    rm -r run
    cp "$ROOT/variants/matmul/panels.h" copy/variants/matmul
    sed -i 's|^STEP {|&\n    OMP(target data map(alloc : c[0]))\n    {|; $s|.*|}\nOMP(target)\nc[777 * n + 1234] *= 1.01f;\n}|' \
        copy/variants/matmul/blocked.c
    bench 1 --kernel matmul --variant blocked --sizes 2000
    [[ $(cells status,note) == "wrong c[1555234] is "* ]]
}

@test "a build folder that is deleted during a run costs nothing" {
    cache=$("$OFFBENCH" build --device cpu --kernel matmul --variant combined | sed -n 's/^folder //p')
    mkdir -p "built/${cache##*/}"
    flock "$cache/lock" cp -a "$cache"/{lib,runtime-*,limits*} "built/${cache##*/}"
    plant RUN_AT_LAUNCH "\"rm -rf '$PWD/built'\""
    OFFBENCH_BUILD=$PWD/built bench 0 --kernel faulty.c --variant combined,loop --sizes 10,20
    every '$status == "ok" && $rounds >= 3 && ($size == 20 || $process_s > 0)'
    [[ ! -e built ]]
}

@test "a failure under hyperfine leaves the row ok" {
    mkdir bin
    printf '#!/bin/sh\n[ "$1" = --version ] && echo hyperfine 1.15.0\n' >bin/hyperfine
    chmod +x bin/hyperfine
    PATH=$PWD/bin:$PATH bench 0 --kernel matmul --variant combined --sizes 10
    every '$status == "ok" && $process_s == "" && $note =~ "no process_s"'
}

@test "an exported CC that cannot offload is passed over, and 0 switches a flag off" {
    CC=gcc run -0 verb bench KERNEL=matmul VARIANT=combined SIZES=10 RESULTS="$PWD/run" RESUME=0 EXHAUSTIVE=0
    is "$(cells variant)" combined
    run -2 verb bench KERNEL=matmul VARIANT=combined SIZES=10 RESULTS="$PWD/run" RESUME=0
    says "never overwritten"
    run -2 verb bench CC=gcc
    says "needs Clang"
}
