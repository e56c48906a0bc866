// All that was measured of one benchmark on one side, and the cost of a sample in it.
#pragma once

#include "analysis/jmh/results.h"
#include "analysis/model/event.h"
#include "analysis/stacks/profile.h"
#include "analysis/stats/host_speed.h"

// One JVM's run. It borrows its result, and owns the rest.
typedef struct {
    const JmhResult *result; // NULL for a bare profile
    double score;            // this fork's own, in the result's unit
    json_t *record;          // fork.json, or NULL
    Event event;             // EVENT_NONE for a triage fork
    Profile *profile;        // NULL for a triage fork, or if the profile was damaged
    double interval;         // the real nanoseconds between samples; NaN if unknown
    double allocation;       // bytes an operation, as its side's other forks measured them; 0 if none did
    double correction;       // the logarithm of what turns its times into those at the host's mean speed
} Fork;

void fork_free(Fork *fork);

// The nanoseconds for each operation, as triage counts them; NaN with no result, or one too coarse to compare.
double fork_time(const Fork *fork);

// Whether the fork's real interval and measured time are known. If not, its kept samples are taken for all of its time.
bool fork_is_calibrated(const Fork *fork);

// The time that one thread spends on an operation, in nanoseconds; NaN with no result. For a scenario it is the time
// that the kept stacks of the fork's profile take for a request.
double fork_thread_time(const Fork *fork);

bool fork_is_of_scenario(const Fork *fork);
double fork_request_rate(const Fork *fork); // of a scenario's, for each second

// What one sample of a profiled fork costs, so that a stack costs its count times this. The unit is ns/op, or B/op for
// EVENT_ALLOC. With no score it is the profile's own unit, for each second unless the profile is a state. With
// `as_share`, or where neither is known, it is the share of the kept stacks.
double fork_sample_cost(const Fork *fork, bool as_share);

typedef struct {
    Benchmark *benchmark; // NULL for bare profiles
    GPtrArray *forks;     // Fork, in the order of their paths
    json_t *jvm;          // jvm.json, or NULL
} Side;

Side *side_new(const Benchmark *benchmark);
void side_correct(Side *side, const HostEffect *effect);
void side_free(Side *side);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Side, side_free)

// Sets each fork's `allocation`. A fork under the allocation profiler has no figure of its own.
void side_share_allocation(Side *side);

// How many forks ran with that event, those with a damaged profile too. EVENT_NONE counts the triage forks.
guint side_count(const Side *side, Event event);

// A result that shows how the side was run, of a triage fork if there is one; NULL for bare profiles.
const JmhResult *side_result(const Side *side);

// The forks that have a profile of that event; the array only borrows them.
GPtrArray *side_profiled(const Side *side, Event event);

// The unit of fork_sample_cost in which two sides' profiles of an event compare: "ns/op", "B/op", their own, such
// as "ns/s" or "B", or "share", for which `as_share` must be set. NULL unless both sides have such a profile.
const char *sides_cost_unit(const Side *base, const Side *head, Event event);
