#include "orchestrator/run/rows.h"

#include "analysis/error.h"
#include "analysis/jmh/results.h"
#include "orchestrator/input.h"
#include "orchestrator/report/earlier.h"
#include "orchestrator/run/progress.h"

#include <math.h>

static bool is_trusted(Run *run, const GitHubComment *comment) {
    const GPtrArray *authors = run->config->trusted_authors;
    for (guint i = 0; i < authors->len; i++)
        if (g_ascii_strcasecmp(authors->pdata[i], comment->author) == 0)
            return true;
    bool may_write = false;
    g_autoptr(GError) problem = NULL;
    if (!comment->by_bot && *comment->author && !github_may_write(run->github, comment->author, &may_write, &problem))
        progress_say("cannot tell whether %s has write access: %s", comment->author, problem->message);
    return comment->by_bot || may_write;
}

static Comment *newest_comparison(Run *run, const GPtrArray *comments, GError **err) {
    const char *stranger = NULL;
    bool running = false;
    for (guint i = comments->len; i-- > 0;) {
        const GitHubComment *posted = comments->pdata[i];
        if (!comment_is_comparison(posted->body, &run->config->comment))
            continue;
        if (!is_trusted(run, posted)) {
            stranger = stranger ? stranger : posted->author;
            continue;
        }
        g_autoptr(Comment) comment = comment_parse(posted->body, strlen(posted->body), &run->config->comment, err);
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
            run_remark(run, "note", "A newer comparison by `%s` was ignored: add them to `trusted_authors` to use it.",
                       stranger);
        if (running)
            run_remark(run, "note", "A newer comparison is still running; this run used the last finished one.");
        return g_steal_pointer(&comment);
    }
    g_autofree char *untrusted = stranger
                                     ? g_strdup_printf("; the one by %s does not count, as that is no bot, no user "
                                                       "with write access and none of `trusted_authors`",
                                                       stranger)
                                     : g_strdup("");
    g_set_error(err, RUN_ERROR, RUN_ERROR_NO_COMMENT, "pull request %d has no finished benchmark comparison%s%s",
                run->pr, running ? "; one is still running" : "", untrusted);
    return NULL;
}

static Comment *read_comment_file(Run *run, const char *path, GError **err) {
    g_autoptr(GBytes) bytes = input_load(path, COMMENT_MAX_BYTES, err);
    if (!bytes)
        return NULL;
    g_autoptr(Comment) comment =
        comment_parse(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), &run->config->comment, err);
    if (comment && comment->in_progress)
        g_set_error(err, RUN_ERROR, RUN_ERROR_NO_COMMENT, "it announces a comparison that is still running");
    else if (comment)
        return g_steal_pointer(&comment);
    g_prefix_error(err, "%s: ", path);
    return NULL;
}

static json_t *row_new(const Benchmark *benchmark, const char *suite, double slowdown, bool improved_elsewhere) {
    json_t *row = benchmark_to_json(benchmark);
    json_object_update_new(row, json_pack("{s:o, s:o, s:b}", "suite", json_text(suite), "flagged_slowdown",
                                          json_figure(slowdown), "improved_elsewhere", improved_elsewhere));
    return row;
}

static bool improved_in_another_suite(const Run *run, const Comment *comment, const CommentRow *row) {
    for (guint i = 0; i < comment->rows->len; i++) {
        const CommentRow *other = comment->rows->pdata[i];
        if (g_strcmp0(other->suite, row->suite) != 0 && benchmark_equal(other->benchmark, row->benchmark) &&
            other->slowdown <= -run->config->triage.rule.threshold)
            return true;
    }
    return false;
}

static bool names_commit(const char *named, const char *commit) {
    return g_ascii_strncasecmp(named, commit, strlen(named)) == 0;
}

static void take_comment(Run *run, const Comment *comment) {
    const char *named[] = {comment->base, comment->head};
    for (Arm side = ARM_BASE; side <= ARM_HEAD; side++)
        if (named[side] && !names_commit(named[side], run->commits[side]))
            run_remark(run, "warning", "The comment measured `%.10s` as %s, but this run measures `%.10s`.",
                       named[side], arm_name(side), run->commits[side]);
    for (guint i = 0; i < comment->warnings->len; i++)
        run_remark(run, "warning", "In the comment: %s", (const char *)comment->warnings->pdata[i]);
    for (guint i = 0; i < comment->rows->len; i++) {
        const CommentRow *row = comment->rows->pdata[i];
        g_autoptr(Benchmark) target = row->flagged ? comment_row_target(row) : NULL;
        if (target)
            json_array_append_new(
                run->rows, row_new(target, row->suite, row->slowdown, improved_in_another_suite(run, comment, row)));
    }
}

// JMH's text shortens the names, so failing an exact match it takes the only result whose name ends alike.
static const JmhResult *counterpart(const GPtrArray *results, const Benchmark *wanted) {
    const JmhResult *exact = jmh_results_find(results, wanted), *found = NULL;
    size_t count = 0;
    for (guint i = 0; !exact && i < results->len; i++) {
        const Benchmark *other = ((const JmhResult *)results->pdata[i])->benchmark;
        if (benchmark_is_like(other, wanted, ALIKE_BUT_FOR_PACKAGE)) {
            found = results->pdata[i];
            count++;
        }
    }
    return count == 1 ? found : exact;
}

// Whatever is slower by the threshold is flagged, even within its error: triage is there to weed out the noise. So is a
// score too coarse to tell.
static bool take_results(Run *run, char **paths, GError **err) {
    g_autoptr(GPtrArray) base = input_load_results(paths[ARM_BASE], err);
    g_autoptr(GPtrArray) head = base ? input_load_results(paths[ARM_HEAD], err) : NULL;
    if (!head)
        return false;
    bool overlap = false;
    for (guint i = 0; i < head->len; i++) {
        const JmhResult *after = head->pdata[i], *before = counterpart(base, after->benchmark);
        double slowdown = before ? jmh_result_ns_per_op(after) / jmh_result_ns_per_op(before) - 1 : NAN;
        overlap |= before != NULL;
        bool coarse = before && (before->coarse || after->coarse);
        if (coarse || slowdown >= run->config->triage.rule.threshold)
            json_array_append_new(run->rows, row_new(after->benchmark, NULL, coarse ? NAN : slowdown, false));
    }
    if (!overlap)
        g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_INPUT, "%s and %s have no benchmark in common", paths[ARM_BASE],
                    paths[ARM_HEAD]);
    return overlap;
}

static bool may_stand_for(const Benchmark *row, const json_t *earlier) {
    const json_t *params = json_object_get(earlier, "params");
    const char *key;
    json_t *value;
    json_object_foreach(row->params, key, value)
        if (json_object_get(params, key) && !json_equal(json_object_get(params, key), value))
            return false;
    return benchmark_name_matches(json_get_text(earlier, "name"), row->name);
}

// Several suites may have a row of that name, and then all of them must be calm.
static bool is_cleared(const Run *run, const Comment *comment, const json_t *earlier) {
    bool found = false;
    for (guint i = 0; i < comment->rows->len; i++) {
        const CommentRow *row = comment->rows->pdata[i];
        if (!may_stand_for(row->benchmark, earlier))
            continue;
        if (!(row->slowdown < run->config->triage.rule.threshold))
            return false;
        found = true;
    }
    return found;
}

// With nothing flagged nothing is measured, so the bot's word on this very commit is all there is.
static void clear_by_comment(Run *run, const Comment *comment) {
    if (!comment->head || !names_commit(comment->head, run->commits[ARM_HEAD]))
        return;
    size_t i, cleared = 0;
    json_t *earlier;
    json_array_foreach(run->earlier, i, earlier) {
        if (is_cleared(run, comment, earlier)) {
            json_object_set_new(earlier, "state", json_string("gone"));
            cleared++;
        }
    }
    if (cleared)
        run_remark(run, "note", "What is called gone is so by the bot's new scores; --bench measures it again.");
}

static void add_earlier(Run *run) {
    size_t i;
    const json_t *earlier;
    json_array_foreach(run->earlier, i, earlier) {
        g_autoptr(Benchmark) benchmark = benchmark_from_json(earlier);
        json_t *row = row_new(benchmark, NULL, NAN, false);
        json_object_set_new(row, "earlier", json_true());
        json_array_append_new(run->rows, row);
    }
}

bool rows_find(Run *run, GError **err) {
    const RunOptions *options = run->options;
    bool needed = run_options_need_rows(options), from_pull = needed && !options->comment && !options->results;
    g_autoptr(GPtrArray) comments = run->pr ? github_comments(run->github, run->pr, from_pull ? err : NULL) : NULL;
    if (from_pull && !comments)
        return false;
    if (run->pr)
        run->earlier = earlier_find(run->github, run->pr, comments, run->commits[ARM_HEAD]);
    if (!needed)
        return true;
    run->rows = json_array();
    g_autoptr(Comment) comment = from_pull          ? newest_comparison(run, comments, err)
                                 : options->comment ? read_comment_file(run, options->comment, err)
                                                    : NULL;
    if (comment)
        take_comment(run, comment);
    else if (!options->results || !take_results(run, options->results, err))
        return false;
    if (json_array_size(run->rows) > 0)
        add_earlier(run);
    else if (comment)
        clear_by_comment(run, comment);
    return true;
}
