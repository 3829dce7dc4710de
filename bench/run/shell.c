#include "run/shell.h"

const char *shell_quote(const char *word) {
    return keep(g_shell_quote(word));
}

/* Returns the end of the escape sequence, quoted string or single character at `start`. */
static const char *skip_token(const char *start) {
    if (*start == '\\' && start[1])
        return start + 2;
    if (*start != '\'' && *start != '"')
        return start + 1;
    const char *cursor = start + 1;
    while (*cursor && *cursor != *start)
        cursor += *start == '"' && *cursor == '\\' && cursor[1] ? 2 : 1;
    return *cursor ? cursor + 1 : cursor;
}

GPtrArray *shell_split_commands(const char *list) {
    GPtrArray *commands = g_ptr_array_new();
    for (const char *start = list, *end; *start; start = *end ? end + 1 : end) {
        for (end = start; *end && *end != ';';)
            end = skip_token(end);
        const char *command = keep(g_strstrip(g_strndup(start, end - start)));
        if (*command)
            add(commands, command);
    }
    return commands;
}
