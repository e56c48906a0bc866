// From the files that a sample left on the host to its figures, its score and its profile. The measured code could have
// written any of them, so no name is used as a path unchecked.
#pragma once

#include "analysis/scenario/sample.h"
#include "remote/scenario/scenario.h"

typedef struct {
    const SampleOrder *order;
    GHashTable *files; // as the host sent them, by name
    char *facts;       // lines of KEY=VALUE
    ServiceSample *sample;
    GHashTable *kept; // the files for the sample's folder, by path
    GString *stacks;  // of all its processes
    double worth;     // the nanoseconds or bytes of a count among those
} SampleReading;

// Takes the files.
SampleReading reading_new(const SampleOrder *order, GHashTable *files);
void reading_clear(SampleReading *reading);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SampleReading, reading_clear)

// One of the files, whose name is the two words; empty if there is none. The caller frees it.
char *reading_text(const SampleReading *reading, const char *kind, const char *name);

// Every service's output and the load's, each under a heading. The caller frees it.
char *reading_logs(const SampleReading *reading);

// Fills in all but the load's figures.
void reading_take_services(SampleReading *reading, const Supervisor *supervisor);

// The text of result.json. Fails with REMOTE_ERROR_SCENARIO if too many requests failed, or the load gave no score.
char *reading_score(const SampleReading *reading, GError **err);

// The nanoseconds of CPU that processes used which are not below the job.
double reading_outside_cpu(const SampleReading *reading);

// How long the load ran, by our own clock.
double reading_seconds(const SampleReading *reading);
