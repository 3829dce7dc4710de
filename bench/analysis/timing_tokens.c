#include "analysis/timing_tokens.h"

enum { MAX_KEYWORD_LENGTH = 15, MAX_COLUMNS = 64 };

typedef enum {
    KEYWORD_SHORT_UNIT = 1 << 0, /* also a common variable name */
    KEYWORD_TIME_UNIT = 1 << 1,
    KEYWORD_RATE_UNIT = 1 << 2,
    KEYWORD_PHYSICAL_UNIT = 1 << 3, /* per second, it is a result of a simulation */
    KEYWORD_TIME = 1 << 4,
    KEYWORD_TIMER = 1 << 5,      /* names a measured time even without a unit */
    KEYWORD_TIMER_KIND = 1 << 6, /* does so before `time` */
    KEYWORD_STATISTIC = 1 << 7,
    KEYWORD_PER = 1 << 8,
    KEYWORD_IN = 1 << 9,
    KEYWORD_VERDICT = 1 << 10,
} KeywordClass;

static const struct {
    KeywordClass class;
    const char *words;
} keywords[] = {
    {KEYWORD_SHORT_UNIT, "s ms us ns"},
    {KEYWORD_TIME_UNIT, "µs μs sec secs second seconds msec msecs usec usecs nsec nsecs "
                        "millisecond milliseconds microsecond microseconds nanosecond nanoseconds "
                        "millis micros nanos minute minutes"},
    {KEYWORD_RATE_UNIT, "flops kflops mflops gflops tflops pflops mops gops tops mips kbps mbps "
                        "gbps tbps mups gups mlups glups mflups fps"},
    {KEYWORD_PHYSICAL_UNIT, "m km cm mm um nm ft rad deg kg g mol l j m2 m3"},
    {KEYWORD_TIME, "time times timing duration latency"},
    {KEYWORD_TIMER, "elapsed runtime walltime wallclock took speedup"},
    {KEYWORD_TIMER_KIND, "elapsed wall cpu gpu kernel execution run compute offload"},
    {KEYWORD_STATISTIC, "min max avg average mean median stddev best"},
    {KEYWORD_PER, "/ per"},
    {KEYWORD_IN, "in"},
    {KEYWORD_VERDICT, "pass passed passes ok success successful validates validated verified "
                      "correct match matches equal true false yes fail failed"},
};

/* Returns the KeywordClass bits of `token`, ignoring case. */
static unsigned classify_token(const OutputToken *token) {
    static GHashTable *classes;
    if (!classes) {
        classes = g_hash_table_new(g_str_hash, g_str_equal);
        for (size_t i = 0; i < G_N_ELEMENTS(keywords); i++) {
            g_autoptr(GPtrArray) words = split(keywords[i].words, " ");
            EACH (char, word, words) {
                const unsigned *known = g_hash_table_lookup(classes, word);
                g_hash_table_insert(classes, word,
                                    NEW(unsigned, keywords[i].class | (known ? *known : 0)));
            }
        }
    }
    if (output_token_is_number(token) || token->length > MAX_KEYWORD_LENGTH)
        return 0;
    char word[MAX_KEYWORD_LENGTH + 1] = {0};
    for (guint i = 0; i < token->length; i++)
        word[i] = g_ascii_tolower(token->start[i]);
    const unsigned *found = g_hash_table_lookup(classes, word);
    return found ? *found : 0;
}

static bool has_class(const OutputLine *line, int index, unsigned classes) {
    return classify_token(output_line_get_token(line, index)) & classes;
}

static bool is_punctuation(const OutputLine *line, int index, const char *characters) {
    const OutputToken *token = output_line_get_token(line, index);
    return token->kind == TOKEN_PUNCTUATION && *token->start && strchr(characters, *token->start);
}

static bool is_number(const OutputLine *line, int index) {
    return output_token_is_number(output_line_get_token(line, index));
}

/* Returns the first index from `index`, in steps of `step`, that is none of `characters`. */
static int skip_punctuation(const OutputLine *line, int index, int step, const char *characters) {
    while (is_punctuation(line, index, characters))
        index += step;
    return index;
}

bool timing_is_verdict_word(const OutputToken *token) {
    return classify_token(token) & KEYWORD_VERDICT;
}

int timing_get_unit_length(const OutputLine *line, int index) {
    const unsigned time_units = KEYWORD_SHORT_UNIT | KEYWORD_TIME_UNIT;
    if (output_line_get_token(line, index)->kind != TOKEN_WORD)
        return 0;
    if (has_class(line, index + 1, KEYWORD_PER) && has_class(line, index + 2, time_units))
        return has_class(line, index, KEYWORD_PHYSICAL_UNIT) ? 0 : 3;
    bool is_denominator = has_class(line, index - 1, KEYWORD_PER);
    return !is_denominator && has_class(line, index, time_units | KEYWORD_RATE_UNIT);
}

/* As timing_get_unit_length, for a unit that follows no number: `s = 3` and `error(s)` have none.
 */
static int get_label_unit_length(const OutputLine *line, int index) {
    int length = timing_get_unit_length(line, index);
    if (length != 1 || !has_class(line, index, KEYWORD_SHORT_UNIT))
        return length;
    int previous = skip_punctuation(line, index - 1, -1, "([_");
    previous -= has_class(line, previous, KEYWORD_IN);
    bool is_plural_suffix = output_line_get_token(line, index)->length == 1 &&
                            !output_line_get_token(line, index - 1)->indent;
    return has_class(line, previous, KEYWORD_TIME | KEYWORD_TIMER | KEYWORD_STATISTIC) ||
           (is_punctuation(line, index - 1, "([") && !is_plural_suffix);
}

static bool is_followed_by_unit(const OutputLine *line, int index) {
    return timing_get_unit_length(line, skip_punctuation(line, index + 1, 1, "(["));
}

/* In `42 GB/s: 7` the unit can belong to either number, and then marks neither. */
static bool has_unit_suffix(const OutputLine *line, int index) {
    int unit = skip_punctuation(line, index + 1, 1, "([");
    int length = timing_get_unit_length(line, unit);
    if (!length)
        return false;
    int next = skip_punctuation(line, unit + length, 1, ")]:=");
    return !is_number(line, next) || is_followed_by_unit(line, next) ||
           !output_line_get_token(line, index + 1)->indent ||
           has_class(line, skip_punctuation(line, index - 1, -1, ":="), KEYWORD_TIME);
}

static bool has_unit_label(const OutputLine *line, int index) {
    int last = skip_punctuation(line, index - 1, -1, ")]:=");
    for (int length = 3; length > 0; length -= 2) {
        int unit = last - length + 1;
        if (get_label_unit_length(line, unit) == length)
            return !is_number(line, skip_punctuation(line, unit - 1, -1, "(["));
    }
    return false;
}

/* Returns true if the words that end at `index` name a timer, as `elapsed` and `kernel time` do. */
static bool is_timer_name(const OutputLine *line, int index) {
    return has_class(line, index, KEYWORD_TIMER) ||
           (has_class(line, index, KEYWORD_TIME) && has_class(line, index - 1, KEYWORD_TIMER_KIND));
}

static bool is_column_delimiter(const OutputLine *line, int index) {
    return is_punctuation(line, index, ",;|");
}

/* Returns true if the token at `index`, which is no delimiter, is the first of its column. */
static bool starts_column(const OutputLine *line, int index, bool splits_at_space) {
    const OutputToken *token = output_line_get_token(line, index);
    if (!index || is_column_delimiter(line, index - 1))
        return true;
    return token->indent && !is_punctuation(line, index, "([") &&
           (splits_at_space || token->indent > 1 || token->start[-1] == '\t');
}

/* In `Min (sec)  Max  Average`, the unit of the first statistic holds for those that follow. */
static TableColumns parse_header(const OutputLine *line, bool splits_at_space) {
    TableColumns columns = {0};
    bool has_statistic = false, continues_statistics = false;
    for (int i = 0; i < (int)line->tokens->len; i++) {
        if (is_column_delimiter(line, i))
            continue;
        if (starts_column(line, i, splits_at_space)) {
            if (columns.column_count == MAX_COLUMNS)
                return (TableColumns){0};
            continues_statistics =
                has_statistic && (columns.timing_bits >> (columns.column_count - 1) & 1);
            has_statistic = false;
            columns.column_count++;
        }
        bool is_statistic = has_class(line, i, KEYWORD_STATISTIC);
        bool is_whole_column = i + 1 == (int)line->tokens->len ||
                               is_column_delimiter(line, i + 1) ||
                               starts_column(line, i + 1, splits_at_space);
        if (get_label_unit_length(line, i) || (is_whole_column && is_timer_name(line, i)) ||
            (has_statistic && has_class(line, i, KEYWORD_TIME)) ||
            (is_statistic && is_whole_column && continues_statistics))
            columns.timing_bits |= (guint64)1 << (columns.column_count - 1);
        has_statistic |= is_statistic;
    }
    return columns.timing_bits && columns.column_count > 1 ? columns : (TableColumns){0};
}

/* Marks the numbers that fill a timing column. Returns false if `line` is no row of `columns`. A
 * row that is split at single spaces needs two numbers, to distinguish it from a sentence. */
static bool mark_row(const OutputLine *line, TableColumns columns, bool splits_at_space,
                     bool *is_timing) {
    guint column_count = 0, number_count = 0;
    int number_indices[MAX_COLUMNS];
    for (int i = 0; i < (int)line->tokens->len; i++) {
        if (is_column_delimiter(line, i))
            continue;
        bool is_first = starts_column(line, i, splits_at_space);
        if (is_first && column_count++ == columns.column_count)
            return false;
        if (column_count)
            number_indices[column_count - 1] = is_first && is_number(line, i) ? i : -1;
        number_count += is_number(line, i);
    }
    if (column_count != columns.column_count || (splits_at_space && number_count < 2))
        return false;
    for (guint column = 0; column < column_count; column++)
        if (number_indices[column] >= 0 && (columns.timing_bits >> column & 1))
            is_timing[number_indices[column]] = true;
    return true;
}

void timing_mark_tokens(const OutputLine *line, TableHeader *header, bool *is_timing) {
    guint number_count = 0, word_count = 0;
    for (int i = 0; i < (int)line->tokens->len; i++) {
        OutputTokenKind kind = output_line_get_token(line, i)->kind;
        is_timing[i] =
            is_number(line, i) &&
            (has_unit_suffix(line, i) || has_unit_label(line, i) ||
             (kind == TOKEN_REAL && is_timer_name(line, skip_punctuation(line, i - 1, -1, ":="))));
        number_count += is_number(line, i);
        word_count += kind == TOKEN_WORD;
    }
    bool is_ruler = line->tokens->len && !number_count && !word_count;
    if (is_ruler)
        return;
    if (!number_count)
        *header = (TableHeader){parse_header(line, false), parse_header(line, true)};
    else if (!mark_row(line, header->delimited, false, is_timing) &&
             !mark_row(line, header->delimited, true, is_timing) &&
             !(word_count <= 1 && mark_row(line, header->spaced, true, is_timing)))
        *header = (TableHeader){0};
}
