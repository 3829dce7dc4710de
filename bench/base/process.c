#include "base/process.h"
#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile pid_t groups[32];

double now(void) {
    return 1e-6 * (double)g_get_monotonic_time();
}

/* Before 2.80, GLib's count ignores affinity. */
int process_cores(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) ? (int)g_get_num_processors()
                                                          : CPU_COUNT(&allowed);
}

/* A name in the abstract socket namespace leaves no file behind. Nothing ever connects to it. */
int process_lock(const char *name, const char *waiting) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    g_strlcpy(address.sun_path + 1, text("offbench-%s", name), sizeof address.sun_path - 1);
    int lock = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    for (int tries = 0; lock < 0 || bind(lock, (struct sockaddr *)&address, sizeof address);
         tries++) {
        if (errno != EADDRINUSE)
            die("cannot take a lock: %s", g_strerror(errno));
        fputs(tries ? "" : waiting, stderr);
        g_usleep(100000);
    }
    return lock;
}

static void kill_groups(void) {
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++)
        if (groups[i])
            kill(-groups[i], SIGKILL);
}

static void on_signal(int number) {
    kill_groups();
    signal(number, SIG_DFL);
    raise(number);
}

static void track(pid_t old, pid_t new) {
    static bool handlers_set;
    if (!handlers_set) {
        handlers_set = true;
        atexit(kill_groups);
        for (const int *number = (int[]){SIGINT, SIGTERM, SIGHUP, 0}; *number; number++)
            if (signal(*number, on_signal) == SIG_IGN)
                signal(*number, SIG_IGN);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++)
        if (groups[i] == old) {
            groups[i] = new;
            return;
        }
}

static void before_exec(void *unused) {
    (void)unused;
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

Process process_start(const char *const *argv, const char *folder, int channel) {
    Process process = {.unread = g_string_new("")};
    int ends[2];
    memory_file(&process.log);
    if (pipe2(ends, O_CLOEXEC))
        die("cannot create a pipe: %s", g_strerror(errno));
    process.channel = ends[0];
    GError *error = NULL;
    bool on_stdout = channel == STDOUT_FILENO;
    if (!g_spawn_async_with_pipes_and_fds(
            folder, argv, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, before_exec, NULL,
            -1, on_stdout ? ends[1] : process.log, process.log, &ends[1], &channel, !on_stdout,
            &process.pid, &process.input, NULL, NULL, &error))
        die("%s", error->message);
    close(ends[1]);
    track(0, process.pid);
    return process;
}

static bool has_exited(const Process *process) {
    siginfo_t info = {0};
    return waitid(P_PID, process->pid, &info, WEXITED | WNOHANG | WNOWAIT) || info.si_pid;
}

const char *process_line(Process *process, double deadline) {
    enum { POLL_MS = 100 }; /* a grandchild can hold the channel open after the child has died */
    char *end;
    while (!(end = memchr(process->unread->str, '\n', process->unread->len))) {
        bool exited = has_exited(process);
        if (now() >= deadline)
            return NULL;
        if (poll(&(struct pollfd){process->channel, POLLIN, 0}, 1, POLL_MS) < 1) {
            if (exited)
                return NULL;
            continue;
        }
        char buffer[4096];
        ssize_t count = read(process->channel, buffer, sizeof buffer);
        if (count <= 0)
            return NULL;
        g_string_append_len(process->unread, buffer, count);
    }
    const char *line = keep(g_utf8_make_valid(process->unread->str, end - process->unread->str));
    g_string_erase(process->unread, 0, end - process->unread->str + 1);
    return line;
}

const char *process_stop(Process *process, int *wait_status) {
    if (!process->pid)
        return "";
    kill(-process->pid, SIGKILL);
    track(process->pid, 0);
    waitpid(process->pid, wait_status, 0);
    char log[16384];
    ssize_t count = pread(process->log, log, sizeof log, 0);
    close(process->input);
    close(process->channel);
    close(process->log);
    g_string_free(process->unread, true);
    process->pid = 0;
    return keep(g_utf8_make_valid(log, MAX(count, 0)));
}

const char *process_fate(int status, const char *log) {
    const char *how = WIFSIGNALED(status) ? strsignal(WTERMSIG(status))
                                          : text("exit status %d", WEXITSTATUS(status));
    g_autoptr(GPtrArray) lines = split(log, "\n");
    EACH (const char, line, lines)
        if (strstr(line, "error"))
            return text("%s: %.200s", how, line);
    for (guint i = lines->len; i-- > 0;)
        if (strpbrk(lines->pdata[i], G_CSET_a_2_z G_CSET_A_2_Z))
            return text("%s: %.200s", how, (char *)lines->pdata[i]);
    return how;
}

Finished process_run(const char *const *argv, const char *folder) {
    char *output, *errors;
    int status;
    g_autoptr(GError) error = NULL;
    if (!g_spawn_sync(folder, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &output,
                      &errors, &status, &error))
        return (Finished){false, "", text("%s", error->message)};
    return (Finished){status == 0, keep(g_strchomp(output)), keep(g_strchomp(errors))};
}

static const char *scratch;

static void remove_scratch(void) {
    kill_groups();
    process_run(LIST("rm", "-rf", scratch), NULL);
}

static void leave_session(void *unused) {
    (void)unused;
    setsid();
}

/* After a signal, that is left to a shell which waits for this process's end of a pipe to close. */
const char *process_scratch(void) {
    GError *error = NULL;
    int pipe_end;
    char *made = g_dir_make_tmp("offbench-XXXXXX", &error);
    scratch = made ? keep(realpath(keep(made), NULL)) : NULL;
    if (!scratch ||
        !g_spawn_async_with_pipes(
            "/",
            (char **)LIST("sh", "-c", "read -r _; rm -rf \"$0\" || { sleep 1; rm -rf \"$0\"; }",
                          scratch),
            NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL,
            leave_session, NULL, NULL, &pipe_end, NULL, NULL, &error))
        die("cannot make a temporary folder: %s", error ? error->message : g_strerror(errno));
    atexit(remove_scratch);
    return scratch;
}
