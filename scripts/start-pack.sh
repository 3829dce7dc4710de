#!/bin/sh
# Starts a pack of `make dist`, in which this is the file `offbench`.
#
# Where the host's C or C++ library is older than the builder's, the pack's programs are pointed at the
# builder's, in libc/. Elsewhere they keep the host's, which its driver and BLAS may need.
set -eu
here=$(dirname "$(readlink -f "$0")")
loader=$(echo "$here"/libc/ld-*)

adapt() {
    "$loader" --library-path "$here/libc" "$here/libc/patchelf" "$@"
}

if [ "$(cat "$here/libc/adapted" 2>/dev/null)" != "$here" ] && { [ -e "$here/libc/adapted" ] ||
    LD_LIBRARY_PATH="$here/lib" ldd "$here"/bin/* "$here"/programs/runtime-*/runner 2>&1 | grep -q 'not found'; }; then
    for program in "$here"/bin/* "$here"/programs/*/runner "$here"/programs/*/reference "$here"/programs/*/*.out; do
        [ -e "$program" ] || continue
        adapt --set-interpreter "$loader" --force-rpath --set-rpath "$here/libc:$here/lib" "$program"
        # Loaded at the start, they are there for the libraries that have a search path of their own.
        for library in "$here"/libc/lib*; do
            adapt --print-needed "$program" | grep -qxF "${library##*/}" || adapt --add-needed "${library##*/}" "$program"
        done
    done
    echo "$here" >"$here/libc/adapted"
fi
export PATH="$here/bin:$PATH" LD_LIBRARY_PATH="$here/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
exec "$here/bin/offbench" "$@"
