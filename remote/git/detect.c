#include "analysis/model/source_diff.h"
#include "analysis/text/pattern.h"
#include "remote/error.h"
#include "remote/git/project.h"

#include <string.h>

void recipe_free(Recipe *recipe) {
    g_free(recipe->command);
    g_free(recipe->tool);
    g_free(recipe->folder);
    g_strfreev(recipe->parts);
    g_strfreev(recipe->modules);
    g_strfreev(recipe->left_out);
    g_free(recipe);
}

Recipe *recipe_of_command(const char *command) {
    g_autofree char *program = pattern_group(PATTERN("(?:^|[;&|])\\s*(mvn|gradle)\\s"), command);
    const char *tool = !program ? "" : g_str_equal(program, "mvn") ? "maven" : "gradle";
    Recipe *recipe = g_new(Recipe, 1);
    *recipe = (Recipe){g_strdup(command), g_strdup(tool),    g_strdup("."),   .parts = g_new0(char *, 1),
                       g_new0(char *, 1), g_new0(char *, 1), .java = ANY_JAVA};
    return recipe;
}

// The folder up to and with "src/SET/", or failing that the file's own.
static char *source_set_of(const char *path) {
    char *set = pattern_group(PATTERN("^((?:.*?/)??src/[^/]+/)"), path);
    return set ? set : g_path_get_dirname(path);
}

// A class may inherit its benchmarks without naming JMH, so the sets that have some are gone through again.
Declared *repo_declared(Repo *repo, const char *commit, GError **err) {
    const Contents *contents = repo_contents(repo, commit, err);
    if (!contents)
        return NULL;
    Declared *declared = declared_new();
    g_autoptr(Declared) nothing = declared_new();
    g_autoptr(GHashTable) sets = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) read = g_hash_table_new(NULL, NULL);
    for (guint pass = 0, before = G_MAXUINT; before != g_hash_table_size(read); pass++) {
        before = g_hash_table_size(read);
        for (guint i = 0; i < contents->files->len; i++) {
            Entry *file = contents->files->pdata[i];
            if (!path_is_source(file->path) || pattern_matches(PATTERN("(?-i)(^|/)src/[^/]+/resources/"), file->path) ||
                g_hash_table_contains(read, file))
                continue;
            g_autofree char *set = source_set_of(file->path);
            g_autofree char *text = pass == 0 || g_hash_table_contains(sets, set) ? repo_entry_text(repo, file) : NULL;
            if (!text || !declared_concerns(pass == 0 ? nothing : declared, text))
                continue;
            declared_read(declared, file->path, text);
            g_hash_table_add(read, file);
            g_hash_table_add(sets, g_steal_pointer(&set));
        }
    }
    return declared;
}

// Sources that one run of one tool builds.
typedef struct {
    bool maven;
    char *root;
    GArray *sources; // Source
    bool only_tests;
} Group;

static void source_clear(void *data) {
    g_free(((Source *)data)->module);
}

static void group_free(void *data) {
    Group *group = data;
    g_free(group->root);
    g_array_unref(group->sources);
    g_free(group);
}

// The nearer build file decides. Where a folder has both, Maven must be seen to know of JMH.
static char *module_of(const Project *project, const char *path, bool *maven) {
    g_autofree char *pom = project_folder_above(project, path, POM_FILES);
    g_autofree char *gradle = project_folder_above(project, path, GRADLE_FILES);
    if (!gradle)
        gradle = project_folder_above(project, path, GRADLE_SETTINGS);
    g_autofree char *text = pom && gradle && g_str_equal(pom, gradle) ? project_text(project, pom, "pom.xml") : NULL;
    *maven = text ? strstr(text, "jmh") != NULL
                  : pom && (!gradle || strlen(path_within(path, pom)) < strlen(path_within(path, gradle)));
    return *maven ? g_steal_pointer(&pom) : g_steal_pointer(&gradle);
}

static void add_source(const Project *project, GPtrArray *groups, GHashTable *roots, const char *path) {
    bool maven = false;
    Source source = {path, module_of(project, path, &maven)};
    if (!source.module)
        return;
    if (!g_hash_table_contains(roots, source.module))
        g_hash_table_insert(roots, g_strdup(source.module), (maven ? maven_root : gradle_root)(project, source.module));
    const char *root = g_hash_table_lookup(roots, source.module);
    Group *group = NULL;
    for (guint i = 0; i < groups->len && !group; i++)
        if (((Group *)groups->pdata[i])->maven == maven && g_str_equal(((Group *)groups->pdata[i])->root, root))
            group = groups->pdata[i];
    if (!group) {
        group = g_new(Group, 1);
        *group = (Group){maven, g_strdup(root), g_array_new(false, false, sizeof(Source)), true};
        g_array_set_clear_func(group->sources, source_clear);
        g_ptr_array_add(groups, group);
    }
    group->only_tests &= g_str_has_prefix(path_within(path, source.module), "src/test/");
    g_array_append_val(group->sources, source);
}

// Where no source is recognised, as when benchmarks are generated: the usual place in each module that names JMH.
static GPtrArray *likely_sources(const Project *project, const char *commit) {
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    const GPtrArray *files = repo_contents(project->repo, commit, NULL)->files;
    for (guint i = 0; i < files->len; i++) {
        const Entry *file = files->pdata[i];
        g_autofree char *name = g_path_get_basename(file->path), *folder = g_path_get_dirname(file->path);
        bool maven = g_strv_contains(POM_FILES, name);
        g_autofree char *text =
            maven || g_strv_contains(GRADLE_FILES, name) ? repo_entry_text(project->repo, file) : NULL;
        g_autofree char *used =
            text ? pattern_replace(PATTERN("(?s)<!--.*?-->|<dependencyManagement>.*?</dependencyManagement>"), text, "")
                 : NULL;
        if (used && pattern_matches(PATTERN("jmh-core|me\\.champeau\\.(gradle\\.)?jmh"), used))
            g_ptr_array_add(paths, project_path(folder, maven ? "src/main/java/*" : "src/jmh/java/*"));
    }
    return paths;
}

static void add_modules(GPtrArray *modules, const Group *group) {
    for (guint i = 0; i < group->sources->len; i++) {
        const char *module = g_array_index(group->sources, Source, i).module;
        if (!g_ptr_array_find_with_equal_func(modules, module, g_str_equal, NULL))
            g_ptr_array_add(modules, g_strdup(module));
    }
}

// A run has one build. That of a module which is there for benchmarks goes before one that has them among its tests.
static Recipe *recipe_of_groups(const Project *project, const GPtrArray *groups, bool packaged) {
    const Group *chosen = groups->pdata[0];
    for (guint i = 1; i < groups->len && chosen->only_tests; i++)
        chosen = ((const Group *)groups->pdata[i])->only_tests ? chosen : groups->pdata[i];
    GPtrArray *modules = g_ptr_array_new(), *others = g_ptr_array_new();
    for (guint i = 0; i < groups->len; i++)
        add_modules(groups->pdata[i] == chosen ? modules : others, groups->pdata[i]);
    g_ptr_array_add(modules, NULL);
    g_ptr_array_add(others, NULL);
    Recipe *recipe = g_new0(Recipe, 1);
    recipe->modules = (GStrv)g_ptr_array_free(modules, false);
    recipe->left_out = (GStrv)g_ptr_array_free(others, false);
    (chosen->maven ? maven_detect : gradle_detect)(project, chosen->sources, packaged, recipe);
    return recipe;
}

Recipe *repo_detect_build(Repo *repo, const char *commit, const BuildWish *wish, GError **err) {
    g_autoptr(Project) project = project_open(repo, commit, wish, err);
    if (!project)
        return NULL;
    bool declared = wish->sources && wish->sources->len > 0;
    g_autoptr(GPtrArray) likely = declared ? NULL : likely_sources(project, commit);
    const GPtrArray *paths = declared ? wish->sources : likely;
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func(group_free);
    g_autoptr(GHashTable) roots = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (guint i = 0; i < paths->len; i++)
        add_source(project, groups, roots, paths->pdata[i]);
    if (groups->len > 0)
        return recipe_of_groups(project, groups, wish->packaged);
    if (declared)
        g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_JAR,
                    "in commit %.10s, no pom.xml or Gradle build file lies above %s", commit,
                    (const char *)paths->pdata[0]);
    else
        g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_JAR,
                    "commit %.10s has no source with a JMH benchmark, and no pom.xml or Gradle build that uses JMH",
                    commit);
    return NULL;
}

Recipe *repo_detect_whole_build(Repo *repo, const char *commit, bool packaged, GError **err) {
    g_autoptr(Declared) declared = repo_declared(repo, commit, err);
    if (!declared)
        return NULL;
    const GPtrArray *cases = declared_cases(declared);
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    const GPtrArray *last = NULL;
    for (guint i = 0; i < cases->len; i++) {
        const GPtrArray *files = declared_files(declared, ((const BenchCase *)cases->pdata[i])->benchmark->name);
        if (files != last)
            g_ptr_array_extend(sources, (GPtrArray *)(last = files), NULL, NULL);
    }
    return repo_detect_build(repo, commit, &(BuildWish){commit, sources, .packaged = packaged}, err);
}
