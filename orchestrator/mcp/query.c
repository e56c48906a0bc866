#include "orchestrator/mcp/query.h"

#include "orchestrator/error.h"
#include "orchestrator/files.h"
#include "orchestrator/profiles/folder.h"

#include <glib/gstdio.h>
#include <string.h>

enum { DEFAULT_LIMIT = 20, LABELS_SUGGESTED = 12 };

static ServedRun *run_with_id(const Query *query, const char *id) {
    for (guint i = 0; i < query->runs->len; i++)
        if (g_str_equal(g_array_index(query->runs, ServedRun, i).id, id))
            return &g_array_index(query->runs, ServedRun, i);
    return NULL;
}

// A file counts if it was `named` on the command line, or is called as Go's profiles are.
static bool add_run(Query *query, const char *folder, bool named) {
    GStatBuf status;
    bool is_file = g_file_test(folder, G_FILE_TEST_IS_REGULAR) &&
                   (named || g_regex_match_simple("\\.(p?prof|pb\\.gz)$", folder, G_REGEX_RAW, 0));
    bool is_profile = is_file || profile_folder_exists(folder);
    if (g_stat(is_profile ? folder : phrase(query->pool, "%s/report.json", folder), &status) != 0)
        return false;
    const char *name = phrase_take(query->pool, g_filename_display_basename(folder));
    // Downloaded artifacts often share their folders' names.
    ServedRun run = {run_with_id(query, name) ? folder : name, folder, status.st_mtime, NULL, NULL, is_profile};
    g_array_append_val(query->runs, run);
    return true;
}

static int newest_first(const void *first, const void *second) {
    const ServedRun *a = first, *b = second;
    return a->written != b->written ? (b->written > a->written) - (b->written < a->written) : strcmp(b->id, a->id);
}

Query *query_new(const char *const *folders, const json_t *arguments) {
    Query *query = g_new(Query, 1);
    *query = (Query){g_string_chunk_new(1 << 12), arguments, g_array_new(FALSE, FALSE, sizeof(ServedRun))};
    for (; *folders; folders++) {
        const char *folder = phrase_take(query->pool, g_canonicalize_filename(*folders, NULL));
        g_auto(GStrv) names = add_run(query, folder, true) ? NULL : folder_list(folder);
        for (size_t i = 0; names && names[i]; i++)
            add_run(query, phrase(query->pool, "%s/%s", folder, names[i]), false);
    }
    g_array_sort(query->runs, newest_first);
    return query;
}

void query_free(Query *query) {
    for (guint i = 0; i < query->runs->len; i++) {
        ServedRun *run = &g_array_index(query->runs, ServedRun, i);
        g_clear_pointer(&run->outline, outline_free);
        json_decref(run->report);
    }
    g_array_unref(query->runs);
    g_string_chunk_free(query->pool);
    g_free(query);
}

bool query_open(ServedRun *run, GError **err) {
    if (run->outline || run->is_profile)
        return true;
    g_autofree char *path = g_build_filename(run->folder, "report.json", NULL);
    g_autoptr(json_t) report = file_read_json(path, err);
    if (!report)
        return false;
    if (json_get_integer(report, "schema") != 1) {
        g_set_error(err, RUN_ERROR, RUN_ERROR_FOLDER, "%s is not a report that this release of jmhwhy can read", path);
        return false;
    }
    run->report = g_steal_pointer(&report);
    run->outline = outline_new(run->report);
    return true;
}

const ServedRun *query_run_or_profile(Query *query, const char *key, GError **err) {
    const char *id = json_get_text(query->arguments, key);
    if (query->runs->len == 0) {
        g_set_error(err, RUN_ERROR, RUN_ERROR_FOLDER, "there are no stored runs; `jmhwhy run` makes one");
        return NULL;
    }
    ServedRun *run = id ? run_with_id(query, id) : &g_array_index(query->runs, ServedRun, 0);
    if (!run)
        g_set_error(err, RUN_ERROR, RUN_ERROR_FOLDER, "there is no run `%s`; list_runs gives the ids", id);
    return run && query_open(run, err) ? run : NULL;
}

const ServedRun *query_run(Query *query, const char *key, GError **err) {
    for (guint i = 0; i < query->runs->len && !json_get_text(query->arguments, key); i++) {
        ServedRun *newest = &g_array_index(query->runs, ServedRun, i);
        if (!newest->is_profile)
            return query_open(newest, err) ? newest : NULL;
    }
    const ServedRun *run = query_run_or_profile(query, key, err);
    if (!run || !run->is_profile)
        return run;
    g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE,
                "%s is a profile, with no verdict or bytecode; hottest_methods reads it, and compares it with `other`",
                run->id);
    return NULL;
}

static bool is_meant(const Outline *outline, const Finding *finding, const char *wanted) {
    if (!wanted)
        return outline->count == 1 || finding->kind == FINDING_REGRESSION;
    const char *name = json_get_text(finding->benchmark, "name");
    return strstr(finding->label, wanted) || (name && strstr(name, wanted));
}

const Finding *query_finding(const Query *query, const ServedRun *run, GError **err) {
    const Outline *outline = run->outline;
    const char *wanted = json_get_text(query->arguments, "benchmark"), *labels = "";
    const Finding *found = NULL;
    size_t matches = 0;
    for (const Finding *finding = outline->findings; finding < outline->findings + outline->count; finding++) {
        if (g_strcmp0(finding->label, wanted) == 0)
            return finding;
        if (is_meant(outline, finding, wanted)) {
            found = finding;
            matches++;
        }
    }
    if (matches == 1)
        return found;
    for (size_t i = 0, listed = 0; i < outline->count && listed < LABELS_SUGGESTED; i++)
        if (matches == 0 || is_meant(outline, &outline->findings[i], wanted)) {
            labels = phrase_join(query->pool, labels, ", ", phrase_name(query->pool, outline->findings[i].label));
            listed++;
        }
    if (outline->count == 0)
        g_set_error(err, RUN_ERROR, RUN_ERROR_NO_BENCHMARK, "run %s has no benchmarks", run->id);
    else
        g_set_error(err, RUN_ERROR, RUN_ERROR_NO_BENCHMARK, "`benchmark` must name one benchmark of run %s, such as %s",
                    run->id, labels);
    return NULL;
}

Span query_span(const Query *query, size_t count) {
    size_t limit = (size_t)json_get_integer(query->arguments, "limit");
    size_t first = MIN((size_t)json_get_integer(query->arguments, "offset"), count);
    return (Span){first, MIN(first + (limit ? limit : DEFAULT_LIMIT), count)};
}

void query_set_page(const Query *query, json_t *answer, const char *key, const json_t *items) {
    Span span = query_span(query, json_array_size(items));
    json_t *page = json_array();
    for (size_t i = span.first; i < span.end; i++)
        json_array_append(page, json_array_get(items, i));
    json_object_set_new(answer, key, page);
    if (span.end < json_array_size(items))
        json_object_set_new(answer, phrase(query->pool, "%s_omitted", key),
                            json_integer((json_int_t)(json_array_size(items) - span.end)));
}
