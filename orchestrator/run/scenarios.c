#include "orchestrator/run/scenarios.h"

#include "analysis/jmh/benchlist.h"
#include "orchestrator/error.h"

#include <math.h>

static GPtrArray *look_up(const Request *request, GError **err) {
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    g_auto(GStrv) names = g_strsplit(request->options->scenario ? request->options->scenario : "", ",", -1);
    for (char **name = names; *name; name++) {
        const Scenario *scenario = config_scenario_named(request->config, g_strstrip(*name), err);
        if (!scenario)
            return NULL;
        if (!g_ptr_array_find(chosen, scenario, NULL))
            g_ptr_array_add(chosen, (Scenario *)scenario);
    }
    return g_steal_pointer(&chosen);
}

GPtrArray *scenarios_chosen(const Request *request) {
    return look_up(request, NULL);
}

const char *scenarios_usual_build(Repo *repo, const char *commit) {
    static const char *const BUILDS[][2] = {
        {"mvnw", "sh mvnw -B -DskipTests package"},          {"gradlew", "sh gradlew --no-daemon assemble"},
        {"pom.xml", "mvn -B -DskipTests package"},           {"settings.gradle", "gradle --no-daemon assemble"},
        {"build.gradle", "gradle --no-daemon assemble"},     {"settings.gradle.kts", "gradle --no-daemon assemble"},
        {"build.gradle.kts", "gradle --no-daemon assemble"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(BUILDS); i++) {
        g_autoptr(GBytes) file = repo_read_file(repo, commit, BUILDS[i][0], NULL);
        if (file)
            return BUILDS[i][1];
    }
    return NULL;
}

bool scenarios_settle(Request *request, GError **err) {
    g_autoptr(GPtrArray) chosen = look_up(request, err);
    Config *config = request->config;
    if (!chosen || chosen->len == 0)
        return chosen;
    g_clear_pointer(&config->preload.match, g_regex_unref); // it names a benchmark
    if (config->build)
        return true;
    const char *base = scenarios_usual_build(request->repo, request->commits[ARM_BASE]);
    const char *head = scenarios_usual_build(request->repo, request->commits[ARM_HEAD]);
    if (!base || !head) {
        g_set_error(err, RUN_ERROR, RUN_ERROR_CONFIG,
                    "%s has no Maven or Gradle build at its root; set `build` to the command that makes the services",
                    head ? "base" : "head");
        return false;
    }
    config->build = g_str_equal(base, head)
                        ? g_strdup(head)
                        : g_strdup_printf("if [ \"$JMHWHY_SIDE\" = base ]; then %s; else %s; fi", base, head);
    return true;
}

GPtrArray *scenarios_as_cases(const Request *request) {
    g_autoptr(GPtrArray) chosen = scenarios_chosen(request);
    GPtrArray *cases = benchlist_new();
    for (guint i = 0; i < chosen->len; i++) {
        const Scenario *scenario = chosen->pdata[i];
        benchlist_add(cases, scenario_benchmark(scenario), (JmhPhase){1, ceil(scenario->warmup)},
                      (JmhPhase){1, ceil(scenario->measure)});
    }
    return cases;
}

char *scenarios_launch(const Request *request) {
    g_autoptr(GPtrArray) chosen = scenarios_chosen(request);
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < chosen->len; i++) {
        const GPtrArray *services = ((const Scenario *)chosen->pdata[i])->services;
        for (guint k = 0; k < services->len; k++)
            g_string_append_printf(text, "%s\n", ((const Service *)services->pdata[k])->start);
    }
    return g_string_free(text, chosen->len == 0);
}
