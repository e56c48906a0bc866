// What one confirmed experiment shows, and how a cause says it.
#pragma once

#include "analysis/bytecode/code.h"
#include "analysis/model/diagnosis.h"

typedef struct {
    const Experiment *experiment;
    const CodeDiff *code;
    // What it undid, less what another experiment undid without it: two measured builds differ by this alone.
    Variant own;
    double share;       // of the slowdown that this adds; NaN or 0 if it adds none beyond the noise
    GPtrArray *methods; // CodeMethod: the edits in `own` that can act by themselves
} Finding;

// `guilty` is the benchmark's findings, of which the experiment is one.
Finding finding_of(const Experiment *experiment, const CodeDiff *code, const GPtrArray *experiments,
                   const GPtrArray *guilty);
void finding_clear(Finding *finding);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Finding, finding_clear)

// Fills in a new cause, for a finding that the profiles did not point at.
void finding_explain(const Finding *finding, Diagnosis *diagnosis, Cause *cause);

// Gives a cause the experiment, with its place, commit and share.
void finding_confirm(const Finding *finding, Diagnosis *diagnosis, Cause *cause);
