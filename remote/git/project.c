#include "remote/git/project.h"

#include "remote/host/host.h"

#include <string.h>

static bool add_files(Project *project, const char *commit, const GPtrArray *only, GError **err) {
    const Contents *contents = repo_contents(project->repo, commit, err);
    g_autoptr(GHashTable) wanted = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; only && i < only->len; i++)
        g_hash_table_add(wanted, only->pdata[i]);
    for (guint i = 0; contents && i < contents->files->len; i++) {
        Entry *file = contents->files->pdata[i];
        if (!only || g_hash_table_contains(wanted, file->path))
            g_hash_table_replace(project->files, file->path, file);
    }
    return contents;
}

Project *project_open(Repo *repo, const char *commit, const BuildWish *wish, GError **err) {
    g_autoptr(Project) project = g_new(Project, 1);
    *project = (Project){repo, g_hash_table_new(g_str_hash, g_str_equal)};
    return add_files(project, commit, NULL, err) &&
                   (!wish || !wish->lent || add_files(project, wish->head, wish->lent, err))
               ? g_steal_pointer(&project)
               : NULL;
}

void project_free(Project *project) {
    g_hash_table_unref(project->files);
    g_free(project);
}

char *project_path(const char *folder, const char *name) {
    return g_str_equal(folder, ".") ? g_strdup(name) : g_build_filename(folder, name, NULL);
}

const Entry *project_file(const Project *project, const char *folder, const char *name) {
    g_autofree char *path = project_path(folder, name);
    return g_hash_table_lookup(project->files, path);
}

char *project_text(const Project *project, const char *folder, const char *name) {
    const Entry *file = project_file(project, folder, name);
    return file ? repo_entry_text(project->repo, file) : g_strdup("");
}

char *project_folder_above(const Project *project, const char *path, const char *const *names) {
    if (g_str_equal(path, "."))
        return NULL;
    g_autofree char *parent = g_path_get_dirname(path);
    for (const char *const *name = names; *name; name++)
        if (project_file(project, parent, *name))
            return g_steal_pointer(&parent);
    return project_folder_above(project, parent, names);
}

const char *path_within(const char *path, const char *folder) {
    return g_str_equal(folder, ".") ? path : g_str_equal(path, folder) ? "." : path + strlen(folder) + 1;
}

void command_append(GString *command, const char *word) {
    g_autofree char *quoted = host_shell_line((const char *[]){word, NULL});
    g_string_append_printf(command, " %s", quoted);
}

char *recipe_set_tool(Recipe *recipe, const Project *project, const char *folder, const char *tool) {
    bool maven = g_str_equal(tool, "maven");
    const char *name = maven ? "mvnw" : "gradlew";
    const Entry *wrapper = project_file(project, folder, name);
    // A wrapper whose other files were never committed cannot start.
    recipe->has_wrapper =
        wrapper && project_file(project, folder,
                                maven ? ".mvn/wrapper/maven-wrapper.properties" : "gradle/wrapper/gradle-wrapper.jar");
    recipe->tool = g_strdup(tool);
    recipe->folder = g_strdup(folder);
    if (!recipe->has_wrapper)
        return g_strdup(maven ? "mvn" : "gradle");
    return g_strconcat(wrapper->executable ? "./" : "sh ", name, NULL);
}

void recipe_set_command(Recipe *recipe, const char *text) {
    g_autoptr(GString) change = g_string_new("cd");
    command_append(change, recipe->folder);
    recipe->command = g_str_equal(recipe->folder, ".") ? g_strdup(text) : g_strconcat(change->str, " && ", text, NULL);
}

int java_release_in(const GRegex *pattern, const char *text) {
    gint64 highest = 0;
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(pattern, text, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *word = g_match_info_fetch(match, 1);
        bool old_style = g_str_has_prefix(word, "1.") || g_str_has_prefix(word, "1_");
        gint64 release = g_ascii_strtoll(word + 2 * old_style, NULL, 10);
        highest = release < NEWEST_JAVA ? MAX(highest, release) : highest;
    }
    return (int)highest;
}

JavaNeed java_need_for(int release) {
    int most = release == 0 || release >= 8 ? NEWEST_JAVA : release == 7 ? 19 : release == 6 ? 11 : 8;
    return (JavaNeed){release, most, 0};
}

JavaNeed java_need_join(JavaNeed first, JavaNeed second) {
    JavaNeed both = {MAX(first.least, second.least), MIN(first.most, second.most),
                     second.toolchain ? second.toolchain : first.toolchain};
    return both.least <= both.most ? both : (JavaNeed){second.least, second.most, both.toolchain};
}

// How many of the folders above the path are among those.
static int folders_among(const char *path, GHashTable *folders) {
    int count = 0;
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        g_autofree char *folder = g_strndup(path, slash - path);
        count += g_hash_table_contains(folders, folder);
    }
    return count;
}

static int nearest_first(const void *a, const void *b, void *folders) {
    return folders_among(*(char *const *)b, folders) - folders_among(*(char *const *)a, folders);
}

bool project_differs(const Project *base, const Project *head, const char *path) {
    const Entry *was = project_file(base, ".", path), *is = project_file(head, ".", path);
    return is && !(was && git_oid_equal(&was->id, &is->id));
}

void repo_sort_nearest_first(Repo *repo, const char *base, const char *head, GPtrArray *paths) {
    g_autoptr(Project) was = project_open(repo, base, NULL, NULL), is = project_open(repo, head, NULL, NULL);
    g_autoptr(GHashTable) folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GHashTableIter each;
    g_hash_table_iter_init(&each, is->files);
    for (void *key; g_hash_table_iter_next(&each, &key, NULL);) {
        const char *path = key;
        for (const char *slash = project_differs(was, is, path) ? strchr(path, '/') : NULL; slash;
             slash = strchr(slash + 1, '/'))
            g_hash_table_add(folders, g_strndup(path, slash - path));
    }
    g_ptr_array_sort_with_data(paths, nearest_first, folders);
}
