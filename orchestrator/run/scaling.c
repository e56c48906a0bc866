#include "orchestrator/run/scaling.h"

#include "analysis/error.h"
#include "analysis/jmh/resolve.h"

Benchmark *scaling_find_part(const Config *config, const GPtrArray *cases, const Benchmark *name, int part,
                             GError **err) {
    g_autoptr(GPtrArray) alike = g_ptr_array_new();
    for (guint i = 0; i < cases->len; i++) {
        const BenchCase *bench = cases->pdata[i];
        const Suite *own = config_suite_of(config, bench->benchmark->name);
        if (((own && own->threads ? own->threads : bench->threads) == 1) == (part == PART_SINGLE))
            g_ptr_array_add(alike, cases->pdata[i]);
    }
    const Suite *suite = config_suite_of_section(config, part == PART_SINGLE ? "Single-Thread" : "Multi-Thread");
    ResolveHints hints = suite ? (ResolveHints){suite->match, suite->params, suite->labels} : (ResolveHints){0};
    g_autoptr(Catalogue) catalogue = catalogue_new(alike);
    g_autoptr(GPtrArray) found = resolve_row(name, catalogue, &hints, err);
    if (found && found->len == 1)
        return benchmark_copy(found->pdata[0]);
    if (found)
        g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_AMBIGUOUS, "%u sets of parameters fit it", found->len);
    g_prefix_error(err, "on %s: ", part == PART_SINGLE ? "one thread" : "several threads");
    return NULL;
}
