#include "analysis/construct_matching.h"

typedef enum { SIDE_OLD, SIDE_NEW, SIDE_COUNT } SideIndex;

typedef struct {
    const Row *row;
    const char *file;
    long line;
    const char *scope; /* interned: its kind, and its file and function if both runs know them */
    GPtrArray *variables;
    const ConstructMatch *match;
    const ConstructMatch *previous_match, *next_match; /* the nearest ones in its scope */
    bool is_alone;                                     /* in its scope */
} Entry;

typedef struct {
    GPtrArray *entries[SIDE_COUNT]; /* in source order */
    GPtrArray *matches;
} Matcher;

static int compare_source_order(const void *first, const void *second) {
    const Entry *a = *(Entry *const *)first, *b = *(Entry *const *)second;
    return a->file != b->file ? strcmp(a->file, b->file)
                              : (a->line > b->line) - (a->line < b->line);
}

static GPtrArray *list_entries(const GPtrArray *rows) {
    GPtrArray *entries = g_ptr_array_new();
    EACH (const Row, row, rows) {
        if (!row_is_construct(row))
            continue;
        const char *colon = strrchr(row->kernel, ':');
        int file_length = (int)(colon ? (size_t)(colon - row->kernel) : strlen(row->kernel));
        add(entries, NEW(Entry, row, text("%.*s", file_length, row->kernel),
                         colon ? strtol(colon + 1, NULL, 10) : 0,
                         .variables = split(row->identity->variables, " ")));
    }
    g_ptr_array_sort(entries, compare_source_order);
    return entries;
}

static bool has_functions(const GPtrArray *entries) {
    EACH (const Entry, entry, entries)
        if (*entry->row->identity->function)
            return true;
    return false;
}

/* A file that the other run lacks may have been renamed, so its name is left out of the scope. */
static void assign_scopes(GPtrArray *entries, const GPtrArray *other_entries) {
    bool uses_functions = has_functions(entries) && has_functions(other_entries);
    EACH (Entry, entry, entries) {
        bool keeps_file = !entry->line;
        EACH (const Entry, other, other_entries)
            keeps_file |= other->file == entry->file;
        entry->scope = text("%d\n%s\n%s", entry->row->identity->kind, keeps_file ? entry->file : "",
                            uses_functions ? entry->row->identity->function : "");
    }
}

static ConstructMatch *start_match(Matcher *matcher) {
    ConstructMatch *match = NEW(ConstructMatch, g_ptr_array_new(), g_ptr_array_new());
    add(matcher->matches, match);
    return match;
}

static void add_to_match(ConstructMatch *match, SideIndex side, Entry *entry) {
    entry->match = match;
    add(side == SIDE_OLD ? match->old_rows : match->new_rows, entry->row);
}

static void match_pair(Matcher *matcher, Entry *old, Entry *new) {
    ConstructMatch *match = start_match(matcher);
    add_to_match(match, SIDE_OLD, old);
    add_to_match(match, SIDE_NEW, new);
}

/* Returns how well two constructs correspond; 0 if they do not. It is symmetric. */
typedef double ScoreFunction(const Entry *a, const Entry *b);

/* Returns the unmatched `candidates` that have the highest positive score against `entry`. */
static GPtrArray *list_best_candidates(const Entry *entry, const GPtrArray *candidates,
                                       ScoreFunction *compute_score) {
    GPtrArray *best = g_ptr_array_new();
    double best_score = 0;
    EACH (Entry, candidate, candidates) {
        double score = candidate->match ? 0 : compute_score(entry, candidate);
        if (score > best_score)
            g_ptr_array_set_size(best, 0), best_score = score;
        if (score > 0 && score == best_score)
            add(best, candidate);
    }
    return best;
}

/* Pairs constructs that are each other's best candidates. Ties are resolved in source order, but
 * only if both runs have equally many tied constructs. Returns true if it found a pair. */
static bool match_by_score(Matcher *matcher, ScoreFunction *compute_score) {
    guint previous_count = matcher->matches->len;
    EACH (Entry, old, matcher->entries[SIDE_OLD]) {
        if (old->match)
            continue;
        g_autoptr(GPtrArray) forward =
            list_best_candidates(old, matcher->entries[SIDE_NEW], compute_score);
        if (!forward->len)
            continue;
        g_autoptr(GPtrArray) backward =
            list_best_candidates(forward->pdata[0], matcher->entries[SIDE_OLD], compute_score);
        if (backward->pdata[0] == old && backward->len == forward->len)
            match_pair(matcher, old, forward->pdata[0]);
    }
    return matcher->matches->len > previous_count;
}

static bool is_same_id(const char *a, const char *b) {
    return *a && equal(a, b);
}

/* Returns 2 for the same text, 1 for the same tokens under other directives, and otherwise 0. */
static double score_content(const Entry *a, const Entry *b) {
    const Row *first = a->row, *second = b->row;
    if (first->identity->kind != second->identity->kind)
        return 0;
    if (first->identity->kind == CONSTRUCT_DATA ? is_same_id(first->directive, second->directive)
                                                : is_same_id(first->source_id, second->source_id))
        return 2;
    return is_same_id(first->identity->content_id, second->identity->content_id);
}

static double score_content_in_scope(const Entry *a, const Entry *b) {
    return a->scope == b->scope ? score_content(a, b) : 0;
}

/* Returns true if `other` is a fallback of `guarded`, or if both have a fallback in common. */
static bool falls_back_to(const Entry *guarded, const Entry *other) {
    g_autoptr(GPtrArray) ids = split(guarded->row->identity->fallback_ids, " ");
    EACH (const char, id, ids)
        if (equal(id, other->row->source_id) || equal(id, other->row->identity->content_id) ||
            strstr(other->row->identity->fallback_ids, id))
            return true;
    return false;
}

/* Adds to `linked` each unmatched construct that a fallback or equal content connects with `entry`,
 * transitively. Returns true if one of the connections is a fallback. */
static bool collect_linked(const Matcher *matcher, SideIndex side, const Entry *entry,
                           GHashTable *linked) {
    SideIndex other_side = side == SIDE_OLD ? SIDE_NEW : SIDE_OLD;
    bool has_fallback = false;
    EACH (Entry, other, matcher->entries[other_side]) {
        if (other->match || other->scope != entry->scope)
            continue;
        bool is_fallback = falls_back_to(entry, other) || falls_back_to(other, entry);
        has_fallback |= is_fallback;
        if ((is_fallback || score_content(entry, other) > 0) && g_hash_table_add(linked, other))
            has_fallback |= collect_linked(matcher, other_side, other, linked);
    }
    return has_fallback;
}

static void match_guarded_rewrites(Matcher *matcher) {
    EACH (const Entry, old, matcher->entries[SIDE_OLD]) {
        g_autoptr(GHashTable) linked = g_hash_table_new(NULL, NULL);
        if (old->match || !collect_linked(matcher, SIDE_OLD, old, linked))
            continue;
        ConstructMatch *match = start_match(matcher);
        for (SideIndex side = SIDE_OLD; side < SIDE_COUNT; side++)
            EACH (Entry, entry, matcher->entries[side])
                if (g_hash_table_contains(linked, entry))
                    add_to_match(match, side, entry);
    }
}

static void find_neighbor_matches(GPtrArray *entries) {
    EACH (Entry, entry, entries) {
        entry->previous_match = entry->next_match = NULL;
        entry->is_alone = true;
        EACH (const Entry, other, entries) {
            if (other == entry || other->scope != entry->scope)
                continue;
            entry->is_alone = false;
            if (other->match && other_index < entry_index)
                entry->previous_match = other->match;
            else if (!entry->next_match)
                entry->next_match = other->match;
        }
    }
}

/* Returns the Jaccard index of two sets of names, of which one is not empty. */
static double compute_overlap(const GPtrArray *a, const GPtrArray *b) {
    double common_count = 0;
    EACH (const char, name, a)
        common_count += contains(b, name);
    return common_count / (a->len + b->len - common_count);
}

/* Returns true if two data directives agree up to their first clause's argument. */
static bool is_same_data_directive(const char *a, const char *b) {
    return !strncmp(a, b, MAX(strcspn(a, "("), strcspn(b, "(")));
}

/* Scores constructs whose text differs. They must be at the same position among the matched ones.
 */
static double score_edited(const Entry *a, const Entry *b) {
    const double min_overlap = 0.5;
    const Row *first = a->row, *second = b->row;
    if (a->scope != b->scope ||
        (a->previous_match != b->previous_match && a->next_match != b->next_match))
        return 0;
    if (first->identity->kind == CONSTRUCT_DATA)
        return is_same_data_directive(first->directive, second->directive);
    bool has_same_directive = equal(first->directive, second->directive);
    /* Without a function or a file in common, nothing shows that the programs are related. */
    if (!a->variables->len || !b->variables->len)
        return a->file == b->file ? 1 + has_same_directive : 0;
    double overlap = compute_overlap(a->variables, b->variables);
    if (a->is_alone && b->is_alone && a->file == b->file)
        return 1;
    return overlap >= min_overlap && equal(first->identity->outputs, second->identity->outputs)
               ? overlap
               : 0;
}

GPtrArray *match_constructs(const GPtrArray *old_rows, const GPtrArray *new_rows) {
    g_autoptr(GPtrArray) old_entries = list_entries(old_rows);
    g_autoptr(GPtrArray) new_entries = list_entries(new_rows);
    Matcher matcher = {{old_entries, new_entries}, g_ptr_array_new()};
    assign_scopes(old_entries, new_entries);
    assign_scopes(new_entries, old_entries);
    while (match_by_score(&matcher, score_content_in_scope))
        continue;
    match_guarded_rewrites(&matcher);
    while (match_by_score(&matcher, score_content))
        continue;
    do {
        find_neighbor_matches(old_entries);
        find_neighbor_matches(new_entries);
    } while (match_by_score(&matcher, score_edited));
    return matcher.matches;
}
