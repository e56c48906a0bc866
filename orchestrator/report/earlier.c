#include "orchestrator/report/earlier.h"

#include "orchestrator/files.h"
#include "orchestrator/store/runs.h"

#define TRACE_START "<!-- jmhwhy trace "
enum { TRACE_FORMAT = 1, TRACE_BYTES = 6000 };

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

char *earlier_trace(const json_t *report, int progress) {
    g_autoptr(json_t) trace = trace_of(report);
    if (progress != EARLIER_COMPLETE)
        json_object_set_new(trace, "progress", json_integer(progress));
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

const char *earlier_find_trace(const char *body, int *progress) {
    g_autoptr(json_t) trace = read_trace(body);
    *progress = json_object_get(trace, "progress") ? (int)json_get_integer(trace, "progress") : EARLIER_COMPLETE;
    return trace ? g_strrstr(body, TRACE_START) : NULL;
}

static json_t *read_local_trace(const char *folder) {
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

static gboolean is_about(const void *earlier, const void *benchmark) {
    return benchmark_equal(((const Earlier *)earlier)->benchmark, benchmark);
}

static void apply(GPtrArray *open, const json_t *trace) {
    size_t i;
    guint index;
    const json_t *entry;
    json_array_foreach(json_object_get(trace, "gone"), i, entry) {
        g_autoptr(Benchmark) benchmark = benchmark_from_json(entry);
        if (benchmark && g_ptr_array_find_with_equal_func(open, benchmark, is_about, &index))
            g_ptr_array_remove_index(open, index);
    }
    json_array_foreach(json_object_get(trace, "slower"), i, entry) {
        g_autoptr(Benchmark) benchmark = benchmark_from_json(entry);
        if (benchmark && !g_ptr_array_find_with_equal_func(open, benchmark, is_about, NULL))
            g_ptr_array_add(open, earlier_new(benchmark, json_get_text(trace, "commit"), EARLIER_UNKNOWN));
    }
}

GPtrArray *earlier_find(GitHub *github, int pr, const GPtrArray *comments, const char *head) {
    g_autoptr(GPtrArray) traces = g_ptr_array_new_with_free_func((GDestroyNotify)json_decref);
    for (guint i = 0; comments && i < comments->len; i++) {
        const GitHubComment *comment = comments->pdata[i];
        if (strstr(comment->body, TRACE_START) && (comment->by_bot || github_comment_is_ours(github, comment)))
            keep_trace(traces, read_trace(comment->body), head);
    }
    g_auto(GStrv) folders = runs_of_pull(github_repository(github), pr);
    for (char **folder = folders; *folder; folder++)
        keep_trace(traces, read_local_trace(*folder), head);
    g_ptr_array_sort(traces, oldest_first);
    GPtrArray *open = earlier_list_new();
    for (guint i = 0; i < traces->len; i++)
        apply(open, traces->pdata[i]);
    return open;
}
