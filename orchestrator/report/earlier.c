#include "orchestrator/report/earlier.h"

#include "analysis/model/benchmark.h"
#include "orchestrator/files.h"
#include "orchestrator/store/journal.h"
#include "orchestrator/store/runs.h"

#define TRACE_START "<!-- jmhwhy trace "
enum { TRACE_FORMAT = 1, TRACE_BYTES = 6000, LOCAL_RUNS = 200 };

static bool same_benchmark(const json_t *one, const json_t *other) {
    g_autoptr(Benchmark) a = benchmark_from_json(one), b = benchmark_from_json(other);
    return a && b && benchmark_equal(a, b);
}

static json_t *names_where(const json_t *benchmarks, const char *key, const char *value) {
    json_t *names = json_array();
    size_t i;
    const json_t *entry;
    json_array_foreach(benchmarks, i, entry) {
        g_autoptr(Benchmark) benchmark = json_has_text(entry, key, value) ? benchmark_from_json(entry) : NULL;
        if (benchmark && json_dumpb(names, NULL, 0, JSON_COMPACT) < TRACE_BYTES / 2)
            json_array_append_new(names, benchmark_to_json(benchmark));
    }
    return names;
}

static json_t *trace_of(const json_t *report) {
    return json_pack("{s:i, s:o, s:o, s:o, s:o}", "version", TRACE_FORMAT, "started",
                     json_text(json_get_text(json_object_get(report, "run"), "started")), "commit",
                     json_text(json_get_text(json_object_get(report, "head"), "commit")), "slower",
                     names_where(json_object_get(report, "benchmarks"), "verdict", "regression"), "gone",
                     names_where(json_object_get(report, "earlier"), "state", "gone"));
}

char *earlier_trace(const json_t *report) {
    g_autoptr(json_t) trace = trace_of(report);
    g_autofree char *text = json_format(trace, false);
    if (strlen(text) > (size_t)2 * TRACE_BYTES) // one absurd name
        return g_strdup("");
    g_autofree char *encoded = g_base64_encode((const guchar *)text, strlen(text));
    return g_strconcat(TRACE_START, encoded, " -->", NULL);
}

static json_t *read_trace(const char *body) {
    const char *start = g_strrstr(body, TRACE_START);
    if (!start)
        return NULL;
    start += strlen(TRACE_START);
    gsize size = 0;
    g_autofree char *encoded = g_strndup(start, strcspn(start, " "));
    g_autofree guchar *text = g_base64_decode(encoded, &size);
    return json_loadb((const char *)text, size, 0, NULL);
}

static json_t *read_local_trace(const char *folder, const char *repository, int pr) {
    g_autoptr(json_t) entries = journal_read(folder, NULL);
    const json_t *subject = journal_last(entries, "subject");
    if (!json_has_text(subject, "repository", repository) || json_get_integer(subject, "pr") != pr ||
        json_get_flag(json_object_get(subject, "options"), "dirty"))
        return NULL;
    g_autofree char *path = g_build_filename(folder, "report.json", NULL);
    g_autoptr(json_t) report = file_read_json(path, NULL);
    return report ? trace_of(report) : NULL;
}

static void keep_trace(GPtrArray *traces, json_t *trace, const char *head) {
    if (json_get_integer(trace, "version") == TRACE_FORMAT && !json_has_text(trace, "commit", head))
        g_ptr_array_add(traces, trace);
    else
        json_decref(trace);
}

static int oldest_first(const void *a, const void *b) {
    return g_strcmp0(json_get_text(*(json_t *const *)a, "started"), json_get_text(*(json_t *const *)b, "started"));
}

static gssize index_of(const json_t *benchmarks, const json_t *wanted) {
    for (size_t i = 0; i < json_array_size(benchmarks); i++)
        if (same_benchmark(json_array_get(benchmarks, i), wanted))
            return (gssize)i;
    return -1;
}

static void apply(json_t *open, const json_t *trace) {
    size_t i;
    const json_t *entry;
    json_array_foreach(json_object_get(trace, "gone"), i, entry)
        if (index_of(open, entry) >= 0)
            json_array_remove(open, index_of(open, entry));
    json_array_foreach(json_object_get(trace, "slower"), i, entry) {
        g_autoptr(Benchmark) benchmark = index_of(open, entry) < 0 ? benchmark_from_json(entry) : NULL;
        if (!benchmark)
            continue;
        json_t *found = benchmark_to_json(benchmark);
        json_object_update_new(
            found, json_pack("{s:o, s:s}", "commit", json_text(json_get_text(trace, "commit")), "state", "unknown"));
        json_array_append_new(open, found);
    }
}

json_t *earlier_find(GitHub *github, int pr, const GPtrArray *comments, const char *head) {
    g_autoptr(GPtrArray) traces = g_ptr_array_new_with_free_func((GDestroyNotify)json_decref);
    for (guint i = 0; comments && i < comments->len; i++) {
        const GitHubComment *comment = comments->pdata[i];
        if (strstr(comment->body, TRACE_START) && (comment->by_bot || github_comment_is_ours(github, comment)))
            keep_trace(traces, read_trace(comment->body), head);
    }
    g_autofree char *root = runs_root();
    g_auto(GStrv) names = folder_list(root);
    guint count = g_strv_length(names);
    for (guint i = count - MIN(count, LOCAL_RUNS); i < count; i++) {
        g_autofree char *folder = g_build_filename(root, names[i], NULL);
        keep_trace(traces, read_local_trace(folder, github_repository(github), pr), head);
    }
    g_ptr_array_sort(traces, oldest_first);
    json_t *open = json_array();
    for (guint i = 0; i < traces->len; i++)
        apply(open, traces->pdata[i]);
    return open;
}

void earlier_settle(json_t *report) {
    const json_t *benchmarks = json_object_get(report, "benchmarks");
    size_t i;
    json_t *earlier;
    json_array_foreach(json_object_get(report, "earlier"), i, earlier) {
        gssize index = index_of(benchmarks, earlier);
        const json_t *now = index >= 0 ? json_array_get(benchmarks, index) : NULL;
        if (json_has_text(now, "verdict", "regression"))
            json_object_set_new(earlier, "state", json_string("remains"));
        else if (json_has_text(now, "verdict", "no_regression"))
            json_object_set_new(earlier, "state", json_string("gone"));
    }
}
