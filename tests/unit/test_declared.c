// The benchmarks that source text declares.
#include "analysis/jmh/declared.h"

static const struct DeclaredCase {
    const char *path;
    const char *files[3];
    const char *cases; // each as "label mode warm-up measurement;"
} CASES[] = {
    {"/declared/defaults",
     {"package a.b; public class B { @Benchmark public int run() { return 1; } }"},
     "a.b.B.run thrpt 5x10 5x10;"},
    {"/declared/only-in-comments-and-strings",
     {"package a; class B { // @Benchmark\n void a() {} /* @Benchmark */ String s = \"@Benchmark\"; void b() {} }"},
     ""},
    {"/declared/method-over-class",
     {"package a; @Warmup(iterations = 2, time = 1) @Measurement(iterations = N, time = 1_500, timeUnit = "
      "TimeUnit.MILLISECONDS) @BenchmarkMode({Mode.AverageTime, Mode.SampleTime}) class B { static final int N = 3; "
      "@org.openjdk.jmh.annotations.Benchmark @Warmup(iterations = 7) public <T> List<T> run() { } }"},
     "a.B.run avgt 7x1 3x1.5;a.B.run sample 7x1 3x1.5;"},
    {"/declared/inherited",
     {"package a; @Warmup(iterations = 1) public abstract class Base<T extends X> { @Benchmark void run() {} }",
      "package a; class One extends a.Base<Y> implements Z {}",
      "package a; @Warmup(time = 2) class Two extends One {}"},
     "a.One.run thrpt 1x10 5x10;a.Two.run thrpt 1x2 5x10;"},
    {"/declared/parameters-of-states",
     {"package a; class B { enum Kind { X(1) { }, Y; int z; } @State(Scope.Thread) static class S { @Param Kind kind; "
      "} "
      "@Param({\"1\", \"a,b\"}) private String n = null; @Benchmark void run(Blackhole h, S s) {} }"},
     "a.B.run {\"n\":\"1\",\"kind\":\"X\"} thrpt 5x10 5x10;a.B.run {\"n\":\"1\",\"kind\":\"Y\"} thrpt 5x10 5x10;"
     "a.B.run {\"n\":\"a,b\",\"kind\":\"X\"} thrpt 5x10 5x10;a.B.run {\"n\":\"a,b\",\"kind\":\"Y\"} thrpt 5x10 5x10;"},
    {"/declared/constant-made-a-string",
     {"package a; class B { static final int N = 10_000; @Param({\"\", \"\" + B.N}) String n; @Benchmark void run() {} "
      "}"},
     "a.B.run {\"n\":\"\"} thrpt 5x10 5x10;a.B.run {\"n\":\"10000\"} thrpt 5x10 5x10;"},
    {"/declared/nested-group",
     {"\uFEFFpackage a;\r\nclass B { Class<?> c = B.class; static class In { @Benchmark @Group(\"g\") void put() {} "
      "@Benchmark @Group(\"g\") void take() {} } }"},
     "a.B.In.g thrpt 5x10 5x10;"},
    {"/declared/kotlin",
     {"package a\nimport x.*\ndata class D(val x: Int)\n@Measurement(iterations = 2)\nopen class B : Base() {\n"
      "@field:Param(\"5\") var n: Int = 0\n@Benchmark\nfun run(): Long = go(n)\n@Benchmark fun stop() { }\n}"},
     "a.B.run {\"n\":\"5\"} thrpt 5x10 2x10;a.B.stop {\"n\":\"5\"} thrpt 5x10 2x10;"},
    {"/declared/cut-short",
     {"package a; class A extends B { @Benchmark void run(", "class B extends A { @Param(", "@"},
     "B.run thrpt 5x10 5x10;a.A.run thrpt 5x10 5x10;"},
};

static void check_case(const void *data) {
    const struct DeclaredCase *c = data;
    g_autoptr(Declared) declared = declared_new();
    for (size_t i = 0; i < G_N_ELEMENTS(c->files) && c->files[i]; i++)
        declared_read(declared, (const char *[]){"one", "two", "three"}[i], c->files[i]);
    const GPtrArray *cases = declared_cases(declared);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < cases->len; i++) {
        const BenchCase *bench = cases->pdata[i];
        const Benchmark *benchmark = bench->benchmark;
        g_autofree char *params =
            json_object_size(benchmark->params) ? json_dumps(benchmark->params, JSON_COMPACT) : NULL;
        g_string_append_printf(text, "%s %s%s%s %dx%g %dx%g;", benchmark->name, params ? params : "", params ? " " : "",
                               jmh_mode_name(benchmark->mode), bench->warmup.iterations, bench->warmup.seconds,
                               bench->measurement.iterations, bench->measurement.seconds);
        g_assert_nonnull(declared_files(declared, benchmark->name));
    }
    g_assert_cmpstr(text->str, ==, c->cases);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++)
        g_test_add_data_func(CASES[i].path, &CASES[i], check_case);
    return g_test_run();
}
