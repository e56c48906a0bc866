// One side's files, told apart by content: JMH results, profiled forks, classes, jvm.json and changes.json.
#pragma once

#include "analysis/cause/side.h"
#include "analysis/stacks/filters.h"
#include "orchestrator/input.h"

#define LOAD_MAX_JAR_BYTES ((size_t)4 << 30)

// What a user asked to be read of each profile. All of it may be zero.
typedef struct {
    const char *event; // as typed; it may be a pprof sample type
    const char *const *labels;
    const char *range;
    bool all_labels; // for a page
} ProfileChoice;

// Where profiles of that event stand among a side's forks: the live heap with allocations, and whatever is neither time
// on a thread nor memory with locks. EVENT_CPU for NULL.
Event load_event_slot(const char *event);

typedef struct {
    const Filters *filters;
    Event event; // what a profile is taken for when nothing says
    ProfileChoice choice;
} LoadOptions;

typedef struct {
    GPtrArray *sides;    // Side: one for each benchmark, and one without a name for bare profiles
    GPtrArray *classes;  // char *: the paths of jars and class files
    GBytes *piped;       // the content of the only one, if it cannot be read twice; else NULL
    json_t *recordings;  // [{"path", "event"}]: the JFR recordings that profiles were read from
    json_t *changes;     // changes.json, or NULL
    json_t *jvm;         // jvm.json, or NULL
    GPtrArray *warnings; // char *: each names a file that was damaged, and so left out
    GPtrArray *results;  // owns what the forks borrow
} SideFiles;

// Reads a file ("-" is standard input), or a folder with all below it but names that start with a dot. A selection may
// follow an @ (profiles/selection.h). In a folder a
// damaged file is only a warning, and there may be nothing at all. Fails with RUN_ERROR_FILE or an ANALYSIS_ERROR.
SideFiles *side_files_load(const char *operand, const LoadOptions *options, GError **err);
void side_files_free(SideFiles *loaded);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SideFiles, side_files_free)

// The side for that benchmark, or for NULL the only side. NULL if there is none.
const Side *side_files_side(const SideFiles *loaded, const Benchmark *benchmark);
