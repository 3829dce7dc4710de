# The sandbox and the compiler wrapper, called directly. ./user holds the user's files.
# shellcheck disable=SC2016,SC2154 # commands are expanded in the sandbox; bats sets $output
load helpers

setup_file() {
    local sources=$ROOT/bench/runtime/sandbox
    cd "$BATS_FILE_TMPDIR" || return
    clang-19 -D_GNU_SOURCE -fPIC -shared -Wl,-Bsymbolic "$sources"/{directories,files,overlay,processes}.c -o libobsandbox.so
    clang-19 -D_GNU_SOURCE "$sources/main.c" -o sandbox
    cc "$ROOT/tests/stand-ins/without_landlock.c" -o without_landlock
    cc "$ROOT/tests/programs/file_calls.c" -o file_calls
    cc -static "$ROOT/tests/programs/file_calls.c" -o static_file_calls
}

setup() {
    cd -P "$BATS_TEST_TMPDIR" || return
    USER_FILES=$PWD/user COPY=$PWD/scratch/run
    mkdir -p scratch/tools "$COPY" user/{data/nested,project/src}
    cp "$BATS_FILE_TMPDIR"/{sandbox,libobsandbox.so} scratch/tools
    echo old | tee user/data/{old,stale,nested/deep} user/project/src/input >/dev/null
    launcher=()
}

list_user_files() {
    find "$USER_FILES" -printf '%p %y %m %s %T@ %C@\n' | sort
}

# run_sandboxed STATUS COMMAND: expects that exit status, and that no file of the user changes.
run_sandboxed() {
    local before
    before=$(list_user_files)
    HOME=$USER_FILES run "-$1" "${launcher[@]}" scratch/tools/sandbox "$COPY" "$PWD/scratch/original" bash -ec "$2"
    is "$(list_user_files)" "$before"
}

check_redirection() {
    ln -s "$USER_FILES/data" user/project/outside
    ln -s src/input user/project/alias
    ln -s "$USER_FILES/project" user/back
    truncate -s 50G user/large
    bash "$ROOT/scripts/copy.sh" "$COPY" "$USER_FILES/project"

    run_sandboxed 0 "$BATS_FILE_TMPDIR/file_calls ~/data"
    is "$(cat "$COPY$USER_FILES"/data/{old,from-child})" $'one\nchild'
    run_sandboxed 0 'echo more >>~/back/alias; echo more >>"$HOME/data/nested/deep"; env -i tee ~/new <<<new >/dev/null
        cat ~/project/src/input ~/data/nested/../nested/deep ~/new; head -c 1 ~/large | wc -c; ls ~/data'
    is "$(xargs <<<"$output")" "old more old more new 1 from-child linked nested old renamed"
    [[ -f $COPY$USER_FILES/new && ! -e $COPY$USER_FILES/large ]]
    run_sandboxed 0 'sed -i s/old/edited/ ~/data/nested/deep; mv ~/data ~/moved; [[ ! -e ~/data ]]; mkdir ~/data
        rm ~/large; echo x >"'"$PWD/scratch/original"'$HOME/data/embedded"; find ~/data -type f -printf "%f\n"
        printf "#!/bin/sh\nhead -n 1 ~/moved/nested/deep\n" >~/data/tool; chmod +x ~/data/tool; PATH=~/data:$PATH env tool'
    is "$(xargs <<<"$output")" "embedded edited"
}

@test "the sandbox redirects every write to the copy, and reads large inputs in place" {
    check_redirection
}

@test "the sandbox needs no Landlock or namespaces, and then refuses a static executable" {
    launcher=("$BATS_FILE_TMPDIR/without_landlock")
    run_sandboxed 126 "$BATS_FILE_TMPDIR/static_file_calls ~/data"
    says "static_file_calls is statically linked"
    run_sandboxed 0 "ldd $BATS_FILE_TMPDIR/file_calls"
    says libc.so
    check_redirection
}

@test "Landlock denies the writes of a static executable" {
    run_sandboxed 0 'echo "${OFFBENCH_OVERLAY%%:*}"'
    [[ $output == 1 ]] || skip "this kernel has no Landlock"
    printf '#include <stdio.h>\nint main(int n, char **v) { return fopen(v[1], "w") ? 0 : (perror(v[1]), 3); }' |
        cc -static -x c - -o writer
    run_sandboxed 3 './writer ~/data/old'
    says "$USER_FILES/data/old: Permission denied"
}

# run_wrapper ARGUMENT...: sets `compiler_arguments` and `reader_arguments` to what those two receive.
run_wrapper() {
    export OFFBENCH_TOOLS=$PWD/scratch/tools OFFBENCH_ROOT=$PWD OFFBENCH_COPY=$PWD/user OFFBENCH_NOTES=$PWD/notes
    rm -rf notes && mkdir notes
    printf '#!/bin/sh\nprintf "[%%s]" "$@"\n' >scratch/tools/reader
    chmod +x scratch/tools/reader
    echo "cc=$OFFBENCH_TOOLS/reader resources=R offload=(-fopenmp) skip_indirect_libraries=(SKIP)" >scratch/tools/settings
    compiler_arguments=$(bash "$ROOT/scripts/compiler.sh" "$@")
    reader_arguments=$(tail -qn 1 notes/??????)
}

@test "the reader gets every flag that affects parsing, also from response files" {
    printf '%s\n' "-DTEXT='\"a b\"' -DPATH=a\\ b" '--offload-arch=gfx90a @inner' >outer
    echo '-idirafter /after --sysroot /sys -fopenmp-version=50 -o "my p.o"' >inner
    parsing=(-stdlib=libc++ -isysroot /sys -imacros m.h -include i.h -nostdinc++ -mavx2 -fno-strict-aliasing
        -fshort-enums -Os --gcc-toolchain=/gcc -pthread -Xclang -fno-wchar -Wno-int-conversion)
    run_wrapper @outer "${parsing[@]}" -Wp,-MD,p.d,-DPIECE -MT p.o -Xpreprocessor -fopenmp -lm -L /lib -Wl,-z,now -c -x c++ p.c
    is "$reader_arguments" "$(printf '[%s]' "$PWD/user" "$PWD/p.c" -resource-dir R -xc++ -O3 '-DTEXT="a b"' '-DPATH=a b' \
        -idirafter /after --sysroot /sys "${parsing[@]}" -DPIECE -D_OPENMP=201811 -w -ferror-limit=0)"
    output=$compiler_arguments
    says '[-o][my p.o]'
    says '[-MD][-MF][p.d][-DPIECE]'
    [[ $output != *gfx90a* && $output != *@* ]]
    echo @outer >inner
    run -1 bash "$ROOT/scripts/compiler.sh" @outer
    says "includes itself"
}

@test "the linker skips indirect dependencies only if the project links no library of its own" {
    run_wrapper p.c -lm -o p
    output=$compiler_arguments says '[SKIP]'
    for library in -lsolver libsolver.so.1 -Wl,-lsolver; do
        run_wrapper p.c "$library" -o p
        [[ $compiler_arguments != *SKIP* ]]
    done
}
