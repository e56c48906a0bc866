// The stacks of several forks as one call tree of bounded size.
#pragma once

#include "analysis/stacks/profile.h"

// Stands for the frames that were left out. Below it are the methods in which those stacks ended.
enum { FLAME_PRUNED = BUCKET_COUNT, FLAME_FIRST_NAME };

typedef struct {
    const Profile *profile;
    bool is_head;
    double weight; // what one of its samples adds to its side's mean cost
    // For each of the profile's names, a number that all forks share. Those below FLAME_FIRST_NAME are reserved: the
    // tree's roots are the buckets.
    guint32 *names;
} FlameFork;

typedef struct {
    gint32 parent; // an earlier node, or -1
    guint32 name;
    double inlined[2]; // the share of base's and of head's samples in which the frame was inlined
    double *self;      // samples, for each fork; NULL if no stack ends here
} FlameNode;

typedef struct {
    GArray *nodes; // FlameNode
    size_t stacks, pruned_stacks;
    double pruned_share; // of the cost
} FlameTree;

// Keeps the `limit` costliest frames, and at most one and a half times as many nodes more for what it prunes. `names`
// is the number of shared names.
FlameTree *flame_tree_new(const FlameFork *forks, size_t count, size_t names, size_t limit);
void flame_tree_free(FlameTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlameTree, flame_tree_free)
