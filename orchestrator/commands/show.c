#include "orchestrator/cli.h"
#include "orchestrator/commands/commands.h"
#include "orchestrator/commands/show/print.h"
#include "orchestrator/commands/show/reading.h"

static const CliUsage USAGE = {
    .operands = "FILE",
    .summary = "Prints what is read in a comment, a JMH result, a profile, a JFR recording, a jar or a class file.\n"
               "The kind is told by the content. FILE may be compressed, and - is standard input.\n"
               "It may also be a folder of `jmhwhy profile`, with a time range after an @.",
    .examples = "  jmhwhy show comment.md\n"
                "  jmhwhy show results.json --json\n"
                "  jmhwhy show collapsed-cpu.csv --children Buf.putInt\n"
                "  jmhwhy show profile.jfr --event alloc --top 10\n"
                "  jmhwhy show cpu.pprof --label span_id=4bf92f35 --out page\n"
                "  jmhwhy show store@14:00..15:00 --event wall\n",
    .least = 1,
    .most = 1,
};

static json_t *read_file(char **argv, GError **err) {
    g_autofree char *config = NULL, *event = NULL, *children = NULL, *callers = NULL, *top = NULL, *out = NULL;
    g_auto(GStrv) labels = NULL;
    gboolean all_stacks = FALSE, lines = FALSE;
    const GOptionEntry entries[] = {
        {"children", 0, 0, G_OPTION_ARG_FILENAME, &children, "List what this method calls", "METHOD"},
        {"callers", 0, 0, G_OPTION_ARG_FILENAME, &callers, "List what calls this method", "METHOD"},
        {"all-stacks", 0, 0, G_OPTION_ARG_NONE, &all_stacks, "Keep idle, GC, JVM and background stacks", NULL},
        {"top", 0, 0, G_OPTION_ARG_FILENAME, &top, "List this many methods (30 of a profile); 0 for all", "N"},
        {"event", 0, 0, G_OPTION_ARG_FILENAME, &event, "cpu, wall, alloc, live, lock, or a pprof sample type", "EVENT"},
        {"label", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &labels, "Keep the samples that have this label", "KEY=VALUE"},
        {"lines", 0, 0, G_OPTION_ARG_NONE, &lines, "List a pprof profile or a JFR recording by source line", NULL},
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &out, "Write a profile's page into this folder", "DIR"},
        {"config", 0, 0, G_OPTION_ARG_FILENAME, &config, "Read this in place of .jmhwhy.yml", "FILE"},
        {0},
    };
    g_auto(GStrv) operands = cli_parse(argv, &USAGE, entries, err);
    if (!operands)
        return NULL;
    gint64 count = -1;
    if (top && !g_ascii_string_to_signed(g_strstrip(top), 10, 0, G_MAXINT, &count, NULL)) {
        g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE, "--top takes a count, or 0 for all, not `%s`", top);
        return NULL;
    }
    ShowOptions options = {config, event,     (const char *const *)labels, out, children, callers, all_stacks,
                           lines,  (int)count};
    return show_read(operands[0], &options, err);
}

int command_show(char **argv) {
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) shown = read_file(argv, &error);
    if (!shown)
        return cli_fail(error);
    const json_t *warnings = json_object_get(shown, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++)
        cli_warn("%s", json_string_value(json_array_get(warnings, i)));
    if (cli_wants_json())
        cli_print_json(shown);
    else
        show_print(shown);
    return EXIT_DONE;
}
