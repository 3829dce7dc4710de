/* Archer does not tell the thread sanitizer that a league of teams starts after the code before it,
 * and ends before the code after it. So this stands in for libomp's start of a league, and does. */
#include <dlfcn.h>
#include <stdarg.h>

typedef void team_code(int *thread, int *bound, ...);
typedef void starter(void *place, int count, team_code *code, ...);

starter ob_start_league __asm__("__kmpc_fork_teams");
int call_code(team_code *code, int thread, int bound, int count, void **arguments,
              void **frame) __asm__("__kmp_invoke_microtask");
void happens_before(void *event) __asm__("__tsan_release");
void happens_after(void *event) __asm__("__tsan_acquire");

struct league {
    team_code *code;
    int count;
    void **arguments;
    char start, end;
};

static void run_team(const int *thread, const int *bound, struct league *league) {
    void *frame;
    happens_after(&league->start);
    call_code(league->code, *thread, *bound, league->count, league->arguments, &frame);
    happens_before(&league->end);
}

void ob_start_league(void *place, int count, team_code *code, ...) {
    void *arguments[count + 1];
    va_list values;
    va_start(values, code);
    for (int i = 0; i < count; i++)
        arguments[i] = va_arg(values, void *);
    va_end(values);
    struct league league = {.code = code, .count = count, .arguments = arguments};
    happens_before(&league.start);
    ((starter *)dlsym(RTLD_NEXT, "__kmpc_fork_teams"))(
        place, 1, (team_code *)(void (*)(void))run_team, &league);
    happens_after(&league.end);
}
