#!/usr/bin/env bash
# setup.sh DEVICE CC [GROUP...]
#
# Installs what is missing, and nothing else. Groups add to what a benchmark needs: test, lint, and
# ci (other devices' and compilers' toolchains, and Slurm).
set -euo pipefail
# shellcheck source=scripts/find.sh
source "$(dirname "$0")/find.sh"
# shellcheck source=scripts/setup-local.sh
source "$(dirname "$0")/setup-local.sh"

device=${1:-$(find_device)} cc=$2 groups=" ${*:3} "
missing=()
welcome=() # a benchmark runs without these, and says what it then lacks

need_command() {
    has "$1" || missing+=("${@:2}")
}

need_header() {
    cc -E -include "$1" -x c /dev/null &>/dev/null || missing+=("$2")
}

welcome_library() {
    [[ $(PATH=$PATH:/sbin ldconfig -p) == *"$1 "* || -e $own_tools/lib/$1 ]] || welcome+=("$2")
}

# sudo may ask for a password only where there is a terminal, and no way without root.
install_as_root() {
    local as_root=(env DEBIAN_FRONTEND=noninteractive) fonts=''
    [[ $* != *gnuplot* ]] || fonts='fonts-dejavu-core'
    has apt-get || return
    if ((EUID)); then
        has sudo && { sudo -n true 2>/dev/null || [[ -t 0 && " $(id -Gn) " =~ \ (sudo|wheel|admin)\  ]]; } || return
        as_root=(sudo "${as_root[@]}")
    fi
    echo "setup: installing $*"
    "${as_root[@]}" apt-get -qq -o Acquire::Retries=0 update &&
        "${as_root[@]}" apt-get -qq -y --no-install-recommends install "$@" ${fonts:+"$fonts"} >/dev/null
}

install_packages() {
    local all=("${missing[@]}" "${welcome[@]}") package
    [[ $groups != *" test "* ]] || missing+=("${welcome[@]}")
    unavailable=()
    ((${#all[@]} == 0)) || install_as_root "${all[@]}" || install_locally "${all[@]}"
    for package in "${unavailable[@]}"; do
        [[ " ${missing[*]} " != *" $package "* ]] ||
            die "setup: install these, or ask for them (Debian's names): ${unavailable[*]}." \
                "$([[ $conda_client ]] || echo "With micromamba, mamba or conda, most need no root.")"
    done
}

need_command cc gcc
need_header stdio.h libc6-dev
need_command pkg-config pkg-config
pkg-config --atleast-version=2.68 glib-2.0 2>/dev/null || missing+=(libglib2.0-dev)
pkg-config --exists isl 2>/dev/null || missing+=(libisl-dev)
{ hyperfine --version 2>/dev/null || echo hyperfine 0; } | cat <(echo hyperfine 1.13) - | sort -VC || missing+=(hyperfine)
has gnuplot || welcome+=(gnuplot-nox)
need_command xz xz-utils
has patchelf || welcome+=(patchelf)
[[ $device != cpu && $groups != *" test "* ]] || welcome_library libopenblas.so.0 libopenblas0-pthread
[[ $groups != *" ci "* ]] && clang_for=$device || clang_for=gfx90a
if [[ ! $cc || $cc == clang-19 || $groups == *" ci "* ]] && ! find_clang "$clang_for" >/dev/null; then
    missing+=(clang-19 clang-tools-19 lld-19 libomp-19-dev libclang-rt-19-dev libclang-19-dev)
elif clang=${cc:-$(find_compiler "$device" || true)} && describe "$clang" && [[ $major ]]; then
    has_archer "$clang" || ! dpkg -S "$(realpath "$(command -v "$clang")")" &>/dev/null ||
        welcome+=("libclang-rt-$major-dev")
    find_libclang "$clang" >/dev/null || welcome+=("libclang-$major-dev")
fi
need_command diff diffutils
has patch || welcome+=(patch)
need_command addr2line binutils
if [[ $clang_for == gfx* ]] && ! find_rocm_libs >/dev/null; then
    missing+=(rocm-device-libs)
fi
if [[ $cc == gcc* || $groups == *" ci "* ]] && [[ $(compiler_problem gcc sm_90) ]]; then
    missing+=(gcc-offload-nvptx)
fi
if [[ $groups == *" test "* ]]; then
    need_command bats bats
    need_command git git
    need_command cmake cmake
    need_command pgrep procps
    need_command mlr miller
    [[ -e /usr/share/i18n/locales/de_DE ]] || missing+=(locales)
    pkg-config --exists cmocka 2>/dev/null || missing+=(libcmocka-dev)
fi
if [[ $groups == *" lint "* ]]; then
    need_command clang-format-19 clang-format-19
    need_command clang-tidy-19 clang-tidy-19
    need_command shellcheck shellcheck
fi
if [[ $groups == *" ci "* ]]; then
    need_command slurmctld slurmctld
    need_command slurmd slurmd
    need_command sbatch slurm-client
    need_command munged munge
fi

install_packages
[[ $device != sm_* ]] || install_cuda "$device" "$cc"
[[ $groups != *" ci "* ]] || install_cuda sm_90 "$cc"
if ((${#unavailable[@]})); then
    echo "setup: could not install ${unavailable[*]}; offbench runs on $device without them"
else
    echo "setup: nothing is missing for $device"
fi
