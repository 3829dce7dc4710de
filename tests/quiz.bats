# shellcheck disable=SC2016 # the $ of Miller's expressions
load helpers

quiz() {
    rm -rf run
    run -0 "$OFFBENCH" quiz --device cpu --results run "$@"
}

answers() {
    cells "$1" "${2:-true}" run/quiz.csv
}

@test "the whole quiz: ten offload questions confirmed, and a second run agrees" {
    quiz
    is "$(answers id | wc -l)" 41
    is "$(answers verdict '$id =~ "^offload"' | uniq -c | xargs)" "10 confirmed"
    is "$(answers id '$verdict == "contradicted"' | xargs)" "course-2 course-3"
    is "$(answers id '$evidence == "" || $evidence =~ "not seen"')" ""
    is "$(answers evidence '$id == "cuda-2"' | cut -d: -f1)" "It needs a GPU"
    grep -q '^## shapes-3' run/quiz.md
    first=$(answers id,answer,verdict '$id =~ "^offload"')
    quiz --question "$(seq -s, -f offload-%g 10)"
    is "$(answers id,answer,verdict)" "$first"
    run -0 "$OFFBENCH" plot --results run
    grep -q offload-10 run/report.html
}

@test "one question shows its code" {
    run -0 verb quiz QUESTION=offload-5 RESULTS="$PWD/run"
    says "CLAUSES=num_teams(5)"
    says "OFFLOAD(2"
    is "$(answers id,answer)" "offload-5 B"
}

@test "the answer follows the experiment, and one that crashes or hangs costs only its question" {
    copy_offbench
    sed -i 's/^#define MAPS .*/#define MAPS map(from : a, b) map(to : c)/' copy/quiz/transfers.c
    sed -i '/^\[offload-5/,/^key/s/^key=B/key=D/' copy/quiz/questions.ini
    quiz --question offload-5,offload-6
    is "$(answers answer,verdict | xargs)" "B contradicted A contradicted"

    sed -i 's/^EXPERIMENT {/&abort();/' copy/quiz/transfers.c
    sed -i 's/^EXPERIMENT {/&for (volatile int i = 0; !i;);/' copy/quiz/atomics.c
    quiz --question offload-6,cuda-5,shapes-1 --timeout 0.3
    is "$(answers verdict | xargs)" "inconclusive inconclusive confirmed"
    [[ $(answers evidence | xargs) == *"crashed: Aborted"*"timeout"* ]]
}

@test "a student predicts each answer before it is shown, and a handout has none" {
    run -0 "$OFFBENCH" quiz --device cpu --results run --predict --question offload-5,course-3,models-3,models-4 <<<$'b\nA\n c++'
    [[ $output == *"Your prediction"*"Key: B"*"Score: 1 of 1"*"The key is what is wrong"*"Score: 1 of 2"* ]]
    says "You predicted 2 of 3."
    is "$(answers prediction | xargs)" "b A c++"
    run -0 "$OFFBENCH" quiz --results run --handout
    is "$(grep -c '^## ' run/handout.md)" 41
    run -1 grep -E 'Key|confirmed' run/handout.md
}
