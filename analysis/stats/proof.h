// The stopping rule of one experiment: rounds of fresh forks of base, head and a patched head.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum { PROOF_NOT_RUN, PROOF_INCONCLUSIVE, PROOF_REFUTED, PROOF_CONFIRMED } ProofOutcome;

const char *proof_outcome_name(ProofOutcome outcome);

enum { PROOF_MIN_ROUNDS = 3 };

// The smallest part of a slowdown that is looked for on its own.
#define PROOF_LEAST_SHARE 0.25

typedef struct {
    const double *base, *head, *patched; // time per operation
    size_t rounds, max_rounds;
    double share; // how much of the slowdown the patch is claimed to undo; it must undo over half of that
} Rounds;

typedef struct {
    ProofOutcome outcome;
    bool final;                  // more rounds would not be looked at
    bool partial;                // not confirmed, yet it surely undoes a part: worth a test of a smaller claim
    bool suspect;                // clearly faster than base, so it probably skips work
    double recovered, low, high; // (head - patched) / (head - base), with a 95% interval; NaN if unknown
    const char *reason;          // why it is inconclusive; static
} Proof;

// What is configured, unless that is 0. A slowdown that triage needed many pairs to see needs many rounds too.
size_t proof_max_rounds(size_t configured, size_t triage_pairs);

Proof proof_judge(const Rounds *rounds);
