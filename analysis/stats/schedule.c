#include "analysis/stats/schedule.h"

#include <math.h>

const char *arm_name(Arm arm) {
    static const char *const NAMES[] = {"base", "head", "patched"};
    return NAMES[arm];
}

Arm schedule_arm(const size_t *forks, size_t arms) {
    size_t round = forks[0];
    for (size_t arm = 1; arm < arms; arm++)
        round = forks[arm] < round ? forks[arm] : round;
    size_t arm = round % arms;
    while (forks[arm] > round)
        arm = (arm + 1) % arms;
    return (Arm)arm;
}

bool schedule_explains(const Standing *standing) {
    const Triage *triage = &standing->triage;
    return triage->verdict == VERDICT_REGRESSION ||
           (triage->verdict == VERDICT_INCONCLUSIVE && triage->low > 0 && !standing->improved_elsewhere);
}

// In the order in which they are served.
typedef enum { FIRST_LOOK, VERDICT, PROFILE, DIAGNOSIS, CONCERNS, PROOF, NOTHING } Need;

static Need need_of(const ScheduleRule *rule, const Standing *standing) {
    if (standing->failed)
        return NOTHING;
    if (!standing->triage.final)
        return standing->triage.pairs < TRIAGE_MIN_PAIRS ? FIRST_LOOK : VERDICT;
    size_t profiled = standing->profile_forks[standing->profile_forks[ARM_HEAD] < standing->profile_forks[ARM_BASE]];
    if (!schedule_explains(standing))
        return rule->code_changed && profiled == 0 ? CONCERNS : NOTHING;
    if (profiled < rule->profile_forks)
        return PROFILE;
    if (!standing->diagnosed)
        return DIAGNOSIS;
    return rule->prove && standing->triage.verdict == VERDICT_REGRESSION && !standing->proved ? PROOF : NOTHING;
}

// The bot's figure until ours is final, so that the order holds still and a pair's two forks stay together.
static double severity(const Standing *standing) {
    double slowdown = standing->triage.final ? standing->triage.slowdown : standing->flagged;
    return isnan(slowdown) ? 0 : slowdown;
}

ScheduledJob schedule_next(const ScheduleRule *rule, const Standing *standings, size_t count) {
    Need best = NOTHING;
    size_t chosen = 0;
    for (size_t i = 0; i < count; i++) {
        Need need = need_of(rule, &standings[i]);
        if (need < best || (need == best && severity(&standings[i]) > severity(&standings[chosen]))) {
            best = need;
            chosen = i;
        }
    }
    switch (best) {
    case FIRST_LOOK:
    case VERDICT:
        return (ScheduledJob){JOB_TRIAGE, chosen, schedule_arm(standings[chosen].triage_forks, 2)};
    case PROFILE:
    case CONCERNS:
        return (ScheduledJob){JOB_PROFILE, chosen, schedule_arm(standings[chosen].profile_forks, 2)};
    case DIAGNOSIS:
        return (ScheduledJob){.kind = JOB_DIAGNOSE, .benchmark = chosen};
    case PROOF:
        return (ScheduledJob){.kind = JOB_PROVE, .benchmark = chosen};
    default:
        return (ScheduledJob){.kind = JOB_NONE};
    }
}
