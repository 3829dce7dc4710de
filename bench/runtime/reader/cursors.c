#include "cursors.h"

#include <stddef.h>

#define LOOK_UP(table, key) look_up_value(table, sizeof(table) / sizeof *(table), (int)(key))

/* Returns 0 if no row of `table` has `key`. */
static int look_up_value(const int (*table)[2], size_t row_count, int key) {
    for (size_t i = 0; i < row_count; i++)
        if (table[i][0] == key)
            return table[i][1];
    return 0;
}

/* clang-format off */
static const int node_kinds[][2] = {
    {CXCursor_FunctionDecl, NODE_FUNCTION}, {CXCursor_FunctionTemplate, NODE_FUNCTION},
    {CXCursor_CXXMethod, NODE_FUNCTION}, {CXCursor_Constructor, NODE_FUNCTION},
    {CXCursor_Destructor, NODE_FUNCTION}, {CXCursor_ConversionFunction, NODE_FUNCTION},
    {CXCursor_VarDecl, NODE_VARIABLE}, {CXCursor_ParmDecl, NODE_VARIABLE},
    {CXCursor_DeclStmt, NODE_DECLARATION}, {CXCursor_CompoundStmt, NODE_BLOCK},
    {CXCursor_ForStmt, NODE_FOR}, {CXCursor_WhileStmt, NODE_WHILE}, {CXCursor_DoStmt, NODE_WHILE},
    {CXCursor_CXXForRangeStmt, NODE_WHILE}, {CXCursor_IfStmt, NODE_IF},
    {CXCursor_SwitchStmt, NODE_SWITCH}, {CXCursor_CaseStmt, NODE_CASE},
    {CXCursor_DefaultStmt, NODE_CASE}, {CXCursor_BreakStmt, NODE_BREAK},
    {CXCursor_ContinueStmt, NODE_CONTINUE}, {CXCursor_ReturnStmt, NODE_RETURN},
    {CXCursor_LabelStmt, NODE_LABEL}, {CXCursor_GotoStmt, NODE_LABEL},
    {CXCursor_IndirectGotoStmt, NODE_LABEL}, {CXCursor_NullStmt, NODE_EMPTY},
    {CXCursor_LambdaExpr, NODE_LAMBDA}, {CXCursor_GCCAsmStmt, NODE_ASSEMBLY},
    {CXCursor_IntegerLiteral, NODE_LITERAL}, {CXCursor_FloatingLiteral, NODE_LITERAL},
    {CXCursor_CharacterLiteral, NODE_LITERAL}, {CXCursor_StringLiteral, NODE_LITERAL},
    {CXCursor_CXXBoolLiteralExpr, NODE_LITERAL}, {CXCursor_CXXNullPtrLiteralExpr, NODE_LITERAL},
    {CXCursor_DeclRefExpr, NODE_NAME}, {CXCursor_CXXThisExpr, NODE_THIS},
    {CXCursor_MemberRefExpr, NODE_MEMBER}, {CXCursor_ArraySubscriptExpr, NODE_SUBSCRIPT},
    {CXCursor_CallExpr, NODE_CALL}, {CXCursor_CXXNewExpr, NODE_NEW},
    {CXCursor_BinaryOperator, NODE_BINARY}, {CXCursor_CompoundAssignOperator, NODE_BINARY},
    {CXCursor_UnaryOperator, NODE_UNARY}, {CXCursor_CStyleCastExpr, NODE_CAST},
    {CXCursor_CXXStaticCastExpr, NODE_CAST}, {CXCursor_CXXFunctionalCastExpr, NODE_CAST},
    {CXCursor_CXXReinterpretCastExpr, NODE_CAST}, {CXCursor_ParenExpr, NODE_PARENTHESES},
    {CXCursor_ConditionalOperator, NODE_CONDITIONAL}, {CXCursor_UnaryExpr, NODE_SIZEOF},
    {CXCursor_InitListExpr, NODE_INITIALIZER_LIST}, {CXCursor_StmtExpr, NODE_STATEMENT_EXPRESSION},
};

#define BINARY(name, operator) {CXBinaryOperator_##name, OPERATOR_##operator}
#define COMPOUND(name, operator) BINARY(name, operator), BINARY(name##Assign, operator)
static const int binary_operators[][2] = {
    COMPOUND(Add, ADD), COMPOUND(Sub, SUBTRACT), COMPOUND(Mul, MULTIPLY), COMPOUND(Div, DIVIDE),
    COMPOUND(Rem, REMAINDER), COMPOUND(Shl, SHIFT_LEFT), COMPOUND(Shr, SHIFT_RIGHT),
    COMPOUND(And, BIT_AND), COMPOUND(Or, BIT_OR), COMPOUND(Xor, BIT_XOR), BINARY(LAnd, AND),
    BINARY(LOr, OR), BINARY(LT, LESS), BINARY(LE, LESS_EQUAL), BINARY(GT, GREATER),
    BINARY(GE, GREATER_EQUAL), BINARY(EQ, EQUAL), BINARY(NE, NOT_EQUAL), BINARY(Comma, COMMA),
    BINARY(Assign, ASSIGN),
};

#define UNARY(name, operator) {CXUnaryOperator_##name, OPERATOR_##operator}
static const int unary_operators[][2] = {
    UNARY(PostInc, INCREMENT), UNARY(PreInc, INCREMENT), UNARY(PostDec, DECREMENT),
    UNARY(PreDec, DECREMENT), UNARY(AddrOf, ADDRESS), UNARY(Deref, DEREFERENCE), UNARY(Plus, PLUS),
    UNARY(Minus, NEGATE), UNARY(LNot, NOT), UNARY(Not, COMPLEMENT), UNARY(Extension, EXTENSION),
};
/* clang-format on */

enum ob_operator get_operator(CXCursor cursor) {
    return (enum ob_operator)(
        cursor.kind == CXCursor_UnaryOperator
            ? LOOK_UP(unary_operators, clang_getCursorUnaryOperatorKind(cursor))
            : LOOK_UP(binary_operators, clang_getCursorBinaryOperatorKind(cursor)));
}

enum ob_node_kind get_node_kind(CXCursor cursor) {
    enum ob_node_kind kind = (enum ob_node_kind)LOOK_UP(node_kinds, cursor.kind);
    return (kind == NODE_BINARY || kind == NODE_UNARY) && !get_operator(cursor) ? NODE_OPAQUE
                                                                                : kind;
}

bool is_assignment(CXCursor cursor) {
    enum ob_operator operation = get_operator(cursor);
    return cursor.kind == CXCursor_CompoundAssignOperator || operation == OPERATOR_ASSIGN ||
           operation == OPERATOR_INCREMENT || operation == OPERATOR_DECREMENT;
}

enum ob_type_class get_type_class(CXType canonical) {
    enum CXTypeKind kind = canonical.kind;
    if ((kind >= CXType_Bool && kind <= CXType_Int128) || kind == CXType_Enum)
        return TYPE_INTEGER;
    if (kind == CXType_Float || kind == CXType_Double)
        return TYPE_REAL;
    if (clang_getArrayElementType(canonical).kind != CXType_Invalid)
        return TYPE_ARRAY;
    return kind == CXType_Pointer ? TYPE_POINTER : kind == CXType_Void ? TYPE_VOID : TYPE_OTHER;
}

enum ob_symbol_kind get_symbol_kind(CXCursor declaration) {
    enum ob_node_kind kind = get_node_kind(declaration);
    return kind == NODE_VARIABLE                           ? SYMBOL_VARIABLE
           : kind == NODE_FUNCTION                         ? SYMBOL_FUNCTION
           : declaration.kind == CXCursor_FieldDecl        ? SYMBOL_FIELD
           : declaration.kind == CXCursor_EnumConstantDecl ? SYMBOL_ENUMERATOR
                                                           : SYMBOL_OTHER;
}

/* An undeclared builtin has the location of its first use, so its reserved name identifies it. */
static bool is_library(CXCursor declaration) {
    CXSourceLocation location = clang_getCursorLocation(declaration);
    CXString name = clang_getCursorSpelling(declaration);
    const char *spelling = clang_getCString(name);
    bool is_builtin = declaration.kind == CXCursor_FunctionDecl && spelling[0] == '_' &&
                      spelling[1] == '_' &&
                      clang_Cursor_isNull(clang_getCursorDefinition(declaration));
    clang_disposeString(name);
    return is_builtin || clang_Location_isInSystemHeader(location);
}

int get_symbol_flags(CXCursor declaration) {
    bool is_function = get_symbol_kind(declaration) == SYMBOL_FUNCTION;
    CXType type = clang_getCanonicalType(is_function ? clang_getCursorResultType(declaration)
                                                     : clang_getCursorType(declaration));
    bool is_reference = type.kind == CXType_LValueReference || type.kind == CXType_RValueReference;
    bool is_const = clang_isConstQualifiedType(is_reference ? clang_getPointeeType(type) : type);
    bool shares_storage = declaration.kind == CXCursor_FieldDecl &&
                          (clang_Cursor_isBitField(declaration) ||
                           clang_getCursorSemanticParent(declaration).kind == CXCursor_UnionDecl);
    bool is_method = is_function && declaration.kind != CXCursor_FunctionDecl &&
                     !clang_CXXMethod_isStatic(declaration);
    return !!clang_isRestrictQualifiedType(type) * SYMBOL_IS_RESTRICT |
           is_reference * SYMBOL_IS_REFERENCE |
           (clang_Cursor_hasVarDeclGlobalStorage(declaration) == 1) * SYMBOL_IS_STATIC |
           (declaration.kind == CXCursor_ParmDecl) * SYMBOL_IS_PARAMETER |
           is_library(declaration) * SYMBOL_IS_LIBRARY | is_const * SYMBOL_IS_CONST |
           (clang_getCursorLinkage(declaration) == CXLinkage_External) * SYMBOL_IS_EXTERNAL |
           shares_storage * SYMBOL_SHARES_STORAGE | is_method * SYMBOL_IS_METHOD |
           !!clang_Cursor_hasAttrs(declaration) * SYMBOL_HAS_ATTRIBUTES |
           !!clang_CXXMethod_isVirtual(declaration) * SYMBOL_IS_VIRTUAL;
}

bool evaluate_integer(CXCursor cursor, long long *value) {
    if (cursor.kind == CXCursor_EnumConstantDecl) {
        *value = clang_getEnumConstantDeclValue(cursor);
        return true;
    }
    CXEvalResult result = clang_Cursor_Evaluate(cursor);
    bool is_known = result && clang_EvalResult_getKind(result) == CXEval_Int;
    *value = is_known ? clang_EvalResult_getAsLongLong(result) : 0;
    if (result)
        clang_EvalResult_dispose(result);
    return is_known;
}
