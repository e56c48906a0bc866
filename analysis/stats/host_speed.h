// Takes the host's own changes of speed out of the scores. docs/statistics.md gives the method.
#pragma once

#include <stddef.h>

// How the time of an operation follows the host's speed. All zeros stand for not at all.
typedef struct {
    double slope;            // it is in proportion to the speed to the power of minus this
    double speed;            // the geometric mean of the readings
    double slowest, fastest; // of the readings
    double widening;         // how many times wider its own doubts have made the spread of the corrected times
} HostEffect;

// What turns a time that was measured at `speed` into the time at the mean speed; 1 for a fork with no reading.
double host_effect_factor(const HostEffect *effect, double speed);

// `times` and `speeds` each hold `rounds` forks of one arm after another, base first; a speed that is not positive is
// unknown. If the times plainly follow the speeds, and the speeds are alike in all arms, the times are corrected in
// place.
HostEffect host_speed_correct(double *times, const double *speeds, size_t arms, size_t rounds);
