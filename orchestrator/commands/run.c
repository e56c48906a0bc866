#include "orchestrator/actions/publish.h"
#include "orchestrator/commands/commands.h"
#include "orchestrator/run/find.h"
#include "orchestrator/run/progress.h"
#include "orchestrator/run/steps.h"

static const CliUsage USAGE = {
    .operands = "[--results BASE HEAD]",
    .summary = "Measures the benchmarks that a pull request's comparison flags, finds and proves the cause of each\n"
               "real regression, and posts a report. With no options: the current branch's pull request, its newest\n"
               "finished comparison, and HEAD against its merge base.",
    .examples = "  jmhwhy run\n"
                "  jmhwhy run --affected\n"
                "  jmhwhy run --pr 1234 --on hetzner --max-cost 2\n"
                "  jmhwhy run --tier IC-slow --flagged\n"
                "  jmhwhy run --bench 'Serial.*write' --base main --dirty\n"
                "  jmhwhy run --results base.json head.json --no-post\n"
                "  jmhwhy run --resume 20261201-100000-9f3a1c\n",
    .most = -1,
};

int command_run(char **argv) {
    g_autoptr(GError) error = NULL;
    RunOptions *options = run_options_parse(argv, &USAGE, &error);
    if (!options)
        return cli_fail(error);
    g_autoptr(Control) control = control_new();
    g_autoptr(Request) request = request_new(options);
    g_autoptr(RunStore) resumed = NULL;
    control_catch_signals();
    bool found = request_find(request, control, &resumed, &error);
    const char *skip = found ? request->event->skip : NULL;
    if (skip)
        return actions_publish_no_run("skipped", skip, &error) ? cli_skip(skip) : cli_fail(error);
    int code = found ? steps_run(request, control, resumed, &error) : -1;
    if (!error)
        return code;
    progress_clear();
    actions_publish_no_run(status_of(error)->name, error->message, NULL); // the error itself matters more
    return cli_fail(error);
}
