// GitHub and the data's sources. A run with --tier or --bench needs no GitHub, so its faults are warnings.
#include "cloud/s3.h"
#include "orchestrator/doctor/checkup.h"
#include "orchestrator/run/subject.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <unistd.h>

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

static void check_comparison(Checkup *checkup, const Run *run, const GError *error) {
    size_t flagged = json_array_size(run->rows);
    if (g_error_matches(error, RUN_ERROR, RUN_ERROR_NO_PR))
        checkup_add(checkup, "pull request", CHECK_SKIPPED, NULL, "%s", error->message);
    else if (error)
        checkup_add_error(checkup, "pull request", CHECK_WARNING, error);
    else
        checkup_add(checkup, "pull request", CHECK_OK, NULL, "#%d, into %s, has %zu flagged row%s to measure", run->pr,
                    run->pull->base_ref, flagged, flagged == 1 ? "" : "s");
}

// This is the first step of a `run` without options, so it finds just what that would.
void checkup_github(Checkup *checkup) {
    g_autoptr(Run) run = run_new(g_new0(RunOptions, 1));
    run->options->config = g_strdup(checkup->config_path);
    run->options->on = g_strdup(checkup->target);
    run->event = g_new0(ActionsEvent, 1);
    g_autoptr(GError) error = NULL, refusal = NULL;
    subject_find(run, &error);
    if (!run->github) {
        bool absent = !run->repo || g_error_matches(error, RUN_ERROR, RUN_ERROR_NO_PR);
        checkup_add(checkup, "github", absent ? CHECK_SKIPPED : CHECK_WARNING, NULL, "%s", error->message);
        return;
    }
    if (g_error_matches(error, CLOUD_ERROR, CLOUD_ERROR_NETWORK)) { // to ask again would only double the wait
        checkup_add_error(checkup, "github", CHECK_WARNING, error);
        return;
    }
    g_autofree char *branch = github_default_branch(run->github, &refusal);
    if (!branch) {
        checkup_add_error(checkup, "github", CHECK_WARNING, refusal);
        return;
    }
    check_token(checkup, run->github);
    if (checkup->failures == 0) // else it would repeat them
        check_comparison(checkup, run, error);
}

static bool probe_path(const char *from, const char *root, gint64 *size, GError **err) {
    g_autofree char *path = g_canonicalize_filename(from, root);
    GStatBuf facts;
    if (g_stat(path, &facts) != 0 || access(path, R_OK) != 0) {
        g_set_error(err, RUN_ERROR, RUN_ERROR_FILE, "cannot read %s: %s", path, g_strerror(errno));
        return false;
    }
    *size = S_ISREG(facts.st_mode) ? facts.st_size : -1;
    return true;
}

void checkup_data(Checkup *checkup) {
    const char *root = checkup->repo ? repo_root(checkup->repo) : NULL;
    for (guint i = 0; i < checkup->config->data->len; i++) {
        const char *from = ((const DataEntry *)checkup->config->data->pdata[i])->from;
        g_autoptr(GError) error = NULL;
        gint64 size = -1;
        if (!(strstr(from, "://") ? s3_probe(from, NULL, &size, &error) : probe_path(from, root, &size, &error))) {
            checkup_add_error(checkup, "data", CHECK_FAILED, error);
            continue;
        }
        g_autofree char *amount = size >= 0 ? g_format_size(size) : NULL;
        int shown = (int)strcspn(from, "?"); // a URL's query may be a secret
        checkup_add(checkup, "data", CHECK_OK, NULL, "%.*s%s%s", shown, from, amount ? ", " : "", amount ? amount : "");
    }
}
