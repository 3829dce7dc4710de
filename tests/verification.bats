# The output check, from the command line. tests/unit/{outputs,verification}.c cover its rules.
# shellcheck disable=SC2154 # bats sets $output
load helpers

# write_program STATEMENT: writes p.c, which runs STATEMENT only if it is patched and has two arguments.
write_program() {
    cat >p.c <<END
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>
static int a[200000];
int main(int argc, char **argv) {
#pragma omp target teams distribute parallel for schedule(dynamic, 1)
    for (int i = 0; i < 200000; i++)
        a[i] += i;
    printf("checksum %d, %ld us\n", a[42], (long)clock());
    fprintf(stderr, "built at %s\n", __TIME__);
    if (argc > 2 && system("grep -q dynami[c], p.c"))
        $1
}
END
}

@test "timings are masked and shown, and a CHECK entry that disagrees withdraws the patch" {
    write_program 'fclose(fopen("errors.log", "w"));'
    run -0 "$OFFBENCH" tune --device cpu --results run --program p.c --unshaped --check 'one'
    says "its output agrees in 4 lines, over 2 commands"
    says "standard output, line 1: checksum 42, ["
    is "$(echo run/*.patch)" "run/directives.patch run/tune.patch"
    grep -q 'Program time: ' run/report.html

    rm run/*.{csv,txt}
    run -2 "$OFFBENCH" tune --device cpu --results run --program p.c
    says "tune.patch"

    rm -r run
    run -1 "$OFFBENCH" tune --device cpu --results run --program p.c --unshaped --check 'one; one two'
    output=$(tr -s ' \n' ' ' <<<"$output")
    says "results for CHECK entry 2 differ in file errors.log: it is new"
    is "$(echo run/*.patch)" "run/directives-withdrawn.patch run/withdrawn.patch"
    grep -q 'withdrawn.patch failed the output check' run/report.html
}

@test "an interrupt during the output check leaves the patch unverified" {
    write_program 'execlp("sleep", "sleep", argv[2], NULL);'
    "$OFFBENCH" tune --device cpu --results run --program p.c --unshaped --check "one 600.$$" 3>&- &
    wait_until pgrep -fx "sleep 600.$$"
    kill -TERM $!
    wait $! || true
    is "$(echo run/*.patch)" "run/directives-unverified.patch run/unverified.patch"
}
