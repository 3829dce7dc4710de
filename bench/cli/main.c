#include "base/files.h"
#include "cli/commands.h"
#include "cli/options.h"

#include <signal.h>
#include <sys/resource.h>

static const struct command {
    const char *name, *help;
    int (*run)(const Settings *);
    bool takes_operands;
} commands[] = {
    {"bench", "check and time directive variants, or profile a program", command_bench, false},
    {"quiz", "answer the quiz by experiment", command_quiz, false},
    {"plot", "draw a run, and write its report.html", command_plot, false},
    {"compare", "compare two runs: offbench compare OLD NEW", command_compare, true},
    {"tune", "search for the fastest way to write a kernel or a program's regions", command_tune,
     false},
    {"submit", "run bench as a Slurm job array; sbatch's options follow --", command_submit, true},
    {"merge", "join the parts of a submitted run", command_merge, false},
    {"doctor", "check the chain from compiler to device", command_doctor, false},
    {"build", "build the programs of bench and quiz, and list them", command_build, false},
};

static void print_help_line(const char *name, const char *value, const char *help) {
    printf("  %-22s%s\n", text("--%s %s", name, value), help);
}

static void print_manual_entry(const char *name, const char *value, const char *help) {
    printf(".TP\n.BI \\-\\-%s \" %s\"\n%s\n", name, value, replace(help, "-", "\\-"));
}

/* docs/offbench.1.in, with the commands and the options in their places. */
static int print_manual(void) {
    g_auto(GStrv) parts = g_strsplit(read_file(text("%s/docs/offbench.1.in", home())), "@\n", 3);
    fputs(replace(parts[0], "VERSION", OFFBENCH_VERSION), stdout);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        printf(".TP\n.B %s\n%s\n", commands[i].name, replace(commands[i].help, "-", "\\-"));
    fputs(parts[1], stdout);
    options_print(print_manual_entry);
    return fputs(parts[2], stdout) < 0;
}

static int print_help(void) {
    puts("Finds which OpenMP offload directive a loop should have on this machine, and why.\n\n"
         "Usage: offbench COMMAND [OPTION]...\n\nCommands:");
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        printf("  %-10s%s\n", commands[i].name, commands[i].help);
    puts("\nOptions (lists take spaces or commas):");
    options_print(print_help_line);
    puts("\nExit status: 0 success; 1 a failed row, a regression or a broken link; 2 an error.");
    return EXIT_SUCCESS;
}

static int dispatch(const Settings *settings) {
    if (equal(settings->command, "help"))
        return print_help();
    if (equal(settings->command, "manual"))
        return print_manual();
    if (equal(settings->command, "version"))
        return puts("offbench " OFFBENCH_VERSION) < 0;
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (!equal(commands[i].name, settings->command))
            continue;
        if (settings->operands->len && !commands[i].takes_operands)
            die("unexpected argument '%s'; see offbench --help",
                (char *)settings->operands->pdata[0]);
        return commands[i].run(settings);
    }
    die("%s; see offbench --help",
        *settings->command ? text("unknown command '%s'", settings->command) : "name a command");
}

static void ignore(int number) {
    (void)number;
}

int main(int argc, char **argv) {
    /* A dead child or a file-size limit then shows as a failed write. Unlike SIG_IGN, a handler is
     * not passed on to children. */
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = ignore}, NULL);
    sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = ignore}, NULL);
    /* Each built file is held open. */
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    setrlimit(RLIMIT_NOFILE,
              &(struct rlimit){MAX(files.rlim_cur, MIN(files.rlim_max, 65536)), files.rlim_max});
    if (exists(own_tools()))
        g_setenv("PATH",
                 text("%s/bin:%s", own_tools(), g_getenv("PATH") ? g_getenv("PATH") : "/usr/bin"),
                 true);
    Settings settings = options_parse(argc, argv);
    int status = dispatch(&settings);
    if (fflush(stdout) || ferror(stdout))
        die("cannot write to standard output");
    return status;
}
