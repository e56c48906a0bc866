#include "remote/workspace/jars.h"

#include <string.h>

static void explain_no_jar(const Workspace *workspace, const Tree *tree, GStrv candidates, GError **err) {
    const GPtrArray *globs = workspace->options.jars;
    g_autoptr(GString) names = g_string_new(NULL);
    for (char **path = candidates; *path; path++)
        g_string_append_printf(names, "%s%s", names->len ? ", " : "",
                               *path + MIN(strlen(*path), strlen(tree->path) + 1));
    if (*candidates)
        g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_JAR, "the build of %s left several benchmark jars: %s", tree->name,
                    names->str);
    else
        g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_JAR,
                    "the build of %s left no jar%s%s that holds META-INF/BenchmarkList", tree->name,
                    globs && globs->len ? " like " : "", globs && globs->len ? (char *)globs->pdata[0] : "");
}

static bool is_beside(const char *library, const char *jar) {
    g_autofree char *folder = g_path_get_dirname(jar), *home = g_path_get_dirname(library);
    g_autofree char *copied = g_build_filename(folder, "dependency", NULL); // by Maven's copy-dependencies
    return g_str_equal(home, folder) || g_str_equal(home, copied);
}

// A shaded jar wins over a thin one. With no globs, a thin one gets the jars beside it.
GStrv jars_find(Workspace *workspace, const TreeState *state, GError **err) {
    const GPtrArray *globs = workspace->options.jars;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "find_jars", state->slot, NULL);
    words_add(builder, globs);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    g_autofree char *reply = script_ask(workspace, (const char *const *)words, REMOTE_ERROR_JAR, err);
    if (!reply)
        return NULL;
    g_auto(GStrv) shaded = reply_values(reply, "2");
    g_auto(GStrv) thin = reply_values(reply, "1");
    g_auto(GStrv) libraries = reply_values(reply, "0");
    GStrv candidates = *shaded ? shaded : thin;
    bool one = *candidates;
    for (char **path = candidates; *path; path++) // two globs can match one jar
        one = one && g_str_equal(*path, *candidates);
    if (!one) {
        explain_no_jar(workspace, &state->tree, candidates, err);
        return NULL;
    }
    g_autoptr(GStrvBuilder) class_path = g_strv_builder_new();
    g_strv_builder_add(class_path, *candidates);
    for (char **path = libraries; *path; path++)
        if ((globs && globs->len) || (!*shaded && is_beside(*path, *candidates)))
            g_strv_builder_add(class_path, *path);
    return g_strv_builder_end(class_path);
}
