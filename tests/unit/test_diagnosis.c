// The figures, on random profiles and on small made ones. tests/e2e/test_diff.py has the rules, which need classes.
#include "analysis/cause/diagnose.h"
#include "analysis/cause/vanished.h"
#include "tests/unit/profiles.h"

#include <math.h>
#include <string.h>

#define STUB "b/jmh_generated/B_run_jmhTest.run_avgt_jmhStub;b/B.run;"

enum { SEEDS = 25 };

static GPtrArray *results; // owns what the forks borrow

// A fork that measured for one second, sampled every millisecond. A NULL text makes a triage fork.
static void add_fork(Side *side, double ns_per_op, Event event, const char *text) {
    g_autofree char *json = g_strdup_printf(
        "[{\"benchmark\": \"b.B.run\", \"mode\": \"avgt\", \"threads\": 1, \"measurementTime\": \"1 s\", "
        "\"primaryMetric\": {\"score\": %f, \"scoreUnit\": \"ns/op\", \"rawData\": [[%f]]}}]",
        ns_per_op, ns_per_op);
    GPtrArray *parsed = jmh_results_parse(json, strlen(json), NULL);
    g_ptr_array_add(results, parsed);
    g_autoptr(Filters) filters = filters_new(NULL, NULL, NULL);
    Fork *fork = g_new(Fork, 1);
    *fork = (Fork){
        parsed->pdata[0], ns_per_op, NULL, event, text ? collapsed_parse(text, strlen(text), filters, NULL) : NULL,
        .interval = 1e6};
    g_ptr_array_add(side->forks, fork);
}

static Side *side_of(double triaged, double profiled, const char *text) {
    Side *side = side_new(NULL);
    for (int i = -1; i <= 1; i++) {
        add_fork(side, triaged * (1 + 0.01 * i), EVENT_NONE, NULL);
        add_fork(side, profiled * (1 + 0.01 * i), EVENT_CPU, text);
    }
    return side;
}

static Diagnosis *diagnose_all(const Side *base, const Side *head) {
    DiagnosisOptions options = DIAGNOSIS_OPTIONS_DEFAULT;
    options.top = 0;
    return diagnose(base, head, NULL, &options);
}

static GPtrArray *random_lines(GRand *rand) {
    static const char *const ROOTS[] = {STUB, STUB, STUB, "[pool tid=2];java/lang/Thread.run;", "[GC Thread#0 tid=3];"};
    GPtrArray *lines = g_ptr_array_new_null_terminated(0, g_free, TRUE);
    for (int i = 0; i < 40; i++) {
        GString *line = g_string_new(ROOTS[i % G_N_ELEMENTS(ROOTS)]);
        for (int depth = g_rand_int_range(rand, 1, 8); depth > 0; depth--)
            g_string_append_printf(line, "a/C.m%d%c", g_rand_int_range(rand, 0, 12), depth > 1 ? ';' : ' ');
        g_string_append_printf(line, "%d", g_rand_int_range(rand, 1, 50));
        g_ptr_array_add(lines, g_string_free(line, FALSE));
    }
    return lines;
}

static Side *side_of_lines(const GPtrArray *lines, double time) {
    g_autofree char *text = g_strjoinv("\n", (char **)lines->pdata);
    return side_of(time, time, text);
}

static Side *random_side(GRand *rand) {
    g_autoptr(GPtrArray) lines = random_lines(rand);
    return side_of_lines(lines, g_rand_double_range(rand, 100, 300));
}

static const MethodCost *method_at(const Diagnosis *diagnosis, guint index) {
    return &g_array_index(diagnosis->methods, MethodCost, index);
}

static const MethodCost *method_named(const Diagnosis *diagnosis, const char *name) {
    for (guint i = 0; i < diagnosis->methods->len; i++)
        if (g_str_equal(method_at(diagnosis, i)->name, name))
            return method_at(diagnosis, i);
    g_assert_not_reached();
}

static double head_cost_of_bucket(const Diagnosis *diagnosis, const char *name) {
    for (guint i = 0; i < diagnosis->buckets->len; i++)
        if (g_str_equal(g_array_index(diagnosis->buckets, BucketCost, i).name, name))
            return g_array_index(diagnosis->buckets, BucketCost, i).cost.head;
    g_assert_not_reached();
}

static const Cause *first_cause(const Diagnosis *diagnosis) {
    g_assert_cmpuint(diagnosis->causes->len, >, 0);
    return diagnosis->causes->pdata[0];
}

static void costs_add_up(GRand *rand) {
    g_autoptr(Side) base = random_side(rand), head = random_side(rand);
    g_autoptr(Diagnosis) diagnosis = diagnose_all(base, head);
    double self = 0;
    for (guint i = 0; i < diagnosis->methods->len; i++)
        self += method_at(diagnosis, i)->self.head;
    g_assert_cmpfloat_with_epsilon(
        self, head_cost_of_bucket(diagnosis, "measured") + head_cost_of_bucket(diagnosis, "other_threads"), 1e-6);
    Sides scored = {0};
    for (guint i = 0; i < diagnosis->buckets->len; i++) {
        const BucketCost *bucket = &g_array_index(diagnosis->buckets, BucketCost, i);
        scored.base += bucket->scored * bucket->cost.base;
        scored.head += bucket->scored * bucket->cost.head;
    }
    g_assert_cmpfloat_with_epsilon(scored.head / scored.base - 1, diagnosis->profiled.slowdown, 1e-9);
}

static void line_order_does_not_matter(GRand *rand) {
    g_autoptr(Side) base = random_side(rand);
    g_autoptr(GPtrArray) lines = random_lines(rand);
    g_autoptr(Side) head = side_of_lines(lines, 400);
    for (guint i = 0; i < lines->len; i++)
        g_ptr_array_add(lines, g_ptr_array_steal_index(lines, g_rand_int_range(rand, 0, (int)lines->len)));
    g_autoptr(Side) shuffled = side_of_lines(lines, 400);
    g_autoptr(Diagnosis) first = diagnose_all(base, head), second = diagnose_all(base, shuffled);
    for (guint i = 0; i < first->methods->len; i++) {
        const MethodCost *method = method_at(first, i), *other = method_at(second, i);
        g_assert_cmpstr(method->name, ==, other->name);
        g_assert_cmpfloat(method->inclusive.base, ==, other->inclusive.base);
        g_assert_cmpfloat(method->inclusive.head, ==, other->inclusive.head);
    }
    g_assert_cmpstr(first_cause(first)->summary, ==, first_cause(second)->summary);
}

static void a_side_equals_itself(GRand *rand) {
    g_autoptr(Side) side = random_side(rand);
    g_autoptr(Diagnosis) diagnosis = diagnose_all(side, side);
    g_assert_cmpint(diagnosis->triage.verdict, ==, VERDICT_NO_REGRESSION);
    g_assert_cmpuint(diagnosis->causes->len, ==, 0);
    g_assert_cmpuint(diagnosis->concerns->len, ==, 0);
    for (guint i = 0; i < diagnosis->methods->len; i++)
        g_assert_cmpint(method_at(diagnosis, i)->change, ==, COST_SAME);
}

static void swapping_flips_the_sign(GRand *rand) {
    g_autoptr(Side) base = random_side(rand), head = random_side(rand);
    g_autoptr(Diagnosis) forth = diagnose_all(base, head), back = diagnose_all(head, base);
    g_assert_cmpfloat_with_epsilon(log1p(forth->triage.slowdown), -log1p(back->triage.slowdown), 1e-9);
    for (guint i = 0; i < forth->methods->len; i++) {
        const MethodCost *method = method_at(forth, i), *other = method_named(back, method->name);
        g_assert_cmpfloat(method->self.head, ==, other->self.base);
        g_assert_cmpint(method->change == COST_GREW, ==, other->change == COST_SHRANK);
    }
}

static void for_each_seed(const void *property) {
    for (guint32 seed = 1; seed <= SEEDS; seed++) {
        g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
        ((void (*)(GRand *))property)(rand);
    }
}

static void test_cost_is_per_operation(void) {
    g_autoptr(Side) base = side_of(100, 100, STUB "a/C.slow 600\n" STUB "a/C.rest 390\n" STUB "a/C.gone 10");
    g_autoptr(Side) head = side_of(300, 300, STUB "a/C.slow 500\n" STUB "a/C.rest 130\n" STUB "a/C.added 370");
    g_autoptr(Diagnosis) diagnosis = diagnose_all(base, head);
    g_assert_cmpfloat_with_epsilon(method_named(diagnosis, "a.C.slow")->self.head, 150, 0.01);
    g_assert_cmpint(method_named(diagnosis, "a.C.slow")->change, ==, COST_GREW);
    g_assert_cmpint(method_named(diagnosis, "a.C.rest")->change, ==, COST_SAME);
    g_assert_cmpint(method_named(diagnosis, "a.C.added")->change, ==, COST_NEW);
    g_assert_cmpint(method_named(diagnosis, "a.C.gone")->change, ==, COST_VANISHED);
}

static void test_asking_ends(void) {
    g_autoptr(Side) base = side_of(100, 100, STUB "a/C.work 1000"), head = side_of(200, 100, STUB "a/C.work 1000");
    for (int asked = 0;; asked++) {
        g_autoptr(Diagnosis) diagnosis = diagnose_all(base, head);
        g_assert_cmpint(first_cause(diagnosis)->category, ==, CATEGORY_UNEXPLAINED);
        g_assert_cmpint(diagnosis->wanted, ==, asked < 3 ? EVENT_CPU : EVENT_NONE);
        if (diagnosis->wanted == EVENT_NONE)
            return;
        add_fork(base, 100, EVENT_CPU, NULL); // its profile was lost
        add_fork(head, 100, EVENT_CPU, STUB "a/C.work 1000");
    }
}

static void test_time_off_the_cpu_wants_a_wall_profile(void) {
    g_autoptr(Side) base = side_of(100, 100, STUB "a/C.work 1000"), head = side_of(200, 200, STUB "a/C.work 500");
    g_autoptr(Diagnosis) diagnosis = diagnose_all(base, head);
    g_assert_cmpint(diagnosis->wanted, ==, EVENT_WALL);
    g_assert_cmpint(method_named(diagnosis, "a.C.work")->change, ==, COST_SAME);
    g_assert_cmpfloat_with_epsilon(head_cost_of_bucket(diagnosis, "unsampled"), 100, 0.01);
}

static void test_vanished_work(void) {
    g_autoptr(Side) base = side_of(100, 100, STUB "a/A.pack 600\n" STUB "a/B.seal;a/Sum.of 400");
    g_autoptr(Side) head = side_of(200, 200, STUB "a/A.pack 800\n" STUB "a/A.pack;a/Sum.of 200");
    g_autoptr(Side) skipping = side_of(60, 60, STUB "a/A.pack 1000");
    g_autofree char *name = vanished_work(base, head, skipping);
    g_assert_cmpstr(name, ==, "a.Sum.of");
    g_assert_null(vanished_work(base, head, base));
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    results = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_test_add_data_func("/diagnosis/costs-add-up", costs_add_up, for_each_seed);
    g_test_add_data_func("/diagnosis/line-order", line_order_does_not_matter, for_each_seed);
    g_test_add_data_func("/diagnosis/against-itself", a_side_equals_itself, for_each_seed);
    g_test_add_data_func("/diagnosis/swapped", swapping_flips_the_sign, for_each_seed);
    g_test_add_func("/diagnosis/per-operation", test_cost_is_per_operation);
    g_test_add_func("/diagnosis/asking-ends", test_asking_ends);
    g_test_add_func("/diagnosis/wants-wall", test_time_off_the_cpu_wants_a_wall_profile);
    g_test_add_func("/diagnosis/vanished-work", test_vanished_work);
    int failed = g_test_run();
    g_ptr_array_unref(results);
    return failed;
}
