// GitHub and the data's sources. A run with --tier or --bench needs no GitHub, so its faults are warnings.
#include "cloud/environment.h"
#include "cloud/github.h"
#include "cloud/s3.h"
#include "orchestrator/doctor/checkup.h"
#include "orchestrator/error.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <unistd.h>

static char *find_repository(Repo *repo) {
    char *named = environment_text("GITHUB_REPOSITORY");
    g_auto(GStrv) slugs = !named && repo ? repo_slugs(repo) : NULL;
    return slugs ? g_strdup(slugs[0]) : named;
}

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

static void check_pull_request(Checkup *checkup, GitHub *github) {
    g_autofree char *branch = NULL;
    g_autofree char *owner = repo_push_slug(checkup->repo, &branch);
    if (owner)
        owner[strcspn(owner, "/")] = '\0';
    g_autoptr(GError) error = NULL;
    g_autoptr(GitHubPull) pull = branch ? github_pull_of_branch(github, owner, branch, &error)
                                        : github_pull_of_commit(github, checkup->head, &error);
    if (g_error_matches(error, CLOUD_ERROR, CLOUD_ERROR_NOT_FOUND))
        checkup_add(checkup, "pull request", CHECK_SKIPPED, NULL, "HEAD has no open one");
    else if (!pull)
        checkup_add_error(checkup, "pull request", CHECK_WARNING, error);
    else if (g_strcmp0(pull->head_sha, checkup->head) != 0)
        checkup_add(checkup, "pull request", CHECK_WARNING, "push or pull, so that the report is about what others see",
                    "#%d is at %.10s, but HEAD is %.10s", pull->number, pull->head_sha, checkup->head);
    else
        checkup_add(checkup, "pull request", CHECK_OK, NULL, "#%d, into %s", pull->number, pull->base_ref);
}

void checkup_github(Checkup *checkup) {
    g_autofree char *repository = find_repository(checkup->repo);
    if (!repository) {
        checkup_add(checkup, "github", CHECK_SKIPPED, NULL, "no remote is on GitHub, and GITHUB_REPOSITORY is not set");
        return;
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(GitHub) github = github_new(repository, NULL, &error);
    g_autofree char *branch = github ? github_default_branch(github, &error) : NULL;
    if (!branch) {
        checkup_add_error(checkup, "github", CHECK_WARNING, error);
        return;
    }
    check_token(checkup, github);
    if (checkup->head)
        check_pull_request(checkup, github);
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
