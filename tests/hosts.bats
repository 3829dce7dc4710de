# Hosts unlike this one, from recorded replies and stand-ins.
# shellcheck disable=SC2016,SC2030,SC2031 # the $ of Miller and of scripts; each test is a subshell
load helpers

# tool NAME SCRIPT: puts a stand-in first on PATH.
tool() {
    mkdir -p bin
    printf '#!/bin/sh\n%s\n' "$2" >"bin/$1"
    chmod +x "bin/$1"
    [[ $PATH == "$PWD/bin:"* ]] || PATH=$PWD/bin:$PATH
}

# finds FUNCTION ARGUMENT...: of scripts/find.sh, with ./sys in place of /sys.
finds() {
    bash -c 'source "$0/scripts/find.sh"; sys=$PWD/sys; "$@"' "$ROOT" "$@" 2>&1
}

# An MI250X's two halves and a Radeon, after the processor's node.
amd_nodes() {
    local node=0 properties
    for properties in '0 0 0 0 0' '440 4 90010 49408 171' '440 4 90010 50688 172' '56 2 110002 768 173'; do
        mkdir -p "sys/class/kfd/kfd/topology/nodes/$node"
        # shellcheck disable=SC2086
        printf 'simd_count %s\nmax_waves_per_simd 8\nwave_front_size 64\nsimd_per_cu %s\ngfx_target_version %s\nlocation_id %s\ndomain 0\nunique_id %s\n' \
            $properties >"sys/class/kfd/kfd/topology/nodes/$node/properties"
        node=$((node + 1))
    done
}

@test "among mixed NVIDIA cards, the architecture is that of the card that CUDA would use" {
    tool nvidia-smi 'printf "7.5\n9.0\n"'
    tool nvptx-arch 'printf "sm_90\nsm_75\n"'
    is "$(finds find_device) $(OMP_DEFAULT_DEVICE=1 finds find_device)" "sm_90 sm_75"
    tool nvptx-arch 'exit 1'
    [[ $(finds find_device) == *"several kinds (sm_75 sm_90)"* ]]
}

@test "AMD cards have their own architecture, lock and capacity, and ROCM_PATH is honoured" {
    [[ ! -e /dev/nvidiactl ]] || skip "this machine has an NVIDIA card"
    amd_nodes
    is "$(finds find_device) $(ROCR_VISIBLE_DEVICES=2 finds find_device)" "gfx90a gfx1102"
    cc -I"$ROOT"/bench/runtime/{common,include} "$ROOT/bench/runtime/common/amd.c" -include amd.h -include stdio.h -o amd -x c - <<<'
        int main(void) { struct ob_device d = {0}; ob_amd_describe(&d, "sys/class/kfd/kfd/topology/nodes", 0);
                         printf("%s %d %zu", d.identity, d.units, d.capacity); }'
    is "$(./amd)" "PCI-0-c100 110 225280"
    is "$(ROCR_VISIBLE_DEVICES=1,0 ./amd) $(ROCR_VISIBLE_DEVICES=GPU-ad ./amd)" "PCI-0-c600 110 225280 PCI-0-300 28 28672"
    mkdir -p rocm/amdgcn/bitcode && touch rocm/amdgcn/bitcode/ocml.bc
    is "$(ROCM_PATH=$PWD/rocm finds find_rocm_libs)" "$PWD/rocm/amdgcn/bitcode"
}

@test "a card or a compiler that cannot work is named, and CUDA_HOME comes first" {
    run -1 "$OFFBENCH" doctor --device sm_120 --cc clang-19
    [[ ${lines[-1]} == "BROKEN  compiler"*"Clang 20 or later"*"CUDA 12.8 or later" ]]
    tool nvc 'echo "nvc 24.9-0 64-bit target on x86-64 Linux"'
    run -1 "$OFFBENCH" doctor --device sm_90 --cc nvc
    says "nvc is neither Clang nor GCC"
    mkdir -p nvvm/libdevice
    tool ptxas "echo \"release 12.4, V12.4.131 'sm_90'\""
    is "$(CUDA_HOME=$PWD finds find_cuda 19 sm_90)" "$PWD"
    [[ $(CUDA_HOME=$PWD finds find_cuda 19 sm_100) != "$PWD" ]]
}

@test "a run needs no HOME and no flock, and keeps to the cores that it was given" {
    cc -shared -fPIC -o no-flock.so -x c - <<<'#include <errno.h>
        int flock(int file, int how) { errno = ENOSYS; return -1; }'
    tool make "echo \"\$*\" >>'$PWD/made'; exec $(command -v make) \"\$@\""
    cp "$ROOT/examples/dot.c" .
    run -0 env -u HOME LD_PRELOAD="$PWD/no-flock.so" \
        taskset -c "$(taskset -cp $$ | grep -oE '[0-9]+$')" "$OFFBENCH" bench --device cpu --kernel dot.c --variant combined --sizes 64 --results run
    every '$status == "ok"'
    is "$(grep -o -- '--jobs=[0-9]*' made | sort -u)" --jobs=1
}

@test "setup installs isl with apt-get, and from conda-forge where that fails" {
    tool pkg-config '[ "$2" != isl ]'
    tool sudo '[ "$1" = -n ] || exec "$@"'
    tool apt-get 'echo "apt-get $*" >>installs; [ ! -e denied ]'
    tool micromamba 'echo "micromamba $*" >>installs'
    export XDG_CACHE_HOME=$PWD
    run -0 "$ROOT/scripts/setup.sh" cpu ''
    grep -q '^apt-get .* install .*libisl-dev' installs
    run -1 grep micromamba installs
    touch denied
    run -0 "$ROOT/scripts/setup.sh" cpu ''
    grep -q '^micromamba create .* isl ' installs
}

@test "a serial OpenBLAS is no baseline" {
    (($(nproc) > 1)) || skip "one core needs no threads"
    cc -shared -fPIC -o libopenblas.so.0 -x c - <<<'int openblas_get_parallel(void) { return 0; }'
    LD_LIBRARY_PATH=$PWD bench 0 --kernel matmul --variant openblas,combined --sizes 40
    is "$(cells status,note '$variant == "openblas"')" "skipped the library path has no OpenBLAS with threads"
    every '$vs_baseline == ""'
}

@test "the job that merges asks for a GPU too, and its refusal names the queued tasks" {
    [[ $(finds find_cuda 19 sm_90) ]] || skip "there are no CUDA tools"
    tool sbatch 'case "$*" in --version) ;; *--array*) echo "$*" >tasks; echo 71 ;; *) echo "$*" >merge; echo "QOS limit" >&2; exit 1 ;; esac'
    run -2 "$OFFBENCH" submit --device sm_90 --kernel matmul --variant combined --results run -- --partition=gpu
    says "QOS limit"
    says "queued as job 71"
    grep -q -- '--cpus-per-task=4 --gres=gpu:1 --partition=gpu' tasks
    grep -q -- '--gres=gpu:1 --partition=gpu' merge
}

@test "a cuBLAS or CUPTI that the driver is too old for is passed over, and dropped records void a time" {
    for version in 12 13; do
        cc -shared -fPIC -DVERSION=$version "$ROOT/tests/stand-ins/nvidia.c" -o libcublas.so.$version
        cp libcublas.so.$version libcupti.so.$version
    done
    cc -D_GNU_SOURCE -DOB_GPU -I"$ROOT"/{variants,bench/runtime/{runner,include}} -include vendor.h \
        "$ROOT"/bench/runtime/{common/channel,runner/cupti,common/library}.c -include cupti.h -o user -lm -x c - <<<'
        int main(void) { blas_open(); printf("%d ", ob_cupti_start()); printf("%g", ob_cupti_take().seconds); }'
    export LD_LIBRARY_PATH=$PWD
    is "$(./user 3>&- | xargs)" "library cuBLAS 12.6.4 1 0.002"
    is "$(DROPPED=1 ./user 3>&- | xargs)" "library cuBLAS 12.6.4 1 nan"
    rm ./*.so.12
    [[ $(./user 3>&-) == *"no cuBLAS that starts with this driver"*"status skipped" ]]
}
