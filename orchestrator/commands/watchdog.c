#include "orchestrator/lease/watchdog.h"

#include "orchestrator/cli.h"
#include "orchestrator/commands/commands.h"
#include "orchestrator/lease/sweep.h"

#include <sys/stat.h>
#include <unistd.h>

int command_watchdog(char **argv) {
    g_autoptr(GError) error = NULL;
    struct stat input;
    gint64 expires = 0, now = 0;
    // Started by hand, it would take the end of its input for the death of a run.
    if (g_strv_length(argv) != 4 || !label_is_valid(argv[1]) ||
        !g_ascii_string_to_signed(argv[2], 10, 1, G_MAXINT64, &expires, NULL) ||
        !g_ascii_string_to_signed(argv[3], 10, 1, G_MAXINT64, &now, NULL) || fstat(STDIN_FILENO, &input) != 0 ||
        !S_ISSOCK(input.st_mode))
        g_set_error(&error, RUN_ERROR, RUN_ERROR_USAGE, "only `jmhwhy run` starts a watchdog; try `jmhwhy reap`");
    else
        watchdog_serve(argv[1], expires, now, &error);
    return error ? cli_fail(error) : EXIT_DONE;
}
