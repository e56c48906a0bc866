#include "orchestrator/cli.h"
#include "orchestrator/commands/commands.h"
#include "orchestrator/mcp/server.h"
#include "orchestrator/profiles/folder.h"
#include "orchestrator/store/runs.h"

static const CliUsage USAGE = {
    .operands = "[FOLDER...]",
    .summary =
        "Serves stored runs to an agent, read-only, over the Model Context Protocol on standard input and output.\n"
        "A FOLDER is a run, a folder of `jmhwhy profile`, a profile's file, or a folder of these.\n"
        "With none, the runs and profiles in the XDG state folder are served.",
    .examples = "  jmhwhy mcp\n"
                "  jmhwhy mcp ~/Downloads/jmhwhy-run     a run that a workflow uploaded",
    .most = -1,
};

int command_mcp(char **argv) {
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) folders = cli_parse(argv, &USAGE, NULL, &error);
    for (size_t i = 0; !error && folders[i]; i++)
        if (!g_file_test(folders[i], G_FILE_TEST_IS_DIR | G_FILE_TEST_IS_REGULAR))
            g_set_error(&error, RUN_ERROR, RUN_ERROR_FOLDER, "`%s` is not a folder or a file", folders[i]);
    if (error)
        return cli_fail(error);
    g_autofree char *root = runs_root(), *profiles = profile_folders_root();
    const char *const usual[] = {root, profiles, NULL};
    mcp_serve(folders[0] ? (const char *const *)folders : usual, stdin, stdout);
    return EXIT_DONE;
}
