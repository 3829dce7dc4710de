#include "quiz/claim.h"
#include "analysis/estimate.h"
#include "base/format.h"

typedef struct {
    const char *text;
    double number;       /* NaN for a word */
    const char *missing; /* why there is no value, or null */
} Value;

static Value observed(const char *name, Observations *seen) {
    const char *trial = text("%.*s", (int)strcspn(name, "."), name);
    const char *status = observed_text(seen, text("%s.status", trial));
    Value value = {observed_text(seen, name), observed_number(seen, name), NULL};
    /* That a program does not compile, or is wrong, is an observation. That it died is not. */
    if (g_strv_contains(LIST("crashed", "timeout", "skipped"), status) ||
        (!*value.text && *status && !equal(status, "ok")))
        value.missing = text("the trial '%s' ended as %s: %s", trial, status,
                             observed_text(seen, text("%s.note", trial)));
    else if (!*value.text)
        value.missing = text("%s cannot be observed here", name);
    return value;
}

static Value term(const char *word, Observations *seen) {
    char *end;
    double number = strtod(word, &end);
    if (!*end)
        return (Value){word, number, NULL};
    return strchr(word, '.') ? observed(word, seen) : (Value){word, NAN, NULL};
}

/* Terms joined by * and /, from left to right. */
static Value evaluate(const char *expression, Observations *seen) {
    g_autoptr(GPtrArray) words = split(expression, " ");
    if (words->len % 2 == 0)
        die("quiz/questions.ini: '%s' is not an expression", expression);
    Value value = term(words->pdata[0], seen);
    for (guint i = 1; i < words->len && !value.missing; i += 2) {
        Value next = term(words->pdata[i + 1], seen);
        bool times = equal(words->pdata[i], "*");
        if (!times && !equal(words->pdata[i], "/"))
            die("quiz/questions.ini: unknown operator in '%s'", expression);
        value.number = times ? value.number * next.number : value.number / next.number;
        value.missing = next.missing;
    }
    return value;
}

static Truth known(bool holds) {
    return (Truth){holds ? CLAIM_TRUE : CLAIM_FALSE, NULL};
}

static Truth beats(const char *first, const char *second, Observations *seen) {
    Row a = observed_time(seen, first), b = observed_time(seen, second);
    if (!estimate_has_spread(&a) || !estimate_has_spread(&b) || estimate_tied(&a, &b))
        return (Truth){CLAIM_UNKNOWN, text("%s and %s are within the noise of each other",
                                           format_time(a.time_s), format_time(b.time_s))};
    return known(a.time_s < b.time_s);
}

static Truth compare(const char *comparison, Observations *seen) {
    g_auto(GStrv) parts = g_regex_split_simple(" (==|!=|<|>|beats) ", comparison, 0, 0);
    if (g_strv_length(parts) != 3)
        die("quiz/questions.ini: '%s' is not a comparison", comparison);
    Value left = evaluate(parts[0], seen), right = evaluate(parts[2], seen);
    if (left.missing || right.missing)
        return (Truth){CLAIM_UNKNOWN, left.missing ? left.missing : right.missing};
    bool same = isnan(left.number) ? equal(left.text, right.text) : left.number == right.number;
    switch (*parts[1]) {
    case '=':
        return known(same);
    case '!':
        return known(!same);
    case '<':
        return known(left.number < right.number);
    case '>':
        return known(left.number > right.number);
    default:
        return beats(parts[0], parts[2], seen);
    }
}

Truth claim_test(const char *claim, Observations *seen) {
    g_auto(GStrv) comparisons = g_strsplit(claim, " and ", -1);
    Truth all = known(true);
    for (char **comparison = comparisons; *comparison; comparison++) {
        Truth one = compare(g_strstrip(*comparison), seen);
        if (one.is == CLAIM_FALSE)
            return one;
        if (all.is == CLAIM_TRUE)
            all = one;
    }
    return all;
}

/* The fastest and the slowest of the times whose names begin with `prefix` and an underscore. */
static const char *show_range(const char *prefix, Observations *seen) {
    const char *fastest = NULL, *slowest = NULL;
    g_autoptr(GList) names = g_hash_table_get_keys(seen);
    for (const GList *name = names; name; name = name->next) {
        double seconds = observed_number(seen, name->data);
        if (!g_str_has_prefix(name->data, text("%s_", prefix)) ||
            !*observed_text(seen, text("%s.rounds", (char *)name->data)))
            continue;
        fastest = fastest && observed_number(seen, fastest) <= seconds ? fastest : name->data;
        slowest = slowest && observed_number(seen, slowest) > seconds ? slowest : name->data;
    }
    if (!fastest)
        return "(not seen)";
    return text("The fastest was %s, at %s, and the slowest %s, at %s, which %s",
                replace(fastest + strlen(prefix) + 1, "_", " "),
                format_time(observed_number(seen, fastest)),
                replace(slowest + strlen(prefix) + 1, "_", " "),
                format_time(observed_number(seen, slowest)),
                beats(fastest, slowest, seen).is == CLAIM_TRUE ? "is beyond their noise"
                                                               : "is within their noise");
}

static const char *show(const char *placeholder, Observations *seen) {
    if (strstr(placeholder, " beats ")) {
        static const char *const words[] = {"clearly slower than", "clearly faster than",
                                            "within the noise of"};
        return words[compare(placeholder, seen).is];
    }
    g_autoptr(GPtrArray) parts = split(placeholder, ":");
    if (g_str_has_suffix(placeholder, ":range"))
        return show_range(parts->pdata[0], seen);
    Value value = evaluate(parts->pdata[0], seen);
    if (value.missing || isnan(value.number) || g_str_has_suffix(placeholder, ":plain"))
        return value.missing ? "(not seen)" : value.text;
    if (parts->len > 1)
        return equal(parts->pdata[1], "time") ? format_time(value.number)
                                              : format_bytes(value.number);
    return value.number == floor(value.number) ? format_count(value.number)
                                               : format_number(value.number);
}

const char *claim_fill(const char *pattern, Observations *seen) {
    g_auto(GStrv) pieces = g_strsplit_set(pattern, "{}", -1);
    GString *filled = g_string_new("");
    for (int i = 0; pieces[i]; i++)
        g_string_append(filled, i % 2 ? show(pieces[i], seen) : pieces[i]);
    return keep(g_string_free(filled, false));
}
