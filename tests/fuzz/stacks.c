// Collapsed stacks, fed in two pieces. Text before a form feed is a file of filters.
#include "analysis/stacks/collapsed.h"
#include "tests/fuzz/profiles.h"

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
    static Filters *defaults;
    defaults = defaults ? defaults : filters_new(NULL, NULL, NULL);
    const char *feed = memchr(data, '\f', size);
    g_autofree char *patterns = feed ? g_strndup(data, feed - data) : NULL;
    g_autoptr(Filters) own = patterns ? filters_new(patterns, NULL, NULL) : NULL;

    g_autoptr(GError) error = NULL;
    g_autoptr(CollapsedReader) reader = collapsed_reader_new();
    size_t half = size / 2;
    bool fed = collapsed_feed(reader, data, half, &error) && collapsed_feed(reader, data + half, size - half, &error);
    g_autoptr(Profile) profile = fed ? collapsed_finish(reader, own ? own : defaults, &error) : NULL;
    fuzz_check_outcome(profile, error);
    if (profile)
        fuzz_check_sums(profile);
    return 0;
}
