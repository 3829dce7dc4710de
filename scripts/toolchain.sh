#!/usr/bin/env bash
# toolchain.sh BUILD DEVICE CC
#
# Prepares the folder under BUILD for one compiler and device, and describes it in
# lines of "name value". An empty DEVICE or CC is found. The folder's name holds a hash of them
# and of the runtime's sources, so a change to those never reuses an old build.
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
# shellcheck source=scripts/find.sh
source "$root/scripts/find.sh"

echo "checking device"
build=$1 device=${2:-$(find_device)} cc=$3
[[ $device =~ ^(cpu|sm_[0-9]{2,3}|gfx[0-9a-f]{3,4})$ ]] ||
    die "unknown device '$device': use cpu, or a GPU architecture such as sm_90 or gfx90a"
echo "device $device"
[[ $2 || $device != cpu ]] || ! has_card 0x8086 ||
    echo "notice This machine has an Intel GPU, which offbench cannot offload to, so it uses the CPU."

echo "checking compiler"
has make || die "make is missing: install it"
if [[ ! $cc ]]; then
    cc=$(find_compiler "$device") ||
        die "no Clang on PATH can offload to $device ($(compiler_problem clang-19 "$device"))." \
            "$([[ $device == sm_1?? ]] && echo "Give such a Clang as CC" ||
                echo "Run 'make setup', or install clang-19 clang-tools-19 lld-19 libomp-19-dev")"
else
    problem=$(compiler_problem "$cc" "$device")
    [[ ! $problem ]] || die "$problem"
fi
cc=$(realpath -s "$(command -v -- "$cc")")
describe "$cc"
family=gcc native='' cuda='' nvcc='' rocm=''
[[ ! $major ]] || family=clang
compiler=$("$cc" --version | sed -n 1p)
echo "compiler $compiler"
echo "offload $([[ $major ]] && echo libomptarget || echo libgomp)"
echo "cc $cc"
features=("$family")
! has_archer "$cc" || features+=(archer)
! libclang=$(find_libclang "$cc") || features+=(libclang)

echo "checking cuda_tools"

case $device in
cpu)
    features+=(cpu)
    [[ $(uname -m) == x86_64 ]] && native=-march=native || native=-mcpu=native
    ;;
gfx*)
    features+=(gpu)
    rocm=$(find_rocm_libs) || die "AMD's device libraries are missing: install rocm-device-libs"
    ;;
sm_*)
    features+=(gpu nvidia)
    if [[ $family == clang ]]; then
        cuda=$(find_cuda "$major" "$device") || die "$(cuda_problem "$major" "$device")"
        version=$(cuda_version "$cuda")
        echo "cuda_tools $version"
        # Later nvlinks allow a kernel only 48 KB of static shared memory.
        [[ $device != sm_90 || $version != 12.[0-6] ]] || features+=(hopper)
    fi
    if has nvcc && [[ $(nvcc --list-gpu-code 2>/dev/null) == *"$device"* ]]; then
        nvcc=$(realpath "$(command -v nvcc)")
        features+=(nvcc)
    fi
    ;;
esac

echo "checking build"
settings="FAMILY := $family
CC := $cc
DEVICE := $device
TRIPLE := $triple
FEATURES := ${features[*]}
NATIVE := $native
RUNTIME_DIR := $runtime
PACKAGER := $([[ $family == gcc ]] || "$cc" -print-prog-name=clang-offload-packager)
LIBCLANG := $libclang
NVCC := $nvcc
ROCM_LIBS := $rocm"
hash=$({
    echo "$settings $root $cuda ${version:-} ${CPATH:-} ${C_INCLUDE_PATH:-}"
    cat "$root"/mk/*.mk "$root"/bench/runtime/{*/*.[ch],include/ob/*.h}
    stat -L -c '%s %Y' "$cc"
    "$cc" $native -dM -E -x c /dev/null
} | sha256sum)

folder=$build/$family-$device-${hash:0:8}
if [[ ! -e $folder/toolchain.mk ]]; then
    mkdir -p "$folder"
    ln -sfn "$root" "$folder/src"
    [[ ! $cuda ]] || ln -sfn "$cuda" "$folder/cuda"
    echo "$settings" >"$folder/toolchain.$$"
    mv -f "$folder/toolchain.$$" "$folder/toolchain.mk"
fi
echo "features ${features[*]}"
echo "runtime $runtime"
echo "folder $folder"
