# shellcheck disable=SC2016,SC2030,SC2031 # the $ of Miller's expressions; each test is a subshell
load helpers

# The working tree as a repository of its own, so that uncommitted changes are tested too.
snapshot() {
    mkdir origin
    tar -C "$ROOT" \
        -c Makefile COMMIT README.md .gitattributes bench variants quiz mk scripts docs examples | tar -C origin -x
    git -C origin init -q
    git -C origin add -A
    git -C origin -c user.name=test -c user.email=test@example.invalid commit -qm snapshot
}

# Installs from the folder 'my source', deletes that, and uses the result from elsewhere.
install_and_use() {
    make -s -C 'my source' install OUT_DIR=build HOST_CFLAGS= DESTDIR="$PWD/my stage" PREFIX='/my tools'
    mv 'my source' gone
    chmod -R a-w 'my stage'
    before=$(find 'my stage' -printf '%p %T@\n' | sort)
    mkdir 'my work'
    cp "$ROOT/examples/dot.c" 'my work'
    (
        export PATH="$PWD/my stage/my tools/bin:$PATH" XDG_CACHE_HOME="$PWD/my cache"
        cd 'my work' || exit
        offbench bench --device cpu --kernel matmul,dot.c --variant combined --sizes 50
        every '$status == "ok"' results/latest/results.csv
        grep -q "^commit $(git -C ../origin rev-parse --short HEAD)" results/latest/run.txt
        offbench quiz --device cpu --question offload-6 --results results/latest
        offbench plot
        grep -q offload-6 results/latest/report.html
    )
    is "$(find 'my stage' -printf '%p %T@\n' | sort)" "$before"
    [[ -s 'my stage/my tools/share/man/man1/offbench.1' ]]
    chmod -R u+w 'my stage'
    make -s -C gone uninstall DESTDIR="$PWD/my stage" PREFIX='/my tools'
    is "$(find 'my stage' ! -type d)" ""
}

@test "installed from a source archive" {
    snapshot
    git -C origin archive --prefix='my source/' HEAD | tar -x
    install_and_use
}

@test "installed from a clone, which gives the commit" {
    snapshot
    git clone -q "file://$PWD/origin" clone
    (cd clone && scripts/install.sh install "$PWD/../tools" "$OFFBENCH")
    is "$(<tools/lib/offbench/COMMIT)" "$(git -C origin rev-parse --short=12 HEAD)"
}

@test "a pack runs with no compiler, make or hyperfine, and says what it lacks" {
    cp "$ROOT/examples/dot.c" .
    XZ_OPT=-0 run -0 verb dist KERNEL="matmul,$PWD/dot.c" VARIANT=combined,tiled
    says "offbench bench '--kernel=matmul,$PWD/dot.c' '--variant=combined,tiled'"
    mkdir elsewhere && mv dot.c elsewhere && cd elsewhere
    tar -xf "${OFFBENCH%/*}/offbench-cpu.tar.xz"
    OFFBENCH=$PWD/offbench-cpu/offbench
    # Of the command's libraries, such as GLib and isl, only the C library's come from the host.
    is "$(LD_LIBRARY_PATH=$PWD/offbench-cpu/lib ldd offbench-cpu/bin/offbench | grep -F '=>' |
        grep -vE "$PWD|lib(c|m|gcc_s)\.so")" ""
    bare=$(path_without 'clang*' 'gcc*' cc make hyperfine)
    PATH=$bare bench 0 --kernel matmul,dot.c --variant combined,tiled --sizes 60
    every '$status == "ok" && $process_s > 0 && $bytes_to_device > 0 && $directive != ""'
    is "$(cells race_check '$kernel == "dot"')" passed
    rm -r run
    # As on a host whose C library is too old, and again after a move.
    printf '#!/bin/sh\necho "GLIBC_2.34 not found"\n' >"$bare/old" && chmod +x "$bare/old" && mv "$bare/old" "$bare/ldd"
    PATH=$bare run -0 "$OFFBENCH" --version
    mv offbench-cpu moved && OFFBENCH=$PWD/moved/offbench
    PATH=$bare bench 0 --kernel dot.c --variant combined --sizes 60
    is "$(cells race_check)" passed
    [[ $(patchelf --print-interpreter moved/programs/runtime-*/runner) == "$PWD/moved/libc/ld-"* ]]
    rm -r run
    PATH=$bare bench 2 --kernel matmul --variant loop --sizes 60
    says "make dist"
    echo >>dot.c
    PATH=$bare bench 2 --kernel dot.c --variant combined --sizes 60
    says "has changed since 'make dist'"
    [[ ! -e run ]]
}

@test "the manual names every command and option" {
    for word in $("$OFFBENCH" --help | grep -oE '^  (--)?[a-z]+'); do
        grep -qF -- "${word/#--/\\-\\-}" <("$OFFBENCH" manual)
        grep -qF -- "$word" "$ROOT/docs/commands.md"
    done
}
