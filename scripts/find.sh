# shellcheck shell=bash
# Finds the device, a compiler for it, and CUDA's tools. Sourced by toolchain.sh and setup.sh.

cache_dir=~/.cache/offbench
[[ ! ${XDG_CACHE_HOME:-} ]] || cache_dir=$XDG_CACHE_HOME/offbench
own_cuda=$cache_dir/cuda-12
own_tools=$cache_dir/tools
PATH=$own_tools/bin:$PATH
sys=/sys

die() {
    printf '%s\n' "$*" >&2
    exit 2
}

has() {
    command -v -- "$1" >/dev/null
}

# Whether the machine has a display or compute card from a PCI vendor.
has_card() {
    local card
    for card in "$sys"/bus/pci/devices/*; do
        [[ -e $card/class && $(<"$card/vendor") == "$1" && $(<"$card/class") == 0x03* ]] && return
    done
    return 1
}

# CUDA numbers cards in another order than nvidia-smi does, so among mixed cards only CUDA can tell.
find_nvidia_device() {
    local answer kinds lister listed
    answer=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>&1) ||
        die "this machine has an NVIDIA GPU or its tools, but nvidia-smi fails: ${answer%%$'\n'*}." \
            "Repair the driver, or choose the processor with DEVICE=cpu"
    mapfile -t kinds < <(sort -u <<<"${answer//./}" | sed s/^/sm_/)
    ((${#kinds[@]} > 1)) || { echo "${kinds[0]}" && return; }
    for lister in $(compgen -c nvptx-arch); do
        mapfile -t listed < <("$lister" 2>/dev/null)
        [[ ! ${listed[${OMP_DEFAULT_DEVICE:-0}]:-} ]] || { echo "${listed[${OMP_DEFAULT_DEVICE:-0}]}" && return; }
    done
    die "this machine has cards of several kinds (${kinds[*]}): give the one that you use as DEVICE"
}

# Prints cpu, or the architecture of the GPU that a program would use.
find_device() {
    local versions visible version
    if has nvidia-smi || [[ -e /dev/nvidiactl ]] || has_card 0x10de; then
        find_nvidia_device
        return
    fi
    mapfile -t versions < <(find "$sys"/class/kfd/kfd/topology/nodes/ -maxdepth 2 -name properties 2>/dev/null | sort -V |
        xargs -r sed -n 's/^gfx_target_version \([1-9].*\)/\1/p' 2>/dev/null)
    IFS=, read -ra visible <<<"${ROCR_VISIBLE_DEVICES:-}"
    version=${visible[${OMP_DEFAULT_DEVICE:-0}]:-${OMP_DEFAULT_DEVICE:-0}}
    [[ $version =~ ^[0-9]+$ ]] || version=0
    version=${versions[version]:-}
    if [[ $version ]]; then
        printf 'gfx%d%x%x\n' $((version / 10000)) $((version / 100 % 100)) $((version % 100))
    else
        echo cpu
    fi
}

# Sets a compiler's `triple`, and for a Clang its `major` version, the folder of its `resources` and that
# of its offload `runtime`. What it lacks is empty. Each start of a Clang costs 30 ms, so it is asked once.
describe() {
    local answer libraries folder
    [[ ${described:-} != "$1" ]] || return 0
    described=$1 triple='' major='' resources='' runtime=''
    answer=$(LC_ALL=C "$1" -### -E -x c /dev/null 2>&1) || true
    [[ ! $answer =~ Target:\ ([^[:space:]]+) ]] || triple=${BASH_REMATCH[1]}
    [[ $answer =~ \"-resource-dir\"\ \"(([^\"]*)/clang/([0-9]+)[^\"/]*)\" ]] || return 0
    resources=${BASH_REMATCH[1]} major=${BASH_REMATCH[3]} libraries=$(realpath -m "${BASH_REMATCH[2]}")
    for folder in "$libraries"64 "$libraries/$triple" "$libraries"; do
        [[ ! -e $folder/libomptarget.so ]] || runtime=$folder
    done
}

# Prints why a compiler cannot offload to a device, or nothing if it can.
compiler_problem() {
    local cc=$1 device=$2
    has "$cc" || { echo "there is no compiler named $cc" && return; }
    describe "$cc"
    if [[ ! $major && $("$cc" --version 2>&1) != *"Free Software Foundation"* ]]; then
        echo "$cc is neither Clang nor GCC, and offbench has rules for no other compiler"
    elif [[ ! $major ]]; then
        [[ $device == sm_* ]] ||
            { echo "offbench uses GCC only for NVIDIA GPUs; $device needs Clang" && return; }
        [[ -x $("$cc" -print-prog-name=accel/nvptx-none/mkoffload) ]] ||
            echo "$cc has no nvptx offload compiler: install gcc-$("$cc" -dumpversion)-offload-nvptx"
    elif ((major < 19)); then
        echo "$cc is Clang $major, and offbench needs 19 or later"
    elif [[ $device != cpu && $("$cc" -### -fopenmp -nogpulib -nogpuinc --offload-arch="$device" -c -x c /dev/null 2>&1) == *error:*"$device"* ]]; then
        echo "Clang $major does not know $device$([[ $device != sm_1?? ]] ||
            echo ", which needs Clang 20 or later with its GPU runtime, and CUDA 12.8 or later")"
    elif [[ ! $runtime ]]; then
        echo "$cc has no offload runtime: install libomp-$major-dev (and liboffload-$major-dev from 20 on)"
    elif [[ ! -x $("$cc" -print-prog-name=clang-linker-wrapper) ]]; then
        echo "$cc has no clang-linker-wrapper: install clang-tools-$major"
    elif ((major >= 22)) && ! has "$("$cc" -print-prog-name=llvm-offload-binary)"; then
        echo "$cc has no llvm-offload-binary: install llvm-$major"
    elif [[ $device == gfx* && ! -x $("$cc" -print-prog-name=ld.lld) ]]; then
        echo "$cc has no linker for AMD GPUs: install lld-$major"
    elif [[ $device != cpu ]] && ! compgen -G "$runtime/libomptarget*.bc" >/dev/null &&
        ! compgen -G "$runtime/*/libomptarget*.bc" >/dev/null &&
        ! compgen -G "$runtime/../*/libomptarget*.bc" >/dev/null; then
        echo "$cc has no device runtime for GPUs: use a Clang that ships one, such as Debian's clang-19"
    fi
}

# Prints the first Clang on PATH that can offload to the device.
find_clang() {
    local cc
    for cc in $(compgen -c clang | grep -E '^clang(-(19|[2-9][0-9]))?$' | sort -uV); do
        [[ $(compiler_problem "$cc" "$1") ]] || { echo "$cc" && return; }
    done
    return 1
}

# Prints the compiler that the user's shell exports, if it can offload to the device; or else a Clang.
find_compiler() {
    local exported=${OFFBENCH_EXPORTED_CC:-}
    if [[ $exported && ! $(compiler_problem "$exported" "$1") ]]; then
        echo "$exported"
    else
        find_clang "$1"
    fi
}

# Whether a compiler has the thread sanitizer, and the tool that tells it about OpenMP.
has_archer() {
    describe "$1"
    [[ $runtime && -e $runtime/libarcher.so ]] && compgen -G "$resources/lib/*/libclang_rt.tsan*.a" >/dev/null
}

# The folder whose include/ and lib/ hold a Clang's own libclang.
find_libclang() {
    local root
    describe "$1"
    for root in ${major:+"$(realpath -m "$resources/../../..")" "$own_tools/conda"}; do
        [[ -e $root/include/clang-c/Index.h && -e $root/lib/libclang.so && -d $root/lib/clang/$major ]] &&
            echo "$root" && return
    done
    return 1
}

cuda_version() {
    "$1/bin/ptxas" --version 2>/dev/null | sed -n 's/.*release \([0-9.]*\),.*/\1/p'
}

cuda_candidates() {
    printf '%s\n' "${CUDA_HOME:-}" "$own_cuda" "${CUDA_PATH:-}" \
        "$(has ptxas && dirname "$(dirname "$(command -v ptxas)")")" /usr/local/cuda* /usr/lib/cuda
}

# Before LLVM 22, libomptarget does not recognise what CUDA 13's tools write. It then finds no
# device, and every region runs on the host (llvm/llvm-project issue 159088).
find_cuda() {
    local clang=$1 device=$2 folder version
    while IFS= read -r folder; do
        version=$(cuda_version "$folder")
        [[ $version && -d $folder/nvvm/libdevice ]] && ((${version%%.*} < 13 || clang >= 22)) &&
            [[ $("$folder/bin/ptxas" --help) == *"'$device'"* ]] &&
            echo "$folder" && return
    done < <(cuda_candidates)
    return 1
}

cuda_problem() {
    local folder cure="run 'make setup', which fetches CUDA 12's tools, or set CUDA_HOME to a CUDA 12"
    while IFS= read -r folder; do
        [[ $(cuda_version "$folder") == 1[3-9].* && $1 -lt 22 ]] || continue
        echo "Clang $1 cannot use CUDA $(cuda_version "$folder"): its programs would find no GPU" \
            "and run on the host. To cure it, $cure"
        return
    done < <(cuda_candidates)
    echo "there are no CUDA tools (ptxas, nvlink, libdevice) for $2$([[ $2 != sm_1?? ]] || echo ", which needs 12.8 or later"): $cure"
}

find_rocm_libs() {
    local library
    for library in ${ROCM_PATH:+"$ROCM_PATH/amdgcn/bitcode/ocml.bc"} /usr/lib/*/amdgcn/bitcode/ocml.bc /opt/rocm/amdgcn/bitcode/ocml.bc \
        /usr/lib/llvm-*/lib/clang/*/amdgcn/bitcode/ocml.bc; do
        [[ -e $library ]] && dirname "$library" && return
    done
    return 1
}
