#include "orchestrator/config/secrets.h"

#include "orchestrator/error.h"
#include "remote/secrets.h"

typedef struct {
    const char *key;
    char **value;
    char *(*hide)(const char *);
} Setting;

// Any part of a query may be what grants access, whatever its name.
static const char *query_of(const char *source) {
    const char *mark = strstr(source, "://") && !g_str_has_prefix(source, "s3://") ? strchr(source, '?') : NULL;
    return mark ? mark + 1 : NULL;
}

static char *hide_source(const char *source) {
    const char *query = query_of(source);
    g_autofree char *shown =
        query ? g_strdup_printf("%.*s" SECRET_MASK, (int)(query - source), source) : g_strdup(source);
    return secrets_hide(shown);
}

static void add_scenario(GArray *settings, Scenario *scenario) {
    g_array_append_vals(settings, &(Setting){"scenarios", &scenario->load, secrets_hide}, 1);
    for (guint i = 0; i < scenario->services->len; i++) {
        Service *service = scenario->services->pdata[i];
        char **texts[] = {&service->start, &service->ready,   &service->stop,
                          &service->pids,  &service->metrics, &service->pprof};
        for (size_t k = 0; k < G_N_ELEMENTS(texts); k++)
            if (*texts[k])
                g_array_append_vals(settings, &(Setting){"scenarios", texts[k], secrets_hide}, 1);
    }
}

static GArray *settings_of(const Config *config) {
    GArray *settings = g_array_new(false, false, sizeof(Setting));
    if (config->build)
        g_array_append_vals(settings, &(Setting){"build", (char **)&config->build, secrets_hide}, 1);
    for (guint i = 0; i < config->java.args->len; i++)
        g_array_append_vals(settings, &(Setting){"java.args", (char **)&config->java.args->pdata[i], secrets_hide_word},
                            1);
    for (guint i = 0; i < config->data->len; i++)
        g_array_append_vals(settings, &(Setting){"data", &((DataEntry *)config->data->pdata[i])->from, hide_source}, 1);
    for (guint i = 0; i < config->scenarios->len; i++)
        add_scenario(settings, config->scenarios->pdata[i]);
    return settings;
}

void config_learn_secrets(const Config *config) {
    g_autoptr(GArray) settings = settings_of(config);
    for (guint i = 0; i < settings->len; i++)
        if (g_str_equal(g_array_index(settings, Setting, i).key, "scenarios"))
            secrets_learn(*g_array_index(settings, Setting, i).value);
    if (config->build)
        secrets_learn(config->build);
    for (guint i = 0; i < config->java.args->len; i++)
        secrets_learn_word(config->java.args->pdata[i]);
    for (guint i = 0; i < config->data->len; i++) {
        const char *source = ((const DataEntry *)config->data->pdata[i])->from;
        secrets_learn(source);
        if (query_of(source))
            secrets_add(query_of(source));
    }
}

static void replace_text(json_t *string, char *(*hide)(const char *)) {
    g_autofree char *hidden = json_is_string(string) ? hide(json_string_value(string)) : NULL;
    g_autofree char *valid = hidden ? g_utf8_make_valid(hidden, -1) : NULL;
    if (valid)
        json_string_set(string, valid);
}

static void hide_in_scenario(json_t *scenario) {
    const char *name, *key;
    json_t *service, *text;
    replace_text(json_object_get(scenario, "load"), secrets_hide);
    json_object_foreach(json_object_get(scenario, "services"), name, service)
        json_object_foreach(service, key, text)
            replace_text(text, secrets_hide);
}

json_t *config_to_stored_json(const Config *config) {
    json_t *settings = config_to_json(config), *member = NULL;
    size_t index = 0;
    replace_text(json_object_get(settings, "build"), secrets_hide);
    json_array_foreach(json_object_get(json_object_get(settings, "java"), "args"), index, member)
        replace_text(member, secrets_hide_word);
    json_array_foreach(json_object_get(settings, "data"), index, member)
        replace_text(json_object_get(member, "from"), hide_source);
    const char *name = NULL;
    json_object_foreach(json_object_get(settings, "scenarios"), name, member)
        hide_in_scenario(member);
    return settings;
}

bool config_has_hidden_secrets(const Config *config) {
    g_autoptr(GArray) settings = settings_of(config);
    for (guint i = 0; i < settings->len; i++)
        if (strstr(*g_array_index(settings, Setting, i).value, SECRET_MASK))
            return true;
    return false;
}

static bool restore(const Setting *hidden, const GArray *originals, bool *used) {
    for (guint i = 0; originals && i < originals->len; i++) {
        const Setting *original = &g_array_index(originals, Setting, i);
        g_autofree char *as_stored = original->hide(*original->value);
        if (used[i] || !g_str_equal(original->key, hidden->key) || !g_str_equal(as_stored, *hidden->value))
            continue;
        g_free(*hidden->value);
        *hidden->value = g_strdup(*original->value);
        return used[i] = true;
    }
    return false;
}

bool config_restore_secrets(Config *stored, const Config *original, GError **err) {
    g_autoptr(GArray) settings = settings_of(stored), originals = original ? settings_of(original) : NULL;
    g_autofree bool *used = g_new0(bool, originals ? originals->len + 1 : 1);
    for (guint i = 0; i < settings->len; i++) {
        const Setting *setting = &g_array_index(settings, Setting, i);
        if (strstr(*setting->value, SECRET_MASK) && !restore(setting, originals, used)) {
            g_set_error(err, RUN_ERROR, RUN_ERROR_CONFIG,
                        "`%s` held a secret, which the run folder does not keep, and the configuration no longer has "
                        "`%s`; name a file that has it with --config",
                        setting->key, *setting->value);
            return false;
        }
    }
    return true;
}
