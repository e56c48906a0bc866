#include "analysis/scenario/curve.h"

#include <math.h>

GArray *curve_new(void) {
    return g_array_new(FALSE, FALSE, sizeof(Point));
}

void curve_add(GArray *curve, double x, double y) {
    if (isfinite(x) && isfinite(y))
        g_array_append_vals(curve, &(Point){x, y}, 1);
}

double curve_find(const GArray *curve, double x) {
    for (guint i = 0; i < curve->len; i++)
        if (fabs(curve_at(curve, i).x - x) < 1e-6)
            return curve_at(curve, i).y;
    return NAN;
}

double curve_mean(const GArray *curve) {
    double sum = 0;
    for (guint i = 0; i < curve->len; i++)
        sum += curve_at(curve, i).y;
    return curve->len ? sum / curve->len : NAN;
}

json_t *curve_to_json(const GArray *curve) {
    json_t *array = json_array();
    for (guint i = 0; i < curve->len; i++)
        json_array_append_new(array, json_pack("[f, f]", curve_at(curve, i).x, curve_at(curve, i).y));
    return array;
}

GArray *curve_from_json(const json_t *array) {
    GArray *curve = curve_new();
    Point point;
    for (size_t i = 0; i < json_array_size(array); i++)
        if (json_unpack(json_array_get(array, i), "[F, F]", &point.x, &point.y) == 0)
            curve_add(curve, point.x, point.y);
    return curve;
}
