#include "analysis/jmh/results.h"
#include "tests/fuzz/fuzz.h"

#include <math.h>

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) results = jmh_results_parse(data, size, &error);
    fuzz_check_outcome(results, error);
    for (guint i = 0; results && i < results->len; i++) {
        const JmhResult *result = results->pdata[i];
        g_free(benchmark_slug(result->benchmark));
        g_assert_true(g_utf8_validate(result->unit, -1, NULL));
        g_assert_false(result->error < 0 || jmh_result_ns_per_op(result) < 0);
        for (guint k = 0; k < result->forks->len; k++) {
            const JmhFork *fork = result->forks->pdata[k];
            g_assert_true(isfinite(fork->score));
            jmh_fork_unsettled(fork, result->unit, NULL);
        }
    }
    return 0;
}
