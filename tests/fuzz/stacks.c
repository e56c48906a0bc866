// Collapsed stacks, fed in two pieces. Text before a form feed is a file of filters.
#include "analysis/stacks/collapsed.h"
#include "analysis/stacks/methods.h"
#include "tests/fuzz/fuzz.h"

#include <math.h>

static void check_sums(const Profile *profile) {
    StackView view = {.buckets = BUCKETS_ALL};
    g_autoptr(GArray) methods = methods_ranked(profile, view);
    double self = 0;
    for (guint i = 0; i < methods->len; i++) {
        const MethodSamples *method = &g_array_index(methods, MethodSamples, i);
        g_assert_true(g_utf8_validate(method->name, -1, NULL));
        g_assert_cmpfloat(method->inclusive, <=, profile->total * (1 + 1e-9));
        self += method->self;
    }
    g_assert_cmpfloat(fabs(self - profile->total), <=, profile->total * 1e-9);
}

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
        check_sums(profile);
    return 0;
}
