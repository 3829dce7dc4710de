#include "quiz/quiz.h"
#include "base/files.h"
#include "quiz/question.h"
#include "quiz/trial.h"
#include "results/csv.h"
#include "toolchain/build.h"

#include <unistd.h>

/* Why the question is not run here; null if it is. */
static const char *obstacle(Testbed *testbed, const Question *question, bool by_name) {
    g_autoptr(GPtrArray) features = split(question->needs, " ");
    EACH (const char, feature, features) {
        const char *lack = toolchain_lacks(&testbed->toolchain, feature);
        if (lack)
            return text("It %s%s%s.", lack, *question->otherwise ? ": " : "", question->otherwise);
    }
    if (*question->risk && !by_name && toolchain_has(&testbed->toolchain, "gpu"))
        return text("On a GPU it runs only with QUESTION=%s: %s.", question->id, question->risk);
    return NULL;
}

static void add_units(Testbed *testbed, const GPtrArray *questions, bool by_name,
                      GPtrArray *units) {
    EACH (const Question, question, questions) {
        if (obstacle(testbed, question, by_name))
            continue;
        EACH (const TrialLine, line, question->trials)
            trial_add_units(testbed, trial_for(testbed, line->recipe), units);
    }
}

void quiz_add_units(Testbed *testbed, GPtrArray *units) {
    g_autoptr(GPtrArray) questions = question_load("");
    add_units(testbed, questions, true, units);
}

static Outcome answer(Testbed *testbed, const Question *question) {
    const char *reason = obstacle(testbed, question, *testbed->settings.question);
    if (reason)
        return (Outcome){"", "inconclusive", reason};
    g_autoptr(GHashTable) seen = observations_new();
    EACH (const TrialLine, line, question->trials)
        observations_add(seen, text("%s.", line->name),
                         trial_run(testbed, trial_for(testbed, line->recipe)));
    return question_judge(question, seen);
}

static void print_code(Testbed *testbed, const Question *question) {
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    if (obstacle(testbed, question, true))
        return;
    EACH (const TrialLine, line, question->trials) {
        const Trial *trial = trial_for(testbed, line->recipe);
        printf("Trial %s: %s\n", line->name, line->recipe);
        if (!contains(sources, trial->source))
            add(sources, trial->source);
    }
    EACH (const char, source, sources)
        printf("\n---- %s\n%s", source, read_file(text("%s/%s", home(), source)));
    if (sources->len)
        printf("---- Edit that, or [%s] in quiz/questions.ini, and ask again.\n\n", question->id);
}

static const char *question_as_markdown(const Question *question) {
    GString *page = g_string_new("");
    g_string_printf(page, "## %s\n\n%s\n\n", question->id, question->ask);
    EACH (const Option, option, question->options)
        g_string_append_printf(page, "- %s: %s\n%s", option->name, option->words,
                               option_index + 1 == question->options->len ? "\n" : "");
    return keep(g_string_free(page, false));
}

static const char *outcome_as_markdown(const Question *question, Outcome outcome) {
    return text("**%s.** Key: %s.%s\n\n%s\n\n", outcome.verdict, question->key,
                *outcome.answer ? text(" Observed: %s.", outcome.answer) : "", outcome.evidence);
}

static void print_markdown(const char *markdown) {
    g_autoptr(GPtrArray) lines = split(replace(markdown, "**", ""), "\n");
    EACH (const char, line, lines)
        printf(*line == '#' ? "\n%s\n" : "  %s\n", line + strspn(line, "# "));
    fflush(stdout);
}

/* Null once the input has ended. */
static const char *ask_for_prediction(void) {
    char line[256];
    fputs("  Your prediction: ", stdout);
    fflush(stdout);
    bool given = fgets(line, sizeof line, stdin);
    fputs(given && isatty(STDIN_FILENO) ? "" : "\n", stdout);
    return given ? valid_text(g_strstrip(line)) : NULL;
}

void quiz_write_handout(const GPtrArray *questions, const char *folder) {
    g_autoptr(GString) page = g_string_new("# OpenMP offload: a quiz\n\n");
    EACH (const Question, question, questions)
        g_string_append_printf(page, "%sYour answer:\n\n", question_as_markdown(question));
    write_file(text("%s/handout.md", folder), page->str);
    printf("Saved in %s: handout.md\n", folder);
}

static void append_record(GString *sheet, const Question *question, Outcome outcome,
                          const char *prediction) {
    const char *ask = question->ask;
    EACH (const Option, option, question->options)
        ask = text("%s\n%s: %s", ask, option->name, option->words);
    csv_append(sheet, LIST(question->id, question->key, outcome.answer, outcome.verdict,
                           outcome.evidence, ask, prediction));
}

static void print_tally(const GPtrArray *verdicts, const char *folder) {
    static const char *const kinds[] = {"confirmed", "contradicted", "inconclusive", "definition"};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        int count = 0;
        EACH (const char, verdict, verdicts)
            count += equal(verdict, kinds[i]);
        printf("%s%d %s", i ? ", " : "\n", count, kinds[i]);
    }
    printf(".\nSaved in %s: quiz.csv, quiz.md\n", folder);
}

void quiz_build(Testbed *testbed, const GPtrArray *questions) {
    g_autoptr(GPtrArray) units = g_ptr_array_new();
    add_units(testbed, questions, *testbed->settings.question, units);
    build_units(&testbed->toolchain, units);
}

void quiz_answer(Testbed *testbed, const GPtrArray *questions, const char *folder) {
    g_autoptr(GString) sheet =
        g_string_new("id,key,answer,verdict,evidence,question,prediction\r\n");
    g_autoptr(GString) page = g_string_new("");
    g_string_printf(page, "# The quiz, answered on %s\n\n%s, offbench %s, seed %s.\n\n",
                    testbed->setup.device, testbed->toolchain.compiler, OFFBENCH_VERSION,
                    testbed->settings.seed);
    g_autoptr(GPtrArray) verdicts = g_ptr_array_new();
    int asked = 0, right = 0;
    bool predicting = testbed->settings.predict;
    EACH (const Question, question, questions) {
        print_markdown(question_as_markdown(question));
        const char *prediction = predicting ? ask_for_prediction() : NULL;
        if (predicting && !prediction)
            break;
        if (*testbed->settings.question)
            print_code(testbed, question);
        Outcome outcome = answer(testbed, question);
        print_markdown(outcome_as_markdown(question, outcome));
        if (prediction && *prediction) {
            bool correct = question_is_answered_by(question, outcome, prediction);
            printf("  %s. Score: %d of %d.\n", correct ? "You were right" : "You were not right",
                   right += correct, ++asked);
        }
        add(verdicts, outcome.verdict);
        append_record(sheet, question, outcome, prediction ? prediction : "");
        g_string_append_printf(page, "%s%s", question_as_markdown(question),
                               outcome_as_markdown(question, outcome));
        write_file(text("%s/quiz.csv", folder), sheet->str);
        write_file(text("%s/quiz.md", folder), page->str);
    }
    if (predicting)
        printf("\nYou predicted %d of %d.", right, asked);
    print_tally(verdicts, folder);
}
