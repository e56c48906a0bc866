// One profile's samples, summed by method. A recursive method counts once in a stack.
#pragma once

#include "analysis/stacks/profile.h"

// Which stacks count, and from where.
typedef struct {
    Buckets buckets;      // BUCKETS_KEPT, or BUCKETS_ALL for no filtering
    bool root_at_project; // drop the frames before the first project frame
} StackView;

typedef struct {
    const char *name; // the profile's
    double self, inclusive;
} MethodSamples;

// An array of MethodSamples, indexed like the profile's names.
GArray *methods_by_name(const Profile *profile, StackView view);

// The same for the methods that have samples, the largest self count first.
GArray *methods_ranked(const Profile *profile, StackView view);

// Whether a user who typed `wanted` means this method: by its whole name, with dots or slashes, or by its end from a
// dot or slash on ("Buf.putInt", "putInt", "buf.Sum").
bool method_name_matches(const char *name, const char *wanted);

typedef enum { RELATIVES_CHILDREN, RELATIVES_CALLERS } Relatives;

// MethodSamples for the direct children or callers of the methods that `wanted` matches, with the samples that pass
// between the two as `inclusive`, the largest first. NULL if no frame matches.
GArray *methods_relatives(const Profile *profile, StackView view, const char *wanted, Relatives relatives);
