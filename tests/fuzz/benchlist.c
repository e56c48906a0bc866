// The first line is a row's name, and the rest a benchmark list.
#include "analysis/jmh/resolve.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
    const char *list = memchr(data, '\n', size);
    if (!list)
        return 0;
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) cases = benchlist_parse(list, data + size - list, &error);
    fuzz_check_outcome(cases, error);
    if (!cases)
        return 0;
    g_autofree char *name = text_decode(data, list - data);
    g_autoptr(Benchmark) row = benchmark_new(name, JMH_MODE_UNKNOWN, NULL);
    g_autoptr(Catalogue) catalogue = catalogue_new(cases);
    g_autoptr(GPtrArray) found = resolve_row(row, catalogue, NULL, &error);
    fuzz_check_outcome(found, error);
    g_assert_true(!found || benchlist_find(cases, found->pdata[0]));
    return 0;
}
