#include "analysis/report/report.h"
#include "orchestrator/cli.h"
#include "orchestrator/commands/commands.h"
#include "orchestrator/report/files.h"
#include "orchestrator/report/merge.h"
#include "orchestrator/report/post.h"
#include "orchestrator/run/progress.h"
#include "orchestrator/store/runs.h"

static const CliUsage USAGE = {
    .operands = "RUN...",
    .summary = "Analyses a stored run again, with no host, and writes its report anew. Given the shards of a run, it\n"
               "merges them into one report. A RUN is an id or a folder.",
    .examples = "  jmhwhy report 20261201-100000-9f3a1c\n"
                "  jmhwhy report --post --out merged shard-1 shard-2\n",
    .least = 1,
    .most = -1,
};

static bool is_shard(const Outcome *outcome) {
    return json_is_object(json_object_get(json_object_get(outcome->report, "run"), "shard"));
}

// `folder` gets the first run's own.
static Outcome *load(char **names, bool whole, char **folder, GError **err) {
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func((GDestroyNotify)outcome_free);
    for (char **name = names; *name; name++) {
        g_autofree char *found = runs_find(*name, err);
        Outcome *part = found ? outcome_load(found, err) : NULL;
        if (!part)
            return NULL;
        g_ptr_array_add(parts, part);
        if (!*folder)
            *folder = g_steal_pointer(&found);
    }
    if (parts->len == 1 && !(whole && is_shard(parts->pdata[0])))
        return g_ptr_array_steal_index(parts, 0);
    // A shard's own report stays as it is.
    g_autofree char *first = *folder;
    *folder = g_build_filename(first, "merged", NULL);
    return merge_outcomes(parts, err);
}

static bool post(const json_t *report, GError **err) {
    const json_t *run = json_object_get(report, "run");
    if (json_get_flag(run, "dirty") || !json_get_integer(run, "pr") || !json_get_text(run, "repository")) {
        g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE, "this run cannot be posted: it %s",
                    json_get_flag(run, "dirty") ? "measured uncommitted edits" : "was of no pull request");
        return false;
    }
    g_autoptr(GitHub) github = github_new(json_get_text(run, "repository"), NULL, err);
    g_autofree char *url = github ? post_report(github, report, err) : NULL;
    if (url)
        progress_say("posted %s", url);
    return url;
}

int command_report(char **argv) {
    gboolean posts = false, exit_code = false;
    g_autofree char *out = NULL, *folder = NULL;
    const GOptionEntry entries[] = {
        {"post", 0, 0, G_OPTION_ARG_NONE, &posts, "Post the report on the run's pull request", NULL},
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &out, "Write the report's files here, not into the (first) run", "DIR"},
        {"exit-code", 0, 0, G_OPTION_ARG_NONE, &exit_code, "Exit with 1 if a regression is confirmed", NULL},
        {0},
    };
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) names = cli_parse(argv, &USAGE, entries, &error);
    g_autoptr(Outcome) outcome = names ? load(names, posts, &folder, &error) : NULL;
    const char *target = out ? out : folder;
    if (!outcome || !report_files_write(target, outcome->report, outcome->graphs, &error))
        return cli_fail(error);
    progress_say("the report is in %s", target);
    if (posts)
        post(outcome->report, &error);
    outcome_show(outcome, target, error);
    if (!error && json_has_text(outcome->report, "status", "missing_shard"))
        g_set_error_literal(&error, RUN_ERROR, RUN_ERROR_MISSING_SHARD,
                            json_get_text(json_object_get(outcome->report, "error"), "message"));
    if (error)
        return cli_fail(error);
    return exit_code && report_count_verdicts(outcome->report, "regression") ? EXIT_REGRESSION : EXIT_DONE;
}
