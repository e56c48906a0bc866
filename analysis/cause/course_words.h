// What the report says of a verdict and of the way to it. All phrases are made in the pool.
#pragma once

#include "analysis/model/course.h"
#include "analysis/text/phrase.h"

// Why the scores gave that verdict; for an inconclusive one, also what would decide it. `course` is NULL for stored
// results, and the triage must have been measured.
const char *course_reason(const Triage *triage, const TriageRule *rule, const Course *course, Pool *pool);

// Appends sentences on repeated pairs and a longer warm-up.
void course_add_notes(const Course *course, Pool *pool, GPtrArray *notes);
