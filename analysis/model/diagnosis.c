#include "analysis/model/diagnosis.h"

#include <math.h>

static void method_cost_clear(void *method) {
    g_clear_pointer(&((MethodCost *)method)->callees, g_array_unref);
}

Diagnosis *diagnosis_new(const Benchmark *benchmark) {
    Diagnosis *diagnosis = g_new(Diagnosis, 1);
    *diagnosis = (Diagnosis){.benchmark = benchmark ? benchmark_copy(benchmark) : NULL,
                             .triage = {.verdict = VERDICT_NOT_MEASURED, .slowdown = NAN, .low = NAN, .high = NAN},
                             .notes = g_ptr_array_new(),
                             .buckets = g_array_new(FALSE, FALSE, sizeof(BucketCost)),
                             .methods = g_array_new(FALSE, FALSE, sizeof(MethodCost)),
                             .unexplained = NAN,
                             .causes = g_ptr_array_new_with_free_func((GDestroyNotify)cause_free),
                             .concerns = g_ptr_array_new_with_free_func((GDestroyNotify)cause_free),
                             .suspects = g_array_new(FALSE, FALSE, sizeof(Suspect)),
                             .moves = g_array_new(FALSE, FALSE, sizeof(Move)),
                             .wanted = EVENT_NONE,
                             .pool = g_string_chunk_new(4096)};
    g_array_set_clear_func(diagnosis->methods, method_cost_clear);
    return diagnosis;
}

void diagnosis_free(Diagnosis *diagnosis) {
    if (!diagnosis)
        return;
    for (guint i = 0; diagnosis->forks && i < diagnosis->forks->len; i++)
        json_decref(g_array_index(diagnosis->forks, ForkScore, i).record);
    g_clear_pointer(&diagnosis->forks, g_array_unref);
    g_clear_pointer(&diagnosis->benchmark, benchmark_free);
    g_ptr_array_unref(diagnosis->notes);
    g_array_unref(diagnosis->buckets);
    g_array_unref(diagnosis->methods);
    g_ptr_array_unref(diagnosis->causes);
    g_ptr_array_unref(diagnosis->concerns);
    g_array_unref(diagnosis->suspects);
    g_array_unref(diagnosis->moves);
    g_string_chunk_free(diagnosis->pool);
    g_free(diagnosis);
}

const char *diagnosis_keep(Diagnosis *diagnosis, const char *text) {
    return text ? g_string_chunk_insert(diagnosis->pool, text) : NULL;
}
