# Projects whose commands and sources name the user's own files, which are under ./user.
# shellcheck disable=SC2016,SC2154 # the $ of make and of Miller's expressions; bats sets $output
load helpers

list_user_files() {
    find user -printf '%p %y %m %s %T@ %C@\n' | sort
}

# run_offbench VERB OPTION...: expects success, and that no file of the user changes.
run_offbench() {
    local before
    before=$(list_user_files)
    rm -rf run
    run -0 "$OFFBENCH" "$1" --device cpu --results run "${@:2}"
    output=$(tr -s ' \n' ' ' <<<"$output")
    is "$(list_user_files)" "$before"
}

# write_region FILE FUNCTION: a function whose region, on line 3, has an inefficient schedule.
write_region() {
    printf '%s\n' "int $2(void) {" 'static int a[50000];' \
        '#pragma omp target teams distribute parallel for schedule(dynamic, 1)' \
        'for (int i = 0; i < 50000; i++) a[i] += i;' 'return a[9] != 9; }' >"$1"
}

list_regions() {
    cells kernel '$variant == "original"' | sort | xargs
}

@test "absolute paths reach the copy, and a patch applies through symbolic links" {
    mkdir -p user/project/{real,lib}
    project=$PWD/user/project
    write_region "$project/real/inner.c" inner
    write_region user/external.c external
    ln -s real/inner.c "$project/inner.c"
    ln -s ../external.c "$project/external.c"
    cat >"$project/main.c" <<END
#include <stdio.h>
int inner(void), external(void);
int main(int argc, char **argv) {
    puts(__FILE__);
    return inner() || external() || !fopen("$project/hard-coded", "w") || fputs("new", fopen(argv[1] + 6, "w")) < 0;
}
END
    printf '%s\n' "TOP = $project" '$(TOP)/p: $(TOP)/main.c $(TOP)/external.c $(TOP)/lib/libinner.so' \
        $'\t$(CC) $(filter %.c,$^) -L$(TOP)/lib -linner -Wl,-rpath=$(TOP)/lib -o $@' '$(TOP)/lib/libinner.so: $(TOP)/inner.c' \
        $'\t$(CC) -fPIC -shared $< -o $@' >"$project/Makefile"
    make -s -C "$project"
    echo old | tee user/{out.dat,log}
    run_offbench tune --program user/project --unshaped --run "$project/p --out=$PWD/user/out.dat | tee -a $PWD/user/log" \
        --check "./p --out=$PWD/user/new.dat"
    is "$(list_regions)" "external.c:3 real/inner.c:3"
    says "external.c:3 Left alone, because its file is $PWD/user/external.c"
    # RUN prints 1 line and leaves 3 in out.dat and log; CHECK prints 1 and leaves 1 in new.dat.
    says "agrees in 6 lines"
    patch -d user/project -p1 <run/tune.patch
    run -1 grep dynamic, user/project/inner.c
}

@test "a configured CMake project is rebuilt with its options, in or outside its source directory" {
    mkdir -p user/project
    write_region user/project/a,b.c main
    printf '%s\n' 'cmake_minimum_required(VERSION 3.13)' 'project(p C)' 'if(ENABLED)' 'add_executable(p a,b.c)' \
        'endif()' >user/project/CMakeLists.txt
    (cmake -DENABLED=ON -S user/project -B user/build && make -C user/build) >/dev/null
    run_offbench bench --program user/project --build "make -C$PWD/user/build" --run "$PWD/user/build/p"
    is "$(list_regions)" a,b.c:3
    (cd user/project && cmake -DENABLED=ON . && make) >/dev/null
    run_offbench bench --program user/project --run ./p
    is "$(list_regions)" a,b.c:3
}

@test "a patch applies to the target of a one-source link, whose path may contain a semicolon" {
    mkdir -p 'user/x;y' user/real
    write_region user/real/target.c region
    printf '#include "main.h"\n' >>user/real/target.c
    printf '#include <stdio.h>\nint main(void) { printf("status %%d\\n", region()); }\n' >'user/x;y/main.h'
    ln -s ../real/target.c 'user/x;y/a;b.c'
    run_offbench tune --program 'user/x;y/a;b.c' --unshaped
    is "$(list_regions)" 'a;b.c:3'
    says "To apply it, in $PWD/user/real:"
    patch -d user/real -p1 <run/tune.patch
    run -1 grep dynamic, 'user/x;y/a;b.c'
}

@test "a kernel that fails in the preprocessor is reported with the cause" {
    touch empty.c
    bench 2 --kernel empty.c
    says "a kernel needs a line such as"
    echo '#include "absent.h"' >empty.c
    bench 2 --kernel empty.c
    says "'absent.h' file not found"
}
