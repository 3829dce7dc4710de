#include "source/codegen/data_directives.h"
#include "source/codegen/guards.h"
#include "source/codegen/headers.h"
#include "source/codegen/statement_edits.h"
#include "source/codegen/value_printer.h"

#include "base/format.h"

/* The placements that share a range and an anchor, and so their directives. */
typedef struct {
    GPtrArray *placements;
    const Placement *first;
    LoopNest position; /* has the range as its target, and the placements' preconditions */
    GPtrArray *insertions;
    GHashTable *copies; /* for a pointer that the directives cannot name, the Symbol of its copy */
    GPtrArray *tests;
    bool compares_addresses;
} Group;

static HostStatement get_range_statement(const Placement *placement, guint index) {
    return (HostStatement){placement->function, placement->block,
                           get_child(placement->block, index)};
}

static void insert(const Group *group, HostStatement position, Slot slot, const char *lines) {
    g_autoptr(GPtrArray) pins =
        list_pin_tests(&group->position, group->position.target->span.begin);
    insert_lines(group->insertions, position, slot, (InsertedLines){lines, join(pins, " && ")});
}

static const char *reserve_function_name(const Group *group, GPtrArray *names, const char *base) {
    Target function = *group->position.target;
    function.span = function.function->span;
    LoopNest scope = {g_memdup2(&function, sizeof function), .names = names};
    const char *name = reserve_name(&scope, base);
    add(names, name);
    return name;
}

static const char *get_pointer_name(const HostValue *pointer) {
    return pointer->variable                ? pointer->variable->name
           : equal(pointer->name, "data()") ? get_pointer_name(pointer->left)
           : pointer->kind == VALUE_MEMBER  ? pointer->name
                                            : get_pointer_name(pointer->left);
}

/* Returns the section as the group's directives name it. */
static Section get_placed_section(const Group *group, const Placement *placement, guint index) {
    Section section = g_array_index(placement->sections, Section, index);
    const Symbol *copy = g_hash_table_lookup(group->copies, section.pointer);
    section.pointer = copy ? create_variable_value(copy) : section.pointer;
    return section;
}

static bool has_whole_access(const Placement *placement) {
    EACH (const HostAccess, access, placement->accesses)
        if (!access->section.pointer)
            return true;
    return false;
}

/* Returns the test that the anchor's loop has an iteration, "" if it is in none, or null if the
 * host cannot tell before the range. */
static const char *print_anchor_test(const Placement *placement) {
    const Node *statement = get_child(placement->block, placement->first);
    if (statement == placement->anchor.statement)
        return "";
    const Loop *loop = statement->loop;
    const Node *body = loop ? get_last_child(statement) : NULL;
    if (!loop || placement->is_anchor_conditional ||
        (body != placement->anchor.statement && body != placement->anchor.parent) ||
        statement->directives->len ||
        !equal(loop->start->type.spelling, loop->index->type.spelling))
        return NULL;
    const HostValue *start = convert_to_value(loop->start), *limit = convert_to_value(loop->limit);
    return start && limit ? text("%s %s%s %s", print_value(start), loop->is_descending ? ">" : "<",
                                 loop->is_inclusive ? "=" : "", print_value(limit))
                          : NULL;
}

static const char *print_maps(const Group *group, bool enters, bool exits) {
    const char *maps = "";
    for (int type = 3; type >= 0; type--) {
        g_autoptr(GPtrArray) sections = g_ptr_array_new();
        EACH (const Placement, placement, group->placements)
            for (guint i = 0; i < placement->sections->len; i++)
                if (type ==
                    (enters && placement->needs_input) + 2 * (exits && placement->needs_output))
                    add(sections, print_section(get_placed_section(group, placement, i)));
        if (sections->len)
            maps = text("%s map(%s : %s)", maps,
                        LIST(enters ? "alloc" : "release", "to", "from", "tofrom")[type],
                        join(sections, ", "));
    }
    return maps;
}

static void add_tests(Group *group, double max_bytes) {
    g_autoptr(GPtrArray) sizes = g_ptr_array_new();
    EACH (const Placement, placement, group->placements)
        for (guint i = 0; i < placement->sections->len; i++) {
            Section section = g_array_index(placement->sections, Section, i);
            for (guint j = i + 1; j < placement->sections->len + placement->neighbours->len; j++) {
                Section other = get_guarded_section(placement, j);
                if (!has_item(group->tests, print_disjoint_sections(other, section)))
                    add_unique(group->tests, print_disjoint_sections(section, other));
                group->compares_addresses = true;
            }
            if (placement->raises_peak_memory)
                add(sizes, print_section_bytes(section));
        }
    if (sizes->len)
        add(group->tests, text("%s < %.2g", join(sizes, " + "), max_bytes));
}

/* Mapping a member would also map its structure, and a swap moves an array to another name. Returns
 * the statements that copy such pointers. */
static const char *declare_pointer_copies(Group *group, GPtrArray *names, bool is_structured,
                                          bool is_deferred) {
    const char *assignments = "";
    EACH (const Placement, placement, group->placements)
        for (guint i = 0; i < placement->sections->len; i++) {
            const HostValue *pointer = g_array_index(placement->sections, Section, i).pointer;
            if (pointer->variable && pointer->variable->kind == SYMBOL_VARIABLE &&
                (!placement->is_swapped || (is_structured && !has_whole_access(placement))))
                continue;
            const char *source = print_value(pointer),
                       *name = reserve_function_name(group, names,
                                                     text("%s_mapped", get_pointer_name(pointer)));
            g_hash_table_insert(group->copies, (void *)pointer,
                                NEW(Symbol, SYMBOL_VARIABLE, .name = name));
            insert(group, get_range_statement(placement, placement->first), SLOT_DECLARATION,
                   text(pointer->kind == VALUE_CAST ? "__typeof__(%s) %s = %s;"
                                                    : "__typeof__(&%s[0]) %s = %s;",
                        source, name, is_deferred ? "0" : source));
            assignments = text("%s    %s = %s;\n", assignments, name, source);
        }
    return assignments;
}

static void insert_updates(const Group *group, const Placement *placement) {
    EACH (const HostAccess, access, placement->accesses) {
        g_autoptr(GPtrArray) sections = g_ptr_array_new();
        for (guint i = 0; i < (access->section.pointer ? 1 : placement->sections->len); i++)
            add(sections,
                print_section(access->section.pointer ? access->section
                                                      : get_placed_section(group, placement, i)));
        const char *list = join(sections, ", ");
        if (access->reads && placement->is_written)
            insert(group, access->position, SLOT_FETCH,
                   text("#pragma omp target update from(%s)", list));
        if (access->writes)
            insert(group, access->position, SLOT_SEND,
                   text("#pragma omp target update to(%s)", list));
    }
}

static bool has_anchor_only_operands(const Group *group) {
    EACH (const Placement, placement, group->placements)
        for (guint i = 0; i < placement->sections->len + placement->neighbours->len; i++) {
            Section section = get_guarded_section(placement, i);
            if (may_trap(section.pointer) || may_trap(section.lower) || may_trap(section.length))
                return true;
        }
    return false;
}

static void write_group(Group *group, GPtrArray *names, double max_bytes) {
    const Placement *first = group->first;
    HostStatement start = get_range_statement(first, first->first);
    const char *anchor_test = print_anchor_test(first);
    /* Before the anchor, a pointer may still be null and a divisor zero. */
    bool is_deferred = !anchor_test || (*anchor_test && has_anchor_only_operands(group)),
         is_structured = !is_deferred && first->first == first->last && !first->exits->len &&
                         start.statement->kind != NODE_DECLARATION &&
                         !(get_leaves(start.statement->directives) & LEAF_TARGET);
    if (!is_deferred && *anchor_test)
        add(group->tests, anchor_test);
    add_tests(group, max_bytes);
    if (group->position.preconditions.assumptions)
        insert(group, start, SLOT_DECLARATION,
               text("/* %s */", replace(describe_assumption_comment(&group->position.preconditions),
                                        "*/", "* /")));
    const char *assignments = declare_pointer_copies(group, names, is_structured, is_deferred),
               *condition = join(group->tests, is_structured ? " && \\\n       " : " &&\n    "),
               *flag = NULL;
    if (is_structured) {
        insert(group, start, SLOT_CONSTRUCT,
               text("#pragma omp target data%s%s", print_maps(group, true, true),
                    *condition ? text(" \\\n    if(%s)", condition) : ""));
    } else if (is_deferred || *condition) {
        flag = reserve_function_name(group, names, "is_mapped");
        insert(group, start, SLOT_DECLARATION,
               is_deferred ? text("int %s = 0;", flag)
                           : text("const int %s = %s;", flag, condition));
    }
    const char *entry = text("#pragma omp target enter data%s", print_maps(group, true, false)),
               *clause = flag ? text(" if(%s)", flag) : "",
               *exit =
                   text("#pragma omp target exit data%s%s", print_maps(group, false, true), clause);
    if (is_deferred)
        insert(group, first->anchor, SLOT_ENTRY,
               text("if (!%s%s%s) {\n%s    %s = 1;\n%s\n}", flag, *condition ? " &&\n    " : "",
                    condition, assignments, flag, entry));
    else if (!is_structured)
        insert(group, start, SLOT_ENTRY, text("%s%s", entry, clause));
    if (!is_structured)
        insert(group, get_range_statement(first, first->last), SLOT_EXIT, exit);
    EACH (const HostStatement, jump, first->exits)
        insert(group, *jump, SLOT_EXIT_BEFORE, exit);
    EACH (const Placement, placement, group->placements)
        insert_updates(group, placement);
}

static Group *find_group(GPtrArray *groups, const Placement *placement, GPtrArray *insertions) {
    EACH (Group, group, groups)
        if (group->first->block == placement->block && group->first->first == placement->first &&
            group->first->last == placement->last &&
            group->first->anchor.statement == placement->anchor.statement)
            return group;
    Span span = {get_child(placement->block, placement->first)->span.begin,
                 get_child(placement->block, placement->last)->span.end};
    const Target *range =
        NEW(Target, placement->function->file, .span = span, .function = placement->function);
    add(groups, NEW(Group, g_ptr_array_new(), placement, {range}, insertions,
                    g_hash_table_new(NULL, NULL), g_ptr_array_new()));
    return groups->pdata[groups->len - 1];
}

void add_placement_edits(const GPtrArray *placements, double max_bytes, GHashTable *edits) {
    g_autoptr(GPtrArray) groups = g_ptr_array_new();
    g_autoptr(GPtrArray) insertions = g_ptr_array_new();
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL); /* new ones, by function */
    EACH (const Placement, placement, placements) {
        if (!g_hash_table_contains(names, placement->function))
            g_hash_table_insert(names, (void *)placement->function, g_ptr_array_new());
        Group *group = find_group(groups, placement, insertions);
        add(group->placements, placement);
        require_all(&group->position.preconditions, placement->preconditions);
    }
    EACH (Group, group, groups) {
        write_group(group, g_hash_table_lookup(names, group->first->function),
                    max_bytes / groups->len);
        if (group->compares_addresses)
            add_header(get_file_edits(edits, group->position.target->file), group->position.target,
                       "<stdint.h>", "#include <stdint.h>\n");
    }
    add_insertion_edits(insertions, edits);
}

const char *describe_placement(const Placement *placement) {
    const SourceFile *file = placement->function->file;
    g_autoptr(GPtrArray) sections = g_ptr_array_new();
    for (guint i = 0; i < placement->sections->len; i++)
        add(sections, print_section(g_array_index(placement->sections, Section, i)));
    g_autoptr(GPtrArray) statements = g_ptr_array_new();
    EACH (const HostAccess, access, placement->accesses)
        if (access->writes || placement->is_written)
            add_unique(statements, access->position.statement);
    return valid_text(text(
        "%s stay%s on the device in lines %d to %d of %s%s", join(sections, " and "),
        sections->len > 1 ? "" : "s", get_node_line(get_child(placement->block, placement->first)),
        file_get_line(file, get_child(placement->block, placement->last)->span.end - 1), file->name,
        statements->len
            ? text(", with updates for %s", format_plural(statements->len, "host statement"))
            : ""));
}
