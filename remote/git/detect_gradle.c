// The Gradle command that builds some source sets. templates/host/describe.gradle finds them, and asks Gradle the rest.
#include "analysis/text/pattern.h"
#include "remote/git/project.h"

#include <string.h>

// The init script reads the projects while its tasks run.
#define ASKING                                                                                                         \
    " -Dorg.gradle.configuration-cache=false -Dorg.gradle.unsafe.configuration-cache=false "                           \
    "-Dorg.gradle.unsafe.isolated-projects=false --no-configure-on-demand -I \"$JMHWHY_INIT_SCRIPT\" :jmhwhyDescribe"

char *gradle_root(const Project *project, const char *module) {
    g_autofree char *inside = project_path(module, "build.gradle");
    char *root = project_folder_above(project, inside, GRADLE_SETTINGS);
    return root ? root : g_strdup(module);
}

// The scripts that may speak of the module: its own, those above it, and the shared plugins and versions.
static char *read_scripts(const Project *project, const char *root, char **modules) {
    GString *text = g_string_new(NULL);
    GHashTableIter each;
    g_hash_table_iter_init(&each, project->files);
    for (void *path, *file; g_hash_table_iter_next(&each, &path, &file);) {
        if (!g_str_has_suffix(path, ".gradle") && !g_str_has_suffix(path, ".gradle.kts") &&
            !g_str_has_suffix(path, ".toml"))
            continue;
        g_autofree char *folder = g_path_get_dirname(path), *prefix = g_strconcat(folder, "/", NULL);
        bool applies =
            g_str_equal(folder, root) || pattern_matches(PATTERN("(^|/)(buildSrc|build-logic|gradle)/"), path);
        for (char **module = modules; *module; module++)
            applies |= g_str_equal(*module, folder) || g_str_has_prefix(*module, prefix);
        g_autofree char *script = applies ? repo_entry_text(project->repo, file) : NULL;
        g_autofree char *code = script ? pattern_replace(PATTERN("(?m)^\\s*//.*"), script, "") : NULL;
        g_string_append_printf(text, "%s\n", code ? code : "");
    }
    return g_string_free(text, false);
}

// Each release of Gradle runs on the JDKs of its own time.
static JavaNeed java_of_wrapper(const Project *project, const char *root) {
    g_autofree char *text = project_text(project, root, "gradle/wrapper/gradle-wrapper.properties");
    g_auto(GStrv) version = pattern_groups(PATTERN("(?m)^distributionUrl.*gradle-(\\d{1,3})\\.(\\d{1,2})"), text);
    if (!version)
        return ANY_JAVA;
    gint64 number = 100 * g_ascii_strtoll(version[1], NULL, 10) + g_ascii_strtoll(version[2], NULL, 10);
    int most = number < 500 ? 8 : number < 703 ? 11 : number < 805 ? 17 : number < 901 ? 24 : NEWEST_JAVA;
    return (JavaNeed){number >= 900 ? 17 : 0, most, 0};
}

static JavaNeed java_of(const char *scripts) {
    int toolchain = java_release_in(PATTERN("(?:JavaLanguageVersion\\.of|jvmToolchain)\\(\\s*['\"]?(\\d+)"), scripts);
    const GRegex *level = PATTERN("(?:(?:source|target)Compatibility|options\\.release)(?:\\.set\\(|\\s*=?\\s*)(?:"
                                  "JavaVersion\\.VERSION_|['\"])?([\\d._]+)");
    return toolchain ? (JavaNeed){0, NEWEST_JAVA, toolchain} : java_need_for(java_release_in(level, scripts));
}

void gradle_detect(const Project *project, const GArray *sources, bool packaged, Recipe *recipe) {
    g_autofree char *root = gradle_root(project, *recipe->modules);
    g_autofree char *tool = recipe_set_tool(recipe, project, root, "gradle");
    g_autofree char *scripts = read_scripts(project, root, recipe->modules);
    g_autoptr(GHashTable) folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GStrvBuilder) parts = g_strv_builder_new();
    for (guint i = 0; i < sources->len && !packaged; i++) {
        const char *path = g_array_index(sources, Source, i).path;
        g_autofree char *folder = g_path_get_dirname(path);
        if (g_hash_table_add(folders, g_strdup(folder)))
            g_strv_builder_add(parts, folder);
    }
    recipe->parts = g_strv_builder_end(parts);
    recipe->java = java_need_join(java_of(scripts), recipe->has_wrapper ? java_of_wrapper(project, root) : ANY_JAVA);
    const char *tasks = !packaged ? ASKING : strstr(scripts, "me.champeau.") ? " jmhJar" : " assemble";
    g_autofree char *command = g_strconcat(tool, " --no-daemon -q", tasks, NULL);
    recipe_set_command(recipe, command);
}
