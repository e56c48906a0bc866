// A pprof profile, unpacked: each sample type is read, merged with itself, and split by label and by line.
#include "analysis/stacks/pprof.h"
#include "analysis/stacks/builder.h"
#include "analysis/stacks/filters.h"
#include "analysis/stacks/labels.h"
#include "analysis/stacks/lines.h"
#include "tests/fuzz/profiles.h"

static void check_uses(Profile *profile) {
    g_autoptr(Profile) twice = profile_new();
    g_autoptr(ProfileBuilder) builder = profile_builder_new(twice);
    profile_builder_add(builder, profile, (char *[]){NULL});
    profile_builder_add(builder, profile, (char *[]){"pod=a", NULL});
    g_assert_cmpfloat(fabs(twice->total - 2 * profile->total), <=, profile->total * 1e-9);
    g_autoptr(GArray) labels = labels_ranked((const Profile *[]){twice}, 1);
    for (guint i = 0; i < labels->len; i++)
        g_assert_true(g_utf8_validate(g_array_index(labels, LabelSamples, i).label, -1, NULL));
    lines_split_names(twice);
    fuzz_check_sums(twice);
}

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
    static Filters *filters;
    filters = filters ? filters : filters_new(NULL, NULL, NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(Pprof) pprof = pprof_decode(data, size, &error);
    fuzz_check_outcome(pprof, error);
    g_auto(GStrv) types = pprof ? pprof_sample_types(pprof) : NULL;
    for (char **type = types; type && *type; type++) {
        g_autoptr(Profile) profile = pprof_profile(pprof, *type, NULL);
        g_assert_nonnull(profile);
        filters_apply(filters, profile);
        fuzz_check_sums(profile);
        check_uses(profile);
    }
    return 0;
}
