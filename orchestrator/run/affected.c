#include "orchestrator/run/affected.h"

#include "analysis/bytecode/reach.h"
#include "analysis/text/text.h"
#include "orchestrator/files.h"
#include "orchestrator/run/benchmark_state.h"
#include "orchestrator/run/progress.h"
#include "remote/classes/check.h"
#include "remote/classes/entries.h"

enum { LARGEST_LOG = 64 << 20, FIRST_JAVA_WITH_LOGS = 9 };
static const double PROBE_SECONDS = 0.2;

static bool same_words(GStrv a, GStrv b) {
    return g_strv_equal((const char *const *)a, (const char *const *)b);
}

static bool runs_alike(const BenchCase *base, const BenchCase *head) {
    return base->threads == head->threads && g_strcmp0(base->jvm, head->jvm) == 0 &&
           same_words(base->jvm_args, head->jvm_args) && same_words(base->jvm_args_prepend, head->jvm_args_prepend) &&
           same_words(base->jvm_args_append, head->jvm_args_append);
}

static bool run_probe(Testbed *testbed, const Reach *reach, const Row *row, const char *logs, GError **err) {
    const Build *head = &testbed->builds[ARM_HEAD];
    const Suite *suite = config_suite_of(testbed->request->config, row->benchmark->name);
    g_autofree char *local = g_dir_make_tmp("jmhwhy-probe-XXXXXX", err);
    if (!local)
        return false;
    g_autofree char *folder = g_build_filename(local, "fork", NULL),
                    *compiled = g_strconcat(logs, "-compiled.log", NULL);
    g_auto(GStrv) loading = check_jvm_options(logs), executing = reach_jvm_options(reach, compiled);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)executing);
    g_strv_builder_add(builder, loading[0]);
    g_auto(GStrv) options = g_strv_builder_end(builder);
    ForkSpec fork = {.tree = head->tree,
                     .bench = benchlist_find(head->cases, row->benchmark),
                     .benchmark = row->benchmark,
                     .warmup = {0, PROBE_SECONDS},
                     .measurement = {1, PROBE_SECONDS},
                     .threads = suite ? suite->threads : 0,
                     .jvm_args = (const char *const *)options,
                     .deadline = testbed->request->config->limits.fork,
                     .folder = folder};
    bool ran = control_has_time(testbed->control, 0, err) && workspace_fork(testbed->workspace, &fork, err);
    folder_remove(local, NULL);
    return ran;
}

// A probe that fails proves nothing, so its benchmark is measured.
static bool probe(Testbed *testbed, const Reach *reach, const Row *row, Reached *reached, GError **err) {
    *reached = REACH_POSSIBLE;
    g_autofree char *name = g_uuid_string_random();
    g_autofree char *logs = g_build_filename(workspace_scratch(testbed->workspace), name, NULL);
    g_autofree char *path = g_strconcat(logs, "-compiled.log", NULL);
    g_autoptr(GError) problem = NULL;
    g_autoptr(CheckLog) loaded =
        run_probe(testbed, reach, row, logs, &problem) ? check_read(testbed->host, logs, NULL, &problem) : NULL;
    g_autoptr(GBytes) bytes = loaded ? host_download(testbed->host, path, LARGEST_LOG, &problem) : NULL;
    if (bytes) {
        g_autofree char *log = text_decode(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
        *reached = reach_judge(reach, row->benchmark->name, log, check_loaded(loaded));
    } else if (!error_is_the_benchmarks(problem) && !g_error_matches(problem, REMOTE_ERROR, REMOTE_ERROR_COMMAND)) {
        g_propagate_error(err, g_steal_pointer(&problem));
        return false;
    }
    if (*reached == REACH_NONE && !runs_alike(benchlist_find(testbed->builds[ARM_BASE].cases, row->benchmark),
                                              benchlist_find(testbed->builds[ARM_HEAD].cases, row->benchmark)))
        *reached = REACH_POSSIBLE;
    return true;
}

// Sets each row's rank. The modes of one benchmark run the same code, so they share a probe.
static bool probe_all(Testbed *testbed, const RunStore *store, const GPtrArray *rows, GHashTable *ranks, GError **err) {
    const Build *head = &testbed->builds[ARM_HEAD];
    g_autoptr(GHashTable) classes = classes_read_own(head->jars, store->code, err);
    if (!classes || !testbed_load(testbed, err))
        return false;
    g_autoptr(Reach) reach = reach_new(store->code, classes);
    g_autoptr(GHashTable) probed =
        g_hash_table_new_full(benchmark_hash, benchmark_equal, (GDestroyNotify)benchmark_free, NULL);
    for (guint i = 0; i < rows->len; i++) {
        Row *row = rows->pdata[i];
        g_autoptr(Benchmark) key = benchmark_new(row->benchmark->name, JMH_MODE_UNKNOWN, row->benchmark->params);
        g_autofree char *label = benchmark_label(row->benchmark);
        Reached reached = GPOINTER_TO_INT(g_hash_table_lookup(probed, key));
        if (row->kind != ROW_BENCHMARK) {
            reached = REACH_POSSIBLE;
        } else if (row->folder && !g_hash_table_contains(probed, key)) {
            progress_status("learning what %s executes (%u of %u)", label, i + 1, rows->len);
            if (!probe(testbed, reach, row, &reached, err))
                return false;
            g_hash_table_insert(probed, g_steal_pointer(&key), GINT_TO_POINTER(reached));
        }
        g_hash_table_insert(ranks, row->benchmark, GINT_TO_POINTER(reached));
    }
    // Both sides must start from data of the same age. Without room for a copy, a warning has said so.
    g_autoptr(GError) problem = NULL;
    if (workspace_restore(testbed->workspace, head->tree, &problem) ||
        g_error_matches(problem, REMOTE_ERROR, REMOTE_ERROR_DATA))
        return true;
    g_propagate_error(err, g_steal_pointer(&problem));
    return false;
}

static void rank_as_before(const GPtrArray *earlier, const GPtrArray *rows, GHashTable *ranks) {
    for (guint i = 0; i < rows->len; i++)
        g_hash_table_insert(ranks, ((Row *)rows->pdata[i])->benchmark, GINT_TO_POINTER(REACH_POSSIBLE));
    for (guint i = 0; i < earlier->len; i++) {
        const Row *row = earlier->pdata[i];
        g_hash_table_insert(ranks, row->benchmark,
                            GINT_TO_POINTER(row_is_unaffected(row) ? REACH_NONE : earlier->len - i));
    }
}

static int rank_of(const Row *row, GHashTable *ranks) {
    return GPOINTER_TO_INT(g_hash_table_lookup(ranks, row->benchmark));
}

static int likeliest_first(const void *a, const void *b, void *ranks) {
    return rank_of(*(Row *const *)b, ranks) - rank_of(*(Row *const *)a, ranks);
}

static guint count_measured(const GPtrArray *rows) {
    guint count = 0;
    for (guint i = 0; i < rows->len; i++)
        count += ((const Row *)rows->pdata[i])->folder != NULL;
    return count;
}

bool affected_narrow(Testbed *testbed, RunStore *store, GPtrArray *rows, GError **err) {
    guint before = count_measured(rows);
    if (before == 0)
        return true;
    g_autofree char *obstacle = workspace_facts(testbed->workspace)->release < FIRST_JAVA_WITH_LOGS
                                    ? g_strdup("Java 8 cannot log what they execute")
                                : store->code ? reach_of_all(store->code)
                                              : g_strdup("the builds could not be compared");
    if (obstacle) {
        control_remark(testbed->control, REMARK_NOTE, "All benchmarks count as affected, since %s.", obstacle);
        return true;
    }
    g_autoptr(GHashTable) ranks = g_hash_table_new(benchmark_hash, benchmark_equal);
    if (store_chosen(store))
        rank_as_before(store_chosen(store), rows, ranks);
    else if (!probe_all(testbed, store, rows, ranks, err))
        return false;
    g_ptr_array_sort_with_data(rows, likeliest_first, ranks);
    for (guint i = 0; i < rows->len; i++) {
        Row *row = rows->pdata[i];
        if (row->folder && rank_of(row, ranks) == REACH_NONE) {
            g_clear_pointer(&row->folder, g_free);
            row->reason = g_strdup(ROW_UNAFFECTED);
        }
    }
    guint after = count_measured(rows);
    control_remark(testbed->control, REMARK_NOTE, "Benchmarks that reach changed code: %u of %u.%s", after, before,
                   after < before ? " The others are skipped." : "");
    return true;
}
