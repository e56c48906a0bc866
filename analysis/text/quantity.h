// Durations, percentages and sizes as people type them: any letter case, spaces or none, a decimal point or comma.
// None is negative. Failures are ANALYSIS_ERROR_INPUT, and quote the text with an example of a good one.
#pragma once

#include <glib.h>
#include <stdbool.h>

// "30s", "30 s", "1m30s", "1.5 hours", "200 ms", "2d". A bare number other than 0 is refused.
bool duration_parse(const char *text, double *seconds, GError **err);

// The seconds in one "ns", "µs", "min", "hours"...; NaN for any other word.
double duration_unit(const char *word);

// Rounded for people: "250ms", "4.5s", "1m30s", "5h02m". duration_parse reads it back. The caller frees it.
char *duration_format(double seconds);

// "5%", "5 %" and "0.05" all give 0.05. A bare number of 1 or more could mean either, and is refused.
bool percent_parse(const char *text, double *fraction, GError **err);

// "500MB", "2 GiB", "1.5g". A bare number is refused.
bool size_parse(const char *text, double *bytes, GError **err);
