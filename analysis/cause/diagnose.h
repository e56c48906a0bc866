// From two sides of one benchmark to its verdict, its figures and its causes. docs/diagnosis.md gives the rules.
#pragma once

#include "analysis/bytecode/code.h"
#include "analysis/cause/side.h"
#include "analysis/model/course.h"
#include "analysis/model/diagnosis.h"

typedef struct {
    TriageRule rule;
    const Triage *triage;   // a verdict already reached; NULL to judge the stored triage forks
    const Course *course;   // how that was reached, or NULL
    const GPtrArray *watch; // strings: methods that hold one are always listed; may be NULL
    guint top;              // how many methods are listed for their cost, and for their change; 0 for all
    Event event;            // whose costs `methods` lists
    bool root_at_project;
} DiagnosisOptions;

enum { DIAGNOSIS_MOST_FORKS = 6 }; // no more CPU profiles than this are asked for, on each side

#define DIAGNOSIS_OPTIONS_DEFAULT ((DiagnosisOptions){.rule = TRIAGE_RULE_DEFAULT, .top = 30, .event = EVENT_CPU})

// `code` is NULL when there are no classes to compare; else it must outlive the result. Cannot fail: missing evidence
// gives a weaker answer.
Diagnosis *diagnose(const Side *base, const Side *head, const CodeDiff *code, const DiagnosisOptions *options);
