// Whether the host has the programs that the scenarios' commands run.
#include "analysis/text/pattern.h"
#include "orchestrator/commands/doctor/checkup.h"

// What a command begins with, unless that is a path, an assignment or the JDK's; and the load tools that it names.
static void add_programs(json_t *programs, const char *command) {
    g_autofree char *first =
        command ? pattern_group(PATTERN("^(?:exec\\s+)?(?!java\\b)([\\w.+-]+)(?:\\s|$)"), command) : NULL;
    g_autofree char *tool =
        command ? pattern_group(PATTERN("(?m-i)^[^#\\n]*?(?<![\\w/.-])(wrk2?|k6) "), command) : NULL;
    if (first)
        json_object_set_new(programs, first, json_true());
    if (tool)
        json_object_set_new(programs, tool, json_true());
}

static void add_script_of_load(const Checkup *checkup, json_t *programs, const char *load) {
    g_autofree char *script = pattern_group(PATTERN("^(?:(?:ba)?sh\\s+)?(?:\\./)?([\\w./-]+)"), load);
    g_autofree char *path =
        script ? g_build_filename(checkup->config->workdir ? checkup->config->workdir : "", script, NULL) : NULL;
    g_autoptr(GBytes) bytes = path && checkup->head ? repo_read_file(checkup->repo, checkup->head, path, NULL) : NULL;
    if (!bytes || g_bytes_get_size(bytes) == 0)
        return;
    g_autofree char *text = g_utf8_make_valid(g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
    g_autofree char *lines = g_strconcat("#\n", text, NULL); // its first word need be no program
    add_programs(programs, lines);
}

static json_t *programs_of(const Checkup *checkup, const Scenario *scenario) {
    json_t *programs = json_object();
    add_programs(programs, scenario->load);
    add_script_of_load(checkup, programs, scenario->load);
    for (guint i = 0; i < scenario->services->len; i++) {
        const Service *service = scenario->services->pdata[i];
        const char *commands[] = {service->start, service->ready, service->stop, service->pids,
                                  service->metrics || service->pprof ? "curl" : NULL};
        for (size_t k = 0; k < G_N_ELEMENTS(commands); k++)
            add_programs(programs, commands[k]);
    }
    return programs;
}

// Those that the host lacks; NULL if it could not be asked.
static char *list_missing(Host *host, json_t *programs, GError **err) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "sh", "-c",
                            "for name; do command -v -- \"$name\" >/dev/null || printf ' `%s`' \"$name\"; done", "sh",
                            NULL);
    const char *name;
    json_t *unused;
    json_object_foreach(programs, name, unused)
        g_strv_builder_add(builder, name);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    g_autoptr(GBytes) output = host_output(host, &(HostCommand){.argv = (const char *const *)argv}, err);
    return output ? g_utf8_make_valid(g_bytes_get_data(output, NULL), -1) : NULL;
}

void checkup_scenarios(Checkup *checkup, Host *host) {
    for (guint i = 0; i < checkup->config->scenarios->len; i++) {
        const Scenario *scenario = checkup->config->scenarios->pdata[i];
        g_autofree char *name = g_strconcat("scenario ", scenario->name, NULL);
        g_autoptr(json_t) programs = programs_of(checkup, scenario);
        g_autoptr(GError) error = NULL;
        g_autofree char *missing = host ? list_missing(host, programs, &error) : NULL;
        bool lacks_wrk = json_object_get(programs, "wrk") &&
                         !g_ptr_array_find_with_equal_func(scenario->packages, "wrk", g_str_equal, NULL);
        if (error)
            checkup_add_error(checkup, name, CHECK_FAILED, error);
        else if (missing && *missing)
            checkup_add(checkup, name, CHECK_WARNING, "install it there", "%s does not have%s", host->name, missing);
        else if (!host && lacks_wrk)
            checkup_add(checkup, name, CHECK_WARNING, "add `packages: [wrk]` to the scenario",
                        "a rented server has no `wrk`");
        else
            checkup_add(checkup, name, CHECK_OK, NULL, "%u service%s, scored by %s", scenario->services->len,
                        scenario->services->len == 1 ? "" : "s", SCORE_NAMES[scenario->score]);
    }
}
