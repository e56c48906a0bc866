#include "orchestrator/actions/publish.h"
#include "orchestrator/commands/commands.h"
#include "orchestrator/run/folder.h"
#include "orchestrator/run/progress.h"
#include "orchestrator/run/site.h"
#include "orchestrator/run/steps.h"
#include "orchestrator/run/subject.h"

static const CliUsage USAGE = {
    .operands = "[--results BASE HEAD]",
    .summary = "Measures the benchmarks that a pull request's comparison flags, finds and proves the cause of each\n"
               "real regression, and posts a report. With no options: the current branch's pull request, its newest\n"
               "finished comparison, and HEAD against its merge base.",
    .examples = "  jmhwhy run\n"
                "  jmhwhy run --pr 1234 --on hetzner --max-cost 2\n"
                "  jmhwhy run --tier IC-slow --flagged\n"
                "  jmhwhy run --bench 'Serial.*write' --base main --dirty\n"
                "  jmhwhy run --results base.json head.json --no-post\n"
                "  jmhwhy run --resume 20261201-100000-9f3a1c\n",
    .most = -1,
};

static bool begin(Run *run, GError **err) {
    run->deadline = run->started + run_max_time(run);
    return (run_is_idle(run) || site_check(run, err)) &&
           (run->options->resume ? run_folder_continue(run, err) : run_folder_start(run, err));
}

int command_run(char **argv) {
    g_autoptr(GError) error = NULL;
    RunOptions *options = run_options_parse(argv, &USAGE, &error);
    if (!options)
        return cli_fail(error);
    g_autoptr(Run) run = run_new(options);
    run_catch_signals();
    bool found = subject_find(run, &error);
    const char *skip = found ? run->event->skip : NULL;
    if (skip)
        return actions_publish_no_run("skipped", skip, &error) ? cli_skip(skip) : cli_fail(error);
    if (found && begin(run, &error))
        return steps_run(run);
    progress_clear();
    actions_publish_no_run(status_of(error)->name, error->message, NULL); // the error itself matters more
    return cli_fail(error);
}
