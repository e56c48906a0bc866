// The forks of one kind on one arm: the folders KIND-01, KIND-02... The folders are the only record of the scores, so a
// resumed run and a later report see just what the first run saw.
#pragma once

#include "analysis/stats/triage.h"

#include <glib.h>

typedef struct {
    char *folder;     // the arm's
    const char *kind; // static
    GArray *times;    // double: nanoseconds an operation
    double error;     // the first fork's 99.9% half-width, as a fraction of its score
} Series;

// Takes `folder`, and reads the forks in it, up to the first that is missing or damaged.
Series series_load(char *folder, const char *kind);
void series_clear(Series *series);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Series, series_clear)

static inline size_t series_count(const Series *series) {
    return series->times->len;
}

// The folder of the fork with that index, from 0. The caller frees it.
char *series_fork(const Series *series, size_t index);

// Takes in the fork that has just been made at the next index. Fails if it has no usable score.
bool series_extend(Series *series, GError **err);

// Whether a fork of it was measured on another host than that one.
bool series_is_foreign(const Series *series, const char *host);

// Moves the forks from that index on, damaged ones too, into `folder`, where no analysis sees them.
bool series_set_aside(Series *series, size_t from, const char *folder, GError **err);

// The sequential verdict on base's and head's series.
Triage series_triage(const TriageRule *rule, const Series sides[2]);
