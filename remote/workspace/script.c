// Calling host.sh, and reading its answers.
#include "remote/workspace/state.h"

#include <string.h>

GBytes *script_call(Workspace *workspace, HostCommand command, RemoteError code, GError **err) {
    const char *function = command.argv[0], *name = workspace->host->name;
    g_auto(GStrv) argv = words_join(WORDS("sh", workspace->script), command.argv);
    command.argv = (const char *const *)argv;
    g_auto(HostResult) result = {0};
    if (!host_exec(workspace->host, &command, &result, err))
        return NULL;
    if (result.status == 0)
        return g_steal_pointer(&result.output);
    if (strstr(result.errors, "host.sh: No such file"))
        g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_CONNECTION,
                    "%s heard nothing of this run for too long, and ended it", name);
    else
        host_explain(workspace->host, function, &result, code, err);
    return NULL;
}

char *script_ask(Workspace *workspace, const char *const *words, RemoteError code, GError **err) {
    g_autoptr(GBytes) output = script_call(workspace, (HostCommand){.argv = words}, code, err);
    return output ? g_utf8_make_valid(g_bytes_get_data(output, NULL), -1) : NULL;
}

bool script_do(Workspace *workspace, const char *const *words, RemoteError code, GError **err) {
    g_autofree char *reply = script_ask(workspace, words, code, err);
    return reply != NULL;
}

GStrv reply_values(const char *reply, const char *key) {
    g_autoptr(GStrvBuilder) values = g_strv_builder_new();
    g_auto(GStrv) lines = g_strsplit(reply, "\n", -1);
    for (char **line = lines; *line; line++)
        if (g_str_has_prefix(*line, key) && (*line)[strlen(key)] == '=')
            g_strv_builder_add(values, *line + strlen(key) + 1);
    return g_strv_builder_end(values);
}

char *reply_value(const char *reply, const char *key) {
    g_auto(GStrv) values = reply_values(reply, key);
    return g_strdup(values[0]);
}

GStrv words_join(const char *const *first, const char *const *second) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_addv(words, (const char **)first);
    if (second)
        g_strv_builder_addv(words, (const char **)second);
    return g_strv_builder_end(words);
}

void words_add(GStrvBuilder *words, const GPtrArray *texts) {
    for (guint i = 0; texts && i < texts->len; i++)
        g_strv_builder_add(words, texts->pdata[i]);
}

char *words_digest(const char *const *words) {
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    for (; *words; words++)
        g_checksum_update(sum, (const guchar *)*words, strlen(*words) + 1);
    return g_strndup(g_checksum_get_string(sum), 16);
}
