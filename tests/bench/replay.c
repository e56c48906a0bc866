// Replays the product's triage and its scheduler on recorded forks, with slowdowns put in, beside the rules before it.
// A row of the file is a benchmark, a fork's number, and then means of five seconds each in ns/op, between tabs.
#include "analysis/stats/schedule.h"
#include "analysis/stats/student.h"

#include <glib.h>
#include <math.h>
#include <stdio.h>

enum { BINS = 18, SUITE = 50, PROFILED_PAIRS = 3, LEAST_RECORDED = 6, TRIALS = 15000 };
static const double WARMUP_SECONDS = 30, BIN_SECONDS = 5, SLOWDOWN = 0.1;

typedef struct {
    double bins[BINS];
} Recorded;

typedef struct {
    const char *name;
    TriageRule rule;
    int iterations, bins; // of a fork's measurement, and of each iteration
    double pairs_each;    // the budget, in pairs for each benchmark; 0 for the default
    bool once;            // no recorded fork is used twice in a trial
} Design;

// Where forks come from: the recorded benchmarks, or else normal noise.
typedef struct {
    const GPtrArray *recorded; // a GArray of Recorded for each benchmark
    double deviation;
    GRand *random;
} Source;

typedef enum { TRIAGE, PROFILED, PLAIN, KINDS } Kind;

// One benchmark of one run.
typedef struct {
    GArray *pool; // Recorded
    size_t drawn;
    double slowdown;
    TriageRule rule;
    GArray *times[KINDS][2];
    double errors[2];
    Triage first;
} Trial;

typedef struct {
    double runs, false_runs, unchanged, undecided, slowed, found, forks;
} Tally;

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
    for (guint i = benchmarks->len; i-- > 0;)
        if (((GArray *)benchmarks->pdata[i])->len < LEAST_RECORDED)
            g_ptr_array_remove_index(benchmarks, i);
    return benchmarks;
}

// A fork's score; `error` gets JMH's 99.9% half-width as a fraction of it.
static double draw(const Source *source, const Design *design, Trial *trial, double *error) {
    GRand *random = source->random;
    if (!trial->pool)
        return exp(source->deviation * sqrt(-2 * log(1 - g_rand_double(random))) *
                   cos(2 * M_PI * g_rand_double(random)));
    size_t first = design->once ? trial->drawn++ % trial->pool->len : 0;
    Recorded *pool = (Recorded *)trial->pool->data, *pick = &pool[g_rand_int_range(random, first, trial->pool->len)];
    Recorded fork = *pick;
    *pick = pool[first];
    pool[first] = fork;
    double iterations[BINS];
    for (size_t i = 0; i < (size_t)design->iterations; i++)
        iterations[i] = moments_of(fork.bins + i * design->bins, design->bins).mean;
    Moments all = moments_of(iterations, design->iterations);
    if (design->rule.single_fork)
        *error = student_quantile(0.9995, design->iterations - 1) * sqrt(all.variance / design->iterations) / all.mean;
    return all.mean;
}

static Forks forks_of(const Trial *trial, Kind kind, Arm side) {
    const GArray *times = trial->times[kind][side];
    return (Forks){(const double *)(void *)times->data, times->len, trial->errors[side]};
}

static void do_job(const Source *source, const Design *design, ScheduledJob job, Trial *trial, Standing *standing) {
    Kind kind = job.kind == JOB_PROFILE ? PROFILED : job.kind == JOB_RECHECK ? PLAIN : TRIAGE;
    size_t *counts[] = {standing->triage_forks, standing->profile_forks, standing->recheck_forks};
    if (job.kind == JOB_CLOSE) {
        trial->rule.max_pairs = (int)standing->triage.pairs;
    } else {
        double time = draw(source, design, trial, &trial->errors[job.arm]) * (job.arm ? 1 + trial->slowdown : 1);
        g_array_append_val(trial->times[kind][job.arm], time);
        counts[kind][job.arm]++;
        standing->seconds += kind == TRIAGE ? standing->pair_seconds / 2 : 0;
    }
    if (counts[kind][ARM_BASE] != counts[kind][ARM_HEAD])
        return;
    if (kind == TRIAGE)
        trial->first =
            triage_sequential(&trial->rule, forks_of(trial, kind, ARM_BASE), forks_of(trial, kind, ARM_HEAD));
    standing->triage = triage_recheck(
        &trial->rule, trial->first, (Forks[]){forks_of(trial, PROFILED, ARM_BASE), forks_of(trial, PROFILED, ARM_HEAD)},
        (Forks[]){forks_of(trial, PLAIN, ARM_BASE), forks_of(trial, PLAIN, ARM_HEAD)});
}

// One run of `count` benchmarks, of which the first `slowed` are slower. `next` goes round the recorded benchmarks for
// those, so that each is tried equally often. Profiled forks are not counted, as every rule takes them.
static void play(const Source *source, const Design *design, size_t count, size_t slowed, size_t *next, Tally *tally) {
    g_autofree Trial *trials = g_new0(Trial, count);
    g_autofree Standing *standings = g_new0(Standing, count);
    const GPtrArray *recorded = source->recorded;
    double pair_seconds = 2 * (WARMUP_SECONDS + BIN_SECONDS * design->iterations * design->bins);
    for (size_t i = 0; i < count; i++) {
        trials[i] = (Trial){.slowdown = i < slowed ? SLOWDOWN : 0, .rule = design->rule};
        trials[i].rule.benchmarks = (int)count;
        if (recorded)
            trials[i].pool = recorded->pdata[(i < slowed ? (*next)++ : g_rand_int(source->random)) % recorded->len];
        for (int series = 0; series < 2 * KINDS; series++)
            trials[i].times[series / 2][series % 2] = g_array_new(FALSE, FALSE, sizeof(double));
        standings[i] = (Standing){.pair_seconds = pair_seconds, .diagnosed = true};
    }
    ScheduleRule rule = {design->once ? 0 : PROFILED_PAIRS, .threshold = design->rule.threshold,
                         .budget = design->pairs_each * pair_seconds * (double)count, .most_seconds = INFINITY};
    for (ScheduledJob job; (job = schedule_next(&rule, standings, count)).kind != JOB_NONE;)
        do_job(source, design, job, &trials[job.benchmark], &standings[job.benchmark]);
    bool alarm = false;
    for (size_t i = 0; i < count; i++) {
        Verdict verdict = standings[i].triage.verdict;
        alarm |= verdict == VERDICT_REGRESSION;
        tally->found += i < slowed && verdict == VERDICT_REGRESSION;
        tally->undecided += i >= slowed && verdict == VERDICT_INCONCLUSIVE;
        tally->forks += 2.0 * (double)(standings[i].triage_forks[ARM_BASE] + standings[i].recheck_forks[ARM_BASE]);
        for (int series = 0; series < 2 * KINDS; series++)
            g_array_unref(trials[i].times[series / 2][series % 2]);
    }
    tally->runs++;
    tally->false_runs += alarm;
    tally->slowed += (double)slowed;
    tally->unchanged += (double)(count - slowed);
}

static Tally play_many(Source source, const Design *design, size_t count, size_t slowed, size_t runs) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    source.random = random;
    Tally tally = {0};
    for (size_t next = 0; tally.runs < (double)runs;)
        play(&source, design, count, slowed, &next, &tally);
    return tally;
}

// In percent, and forks of both sides for a benchmark.
typedef struct {
    double false_runs, found, forks;
} Figures;

// False runs come from runs with nothing slower, and slowdowns from runs in which a tenth are slower, or the only one.
static Figures print_row(Source source, const Design *design, size_t count) {
    size_t runs = MAX(TRIALS / count, 1000);
    Tally calm = play_many(source, design, count, 0, runs),
          slow = play_many(source, design, count, (count + 9) / 10, runs);
    double calm_forks = calm.forks / calm.unchanged, slow_forks = slow.forks / (slow.slowed + slow.unchanged);
    Figures figures = {100 * calm.false_runs / calm.runs, 100 * slow.found / slow.slowed, fmax(calm_forks, slow_forks)};
    printf("  %-46s %9.2f%% %6.1f%% %9.1f%% %9.1f %5.1f\n", design->name, figures.false_runs, figures.found,
           100 * calm.undecided / calm.unchanged, calm_forks, slow_forks);
    fflush(stdout);
    return figures;
}

static void print_heading(const char *title) {
    printf("%-48s %10s %7s %10s %15s\n", title, "false runs", "found", "undecided", "forks: calm, slow");
}

#define TEN_SECONDS .iterations = 1, .bins = 2

// Returns the default rule's figures.
static Figures print_rules(Source source, size_t count) {
    const Design designs[] = {
        {"one fork a side of 3 x 30 s, in 240 s", {0.05, .single_fork = true}, 3, 6, .once = true},
        {"this rule, in the same 240 s", {0.05, .max_pairs = TRIAGE_MIN_PAIRS}, TEN_SECONDS, .once = true},
    };
    const Design before = {"the rule of 0.1.0", {0.05, .per_row = true}, TEN_SECONDS, .pairs_each = INFINITY};
    for (size_t i = 0; i < G_N_ELEMENTS(designs); i++)
        print_row(source, &designs[i], count);
    double pairs = print_row(source, &before, count).forks / 2;
    if (count > 1)
        print_row(source, &(Design){"this rule, in the same time", {.threshold = 0.05}, TEN_SECONDS, pairs}, count);
    else
        print_row(source, &(Design){"this rule, with the same cap", {0.05, .max_pairs = 10}, TEN_SECONDS}, count);
    return print_row(source, &(Design){"this rule, with its default budget", {.threshold = 0.05}, TEN_SECONDS}, count);
}

// The recorded forks are mostly steady, and the error rate must not depend on that.
static void print_normal_noise(void) {
    static const struct {
        size_t count;
        double deviation, pairs_each;
    } CASES[] = {{3, 0.03, 0}, {3, 0.3, 100}, {SUITE, 0.03, 0}, {SUITE, 0.1, 0}};
    print_heading("Normal noise, this rule");
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree char *name = g_strdup_printf("%zu benchmarks, deviation %.0f%%, %s budget", CASES[i].count,
                                                100 * CASES[i].deviation, CASES[i].pairs_each ? "a large" : "default");
        print_row((Source){.deviation = CASES[i].deviation},
                  &(Design){name, {.threshold = 0.05}, TEN_SECONDS, CASES[i].pairs_each}, CASES[i].count);
    }
}

int main(int argc, char **argv) {
    g_autofree char *text = NULL;
    g_autoptr(GPtrArray) benchmarks =
        argc == 2 && g_file_get_contents(argv[1], &text, NULL, NULL) ? read_forks(text) : NULL;
    if (!benchmarks || benchmarks->len == 0) {
        fputs("usage: replay FILE, with rows of benchmark, fork and at least 18 five-second means\n", stderr);
        return 2;
    }
    printf("Triage replayed on %u benchmarks, with slowdowns of 10%%\n", benchmarks->len);
    print_heading("A lone benchmark");
    Figures lone = print_rules((Source){.recorded = benchmarks}, 1);
    print_heading("A suite of 50");
    Figures suite = print_rules((Source){.recorded = benchmarks}, SUITE);
    print_normal_noise();
    printf("lone benchmark: %.1f%% false runs, %.1f%% found, %.1f forks\n", lone.false_runs, lone.found, lone.forks);
    printf("suite of %d: %.1f%% false runs, %.1f%% found, %.1f forks\n", SUITE, suite.false_runs, suite.found,
           suite.forks);
    return 0;
}
