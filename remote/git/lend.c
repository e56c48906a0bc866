// Which of head's files base is built with, so that both sides run the same benchmarks. Lending a file of the measured
// code would hide its slowdown, so a file that base has is replaced only if it is plainly a benchmark's.
#include "analysis/bytecode/recompiled.h"
#include "analysis/model/source_diff.h"
#include "analysis/text/pattern.h"
#include "analysis/text/text.h"
#include "remote/git/objects.h"
#include "remote/git/project.h"

#include <string.h>

#define IN_NAMES G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

typedef struct {
    const Project *base, *head;
    const Declared *declared;
    GHashTable
        *by_stem; // a file's name up to its first dot, to a GPtrArray of the paths that may be lent or lead to such
    GHashTable *seen;
    GPtrArray *lent;
} Lending;

static void lend(Lending *lending, const char *path) {
    if (project_differs(lending->base, lending->head, path) &&
        !g_ptr_array_find_with_equal_func(lending->lent, path, g_str_equal, NULL))
        g_ptr_array_add(lending->lent, g_strdup(path));
}

static bool is_benchmark_code(const Lending *lending, const char *path) {
    return declared_is_harness(lending->declared, path) || pattern_matches(PATTERN("(?-i)(^|/)src/jmh/"), path);
}

// A new file is a helper if it lies among tests, or beside the benchmark that names it. Any other is new code, of which
// base must know nothing.
static bool is_helper(const Lending *lending, const char *path, const char *user) {
    g_autofree char *folder = g_path_get_dirname(path), *users = g_path_get_dirname(user);
    return is_benchmark_code(lending, path) || pattern_matches(PATTERN("(?-i)(^|/)src/(test|main/resources)/"), path) ||
           (g_str_equal(folder, users) && pattern_matches(PATTERN("bench|jmh|perf"), folder));
}

static void index_files(Lending *lending) {
    GHashTableIter each;
    g_hash_table_iter_init(&each, lending->head->files);
    for (void *path; g_hash_table_iter_next(&each, &path, NULL);) {
        if (project_file(lending->base, ".", path) && !is_benchmark_code(lending, path))
            continue;
        g_autofree char *name = g_path_get_basename(path), *stem = g_strndup(name, strcspn(name, ".-"));
        if (!g_hash_table_contains(lending->by_stem, stem))
            g_hash_table_insert(lending->by_stem, g_strdup(stem), g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(lending->by_stem, stem), path);
    }
}

// The file, and the benchmark code that it names.
static void follow(Lending *lending, const char *path) {
    if (!g_hash_table_add(lending->seen, (char *)path))
        return;
    lend(lending, path);
    g_autofree char *text = path_is_source(path) ? project_text(lending->head, ".", path) : g_strdup("");
    for (const char *at = text; *at; at += MAX(strspn(at, IN_NAMES), 1)) {
        g_autofree char *word = g_strndup(at, strspn(at, IN_NAMES));
        const GPtrArray *named = g_hash_table_lookup(lending->by_stem, word);
        for (guint i = 0; *word && named && i < named->len; i++) {
            g_autofree char *name = g_path_get_basename(named->pdata[i]);
            if ((path_is_source(name) || strstr(text, name)) && is_helper(lending, named->pdata[i], path))
                follow(lending, named->pdata[i]);
        }
    }
}

// A library, a pinned version or a compiler's flag could be what makes head slower.
static bool may_change_speed(const char *line) {
    return pattern_matches(PATTERN("artifactId|compilerArg|<arg>|\\w:[\\w.-]+:\\d|\\.version>"), line) &&
           !pattern_matches(PATTERN("jmh|bench|-plugin"), line);
}

// Such a build file adds a module or JMH, and changes nothing that the measured code is built with.
static bool only_gained_lines(const Lending *lending, const char *path) {
    g_autofree char *was = project_text(lending->base, ".", path), *is = project_text(lending->head, ".", path);
    LineReader newer = line_reader(is);
    for (LineReader older = line_reader(was); line_next(&older);) {
        bool found = !*g_strstrip(older.line);
        while (!found && line_next(&newer))
            if (!(found = g_str_has_prefix(g_strstrip(newer.line), older.line)) && *was && may_change_speed(newer.line))
                return false;
        if (!found)
            return false;
    }
    while (*was && line_next(&newer))
        if (may_change_speed(newer.line))
            return false;
    return true;
}

static const char *const BUILD_FILES[] = {"pom.xml",
                                          "build.gradle",
                                          "build.gradle.kts",
                                          "settings.gradle",
                                          "settings.gradle.kts",
                                          "gradle/libs.versions.toml",
                                          NULL};

static bool names_jmh(const Project *project, const char *folder) {
    bool found = false;
    for (const char *const *name = BUILD_FILES; *name && !found; name++) {
        g_autofree char *text = project_text(project, folder, *name);
        found = strstr(text, "jmh") != NULL;
    }
    return found;
}

static char *path_in_source_set(const char *path) {
    return pattern_group(PATTERN("(?-i)(?:^|/)src/[^/]+/(.*)"), path);
}

// All but the code that may be measured: what moved there, and src/main if the benchmark lies elsewhere.
static void lend_new_module(Lending *lending, const char *module, const char *benchmark) {
    g_autoptr(GHashTable) on_base = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GHashTableIter each;
    g_hash_table_iter_init(&each, lending->base->files);
    for (void *path; g_hash_table_iter_next(&each, &path, NULL);) {
        char *inner = path_is_source(path) ? path_in_source_set(path) : NULL;
        if (inner)
            g_hash_table_add(on_base, inner);
    }
    g_autofree char *prefix = g_strconcat(module, "/", NULL), *main_set = g_strconcat(module, "/src/main/", NULL);
    g_hash_table_iter_init(&each, lending->head->files);
    for (void *path; g_hash_table_iter_next(&each, &path, NULL);) {
        if (!g_str_has_prefix(path, prefix) || project_file(lending->base, ".", path))
            continue;
        g_autofree char *inner = path_in_source_set(path);
        bool measured = (inner && g_hash_table_contains(on_base, inner)) ||
                        (g_str_has_prefix(path, main_set) && !g_str_has_prefix(benchmark, main_set));
        if (!measured || is_benchmark_code(lending, path))
            lend(lending, path);
    }
}

// Where head brings the benchmark's module, or brings JMH to it.
static void lend_module(Lending *lending, const char *module, const char *benchmark) {
    g_autofree char *inside = project_path(module, "*"),
                    *own = project_folder_above(lending->base, inside, BUILD_FILES);
    bool is_new = g_strcmp0(own, module) != 0 && !g_str_equal(module, ".");
    if (!is_new && (names_jmh(lending->base, module) || !names_jmh(lending->head, module)))
        return;
    if (is_new)
        lend_new_module(lending, module, benchmark);
    for (char *above = g_strdup(module); above;) {
        g_autofree char *folder = above;
        for (const char *const *name = BUILD_FILES; *name; name++) {
            g_autofree char *path = project_path(folder, *name);
            if (project_differs(lending->base, lending->head, path) && only_gained_lines(lending, path))
                lend(lending, path);
        }
        above = project_folder_above(lending->head, folder, BUILD_FILES);
    }
}

GPtrArray *repo_files_to_lend(Repo *repo, const char *base, const BuildWish *wish, const Declared *declared,
                              GError **err) {
    g_autoptr(Project) was = project_open(repo, base, NULL, err);
    g_autoptr(Project) is = was ? project_open(repo, wish->head, NULL, err) : NULL;
    if (!is)
        return NULL;
    g_autoptr(GHashTable) by_stem =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    Lending lending = {was, is, declared, by_stem, seen, g_ptr_array_new_with_free_func(g_free)};
    index_files(&lending);
    for (guint i = 0; wish->sources && i < wish->sources->len; i++) {
        const char *path = wish->sources->pdata[i];
        g_autofree char *module = project_file(was, ".", path) ? NULL : project_folder_above(is, path, BUILD_FILES);
        follow(&lending, path);
        if (module)
            lend_module(&lending, module, path);
    }
    g_ptr_array_sort(lending.lent, text_order);
    return lending.lent;
}

static GBytes *read_entry(Repo *repo, const Contents *contents, const Entry *file) {
    for (guint i = 0; i < contents->lfs_files->len; i++) {
        const Entry *stored = contents->lfs_files->pdata[i];
        g_autoptr(GMappedFile) content =
            g_str_equal(stored->path, file->path) ? g_mapped_file_new(stored->lfs_file, false, NULL) : NULL;
        if (content)
            return g_mapped_file_get_bytes(content);
    }
    g_autoptr(git_odb_object) blob = NULL;
    return git_odb_read(&blob, repo->odb, &file->id) < 0
               ? NULL
               : g_bytes_new(git_odb_object_data(blob), git_odb_object_size(blob));
}

GHashTable *repo_read_files(Repo *repo, const char *commit, const GPtrArray *paths, GError **err) {
    g_autoptr(Project) project = project_open(repo, commit, NULL, err);
    GHashTable *files = project ? entries_new() : NULL;
    for (guint i = 0; files && i < paths->len; i++) {
        const Entry *file = project_file(project, ".", paths->pdata[i]);
        g_hash_table_insert(files, g_strdup(paths->pdata[i]),
                            file ? read_entry(repo, repo_contents(repo, commit, NULL), file) : NULL);
    }
    return files;
}
