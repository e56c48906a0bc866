#include "remote/workspace/jars.h"

#include "analysis/text/pattern.h"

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

static char *rank_jars(Workspace *workspace, const TreeState *state, GError **err) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "find_jars", state->slot, NULL);
    words_add(builder, workspace->options.jars);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    return script_ask(workspace, (const char *const *)words, REMOTE_ERROR_JAR, err);
}

// A shaded jar wins over a thin one. With no globs, a thin one gets the jars beside it.
GStrv jars_find(Workspace *workspace, const TreeState *state, GError **err) {
    const GPtrArray *globs = workspace->options.jars;
    g_autofree char *reply = rank_jars(workspace, state, err);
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

static bool is_launched(const char *launch, const char *path) {
    g_autofree char *name = g_path_get_basename(path);
    return strstr(launch, name) != NULL;
}

// A jar that another one holds is run from there.
static bool may_run(const char *path_in_tree, char **nested) {
    g_autofree char *name = g_path_get_basename(path_in_tree);
    return !pattern_matches(PATTERN("-(wrapper|tests)\\.jar$|/src/test/"), path_in_tree) &&
           !g_strv_contains((const char *const *)nested, name);
}

GStrv jars_of_services(Workspace *workspace, const TreeState *state, GError **err) {
    g_autofree char *reply = rank_jars(workspace, state, err);
    if (!reply)
        return NULL;
    // The rank tells how much of JMH a jar holds, and such a jar repeats the project's classes.
    g_auto(GStrv) plain = reply_values(reply, "0"), thin = reply_values(reply, "1"), shaded = reply_values(reply, "2");
    g_auto(GStrv) with_jmh = words_join((const char *const *)thin, (const char *const *)shaded);
    g_auto(GStrv) all = words_join((const char *const *)plain, (const char *const *)with_jmh);
    g_auto(GStrv) nested = reply_values(reply, "nested");
    g_autoptr(GPtrArray) jars = g_ptr_array_new();
    for (int launched = 1; launched >= 0; launched--)
        for (char **path = all; *path; path++)
            if (is_launched(workspace->options.launch, *path) == launched &&
                (launched || may_run(*path + strlen(state->tree.path), nested)) &&
                !g_ptr_array_find_with_equal_func(jars, *path, g_str_equal, NULL))
                g_ptr_array_add(jars, *path);
    g_ptr_array_add(jars, NULL);
    return g_strdupv((char **)jars->pdata);
}
