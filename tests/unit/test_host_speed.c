// The correction for the host's speed, against a simulated host. `build/unit/test_host_speed --verbose` prints the
// rates.
#include "analysis/cause/course_words.h"
#include "analysis/model/experiment.h"

#include <math.h>
#include <string.h>

enum { RUNS = 4000, MOST_PAIRS = 40, SUITE = 20 };

typedef struct {
    double slope;    // how the benchmark follows the host
    double noise;    // between forks, beside that
    double slowdown; // of head's own work
    double crowding; // how much head slows the host itself
    bool ungauged;
} World;

// One fork in four has the core to itself for a part of its time, and a reading errs by 2%.
static void add_fork(const World *world, GRand *random, bool of_head, Series *series) {
    double normal[2], radius = sqrt(-2 * log(1 - g_rand_double(random))), angle = 2 * G_PI * g_rand_double(random);
    normal[0] = radius * cos(angle);
    normal[1] = radius * sin(angle);
    double speed =
        g_rand_double(random) < 0.25 ? g_rand_double_range(random, 1, 1.7) : g_rand_double_range(random, 0.95, 1.05);
    speed /= 1 + of_head * world->crowding;
    double time = (1 + of_head * world->slowdown) * pow(speed, -world->slope) * exp(world->noise * normal[0]);
    HostReading reading = {.speed = world->ungauged ? NAN : 20000 * speed * exp(0.02 * normal[1])};
    g_array_append_val(series->times, time);
    g_array_append_val(series->readings, reading);
}

typedef struct {
    double slower, pairs; // the share of runs that end as a regression, or as confirmed; their mean length
} Rates;

static Rates triage_rates(World world, int benchmarks) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    TriageRule rule = {0.05, MOST_PAIRS, .benchmarks = benchmarks};
    Rates rates = {0};
    for (int run = 0; run < RUNS; run++) {
        Series sides[] = {series_new(), series_new()};
        Triage triage = {0};
        while (!triage.final) {
            add_fork(&world, random, false, &sides[0]);
            add_fork(&world, random, true, &sides[1]);
            triage = series_triage(&rule, sides);
        }
        rates.slower += (triage.verdict == VERDICT_REGRESSION) / (double)RUNS;
        rates.pairs += (double)triage.pairs / RUNS;
        series_clear(&sides[0]);
        series_clear(&sides[1]);
    }
    g_test_message("regression: %.2f%% in %.1f pairs", 100 * rates.slower, rates.pairs);
    return rates;
}

static Rates proof_rates(World world, bool guilty) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    Rates rates = {0};
    for (int run = 0; run < RUNS; run++) {
        Experiment *experiment = experiment_new(variant_of_edits(), NULL, 1);
        experiment->max_rounds = MOST_PAIRS;
        for (Arm arm = 0; arm < ARM_COUNT; arm++)
            experiment->arms[arm] = series_new();
        while (!experiment->proof.final) {
            for (Arm arm = 0; arm < ARM_COUNT; arm++)
                add_fork(&world, random, arm == ARM_HEAD || (arm == ARM_PATCHED && !guilty), &experiment->arms[arm]);
            experiment_judge(experiment);
        }
        rates.slower += (experiment->proof.outcome == PROOF_CONFIRMED) / (double)RUNS;
        rates.pairs += (double)series_pairs(experiment->arms) / RUNS;
        experiment_free(experiment);
    }
    g_test_message("confirmed: %.2f%% in %.1f rounds", 100 * rates.slower, rates.pairs);
    return rates;
}

static void check_small_slowdown(void) {
    Rates corrected = triage_rates((World){1.2, 0.03, .slowdown = 0.08}, 1);
    Rates measured = triage_rates((World){1.2, 0.03, .slowdown = 0.08, .ungauged = true}, 1);
    g_assert_cmpfloat(corrected.slower, >, 0.95);
    g_assert_cmpfloat(measured.slower, <, 0.6);
    g_assert_cmpfloat(corrected.pairs, <, measured.pairs / 2);
}

static void check_error_rate(void) {
    g_assert_cmpfloat(triage_rates((World){1.2, .noise = 0.03}, SUITE).slower, <, 0.05 / SUITE);
    g_assert_cmpfloat(triage_rates((World){1.2, .noise = 0.08}, SUITE).slower, <, 0.05 / SUITE);
    g_assert_cmpfloat(triage_rates((World){0, .noise = 0.1}, 1).slower, <, 0.05);
}

static void check_crowding(void) {
    g_assert_cmpfloat(triage_rates((World){1, 0.03, .crowding = 0.3}, 1).slower, >, 0.95);
}

static void check_proof(void) {
    g_assert_cmpfloat(proof_rates((World){1.2, 0.03, .slowdown = 0.08}, true).slower, >, 0.95);
    g_assert_cmpfloat(proof_rates((World){1.2, 0.03, .slowdown = 0.08, .ungauged = true}, true).slower, <, 0.5);
    g_assert_cmpfloat(proof_rates((World){1.2, 0.03, .slowdown = 0.08}, false).slower, <, 0.005);
}

static void check_missing_readings(void) {
    const double speeds[] = {1, 2, NAN, 0.5, 4, 0.25, 2, 0, 0.5, 1, 0.25, 4};
    double times[] = {10, 5, 10, 20, 2.5, 40, 6, 12, 24, 12, 48, 3};
    HostEffect effect = host_speed_correct(times, speeds, 2, 6);
    g_assert_cmpfloat_with_epsilon(effect.slope, 1, 1e-9);
    for (size_t i = 0; i < G_N_ELEMENTS(times); i++)
        g_assert_cmpfloat_with_epsilon(times[i], i < 6 ? 10 : 12, 1e-9);
}

static void check_one_odd_fork(void) {
    const double speeds[] = {100, 101, 99, 100.5, 100, 99, 101, 77};
    double times[] = {100, 100.5, 99.5, 99, 100, 101, 99, 130};
    g_assert_cmpfloat(host_speed_correct(times, speeds, 2, 4).slope, ==, 0);
    g_assert_cmpfloat(times[7], ==, 130);
}

static void check_advice(void) {
    g_autoptr(GStringChunk) pool = g_string_chunk_new(256);
    Triage triage = {VERDICT_INCONCLUSIVE, true, 16, 0.03, -0.1, 0.18, .error = 0.066};
    Course course = {TRIAGE_RULE_DEFAULT, .budget = 300, .pair_seconds = 12, .command = "jmhwhy run",
                     .time_limit = 3600};
    g_assert_nonnull(strstr(course_reason(&triage, &course.rule, &course, pool), "more than 4 h"));
    course.host.widening = 4;
    g_assert_nonnull(strstr(course_reason(&triage, &course.rule, &course, pool), "should decide it"));
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/host-speed/small-slowdown", check_small_slowdown);
    g_test_add_func("/host-speed/error-rate", check_error_rate);
    g_test_add_func("/host-speed/a-head-that-slows-the-host", check_crowding);
    g_test_add_func("/host-speed/proof", check_proof);
    g_test_add_func("/host-speed/missing-readings", check_missing_readings);
    g_test_add_func("/host-speed/one-odd-fork-of-head", check_one_odd_fork);
    g_test_add_func("/host-speed/advice", check_advice);
    return g_test_run();
}
