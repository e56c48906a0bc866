#include "orchestrator/report/show.h"

#include "analysis/report/render.h"
#include "analysis/report/report_json.h"
#include "orchestrator/actions/publish.h"
#include "orchestrator/cli.h"

void report_print(const Report *report, const GError *error) {
    g_autoptr(json_t) json = report_to_json(report);
    if (cli_wants_json()) {
        if (error)
            ending_to_json(status_ending(error), json);
        cli_print_json(json);
    } else {
        g_autofree char *text = report_terminal(json, cli_colour(stdout));
        fputs(text, stdout);
    }
    fflush(stdout);
}

void report_show(const Report *report, const char *folder, const GError *error) {
    report_print(report, error);
    g_autoptr(GError) problem = NULL;
    if (!actions_publish(report, error ? status_of(error)->name : report->ending.status, folder, &problem))
        cli_warn("%s", problem->message);
}
