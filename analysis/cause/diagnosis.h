// From two sides of one benchmark to its verdict, its figures and its causes. docs/diagnosis.md gives the rules.
#pragma once

#include "analysis/cause/side.h"
#include "analysis/stats/triage.h"

typedef struct CodeDiff CodeDiff; // analysis/bytecode/

typedef struct {
    TriageRule rule;
    const Triage *triage;   // a verdict already reached; NULL to judge the stored triage forks
    const GPtrArray *watch; // strings: methods that hold one are always listed; may be NULL
    guint top;              // how many methods are listed for their cost, and for their change; 0 for all
    Event event;            // whose costs `methods` lists
    bool root_at_project;
} DiagnosisOptions;

enum { DIAGNOSIS_MOST_FORKS = 6 }; // no more CPU profiles than this are asked for, on each side

#define DIAGNOSIS_OPTIONS_DEFAULT ((DiagnosisOptions){.rule = TRIAGE_RULE_DEFAULT, .top = 30, .event = EVENT_CPU})

typedef struct {
    json_t *report; // the benchmark's object in report.json
    // The profile that is worth taking next, of both sides: EVENT_NONE, an event of which there is no profile yet, or
    // EVENT_CPU while there is none or the forks so far are too noisy to tell. It stops asking by itself.
    Event wanted;
    // Every changed class and every changed method that was sampled, the most suspect first, also when no cause is
    // named: [{"class": "org.example.Buf$Page", "method": dotted or null, "sampled": bool}]
    json_t *suspects;
} Diagnosis;

// `code` is NULL when there are no classes to compare. Cannot fail: missing evidence gives a weaker answer.
Diagnosis *diagnose(const Side *base, const Side *head, const CodeDiff *code, const DiagnosisOptions *options);
void diagnosis_free(Diagnosis *diagnosis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Diagnosis, diagnosis_free)

// A check on an experiment, by the sides' CPU profiles: a method that does real work in both base and head, but next to
// none in the patched arm, which therefore is fast for the wrong reason. NULL if there is none; the caller frees it.
char *diagnosis_vanished_work(const Side *base, const Side *head, const Side *patched);
