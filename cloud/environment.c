#include "cloud/environment.h"

#include "cloud/http.h"

char *environment_text(const char *name) {
    g_autofree char *text = g_strdup(g_getenv(name));
    return text && *g_strstrip(text) ? g_steal_pointer(&text) : NULL;
}

char *environment_endpoint(const char *name, const char *fallback, CloudError code, GError **err) {
    g_autofree char *given = environment_text(name);
    const char *text = given ? given : fallback;
    g_autofree char *url = g_strconcat(strstr(text, "://") ? "" : "https://", text, NULL);
    for (size_t length = strlen(url); url[length - 1] == '/';)
        url[--length] = '\0';
    if (http_url_is_private(url))
        return g_steal_pointer(&url);
    g_set_error(err, CLOUD_ERROR, code, "%s must be an https:// URL; plain HTTP is for loopback only", name);
    return NULL;
}

bool environment_token_is_sound(const char *token) {
    return g_regex_match_simple("^[!-~]+\\z", token, G_REGEX_RAW, 0);
}
