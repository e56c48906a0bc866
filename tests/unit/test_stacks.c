#include "analysis/error.h"
#include "analysis/stacks/frame.h"
#include "analysis/stacks/idle.h"
#include "analysis/stacks/methods.h"
#include "tests/unit/profiles.h"

#include <string.h>

#define WORKER "[b.B.run-jmh-worker-1 tid=9];java/lang/Thread.run;b/jmh_generated/B_run_jmhTest.run_AverageTime;"
#define STUB WORKER "b/jmh_generated/B_run_jmhTest.run_avgt_jmhStub;"

static Profile *parse(const char *text, GError **err) {
    g_autoptr(GPtrArray) background = g_ptr_array_new();
    g_ptr_array_add(background, "Vacuum");
    g_autoptr(Filters) filters = filters_new(NULL, background, NULL);
    return collapsed_parse(text, strlen(text), filters, err);
}

static MethodSamples samples_of(const GArray *methods, const char *name) {
    for (guint i = 0; i < methods->len; i++)
        if (g_str_equal(g_array_index(methods, MethodSamples, i).name, name))
            return g_array_index(methods, MethodSamples, i);
    return (MethodSamples){0};
}

static void test_frames(void) {
    static const struct {
        const char *raw, *name;
        FrameRole role;
        FrameKind kind;
    } CASES[] = {
        {"org/example/Buf.putInt_[i]", "org.example.Buf.putInt", ROLE_JAVA, FRAME_INLINED},
        {"org/example/Buf.putInt:41_[j]", "org.example.Buf.putInt", ROLE_JAVA, FRAME_COMPILED},
        {"Lorg/example/Buf:::putInt", "org.example.Buf.putInt", ROLE_JAVA, FRAME_UNMARKED},
        {"a/Q$$Lambda$38.0x00007f1c.test_[0]", "a.Q$$Lambda.test", ROLE_JAVA, FRAME_INTERPRETED},
        {"a/Q$$Lambda/0x00007f1c.test", "a.Q$$Lambda.test", ROLE_JAVA, FRAME_UNMARKED},
        {"a/Q.lambda$count$12_[1]", "a.Q.lambda$count", ROLE_JAVA, FRAME_C1},
        {"a/Q.access$100", "a.Q.access$", ROLE_JAVA, FRAME_UNMARKED},
        {"a/Sha256.round2", "a.Sha256.round2", ROLE_JAVA, FRAME_UNMARKED},
        {"itable stub", "itable stub", ROLE_CODE, FRAME_UNMARKED},
        {"libc.so.6", "libc.so.6", ROLE_CODE, FRAME_UNMARKED},
        {"schedule+0x1f_[k]", "schedule", ROLE_CODE, FRAME_KERNEL},
        {"[pool-1 tid=4711]", "[pool-1]", ROLE_THREAD, FRAME_UNMARKED},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(GString) name = g_string_new(NULL);
        FrameKind kind = FRAME_UNMARKED;
        g_assert_cmpint(frame_normalise(CASES[i].raw, strlen(CASES[i].raw), name, &kind), ==, CASES[i].role);
        g_assert_cmpstr(name->str, ==, CASES[i].name);
        g_assert_cmpint(kind, ==, CASES[i].kind);
    }
}

static void test_lines(void) {
    static const struct {
        const char *text;
        double total;
        guint64 skipped;
    } CASES[] = {
        {"a;b 7\r\na;c 3\r\n", 10, 0},
        {"a;b 7\ra;c 3", 10, 0},
        {"\xEF\xBB\xBF"
         "a;b 7\n\n\n",
         7, 0},
        {"# made by hand 2\nno count here\na;b 10\n", 10, 2},
        {"a;b 2.5 \na;c -1\na 1.25\t\n", 3.75, 1},
        {"a;b 6000000000000000000\na 2e18\n", 8e18, 0},
        {"a;itable stub 30\n 5\n", 35, 0},
        {"a;caf\xE9 4\n", 4, 0},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Profile) profile = parse(CASES[i].text, NULL);
        g_assert_cmpfloat(profile->total, ==, CASES[i].total);
        g_assert_cmpuint(profile->skipped, ==, CASES[i].skipped);
        for (guint j = 0; j < profile->names->len; j++)
            g_assert_true(g_utf8_validate(g_array_index(profile->names, FrameName, j).text, -1, NULL));
    }
}

static void test_pieces_may_end_anywhere(void) {
    const char *text = "a;b c 7\r\n# note\r\na;d 3\r\n";
    g_autoptr(Filters) filters = filters_new(NULL, NULL, NULL);
    for (size_t cut = 0; cut <= strlen(text); cut++) {
        g_autoptr(CollapsedReader) reader = collapsed_reader_new();
        g_assert_true(collapsed_feed(reader, text, cut, NULL) &&
                      collapsed_feed(reader, text + cut, strlen(text) - cut, NULL));
        g_autoptr(Profile) profile = collapsed_finish(reader, filters, NULL);
        g_assert_cmpfloat(profile->total, ==, 10);
        g_assert_cmpuint(profile->first_skipped, ==, 2);
    }
}

static void test_refusals(void) {
    g_autoptr(GError) empty = NULL, deep = NULL, pattern = NULL;
    g_assert_null(parse("a;b 0\n", &empty));
    g_assert_error(empty, ANALYSIS_ERROR, ANALYSIS_ERROR_EMPTY);
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i <= COLLAPSED_MAX_DEPTH; i++)
        g_string_append(text, "a;");
    g_assert_null(parse(g_string_append(text, " 1")->str, &deep));
    g_assert_error(deep, ANALYSIS_ERROR, ANALYSIS_ERROR_LIMIT);
    g_assert_null(filters_new("idle a\nidel b\n", NULL, &pattern));
    g_assert_true(g_str_has_prefix(pattern->message, "line 2: "));
}

static void test_buckets(void) {
    static const struct {
        const char *stack;
        Bucket bucket;
    } CASES[] = {
        {STUB "a/Db.tearDown;a/Vacuum.run", BUCKET_MEASURED},
        {STUB "java/util/concurrent/LinkedBlockingQueue.take", BUCKET_MEASURED},
        {"[b.B.run-jmh-worker-1 tid=9];[unknown_Java]", BUCKET_MEASURED},
        {WORKER "b/B.anyName;a/Db.close", BUCKET_FIXTURE},
        {"[pool-1 tid=3];java/lang/Thread.run;a/Db.flush", BUCKET_OTHER_THREADS},
        {"[pool-1 tid=3];java/lang/Thread.run;a/Db.flush;jdk/internal/misc/Unsafe.park", BUCKET_OTHER_THREADS},
        {"[pool-1 tid=3];java/util/concurrent/ThreadPoolExecutor.getTask;jdk/internal/misc/Unsafe.park", BUCKET_IDLE},
        {"[t tid=4];java/lang/Thread.run;a/Vacuum.run", BUCKET_BACKGROUND},
        {"[GC Thread#0 tid=5];start_thread;G1ParScanThreadState::trim_queue", BUCKET_GC},
        {"[GC Thread#0 tid=5];start_thread;PosixSemaphore::wait", BUCKET_IDLE},
        {"[C2 CompilerThre tid=6];start_thread;CompileBroker::compiler_thread_loop", BUCKET_JVM},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree char *text = g_strconcat(CASES[i].stack, " 1\n" STUB "b/B.run 1\n", NULL);
        g_autoptr(Profile) profile = parse(text, NULL);
        g_assert_cmpstr(bucket_name(profile_stack(profile, 0)->bucket), ==, bucket_name(CASES[i].bucket));
    }
}

static void test_methods(void) {
    g_autoptr(Profile) profile =
        parse("java/lang/Thread.run;a/T.walk;a/T.walk;a/T.walk 10\njava/lang/Thread.run;a/T.walk;a/T.leaf 5\n"
              "java/lang/Thread.run;a/T.other;a/T.leaf 5\nVMThread::run 80\n",
              NULL);
    StackView kept = {BUCKETS_KEPT, false};
    g_autoptr(GArray) methods = methods_ranked(profile, kept);
    g_assert_cmpfloat(samples_of(methods, "a.T.walk").inclusive, ==, 15);
    g_assert_cmpfloat(samples_of(methods, "a.T.walk").self, ==, 10);
    g_assert_null(samples_of(methods, "VMThread::run").name);
    g_autoptr(GArray) rooted = methods_ranked(profile, (StackView){BUCKETS_ALL, true});
    g_assert_null(samples_of(rooted, "java.lang.Thread.run").name);
    g_assert_cmpfloat(samples_of(rooted, "VMThread::run").self, ==, 80);
    g_autoptr(GArray) children = methods_relatives(profile, kept, "T.walk", RELATIVES_CHILDREN);
    g_assert_cmpfloat(samples_of(children, "a.T.leaf").inclusive, ==, 5);
    g_autoptr(GArray) callers = methods_relatives(profile, kept, "leaf", RELATIVES_CALLERS);
    g_assert_cmpuint(callers->len, ==, 2);
    g_assert_null(methods_relatives(profile, kept, "eaf", RELATIVES_CALLERS));
}

static void test_a_service_waits_for_a_pool_and_not_for_work(void) {
#define TAKE "java/util/concurrent/ArrayBlockingQueue.take;jdk/internal/misc/Unsafe.park"
    g_autoptr(Profile) profile = parse("java/lang/Thread.run;s/Shop.handle;s/Orders.place;s/Pool.borrow;" TAKE " 3\n"
                                       "java/lang/Thread.run;s/Mailer.run;" TAKE " 40\n",
                                       NULL);
    idle_sort_service(profile);
    g_assert_cmpfloat(profile_samples(profile, BUCKET_BIT(BUCKET_MEASURED)), ==, 3);
    g_assert_cmpfloat(profile_samples(profile, BUCKET_BIT(BUCKET_IDLE)), ==, 40);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/stacks/frames", test_frames);
    g_test_add_func("/stacks/lines", test_lines);
    g_test_add_func("/stacks/pieces", test_pieces_may_end_anywhere);
    g_test_add_func("/stacks/refusals", test_refusals);
    g_test_add_func("/stacks/buckets", test_buckets);
    g_test_add_func("/stacks/methods", test_methods);
    g_test_add_func("/stacks/service", test_a_service_waits_for_a_pool_and_not_for_work);
    return g_test_run();
}
