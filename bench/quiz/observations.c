#include "quiz/observations.h"

Observations *observations_new(void) {
    return g_hash_table_new(g_str_hash, g_str_equal);
}

void observations_add(Observations *seen, const char *prefix, const GPtrArray *lines) {
    EACH (const char, line, lines) {
        int length = (int)strcspn(line, " ");
        g_hash_table_insert(seen, (void *)text("%s%.*s", prefix, length, line),
                            (void *)(line + length + (line[length] == ' ')));
    }
}

const char *observed_text(Observations *seen, const char *name) {
    const char *value = g_hash_table_lookup(seen, name);
    return value ? value : "";
}

double observed_number(Observations *seen, const char *name) {
    const char *value = observed_text(seen, name);
    char *end;
    double number = strtod(value, &end);
    return end == value || *end ? NAN : number;
}

const char *observed_time_lines(const char *name, const Row *row) {
    return text("%s %g\n%s.lo %g\n%s.hi %g\n%s.rounds %g\n", name, row->time_s, name,
                row->time_lo_s, name, row->time_hi_s, name, row->rounds);
}

Row observed_time(Observations *seen, const char *name) {
    return (Row){.time_s = observed_number(seen, name),
                 .time_lo_s = observed_number(seen, text("%s.lo", name)),
                 .time_hi_s = observed_number(seen, text("%s.hi", name)),
                 .rounds = observed_number(seen, text("%s.rounds", name))};
}
