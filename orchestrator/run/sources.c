#include "orchestrator/run/sources.h"

#include "analysis/proof/methods.h"
#include "analysis/text/text.h"
#include "orchestrator/run/progress.h"
#include "remote/artifact.h"
#include "remote/git/hunks.h"
#include "remote/workspace/entries.h"

ChangedSource *changed_source_new(Testbed *testbed, const CodeDiff *code, GError **err) {
    const Request *request = testbed->request;
    GPtrArray *files = repo_source_files(request->repo, request->commits[ARM_BASE], request->commits[ARM_HEAD], err);
    if (!files)
        return NULL;
    for (guint i = 0; i < files->len; i++)
        source_cut_methods(files->pdata[i]);
    ChangedSource *source = g_new(ChangedSource, 1);
    *source =
        (ChangedSource){testbed, code, files, NULL,
                        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref)};
    return source;
}

void changed_source_free(ChangedSource *source) {
    g_ptr_array_unref(source->files);
    code_free(source->opened_code);
    g_hash_table_unref(source->opened);
    g_free(source);
}

// Empty if the host cannot get it. Fails only if the run cannot go on.
static GHashTable *fetch_sources(const Testbed *testbed, const char *name, const char *version, GError **err) {
    g_autoptr(GError) problem = NULL;
    g_autoptr(GBytes) jar =
        version ? artifact_sources(testbed->host, name, version, testbed->builds[ARM_HEAD].tree->path, &problem) : NULL;
    if (problem && !g_error_matches(problem, REMOTE_ERROR, REMOTE_ERROR_JAR)) {
        g_propagate_error(err, g_steal_pointer(&problem));
        return NULL;
    }
    GHashTable *entries = jar ? entries_unpack(jar) : NULL;
    return entries ? entries : entries_new();
}

static GBytes *text_in(GHashTable *entries, const char *path) {
    GBytes *text = g_hash_table_lookup(entries, path);
    return text ? g_bytes_ref(text) : NULL;
}

static void add_changed_files(ChangedSource *source, const char *dependency, GHashTable *base, GHashTable *head) {
    g_autoptr(GList) paths = g_list_concat(g_hash_table_get_keys(base), g_hash_table_get_keys(head));
    paths = g_list_sort(paths, (GCompareFunc)strcmp);
    for (const GList *path = paths; path; path = path->next) {
        GBytes *old = g_hash_table_lookup(base, path->data), *new = g_hash_table_lookup(head, path->data);
        if ((path->next && g_str_equal(path->data, path->next->data)) || (old && new &&g_bytes_equal(old, new)))
            continue;
        SourceFile *file =
            source_file_new(path->data, dependency, text_in(base, path->data), text_in(head, path->data));
        source_file_cut(file);
        source_cut_methods(file);
        g_ptr_array_add(source->files, file);
    }
}

static const CodeDependency *dependency_named(const CodeDiff *code, const char *name) {
    for (guint i = 0;; i++) {
        const CodeUnit *unit = code_units(code)->pdata[i];
        if (unit->dependency && g_str_equal(unit->dependency->name, name))
            return unit->dependency;
    }
}

bool changed_source_open(ChangedSource *source, const char *name, GError **err) {
    const CodeDependency *dependency = dependency_named(source->code, name);
    progress_status("proof: fetching the sources of %s", name);
    g_autoptr(GHashTable) base = fetch_sources(source->testbed, name, dependency->base, err);
    GHashTable *head =
        base ? fetch_sources(source->testbed, name, g_hash_table_size(base) ? dependency->head : NULL, err) : NULL;
    if (!head)
        return false;
    if (g_hash_table_size(head) > 0)
        add_changed_files(source, name, base, head);
    else
        control_remark(source->testbed->control, REMARK_NOTE,
                       "The sources of `%s` could not be had for both versions, so it was searched by its classes.",
                       name);
    g_hash_table_insert(source->opened, g_strdup(name), head);
    g_autofree const char **names = (const char **)g_hash_table_get_keys_as_array(source->opened, NULL);
    CodeDiff *finer = code_open_dependencies(source->code, names);
    code_free(source->opened_code);
    source->code = source->opened_code = finer;
    return true;
}

GBytes *changed_source_read(const ChangedSource *source, const char *dependency, const char *name, const char **path) {
    const Request *request = source->testbed->request;
    *path = name;
    return dependency ? text_in(g_hash_table_lookup(source->opened, dependency), name)
                      : repo_find_file(request->repo, request->commits[ARM_HEAD], name, path);
}
