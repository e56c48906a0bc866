#include "orchestrator/cli.h"
#include "orchestrator/commands/commands.h"
#include "orchestrator/commands/doctor/checkup.h"

static const CliUsage USAGE = {
    .summary = "Checks the repository, configuration, tokens, data and target. Rents, builds and posts nothing.",
    .examples = "  jmhwhy doctor\n"
                "  jmhwhy doctor --on hetzner --base main --head my-branch\n"
                "  jmhwhy doctor --on ssh://bench@lab --json\n",
};

int command_doctor(char **argv) {
    g_autofree char *target = NULL, *config = NULL, *base = NULL, *head = NULL;
    const GOptionEntry entries[] = {
        {"on", 0, 0, G_OPTION_ARG_FILENAME, &target, "The target to check: local, ssh://USER@HOST:PORT or hetzner",
         "TARGET"},
        {"config", 0, 0, G_OPTION_ARG_FILENAME, &config, "Check this file instead of " CONFIG_FILE, "FILE"},
        {"base", 0, 0, G_OPTION_ARG_FILENAME, &base, "Check this base, as `run` takes it", "REF"},
        {"head", 0, 0, G_OPTION_ARG_FILENAME, &head, "Check this commit instead of HEAD", "REF"},
        {0},
    };
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) operands = cli_parse(argv, &USAGE, entries, &error);
    if (!operands || (target && !config_check_target(target, &error)))
        return cli_fail(error);

    g_auto(Checkup) checkup = {
        .config_path = config, .target = target, .base_ref = base, .head_ref = head, .checks = json_array()};
    checkup_project(&checkup);
    checkup_github(&checkup);
    if (checkup.config) {
        checkup_data(&checkup);
        checkup_target(&checkup);
    }
    if (checkup.failures)
        g_set_error(&error, RUN_ERROR, RUN_ERROR_CHECKS, "%d of %zu checks failed", checkup.failures,
                    json_array_size(checkup.checks));
    if (cli_wants_json()) {
        g_autoptr(json_t) result =
            json_pack("{s:i, s:s, s:O}", "schema", 1, "status", status_of(error)->name, "checks", checkup.checks);
        cli_print_json(result);
    }
    return error ? cli_fail(error) : EXIT_DONE;
}
