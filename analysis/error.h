// How the pure core fails.
#pragma once

#include <glib.h>

#define ANALYSIS_ERROR g_quark_from_static_string("jmhwhy-analysis")

typedef enum {
    ANALYSIS_ERROR_INPUT,       // not a format that we read, or damaged
    ANALYSIS_ERROR_AMBIGUOUS,   // readable in more than one way; the message names the setting that settles it
    ANALYSIS_ERROR_EMPTY,       // a profile with no samples, or results with no scores
    ANALYSIS_ERROR_LIMIT,       // past one of the documented limits
    ANALYSIS_ERROR_UNSUPPORTED, // from a JVM that cannot be analysed
    ANALYSIS_ERROR_NO_MATCH,    // a profile lacks the event, the label or the time that was asked for
} AnalysisError;
