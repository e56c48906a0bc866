#include "analysis/templates.h"
#include "analysis/text/pattern.h"
#include "orchestrator/cli.h"
#include "orchestrator/commands/commands.h"
#include "orchestrator/config/config.h"
#include "orchestrator/files.h"
#include "remote/git/detect.h"

// As the workflow templates name the action.
#define ACTION_PLACEHOLDER "YOUR-ORG/jmhwhy@main"

static const char *const WORKFLOWS[] = {"jmhwhy.yml", "jmhwhy-affected.yml", "jmhwhy-dispatch.yml", "jmhwhy-reap.yml"};

static const CliUsage USAGE = {
    .summary = "Writes " CONFIG_FILE " and the GitHub workflows for this repository. Files that exist are kept.",
    .examples = "  jmhwhy init\n"
                "  jmhwhy init --no-workflows\n"
                "  jmhwhy init --example ldbc --action my-org/jmhwhy@v" JMHWHY_VERSION " --force\n",
};

typedef struct {
    Repo *repo;
    gboolean force;
    json_t *result;
} Setup;

static char *detect_build(Repo *repo) {
    g_autoptr(GError) problem = NULL;
    g_autofree char *head = repo_resolve(repo, "HEAD", &problem);
    g_autoptr(Recipe) recipe = head ? repo_detect_whole_build(repo, head, true, &problem) : NULL;
    if (!recipe)
        cli_warn("%s", problem->message);
    return recipe ? g_strdup(recipe->command) : NULL;
}

// What was detected stays a comment: detection then goes on for each commit, and follows the project as it changes.
static char *starter_text(Repo *repo, const char *build) {
    g_autofree char *branch = repo_default_branch(repo);
    g_autoptr(json_t) command = json_text(build);
    g_autofree char *quoted = json_format(command, false); // a JSON string is a YAML string
    g_autofree char *lines =
        build ? g_strconcat(
                    "# The build is detected. Set this only to have it make a jar in a way of your own:\n# build: ",
                    quoted, NULL)
              : g_strdup("# No JMH build was recognised. Give the command that makes the jar:\n"
                         "# build: ./mvnw -q package -DskipTests");
    GString *text = g_string_new(template_text("examples/starter.yml"));
    g_string_replace(text, "@BRANCH@", branch ? branch : "main", 1);
    g_string_replace(text, "@BUILD@", lines, 1);
    return g_string_free(text, false);
}

static bool place(Setup *setup, const char *name, const char *text, GError **err) {
    g_autofree char *path = g_build_filename(repo_root(setup->repo), name, NULL);
    bool keep = !setup->force && (g_file_test(path, G_FILE_TEST_EXISTS) || g_file_test(path, G_FILE_TEST_IS_SYMLINK));
    if (!keep && !file_write(path, text, -1, err))
        return false;
    json_array_append_new(json_object_get(setup->result, keep ? "kept" : "written"), json_text(name));
    if (!cli_wants_json())
        cli_print("%s %s%s\n", keep ? "kept " : "wrote", name, keep ? " (--force replaces it)" : "");
    return true;
}

static bool place_configuration(Setup *setup, const char *example, GError **err) {
    if (example) {
        g_autofree char *name = g_strdup_printf("examples/%s.yml", example);
        return place(setup, CONFIG_FILE, template_text(name), err);
    }
    g_autofree char *build = detect_build(setup->repo);
    g_autofree char *text = starter_text(setup->repo, build);
    json_object_set_new(setup->result, "build", json_text(build));
    return place(setup, CONFIG_FILE, text, err);
}

// The action gets a cloud token, so by default it comes from a copy that the repository's own owner controls.
static char *default_action(Repo *repo) {
    g_auto(GStrv) slugs = repo_slugs(repo);
    if (!slugs[0])
        return g_strdup(ACTION_PLACEHOLDER);
    return g_strdup_printf("%.*s/jmhwhy@main", (int)strcspn(slugs[0], "/"), slugs[0]);
}

static bool place_workflows(Setup *setup, const char *action, GError **err) {
    for (size_t i = 0; i < G_N_ELEMENTS(WORKFLOWS); i++) {
        g_autofree char *name = g_strconcat("workflows/", WORKFLOWS[i], NULL);
        g_autofree char *path = g_strconcat(".github/", name, NULL);
        g_autoptr(GString) text = g_string_new(template_text(name));
        g_string_replace(text, ACTION_PLACEHOLDER, action, 0);
        if (!place(setup, path, text->str, err))
            return false;
    }
    json_object_set_new(setup->result, "action", json_text(action));
    return true;
}

static bool check_options(const char *example, const char *action, GError **err) {
    if (example && !g_str_equal(example, "ldbc"))
        g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE, "there is no example `%s`; there is `ldbc`", example);
    else if (action &&
             !(g_str_is_ascii(action) && pattern_matches(PATTERN("^[\\w.-]+/[\\w./-]+@[\\w./-]+\\z"), action)))
        g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE, "--action takes OWNER/REPOSITORY@REF, not `%s`", action);
    else
        return true;
    return false;
}

static void print_next_steps(const char *action) {
    cli_print("\nNext: `jmhwhy doctor`, then `jmhwhy run` on a pull request's branch, or with no benchmark bot\n"
              "`jmhwhy run --affected`.\n");
    if (action)
        cli_print(
            "For the workflows:\n"
            "  1. Keep a copy of jmhwhy at %s, or name another with --action.\n"
            "  2. gh label create jmhwhy:affected\n"
            "  3. To measure what a bot flags, on a rented server: gh secret set HCLOUD_TOKEN; gh label create jmhwhy\n"
            "     If you rent none, keep only jmhwhy-affected.yml.\n"
            "  4. Merge these files into the base branch, and label a pull request.\n",
            action);
}

int command_init(char **argv) {
    g_autoptr(json_t) result = json_pack("{s:i, s:s, s:[], s:[], s:n, s:n}", "schema", 1, "status", "complete",
                                         "written", "kept", "build", "action");
    Setup setup = {.result = result};
    gboolean no_workflows = false;
    g_autofree char *action = NULL, *example = NULL;
    const GOptionEntry entries[] = {
        {"force", 0, 0, G_OPTION_ARG_NONE, &setup.force, "Replace files that exist", NULL},
        {"no-workflows", 0, 0, G_OPTION_ARG_NONE, &no_workflows, "Write only the configuration", NULL},
        {"action", 0, 0, G_OPTION_ARG_FILENAME, &action, "Where the workflows find jmhwhy (OWNER/jmhwhy@main)",
         "OWNER/REPO@REF"},
        {"example", 0, 0, G_OPTION_ARG_FILENAME, &example, "Start from a complete example: ldbc", "NAME"},
        {0},
    };
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) operands = cli_parse(argv, &USAGE, entries, &error);
    g_autoptr(Repo) repo = operands && check_options(example, action, &error) ? repo_open(".", &error) : NULL;
    if (!repo)
        return cli_fail(error);
    setup.repo = repo;
    if (!action)
        action = default_action(repo);
    if (!place_configuration(&setup, example, &error) || (!no_workflows && !place_workflows(&setup, action, &error)))
        return cli_fail(error);
    if (cli_wants_json())
        cli_print_json(result);
    else
        print_next_steps(no_workflows ? NULL : action);
    return EXIT_DONE;
}
