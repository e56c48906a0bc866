// The whole offline analysis of two files or folders, for `diff`, `report` and the measuring loop.
#pragma once

#include "analysis/cause/diagnose.h"
#include "orchestrator/load/side_files.h"

// The comparison of two sides' classes, joined to head's changes.json: code/base and code/head of a run folder. Load it
// once, and share it between benchmarks. NULL if a side has no classes; what is damaged is added to `warnings`.
// A jvm.json among head's files gives the Java release, for multi-release jars; without one it is the newest.
CodeDiff *analyse_code(const char *base_path, const char *head_path, GPtrArray *warnings);

typedef struct {
    DiagnosisOptions diagnosis;
    const Filters *filters;
    const CodeDiff *code; // NULL: compare the classes among the two sides' own files
    ProfileChoice choice;
} AnalyseOptions;

typedef struct {
    const Side *base, *head; // never NULL, but they may have no forks
    Diagnosis *diagnosis;    // NULL once a report has taken it
} Analysed;

typedef struct {
    GPtrArray *benchmarks; // Analysed: at most one for a benchmark's folders in a run, and none before its first fork
    GPtrArray *warnings;   // char *
    const CodeDiff *code;  // the one used, or NULL
    SideFiles *base, *head;
    CodeDiff *own_code;
} Analysis;

// Fails as side_files_load does, or with ANALYSIS_ERROR_UNSUPPORTED for profiles of a JVM that cannot be analysed.
Analysis *analyse(const char *base_path, const char *head_path, const AnalyseOptions *options, GError **err);
void analysis_free(Analysis *analysis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Analysis, analysis_free)
