#include "source/transform/unroll_and_jam.h"
#include "source/dataflow/parallelism.h"
#include "source/dependence/ranges.h"
#include "source/dependence/updates.h"
#include "source/transform/phases.h"

typedef struct {
    const Target *target;
    const Effects *effects;
    GPtrArray *uniform; /* the variables that are equal in all of a thread's iterations */
    GPtrArray *derived; /* those, the mapped indices, and the variables of formulas */
    bool uses_stack_objects, has_long_loop;
} Jam;

/* What a statement, or the element loop that is being filled, does. */
typedef struct {
    bool loads;
    bool stalls; /* it stores or branches, and the compiler moves no later load above that */
    bool is_visible, is_ordered;
} PhaseTraits;

static PhaseTraits get_statement_traits(const Jam *jam, const Node *statement) {
    const Target *target = jam->target;
    const Effects *own = get_effects(statement);
    PhaseTraits traits = {.stalls = has_branches(statement),
                          .is_visible = own->unknown,
                          .is_ordered = jam->effects->unknown || get_leaves(target->others) ||
                                        jam->uses_stack_objects};
    EACH (const Access, access, own->accesses) {
        const Symbol *variable = access->location.variable;
        bool is_private = has_item(target->private_variables, variable);
        bool is_own = is_private || is_local(jam->effects, variable);
        bool is_memory = !is_own && is_memory_access(jam->effects, access);
        traits.loads |= is_memory && access->reads;
        traits.stalls |= is_memory && access->writes;
        traits.is_visible |= !is_own && access->writes;
        /* SIMD lanes would share a variable that has no element for each iteration. */
        traits.is_ordered |=
            access->atomic ||
            (access->writes &&
             (is_private ? is_only_an_index(target->nest, variable) : !is_own && !is_memory));
    }
    return traits;
}

static bool is_common_loop(const Jam *jam, const Node *statement) {
    const Loop *loop = statement->loop;
    if (!can_jam_loop(statement) || has_escaped(jam->effects, loop->index))
        return false;
    const Node *bounds[] = {loop->start, loop->limit, loop->step};
    for (size_t i = 0; i < G_N_ELEMENTS(bounds); i++)
        if (bounds[i] && (!follows_from_variables(jam->effects, bounds[i], jam->uniform) ||
                          (reads_memory(bounds[i]) &&
                           (jam->effects->unknown || get_leaves(jam->target->others)))))
            return false;
    return loop->declares_index || (has_item(jam->target->private_variables, loop->index) &&
                                    is_only_an_index(jam->target->nest, loop->index));
}

/* A kernel's OBSERVE() is read as (void)0. Its real code would take minutes to compile if a large
 * block repeated it. */
static bool does_nothing(const Node *statement) {
    const Node *cast = statement->kind == NODE_STATEMENT ? get_child(statement, 0) : NULL;
    return cast && cast->kind == NODE_CAST && get_last_child(cast) &&
           get_last_child(cast)->kind == NODE_LITERAL;
}

static const Node *jam_body(Jam *jam, const Node *body);

static const Node *jam_loop(Jam *jam, const Node *statement) {
    jam->has_long_loop |= !count_short_trips(jam->target, statement->loop, NULL);
    add(jam->uniform, statement->loop->index), add(jam->derived, statement->loop->index);
    Node *loop = derive_node(statement);
    g_ptr_array_set_size(loop->directives, 0);
    loop->children->pdata[3] = (void *)jam_body(jam, get_last_child(statement));
    g_ptr_array_remove(jam->uniform, (void *)statement->loop->index);
    g_ptr_array_remove(jam->derived, (void *)statement->loop->index);
    return loop;
}

static const Node *jam_body(Jam *jam, const Node *body) {
    g_autoptr(GPtrArray) statements = list_statements(body);
    Node *block = CREATE_NODE(NODE_BLOCK, NULL), *open = NULL;
    PhaseTraits phase = {0};
    EACH (const Node, statement, statements) {
        int position = (int)block->children->len - (open != NULL); /* ahead of the open phase */
        if (statement->kind == NODE_EMPTY && statement->span.end == statement->span.begin + 1)
            continue;
        if (is_common_loop(jam, statement)) {
            add(block->children, jam_loop(jam, statement));
            open = NULL;
        } else if (accept_formula(jam->effects, statement, jam->uniform)) {
            accept_formula(jam->effects, statement, jam->derived);
            g_ptr_array_insert(block->children, position, (void *)statement);
        } else if (does_nothing(statement) && jam->target->file->unit->codebase->is_kernel) {
            g_ptr_array_insert(block->children, position, (void *)statement);
        } else if (accept_formula(jam->effects, statement, jam->derived)) {
            Node *formula = derive_node(statement);
            formula->is_formula = true;
            g_ptr_array_insert(block->children, position, formula);
        } else {
            PhaseTraits traits = get_statement_traits(jam, statement);
            if (!open || (traits.loads && phase.stalls) ||
                (traits.stalls && phase.loads && !traits.loads) ||
                (traits.is_visible != open->is_visible && jam->has_long_loop)) {
                add(block->children, open = CREATE_NODE(NODE_ELEMENT_LOOP, NULL));
                phase = (PhaseTraits){0};
            }
            add(open->children, statement);
            phase.loads |= traits.loads, phase.stalls |= traits.stalls;
            open->is_visible |= traits.is_visible, open->is_ordered |= traits.is_ordered;
        }
    }
    return block;
}

/* A repeated iteration skips the visible phases, so they must not set its variables. */
static bool is_repeatable(const Target *target, const Node *body) {
    bool has_escaped_local = false;
    EACH_NODE (node, target->nest)
        has_escaped_local |= get_variable(node) && has_escaped(target->effects, node->symbol) &&
                             (is_local(target->effects, node->symbol) ||
                              has_item(target->private_variables, node->symbol));
    EACH_NODE (phase, body)
        if (phase->is_visible)
            EACH_NODE (node, phase)
                if ((node->is_expanded && may_modify_variable(get_effects(phase), node->symbol)) ||
                    has_escaped_local)
                    return false;
    return !get_effects(body)->unknown;
}

/* Returns the nest with a jammed body; or with `is_jammed` false, if a variable prevents that. */
static LoopNest run_jam(const LoopNest *nest, const Step *step) {
    LoopNest result = *nest;
    const Launch *launch = &nest->launch;
    const Node *body = get_launch_body(nest);
    g_autoptr(GPtrArray) uniform = g_ptr_array_new();
    g_autoptr(GPtrArray) derived = g_ptr_array_new();
    g_autoptr(GPtrArray) outer_variables = g_ptr_array_new();
    Jam jam = {nest->target, get_effects(get_nest_loop(nest, 0)), uniform, derived,
               uses_stack_objects(nest->target->effects, nest->target->private_variables)};
    EACH (const Loop, loop, launch->loops) {
        add(derived, loop->index);
        const ThreadAxis *axis = loop == launch->rows.loop      ? &launch->rows
                                 : loop == launch->columns.loop ? &launch->columns
                                                                : NULL;
        if (!axis || (axis->iteration_count == 1 && !step->jam.is_team_wide))
            add(uniform, loop->index);
    }
    EACH (const Symbol, variable, nest->target->private_variables)
        if (!has_item(derived, variable) && !is_only_an_index(body, variable))
            add(outer_variables, variable);
    const Node *jammed = expand_variables(nest, jam_body(&jam, body), outer_variables);
    if (!jammed)
        return result;
    set_launch_body(&result, jammed);
    result.launch.is_jammed = true, result.launch.has_long_loop = jam.has_long_loop;
    result.launch.is_repeatable = is_repeatable(nest->target, jammed);
    g_autoptr(GPtrArray) indices = g_ptr_array_new();
    EACH (const Node, phase, jammed->children)
        if (phase->loop)
            add_unique(indices, phase->loop->index->name);
    note_change(&result, indices->len ? text("a thread's iterations share one loop over %s",
                                             join(indices, " or "))
                                      : "a thread's loads come before its stores");
    return result;
}

Preconditions validate_unroll_and_jam(const LoopNest *nest, const Step *step) {
    const Target *target = nest->target;
    const Node *body = get_launch_body(nest);
    Preconditions result = check_phases(target, body);
    g_autoptr(GPtrArray) variables = list_modified_outer_variables(body);
    /* A thread's iterations share its copy of a reduction variable, so no other iteration may come
     * between a read of it and the write that follows. */
    EACH_NODE (node, body)
        if (get_variable(node) &&
            find_listing_clause_in(target->chain, CLAUSE_REDUCTION, node->symbol))
            add_unique(variables, node->symbol);
    EACH (const Symbol, variable, variables)
        if (find_listing_clause(get_outer_directive(nest), CLAUSE_REDUCTION, variable) &&
            !match_reduction(body, variable))
            return refuse_because(REFUSAL_DEPENDENCE, "%s is not updated by single statements",
                                  variable->name);
    if (!result.refusal && !run_jam(nest, step).launch.is_jammed)
        return refuse_because(REFUSAL_UNSUPPORTED,
                              "one of its variables cannot have an element for each iteration");
    return result;
}

void apply_unroll_and_jam(LoopNest *nest, const Step *step) {
    *nest = run_jam(nest, step);
}
