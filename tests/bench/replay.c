// Replays the product's triage on recorded forks, with injected slowdowns, beside the single-fork rule.
// A row of the file is a benchmark, a fork's number, and then means of five seconds each in ns/op, between tabs.
#include "analysis/stats/student.h"
#include "analysis/stats/triage.h"

#include <glib.h>
#include <math.h>
#include <stdio.h>

enum { BINS = 18, TRIALS = 100, MOST_PAIRS = 10 };

typedef struct {
    double bins[BINS];
} Recorded;

typedef struct {
    const char *name;
    TriageRule rule;
    int iterations, bins; // of a fork's measurement, and of each iteration
    bool resampled;       // else no recorded fork is used twice in a trial
} Design;

static const Design DESIGNS[] = {
    {"one fork a side, 3 x 30 s (240 s)", {.threshold = 0.05, .max_pairs = 1, .single_fork = true}, 3, 6, false},
    {"three pairs of 10 s forks (240 s)", {.threshold = 0.05, .max_pairs = 3}, 1, 2, false},
    {"to the end, 10 s forks, resampled", {.threshold = 0.05, .max_pairs = MOST_PAIRS}, 1, 2, true},
    {"to the end, 3 x 10 s, resampled", {.threshold = 0.05, .max_pairs = MOST_PAIRS}, 3, 2, true},
};

// Returns a GArray of Recorded for each benchmark.
static GPtrArray *read_forks(const char *text) {
    GPtrArray *benchmarks = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) cells = g_strsplit(*line, "\t", 0);
        if (g_strv_length(cells) < 2 + BINS)
            continue;
        GArray *forks = g_hash_table_lookup(by_name, cells[0]);
        if (!forks) {
            g_ptr_array_add(benchmarks, forks = g_array_new(FALSE, FALSE, sizeof(Recorded)));
            g_hash_table_insert(by_name, g_strdup(cells[0]), forks);
        }
        Recorded fork;
        for (int i = 0; i < BINS; i++)
            fork.bins[i] = g_ascii_strtod(cells[2 + i], NULL);
        g_array_append_val(forks, fork);
    }
    return benchmarks;
}

// The fork's score; `error` gets JMH's 99.9% half-width as a fraction of it.
static double score(const Recorded *fork, const Design *design, double *error) {
    double iterations[BINS];
    for (size_t i = 0; i < (size_t)design->iterations; i++)
        iterations[i] = moments_of(fork->bins + i * design->bins, design->bins).mean;
    Moments all = moments_of(iterations, design->iterations);
    if (design->rule.single_fork)
        *error = student_quantile(0.9995, design->iterations - 1) * sqrt(all.variance / design->iterations) / all.mean;
    return all.mean;
}

static Triage trial(GArray *forks, const Design *design, double slowdown, GRand *random) {
    Recorded *pool = (Recorded *)forks->data;
    double times[2][MOST_PAIRS], errors[2] = {NAN, NAN};
    Triage triage = {0};
    for (size_t drawn = 0; !triage.final; drawn++) {
        size_t first = design->resampled ? 0 : drawn, side = drawn % 2, pairs = drawn / 2 + 1;
        size_t pick = g_rand_int_range(random, (int)first, (int)forks->len);
        Recorded fork = pool[pick];
        pool[pick] = pool[first];
        pool[first] = fork;
        times[side][pairs - 1] = score(&fork, design, &errors[side]) * (side ? 1 + slowdown : 1);
        if (side)
            triage = triage_sequential(&design->rule, (Forks){times[0], pairs, errors[0]},
                                       (Forks){times[1], pairs, errors[1]});
    }
    return triage;
}

// The share of trials that end in "regression". `mean_forks` counts both sides.
static double found(const GPtrArray *benchmarks, const Design *design, double slowdown, double *mean_forks) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    double trials = 0, regressions = 0, forks = 0;
    for (guint i = 0; i < benchmarks->len; i++)
        for (int n = 0; n < TRIALS && ((GArray *)benchmarks->pdata[i])->len >= 2 * TRIAGE_MIN_PAIRS; n++) {
            Triage triage = trial(benchmarks->pdata[i], design, slowdown, random);
            trials++;
            regressions += triage.verdict == VERDICT_REGRESSION;
            forks += 2.0 * (double)triage.pairs;
        }
    *mean_forks = forks / trials;
    return regressions / trials;
}

int main(int argc, char **argv) {
    g_autofree char *text = NULL;
    g_autoptr(GPtrArray) benchmarks =
        argc == 2 && g_file_get_contents(argv[1], &text, NULL, NULL) ? read_forks(text) : NULL;
    if (!benchmarks || benchmarks->len == 0) {
        fputs("usage: replay FILE, with rows of benchmark, fork and at least 18 five-second means\n", stderr);
        return 2;
    }
    printf("Triage replayed on %u benchmarks, %d trials each\n%-36s %22s %26s %12s\n", benchmarks->len, TRIALS, "",
           "false alarms (forks)", "10% slowdowns found (forks)", "to baseline");
    double baseline = NAN;
    for (size_t i = 0; i < G_N_ELEMENTS(DESIGNS); i++) {
        double calm_forks = 0, slow_forks = 0, alarms = found(benchmarks, &DESIGNS[i], 0, &calm_forks);
        double power = found(benchmarks, &DESIGNS[i], 0.1, &slow_forks);
        baseline = i == 0 ? power : baseline;
        printf("%-36s %14.2f%% (%4.1f) %18.1f%% (%4.1f) %11.1fx\n", DESIGNS[i].name, 100 * alarms, calm_forks,
               100 * power, slow_forks, power / baseline);
    }
    return 0;
}
