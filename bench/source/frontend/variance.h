/* Finds how another build can compile a piece of text differently.
 *
 * The IR describes one build. A result holds for another if every conditional that shaped the text
 * takes the same branch, which a patch tests with #if. An integer macro is a named constant in the
 * IR and a type is printed by its name, so those need no test. Any other macro that a build can
 * define freely makes the result unusable. */
#ifndef VARIANCE_H
#define VARIANCE_H

#include "source/ir/target.h"

/* Pins the conditionals that overlap `span`, other than those that enclose the whole target. */
Preconditions pin_conditionals(const Target *target, const SourceFile *file, Span span);

/* Pins the conditionals that choose the definition of the macro `name`. */
Preconditions pin_macro(const Target *target, const char *name);

/* Pins the conditionals in `span`, and those of every macro that its code uses. */
Preconditions pin_text(const Target *target, const SourceFile *file, Span span);

/* The same for the part `span` of `root`, with the declarations of the variables that it uses. */
Preconditions pin_code(const Target *target, const Node *root, Span span);

/* Pins only what keeps the names that `is_sought` accepts out of the code in `span`. */
typedef bool NamePredicate(const char *name);
Preconditions pin_hidden_names(const Target *target, const SourceFile *file, Span span,
                               NamePredicate *is_sought);

/* Returns whether the macro `name`, or one that it uses, can differ in another build. */
bool is_variant_macro(const Target *target, const char *name);

#endif
