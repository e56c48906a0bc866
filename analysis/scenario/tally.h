// Both sides' stacks of one event, added up by a frame of each.
#pragma once

#include "analysis/cause/cost_table.h"

#define TALLY_JDK "(the JVM and the JDK)"

typedef struct {
    const char *name; // belongs to the symbols
    const CodeMethod *change;
    Traits traits; // of all its stacks
    Sides amount;
} Share;

typedef struct {
    Symbols *symbols;
    Buckets buckets;
    Traits with;        // a stack must have one of these, unless that is 0
    bool by_edit;       // an edited frame is chosen before a deeper one
    bool class_is_leaf; // as in a profile of allocations
    bool in_threads;    // amounts are the mean number of threads, not costs of a request
    GArray *shares;     // Share
} Tally;

// Adds a profile, each count of which is worth `price`, under each stack's deepest frame of the project; failing that
// its deepest outside the JDK, and else TALLY_JDK.
void tally_add(Tally *tally, const Profile *profile, double price, bool is_base);

// The same for the mean of the profiled forks of both sides.
void tally_add_sides(Tally *tally, const Side *base, const Side *head, Event event);

// The largest first: by head's growth, or else by the larger of the two amounts.
void tally_sort(Tally *tally, bool by_growth);

Sides tally_total(const Tally *tally);

void tally_clear(Tally *tally);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tally, tally_clear)

static inline guint tally_count(const Tally *tally) {
    return tally->shares ? tally->shares->len : 0;
}

static inline const Share *tally_at(const Tally *tally, guint index) {
    return &g_array_index(tally->shares, Share, index);
}
