#include "plan/search_space.h"
#include "toolchain/unit.h"

static int axis_named(Space *space, GPtrArray *names, const char *name) {
    guint axis;
    if (g_ptr_array_find(names, name, &axis))
        return (int)axis;
    if (space->axes == MOST_AXES)
        die("a search has at most %d axes, with those of DEFINE", MOST_AXES);
    add(names, name);
    space->choices[space->axes] = g_ptr_array_new();
    if (space->axes)
        add(space->choices[space->axes], NULL);
    return space->axes++;
}

Space space_new(const Toolchain *toolchain, RewriteKind kind, Nest nest, const char *prefix) {
    static const char *const tables[] = {[REWRITE_DIRECTIVES] = "variants/search.txt",
                                         [REWRITE_SHORT] = "variants/interchanges.txt",
                                         [REWRITE_LAUNCH] = "variants/shapes.txt"};
    const char *path = tables[kind];
    Space space = {kind, kind == REWRITE_DIRECTIVES ? prefix : text("%sreshaped-", prefix)};
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    EACH (const Line, line, table_read(path)) {
        if (!line->tags->len || (equal(line->name, "stage") && space.stages == MOST_STAGES))
            die("%s: '%s' needs a tag, or is a stage too many", path, line->name);
        if (equal(line->name, "stage")) {
            EACH (const char, name, line->tags)
                space.stage[space.stages] |= 1U << axis_named(&space, names, name);
            space.stages++;
            continue;
        }
        int axis = axis_named(&space, names, line->tags->pdata[0]);
        if (line_suits_nest(line, nest) && line_suits_device(line, toolchain))
            add(space.choices[axis], line);
    }
    return space;
}

void space_add_macros(Space *space, const GPtrArray *macros) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    unsigned axes = 0;
    EACH (const Macro, macro, macros) {
        int axis = axis_named(space, names, macro->name);
        axes |= 1U << axis;
        /* The first value is the kernel's own. */
        EACH (const char, value, macro->values)
            if (value_index)
                add(space->choices[axis],
                    NEW(Line, text("%s=%s", macro->name, value), g_ptr_array_new(),
                        split(text("%s=%s", macro->name, value), ";")));
    }
    if (axes)
        space->stage[space->stages++] = axes;
}

static const Line *choice_at(const Space *space, Point point, int axis) {
    return space->choices[axis]->pdata[point.on[axis]];
}

static bool rules_out(const char *tag, const char *construct) {
    bool with = g_str_has_prefix(tag, "with-");
    return (with || g_str_has_prefix(tag, "without-")) &&
           g_str_has_prefix(construct, strchr(tag, '-') + 1) != with;
}

static bool is_valid(const Space *space, Point point) {
    const char *construct = choice_at(space, point, 0)->name;
    for (int axis = 1; axis < space->axes; axis++) {
        const Line *line = choice_at(space, point, axis);
        if (line)
            EACH (const char, tag, line->tags)
                if (rules_out(tag, construct))
                    return false;
    }
    return true;
}

static void add_points(GArray *points, const Space *space, Point point, unsigned axes, int axis) {
    if (axis == space->axes) {
        if (is_valid(space, point))
            g_array_append_val(points, point);
    } else if (axes >> axis & 1) {
        for (point.on[axis] = 0; point.on[axis] < (int)space->choices[axis]->len; point.on[axis]++)
            add_points(points, space, point, axes, axis + 1);
    } else {
        add_points(points, space, point, axes, axis + 1);
    }
}

GArray *space_around(const Space *space, Point point, unsigned axes) {
    GArray *points = g_array_new(false, false, sizeof(Point));
    add_points(points, space, point, axes, 0);
    return points;
}

static void join_switch(GPtrArray *switches, const char *more) {
    size_t length = strcspn(more, "=") + 1;
    EACH (const char, entry, switches)
        if (!strncmp(entry, more, length)) {
            switches->pdata[entry_index] = (void *)text("%s %s", entry, more + length);
            return;
        }
    add(switches, more);
}

Candidate *space_candidate(const Space *space, Point point) {
    GPtrArray *switches = g_ptr_array_new();
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    for (int axis = 0; axis < space->axes; axis++) {
        const Line *line = choice_at(space, point, axis);
        if (!line)
            continue;
        add(words, line->name);
        EACH (const char, entry, line->switches)
            join_switch(switches, entry);
    }
    bool is_directive = space->kind == REWRITE_DIRECTIVES;
    return NEW(Candidate, text("%s%s", space->prefix, join(words, "-")),
               is_directive ? TIER_DIRECTIVE : TIER_RESHAPED,
               space_complexity(point) || !is_directive ? ROLE_NONE : ROLE_PLAIN, switches,
               .region = space->region, .kind = space->kind);
}

bool space_same_mapping(const Space *space, Point a, Point b) {
    const GPtrArray *first = space_candidate(space, a)->switches;
    const GPtrArray *second = space_candidate(space, b)->switches;
    return equal(unit_switch(first, "COLLAPSE"), unit_switch(second, "COLLAPSE")) &&
           !unit_switch(first, "INNER_DIRECTIVE") == !unit_switch(second, "INNER_DIRECTIVE");
}

int space_complexity(Point point) {
    int count = 0;
    for (int axis = 0; axis < MOST_AXES; axis++)
        count += point.on[axis] != 0;
    return count;
}
