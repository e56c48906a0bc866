// All that is known about one benchmark while its causes are sought, and the findings so far.
#pragma once

#include "analysis/cause/selection.h"
#include "analysis/text/phrase.h"

// A cause or a concern.
typedef struct {
    const char *category;
    const Symbol *edit;     // the changed method to edit; NULL to name no culprit
    const Symbol *hot;      // where the time goes, or NULL
    const CodePlace *place; // NULL for the edit's first changed line
    Growth cost;            // in the CPU ledger's unit
    const char *what;       // the sentence's verb and the rest: "now calls `X`". With no edit, the whole sentence
    const char *fix;
    json_t *evidence; // sentences
} Lead;

typedef struct {
    const Side *base, *head;
    const CodeDiff *code; // may be NULL
    Triage triage;
    double threshold; // triage's
    Symbols *symbols;
    Ledger *ledgers[EVENT_NONE];  // by event; NULL without profiles of both sides
    Charges *charges[EVENT_NONE]; // of the stacks that the score depends on
    const Ledger *main;           // the CPU ledger, else the wall-clock one; NULL with neither
    Growth time;                  // of the main ledger's forks: the profiled slowdown
    double slowdown;              // its amount; for bare profiles, all that clearly grew
    bool waits_for_others;        // the benchmark's threads idle while other threads do its work
    Growth bytes;                 // allocated by an operation; NaN if unknown
    const char *incomparable;     // how the benchmark itself changed, or NULL
    GArray *causes, *concerns;    // Lead
    json_t *notes;
    Pool *pool;
} Dossier;

// Borrows the sides and the code.
Dossier *dossier_new(const Side *base, const Side *head, const CodeDiff *code, Triage triage, double threshold);
void dossier_free(Dossier *dossier);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dossier, dossier_free)

// The main ledger's cells; NULL for the owner selects all.
Selection dossier_select(const Dossier *dossier, const Symbol *owner);

// A cost as a part of the slowdown: the smaller and the larger of what the profiled forks and triage make of it.
double dossier_least_part(const Dossier *dossier, Growth cost);
double dossier_most_part(const Dossier *dossier, Growth cost);

// The part of the slowdown that no cause has yet, in the main ledger's unit.
double dossier_rest(const Dossier *dossier);

// The share of their time that the benchmark's threads spent on a CPU; NaN if unknown.
Growth dossier_on_cpu(const Dossier *dossier);
#define LEFT_THE_CPU (-0.15) // a change in that share that noise does not explain

// Whether the profiled forks are slower on head at all, as triage found. If not, they cannot say why.
bool dossier_reproduces(const Dossier *dossier);

// Phrases. They live as long as the dossier.
const char *say_method(const Dossier *dossier, const Symbol *symbol);            // `Buf.putInt`
const char *say_sides(const Dossier *dossier, Growth growth, const char *unit);  // from 81 ns/op to 390 ns/op
const char *say_amount(const Dossier *dossier, double amount, const char *unit); // +310 ns/op

void lead_add_evidence(Lead *lead, const char *format, ...) G_GNUC_PRINTF(2, 3);

// The object in report.json. Only a cause has a share of the slowdown.
json_t *lead_to_json(const Dossier *dossier, const Lead *lead, bool is_cause);
