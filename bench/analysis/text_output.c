#include "analysis/text_output.h"
#include "analysis/surplus_lines.h"
#include "analysis/timing_tokens.h"

enum { EXCERPT_BYTES = 80, MAX_CLASSIFIED_LINES = 10000 };

typedef enum {
    MATCH_EQUAL,
    MATCH_ROUNDED,
    MATCH_TIMING,
    MATCH_VARYING,
    MATCH_DIFFERENT,
} TokenMatch;

typedef struct {
    const OutputFiles *files;
    OutputComparison *comparison;
    int reference_count;
    OutputLine lines[MAX_REFERENCE_RUNS + 1]; /* the references, then the patched output */
    OutputLine *patched;
    GHashTable *varying_formats; /* from surplus_lines_find */
    TableHeader header;
    GArray *is_timing, *matches; /* of bool and TokenMatch, for each token of `lines[0]` */
} TextComparer;

/* Returns the value of one unit in the last printed digit of `token`. */
static double get_last_digit_value(const OutputToken *token) {
    int decimal_count = 0;
    bool is_fraction = false;
    for (guint i = 0; i < token->length; i++) {
        if (g_ascii_tolower(token->start[i]) == 'e')
            return pow(10, g_ascii_strtod(token->start + i + 1, NULL) - decimal_count);
        decimal_count += is_fraction;
        is_fraction |= token->start[i] == '.';
    }
    return pow(10, -decimal_count);
}

/* `%g` prints some reals as integers, so one real in the pair is enough. A step in the last digit
 * is accepted from four significant digits on: 0.1 and 0.2 differ. */
static bool agree_within_rounding(Rounding rounding, const OutputToken *expected,
                                  const OutputToken *actual) {
    if (!rounding || !output_token_is_finite(expected) || !output_token_is_finite(actual) ||
        (expected->kind == TOKEN_INTEGER && actual->kind == TOKEN_INTEGER))
        return false;
    double expected_value = g_ascii_strtod(expected->start, NULL);
    double actual_value = g_ascii_strtod(actual->start, NULL);
    if (rounding_explains_difference(rounding, expected_value, actual_value))
        return true;
    double digit = fmin(get_last_digit_value(expected), get_last_digit_value(actual));
    return fabs(expected_value - actual_value) < 1.5 * digit && fabs(expected_value) > 999 * digit;
}

/* `expected` has the token of each reference. A real that varies only by rounding is a result. */
static TokenMatch match_token(const TextComparer *comparer, const OutputToken *const *expected,
                              const OutputToken *actual, bool is_timing) {
    bool varies = false, varies_beyond_rounding = false, is_equal = false, is_rounded = false;
    bool is_always_finite = true;
    for (int run = 0; run < comparer->reference_count; run++) {
        bool differs = !output_tokens_are_equal(expected[0], expected[run]);
        varies |= differs;
        varies_beyond_rounding |=
            differs && !agree_within_rounding(ROUNDING_FLOAT, expected[0], expected[run]);
        is_always_finite &= output_token_is_finite(expected[run]);
        is_equal |= output_tokens_are_equal(expected[run], actual);
    }
    /* A rate is infinite where a coarse timer reads 0. */
    if (is_timing && (is_equal || output_token_is_finite(actual) || actual->kind == TOKEN_INFINITY))
        return MATCH_TIMING;
    if (varies_beyond_rounding) {
        bool has_valid_kind = is_always_finite
                                  ? output_token_is_finite(actual)
                                  : actual->kind != TOKEN_NAN && actual->kind != TOKEN_INFINITY;
        return is_equal || has_valid_kind ? MATCH_VARYING : MATCH_DIFFERENT;
    }
    if (is_equal)
        return MATCH_EQUAL;
    Rounding rounding = varies ? ROUNDING_FLOAT : comparer->files->rounding;
    for (int run = 0; run < comparer->reference_count; run++)
        is_rounded |= agree_within_rounding(rounding, expected[run], actual);
    return is_rounded ? MATCH_ROUNDED : MATCH_DIFFERENT;
}

/* Matches token `index` of the first reference with the token of each other line that is as far
 * from the line's start, or from its end if `aligns_at_end`. */
static TokenMatch match_at_index(const TextComparer *comparer, int index, bool aligns_at_end) {
    const OutputLine *first = comparer->lines;
    const OutputToken *tokens[MAX_REFERENCE_RUNS + 1] = {output_line_get_token(first, index)};
    int actual_index = index;
    for (int run = 1; run <= comparer->reference_count; run++) {
        const OutputLine *line = &comparer->lines[run];
        actual_index = index + (aligns_at_end ? (int)(line->tokens->len - first->tokens->len) : 0);
        tokens[run] = output_line_get_token(line, actual_index);
    }
    const bool *is_timing = (const bool *)comparer->is_timing->data;
    TokenMatch match =
        match_token(comparer, tokens, tokens[comparer->reference_count], is_timing[index]);
    /* A faster program may scale its unit: `1.2 s` becomes `900 ms`. */
    bool is_scaled_unit = match == MATCH_DIFFERENT && index && is_timing[index - 1] &&
                          timing_get_unit_length(first, index) &&
                          timing_get_unit_length(comparer->patched, actual_index);
    return is_scaled_unit ? MATCH_TIMING : match;
}

/* Fills `matches`, and returns false on a difference. If the references differ in their token
 * counts, the tokens from the first varying one on are aligned at the end of the line. */
static bool match_tokens(TextComparer *comparer) {
    int token_count = (int)comparer->lines[0].tokens->len, common_count = token_count;
    bool count_varies = false, expects_nan = false;
    for (int run = 0; run < comparer->reference_count; run++) {
        count_varies |= (int)comparer->lines[run].tokens->len != token_count;
        common_count = MIN(common_count, (int)comparer->lines[run].tokens->len);
        expects_nan |= output_line_has_nan(&comparer->lines[run]);
    }
    if (count_varies ? !expects_nan && output_line_has_nan(comparer->patched)
                     : (int)comparer->patched->tokens->len != token_count)
        return false;
    bool aligns_at_end = false;
    int masked_until = 0;
    for (int i = 0; i < token_count; i++) {
        TokenMatch match =
            i < masked_until ? MATCH_VARYING : match_at_index(comparer, i, aligns_at_end);
        if (count_varies && !aligns_at_end && match == MATCH_VARYING)
            aligns_at_end = true, masked_until = i + token_count - common_count;
        if (match == MATCH_DIFFERENT)
            return false;
        g_array_index(comparer->matches, TokenMatch, i) = match;
    }
    return true;
}

static bool is_masked(TokenMatch match) {
    return match == MATCH_TIMING || match == MATCH_VARYING;
}

/* Records the first reference's line, with each masked token in brackets. */
static void record_mask_example(TextComparer *comparer) {
    const OutputLine *line = comparer->lines;
    g_autoptr(GString) example = g_string_new("");
    for (int i = 0; i < (int)line->tokens->len && example->len < EXCERPT_BYTES; i++) {
        const OutputToken *token = output_line_get_token(line, i);
        g_string_append_printf(
            example,
            is_masked(g_array_index(comparer->matches, TokenMatch, i)) ? "%s[%.*s]" : "%s%.*s",
            i && token->indent ? " " : "", (int)MIN(token->length, EXCERPT_BYTES), token->start);
    }
    comparison_add_mask_example(
        comparer->comparison,
        valid_text(text("%s, line %" G_GUINT64_FORMAT ": %s", comparer->files->name,
                        line->line_number, example->str)));
}

/* A word with a digit may be a hexadecimal checksum. */
static bool is_value(const OutputToken *token) {
    return output_token_is_number(token) || strcspn(token->start, G_CSET_DIGITS) < token->length ||
           timing_is_verdict_word(token);
}

/* The label of a masked number is not a result; a number or a verdict beside it is. */
static void count_matches(TextComparer *comparer) {
    OutputComparison *comparison = comparer->comparison;
    const OutputLine *line = comparer->lines;
    bool has_mask = false, has_value = false;
    for (int i = 0; i < (int)line->tokens->len; i++) {
        TokenMatch match = g_array_index(comparer->matches, TokenMatch, i);
        const OutputToken *token = output_line_get_token(line, i);
        comparison->rounded_value_count += match == MATCH_ROUNDED;
        comparison->timing_token_count += match == MATCH_TIMING;
        comparison->varying_token_count += match == MATCH_VARYING;
        has_mask |= is_masked(match);
        has_value = has_value || (!is_masked(match) && is_value(token));
    }
    bool is_header =
        comparer->header.delimited.column_count || comparer->header.spaced.column_count;
    comparison->value_line_count += has_value;
    comparison->result_line_count += has_value || (line->tokens->len && !has_mask && !is_header);
    if (has_mask && comparison->mask_example_count < MAX_MASK_EXAMPLES)
        record_mask_example(comparer);
}

/* Returns how many of the lines from `first_run` up to `end_run` equal the first reference's. */
static int count_equal_lines(const TextComparer *comparer, int first_run, int end_run) {
    int equal_count = 0;
    for (int run = first_run; run < end_run; run++)
        equal_count += g_string_equal(comparer->lines[0].text, comparer->lines[run].text);
    return equal_count;
}

/* White space is a result, as in a character plot, unless it pads a value that may differ. */
static bool has_changed_spacing(const TextComparer *comparer) {
    int reference_count = comparer->reference_count;
    for (guint i = 0; i < comparer->matches->len; i++)
        if (g_array_index(comparer->matches, TokenMatch, i) != MATCH_EQUAL)
            return false;
    return count_equal_lines(comparer, 0, reference_count) == reference_count &&
           !g_string_equal(comparer->lines[0].text, comparer->patched->text);
}

/* Quotes `line` from `offset`. */
static const char *quote_excerpt(const OutputLine *line, size_t offset) {
    return line->is_at_end ? "the end of the output"
                           : valid_text(text("`%s%.*s`", offset ? "..." : "", EXCERPT_BYTES,
                                             line->text->str + offset));
}

static void record_difference(TextComparer *comparer) {
    const OutputLine *expected = comparer->lines, *actual = comparer->patched;
    size_t offset = 0;
    while (offset < MIN(expected->text->len, actual->text->len) &&
           expected->text->str[offset] == actual->text->str[offset])
        offset++;
    offset = offset < EXCERPT_BYTES - 10 ? 0 : offset - EXCERPT_BYTES / 2;
    comparer->comparison->difference =
        text("%s: line %" G_GUINT64_FORMAT " was %s, and is now %s", comparer->files->name,
             expected->line_number, quote_excerpt(expected, offset), quote_excerpt(actual, offset));
}

static void read_line(TextComparer *comparer, int run) {
    const OutputFiles *files = comparer->files;
    OutputLine *line = &comparer->lines[run];
    while (output_line_read(line)) {
        if (line == comparer->patched && files->patched_root &&
            strstr(line->text->str, files->patched_root))
            g_string_replace(line->text, files->patched_root, files->reference_root, 0);
        if (!comparer->varying_formats)
            return;
        output_line_tokenize(line);
        if (!surplus_lines_consume(comparer->varying_formats, run, line))
            return;
        if (!comparer->comparison->surplus_line_count++)
            comparison_add_mask_example(comparer->comparison,
                                        valid_text(text("%s, surplus line: [%.*s]", files->name,
                                                        EXCERPT_BYTES, line->text->str)));
    }
}

/* Returns false if the current lines differ. */
static bool compare_current_lines(TextComparer *comparer) {
    OutputLine *first = comparer->lines;
    int line_count = comparer->reference_count + 1;
    /* In a long output, identical lines of data are only counted. */
    if (first->line_number > MAX_CLASSIFIED_LINES &&
        count_equal_lines(comparer, 1, line_count) == line_count - 1 &&
        strpbrk(first->text->str, G_CSET_DIGITS)) {
        comparer->comparison->result_line_count++;
        return true;
    }
    for (int run = 0; run < line_count; run++)
        output_line_tokenize(&comparer->lines[run]);
    if (first->is_at_end != comparer->patched->is_at_end)
        return false;
    g_array_set_size(comparer->is_timing, first->tokens->len);
    g_array_set_size(comparer->matches, first->tokens->len);
    timing_mark_tokens(first, &comparer->header, (bool *)comparer->is_timing->data);
    if (!match_tokens(comparer) || has_changed_spacing(comparer))
        return false;
    count_matches(comparer);
    return true;
}

void text_output_compare(const OutputFiles *files, OutputComparison *comparison) {
    TextComparer comparer = {files, comparison, files->reference_count,
                             .is_timing = g_array_new(false, false, sizeof(bool)),
                             .matches = g_array_new(false, false, sizeof(TokenMatch))};
    for (int run = 0; run < files->reference_count; run++)
        comparer.lines[run] = output_line_open(files->reference_paths[run]);
    comparer.patched = &comparer.lines[files->reference_count];
    *comparer.patched = output_line_open(files->patched_path);
    g_autoptr(GHashTable) varying_formats = surplus_lines_find(files);
    comparer.varying_formats = varying_formats;
    while (!comparer.patched->is_at_end && !comparison->difference) {
        for (int run = 0; run <= files->reference_count; run++)
            read_line(&comparer, run);
        if (!compare_current_lines(&comparer))
            record_difference(&comparer);
    }
    guint64 expected_count = comparer.lines[0].diagnostic_count;
    guint64 actual_count = comparer.patched->diagnostic_count;
    comparison->diagnostic_count +=
        MAX(expected_count, actual_count) - MIN(expected_count, actual_count);
    for (int run = 0; run <= files->reference_count; run++)
        output_line_close(&comparer.lines[run]);
    g_array_free(comparer.is_timing, true);
    g_array_free(comparer.matches, true);
}
