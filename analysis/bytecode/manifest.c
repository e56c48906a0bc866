#include "analysis/bytecode/manifest.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

enum { MANIFEST_LINE_MAX = 72 };

const char *const MANIFEST_RUNTIME_ATTRIBUTES[] = {
    "Add-Opens", "Add-Exports", "Enable-Native-Access", "Launcher-Agent-Class", NULL,
};

static const char *next_line(const char *line) {
    line += strcspn(line, "\r\n");
    line += *line == '\r';
    return line + (*line == '\n');
}

// Where the attribute starts and ends, with its continuation lines. If absent, both are the end of the main section.
static const char *find_attribute(const char *manifest, const char *name, const char **end) {
    const char *line = manifest;
    for (size_t length = strlen(name); !strchr("\r\n", *line); line = next_line(line)) {
        if (g_ascii_strncasecmp(line, name, length) == 0 && line[length] == ':') {
            for (*end = next_line(line); **end == ' ';)
                *end = next_line(*end);
            return line;
        }
    }
    return *end = line;
}

char *manifest_get(const char *manifest, const char *name) {
    const char *end = NULL, *start = manifest ? find_attribute(manifest, name, &end) : NULL;
    if (start == end)
        return NULL;
    GString *value = g_string_new(NULL);
    for (const char *line = start + strlen(name); line < end; line = next_line(line))
        g_string_append_len(value, line + 1, strcspn(line + 1, "\r\n"));
    return g_strstrip(g_string_free(value, false));
}

char *manifest_set(const char *manifest, const char *name, const char *value) {
    manifest = manifest ? manifest : "Manifest-Version: 1.0\r\n";
    const char *end, *start = find_attribute(manifest, name, &end);
    GString *out = g_string_new_len(manifest, start - manifest);
    if (out->len > 0 && !strchr("\r\n", out->str[out->len - 1]))
        g_string_append(out, "\r\n");
    g_autofree char *line = value ? g_strconcat(name, ": ", value, NULL) : g_strdup("");
    for (size_t at = 0, length = strlen(line), step = MANIFEST_LINE_MAX - 3; at < length; at += step)
        g_string_append_printf(out, "%s%.*s\r\n", at ? " " : "", (int)step, line + at);
    return g_string_free(g_string_append(out, end), false);
}
