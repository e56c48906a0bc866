#include "analysis/stats/student.h"
#include "analysis/stats/triage.h"

#include <glib.h>
#include <math.h>

#define STEADY                                                                                                         \
    { 100, 100, 100 }
#define B                                                                                                              \
    { 100, 101, 99, 100, 102, 98, 100, 101, 99, 100 }

// clang-format off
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
        got = triage_sequential(&TRIAGE_RULE_DEFAULT, (Forks){v->base, n, NAN}, (Forks){v->head, n, NAN});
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

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(VECTORS); i++)
        g_test_add_data_func(VECTORS[i].path, &VECTORS[i], check_vector);
    g_test_add_func("/triage/quantiles", check_quantiles);
    g_test_add_func("/triage/stored", check_stored);
    g_test_add_func("/triage/single-fork", check_single_fork);
    return g_test_run();
}
