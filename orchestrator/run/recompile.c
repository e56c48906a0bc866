#include "orchestrator/run/recompile.h"

#include "analysis/bytecode/lines.h"
#include "orchestrator/run/javac.h"
#include "orchestrator/run/progress.h"
#include "remote/classes/entries.h"

struct Recompiler {
    const ChangedSource *source;
    Javac *javac;
    GHashTable *rebuilt; // head's text of each file that the tree of the project's build has otherwise
};

Recompiler *recompiler_new(const ChangedSource *source) {
    Recompiler *recompiler = g_new(Recompiler, 1);
    *recompiler = (Recompiler){source, javac_new(source->testbed), entries_new()};
    return recompiler;
}

void recompiler_free(Recompiler *recompiler) {
    javac_free(recompiler->javac);
    g_hash_table_unref(recompiler->rebuilt);
    g_free(recompiler);
}

void recompiled_clear(Recompiled *recompiled) {
    g_clear_pointer(&recompiled->entries, g_hash_table_unref);
    g_clear_pointer(&recompiled->control, g_hash_table_unref);
    g_clear_pointer(&recompiled->errors, g_free);
    recompiled->has_effect = false;
}

// Files to build, each by its path, as on head and with the hunks undone.
typedef struct {
    GHashTable *head, *patched;
    GPtrArray *units; // that they belong to
    bool all_java, in_dependency;
} Files;

static Files files_new(void) {
    return (Files){entries_new(), entries_new(), g_ptr_array_new(), true, false};
}

static void files_clear(Files *files) {
    g_hash_table_unref(files->head);
    g_hash_table_unref(files->patched);
    g_ptr_array_unref(files->units);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Files, files_clear)

// A resource goes by its entry's path.
static void add_file(Files *files, const Pieces *pieces, const char *mask, const Piece *piece) {
    const SourceFile *file = piece->file;
    const char *path = piece->unit->is_resource ? piece->unit->entries->pdata[0] : file->path;
    if (g_hash_table_contains(files->head, path))
        return;
    g_autofree bool *undone = pieces_undone_in(pieces, mask, file);
    g_hash_table_insert(files->head, g_strdup(path), file->text[ARM_HEAD] ? g_bytes_ref(file->text[ARM_HEAD]) : NULL);
    g_hash_table_insert(files->patched, g_strdup(path), source_undo(file, undone));
    g_ptr_array_add(files->units, (void *)piece->unit);
    files->all_java &= g_str_has_suffix(path, ".java");
    files->in_dependency |= file->dependency != NULL;
}

// Adds the unedited files that may use what the edited ones no longer have. Returns whether there are any.
static bool add_users(const ChangedSource *source, Files *files) {
    guint before = g_hash_table_size(files->head);
    g_autoptr(GPtrArray) units = units_close(source->code, files->units);
    for (guint i = 0; i < units->len; i++) {
        const CodeUnit *unit = units->pdata[i];
        g_auto(GStrv) names = unit_source_paths(source->code, unit);
        for (char **name = names; *name; name++) {
            const char *path = NULL;
            g_autoptr(GBytes) text =
                g_str_has_suffix(*name, ".java")
                    ? changed_source_read(source, unit->dependency ? unit->dependency->name : NULL, *name, &path)
                    : NULL;
            if (text && !g_hash_table_contains(files->head, path)) {
                g_hash_table_insert(files->head, g_strdup(path), g_bytes_ref(text));
                g_hash_table_insert(files->patched, g_strdup(path), g_bytes_ref(text));
            }
        }
    }
    return g_hash_table_size(files->head) > before;
}

// Classes go by whole families, since compilers number the nested ones and their accessors differently.
static void take_differences(const JavacControl *control, GHashTable *patched, Recompiled *result) {
    g_autoptr(GHashTable) changed = entries_differences(control->classes, patched);
    g_autoptr(GHashTable) families = entries_families(changed);
    result->entries = entries_replacing(control->heads, patched, families);
    result->control = control->is_heads ? NULL : entries_replacing(control->heads, control->classes, families);
    result->has_effect = !entries_behave_alike(control->classes, patched);
}

static bool with_javac(Recompiler *recompiler, const Pieces *pieces, Files *files, Recompiled *result, GError **err) {
    for (bool widened = false;; widened = true) {
        const JavacControl *control = javac_control(recompiler->javac, files->head, pieces->code, files->units, err);
        g_auto(Compilation) patched = {0};
        if (!control || !control->classes || !(control->is_heads || files->in_dependency))
            return control;
        if (!javac_compile(recompiler->javac, control, files->patched, &patched, err))
            return false;
        if (!patched.classes) {
            result->errors = g_steal_pointer(&patched.log);
            return true;
        }
        if (widened || !entries_break_users(control->classes, patched.classes) ||
            !add_users(recompiler->source, files)) {
            take_differences(control, patched.classes, result);
            return true;
        }
    }
}

static bool read_rebuilt(const Testbed *testbed, char **class_path, unsigned release, Recompiled *result,
                         GError **err) {
    HostJars *head = testbed->builds[ARM_HEAD].jars;
    g_autoptr(HostJars) rebuilt = classes_open(testbed->host, (const char *const *)class_path, err);
    g_autoptr(GHashTable) changed = rebuilt ? classes_read_differences(head, rebuilt, release, err) : NULL;
    g_autoptr(GHashTable) before = changed ? classes_read_kin(head, changed, release, err) : NULL;
    g_autoptr(GHashTable) after = before ? classes_read_kin(rebuilt, changed, release, err) : NULL;
    if (after && g_hash_table_size(changed) > 0) { // else the build does not read these files
        result->has_effect = !entries_behave_alike(before, after);
        result->entries = g_steal_pointer(&changed);
    }
    return after;
}

static bool with_build(Recompiler *recompiler, const Files *files, unsigned release, Recompiled *result, GError **err) {
    Testbed *testbed = recompiler->source->testbed;
    g_autoptr(GHashTable) written = g_steal_pointer(&recompiler->rebuilt);
    entries_add_all(written, files->patched);
    entries_add_all(recompiler->rebuilt = entries_new(), files->head);
    progress_status("proof: running the project's build, since javac alone does not give head's classes");
    g_auto(GStrv) class_path = NULL;
    g_autofree char *log = NULL;
    if (!testbed_check_inputs(testbed, err) ||
        !workspace_rebuild(testbed->workspace, testbed->builds[ARM_HEAD].tree, written, &class_path, &log, err))
        return false;
    if (!class_path)
        result->errors = g_steal_pointer(&log);
    return !class_path || read_rebuilt(testbed, class_path, release, result, err);
}

static bool build_code(Recompiler *recompiler, const Pieces *pieces, Files *files, Recompiled *result, GError **err) {
    if (g_hash_table_size(files->head) == 0) {
        result->entries = entries_new();
        return true;
    }
    if (files->all_java && !with_javac(recompiler, pieces, files, result, err))
        return false;
    return result->entries || result->errors || files->in_dependency ||
           with_build(recompiler, files, code_release(pieces->code), result, err);
}

// A resource needs no compiler, if the build copies it as it is.
static bool add_resources(const Testbed *testbed, const Files *files, unsigned release, Recompiled *result,
                          GError **err) {
    g_autoptr(GHashTable) built = classes_read_kin(testbed->builds[ARM_HEAD].jars, files->head, release, err);
    g_autoptr(GHashTable) filtered = built ? entries_differences(built, files->head) : NULL;
    if (filtered && g_hash_table_size(filtered) > 0) {
        recompiled_clear(result);
    } else if (filtered) {
        entries_add_all(result->entries, files->patched);
        result->has_effect = true;
    }
    return filtered;
}

bool recompile(Recompiler *recompiler, const Pieces *pieces, const char *mask, Recompiled *result, GError **err) {
    g_auto(Files) code = files_new(), resources = files_new();
    for (guint i = 0; mask[i]; i++)
        if (mask[i] == '1')
            add_file(piece_at(pieces, i)->unit->is_resource ? &resources : &code, pieces, mask, piece_at(pieces, i));
    return build_code(recompiler, pieces, &code, result, err) &&
           (!result->entries || resources.units->len == 0 ||
            add_resources(recompiler->source->testbed, &resources, code_release(pieces->code), result, err));
}
