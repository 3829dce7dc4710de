#!/usr/bin/env bash
# dist.sh OFFBENCH [OPTION...]
#
# Packs the built programs, their runtime and hyperfine for a host with no compiler or network.
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
offbench=$1
shift

# shellcheck source=scripts/find.sh
source "$root/scripts/find.sh"
has patchelf || die "a pack needs patchelf: run 'make setup'"
listing=$("$offbench" build "$@")
fact() {
    sed -n "s/^$1 //p" <<<"$listing"
}
folder=$(fact folder)
name=offbench-$(fact device)
[[ " $(fact features) " != *" gcc "* ]] || name+=-gcc
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
pack=$stage/$name
mkdir -p "$pack"/{bin,lib,libc,programs,scripts}
cp "$root"/scripts/{style.gp,report-head.html} "$pack/scripts"

# A unit that did not compile travels as its log, so that its row still says why.
while read -r unit packed; do
    mkdir -p "$pack/programs/$packed"
    find "$folder/$unit" -maxdepth 1 -type f ! -name '*.[io]' ! -name read -exec cp -t "$pack/programs/$packed" {} +
done < <(fact unit)
grep -Ev '^(unit|folder|runtime|checking|cc|notice) ' <<<"$listing" >"$pack/programs/toolchain.txt"
cp "$offbench" "$(command -v hyperfine)" "$pack/bin"
cp -r "$root"/{variants,quiz,examples,docs,README.md} "$pack"
git -C "$root" describe --always --dirty --abbrev=12 >"$pack/COMMIT" 2>/dev/null ||
    cp "$root/COMMIT" "$pack"
cp "$root/scripts/start-pack.sh" "$pack/offbench"

# Every host has its own GPU driver. The C and C++ libraries are for one whose own are too old.
runner=("$pack"/programs/runtime-*/runner)
mapfile -t libraries < <(LD_LIBRARY_PATH=$(fact runtime) ldd "$offbench" "${runner[0]}" "$(command -v hyperfine)" |
    sed -n 's/.*[[:space:]]\(\/.*\) (0x.*/\1/p' | sort -u)
cp "$(command -v patchelf)" "$pack/libc"
for library in "${libraries[@]}"; do
    case ${library##*/} in
    libc.so.*) cp -L "$library" "${library%/*}"/lib{dl.so.2,pthread.so.0,rt.so.1,stdc++.so.6} "$pack/libc" ;;
    ld-* | libm.so.* | libgcc_s.so.* | libstdc++.so.*) cp -L "$library" "$pack/libc" ;;
    *) cp -L "$library" "$pack/lib" ;;
    esac
    [[ $library != */libgomp.so.1 ]] || cp -L "${library%/*}/libgomp-plugin-nvptx.so.1" "$pack/lib"
    [[ $library != */libomp.so.* ]] || ln -s "${library##*/}" "$pack/lib/libomp.so"
done
[[ " $(fact features) " != *" archer "* ]] || cp -L "$(fact runtime)/libarcher.so" "$pack/lib"

archive=$(dirname "$offbench")/$name.tar.xz
XZ_OPT="-T0 ${XZ_OPT:--6}" tar -C "$stage" --owner=0 --group=0 --numeric-owner -cJf "$archive.$$" "$name"
mv "$archive.$$" "$archive"
narrowing=()
for option; do
    [[ ! $option =~ ^--(kernel|variant|directive)= ]] || narrowing+=("${option@Q}")
done
echo "$archive: $(($(stat -c %s "$archive") / 1000000)) MB. On the other host:"
echo "    tar -xf $name.tar.xz && $name/offbench bench${narrowing[*]:+ ${narrowing[*]}}"
