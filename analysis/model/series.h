// The scores of one kind of fork on one arm, in the order measured.
#pragma once

#include "analysis/stats/host_speed.h"
#include "analysis/stats/triage.h"

#include <glib.h>

// Shares of all the host's CPU time during a fork, past which its score is in doubt.
#define DISTURBING_STEAL 0.02
#define DISTURBING_OTHERS 0.2
#define HOST_CLOCK_TICK 0.01 // seconds; no fork counts as shorter

// What the host recorded of a fork.
typedef struct {
    double seconds;
    double steal, others; // the shares that the hypervisor and other processes took; NaN if unknown
    bool disturbed;
    double speed; // of the CPUs that it measured on, in pieces of reference work a second; 0 or NaN if unknown
} HostReading;

typedef struct {
    char *folder;     // where the arm's forks are stored
    const char *kind; // static: "triage", an event's name, "check", or "fork" for an experiment's
    GArray *times;    // double: nanoseconds an operation
    double error;     // the first fork's 99.9% half-width, as a fraction of its score
    GArray *readings; // HostReading, for each fork
} Series;

Series series_new(void); // with no forks, and no folder
void series_clear(Series *series);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Series, series_clear)

static inline size_t series_count(const Series *series) {
    return series->times->len;
}

static inline const double *series_times(const Series *series) {
    return (const double *)(void *)series->times->data;
}

double series_time_at_mean_speed(const Series *series, size_t index, const HostEffect *effect);

// The first `rounds` times of each of `count` series, one series after another, corrected for the host's speed if
// they follow it. `effect` may be NULL.
double *series_corrected_times(const Series *arms, size_t count, size_t rounds, HostEffect *effect);

// The rest are about base's and head's series.
static inline size_t series_pairs(const Series sides[2]) {
    return MIN(series_count(&sides[0]), series_count(&sides[1]));
}

Triage series_triage(const TriageRule *rule, const Series sides[2]);
HostEffect series_host_effect(const Series sides[2]);
double series_measured_slowdown(const Series sides[2]); // with no correction for that

// The seconds of both forks, and the readings of those that were disturbed.
HostReading series_pair_reading(const Series sides[2], size_t index);
guint series_disturbed_pairs(const Series sides[2]);

double series_seconds(const Series sides[2]);      // of all complete pairs
double series_pair_seconds(const Series sides[2]); // of one, on average; 0 before the first
