#include "orchestrator/run/patches.h"

#include "analysis/bytecode/lines.h"
#include "analysis/proof/claims.h"
#include "remote/git/hunks.h"

// What a variant takes back besides the project's hunks.
typedef struct {
    GHashTable *files;       // the paths of the project's files whose classes it restores
    GHashTable *twins;       // as code_twin_sources gives them
    GPtrArray *dependencies; // CodeDependency: those that it restores, or undoes something in
} Restored;

static Restored restored_by(const Variant *variant, const CodeDiff *code) {
    Restored restored = {g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL), code_twin_sources(code),
                         g_ptr_array_new()};
    for (guint i = 0; i < code_units(code)->len; i++) {
        const CodeUnit *unit = code_units(code)->pdata[i];
        bool swapped = variant_restores(variant, unit);
        g_auto(GStrv) paths = swapped && !unit->dependency ? unit_source_paths(code, unit) : NULL;
        for (char **path = paths; path && *path; path++)
            g_hash_table_add(restored.files, g_strdup(*path));
        if (unit->dependency && !g_ptr_array_find(restored.dependencies, unit->dependency, NULL) &&
            (swapped || variant_reaches_into(variant, unit)))
            g_ptr_array_add(restored.dependencies, (void *)unit->dependency);
    }
    return restored;
}

static void restored_clear(Restored *restored) {
    g_hash_table_unref(restored->files);
    g_hash_table_unref(restored->twins);
    g_ptr_array_unref(restored->dependencies);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Restored, restored_clear)

static bool has_version(const SourceFile *file, const Hunk *hunk, Arm side, const char *version) {
    g_autofree char *lines = version ? source_lines(file->text[side], hunk->lines[side]) : NULL;
    g_autofree char *escaped = lines ? g_regex_escape_string(version, -1) : NULL;
    g_autofree char *whole = lines ? g_strdup_printf("(?<![\\w.])%s(?![\\w.-])", escaped) : NULL;
    return whole && g_regex_match_simple(whole, lines, G_REGEX_RAW, 0);
}

// Whether it is the hunk of a build file that took one of the dependencies from base's version to head's.
static bool changes_version(const Restored *restored, const SourceFile *file, const Hunk *hunk) {
    bool builds =
        g_regex_match_simple("\\.(xml|gradle|kts|toml|properties|sbt|lock|lockfile)$", file->path, G_REGEX_RAW, 0);
    for (guint i = 0; builds && i < restored->dependencies->len; i++) {
        const CodeDependency *dependency = restored->dependencies->pdata[i];
        if (has_version(file, hunk, ARM_BASE, dependency->base) && has_version(file, hunk, ARM_HEAD, dependency->head))
            return true;
    }
    return false;
}

static bool same_lines(const SourceFile *a, const Hunk *in_a, const SourceFile *b, const Hunk *in_b, Arm side) {
    g_autofree char *first = source_lines(a->text[side], in_a->lines[side]);
    g_autofree char *second = source_lines(b->text[side], in_b->lines[side]);
    return g_str_equal(first, second);
}

// Whether the variant undoes the same edit in the file's twin, which may not be the one that the build compiles.
static bool mirrors_undone(const ChangedSource *source, const Variant *variant, const char *twin,
                           const SourceFile *file, const Hunk *hunk) {
    for (guint i = 0; i < source->files->len; i++) {
        const SourceFile *other = source->files->pdata[i];
        for (guint n = 0; g_str_equal(other->path, twin) && n < other->hunks->len; n++) {
            const Hunk *its = source_hunk(other, n);
            if (variant_undoes(variant, its) && same_lines(file, hunk, other, its, ARM_BASE) &&
                same_lines(file, hunk, other, its, ARM_HEAD))
                return true;
        }
    }
    return false;
}

// A file whose classes were restored also gets its old name back, which a public class demands.
static bool append_file(GString *patch, const SourceFile *file, const bool *undone, bool restored) {
    g_autoptr(GBytes) patched = source_undo(file, undone);
    if (!restored || !file->old_path)
        return patch_append(patch, file->path, file->text[ARM_HEAD], patched);
    return patch_append(patch, file->path, file->text[ARM_HEAD], NULL) &&
           patch_append(patch, file->old_path, NULL, patched);
}

// Of the project's files, or of the dependencies'. `commit`, unless NULL, gets that of a change of version.
static char *patch_of(const ChangedSource *source, const Variant *variant, bool of_dependencies, char **commit) {
    g_auto(Restored) restored = restored_by(variant, source->code);
    g_autoptr(GString) patch = g_string_new(NULL);
    for (guint i = 0; i < source->files->len; i++) {
        const SourceFile *file = source->files->pdata[i];
        g_autofree bool *undone = g_new0(bool, file->hunks->len + 1);
        const char *twin = file->dependency ? NULL : g_hash_table_lookup(restored.twins, file->path);
        bool any = false, whole = !file->dependency && g_hash_table_contains(restored.files, twin ? twin : file->path);
        for (guint n = 0; (file->dependency != NULL) == of_dependencies && n < file->hunks->len; n++) {
            const Hunk *hunk = source_hunk(file, n);
            bool is_version = !of_dependencies && changes_version(&restored, file, hunk);
            any |= undone[n] = is_version || whole || variant_undoes(variant, hunk) ||
                               (twin && mirrors_undone(source, variant, twin, file, hunk));
            if (is_version && commit && !*commit)
                *commit = g_strdup(hunk->commit);
        }
        if (any && !append_file(patch, file, undone, whole))
            return NULL;
    }
    return patch->len ? g_strdup(patch->str) : NULL;
}

void patches_describe(const ChangedSource *source, Experiment *experiment) {
    experiment->patch = patch_of(source, &experiment->variant, false, &experiment->commit);
    experiment->dependency_patch = patch_of(source, &experiment->variant, true, NULL);
}

char *patches_together(const ChangedSource *source, const GPtrArray *experiments) {
    Variant all = variant_of_edits();
    for (guint i = 0; i < experiments->len; i++)
        if (((const Experiment *)experiments->pdata[i])->patch)
            variant_add_edits(&all, &((const Experiment *)experiments->pdata[i])->variant);
    char *patch = patch_of(source, &all, false, NULL);
    variant_clear(&all);
    return patch;
}
