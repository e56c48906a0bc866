// Means, variances and Student's t distribution.
#pragma once

#include <stddef.h>

// In log units. Forks that agree to the last digit by luck must not give an interval of no width.
#define LEAST_DEVIATION 0.005

typedef struct {
    size_t count;
    double mean;     // NaN with no values
    double variance; // divisor count - 1; NaN under two values
} Moments;

Moments moments_of(const double *values, size_t count);

// The same, of the values' natural logarithms.
Moments moments_of_logs(const double *values, size_t count);

// The probability of a value above t, for t >= 0.
double student_tail(double t, double freedom);

// The quantile for 0.5 <= p < 1, with any positive degrees of freedom, whole or not.
double student_quantile(double p, double freedom);
