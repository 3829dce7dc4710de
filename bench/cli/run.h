/* A run in progress, for bench and tune: the testbed, what is planned, and where rows go. */
#ifndef RUN_H
#define RUN_H

#include "base/progress.h"
#include "plan/catalog.h"
#include "plan/rounds.h"
#include "results/store.h"

typedef struct {
    Testbed *testbed;
    GPtrArray *workloads;
    Store store;
    Progress progress;
    const Schedule *schedule; /* that is being measured */
    double began, saved, saving_s;
    void (*on_save)(void *context); /* may be null */
    void *on_save_context;
} Run;

/* Checks the settings and the device, reserves it, builds, measures its limits, and opens the run's
 * folder. */
Run run_open(const Settings *settings);

/* The first and last parts of that, for a program, which has no workloads. */
Run run_open_device(const Settings *settings);
void run_open_store(Run *run);

/* Makes the run explain, show and save what a schedule measures. */
void run_follow(Run *run, Schedule *schedule);

/* Takes a row that a search has made into the run. */
void run_adopt(void *run, Row *row);

/* Adds the workload's baseline for the other rows' ratios, unless it is among the candidates. Its
 * rows are not saved. */
void run_add_baseline(const Run *run, Schedule *schedule, const Workload *workload, double size);

/* Records that the run is complete, writes the report, and says where it is. */
void run_finish(Run *run);

/* The same, and returns the exit status that its rows call for. */
int run_close(Run *run);

#endif
