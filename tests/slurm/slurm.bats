# A real Slurm of one node, which this file starts on loopback and stops. It needs root.
# shellcheck disable=SC2016 # the $ of Miller's expressions
load ../helpers

setup_file() {
    local cluster=$BATS_FILE_TMPDIR port=$((20000 + RANDOM % 10000))
    export SLURM_CONF=$cluster/slurm.conf
    mkdir "$cluster"/{state,spool}
    mungekey --create --keyfile "$cluster/key"
    cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$cluster/munge
SlurmUser=root
StateSaveLocation=$cluster/state
SlurmdSpoolDir=$cluster/spool
SlurmctldPidFile=$cluster/slurmctld.pid
SlurmdPidFile=$cluster/slurmd.pid
SlurmctldLogFile=$cluster/slurmctld.log
SlurmdLogFile=$cluster/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
MpiDefault=none
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4
PartitionName=main Nodes=localhost Default=YES
PartitionName=other Nodes=localhost
END
    munged --force --key-file "$cluster/key" --socket "$cluster/munge" --pid-file "$cluster/munged.pid" \
        --log-file "$cluster/munged.log" --seed-file "$cluster/seed" 3>&-
    # The daemons listen on the address of their host's name, so that name is localhost.
    unshare --uts bash -c 'hostname localhost && slurmctld && slurmd' 3>&-
    wait_until node_is_idle
}

teardown_file() {
    scancel --user root
    wait_until queue_is_empty
    for daemon in slurmd slurmctld munged; do
        pid=$(<"$BATS_FILE_TMPDIR/$daemon.pid")
        kill "$pid"
        # A daemon saves its state as it ends, in the folder that bats is about to delete.
        wait_until has_ended "$pid"
    done
}

has_ended() {
    ! grep -qs '^State:.[^Z]' "/proc/$1/status"
}

node_is_idle() {
    [[ $(sinfo -h -p main -o %t) == idle ]]
}

queue_is_empty() {
    [[ ! $(squeue -h) ]]
}

@test "an array's parts merge into one run, and a lost task is all that runs again" {
    submit=("$OFFBENCH" submit --device cpu --kernel matmul --variant 'openblas,combined,loop,simd'
        --sizes '40,50' --parts 4 --results 'my run')
    run -0 "${submit[@]}" -- --hold --partition=other
    [[ $output =~ job\ ([0-9]+)\ with.*job\ ([0-9]+) ]]
    array=${BASH_REMATCH[1]} merge=${BASH_REMATCH[2]}
    is "$(squeue -h -j "$array" -o %P)" other
    scancel "${array}_3"
    scontrol release "${array}_1,${array}_2,${array}_4,$merge"
    wait_until queue_is_empty

    is "$(cells variant,note '$status != "ok"' 'my run/results.csv' | uniq)" "loop missing: task 3 did not finish"
    kept=$(cells time_s '$status == "ok"' 'my run/results.csv')
    run -1 grep -r "Waiting for another" 'my run/parts'

    run -0 "${submit[@]}"
    says "with tasks 3,"
    wait_until queue_is_empty
    every '$status == "ok" && $vs_baseline > 0' 'my run/results.csv'
    is "$(cells size true 'my run/results.csv' | wc -l)" 8
    is "$(cells time_s '$variant != "loop"' 'my run/results.csv')" "$kept"
    [[ -s 'my run/report.html' ]]
    run -0 "$OFFBENCH" compare 'my run' 'my run'

    run -2 "${submit[@]}" --sizes 41
    says "the command has changed"
}

@test "sbatch's own refusal reaches the user" {
    run -2 verb submit KERNEL=matmul VARIANT=combined SIZES=40 RESULTS="$PWD/run" SBATCH=--partition=nowhere
    says "nowhere"
}
