// Figures along an axis, for a chart.
#pragma once

#include "analysis/json.h"

typedef struct {
    double x, y;
} Point;

GArray *curve_new(void); // of Point
void curve_add(GArray *curve, double x, double y);

static inline Point curve_at(const GArray *curve, guint index) {
    return g_array_index(curve, Point, index);
}

// The figure at just that x, or NaN.
double curve_find(const GArray *curve, double x);

// The mean of its figures; NaN with none.
double curve_mean(const GArray *curve);

// [[x, y], ...]. Reading accepts anything, and leaves out what is no pair of numbers.
json_t *curve_to_json(const GArray *curve);
GArray *curve_from_json(const json_t *array);
