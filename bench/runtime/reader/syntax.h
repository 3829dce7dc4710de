/* The reader's description of a translation unit: lines of tab-separated cells.
 *
 *   flag       TEXT                      a compiler flag
 *   error      MESSAGE                   a parse error
 *   file       INCLUDER OFFSET IN_PROJECT PATH
 *   skipped    FILE BEGIN END            text that a conditional excludes
 *   expansion  FILE BEGIN END            a macro invocation
 *   symbol     KIND FLAGS FILE BEGIN END NAME_OFFSET VALUE TYPE NAME USR
 *   node       DEPTH KIND FLAGS FILE BEGIN END SYMBOL OPERATOR VALUE TYPE MACRO
 *
 * Files and symbols are numbered from 1 in the order of their lines, and 0 means none. System
 * headers have no number. BEGIN and END are byte offsets. TYPE is four cells: CLASS, SIZE,
 * IS_UNSIGNED and SPELLING. MACRO names the macro in whose definition a literal is spelled. */
#ifndef OB_SYNTAX_H
#define OB_SYNTAX_H

enum ob_node_kind {
    NODE_OPAQUE, /* a construct that the IR does not model */
    NODE_FUNCTION,
    NODE_VARIABLE, /* its initializer, if it has one, is its last child */
    NODE_DECLARATION,
    NODE_BLOCK,
    NODE_FOR,
    NODE_WHILE, /* or a do loop, or a range-based for loop */
    NODE_IF,
    NODE_SWITCH,
    NODE_CASE,
    NODE_BREAK,
    NODE_CONTINUE,
    NODE_RETURN,
    NODE_LABEL, /* or a goto */
    NODE_EMPTY,
    NODE_LAMBDA,
    NODE_ASSEMBLY,
    NODE_LITERAL,
    NODE_NAME,
    NODE_THIS,
    NODE_MEMBER,
    NODE_SUBSCRIPT,
    NODE_CALL, /* its symbol is the callee, and its last VALUE children are the arguments */
    NODE_NEW,
    NODE_BINARY,
    NODE_UNARY,
    NODE_CAST,
    NODE_PARENTHESES,
    NODE_CONDITIONAL,
    NODE_SIZEOF,
    NODE_INITIALIZER_LIST,
    NODE_STATEMENT_EXPRESSION,

    /* The reader prints none of the following kinds. */
    NODE_STATEMENT,    /* an expression and its semicolon */
    NODE_CONSTANT,     /* an integer that has a name, and so may differ in another build */
    NODE_ELEMENT_LOOP, /* runs its children for each iteration that a thread or team owns */
    NODE_SHARED_LOOP,  /* a team's threads share its first child; the others are NODE_PARTIALs */
    NODE_PARTIAL,      /* the partial results of a reduction; as a statement, their combination */
    NODE_TILE_ELEMENT, /* a load from the tile with index VALUE */
    NODE_SLICED_LOOP,  /* a shared loop and an element loop, which take turns on a loop's slices */
    NODE_SUNK_LOOP, /* a jammed loop, its element loop with packed loads, and the packing stores */
    NODE_BUFFER_ELEMENT, /* of the buffer with index VALUE: at its child, or at the current slot */
};

/* A compound assignment has the operator of its operation, and the flag NODE_ASSIGNS. */
enum ob_operator {
    OPERATOR_NONE,
    OPERATOR_ADD,
    OPERATOR_SUBTRACT,
    OPERATOR_MULTIPLY,
    OPERATOR_DIVIDE,
    OPERATOR_REMAINDER,
    OPERATOR_SHIFT_LEFT,
    OPERATOR_SHIFT_RIGHT,
    OPERATOR_BIT_AND,
    OPERATOR_BIT_OR,
    OPERATOR_BIT_XOR,
    OPERATOR_AND,
    OPERATOR_OR,
    OPERATOR_LESS,
    OPERATOR_LESS_EQUAL,
    OPERATOR_GREATER,
    OPERATOR_GREATER_EQUAL,
    OPERATOR_EQUAL,
    OPERATOR_NOT_EQUAL,
    OPERATOR_COMMA,
    OPERATOR_ASSIGN,
    OPERATOR_INCREMENT,
    OPERATOR_DECREMENT,
    OPERATOR_ADDRESS,
    OPERATOR_DEREFERENCE,
    OPERATOR_PLUS,
    OPERATOR_NEGATE,
    OPERATOR_NOT,
    OPERATOR_COMPLEMENT,
    OPERATOR_EXTENSION,
    OPERATOR_MINIMUM, /* only in a reduction */
    OPERATOR_MAXIMUM,
};

enum ob_node_flag {
    NODE_HAS_VALUE = 1 << 0,
    NODE_ASSIGNS = 1 << 1,
    NODE_BEGINS_IN_MACRO = 1 << 2, /* its first token is spelled in a macro definition */
    NODE_ENDS_IN_MACRO = 1 << 3,
    NODE_IS_INITIALIZED = 1 << 4,
    NODE_IS_INSTANCE = 1 << 5, /* a function that is described only because it is called */
    NODE_IS_VOLATILE = 1 << 6,
    NODE_MAY_DESTRUCT = 1 << 7, /* its type is a class that is not plain old data */
};

enum ob_type_class { TYPE_OTHER, TYPE_INTEGER, TYPE_REAL, TYPE_POINTER, TYPE_ARRAY, TYPE_VOID };

enum ob_symbol_kind {
    SYMBOL_OTHER,
    SYMBOL_VARIABLE,
    SYMBOL_FIELD,
    SYMBOL_FUNCTION,
    SYMBOL_ENUMERATOR,
};

enum ob_symbol_flag {
    SYMBOL_IS_RESTRICT = 1 << 0,
    SYMBOL_IS_REFERENCE = 1 << 1, /* for a function, its result is a reference */
    SYMBOL_IS_STATIC = 1 << 2,    /* has static storage duration */
    SYMBOL_IS_PARAMETER = 1 << 3,
    SYMBOL_IS_LIBRARY = 1 << 4,  /* is declared in a system header, or is a builtin */
    SYMBOL_IS_CONST = 1 << 5,    /* for a reference, the referenced type is const */
    SYMBOL_IS_EXTERNAL = 1 << 6, /* has external linkage */
    SYMBOL_HAS_VALUE = 1 << 7,
    SYMBOL_SHARES_STORAGE = 1 << 8, /* a member of a union, or a bit field */
    SYMBOL_IS_METHOD = 1 << 9,      /* a member function, a constructor or a destructor */
    SYMBOL_HAS_ATTRIBUTES = 1 << 10,
    SYMBOL_IS_VIRTUAL = 1 << 11,
};

#endif
