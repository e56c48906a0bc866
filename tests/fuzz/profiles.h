// What the targets that read a profile share.
#pragma once

#include "analysis/stacks/methods.h"
#include "tests/fuzz/fuzz.h"

#include <math.h>

static inline void fuzz_check_sums(const Profile *profile) {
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
