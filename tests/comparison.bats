# compare for programs. tests/unit/program_comparison.c covers the matching and the verdicts.
# shellcheck disable=SC2016,SC2154 # the $ of Miller's expressions; bats sets $output
load helpers

# A run of `heat.c 512 10` that has neither constructs.csv nor totals.csv.
STORED=$ROOT/tests/stored/program-format-2

# compare STATUS ARGUMENT...: must end with that exit status. Repeated spaces in $output become one.
compare() {
    run "-$1" "$OFFBENCH" compare "${@:2}"
    output=$(tr -s ' ' <<<"$output")
}

@test "the documented CI recipe fails a change that moves more bytes" {
    mkdir repository && cd repository
    sed 's/: 1024;/: 512;/; s/: 20;/: 10;/' "$ROOT/examples/programs/heat.c" >../unhoisted.c
    sed '/for (int i = 0; i < steps/i #pragma omp target data map(plates[0 : 2 * n * n])' ../unhoisted.c >solver.c
    git init -q && git add solver.c
    git -c user.name=test -c user.email=test@example.invalid commit -qm base
    { echo && cat ../unhoisted.c; } >solver.c
    sed -n '/^```sh$/,/^```$/ { /```/d; s/offbench bench/& --device=cpu/; p }' "$ROOT/docs/commands.md" >../recipe.sh
    BASE=HEAD TMPDIR=$BATS_TEST_TMPDIR PATH=${OFFBENCH%/*}:$PATH run -1 sh ../recipe.sh
    output=$(tr -s ' ' <<<"$output")
    says "(was solver.c:10)"
    says "solver.c:34 (removed) 8.39 MB"
    says "bytes moved 10.5 MB 65.0 MB 6.200 exact count more: REGRESSION"
    [[ $output =~ program\ time[^$'\n']*\ to\  ]]
    is "$(cells finished true new-run/totals.csv | xargs)" "1 1 1 1 1 1 1"
    is "$(cells function,outputs true new-run/constructs.csv | sort | xargs)" "step new total"
    grep -q '^command .*--rounds=7' new-run/run.txt

    # The noise covers every time, so that only the bytes decide.
    compare 0 new-run old-run --noise 1000000
    says "bytes moved 65.0 MB 10.5 MB 0.161 exact count fewer"
    compare 0 "$STORED" new-run --noise 1000000
    says "(was heat.c:10)"
    says "bytes moved 65.0 MB 65.0 MB 1.000 exact count same"
}

@test "a program's run without totals or identities opens whole, and is compared by its rows" {
    cp -r "$STORED" run
    run -0 "$OFFBENCH" plot --results run
    grep -qF 'is sent back just as it was fetched' run/report.html
    mlr -I --csv put '$kernel = "heat.c:" . (int(splitax($kernel, ":")[2]) + 10)' run/{results,samples}.csv
    compare 0 "$STORED" run --threshold 10000
    [[ $output =~ heat.c:20[^$'\n']*\(was\ heat.c:10\) && $output =~ kernel\ time[^$'\n']*\ to\  ]]
    says "program time 56.7 ms 56.7 ms 1.000 no spread cannot tell"
    mlr -I --csv put '$process_s *= 2' run/results.csv
    compare 1 "$STORED" run
    says "The program time is past the threshold"
    sed -i 's/^command .*/& --timeout=0.1/' run/run.txt
    compare 1 "$STORED" run
    says "was stopped at TIMEOUT in the new one"
    mlr -I --csv put '$program = "other.c"; $kernel = "other.c:" . NR; $source_id = NR' run/results.csv
    compare 2 "$STORED" run
    says "no row in common"
}

@test "ROUNDS is refused where it has no effect" {
    bench 2 --rounds 3
    says "ROUNDS applies only to bench with a PROGRAM"
}
