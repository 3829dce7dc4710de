# shellcheck disable=SC2016 # the $ of Miller's expressions
load helpers

faulty() {
    bench "$1" --kernel faulty.c --variant combined "${@:2}"
}

@test "one element that is 1% off is wrong, at any size, and has no times" {
    plant ONE_PERCENT
    faulty 1 --sizes 1,3000000
    every '$status == "wrong" && $time_s == "" && $first_s == "" && $gflops == "" && $error > 0.009'
    [[ $(cells note '$size > 1') == "c[1500000] is "*", expected "*"; 1 wrong after launch 1" ]]
}

@test "a fault in only one of the timed launches is wrong" {
    plant ONLY_LAUNCH 3
    faulty 1 --sizes 1000
    [[ $(cells status,note) == "wrong c[500] is "*"after launch 3" ]]
}

@test "an unwritten element is wrong" {
    plant UNWRITTEN
    faulty 1 --sizes 1001
    [[ $(cells status,note) == "wrong c[1000] is unwritten, expected "* ]]
}

@test "a NaN is wrong" {
    plant NOT_A_NUMBER
    faulty 1 --sizes 1000
    [[ $(cells status,note) == "wrong c[500] is "*nan* ]]
}

@test "a region that runs on the host is a host fallback" {
    bench 1 --kernel matmul --directive 'target teams distribute parallel for if(target: 0)' --sizes 20
    is "$(cells status,time_s)" "host-fallback "
}

@test "a device that does not offload is an error, not a run on the host" {
    OMP_TARGET_OFFLOAD=disabled bench 2 --kernel matmul --sizes 20
    says "cannot offload to cpu"
    OMP_DEFAULT_DEVICE=9 bench 2 --kernel matmul --sizes 20
    says "OMP_DEFAULT_DEVICE is 9"
    [[ ! -e run ]]
}

@test "a directive that the compiler would half ignore is a compile error" {
    bench 1 --kernel matmul --directive 'target loop collapse(2)' --sizes 20
    is "$(cells status)" compile-error
}

@test "a crash costs one row, of the variants that share its process" {
    plant CRASH_AT 20
    faulty 1 --sizes 10,20,30
    is "$(cells status | xargs)" "ok crashed ok"
    is "$(cells note '$size == 20')" "Segmentation fault"
    rm -r run
    plant SIGNAL_IF_COLLAPSED SIGSEGV
    bench 1 --kernel faulty.c --variant combined,simd,loop --sizes 10
    is "$(cells variant,status | xargs)" "combined ok loop ok simd crashed"
}

@test "a hang is a timeout, which is a finding, and leaves no process" {
    plant HANG_AT 20
    faulty 0 --sizes 10,20,30 --timeout 0.2
    is "$(cells status | xargs)" "ok timeout skipped"
    wait_until no_program_runs
    rm -r run
    faulty 1 --sizes 20 --timeout 0.05
    says "No row is ok for faulty."
}

@test "what a kernel prints cannot change its row" {
    plant CHATTER
    faulty 0 --sizes 10
}

@test "an interrupt leaves a valid file and no process" {
    plant HANG_AT 20
    "$OFFBENCH" bench --device cpu --kernel faulty.c --variant combined --sizes 10,20 --results run 3>&- &
    wait_until has_rows 1 run/results.csv
    wait_until has_running_program
    kill -TERM $!
    wait $! || true
    wait_until no_program_runs
    is "$(cells size,status)" "10 ok"
}

@test "a killed run keeps its rounds and resumes, but not after a change" {
    plant RUN_AT_LAUNCH "\"cd '$PWD' && echo >>starts && while [ -e hold -a \$(wc -l <starts) -gt 6 ]; do touch held; sleep 0.1; done\""
    options=(--kernel faulty.c --variant 'combined,host' --sizes '1000,2000')
    touch hold
    "$OFFBENCH" bench --device cpu --results run "${options[@]}" 3>&- &
    wait_until test -e held
    kill -KILL $!
    wait $! || true
    rm hold
    wait_until no_program_runs
    every '$rounds == 2'
    cp run/samples.csv before.csv
    run -1 "$OFFBENCH" compare run run
    says "The new run did not finish"

    cp faulty.c kept.c && echo >>faulty.c
    bench 2 "${options[@]}" --resume
    says "the build has changed"
    cp kept.c faulty.c
    cp run/run.txt setup.txt
    sed -i 's/^device .*/device Another/' run/run.txt
    bench 2 "${options[@]}" --resume
    says "the device has changed"
    cp setup.txt run/run.txt

    bench 0 "${options[@]}" --resume
    every '$rounds >= 3 && $gbps > 0'
    is "$(cells variant,size,seconds '$round <= 2' run/samples.csv)" "$(cells variant,size,seconds true before.csv)"
    run -0 "$OFFBENCH" compare run run
}

@test "an earlier run is never overwritten" {
    mkdir run && echo precious >run/results.csv
    bench 2 --kernel matmul --sizes 8
    says "never overwritten"
    is "$(<run/results.csv)" precious
    mv run/results.csv run/run.txt
    # shellcheck disable=SC2088 # offbench expands it
    HOME=$PWD run -2 "$OFFBENCH" bench --results '~/run'
    is "$(<run/run.txt)" precious
}

@test "two runs at once take turns, and each has its own folder" {
    plant RUN_AT_LAUNCH "\"cd '$PWD' && echo \$WHO >>turns && while [ -e hold ]; do sleep 0.1; done\""
    touch hold
    WHO=first "$OFFBENCH" bench --device cpu --kernel faulty.c --variant combined --sizes 30 3>&- &
    wait_until test -s turns
    WHO=second "$OFFBENCH" bench --device cpu --kernel faulty.c --variant combined --sizes 31 2>second.log 3>&- &
    wait_until grep -q "Waiting for another" second.log
    rm hold
    wait
    is "$(uniq turns | xargs)" "first second"
    is "$(for file in results/2*/results.csv; do cells size,status true "$file"; done | xargs)" "30 ok 31 ok"
    is "$(cells size true results/latest/results.csv)" 31
}

@test "a full disk is an error, and leaves whole rows" {
    bench 0 --kernel matmul --variant combined --sizes 8
    mkdir full
    unshare -rm mount -t tmpfs none full || skip "cannot mount a small file system"
    run -2 unshare -rm bash -c 'mount -t tmpfs -o size=32k none full &&
        "$0" bench --device cpu --kernel matmul --variant combined --sizes "$1" --results full/run
        status=$?; cp full/run/results.csv kept.csv; exit $status' "$OFFBENCH" "$(seq -s, 30)"
    says "No space left on device"
    every '$status == "ok" && $why != ""' kept.csv
}
