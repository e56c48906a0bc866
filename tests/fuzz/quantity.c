#include "analysis/text/quantity.h"
#include "analysis/text/number.h"
#include "tests/fuzz/fuzz.h"

#include <math.h>

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
    g_autofree char *text = g_strndup(data, size);
    double value = 0;
    for (DecimalMark mark = DECIMAL_UNKNOWN; mark <= DECIMAL_COMMA; mark++)
        g_assert_true(!number_parse(text, mark, &value) || isfinite(value));
    g_assert_true(!percent_parse(text, &value, NULL) || value >= 0);
    if (duration_parse(text, &value, NULL)) {
        g_autofree char *written = duration_format(value);
        double again = 0;
        g_assert_true(duration_parse(written, &again, NULL));
        g_assert_cmpfloat(fabs(again - value), <=, value * 0.06 + 1e-6);
    }
    return 0;
}
