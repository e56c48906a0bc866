// The checks that need only this machine's files.
#include "orchestrator/commands/doctor/checkup.h"
#include "orchestrator/config/committed.h"
#include "orchestrator/config/filters.h"
#include "orchestrator/run/scenarios.h"
#include "orchestrator/run/wanted.h"
#include "orchestrator/store/runs.h"

#include <unistd.h>

static void check_repository(Checkup *checkup) {
    g_autoptr(GError) error = NULL;
    checkup->repo = repo_open(".", &error);
    checkup->head =
        checkup->repo ? repo_resolve(checkup->repo, checkup->head_ref ? checkup->head_ref : "HEAD", &error) : NULL;
    if (!checkup->head) {
        checkup_add_error(checkup, "repository", CHECK_FAILED, error);
        return;
    }
    g_autofree char *kind = repo_describe_clone(checkup->repo), *branch = repo_branch(checkup->repo);
    checkup_add(checkup, "repository", CHECK_OK, NULL, "%s, a %s, %s%s", repo_root(checkup->repo), kind,
                branch ? "on " : "detached", branch ? branch : "");
}

static bool filters_are_sound(const Config *config, const char *root, GError **err) {
    g_autoptr(Filters) filters = config_filters(config, root, err);
    return filters != NULL;
}

// The later checks log in to the configured host and load the configured profiler.
static void check_configuration_of_base(Checkup *checkup, const char *source) {
    g_autoptr(GError) error = NULL;
    g_autofree char *known = repo_default_branch(checkup->repo);
    const char *branch = known ? known : "main";
    g_autofree char *commit = repo_resolve_branch(checkup->repo, branch, &error);
    if (!commit || !(checkup->config = config_load_committed(checkup->repo, commit, branch, &error))) {
        checkup_add_error(checkup, "configuration", CHECK_FAILED, error);
        return;
    }
    if (checkup->config->profile.library && !g_path_is_absolute(checkup->config->profile.library))
        g_clear_pointer(&checkup->config->profile.library, g_free); // that would be the fork's file
    checkup_add(checkup, "configuration", CHECK_WARNING, "read the fork's " CONFIG_FILE ", and name it with --config",
                "HEAD holds a fork's commits, by `%s`, so the configuration of %s is checked", source, branch);
}

static void check_configuration(Checkup *checkup) {
    g_autofree char *checked_out = checkup->repo ? repo_resolve(checkup->repo, "HEAD", NULL) : NULL;
    g_autofree char *source =
        checked_out && !checkup->config_path ? repo_foreign_source(checkup->repo, checked_out, NULL) : NULL;
    if (source) {
        check_configuration_of_base(checkup, source);
        return;
    }
    const char *root = checkup->repo ? repo_root(checkup->repo) : ".";
    g_autofree char *usual = g_build_filename(root, CONFIG_FILE, NULL);
    g_autoptr(GError) error = NULL;
    checkup->config = config_load(checkup->config_path, root, &error);
    if (!checkup->config || !filters_are_sound(checkup->config, root, &error))
        checkup_add_error(checkup, "configuration", CHECK_FAILED, error);
    else if (checkup->config_path || g_file_test(usual, G_FILE_TEST_EXISTS))
        checkup_add(checkup, "configuration", CHECK_OK, NULL, "%s is valid",
                    checkup->config_path ? checkup->config_path : CONFIG_FILE);
    else
        checkup_add(checkup, "configuration", CHECK_OK, NULL, "there is no " CONFIG_FILE ", so the defaults apply");
}

static void check_commits(Checkup *checkup) {
    Repo *repo = checkup->repo;
    const char *configured = checkup->base_ref ? checkup->base_ref : checkup->config->base_branch;
    g_autofree char *branch = configured ? g_strdup(configured) : repo_default_branch(repo);
    g_autoptr(GError) error = NULL;
    if (!repo_check_complete(repo, checkup->head, &error)) {
        checkup_add_error(checkup, "commits", CHECK_FAILED, error);
        return;
    }
    if (!branch) {
        checkup_add(checkup, "commits", CHECK_WARNING, "set `base_branch`, or give --base",
                    "no base branch is known here; only a pull request would name one");
        return;
    }
    g_autofree char *tip = (checkup->base_ref ? repo_resolve : repo_resolve_branch)(repo, branch, &error);
    bool exact = tip && checkup->base_ref && repo_ref_is_id(branch, tip);
    g_autofree char *base = exact ? g_strdup(tip) : tip ? repo_merge_base(repo, tip, checkup->head, &error) : NULL;
    if (!base || !repo_check_complete(repo, base, &error))
        checkup_add_error(checkup, "commits", CHECK_FAILED, error);
    else if (g_str_equal(base, checkup->head))
        checkup_add(checkup, "commits", CHECK_OK, NULL, "head is part of %s; a run needs another branch, or --dirty",
                    branch);
    else if (exact)
        checkup_add(checkup, "commits", CHECK_OK, NULL, "all files of head %.10s and base %.10s are here",
                    checkup->head, base);
    else
        checkup_add(checkup, "commits", CHECK_OK, NULL, "head %.10s left %s at %.10s, and all files of both are here",
                    checkup->head, branch, base);
}

static void check_build(Checkup *checkup) {
    const Config *config = checkup->config;
    g_autoptr(GError) error = NULL;
    if (config->build) {
        checkup->recipe = recipe_of_command(config->build);
        checkup_add(checkup, "build", CHECK_OK, NULL, "configured: %s", config->build);
        return;
    }
    if (!repo_check_complete(checkup->repo, checkup->head, NULL)) {
        checkup_add(checkup, "build", CHECK_SKIPPED, NULL, "it cannot be detected without head's files");
        return;
    }
    if (!(checkup->recipe = repo_detect_whole_build(checkup->repo, checkup->head, config->jar->len > 0, &error))) {
        const char *usual = config->scenarios->len ? scenarios_usual_build(checkup->repo, checkup->head) : NULL;
        if (usual) {
            checkup->recipe = recipe_of_command(usual);
            checkup_add(checkup, "build", CHECK_OK, NULL, "there are no benchmarks; for scenarios: %s", usual);
        } else {
            checkup_add_error(checkup, "build", CHECK_FAILED, error);
        }
        return;
    }
    g_autofree char *modules = wanted_list_paths(checkup->recipe->modules);
    g_autofree char *others = wanted_list_paths(checkup->recipe->left_out);
    checkup_add(checkup, "build", CHECK_OK, NULL, "detected: %s", checkup->recipe->command);
    checkup_add(checkup, "benchmarks", CHECK_OK, NULL, "in %s%s%s", modules,
                *others ? "; --bench can choose those of another build, in " : "", others);
}

// The folder is made by the first run, so it is the nearest existing one above it that must be writable.
static void check_run_folder(Checkup *checkup) {
    g_autofree char *root = runs_root(), *existing = g_strdup(root);
    while (!g_file_test(existing, G_FILE_TEST_EXISTS)) {
        g_autofree char *missing = g_steal_pointer(&existing);
        existing = g_path_get_dirname(missing);
    }
    if (g_file_test(existing, G_FILE_TEST_IS_DIR) && access(existing, W_OK | X_OK) == 0)
        checkup_add(checkup, "run folders", CHECK_OK, NULL, "%s", root);
    else
        checkup_add(checkup, "run folders", CHECK_WARNING, "set XDG_STATE_HOME, or give `run` --out",
                    "%s is not a folder that can be written to", existing);
}

void checkup_project(Checkup *checkup) {
    check_repository(checkup);
    check_configuration(checkup);
    if (checkup->head && checkup->config) {
        check_commits(checkup);
        check_build(checkup);
    }
    check_run_folder(checkup);
}
