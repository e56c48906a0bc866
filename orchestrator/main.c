#include "orchestrator/cli.h"
#include "orchestrator/commands/commands.h"

#include <signal.h>

static const struct {
    const char *name;
    int (*run)(char **argv);
    const char *summary; // NULL hides it
} COMMANDS[] = {
    {"run", command_run, "Measure what a PR's benchmark comment flags, find the cause, prove it, and post a report"},
    {"plan", command_plan, "Print what `run` would measure, and its time and cost; rents and builds nothing"},
    {"show", command_show, "Print what is read in a comment, JMH result, profile or jar"},
    {"diff", command_diff, "Compare two results, profiles, jars or folders of them, offline"},
    {"profile", command_profile, "Profile a running JVM, Pods or a Go service, once or continuously"},
    {"report", command_report, "Analyse stored runs again, merge shards, or post a report"},
    {"reap", command_reap, "Destroy expired servers and keys"},
    {"init", command_init, "Write a configuration and GitHub workflows for this repository"},
    {"doctor", command_doctor, "Check the configuration, tokens, tools and target"},
    {"mcp", command_mcp, "Serve stored runs, read-only, over the Model Context Protocol"},
    {"watchdog", command_watchdog, NULL},
};

static void print_help(FILE *to) {
    fputs(
        "Usage: jmhwhy COMMAND [OPTION...]\n\nFinds out whether a JMH regression is real, and which edit caused it.\n\n"
        "Commands:\n",
        to);
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++)
        if (COMMANDS[i].summary)
            fprintf(to, "  %-8s%s\n", COMMANDS[i].name, COMMANDS[i].summary);
    fputs("\nExamples:\n"
          "  jmhwhy run                                  on a PR's branch, after the benchmark bot has commented\n"
          "  jmhwhy run --bench Serial --base main       no PR or comment needed\n"
          "  jmhwhy run --tier IC-slow --on hetzner      one tier, on a rented server\n"
          "  jmhwhy diff base.json head.json\n\n"
          "`jmhwhy COMMAND --help` lists a command's options.\n",
          to);
}

// The locale is never set, so that figures read and print alike everywhere.
int main(int argc, char **argv) {
    signal(SIGPIPE, SIG_IGN); // a closed pipe must not end a run before its server is deleted
    if (argc < 2) {
        print_help(stderr);
        return EXIT_BAD_INPUT;
    }
    if (g_str_equal(argv[1], "--help") || g_str_equal(argv[1], "-h") || g_str_equal(argv[1], "help")) {
        print_help(stdout);
        return EXIT_DONE;
    }
    if (g_str_equal(argv[1], "--version")) {
        puts("jmhwhy " JMHWHY_VERSION);
        return EXIT_DONE;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++)
        if (g_str_equal(argv[1], COMMANDS[i].name))
            return COMMANDS[i].run(argv + 1);
    g_autoptr(GError) error =
        g_error_new(RUN_ERROR, RUN_ERROR_USAGE, "there is no command `%s`; `jmhwhy --help` lists them", argv[1]);
    return cli_fail(error);
}
