#include "quiz/question.h"
#include "base/files.h"
#include "base/settings.h"
#include "quiz/claim.h"

static const char *value_of(GKeyFile *file, const char *id, const char *key) {
    char *value = g_key_file_get_value(file, id, key, NULL);
    return value ? keep(value) : "";
}

static Question *read_question(GKeyFile *file, const char *id) {
    Question question = {.id = text("%s", id),
                         .ask = value_of(file, id, "ask"),
                         .key = value_of(file, id, "key"),
                         .evidence = value_of(file, id, "evidence"),
                         .claim = value_of(file, id, "claim"),
                         .answer = value_of(file, id, "answer"),
                         .needs = value_of(file, id, "needs"),
                         .otherwise = value_of(file, id, "otherwise"),
                         .erratum = value_of(file, id, "erratum"),
                         .risk = value_of(file, id, "risk"),
                         .options = g_ptr_array_new(),
                         .trials = g_ptr_array_new()};
    g_auto(GStrv) keys = g_key_file_get_keys(file, id, NULL, NULL);
    for (char **key = keys; *key; key++) {
        const char *value = value_of(file, id, *key), *dot = strchr(*key, '.');
        const char *name = dot ? text("%s", dot + 1) : "";
        if (g_str_has_prefix(*key, "run.")) {
            add(question.trials, g_memdup2(&(TrialLine){name, value}, sizeof(TrialLine)));
        } else if (g_str_has_prefix(*key, "option.")) {
            g_autoptr(GPtrArray) parts = split(value, "|");
            if (parts->len != 2)
                die("quiz/questions.ini: %s of %s is not 'words | claim'", *key, id);
            add(question.options,
                g_memdup2(&(Option){name, parts->pdata[0], parts->pdata[1]}, sizeof(Option)));
        }
    }
    return g_memdup2(&question, sizeof question);
}

GPtrArray *question_load(const char *list) {
    g_autoptr(GKeyFile) file = g_key_file_new();
    GError *error = NULL;
    if (!g_key_file_load_from_file(file, text("%s/quiz/questions.ini", home()), 0, &error))
        die("quiz/questions.ini: %s", error->message);
    g_auto(GStrv) ids = g_key_file_get_groups(file, NULL);
    const char *all = keep(g_strjoinv(" ", ids));
    g_autoptr(GPtrArray) wanted = settings_list(*list ? list : all);
    GPtrArray *questions = g_ptr_array_new();
    EACH (const char, id, wanted) {
        if (!g_key_file_has_group(file, id))
            die("unknown question '%s'. The questions are: %s", id, all);
        add(questions, read_question(file, id));
    }
    return questions;
}

/* Null, with the reason, if some option can be neither shown nor ruled out. */
static const char *choose(const Question *question, Observations *seen, const char **reason) {
    g_autoptr(GPtrArray) holding = g_ptr_array_new();
    EACH (const Option, option, question->options) {
        Truth truth = claim_test(option->claim, seen);
        *reason = truth.reason;
        if (truth.is == CLAIM_UNKNOWN)
            return NULL;
        if (truth.is == CLAIM_TRUE)
            add(holding, option->name);
    }
    return holding->len ? join(holding, " and ") : "none";
}

static const char *decide(const Question *question, Observations *seen, const char **reason) {
    Truth truth = claim_test(question->claim, seen);
    *reason = truth.reason;
    if (truth.is != CLAIM_TRUE)
        return truth.is == CLAIM_FALSE ? "False" : NULL;
    return *question->answer ? claim_fill(question->answer, seen) : "True";
}

Outcome question_judge(const Question *question, Observations *seen) {
    if (!question->trials->len)
        return (Outcome){"", "definition", question->evidence};
    const char *reason = NULL;
    const char *answer = (question->options->len ? choose : decide)(question, seen, &reason);
    if (!answer)
        return (Outcome){"", "inconclusive", text("Not shown: %s.", reason)};
    const char *evidence = claim_fill(question->evidence, seen);
    if (equal(answer, question->key))
        return (Outcome){answer, "confirmed", evidence};
    return (Outcome){answer, "contradicted",
                     *question->erratum ? text("%s %s", question->erratum, evidence) : evidence};
}

/* Words and numbers, in lower case. */
static const char *essence(const char *answer) {
    g_autoptr(GPtrArray) words =
        split(keep(g_strcanon(g_ascii_strdown(replace(answer, ",", ""), -1),
                              G_CSET_a_2_z G_CSET_DIGITS "+", ' ')),
              " ");
    while (g_ptr_array_remove(words, (void *)g_intern_string("and")))
        continue;
    return join(words, " ");
}

bool question_is_answered_by(const Question *question, Outcome outcome, const char *prediction) {
    const char *right = essence(*outcome.answer ? outcome.answer : question->key),
               *given = essence(prediction);
    return equal(right, given) || (strlen(given) == 1 && *given == *right &&
                                   (equal(right, "true") || equal(right, "false")));
}
