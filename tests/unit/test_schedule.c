#include "analysis/stats/schedule.h"

#include <glib.h>
#include <math.h>

// Plays a whole run on a noiseless host. Each job is a letter for its kind and the benchmark's number.
static char *play(const ScheduleRule *rule, Standing *standings, const double *slowdowns, size_t count) {
    GString *jobs = g_string_new(NULL);
    for (ScheduledJob job; (job = schedule_next(rule, standings, count)).kind != JOB_NONE;) {
        Standing *standing = &standings[job.benchmark];
        double slow = 1 + slowdowns[job.benchmark], base[] = {1, 1, 1}, head[] = {slow, slow, slow};
        char word[] = {" tcrpdx"[job.kind], (char)('0' + job.benchmark), ' ', 0};
        if (!g_str_has_suffix(jobs->str, word))
            g_string_append(jobs, word);
        standing->triage_forks[job.arm] += job.kind == JOB_TRIAGE;
        standing->profile_forks[job.arm] += job.kind == JOB_PROFILE;
        standing->diagnosed |= job.kind == JOB_DIAGNOSE;
        standing->proved |= job.kind == JOB_PROVE;
        standing->triage = triage_sequential(&TRIAGE_RULE_DEFAULT, (Forks){base, standing->triage_forks[ARM_BASE], NAN},
                                             (Forks){head, standing->triage_forks[ARM_HEAD], NAN});
    }
    return g_strchomp(g_string_free(jobs, FALSE));
}

static void check_verdicts_before_proofs(void) {
    Standing standings[] = {{.flagged = 0.1}, {.flagged = 0.5}, {.flagged = 0.3}, {.flagged = 0.9, .failed = true}};
    g_autofree char *jobs =
        play(&(ScheduleRule){3, .code_changed = true, .prove = true}, standings, (double[]){0.4, 0, 0.2, 1}, 4);
    g_assert_cmpstr(jobs, ==, "t1 t2 t0 p0 p2 d0 d2 p1 x0 x2");
    g_assert_cmpuint(standings[0].profile_forks[ARM_HEAD], ==, 3);
    g_assert_cmpuint(standings[1].profile_forks[ARM_HEAD], ==, 1);
}

static void check_without_proof_or_changed_code(void) {
    Standing standings[] = {{.flagged = NAN}, {.flagged = NAN}};
    g_autofree char *jobs = play(&(ScheduleRule){.profile_forks = 3}, standings, (double[]){0, 0.4}, 2);
    g_assert_cmpstr(jobs, ==, "t0 t1 p1 d1");
}

static void check_other_suite(void) {
    Standing standing = {.triage = {.verdict = VERDICT_INCONCLUSIVE, .low = 0.01}};
    g_assert_true(schedule_explains(&standing));
    standing.improved_elsewhere = true;
    g_assert_false(schedule_explains(&standing));
    standing.triage.verdict = VERDICT_REGRESSION;
    g_assert_true(schedule_explains(&standing));
}

static Standing undecided(size_t pairs, double slowdown) {
    return (Standing){.triage = {VERDICT_INCONCLUSIVE, .pairs = pairs, .slowdown = slowdown, .error = 0.04},
                      .triage_forks = {pairs, pairs},
                      .seconds = 10.0 * (double)pairs,
                      .pair_seconds = 10};
}

static void check_budget(void) {
    ScheduleRule rule = {.threshold = 0.05, .budget = 150};
    Standing standings[] = {undecided(4, -0.01), undecided(10, 0.1)};
    ScheduledJob job = schedule_next(&rule, standings, 2);
    g_assert_true(job.kind == JOB_TRIAGE && job.benchmark == 1);
    rule.budget = 149;
    g_assert_cmpint(schedule_next(&rule, standings, 2).kind, ==, JOB_CLOSE);
    standings[0].triage_forks[ARM_BASE]++; // a pair that is begun is finished
    job = schedule_next(&rule, standings, 2);
    g_assert_true(job.kind == JOB_TRIAGE && job.benchmark == 0 && job.arm == ARM_HEAD);
    g_assert_cmpfloat(schedule_budget(&(ScheduleRule){.most_seconds = 1e6}, standings, 2), ==, 900);
    g_assert_cmpfloat(schedule_budget(&(ScheduleRule){.most_seconds = 60}, standings, 2), ==, 60);
}

static void check_order_of_arms(void) {
    const char *wanted[] = {"011001100110", "012120201012"};
    for (size_t arms = 2; arms <= 3; arms++) {
        size_t forks[ARM_COUNT] = {0};
        for (const char *arm = wanted[arms - 2]; *arm; forks[*arm++ - '0']++)
            g_assert_cmpint(schedule_arm(forks, arms), ==, *arm - '0');
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/schedule/verdicts-before-proofs", check_verdicts_before_proofs);
    g_test_add_func("/schedule/without-proof-or-changed-code", check_without_proof_or_changed_code);
    g_test_add_func("/schedule/other-suite", check_other_suite);
    g_test_add_func("/schedule/budget", check_budget);
    g_test_add_func("/schedule/order-of-arms", check_order_of_arms);
    return g_test_run();
}
