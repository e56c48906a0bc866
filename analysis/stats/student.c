#include "analysis/stats/student.h"

#include <math.h>

static Moments moments_through(double (*map)(double), const double *values, size_t count) {
    double mean = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        double value = map ? map(values[i]) : values[i], step = value - mean;
        mean += step / (double)(i + 1);
        squares += step * (value - mean);
    }
    return (Moments){count, count ? mean : NAN, count > 1 ? squares / (double)(count - 1) : NAN};
}

Moments moments_of(const double *values, size_t count) {
    return moments_through(NULL, values, count);
}

Moments moments_of_logs(const double *values, size_t count) {
    return moments_through(log, values, count);
}

// The regularised incomplete beta function, by its continued fraction, which converges for x below the mean.
static double incomplete_beta(double x, double a, double b) {
    if (x > (a + 1) / (a + b + 2))
        return 1 - incomplete_beta(1 - x, b, a);
    double numerator = 1, denominator = 0, fraction = 1;
    for (int i = 1; i < 400; i++) {
        double m = floor(i / 2.0);
        double term = i % 2 ? -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
                            : m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m));
        denominator = 1 / (1 + term * denominator);
        numerator = 1 + term / numerator;
        fraction *= numerator * denominator;
        if (fabs(numerator * denominator - 1) < 1e-13)
            break;
    }
    return exp(a * log(x) + b * log1p(-x) + lgamma(a + b) - lgamma(a) - lgamma(b)) / (a * fraction);
}

double student_tail(double t, double freedom) {
    return t > 0 ? incomplete_beta(freedom / (freedom + t * t), freedom / 2, 0.5) / 2 : 0.5;
}

// Newton's method from the left: the distribution function is concave there, so no step overshoots.
double student_quantile(double p, double freedom) {
    double scale = exp(lgamma((freedom + 1) / 2) - lgamma(freedom / 2)) / sqrt(freedom * M_PI), t = 0;
    for (int i = 0; i < 100; i++) {
        double step = (student_tail(t, freedom) - (1 - p)) / (scale * pow(1 + t * t / freedom, -(freedom + 1) / 2));
        t += step;
        if (!(fabs(step) > 1e-10 * t))
            break;
    }
    return t;
}
