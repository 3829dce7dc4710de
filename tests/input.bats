load helpers

@test "help and version" {
    run -0 "$OFFBENCH" --help
    says "--directive"
    run -0 "$OFFBENCH" --version
    [[ $output =~ ^offbench\ [0-9.]+$ ]]
    run -0 verb help
    says "compare"
    run -2 "$OFFBENCH" bench --nonsense
    says "unknown option --nonsense"
}

@test "an unknown kernel, variant, input pattern or question lists the known ones" {
    bench 2 --kernel matmull
    says "matmul, transform, adjacency, outlinks, gemv"
    bench 2 --kernel matmul --variant tiles
    says " tiled "
    bench 2 --kernel adjacency --inputs dense
    says "random, sparse, empty, full"
    run -2 "$OFFBENCH" quiz --question offload-11
    says "offload-10"
    [[ ! -e run ]]
}

@test "a bad size is refused with its cause" {
    for case in '0/is zero' '-4/is negative' '12x/is malformed' '1e3/is malformed' '1.5/is malformed' \
        '1,024/begins with a zero' '99999999999999999999/overflows' '4294967296/too big for memory' \
        '900000/too big for memory'; do
        bench 2 --kernel matmul --sizes="${case%/*}"
        says "${case#*/}"
    done
    [[ ! -e run ]]
}

@test "other bad settings are refused" {
    bench 2 --timeout 0
    says "timeout must be"
    run -2 "$OFFBENCH" bench --device h100
    says "unknown device 'h100'"
    bench 2 --cc no-such-compiler
    says "no compiler named no-such-compiler"
    bench 2 --cc gcc
    says "needs Clang"
}

@test "a GPU whose driver fails is an error" {
    mkdir bin
    printf '#!/bin/sh\necho "Driver/library version mismatch"; exit 18\n' >bin/nvidia-smi
    chmod +x bin/nvidia-smi
    PATH=$PWD/bin:$PATH run -2 "$OFFBENCH" bench
    says "version mismatch"
    says "DEVICE=cpu"
}

@test "Clang 19 with only CUDA 13 gets the cause and the cure" {
    compgen -G '/usr/local/cuda-1[12]*' >/dev/null && skip "this machine has an older CUDA"
    mkdir -p cuda/{bin,nvvm/libdevice}
    printf '#!/bin/sh\necho "Cuda compilation tools, release 13.0, V13.0.88"\n' >cuda/bin/ptxas
    chmod +x cuda/bin/ptxas
    PATH=$PWD/cuda/bin:$PATH XDG_CACHE_HOME=$PWD run -2 "$OFFBENCH" bench --device sm_90 --cc clang-19
    says "Clang 19 cannot use CUDA 13.0"
    says "make setup"
}

@test "bench names what is missing, and works without gnuplot" {
    PATH=$(path_without hyperfine) bench 2 --kernel matmul
    says "install hyperfine"
    PATH=$(path_without 'gnuplot*') bench 0 --kernel matmul --variant combined --sizes 8
    [[ ! -e run/report.html ]]
}

@test "doctor passes a sound chain, and stops at the first broken link" {
    run -0 "$OFFBENCH" doctor --device cpu
    says "ok      target region"
    OMP_TARGET_OFFLOAD=disabled run -1 "$OFFBENCH" doctor --device cpu
    [[ ${lines[-1]} == "BROKEN  target region"* ]]
    PATH=$(path_without 'clang*') run -1 "$OFFBENCH" doctor --device cpu
    [[ ${lines[-1]} == "BROKEN  compiler"*"make setup"* ]]
}
