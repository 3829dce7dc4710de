# The profiler's transfer counts, and its advice. tests/unit/transfer_advice.c covers the selection.
# shellcheck disable=SC2016,SC2154 # the $ of Miller's expressions; bats sets $output
load helpers

PROGRAMS=$ROOT/tests/programs

# apply_advice FILE: replaces each marker comment in FILE with the directive that $output advises.
apply_advice() {
    local -A constructs=([enter]='enter data' [exit]='exit data' [fetch]='update from' [send]='update to')
    local marker variable directive
    while read -r marker variable; do
        directive=$(grep -om 1 "target ${constructs[$marker]}[a-z (:]*$variable\[0:N\])" <<<"$output" | sed -n 1p)
        is "${directive:+advised} $marker $variable" "advised $marker $variable"
        sed -i "s|/\* $marker $variable \*/|#pragma omp $directive|" "$1"
    done < <(sed -En 's|^ +/\* (\w+ \w+) \*/$|\1|p' "$1")
}

# Prints the bytes that the run moved, in units of one array of transfer_patterns.c.
count_array_transfers() {
    cells bytes_to_device,bytes_from_device | awk '{ bytes += $1 + $2 } END { print int(bytes / 2 ^ 20) }'
}

@test "transfer advice compiles, keeps the results and removes transfers when it is followed" {
    cp "$PROGRAMS/transfer_patterns.c" p.c
    bench 0 --program p.c
    is "$(count_array_transfers)" $((60 + 40 + 80 + 20))
    output=$(tr -s ' \n' ' ' <<<"$output")
    is "$(cells variable,kind '$kind != "allocated-again"' run/transfers.csv | sed 's/\[0:N\]//' | sort | xargs)" \
        "input sent-again output fetched-unchanged output sent-back sparse fetched-unchanged sparse sent-back staged sent-back"
    [[ $output != *'instead of `tofrom`'* && $output != *'map(to: work'* ]]
    apply_advice p.c

    rm -r run
    bench 0 --program p.c --run './p | diff - expected' \
        --build "\$CC p.c -o p && \$CC '$PROGRAMS/transfer_patterns.c' -o original && ./original >expected"
    is "$(count_array_transfers)" $((3 + 22 + 42 + 20))
}

@test "tune patches the data placement, keeps a transfer that resets, and asks about an unknown call" {
    sed '/omp parallel/d; s/printf("%d\\n", sparse\[step\]);/& getchar();/' "$PROGRAMS/transfer_patterns.c" >p.c
    run -0 "$OFFBENCH" tune --device cpu --results run --program p.c --region p.c:57 --unshaped
    output=$(tr -s ' \n' ' ' <<<"$output")
    says "p.c:57 still transfers work[0 : N], because"
    says "A question: is it true that getchar() at p.c:28"
    says "Transfers: 210 MB"
    patch -p1 <run/tune.patch
    rm -r run
    bench 0 --program p.c --rounds 1
    is "$(count_array_transfers)" $((3 + 40 + 2 + 20))
}

@test "unused transfers and allocations are reported, and their advice keeps the results" {
    cp "$PROGRAMS/unused_data.c" p.c
    bench 0 --program p.c --rounds 1
    output=$(tr -s ' \n' ' ' <<<"$output")
    is "$(cells variable,kind,count,total_count '$kind =~ "^unused"' run/transfers.csv | sort)" "$(sed -n 's/^ \* expected: //p' p.c | sort)"
    says "periodic is sent, and then overwritten or freed before any kernel runs: 4.10 kB, 4 of 6 times"
    grep -qF 'idle is allocated, and no kernel runs during its lifetime' run/report.html

    says '`map(alloc: overwritten)` instead of `to`'
    says '`map(from: halves)` instead of `tofrom`'
    says 'remove trailing from the `to` clause'
    says "reads or writes idle on the device while it is mapped here, other than a copy from the host, remove it"
    sed -i 's/map(to : overwritten)/map(alloc: overwritten)/; s/map(tofrom : halves)/map(from: halves)/
        /update to(trailing)/d; /#pragma.*: idle)/d' p.c
    rm -r run
    bench 0 --program p.c --rounds 1
    is "$(cells variable '$kind =~ "^unused"' run/transfers.csv | sort -u | xargs)" "an unnamed array other_device periodic"
}

@test "a copy between device buffers is not a host transfer" {
    bench 0 --program "$PROGRAMS/device_copies.c"
    is "$(cells bytes_to_device,bytes_from_device '$kernel == "omp_target_memcpy"')" "4194304 4194304"
    is "$(cells variable true run/transfers.csv)" ""
}

@test "constructs on new host threads are profiled" {
    bench 0 --program "$PROGRAMS/host_threads.c"
    is "$(cells regions | xargs)" "3 3 3 3"
}

@test "a wait on a thread without a CUDA context uses the device's context, and restores the thread" {
    cc -shared -fPIC "$ROOT/tests/stand-ins/cuda_driver.c" -o libcuda.so.1
    cc -D_GNU_SOURCE -I"$ROOT/bench/runtime/include" "$ROOT"/bench/runtime/common/{channel,cuda,library}.c \
        -include ob/cuda.h -include pthread.h -o waiter -x c - <<<'
        static void *wait_twice(void *unused) { ob_cuda_wait(); ob_cuda_wait(); return unused; }
        int main(void) { pthread_t thread; ob_cuda_open(&(struct ob_device){0}); ob_cuda_wait();
                         pthread_create(&thread, NULL, wait_twice, NULL); return pthread_join(thread, NULL); }'
    LD_LIBRARY_PATH=$PWD run -0 ./waiter 3>&-
    is "$(grep -v '^driver' <<<"$output" | xargs)" "synchronize push synchronize pop push synchronize pop"
}
