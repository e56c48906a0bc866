// Labels, "key=value", by which the samples of one request or one Pod are told from the rest.
#pragma once

#include "analysis/stacks/profile.h"

typedef struct {
    const char *label; // the profile's
    double count;
} LabelSamples;

// LabelSamples for each label that some stack of the profiles has, the largest first.
GArray *labels_ranked(const Profile *const *profiles, size_t count);

// The stacks that have every one of the labels, as a new array of Stack.
GArray *labels_stacks(const Profile *profile, const char *const *labels);

// Drops the other stacks of each Profile. Fails with ANALYSIS_ERROR_NO_MATCH, naming labels that there are, if none of
// them has any left.
bool labels_keep(GPtrArray *profiles, const char *const *labels, GError **err);

// Collapsed stacks have no labels, so ours begin with a frame "[label KEY=VALUE]" for each, percent-encoded. This turns
// such frames into labels.
void labels_take_from_frames(Profile *profile);
