/* An OpenMP directive with parsed clauses, or another pragma. */
#ifndef DIRECTIVE_H
#define DIRECTIVE_H

#include "source/ir/node.h"

/* The leaf constructs, in the order in which a combined directive names them. */
typedef enum {
    LEAF_TARGET = 1 << 0,
    LEAF_TEAMS = 1 << 1,
    LEAF_DISTRIBUTE = 1 << 2,
    LEAF_PARALLEL = 1 << 3,
    LEAF_FOR = 1 << 4,
    LEAF_LOOP = 1 << 5,
    LEAF_SIMD = 1 << 6,
    LEAF_ATOMIC = 1 << 7,
    LEAVES_WORKSHARING = LEAF_DISTRIBUTE | LEAF_FOR | LEAF_LOOP,
    LEAVES_COMBINED = LEAF_TARGET | LEAF_TEAMS | LEAF_DISTRIBUTE | LEAF_PARALLEL | LEAF_FOR,
} Leaf;

enum { LEAF_COUNT = 8 };
extern const char *const leaf_names[LEAF_COUNT];

typedef enum {
    DIRECTIVE_CONSTRUCT, /* consists of the leaves above */
    DIRECTIVE_HINT,      /* asks for unrolling or vectorization, and does not affect results */
    DIRECTIVE_DATA,      /* target data, target enter data, target exit data, target update */
    DIRECTIVE_DECLARE_TARGET,
    DIRECTIVE_END_DECLARE_TARGET,
    DIRECTIVE_OTHER,
} DirectiveKind;

/* Each kind is a bit, so that a set of kinds is a mask. */
typedef enum {
    CLAUSE_UNKNOWN = 1 << 0,
    CLAUSE_MAP = 1 << 1,
    CLAUSE_DEFAULTMAP = 1 << 2,
    CLAUSE_IS_DEVICE_PTR = 1 << 3,
    CLAUSE_HAS_DEVICE_ADDR = 1 << 4,
    CLAUSE_DEVICE = 1 << 5,
    CLAUSE_DEPEND = 1 << 6,
    CLAUSE_NOWAIT = 1 << 7,
    CLAUSE_IF = 1 << 8,
    CLAUSE_PRIVATE = 1 << 9,
    CLAUSE_FIRSTPRIVATE = 1 << 10,
    CLAUSE_LASTPRIVATE = 1 << 11,
    CLAUSE_SHARED = 1 << 12,
    CLAUSE_DEFAULT = 1 << 13,
    CLAUSE_REDUCTION = 1 << 14,
    CLAUSE_COLLAPSE = 1 << 15,
    CLAUSE_NUM_TEAMS = 1 << 16,
    CLAUSE_THREAD_LIMIT = 1 << 17,
    CLAUSE_NUM_THREADS = 1 << 18,
    CLAUSE_SCHEDULE = 1 << 19,
    CLAUSE_HINT = 1 << 20,   /* any other clause that affects only performance */
    CLAUSE_UPDATE = 1 << 21, /* or `relaxed`, on an atomic construct */

    /* These choose how iterations are distributed, and a new schedule replaces them. */
    CLAUSES_TUNING = CLAUSE_COLLAPSE | CLAUSE_NUM_TEAMS | CLAUSE_THREAD_LIMIT | CLAUSE_NUM_THREADS |
                     CLAUSE_SCHEDULE | CLAUSE_HINT,
    CLAUSES_PRIVATIZING = CLAUSE_PRIVATE | CLAUSE_FIRSTPRIVATE | CLAUSE_LASTPRIVATE,
} ClauseKind;

/* An item in a clause's list. */
typedef struct {
    const char *name;     /* of its base variable */
    const Symbol *symbol; /* null if the directive's statement does not use the variable */
    bool is_section;      /* it has a subscript or a member */
    const char *text;
} ListItem;

/* The invocation of a macro that expands to clauses. */
typedef struct {
    const char *name, *text;
    GPtrArray *alternatives; /* the clauses that its definitions in other builds expand to */
    bool is_portable;        /* in every build, all of its clauses apply to `target` alone */
    Span span;               /* empty unless it is written out in its directive's source */
} ClauseMacro;

typedef struct {
    ClauseKind kind;
    int leaves; /* the constructs of its directive that it applies to */
    const char *text;
    const char *argument;  /* the expression of `if` or of a count; the list of a list clause */
    bool has_modifier;     /* `if` names a construct, or another clause has a modifier */
    bool copies_to_device; /* a `map` of type `to` or `tofrom` */
    bool copies_to_host;   /* a `map` of type `from` or `tofrom` */
    bool deletes;          /* a `map` of type `delete` */
    bool is_pure;          /* `argument` has no call and no assignment */
    Operator reduction;    /* OPERATOR_NONE for a user-defined reduction */
    gint64 count;          /* the value of `argument` if it is an integer literal; else 0 */
    GPtrArray *items;
    Span span;                /* empty unless it is written out in its directive's source */
    const ClauseMacro *macro; /* that produced it; or null */
} Clause;

typedef struct Directive Directive;
struct Directive {
    DirectiveKind kind;
    int leaves;
    GPtrArray *clauses;
    GPtrArray *macros;       /* of ClauseMacro, also those that expand to nothing */
    const Directive *origin; /* the source directive that this one is or replaces; or null */

    const char *text; /* what follows `omp`; null for a directive that a transformation built */
    const SourceFile *file;
    Span span, leaf_span;
    const Node *statement;  /* in the source; null if it precedes none */
    const char *macro_name; /* of the macro or the _Pragma operator that produced it; or null */
    GPtrArray *identifiers; /* each occurrence of a name, with all macros expanded; may be null */
    GPtrArray *expanded_macros; /* the names of the macros that its parse depends on */
    bool opens_data_region;     /* it is `target enter data` */
    bool is_standalone;         /* a data directive that opens no region */
    bool is_embedded;           /* its macro also produces code or another directive */
    bool is_foreign;            /* it is not OpenMP, and `text` follows `pragma` */
    bool is_repeated;           /* its file is included twice, so it precedes several statements */
};

/* Returns the first clause with one of `kinds`; or null. */
const Clause *find_clause(const Directive *directive, int kinds);

/* Returns the first clause with one of `kinds` that lists `variable`; or null. */
const Clause *find_listing_clause(const Directive *directive, int kinds, const Symbol *variable);

/* The same by name, which also finds a variable that the directive's statement does not use. */
const Clause *find_clause_by_name(const Directive *directive, int kinds, const char *name);

/* These search an array of directives. */
const Clause *find_clause_in(const GPtrArray *directives, int kinds);
const Clause *find_listing_clause_in(const GPtrArray *directives, int kinds,
                                     const Symbol *variable);
int get_leaves(const GPtrArray *directives);

int get_collapse_depth(const Directive *directive);
int get_directive_line(const Directive *directive);

Directive *create_directive(int leaves, const Directive *origin);
Clause *create_clause(ClauseKind kind, const char *spelling);

/* Returns a clause that lists `variables`, such as private(i, j). `opening` is "private(". */
Clause *create_list_clause(ClauseKind kind, const char *opening, const GPtrArray *variables);

/* Returns the operator as C or a reduction clause spells it. */
const char *get_operator_spelling(Operator operation);

/* Returns the names of the leaves, separated by spaces. */
const char *spell_leaves(int leaves);

#endif
