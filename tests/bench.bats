# shellcheck disable=SC2016 # the $ of Miller's expressions
load helpers

@test "a run fills every column that the CPU device can, and ends in the answer" {
    unset LD_PRELOAD OMP_WAIT_POLICY # this test uses the real clock and cache
    run -0 verb bench KERNEL=matmul VARIANT='openblas combined,distribute' SIZES=200 RESULTS="$PWD/run"
    says "Best directive: "
    every '$status == "ok" && $rounds >= 3 && $samples >= $rounds && $time_lo_s <= $time_s && $time_s <= $time_hi_s'
    every '$first_s > 0 && $mapped_s > $time_s && $process_s > 0 && $error < 1e-5 && $pct_of_limit > 0'
    every '$bytes_to_device == 2 * 200 * 200 * 4 && $bytes_from_device == 200 * 200 * 4'
    every 'abs($gflops * $time_s * 1e9 / (2 * 200 ** 3) - 1) < 1e-4'
    every 'abs($vs_baseline * $time_s / $baseline_s - 1) < 1e-4 && $device_s == ""'
    is "$(cells directive,teams,threads '$variant == "distribute"')" "target teams distribute 1 1"
    is "$(cells teams,threads '$variant == "openblas"')" " "
    is "$(cells variant true run/samples.csv | uniq -c | xargs)" "$(cells rounds,variant | xargs)"
    is "$(cells variant,region,calls true run/regions.csv | xargs)" "combined matmul.c:7 1 distribute matmul.c:7 1"
    every '$arithmetic == "fp32"'
    [[ -s run/report.html ]]
    run -1 grep -rlF -e "$ROOT" -e "$HOME/" run
}

@test "teams and threads are those that ran, not those asked for" {
    bench 0 --kernel matmul --directive '#pragma omp target teams distribute num_teams(5)' --sizes 3,50
    is "$(cells variant,size,teams,threads | xargs)" "custom 3 3 1 custom 50 5 1"
    every '$directive == "target teams distribute num_teams(5)"'
}

@test "each kernel is right under each way of dealing out its loops, and each directive on one" {
    bench 0 --sizes 61 --variant "$(echo {,fused-}combined {,device-scan-}nested atomic strided{,-atomic} openblas)"
    is "$(cells kernel | uniq | xargs)" "matmul transform adjacency outlinks gemv"
    every '$status == "ok"'
    rm -r run
    bench 0 --sizes 61 --kernel matmul
    every '$status == "ok" || ($variant == "tensor" && $status == "skipped" && $note =~ "Hopper")'
}

@test "the tuned variants are right at awkward sizes" {
    bench 0 --variant tiled,blocked,tuned,shapes --sizes 1,2,127,300,1000
    every '$status == "ok"'
}

@test "the tuned variants are right past one block of every kind" {
    bench 0 --variant blocked,tuned --sizes 4097 --timeout 300
    every '$status == "ok"'
}

@test "kernels with barriers are right with a thread for each lane, and with three" {
    for threads in 128 3; do
        rm -rf run
        OMP_NUM_THREADS=$threads KMP_TEAMS_THREAD_LIMIT=$((128 * $(nproc))) OMP_WAIT_POLICY=passive \
            bench 0 --variant tiled,tuned --kernel matmul,adjacency,gemv --sizes 69,131 \
            --cflags "-DCPU_TEAM_THREADS=$threads -DDIRECT_UP_TO=100"
        every '$status == "ok"'
        is "$(cells threads,regions '$variant == "tiled"' | xargs)" "$threads 1 $threads 2"
    done
}

@test "integer kernels are exact on empty, full and 1 x 1 matrices" {
    for inputs in empty full; do
        rm -rf run
        bench 0 --kernel adjacency,outlinks --variant combined,nested,device-scan-combined,strided-atomic,tuned \
            --sizes 1,70 --inputs $inputs
        every '$status == "ok" && $error == 0'
    done
}

@test "outlinks totals past 2^32 are exact" {
    bench 0 --kernel outlinks --variant tuned,atomic --sizes 2050 --inputs full --timeout 300
    every '$status == "ok"' # 2050 * 2050 * 2049 / 2 > 2^32
}

@test "NaN and infinity pass where the reference has them" {
    bench 0 --kernel transform,matmul --variant combined,tuned,tiled --sizes 200 --inputs special
    every '$status == "ok"'
}

@test "time_s is the time of a step of known duration, and each region has its own part" {
    bench 0 --kernel "$ROOT/tests/kernels/paced.c" --variant distribute --sizes 2000,30000
    every '$time_s >= 1e-6 * $size && $time_s < 1.5e-6 * $size && $why =~ "outside its regions"'
    every '$region == "paced.c:16" && $time_s < 1e-3' run/regions.csv
}

@test "matmul in double is held to double's precision" {
    bench 0 --kernel matmul-double --variant openblas,combined --sizes 100
    every '$status == "ok" && $error < 1e-14'
}

@test "a slow variant is not started at a size that it cannot finish" {
    bench 0 --kernel matmul --variant distribute --sizes 100,200,3000 --timeout 3
    is "$(cells status | xargs)" "ok ok skipped"
    [[ $(cells note '$size == 3000') == "too slow: "*" at size 200 predicts "* ]]
}

@test "text in a directive runs nothing, in make or in the shell" {
    run -2 verb bench KERNEL=matmul SIZES=8 RESULTS="$PWD/run" \
        DIRECTIVE="target \$(shell touch $PWD/made) \`touch $PWD/made\` \"'; touch $PWD/made"
    is "$(cells status)" compile-error
    [[ ! -e made ]]
}

@test "a locale with decimal commas changes nothing" {
    localedef -i de_DE -f UTF-8 ./de_DE.UTF-8 || skip "there are no locale sources"
    LOCPATH=$PWD LC_ALL=de_DE.UTF-8 bench 0 --kernel matmul --variant combined --sizes 50 --timeout 9.5
    every 'is_float($time_s) && is_float($process_s) && is_float($pct_of_limit)'
}
