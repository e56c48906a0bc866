#include "orchestrator/cli.h"
#include "orchestrator/commands/commands.h"
#include "orchestrator/report/build.h"
#include "orchestrator/report/files.h"
#include "orchestrator/report/merge.h"
#include "orchestrator/report/post.h"
#include "orchestrator/report/show.h"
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

// Adds each run's store to `stores`, and its report to `parts`.
static bool load(char **names, GPtrArray *stores, GPtrArray *parts, GError **err) {
    for (char **name = names; *name; name++) {
        g_autofree char *folder = runs_find(*name, err);
        RunStore *store = folder ? store_open(folder, err) : NULL;
        if (!store)
            return false;
        g_ptr_array_add(stores, store);
        g_ptr_array_add(parts, report_of_run(store));
    }
    return true;
}

static bool post(Report *report, const RunRecord *record, GError **err) {
    const RunFacts *run = &report->run;
    if (run->dirty || !run->pr || !run->repository) {
        g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE, "this run cannot be posted: it %s",
                    run->dirty ? "measured uncommitted edits" : "was of no pull request");
        return false;
    }
    g_autoptr(GitHub) github = github_new(run->repository, NULL, err);
    g_autofree char *moved = github ? post_describe_move(github, record) : NULL;
    if (moved)
        report_add_sentence(report, report->warnings, moved);
    g_autofree char *url = github ? post_report(github, report, err) : NULL;
    if (url)
        progress_say("posted %s", url);
    return url;
}

int command_report(char **argv) {
    gboolean posts = false, exit_code = false;
    g_autofree char *out = NULL;
    const GOptionEntry entries[] = {
        {"post", 0, 0, G_OPTION_ARG_NONE, &posts, "Post the report on the run's pull request", NULL},
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &out, "Write the report's files here, not into the (first) run", "DIR"},
        {"exit-code", 0, 0, G_OPTION_ARG_NONE, &exit_code, "Exit with 1 if a regression is confirmed", NULL},
        {0},
    };
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) names = cli_parse(argv, &USAGE, entries, &error);
    g_autoptr(GPtrArray) stores = g_ptr_array_new_with_free_func((GDestroyNotify)store_free);
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func((GDestroyNotify)report_free);
    if (!names || !load(names, stores, parts, &error))
        return cli_fail(error);
    const RunStore *first = stores->pdata[0];
    bool merges = parts->len > 1 || (posts && first->record.options.shards);
    Report *report = merges ? merge_reports(parts, &error) : parts->pdata[0];
    // A shard's own report stays as it is.
    g_autofree char *folder = out ? g_strdup(out) : g_build_filename(first->folder, merges ? "merged" : NULL, NULL);
    if (!report || !report_files_write(folder, report, &error))
        return cli_fail(error);
    progress_say("the report is in %s", folder);
    if (posts)
        post(report, &first->record, &error);
    report_show(report, folder, error);
    if (!error && g_str_equal(report->ending.status, "missing_shard"))
        g_set_error_literal(&error, RUN_ERROR, RUN_ERROR_MISSING_SHARD, report->ending.message);
    if (error)
        return cli_fail(error);
    return exit_code && report_count(report, VERDICT_REGRESSION) ? EXIT_REGRESSION : EXIT_DONE;
}
