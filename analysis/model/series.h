// The scores of one kind of fork on one arm, in the order measured.
#pragma once

#include "analysis/stats/triage.h"

#include <glib.h>

typedef struct {
    char *folder;     // where the arm's forks are stored
    const char *kind; // static: "triage", an event's name, "check", or "fork" for an experiment's
    GArray *times;    // double: nanoseconds an operation
    double error;     // the first fork's 99.9% half-width, as a fraction of its score
} Series;

void series_clear(Series *series);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Series, series_clear)

static inline size_t series_count(const Series *series) {
    return series->times->len;
}

static inline const double *series_times(const Series *series) {
    return (const double *)(void *)series->times->data;
}

// The sequential verdict on base's and head's series.
Triage series_triage(const TriageRule *rule, const Series sides[2]);
