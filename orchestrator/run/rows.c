#include "orchestrator/run/rows.h"

#include "analysis/error.h"
#include "analysis/jmh/results.h"
#include "analysis/jmh/spelling.h"
#include "analysis/text/phrase.h"
#include "orchestrator/input.h"
#include "orchestrator/report/earlier.h"
#include "orchestrator/run/progress.h"

#include <math.h>

static bool is_trusted(Request *request, const GitHubComment *comment) {
    const GPtrArray *authors = request->config->trusted_authors;
    for (guint i = 0; i < authors->len; i++)
        if (g_ascii_strcasecmp(authors->pdata[i], comment->author) == 0)
            return true;
    bool may_write = false;
    g_autoptr(GError) problem = NULL;
    if (!comment->by_bot && *comment->author &&
        !github_may_write(request->github, comment->author, &may_write, &problem))
        progress_say("cannot tell whether %s has write access: %s", comment->author, problem->message);
    return comment->by_bot || may_write;
}

static Comment *newest_comparison(Request *request, Control *control, const GPtrArray *comments, GError **err) {
    const char *stranger = NULL;
    bool running = false;
    for (guint i = comments->len; i-- > 0;) {
        const GitHubComment *posted = comments->pdata[i];
        if (!comment_is_comparison(posted->body, &request->config->comment))
            continue;
        if (!is_trusted(request, posted)) {
            stranger = stranger ? stranger : posted->author;
            continue;
        }
        g_autoptr(Comment) comment = comment_parse(posted->body, strlen(posted->body), &request->config->comment, err);
        if (!comment) {
            g_prefix_error(err, "reading %s: ", posted->url);
            return NULL;
        }
        if (comment->in_progress) {
            running = true;
            continue;
        }
        progress_say("reading %s", posted->url);
        if (stranger)
            control_remark(control, REMARK_NOTE,
                           "A newer comparison by `%s` was ignored: add them to `trusted_authors` to use it.",
                           stranger);
        if (running)
            control_remark(control, REMARK_NOTE,
                           "A newer comparison is still running; this run used the last finished one.");
        return g_steal_pointer(&comment);
    }
    g_autofree char *untrusted = stranger
                                     ? g_strdup_printf("; the one by %s does not count, as that is no bot, no user "
                                                       "with write access and none of `trusted_authors`",
                                                       stranger)
                                     : g_strdup("");
    g_set_error(err, RUN_ERROR, RUN_ERROR_NO_COMMENT, "pull request %d has no finished benchmark comparison%s%s",
                request->pr, running ? "; one is still running" : "", untrusted);
    return NULL;
}

static Comment *read_comment_file(Request *request, const char *path, GError **err) {
    g_autoptr(GBytes) bytes = input_load(path, COMMENT_MAX_BYTES, err);
    if (!bytes)
        return NULL;
    g_autoptr(Comment) comment =
        comment_parse(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), &request->config->comment, err);
    if (comment && comment->in_progress)
        g_set_error(err, RUN_ERROR, RUN_ERROR_NO_COMMENT, "it announces a comparison that is still running");
    else if (comment)
        return g_steal_pointer(&comment);
    g_prefix_error(err, "%s: ", path);
    return NULL;
}

// Each benchmark that got faster, to its rows that did.
static GHashTable *improvements(const Request *request, const Comment *comment) {
    GHashTable *improved =
        g_hash_table_new_full(benchmark_hash, benchmark_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < comment->rows->len; i++) {
        CommentRow *row = comment->rows->pdata[i];
        if (!(row->slowdown <= -request->config->triage.rule.threshold))
            continue;
        if (!g_hash_table_contains(improved, row->benchmark))
            g_hash_table_insert(improved, row->benchmark, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(improved, row->benchmark), row);
    }
    return improved;
}

static bool improved_in_another_suite(GHashTable *improved, const CommentRow *row) {
    const GPtrArray *others = g_hash_table_lookup(improved, row->benchmark);
    for (guint i = 0; others && i < others->len; i++)
        if (g_strcmp0(((const CommentRow *)others->pdata[i])->suite, row->suite) != 0)
            return true;
    return false;
}

// NULL if it can be measured all the same.
static char *why_set_aside(const Config *config, const CommentRow *row) {
    if (row->kind == ROW_SCALING || (row->kind == ROW_LOAD_TIME && config->preload.match))
        return NULL;
    if (row->kind == ROW_LOAD_TIME)
        return g_strdup("Loading the data is no JMH benchmark. To have it timed, set `preload.match` to a benchmark "
                        "whose first fork loads it.");
    if (g_str_equal(row->why, "removed"))
        return g_strdup("The comment has no figure of head's for it, as for a benchmark that head removed.");
    if (g_str_equal(row->why, "faster"))
        return g_strdup("The comment marks it, but by its own figures head is faster.");
    return g_strdup_printf("The comment marks it, but it cannot be measured: %s.", row->why);
}

static bool names_commit(const char *named, const char *commit) {
    return g_ascii_strncasecmp(named, commit, strlen(named)) == 0;
}

static void take_comment(Request *request, Control *control, const Comment *comment) {
    const char *named[] = {comment->base, comment->head};
    for (Arm side = ARM_BASE; side <= ARM_HEAD; side++)
        if (named[side] && !names_commit(named[side], request->commits[side]))
            control_remark(control, REMARK_WARNING,
                           "The comment measured `%.10s` as %s, but this run measures `%.10s`.", named[side],
                           arm_name(side), request->commits[side]);
    for (guint i = 0; i < comment->warnings->len; i++)
        control_remark(control, REMARK_WARNING, "In the comment: %s", (const char *)comment->warnings->pdata[i]);
    g_autoptr(GHashTable) improved = improvements(request, comment);
    for (guint i = 0; i < comment->rows->len; i++) {
        const CommentRow *row = comment->rows->pdata[i];
        g_autoptr(Benchmark) target = row->flagged || row->set_aside ? comment_row_target(row) : NULL;
        if (!target)
            continue;
        Row *taken = row_new(target, row->suite, row->slowdown);
        taken->improved_elsewhere = row->flagged && improved_in_another_suite(improved, row);
        taken->reason = row->flagged ? NULL : why_set_aside(request->config, row);
        taken->kind = row->kind;
        g_ptr_array_add(request->rows, taken);
    }
}

static Benchmark *shortened(const Benchmark *benchmark) {
    g_autoptr(json_t) params = spelling_plain_params(benchmark->params);
    return benchmark_new(name_unqualified(benchmark->name), benchmark->mode, params);
}

// The results by their benchmark without its package, which JMH's text shortens, and however a parameter is spelled.
static GHashTable *index_results(const GPtrArray *results) {
    GHashTable *index = g_hash_table_new_full(benchmark_hash, benchmark_equal, (GDestroyNotify)benchmark_free,
                                              (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < results->len; i++) {
        g_autoptr(Benchmark) key = shortened(((const JmhResult *)results->pdata[i])->benchmark);
        GPtrArray *alike = g_hash_table_lookup(index, key);
        if (!alike)
            g_hash_table_insert(index, g_steal_pointer(&key), alike = g_ptr_array_new());
        g_ptr_array_add(alike, results->pdata[i]);
    }
    return index;
}

// Failing an exact match, the only result whose name ends alike.
static const JmhResult *counterpart(GHashTable *index, const Benchmark *wanted) {
    g_autoptr(Benchmark) key = shortened(wanted);
    const GPtrArray *results = g_hash_table_lookup(index, key);
    const JmhResult *exact = results ? jmh_results_find(results, wanted) : NULL, *found = NULL;
    size_t count = 0;
    for (guint i = 0; results && !exact && i < results->len; i++) {
        if (benchmark_is_like(((const JmhResult *)results->pdata[i])->benchmark, wanted, ALIKE_IN_NAME)) {
            found = results->pdata[i];
            count++;
        }
    }
    return count == 1 ? found : exact;
}

static void add_missing(Request *request, const GPtrArray *base, GHashTable *scored) {
    for (guint i = 0; i < base->len; i++) {
        const Benchmark *benchmark = ((const JmhResult *)base->pdata[i])->benchmark;
        if (!g_hash_table_add(scored, (Benchmark *)benchmark))
            continue;
        Row *row = row_new(benchmark, NULL, NAN);
        row->reason = g_strdup("Head's results have no score for it, as for a benchmark that head removed.");
        g_ptr_array_add(request->rows, row);
    }
}

// Whatever is slower by the threshold is flagged, even within its error: triage is there to weed out the noise. So is a
// score too coarse to tell.
static bool take_results(Request *request, char **paths, GError **err) {
    g_autoptr(GPtrArray) base = input_load_results(paths[ARM_BASE], err);
    g_autoptr(GPtrArray) head = base ? input_load_results(paths[ARM_HEAD], err) : NULL;
    if (!head)
        return false;
    g_autoptr(GHashTable) index = index_results(base), scored = g_hash_table_new(benchmark_hash, benchmark_equal);
    bool overlap = false;
    for (guint i = 0; i < head->len; i++) {
        const JmhResult *after = head->pdata[i], *before = counterpart(index, after->benchmark);
        double slowdown = before ? jmh_result_ns_per_op(after) / jmh_result_ns_per_op(before) - 1 : NAN;
        overlap |= before != NULL;
        if (before && (after->coarse || isfinite(after->score)))
            g_hash_table_add(scored, before->benchmark);
        bool coarse = before && (before->coarse || after->coarse);
        if (coarse || slowdown >= request->config->triage.rule.threshold)
            g_ptr_array_add(request->rows, row_new(after->benchmark, NULL, coarse ? NAN : slowdown));
    }
    add_missing(request, base, scored);
    if (!overlap)
        g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_INPUT, "%s and %s have no benchmark in common", paths[ARM_BASE],
                    paths[ARM_HEAD]);
    return overlap;
}

static bool may_stand_for(const Benchmark *row, const Benchmark *earlier) {
    const json_t *params = earlier->params;
    const char *key;
    json_t *value;
    json_object_foreach(row->params, key, value)
        if (json_object_get(params, key) && !json_equal(json_object_get(params, key), value))
            return false;
    return benchmark_name_matches(earlier->name, row->name);
}

// Several suites may have a row of that name, and then all of them must be calm.
static bool is_cleared(const Request *request, const Comment *comment, const Benchmark *earlier) {
    bool found = false;
    for (guint i = 0; i < comment->rows->len; i++) {
        const CommentRow *row = comment->rows->pdata[i];
        if ((row->set_aside && isnan(row->slowdown)) || !may_stand_for(row->benchmark, earlier))
            continue;
        if (!(row->slowdown < request->config->triage.rule.threshold))
            return false;
        found = true;
    }
    return found;
}

// With nothing flagged nothing is measured, so the bot's word on this very commit is all there is.
static void clear_by_comment(Request *request, Control *control, const Comment *comment) {
    if (!comment->head || !names_commit(comment->head, request->commits[ARM_HEAD]))
        return;
    bool cleared = false;
    for (guint i = 0; request->earlier && i < request->earlier->len; i++) {
        Earlier *earlier = request->earlier->pdata[i];
        if (is_cleared(request, comment, earlier->benchmark)) {
            earlier->state = EARLIER_GONE;
            cleared = true;
        }
    }
    if (cleared)
        control_remark(control, REMARK_NOTE,
                       "What is called gone is so by the bot's new scores; --bench measures it again.");
}

static void add_earlier(Request *request) {
    for (guint i = 0; request->earlier && i < request->earlier->len; i++) {
        Row *row = row_new(((const Earlier *)request->earlier->pdata[i])->benchmark, NULL, NAN);
        row->earlier = true;
        g_ptr_array_add(request->rows, row);
    }
}

bool rows_find(Request *request, Control *control, GError **err) {
    const RunOptions *options = request->options;
    bool needed = run_options_need_rows(options), from_pull = needed && !options->comment && !options->results;
    g_autoptr(GPtrArray) comments =
        request->pr ? github_comments(request->github, request->pr, from_pull ? err : NULL) : NULL;
    if (from_pull && !comments)
        return false;
    if (request->pr)
        request->earlier = earlier_find(request->github, request->pr, comments, request->commits[ARM_HEAD]);
    if (!needed)
        return true;
    request->rows = rows_new();
    g_autoptr(Comment) comment = from_pull          ? newest_comparison(request, control, comments, err)
                                 : options->comment ? read_comment_file(request, options->comment, err)
                                                    : NULL;
    if (comment)
        take_comment(request, control, comment);
    else if (!options->results || !take_results(request, options->results, err))
        return false;
    if (!request_is_idle(request))
        add_earlier(request);
    else if (comment)
        clear_by_comment(request, control, comment);
    return true;
}
