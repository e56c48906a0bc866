#include "orchestrator/config/config.h"

#include "orchestrator/config/schema.h"
#include "orchestrator/config/secrets.h"
#include "orchestrator/files.h"

Config *config_parse(const char *text, size_t size, const char *origin, GError **err) {
    g_autoptr(Document) document = document_parse(text, size, err);
    g_autoptr(Config) config = g_new0(Config, 1);
    if (!document || !KIND_SECTION.read((Value){&CONFIG_SCHEMA, document->root, ""}, config, err)) {
        g_prefix_error(err, "%s:", origin);
        return NULL;
    }
    config->comment.threshold = config->triage.rule.threshold;
    config_learn_secrets(config);
    return g_steal_pointer(&config);
}

Config *config_load(const char *path, const char *root, GError **err) {
    g_autofree char *usual = root ? g_build_filename(root, CONFIG_FILE, NULL) : NULL;
    if (!path && !(usual && g_file_test(usual, G_FILE_TEST_EXISTS)))
        return config_parse("", 0, CONFIG_FILE, err);
    g_autoptr(GBytes) content = file_read(path ? path : usual, err);
    if (!content)
        return NULL;
    return config_parse(g_bytes_get_data(content, NULL), g_bytes_get_size(content), path ? path : usual, err);
}

void config_free(Config *config) {
    if (config)
        KIND_SECTION.clear(&CONFIG_SCHEMA, config);
    g_free(config);
}

json_t *config_to_json(const Config *config) {
    return KIND_SECTION.write(&CONFIG_SCHEMA, config);
}
