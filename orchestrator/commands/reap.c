#include "analysis/text/quantity.h"
#include "cloud/clock.h"
#include "orchestrator/cli.h"
#include "orchestrator/commands/commands.h"
#include "orchestrator/lease/sweep.h"
#include "orchestrator/store/runs.h"

static const CliUsage USAGE = {
    .summary = "Destroys the servers, firewalls and keys that jmhwhy made in the Hetzner project and that have "
               "expired.\nNothing without jmhwhy's labels is touched.",
    .examples = "  jmhwhy reap --dry-run\n"
                "  jmhwhy reap --run 20261201-100000-9f3a1c\n"
                "  jmhwhy reap --runs-older-than 7d\n",
};

typedef struct {
    char *run, *older_than;
    gboolean dry_run;
} Options;

static void options_clear(Options *options) {
    g_free(options->run);
    g_free(options->older_than);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static bool check_options(const Options *options, double *age, GError **err) {
    g_autoptr(GError) problem = NULL;
    if (options->run && !label_is_valid(options->run))
        g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE, "--run takes a run's id, such as 20261201-100000-9f3a1c, not `%s`",
                    options->run);
    else if (options->older_than && !duration_parse(options->older_than, age, &problem))
        g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE, "--runs-older-than: %s", problem->message);
    else
        return true;
    return false;
}

static bool reap_folders(double age, double service_time, bool dry_run, json_t *found, GError **err) {
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    bool removed = runs_remove_old(age, service_time, dry_run, folders, err);
    for (guint i = 0; i < folders->len; i++)
        json_array_append_new(found,
                              json_pack("{s:o, s:b}", "folder", json_text(folders->pdata[i]), "deleted", !dry_run));
    return removed;
}

static bool reap_resources(Hetzner *hetzner, const Options *options, json_t *found, GError **err) {
    SweepFilter filter = {.run = options->run, .expired = !options->run};
    if (options->dry_run)
        return sweep_preview(hetzner, &filter, found, err);
    g_autoptr(GError) problem = NULL;
    if (sweep(hetzner, &filter, found, &problem))
        return true;
    if (json_array_size(found) == 0 && g_error_matches(problem, CLOUD_ERROR, CLOUD_ERROR_HETZNER_AUTH))
        g_propagate_error(err, g_steal_pointer(&problem));
    else
        g_set_error(err, RUN_ERROR, RUN_ERROR_LEFTOVER, "something may be left (%s). To try again:\n  jmhwhy reap%s%s",
                    problem->message, options->run ? " --run " : "", options->run ? options->run : "");
    return false;
}

static const char *fate_of(const json_t *item, bool dry_run) {
    return dry_run ? "would delete" : json_get_flag(item, "deleted") ? "deleted" : "could not delete";
}

static void print_text(const json_t *resources, const json_t *folders, bool dry_run) {
    for (size_t i = 0; i < json_array_size(resources); i++) {
        const json_t *item = json_array_get(resources, i);
        cli_print("%s %s %s\n", fate_of(item, dry_run), json_get_text(item, "kind"), json_get_text(item, "name"));
    }
    for (size_t i = 0; i < json_array_size(folders); i++) {
        const json_t *item = json_array_get(folders, i);
        cli_print("%s folder %s\n", fate_of(item, dry_run), json_get_text(item, "folder"));
    }
}

int command_reap(char **argv) {
    g_auto(Options) options = {0};
    const GOptionEntry entries[] = {
        {"run", 0, 0, G_OPTION_ARG_FILENAME, &options.run, "Destroy what this run has, expired or not, and no more",
         "ID"},
        {"dry-run", 0, 0, G_OPTION_ARG_NONE, &options.dry_run, "Only list what would go", NULL},
        {"runs-older-than", 0, 0, G_OPTION_ARG_FILENAME, &options.older_than,
         "Also remove the stored runs that ended this long ago", "AGE"},
        {0},
    };
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) operands = cli_parse(argv, &USAGE, entries, &error);
    double age = 0;
    if (!operands || !check_options(&options, &age, &error))
        return cli_fail(error);

    g_autoptr(json_t) resources = json_array(), folders = json_array();
    g_autofree char *token = hetzner_find_token(NULL);
    bool folders_only = !token && options.older_than && !options.run; // tidying them needs no account
    g_autoptr(Hetzner) hetzner = folders_only ? NULL : hetzner_new(NULL, &error);
    if (hetzner)
        reap_resources(hetzner, &options, resources, &error);
    if (!error && options.older_than)
        reap_folders(age, hetzner ? hetzner_time(hetzner) : clock_now(), options.dry_run, folders, &error);
    bool found_any = json_array_size(resources) + json_array_size(folders) > 0;
    if (cli_wants_json() && (found_any || !error)) {
        g_autoptr(json_t) result = json_pack("{s:i, s:s, s:O, s:O}", "schema", 1, "status", status_of(error)->name,
                                             "resources", resources, "runs", folders);
        cli_print_json(result);
    } else if (found_any) {
        print_text(resources, folders, options.dry_run);
    } else if (!error) {
        cli_print("nothing to delete\n");
    }
    return error ? cli_fail(error) : EXIT_DONE;
}
