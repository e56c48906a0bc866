// A benchmark's verdict from its stored forks, and the sentence that gives the reason.
#pragma once

#include "analysis/cause/comparison.h"
#include "analysis/model/course.h"

// By the triage forks; where neither side has one, by the profiled forks' scores.
Triage verdict_of_sides(const Side *base, const Side *head, const TriageRule *rule);

// For a comparison whose causes have been sought. `course` is NULL for stored results.
const char *verdict_reason(const Comparison *comparison, const TriageRule *rule, const Course *course);
