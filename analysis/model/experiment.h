// An experiment measures base, head and a variant of head in rounds, to test a claim about the slowdown.
#pragma once

#include "analysis/model/series.h"
#include "analysis/model/source_diff.h"
#include "analysis/stats/proof.h"

typedef enum {
    VARIANT_EDITS,  // some hunks are undone, and some classes, resources or dependencies are taken from base
    VARIANT_FLAGS,  // head runs with JVM flags that force a method to be inlined
    VARIANT_COMMIT, // a commit between base and head stands in for head
    VARIANT_KINDS,
} VariantKind;

// How a changed unit (analysis/bytecode/units.h) is named. Two packages may each have a Buf.class, so its first jar
// entry, which may be NULL, tells them apart.
typedef struct {
    char *name, *entry;
} UnitName;

// It owns all that it points to.
typedef struct {
    VariantKind kind;
    union {
        struct {
            GArray *hunks; // Hunk, the likeliest first
            GArray *units; // UnitName
        };
        struct {
            char *method;
            GStrv flags;
        };
        char *commit;
    };
} Variant;

void variant_clear(Variant *variant);

// These are for VARIANT_EDITS. The first has no hunks and no units yet.
Variant variant_of_edits(void);
Variant variant_copy_edits(const Variant *variant);
void variant_add_unit(Variant *variant, const char *name, const char *entry);
void variant_add_edits(Variant *variant, const Variant *other);
void variant_subtract(Variant *variant, const Variant *other);

// How many hunks and units it has; 0 for another kind.
guint variant_size(const Variant *variant);

typedef struct {
    guint number; // from 1, among its benchmark's
    Variant variant;
    char *description; // what is tested, in words: "restoring `Buf.class` alone"
    double share;      // how much of the slowdown the variant is claimed to undo
    size_t max_rounds;
    bool checked;  // an unscored fork has shown the variant to be sound
    char *not_run; // why it could not be measured, or NULL
    bool crashed;  // that reason is a fork's failure
    // For VARIANT_EDITS; each may be NULL.
    char *patch;            // a unified diff that does to head what the variant does
    char *dependency_patch; // the same for the hunks in a dependency's sources
    char *commit;           // the one that changed the version of the dependency that it is about
    Series arms[ARM_COUNT];
    HostEffect host; // by which their times were corrected
    Proof proof;
} Experiment;

// Takes the variant and the description. It has no number and no series until it is stored.
Experiment *experiment_new(Variant variant, char *description, double share);
void experiment_free(Experiment *experiment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Experiment, experiment_free)

// Brings `proof` up to date with the forks.
void experiment_judge(Experiment *experiment);

// Among an array of Experiment pointers; NULL if there is none.
const Experiment *experiment_forcing(const GPtrArray *experiments, const char *method);
const Experiment *experiment_at_commit(const GPtrArray *experiments, const char *commit);

// What a benchmark's experiments have shown so far.
typedef struct {
    GPtrArray *guilty;     // Experiment, borrowed: those that confirmed a variant which could not be narrowed further
    GPtrArray *unfinished; // those of them whose narrowing was cut short
    GStrv commits;         // NULL, or once bisected: the commits among which the slowdown came in, oldest first
} Findings;

void findings_clear(Findings *findings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Findings, findings_clear)
