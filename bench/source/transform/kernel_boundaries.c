#include "source/transform/kernel_boundaries.h"
#include "source/dependence/effects.h"

/* Each kernel repeats the directive, so no clause may act once for the whole region. */
static bool can_repeat_directive(const Target *target) {
    const Directive *directive = get_first_directive(target);
    int repeatable = CLAUSE_MAP | CLAUSE_IS_DEVICE_PTR | CLAUSE_PRIVATE | CLAUSE_FIRSTPRIVATE |
                     CLAUSE_SHARED | CLAUSE_DEFAULT | CLAUSES_TUNING;
    EACH (const Clause, clause, directive->clauses)
        if (!(clause->kind & repeatable) ||
            (clause->kind == CLAUSE_MAP && (clause->has_modifier || !clause->is_pure)))
            return false;
    return target->chain->len == 1 && !directive->macros->len && target->statement == target->nest;
}

/* A kernel passes its results on only through arrays. A structure's mapper would transfer it again
 * at each launch. */
static bool has_distributable_effects(const Target *target) {
    EACH (const Access, access, target->effects->accesses) {
        const Symbol *variable = access->location.variable;
        if (access->atomic)
            return false;
        if (!access->writes || is_local(target->effects, variable) ||
            has_item(target->private_variables, variable))
            continue;
        if (!is_memory_access(target->effects, access) || !is_scalar_type(access->type) ||
            access->node->kind == NODE_CALL ||
            (variable && find_listing_clause_in(target->chain, CLAUSES_PRIVATIZING, variable)))
            return false;
        EACH_NODE (node, access->node)
            if (node->kind == NODE_MEMBER)
                return false;
    }
    return !target->effects->unknown;
}

bool can_span_kernels(const Target *target) {
    return can_repeat_directive(target) && has_distributable_effects(target);
}
