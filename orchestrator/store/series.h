// The forks of one series on disk: the folders KIND-01, KIND-02... The folders are the only record of the scores, so a
// resumed run and a later report see just what the first run saw.
#pragma once

#include "analysis/model/row.h"
#include "analysis/model/series.h"

// Takes `folder`, and reads the forks in it, up to the first that is missing or damaged.
Series series_load(char *folder, const char *kind);

// The folder of the fork with that index, from 0. The caller frees it.
char *series_fork(const Series *series, size_t index);

// Takes in the fork that has just been made at the next index. Fails if it has no usable score.
bool series_extend(Series *series, GError **err);

// Stores and takes in a sample that is no fork's score: a load time in nanoseconds, or the ratio of its parts' times.
bool series_add_sample(Series *series, double value, HostReading reading, const char *host, GError **err);

// For the fork of one part of a scaling ratio's next sample, inside that sample's folder. The caller clears it.
Series series_part(const Series *series, int part);

// The JmhResult pointers of a fork's console log, which alone has its warm-up iterations; NULL if it cannot be read.
// For a scaling ratio, it is the log of the part with several threads.
GPtrArray *series_read_log(const Series *series, size_t index);

// Whether a fork of it was measured on another host than that one.
bool series_is_foreign(const Series *series, const char *host);

// Moves the forks from that index on, damaged ones too, into `folder`.
bool series_move(Series *series, size_t from, const char *folder, GError **err);

// Moves one fork there; the later ones take its number and those after it.
bool series_move_one(Series *series, size_t index, const char *folder, GError **err);
