// How one benchmark's triage went in a run: the rule that it is judged by, and what was repeated or changed on the way.
#pragma once

#include "analysis/model/experiment.h"

typedef struct {
    TriageRule rule;
    double budget;       // the run's, in seconds, if that is what ended it; else 0
    guint repeated;      // pairs that were set aside as disturbed
    HostReading worst;   // the highest readings among those
    int doublings;       // of the warm-up
    double first_warmup; // its seconds before that
    double lost_seconds; // of all forks that were set aside for either reason

    // The rest is only for the report.
    double pair_seconds;
    guint disturbed;          // pairs that were kept although they are
    bool short_warmup;        // its forks are still getting faster while they are measured
    HostEffect host;          // how triage's scores follow the host's speed
    double measured_slowdown; // before the correction for that
    guint corrected_experiments;
    Triage warmup;       // as warmup_compare gives it
    const char *command; // that measures it alone
    double time_limit;   // the run's
} Course;

// Each is base's and head's.
typedef struct {
    const Series *triage, *profiled, *recheck;
    const GPtrArray *experiments; // Experiment, whose base and head arms are fresh forks too
} CourseForks;

// The verdict of triage, as the later forks leave it.
Triage course_verdict(const Course *course, const CourseForks *forks);
