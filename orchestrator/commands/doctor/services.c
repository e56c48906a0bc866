// GitHub and the data's sources. A run with --tier or --bench needs no GitHub, so its faults are warnings.
#include "orchestrator/commands/doctor/checkup.h"
#include "orchestrator/config/data.h"
#include "orchestrator/run/find.h"

static void check_token(Checkup *checkup, GitHub *github) {
    g_autoptr(GError) error = NULL;
    const char *login = github_has_token(github) ? github_login(github, &error) : NULL;
    if (error)
        checkup_add_error(checkup, "github", CHECK_WARNING, error);
    else if (!login)
        checkup_add(checkup, "github", CHECK_WARNING, "set GITHUB_TOKEN, or run `gh auth login`",
                    "%s can be read, but without a token no report can be posted", github_repository(github));
    else
        checkup_add(checkup, "github", CHECK_OK, NULL, "%s, as %s", github_repository(github),
                    *login ? login : "a GitHub App");
}

static void check_comparison(Checkup *checkup, const Request *request, const GError *error) {
    size_t flagged = request_count_flagged(request);
    if (g_error_matches(error, RUN_ERROR, RUN_ERROR_NO_PR))
        checkup_add(checkup, "pull request", CHECK_SKIPPED, NULL, "%s", error->message);
    else if (error)
        checkup_add_error(checkup, "pull request", CHECK_WARNING, error);
    else
        checkup_add(checkup, "pull request", CHECK_OK, NULL, "#%d, into %s, has %zu flagged row%s to measure",
                    request->pr, request->pull->base_ref, flagged, flagged == 1 ? "" : "s");
}

// This is the first step of a `run` without options, so it finds just what that would.
void checkup_github(Checkup *checkup) {
    g_autoptr(Control) control = control_new();
    g_autoptr(Request) request = request_new(g_new0(RunOptions, 1));
    request->options->config = g_strdup(checkup->config_path);
    request->options->on = g_strdup(checkup->target);
    request->event = g_new0(ActionsEvent, 1);
    g_autoptr(GError) error = NULL, refusal = NULL;
    request_find(request, control, NULL, &error);
    if (!request->github) {
        bool absent = !request->repo || g_error_matches(error, RUN_ERROR, RUN_ERROR_NO_PR);
        checkup_add(checkup, "github", absent ? CHECK_SKIPPED : CHECK_WARNING, NULL, "%s", error->message);
        return;
    }
    if (g_error_matches(error, CLOUD_ERROR, CLOUD_ERROR_NETWORK)) { // to ask again would only double the wait
        checkup_add_error(checkup, "github", CHECK_WARNING, error);
        return;
    }
    g_autofree char *branch = github_default_branch(request->github, &refusal);
    if (!branch) {
        checkup_add_error(checkup, "github", CHECK_WARNING, refusal);
        return;
    }
    check_token(checkup, request->github);
    if (checkup->failures == 0) // else it would repeat them
        check_comparison(checkup, request, error);
}

void checkup_data(Checkup *checkup) {
    const char *root = checkup->repo ? repo_root(checkup->repo) : NULL;
    for (guint i = 0; i < checkup->config->data->len; i++) {
        const DataEntry *entry = checkup->config->data->pdata[i];
        g_autoptr(GError) error = NULL;
        gint64 size = -1;
        if (!data_entry_probe(entry, root, NULL, &size, &error)) {
            checkup_add_error(checkup, "data", CHECK_FAILED, error);
            continue;
        }
        g_autofree char *amount = size >= 0 ? g_format_size(size) : NULL;
        g_autofree char *name = data_entry_name(entry);
        checkup_add(checkup, "data", CHECK_OK, NULL, "%s%s%s", name, amount ? ", " : "", amount ? amount : "");
    }
}
