// All that is concluded about one benchmark: its verdict, its figures and its causes. Unknown figures are NaN.
#pragma once

#include "analysis/model/benchmark.h"
#include "analysis/model/cause.h"
#include "analysis/model/event.h"
#include "analysis/stats/host_speed.h"

// A figure on both sides.
typedef struct {
    double base, head;
} Sides;

typedef struct {
    Arm side;
    Event event; // EVENT_NONE for a triage fork
    double score, ns_per_op;
    bool disturbed;
    json_t *record; // its fork.json, or NULL
} ForkScore;

// Where the sampled time went: to the benchmark, its fixtures, the collector and so on.
typedef struct {
    const char *name;
    Sides cost;
    double margin; // half of the 95% interval of its growth
    bool scored;   // it is part of the time that the score stands for
} BucketCost;

typedef struct {
    const char *name;
    Sides inclusive;
} CalleeCost;

typedef enum { COST_SAME, COST_NEW, COST_VANISHED, COST_GREW, COST_SHRANK } CostChange;

typedef struct {
    const char *name;
    Sides self, inclusive;
    double margin; // of the growth of `self`
    CostChange change;
    bool changed_file, watched;
    const char *file; // with its hottest line, if the profiles say; else NULL
    guint32 line;
    GArray *callees; // CalleeCost, the costliest first; NULL if they are not listed
} MethodCost;

// A changed class, or a changed method that was sampled.
typedef struct {
    const char *class;  // "org.example.Buf$Page"
    const char *method; // dotted, or NULL
    bool sampled;
} Suspect;

// Work that one edited method gave up and another took on.
typedef struct {
    const char *from, *to;
    const char *work; // the callee; NULL for the methods' own code
} Move;

typedef struct {
    Benchmark *benchmark; // NULL for bare profiles
    Triage triage;
    const char *reason; // for the verdict
    GPtrArray *notes;   // sentences

    const char *unit; // of the scores
    Sides score;      // of the triage forks
    GArray *forks;    // ForkScore; NULL if it had no files at all
    HostEffect host;  // by which times, mean scores and costs were corrected

    struct {
        guint forks[2]; // both 0 without a CPU or wall-clock profile of each side
        Sides score;
        double slowdown;
    } profiled;

    const char *cost_unit;           // of the three below; NULL without profiles
    Sides all_samples, kept_samples; // before and after filtering
    GArray *buckets, *methods;       // BucketCost, MethodCost
    double unexplained;              // the part of the profiled slowdown that no cause has

    GPtrArray *causes, *concerns; // Cause, the best first
    GArray *suspects;             // Suspect, the likeliest first, also when no cause is named
    GArray *moves;                // Move: those that are large beside the slowdown
    // The profile that is worth taking next, of both sides: EVENT_NONE, an event of which there is no profile yet, or
    // EVENT_CPU while there is none or the forks so far are too noisy to tell. It stops asking by itself.
    Event wanted;

    GStringChunk *pool; // holds the strings that the comparison of the code does not
} Diagnosis;

// One that says "not measured", for no reason yet. Copies the benchmark, which may be NULL.
Diagnosis *diagnosis_new(const Benchmark *benchmark);
void diagnosis_free(Diagnosis *diagnosis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Diagnosis, diagnosis_free)

// A copy of the text that lives as long as the diagnosis; NULL for NULL.
const char *diagnosis_keep(Diagnosis *diagnosis, const char *text);
