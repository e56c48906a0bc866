// One side's files, told apart by content: JMH results, profiled forks, classes, jvm.json and changes.json.
#pragma once

#include "analysis/cause/side.h"
#include "analysis/stacks/filters.h"
#include "orchestrator/input.h"

#define LOAD_MAX_JAR_BYTES ((size_t)4 << 30)

typedef struct {
    const Filters *filters;
    Event event; // what a profile is taken for when nothing says, and what is read from a JFR recording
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

// Reads a file ("-" is standard input), or a folder with all below it but names that start with a dot. In a folder a
// damaged file is only a warning, and there may be nothing at all. Fails with RUN_ERROR_FILE or an ANALYSIS_ERROR.
SideFiles *side_files_load(const char *path, const LoadOptions *options, GError **err);
void side_files_free(SideFiles *loaded);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SideFiles, side_files_free)

// The side for that benchmark, or for NULL the only side. NULL if there is none.
const Side *side_files_side(const SideFiles *loaded, const Benchmark *benchmark);

// The rest of an input that holds collapsed stacks. Errors name the file.
Profile *load_profile(Input *input, const Filters *filters, GError **err);
