// The profiles of a sample's processes, as one file of collapsed stacks in which every count is worth the same.
#pragma once

#include "analysis/stacks/profile.h"

typedef struct {
    GString *text;
    double worth; // the nanoseconds or bytes that a count of one stands for; if 0, the first profile's
} MergedStacks;

// All the counts of async-profiler's collapsed stacks, and the most that one thread has.
void merge_count(const char *stacks, double *total, double *most_of_a_thread);

// Adds such stacks, a count of which is worth that much. `service`, unless NULL, is put after each thread's name.
void merge_add_text(MergedStacks *merged, const char *stacks, double worth, const char *service);

// Adds a Go service's profile, whose counts are nanoseconds or bytes.
void merge_add_profile(MergedStacks *merged, const Profile *profile, const char *service);
