/* What a statement reads, writes and calls. */
#ifndef EFFECTS_H
#define EFFECTS_H

#include "source/ir/target.h"

/* A memory location. With neither `variable` nor `base`, it can be anywhere. */
typedef struct {
    const Symbol *variable; /* the variable in whose own storage it lies; or null */
    const Node *base;       /* the name of that variable, or else the pointer that leads to it */
    /* A polynomial for each dimension, with a member as a constant; null if they are unknown. */
    GPtrArray *subscripts;
    GPtrArray *wrapping; /* the polynomials in them that are computed modulo 2^32; may be null */
    bool is_referent;    /* `base` is a reference, and the location lies in what it names */
    bool is_unbounded;   /* it lies in a flexible array member, beyond its structure */
    bool ends_in_union;  /* members after the last subscript share storage */
} Location;

typedef struct {
    const Node *node; /* the lvalue, or the call that accesses it */
    Location location;
    Type type;
    bool reads, writes;
    bool is_conditional;     /* it lies under a condition, or in a loop that is not canonical */
    const Directive *atomic; /* that governs it; or null */
    const Node *assignment;  /* that writes it; or null */
    const GPtrArray *loops;  /* the canonical NODE_FORs around it, outermost first */
} Access;

struct Effects {
    const Node *root;
    GPtrArray *accesses;     /* in the order of evaluation */
    GHashTable *locals;      /* the set of automatic variables that it declares */
    GHashTable *assigned;    /* the variables that it assigns, as a whole or in part */
    GHashTable *escaped;     /* the variables whose addresses it lets escape */
    GHashTable *definitions; /* for a local variable, the initializer that it always equals */
    GPtrArray *callees;      /* the definitions of the functions that it calls, transitively */
    const Node *unknown;     /* the first construct whose effects are not known; or null */
};

/* The result is cached. */
const Effects *get_effects(const Node *root);

bool is_local(const Effects *effects, const Symbol *variable);
bool has_escaped(const Effects *effects, const Symbol *variable);
bool may_modify_variable(const Effects *effects, const Symbol *variable);

/* Returns whether the access is to memory, and not to a scalar variable or a local variable. */
bool is_memory_access(const Effects *effects, const Access *access);

/* Returns whether the code, or a function that it calls, has an array, a structure or an escaped
 * variable among its locals or in `private_variables`. Clang 19 lets SIMD lanes share such objects.
 */
bool uses_stack_objects(const Effects *effects, const GPtrArray *private_variables);

/* Returns whether evaluating `expression` changes nothing. */
bool is_pure(const Node *expression);

/* Returns whether `expression` reads memory other than variables that it names. */
bool reads_memory(const Node *expression);

/* Returns whether every variable in `expression` keeps its value throughout `effects->root`. */
bool is_invariant(const Effects *effects, const Node *expression);

/* Returns whether `expression` uses `variable`, directly or through local definitions. */
bool depends_on(const Effects *effects, const Node *expression, const Symbol *variable);

#endif
