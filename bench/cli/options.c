#include "cli/options.h"
#include "base/files.h"
#include "results/store.h"

typedef enum { TEXT, NUMBER, PERCENT, WHOLE, FLAG } Kind;
typedef enum { MEASURES, OTHER, INTERNAL } Use;

static const struct option {
    const char *name, *value, *help;
    size_t offset;
    Kind kind;
    Use use;
} options[] = {
#define SETTING(kind, name, use, value, help) \
    {#name, value, help, offsetof(Settings, name), kind, use},
#include "base/settings.def"
};

enum { OPTIONS = G_N_ELEMENTS(options) };
#define VALUE(type, settings, option) (*(type *)((char *)(settings) + (option)->offset))

void options_print(void (*print)(const char *name, const char *value, const char *help)) {
    for (const struct option *option = options; option < options + OPTIONS; option++)
        print(option->name, option->value, option->help);
    print("help", "", "print a summary");
    print("version", "", "print the version");
}

static double parse_number(const struct option *option, const char *value) {
    char *end;
    double number = strtod(value, &end);
    bool percent = option->kind == PERCENT, whole = option->kind == WHOLE;
    if (end == value || !equal(end, percent && *end ? "%" : "") ||
        !(number >= 0 && number <= 1e6) || (number == 0 && !percent) ||
        (whole && number != floor(number)))
        die("%s must be a %snumber %s 0, up to a million, not '%s'", option->name,
            whole ? "whole " : "", percent ? "from" : "above", value);
    return number;
}

/* Not every shell expands the ~ in NAME=~/path. */
static const char *with_home(const char *value) {
    return g_str_has_prefix(value, "~/") ? text("%s%s", g_get_home_dir(), value + 1) : value;
}

static void set(Settings *settings, const struct option *option, char *given) {
    if (option->kind == TEXT)
        VALUE(const char *, settings, option) = given ? with_home(keep(g_strstrip(given))) : "";
    else
        VALUE(double, settings, option) = given ? parse_number(option, keep(given)) : NAN;
}

/* Takes a directive as it is pasted from a source file. */
static const char *clean_directive(const char *directive) {
    g_autoptr(GPtrArray) words = split(replace(directive, "\\\n", " "), " \t\r");
    for (const char *const *prefix = LIST("#pragma", "omp"); *prefix; prefix++)
        if (words->len && equal(words->pdata[0], *prefix))
            g_ptr_array_remove_index(words, 0);
    const char *clean = join(words, " ");
    if (*directive && (!*clean || strpbrk(clean, "\n\\") || strstr(clean, "/*") ||
                       !g_utf8_validate(clean, -1, NULL)))
        die("a directive is one line, such as 'target teams loop', with no \\ or /* in it");
    return clean;
}

static void validate_program(const Settings *settings) {
    if (!*settings->program && (*settings->args || *settings->build || *settings->run ||
                                *settings->check || *settings->region))
        die("ARGS, BUILD, RUN, CHECK and REGION need a PROGRAM");
    if (!isnan(settings->rounds) && (!*settings->program || equal(settings->command, "tune")))
        die("ROUNDS applies only to bench with a PROGRAM");
    if (!*settings->program ||
        g_strv_contains(LIST("help", "version", "doctor"), settings->command))
        return;
    if (!equal(settings->command, "bench") && !equal(settings->command, "tune"))
        die("only bench and tune take a PROGRAM");
    if (*settings->kernel || *settings->variant || *settings->directive || *settings->sizes ||
        *settings->inputs || settings->resume || !isnan(settings->part))
        die("a PROGRAM has its own loops and data: leave out KERNEL, VARIANT, DIRECTIVE, SIZES, "
            "INPUTS and RESUME");
    if (*settings->args && *settings->run)
        die("give the program's arguments in ARGS or in RUN, not in both");
}

static const char *map_list(const char *list, const char *(*change)(const char *)) {
    g_autoptr(GPtrArray) names = settings_list(list);
    EACH (const char, name, names)
        names->pdata[name_index] = (void *)change(name);
    return join(names, ",");
}

static void validate(Settings *settings) {
    settings->kernel = map_list(settings->kernel, store_pin);
    validate_program(settings);
    settings->directive = clean_directive(settings->directive);
    if (*settings->directive && *settings->variant)
        die("a directive is tried instead of the variants: give only one of the two");
    if (*settings->seed &&
        !g_ascii_string_to_unsigned(settings->seed, 10, 0, G_MAXUINT32, NULL, NULL))
        die("seed must be a whole number below 2^32, not '%s'", settings->seed);
    if (!isnan(settings->part) && !(settings->part <= settings->parts))
        die("part %g needs --parts of at least that", settings->part);
    g_ptr_array_unref(settings_macros(settings->define));
    if (*settings->define && !*settings->kernel)
        die("DEFINE needs the KERNEL whose macros it sets");
    g_array_unref(settings_sizes(settings->sizes));
}

Settings options_parse(int argc, char **argv) {
    enum { HELP = OPTIONS, VERSION, ENTRIES };
    char *given[OPTIONS] = {0};
    gboolean flags[ENTRIES] = {0};
    GOptionEntry entries[ENTRIES + 1] = {
        [HELP] = {"help", 'h', .arg_data = &flags[HELP]},
        [VERSION] = {"version", .arg_data = &flags[VERSION]},
    };
    /* As file names, values keep their bytes whatever the locale. */
    for (int i = 0; i < OPTIONS; i++)
        entries[i] = options[i].kind == FLAG
                         ? (GOptionEntry){options[i].name, .arg_data = &flags[i]}
                         : (GOptionEntry){options[i].name, .arg = G_OPTION_ARG_FILENAME,
                                          .arg_data = (void *)&given[i]};
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, false);
    g_option_context_add_main_entries(context, entries, NULL);
    GError *error = NULL;
    if (!g_option_context_parse(context, &argc, &argv, &error))
        die("%c%s; see offbench --help", g_ascii_tolower(*error->message), error->message + 1);

    Settings settings = {.operands = g_ptr_array_new()};
    for (int i = 0; i < OPTIONS; i++) {
        if (options[i].kind == FLAG)
            VALUE(bool, &settings, &options[i]) = flags[i];
        else
            set(&settings, &options[i], given[i]);
    }
    settings.command = flags[HELP] ? "help" : flags[VERSION] ? "version" : argc > 1 ? argv[1] : "";
    for (int i = 2; i < argc; i++)
        if (!equal(argv[i], "--"))
            add(settings.operands, with_home(argv[i]));
    validate(&settings);
    return settings;
}

GPtrArray *options_repeat(const Settings *settings, bool anonymous) {
    Settings shown = *settings;
    if (anonymous) {
        shown.kernel = map_list(settings->kernel, name_of);
        shown.program = *settings->program ? name_of(absolute(settings->program)) : "";
        shown.cc = map_list(settings->cc, name_of);
        for (const char ***words = (const char **[]){&shown.cflags, &shown.args, &shown.build,
                                                     &shown.run, &shown.check, NULL};
             *words; words++)
            **words = replace(replace(**words, text("%s/", g_get_home_dir()), "~/"), "\n", " ");
    }
    GPtrArray *arguments = g_ptr_array_new();
    for (const struct option *option = options; option < options + OPTIONS; option++) {
        if (option->use != MEASURES)
            continue;
        if (option->kind == FLAG && VALUE(bool, &shown, option))
            add(arguments, text("--%s", option->name));
        else if (option->kind == TEXT && *VALUE(const char *, &shown, option))
            add(arguments, text("--%s=%s", option->name, VALUE(const char *, &shown, option)));
        else if ((option->kind == NUMBER || option->kind == WHOLE) &&
                 !isnan(VALUE(double, &shown, option)))
            add(arguments, text("--%s=%g", option->name, VALUE(double, &shown, option)));
    }
    return arguments;
}
