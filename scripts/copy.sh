#!/usr/bin/env bash
# copy.sh ROOT PATH [FIND_TEST...]
#
# Copies a user's file or directory, or those of its files that pass the tests, to the same absolute path
# under ROOT. A symbolic link to something inside PATH becomes a relative link, and any other is
# dereferenced. CMake's build directories, which name the user's compiler, arrive empty; and sources
# arrive newer than what was built from them.
set -euo pipefail
most_bytes=2000000000 most_files=100000
root=$1 path=$2
shift 2
stale=(-name .git -o -name CMakeCache.txt -o -name CMakeFiles -o -samefile "${root%/*}")
[[ ! -e $path/CMakeCache.txt ]] || stale+=(-o -name Makefile -o -name build.ninja)

list() {
    find -L "$path" "$@" \( "${stale[@]}" \) -prune -o -readable \( -type f -printf '%s %p\0' -o -type d \
        -printf '0 %p\0' ! -samefile "$path" -exec test -e '{}/CMakeCache.txt' \; -prune \) 2>/dev/null || true
}

bytes=0 files=0
while IFS= read -rd '' entry; do
    if (((bytes += ${entry%% *}) > most_bytes || ++files > most_files)); then
        echo "it is too large to copy: the limit is 2 GB in 100,000 files. Name a smaller folder, and" \
            "give large inputs by their absolute paths in RUN" >&2
        exit 1
    fi
    printf '%s\0' "${entry#* /}"
done < <(list "$@") >"$root.names"
mkdir -p "$root"
tar --create --format=posix -C / --dereference --hard-dereference --no-recursion --null --files-from "$root.names" |
    tar --extract -C "$root"
chmod -R u+w "$root"

while IFS= read -rd '' link; do
    target=$(realpath -qe -- "$link") || continue
    [[ $target/ == "$path"/* && -e $root$target && -d $root${link%/*} ]] || continue
    rm -rf -- "$root$link"
    ln -sr -- "$root$target" "$root$link"
done < <(find "$path" "$@" \( "${stale[@]}" \) -prune -o -type l -print0 2>/dev/null)

# The overlay must not show what a complete copy omits. bench/runtime/sandbox/overlay.h has the format.
(($#)) || mkdir -p "$root/.offbench-whiteout$path/.offbench-whiteout"
find "$root" -type f -regextype egrep -regex '.*\.(c|cc|cpp|cxx|C|c\+\+)' -exec touch {} +
