#include "orchestrator/commands/doctor/checkup.h"

#include "orchestrator/cli.h"

static const struct {
    const char *name, *colour;
} STATES[] = {
    [CHECK_OK] = {"ok", "32"},
    [CHECK_SKIPPED] = {"skipped", "2"},
    [CHECK_WARNING] = {"warning", "33"},
    [CHECK_FAILED] = {"failed", "1;31"},
};

void checkup_clear(Checkup *checkup) {
    repo_free(checkup->repo);
    config_free(checkup->config);
    g_free(checkup->head);
    g_clear_pointer(&checkup->recipe, recipe_free);
    json_decref(checkup->checks);
}

static void print_finding(const char *name, CheckState state, const char *detail, const char *hint) {
    if (cli_colour(stdout))
        printf("\033[%sm%-8s\033[0m", STATES[state].colour, STATES[state].name);
    else
        printf("%-8s", STATES[state].name);
    cli_print("%-14s %s\n", name, detail);
    if (hint)
        cli_print("%-22s hint: %s\n", "", hint);
    fflush(stdout);
}

void checkup_add(Checkup *checkup, const char *name, CheckState state, const char *hint, const char *format, ...) {
    va_list args;
    va_start(args, format);
    g_autofree char *detail = g_strdup_vprintf(format, args);
    va_end(args);
    json_array_append_new(checkup->checks, json_pack("{s:s, s:s, s:o, s:o}", "name", name, "state", STATES[state].name,
                                                     "detail", json_text(detail), "hint", json_text(hint)));
    checkup->failures += state == CHECK_FAILED;
    if (!cli_wants_json())
        print_finding(name, state, detail, hint);
}

void checkup_add_error(Checkup *checkup, const char *name, CheckState state, const GError *error) {
    checkup_add(checkup, name, state, status_of(error)->hint, "%s", error->message);
}
