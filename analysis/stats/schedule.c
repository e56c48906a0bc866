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
    return triage->verdict == VERDICT_REGRESSION || (triage->verdict == VERDICT_INCONCLUSIVE && triage->low > 0 &&
                                                     !triage->withdrawn && !standing->improved_elsewhere);
}

double schedule_default_budget(double round_seconds, size_t count) {
    const double least_seconds = 15 * 60, pairs_each = 10, pairs_more = 40;
    return fmax(least_seconds, round_seconds * (pairs_each + pairs_more / fmax((double)count, 1)));
}

double schedule_budget(const ScheduleRule *rule, const Standing *standings, size_t count) {
    double round_seconds = 0;
    for (size_t i = 0; i < count; i++)
        round_seconds += standings[i].pair_seconds;
    return rule->budget > 0 ? rule->budget : fmin(schedule_default_budget(round_seconds, count), rule->most_seconds);
}

double schedule_spent(const Standing *standings, size_t count) {
    double seconds = 0;
    for (size_t i = 0; i < count; i++)
        seconds += standings[i].seconds;
    return seconds;
}

// In the order in which they are served. The first two are served whatever the budget.
typedef enum { OTHER_FORK, FIRST_LOOK, VERDICT, PROFILE, DIAGNOSIS, CONCERNS, PROOF, RECHECK, NOTHING } Need;

static Need need_of(const ScheduleRule *rule, const Standing *standing) {
    const Triage *triage = &standing->triage;
    if (standing->failed)
        return NOTHING;
    if (!triage->final && standing->triage_forks[ARM_BASE] != standing->triage_forks[ARM_HEAD])
        return OTHER_FORK;
    if (!triage->final)
        return triage->pairs < TRIAGE_MIN_PAIRS || triage->early ? FIRST_LOOK : VERDICT;
    if (standing->verdict_only)
        return NOTHING;
    size_t profiled = standing->profile_forks[standing->profile_forks[ARM_HEAD] < standing->profile_forks[ARM_BASE]];
    if (!schedule_explains(standing))
        return rule->code_changed && profiled == 0 ? CONCERNS : NOTHING;
    if (profiled < rule->profile_forks)
        return PROFILE;
    if (triage->in_doubt)
        return RECHECK;
    if (!standing->diagnosed)
        return DIAGNOSIS;
    return rule->prove && triage->verdict == VERDICT_REGRESSION && !standing->proved ? PROOF : NOTHING;
}

// Among those with the same need, the largest is served first. An undecided benchmark gets pairs in proportion to the
// chance that it is slower, and somewhat more if they are cheap. Otherwise the worst goes first, by the bot's figure
// until ours is final.
static double urgency(const ScheduleRule *rule, const Standing *standing, Need need) {
    const double least_chance = 0.1;
    const Triage *triage = &standing->triage;
    if (need == VERDICT)
        return (least_chance + triage_chance(triage, rule->threshold)) /
               ((double)triage->pairs * sqrt(standing->pair_seconds));
    double slowdown = triage->final ? triage->slowdown : standing->flagged;
    return isnan(slowdown) ? 0 : slowdown;
}

ScheduledJob schedule_next(const ScheduleRule *rule, const Standing *standings, size_t count) {
    Need best = NOTHING;
    size_t chosen = 0;
    double most = 0;
    for (size_t i = 0; i < count; i++) {
        Need need = need_of(rule, &standings[i]);
        double own = need <= best ? urgency(rule, &standings[i], need) : 0;
        if (need < best || (need == best && own > most)) {
            best = need;
            chosen = i;
            most = own;
        }
    }
    if (best == VERDICT &&
        schedule_spent(standings, count) + standings[chosen].pair_seconds > schedule_budget(rule, standings, count))
        return (ScheduledJob){.kind = JOB_CLOSE, .benchmark = chosen};
    switch (best) {
    case OTHER_FORK:
    case FIRST_LOOK:
    case VERDICT:
        return (ScheduledJob){JOB_TRIAGE, chosen, schedule_arm(standings[chosen].triage_forks, 2)};
    case RECHECK:
        return (ScheduledJob){JOB_RECHECK, chosen, schedule_arm(standings[chosen].recheck_forks, 2)};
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
