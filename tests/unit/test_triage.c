#include "analysis/stats/student.h"
#include "analysis/stats/triage.h"
#include "analysis/stats/warmup.h"

#include <glib.h>
#include <math.h>

#define STEADY                                                                                                         \
    { 100, 100, 100 }
#define B                                                                                                              \
    { 100, 101, 99, 100, 102, 98, 100, 101, 99, 100 }

// clang-format off
// The rule by which run folders of 0.1.0 are judged.
static const struct Vector {
    const char *path;
    double base[10], head[10];
    Verdict verdict;
    size_t pairs;
    double d, low, high;
} VECTORS[] = {
    {"/triage/identical", STEADY, STEADY, VERDICT_NO_REGRESSION, 3, 0, -0.01880, 0.01880},
    {"/triage/just-over", STEADY, {106, 106, 106}, VERDICT_REGRESSION, 3, 0.05827, 0.03947, 0.07707},
    {"/triage/just-under", STEADY, {103, 103, 103}, VERDICT_NO_REGRESSION, 3, 0.02956, 0.01076, 0.04835},
    {"/triage/slower", B, {110, 113, 108}, VERDICT_REGRESSION, 3, 0.09820, 0.00612, 0.19027},
    {"/triage/faster", B, {80, 82, 79}, VERDICT_NO_REGRESSION, 3, -0.21907, -0.29059, -0.14755},
    {"/triage/outlier", B, {100, 150, 99, 101, 100, 100, 102, 98, 100, 101},
     VERDICT_INCONCLUSIVE, 10, 0.04155, -0.05042, 0.13352},
    {"/triage/at-threshold", B, {104, 105, 103, 106, 104, 105, 104, 106, 104, 105},
     VERDICT_INCONCLUSIVE, 10, 0.04500, 0.03514, 0.05485},
};
// clang-format on

static void check_vector(const void *data) {
    const struct Vector *v = data;
    Triage got = {0};
    for (size_t n = 1; !got.final; n++)
        got =
            triage_sequential(&(TriageRule){0.05, .per_row = true}, (Forks){v->base, n, NAN}, (Forks){v->head, n, NAN});
    g_assert_cmpint(got.verdict, ==, v->verdict);
    g_assert_cmpuint(got.pairs, ==, v->pairs);
    g_assert_cmpfloat_with_epsilon(log1p(got.slowdown), v->d, 1e-5);
    g_assert_cmpfloat_with_epsilon(log1p(got.low), v->low, 1e-5);
    g_assert_cmpfloat_with_epsilon(log1p(got.high), v->high, 1e-5);
}

static void check_quantiles(void) {
    static const double TABLE[][3] = {{0.975, 1, 12.7062}, {0.995, 2, 9.9248}, {0.95, 6, 1.9432},
                                      {0.999, 6, 5.2076},  {0.99, 57, 2.3936}, {0.975, 1e6, 1.9600}};
    for (size_t i = 0; i < G_N_ELEMENTS(TABLE); i++)
        g_assert_cmpfloat_with_epsilon(student_quantile(TABLE[i][0], TABLE[i][1]), TABLE[i][2], 1e-4);
}

static void check_stored(void) {
    const double base[] = {100, 101, 99, 100}, head[] = {130, 131};
    Triage unequal = triage_stored(&TRIAGE_RULE_DEFAULT, (Forks){base, 4, NAN}, (Forks){head, 2, NAN});
    g_assert_cmpint(unequal.verdict, ==, VERDICT_REGRESSION);
    Triage one = triage_stored(&TRIAGE_RULE_DEFAULT, (Forks){base, 4, NAN}, (Forks){head, 1, NAN});
    g_assert_cmpint(one.verdict, ==, VERDICT_INCONCLUSIVE);
    g_assert_cmpfloat_with_epsilon(one.slowdown, 0.3, 1e-3);
    g_assert_true(isnan(one.low));
}

static void check_single_fork(void) {
    const TriageRule rule = {.threshold = 0.05, .single_fork = true};
    const double base = 100, head = 120;
    g_assert_cmpint(triage_sequential(&rule, (Forks){&base, 1, 0.02}, (Forks){&head, 1, 0.02}).verdict, ==,
                    VERDICT_REGRESSION);
    g_assert_cmpint(triage_sequential(&rule, (Forks){&base, 1, 0.1}, (Forks){&head, 1, 0.1}).verdict, ==,
                    VERDICT_NO_REGRESSION);
    g_assert_cmpint(triage_sequential(&rule, (Forks){&base, 1, NAN}, (Forks){&head, 1, NAN}).verdict, ==,
                    VERDICT_INCONCLUSIVE);
}

enum { MOST = 400 };

// Forks that alternate between two speeds, `spread` either side of `mean`, on a host that slows by `drift` a pair.
static Forks made_up(double *times, size_t count, double mean, double spread, double drift) {
    for (size_t i = 0; i < count; i++)
        times[i] = mean * exp((i % 2 ? spread : -spread) + drift * (double)i);
    return (Forks){times, count, NAN};
}

static const struct Sequence {
    const char *path;
    TriageRule rule;
    double slowdown, spread, drift;
    Verdict verdict;
    size_t least, most; // pairs
} SEQUENCES[] = {
    {"/triage/lone", {0.05, .benchmarks = 1}, 0.5, 0, 0, VERDICT_REGRESSION, 3, 3},
    {"/triage/two-speeds-among-300", {0.05, .benchmarks = 300}, 0.5, 0, 0, VERDICT_REGRESSION, 7, 7},
    {"/triage/cap-among-300", {0.05, 3, .benchmarks = 300}, 0.5, 0, 0, VERDICT_REGRESSION, 3, 3},
    {"/triage/small-and-noisy", {0.05, .benchmarks = 1}, 0.08, 0.08, 0, VERDICT_REGRESSION, 15, 25},
    {"/triage/small-and-noisy-among-50", {0.05, .benchmarks = 50}, 0.08, 0.08, 0, VERDICT_REGRESSION, 30, 45},
    {"/triage/capped", {0.05, 5, .benchmarks = 1}, 0.08, 0.08, 0, VERDICT_INCONCLUSIVE, 5, 5},
    {"/triage/drifting-host", {0.05, .benchmarks = 1}, 0.08, 0.005, 0.1, VERDICT_REGRESSION, 8, 8},
    {"/triage/noisy-and-unchanged", {0.05, .benchmarks = 50}, 0, 0.08, 0, VERDICT_NO_REGRESSION, 30, 50},
    {"/triage/stops-at-the-threshold", {0.05, .benchmarks = 1}, 0.0425, 0.01, 0, VERDICT_INCONCLUSIVE, 10, 25},
};

static void check_sequence(const void *data) {
    const struct Sequence *s = data;
    double base[MOST], head[MOST];
    Triage got = {0};
    for (size_t n = 1; !got.final && n <= MOST; n++)
        got = triage_sequential(&s->rule, made_up(base, n, 1, s->spread, s->drift),
                                made_up(head, n, 1 + s->slowdown, -s->spread, s->drift));
    g_assert_cmpint(got.verdict, ==, s->verdict);
    g_assert_cmpuint(got.pairs, >=, s->least);
    g_assert_cmpuint(got.pairs, <=, s->most);
}

static Triage recheck(double profiled, size_t plain_pairs, double plain, double spread) {
    double times[4][MOST];
    return triage_recheck(
        &TRIAGE_RULE_DEFAULT, (Triage){VERDICT_REGRESSION, .final = true, .pairs = 4, .slowdown = 0.2},
        (Forks[]){made_up(times[0], 3, 1, 0, 0), made_up(times[1], 3, 1 + profiled, 0, 0)},
        (Forks[]){made_up(times[2], plain_pairs, 1, spread, 0), made_up(times[3], plain_pairs, 1 + plain, -spread, 0)});
}

static void check_recheck(void) {
    g_assert_true(triage_stands(recheck(0.2, 0, 0, 0)));
    g_assert_true(recheck(0, 0, 0, 0).in_doubt);
    g_assert_true(triage_stands(recheck(0, 3, 0.2, 0)));
    g_assert_true(recheck(0.2, 3, 0, 0).in_doubt);
    Triage gone = recheck(0.2, 4, 0, 0), unclear = recheck(0.2, 12, 0.03, 0.2);
    g_assert_true(gone.withdrawn && gone.verdict == VERDICT_NO_REGRESSION);
    g_assert_true(recheck(0.2, 10, 0.03, 0.2).in_doubt);
    g_assert_true(unclear.withdrawn && unclear.verdict == VERDICT_INCONCLUSIVE);
}

static bool is_short(const double drifts[6]) {
    Warmings forks = {.pairs = 3};
    for (int i = 0; i < 6; i++)
        forks.sides[i / 3][i % 3] = (Warming){drifts[i], drifts[i] > 0.1, NAN};
    return warmup_is_short(&forks);
}

static void check_warmup(void) {
    g_assert_true(is_short((double[]){0.09, 0.07, 0.12, 0.06, 0.15, 0.08}));
    g_assert_true(is_short((double[]){0, -0.01, 0.01, 0.2, 0.9, 0.3}));
    g_assert_false(is_short((double[]){0.3, -0.2, 0.15, 0.4, -0.25, 0.12}));
    g_assert_false(is_short((double[]){0.01, 0.01, 0.01, 0.01, 0.01, 0.01}));
    g_assert_false(is_short((double[]){NAN, NAN, NAN, NAN, NAN, NAN}));
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(VECTORS); i++)
        g_test_add_data_func(VECTORS[i].path, &VECTORS[i], check_vector);
    for (size_t i = 0; i < G_N_ELEMENTS(SEQUENCES); i++)
        g_test_add_data_func(SEQUENCES[i].path, &SEQUENCES[i], check_sequence);
    g_test_add_func("/triage/recheck", check_recheck);
    g_test_add_func("/triage/warm-up", check_warmup);
    g_test_add_func("/triage/quantiles", check_quantiles);
    g_test_add_func("/triage/stored", check_stored);
    g_test_add_func("/triage/single-fork", check_single_fork);
    return g_test_run();
}
