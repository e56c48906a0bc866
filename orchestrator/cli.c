#include "orchestrator/cli.h"

#include "analysis/report/report_json.h"
#include "analysis/text/plain.h"

#include <signal.h>
#include <unistd.h>

static gboolean wants_json;
static bool printed_json;

static bool check_operands(char **operands, const char *command, const CliUsage *usage, GError **err) {
    int count = (int)g_strv_length(operands);
    if (count < usage->least)
        g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE, "`jmhwhy %s` needs %s", command, usage->operands);
    else if (usage->most >= 0 && count > usage->most)
        g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE, "`jmhwhy %s` does not expect `%s`", command,
                    operands[usage->most]);
    else
        return true;
    return false;
}

GStrv cli_parse(char **argv, const CliUsage *usage, const GOptionEntry *entries, GError **err) {
    g_auto(GStrv) operands = NULL;
    const GOptionEntry common[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &wants_json, "Print the result as JSON", NULL},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &operands, NULL, usage->operands},
        {0},
    };
    g_autofree char *program = g_strconcat("jmhwhy ", argv[0], NULL);
    g_autofree char *examples = g_strconcat("Examples:\n", usage->examples, NULL);
    g_set_prgname(program);
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(context, usage->summary);
    g_option_context_set_description(context, examples);
    if (entries)
        g_option_context_add_main_entries(context, entries, NULL);
    g_option_context_add_main_entries(context, common, NULL);

    g_auto(GStrv) words = g_strdupv(argv);
    g_autoptr(GError) problem = NULL;
    if (!g_option_context_parse_strv(context, &words, &problem)) {
        wants_json = g_strv_contains((const char *const *)argv, "--json");
        g_set_error_literal(err, RUN_ERROR, RUN_ERROR_USAGE, problem->message);
        return NULL;
    }
    if (!operands)
        operands = g_new0(char *, 1);
    return check_operands(operands, argv[0], usage, err) ? g_steal_pointer(&operands) : NULL;
}

bool cli_wants_json(void) {
    return wants_json;
}

bool cli_colour(FILE *stream) {
    const char *no_colour = g_getenv("NO_COLOR");
    return isatty(fileno(stream)) && !(no_colour && *no_colour) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

static void print_json(const json_t *value, bool indent) {
    g_autofree char *compact = json_format(value, indent);
    g_autoptr(GString) text = g_string_new(compact);
    g_string_replace(text, "##[", "#\\u0023[", 0); // the same JSON, but no command to an Actions runner
    puts(text->str);
    printed_json = true;
}

void cli_print_json(const json_t *value) {
    print_json(value, true);
}

void cli_print_json_line(const json_t *value) {
    print_json(value, false);
}

void cli_catch_signals(void (*handler)(int)) {
    static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < G_N_ELEMENTS(SIGNALS); i++) {
        struct sigaction before, action = {.sa_handler = handler, .sa_flags = SA_RESTART};
        sigaction(SIGNALS[i], NULL, &before);
        if (SIGNALS[i] != SIGHUP || before.sa_handler != SIG_IGN) // nohup is honoured
            sigaction(SIGNALS[i], &action, NULL);
    }
}

static char *G_GNUC_PRINTF(1, 0) format_plain(const char *format, va_list args) {
    g_autofree char *text = g_strdup_vprintf(format, args);
    return plain_text(text);
}

void cli_print(const char *format, ...) {
    va_list args;
    va_start(args, format);
    g_autofree char *text = format_plain(format, args);
    va_end(args);
    fputs(text, stdout);
}

void cli_warn(const char *format, ...) {
    va_list args;
    va_start(args, format);
    g_autofree char *text = format_plain(format, args);
    va_end(args);
    fprintf(stderr, "warning: %s\n", text);
}

int cli_fail(const GError *error) {
    const Status *status = status_of(error);
    g_autofree char *message = plain_text(error->message);
    fflush(stdout);
    fprintf(stderr, "error: %s [%s]\nhint: %s\n", message, status->name, status->hint);
    if (wants_json && !printed_json) {
        g_autoptr(json_t) result = json_pack("{s:i}", "schema", 1);
        ending_to_json(status_ending(error), result);
        cli_print_json(result);
    }
    return status->exit_code;
}

int cli_skip(const char *reason) {
    g_autoptr(json_t) result = json_pack("{s:i, s:s, s:[], s:[o]}", "schema", 1, "status", "skipped", "benchmarks",
                                         "notes", json_text(reason));
    if (wants_json)
        cli_print_json(result);
    else
        cli_print("Skipped. %s\n", reason);
    return EXIT_DONE;
}
