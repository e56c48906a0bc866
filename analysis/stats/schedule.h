// What to measure next, from how far each benchmark has come. Every benchmark gets a verdict before any is profiled,
// and a profile before any gets a proof, so a run that is cut short has spent its time on what matters most.
#pragma once

#include "analysis/stats/triage.h"

typedef enum { ARM_BASE, ARM_HEAD, ARM_PATCHED, ARM_COUNT } Arm;

const char *arm_name(Arm arm);

// The arm of the next fork, given each arm's forks so far. The order rotates from round to round, so that a drifting
// host favours none: base-head, head-base, and so on.
Arm schedule_arm(const size_t *forks, size_t arms);

typedef struct {
    Triage triage;
    size_t triage_forks[2], profile_forks[2], recheck_forks[2];
    double seconds;          // that its triage has taken, with the forks that were set aside
    double pair_seconds;     // what one more pair would take
    double flagged;          // the bot's slowdown, or NaN
    bool improved_elsewhere; // the bot saw it get faster in another suite
    bool verdict_only;       // it is no benchmark, so it cannot be profiled
    bool failed;             // nothing more is tried
    bool diagnosed;          // no further profile is wanted
    bool proved;             // no further experiment is wanted
} Standing;

typedef struct {
    size_t profile_forks; // a side
    bool code_changed;    // so an unchanged score may still hide a concern
    bool prove;
    double threshold;    // triage's
    double budget;       // seconds for the triage of all benchmarks; 0 for the default
    double most_seconds; // the largest default that the run's limits leave room for
} ScheduleRule;

// The default budget for `count` benchmarks, given the seconds that one pair of each takes in all.
double schedule_default_budget(double round_seconds, size_t count);

// The budget in force, and what has been spent of it. Neither depends on a score.
double schedule_budget(const ScheduleRule *rule, const Standing *standings, size_t count);
double schedule_spent(const Standing *standings, size_t count);

typedef enum {
    JOB_NONE,
    JOB_TRIAGE,   // one fork without a profiler
    JOB_CLOSE,    // the budget has no room for another pair: the pairs so far get the last look
    JOB_RECHECK,  // one more fork without a profiler, for a regression that is in doubt
    JOB_PROFILE,  // one fork with the CPU profiler
    JOB_DIAGNOSE, // look at the profiles, and take one of another event if they ask for it
    JOB_PROVE,    // the experiments
} JobKind;

typedef struct {
    JobKind kind;
    size_t benchmark;
    Arm arm; // of a job that is one fork
} ScheduledJob;

ScheduledJob schedule_next(const ScheduleRule *rule, const Standing *standings, size_t count);

// Whether the slowdown is real enough to be explained.
bool schedule_explains(const Standing *standing);
