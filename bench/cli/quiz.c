/* offbench quiz: answers the questions by experiment. */
#include "quiz/quiz.h"
#include "cli/commands.h"
#include "quiz/question.h"
#include "results/store.h"

int command_quiz(const Settings *given) {
    const double default_limit_s = 20;
    Settings settings = *given;
    g_autoptr(GPtrArray) questions = question_load(settings.question);
    if (settings.handout) {
        store_require_new(settings.results, "handout.md");
        quiz_write_handout(questions, store_folder(settings.results));
        return EXIT_SUCCESS;
    }
    store_require_new(settings.results, STORE_QUIZ_FILES);
    settings.timeout = isnan(settings.timeout) ? default_limit_s : settings.timeout;
    /* Every question about threads needs two of them, even on one core. */
    if (process_cores() == 1)
        g_setenv("OMP_NUM_THREADS", "2", false);
    Testbed *testbed = testbed_new(&settings, toolchain_open(&settings));
    testbed_reserve(testbed);
    quiz_build(testbed, questions);
    workers_settle(&testbed->workers);
    store_require_new(settings.results, STORE_QUIZ_FILES);
    quiz_answer(testbed, questions, store_folder(settings.results));
    return EXIT_SUCCESS;
}
