#include "plan.h"
#include "records.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ENTRIES = 1024 };

static struct ob_plan_entry entries[MAX_ENTRIES];
static int entry_count;

static const char *parse_list(char **line) {
    const char *start = *line + 1;
    size_t length = strcspn(start, " ");
    *line += length + 1;
    return memcpy(ob_allocate_zeroed(length + 1), start, length);
}

static void parse_entry(struct ob_plan_entry *entry, char *line) {
    entry->region = strtol(line, &line, 10);
    entry->call = strtol(line, &line, 10);
    entry->rounding = (int)strtol(line, &line, 10);
    entry->outputs = parse_list(&line);
    entry->temporaries = parse_list(&line);
    entry->copies = ob_allocate_zeroed(strlen(line) * sizeof *entry->copies);
    while (*line == ' ')
        entry->copies[entry->turn_count++] = (int)strtol(line + 1, &line, 10);
}

static void read_plan(void) {
    const char *path = getenv("OFFBENCH_PLAN");
    FILE *file = path ? fopen(path, "r") : NULL;
    if (!file)
        return;
    char *line = NULL;
    size_t capacity;
    if (getline(&line, &capacity, file) > 0) {
        double snapshot_limit = strtod(line, NULL);
        for (; entry_count < MAX_ENTRIES && getline(&line, &capacity, file) > 0; entry_count++) {
            entries[entry_count] =
                (struct ob_plan_entry){.index = entry_count, .snapshot_limit = snapshot_limit};
            parse_entry(&entries[entry_count], line);
        }
    }
    free(line);
    fclose(file);
}

const struct ob_plan_entry *ob_find_plan_entry(int region, long call) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_plan);
    for (const struct ob_plan_entry *entry = entries; entry < entries + entry_count; entry++)
        if (entry->region == region && entry->call == call)
            return entry;
    return NULL;
}

bool ob_lists_array(const char *list, const char *name) {
    char item[strlen(name) + sizeof ",,"];
    snprintf(item, sizeof item, ",%.*s,", (int)strcspn(name, "["), name);
    return strstr(list, item);
}
