# The probe's replay of a program's regions.
# shellcheck disable=SC2016,SC2154 # the $ of Miller's expressions; bats sets $output
load helpers

PROGRAMS=$ROOT/tests/programs

# assert_refused REGION REASON: tune's answer in $output gives REASON for REGION.
assert_refused() {
    output=$(tr -s ' \n' ' ' <<<"$output") says "$1 Left alone, because $2"
}

@test "a replay checks whole copies, skips a false guard, and runs a far slower copy once" {
    cp "$PROGRAMS/instrumented.c" .
    printf '%s\n' 1e9 '0 0 0 , , 0 1 2 3 4 5' '1 0 0 , , 0 1' '2 0 0 , , 0' '3 0 0 , , 0' >plan.txt
    cat >expected.txt <<'END'
tried 0 0 0
tried 0 1 0
guard-false 0 2
tried 0 3 inf
tried 0 4 inf
tried 0 5 0
replayed 0 4000
tried 1 0 0
tried 1 1 0
replayed 1 8000
tried 2 0 0
replayed 2 8000
tried 3 0 0
replayed 3 4000
results 1000 1000 3 3
slow-copy-runs 1
END
    # Without a channel, the probe's messages go to standard output.
    bench 0 --program instrumented.c --run 'OFFBENCH_PLAN=plan.txt OFFBENCH_CHANNEL= ./instrumented |
        sed -E "/^(trying|checking)/d; s/^(tried( \S+){3}).*/\1/" | diff expected.txt -'
}

@test "a region that writes memory which OpenMP did not allocate is not replayed" {
    run -0 "$OFFBENCH" tune --device cpu --results run --program "$PROGRAMS/foreign_memory.c" --unshaped
    foreign="memory that OpenMP did not allocate on its device, which a replay cannot restore"
    assert_refused foreign_memory.c:15 "it uses $foreign: values"
    assert_refused foreign_memory.c:18 "it uses $foreign: view"
    assert_refused foreign_memory.c:21 "it follows a pointer in device memory to $foreign"
    says "There is no patch"
}

@test "a region under unified shared memory is refused for that reason" {
    printf '%s\n' '#pragma omp requires unified_shared_memory' 'int main(void) {' 'int a[1000] = {0};' \
        '#pragma omp target teams distribute parallel for' 'for (int i = 0; i < 1000; i++) a[i] += i;' \
        'return a[9] != 9; }' >p.c
    run -0 "$OFFBENCH" tune --device cpu --results run --program p.c --unshaped
    assert_refused p.c:4 'it uses host memory directly, under `requires unified_shared_memory`'
}

@test "a region with a mapper is replayed, and is not said to race" {
    cat >p.c <<'END'
typedef struct { float position, velocity; } Particle;
#pragma omp declare mapper(Particle particle) map(particle.position, particle.velocity)
int main(void) {
    Particle storage[64] = {[7].velocity = 2}, *particles = storage;
#pragma omp target data map(tofrom : particles[0 : 64])
    for (int step = 0; step < 3; step++) {
#pragma omp target teams distribute parallel for map(tofrom : particles[0 : 64])
        for (int i = 0; i < 64; i++)
            particles[i].position += particles[i].velocity;
    }
}
END
    run -0 "$OFFBENCH" tune --device cpu --results run --program p.c --unshaped
    is "$(cells kernel,status '$variant == "original-replayed"')" "p.c:7 ok"
    [[ $output != *"Left alone"* ]]
}
