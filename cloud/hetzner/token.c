// The token, found as the hcloud CLI finds it.
#include "cloud/hetzner/hetzner.h"

#include "cloud/environment.h"

// The string that a line of that TOML text gives to `key`. The CLI writes nothing fancier than `key = "value"`.
static char *toml_string(const char *text, const char *key) {
    g_autofree char *source = g_strdup_printf("^[ \\t]*%s[ \\t]*=[ \\t]*([\"'])(.*?)\\1", key);
    g_autoptr(GRegex) pattern = g_regex_new(source, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(pattern, text, 0, &match) ? g_match_info_fetch(match, 2) : NULL;
}

static char *token_of_context(void) {
    g_autofree char *path = environment_text("HCLOUD_CONFIG");
    g_autofree char *text = NULL;
    if (!path) // the CLI ignores the XDG variables
        path = g_build_filename(g_get_home_dir(), ".config", "hcloud", "cli.toml", NULL);
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return NULL;
    g_autofree char *wanted = environment_text("HCLOUD_CONTEXT");
    if (!wanted && !(wanted = toml_string(text, "active_context")))
        return NULL;
    g_auto(GStrv) contexts = g_strsplit(text, "[[contexts]]", -1);
    for (guint i = 1; i < g_strv_length(contexts); i++) {
        g_autofree char *name = toml_string(contexts[i], "name");
        if (g_strcmp0(name, wanted) == 0)
            return toml_string(contexts[i], "token");
    }
    return NULL;
}

char *hetzner_find_token(GError **err) {
    g_autofree char *token = environment_text("HCLOUD_TOKEN");
    if (!token)
        token = token_of_context();
    if (token && environment_token_is_sound(token))
        return g_steal_pointer(&token);
    g_set_error_literal(err, CLOUD_ERROR, CLOUD_ERROR_HETZNER_AUTH,
                        token ? "the Hetzner token holds a blank or a stray character"
                              : "there is no Hetzner token: HCLOUD_TOKEN is not set, and hcloud has no active context");
    return NULL;
}
