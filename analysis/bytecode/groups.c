// Sorts the entries that differ into units. An entry is filed under each of its keys, and those are joined:
//     class org/example/Buf          a top-level class, with all that are nested in it
//     source org/example/Buf.java
//     dependency NAME, resource PATH, benchmarks
#include "analysis/bytecode/diff.h"
#include "analysis/bytecode/names.h"
#include "analysis/bytecode/units.h"
#include "analysis/text/text.h"

#include <string.h>

#define BENCHMARKS "benchmarks"

Group *group_root(Group *group) {
    while (group->parent)
        group = group->parent;
    return group;
}

// Takes the key. A new group has no name yet.
static Group *group_at(CodeDiff *code, char *key) {
    Group *group = g_hash_table_lookup(code->groups, key);
    if (group) {
        g_free(key);
        return group_root(group);
    }
    group = g_new0(Group, 1);
    group->unit = (CodeUnit){.methods = g_ptr_array_new(), .details = g_ptr_array_new(), .entries = g_ptr_array_new()};
    group->needs = g_hash_table_new(NULL, NULL);
    g_hash_table_insert(code->groups, key, group);
    return group;
}

Group *group_new_hub(CodeDiff *code) {
    Group *hub = group_at(code, g_strdup_printf("hub %u", g_hash_table_size(code->groups)));
    hub->is_hub = true;
    return hub;
}

void group_free(Group *group) {
    g_ptr_array_unref(group->unit.methods);
    g_ptr_array_unref(group->unit.details);
    g_ptr_array_unref(group->unit.entries);
    g_hash_table_unref(group->needs);
    g_free(group);
}

Group *group_join(Group *first, Group *second) {
    first = group_root(first);
    second = group_root(second);
    if (first == second)
        return first;
    second->parent = first;
    g_ptr_array_extend(first->unit.methods, second->unit.methods, NULL, NULL);
    g_ptr_array_extend(first->unit.details, second->unit.details, NULL, NULL);
    g_ptr_array_extend(first->unit.entries, second->unit.entries, NULL, NULL);
    GHashTableIter needs;
    g_hash_table_iter_init(&needs, second->needs);
    for (void *needed; g_hash_table_iter_next(&needs, &needed, NULL);)
        g_hash_table_add(first->needs, needed);
    first->unit.is_benchmark |= second->unit.is_benchmark;
    first->differs |= second->differs;
    first->is_on_base |= second->is_on_base;
    return first;
}

void group_need(Group *group, Group *needed) {
    if (group != needed)
        g_hash_table_add(group->needs, needed);
}

void group_add_entry(Group *group, const char *path, bool is_on_base) {
    g_ptr_array_add(group->unit.entries, (char *)path);
    group->is_on_base |= is_on_base;
}

void group_add_detail(Group *group, const char *detail) {
    g_ptr_array_add(group->unit.details, (char *)detail);
    group->differs = true;
}

static Group *named(Group *group, const char *name, const char *long_name) {
    if (!group->unit.name) {
        group->unit.name = name;
        group->long_name = long_name;
    }
    return group;
}

static Group *group_of_benchmarks(CodeDiff *code) {
    Group *group = named(group_at(code, g_strdup(BENCHMARKS)), BENCHMARKS, BENCHMARKS);
    group->unit.is_benchmark = true;
    return group;
}

const CodeDependency *diff_whole_dependency(const CodeDiff *code, const Owner *owner) {
    const CodeDependency *dependency = owner_dependency(owner);
    return dependency && code->opened && g_strv_contains((const char *const *)code->opened, dependency->name)
               ? NULL
               : dependency;
}

// NULL if the owner's entries are not one unit.
static Group *group_of_owner(CodeDiff *code, const Owner *owner) {
    const CodeDependency *dependency = diff_whole_dependency(code, owner);
    if (!dependency)
        return owner->origin == CODE_GENERATED ? group_of_benchmarks(code) : NULL;
    Group *group = group_at(code, g_strconcat("dependency ", dependency->name, NULL));
    group->unit.dependency = dependency;
    return named(group, dependency->name, dependency->name);
}

static char *class_key(const char *name) {
    return g_strdup_printf("class %.*s", (int)name_outer_length(name), name);
}

static Group *group_of_outer(CodeDiff *code, const char *name) {
    Group *group = group_at(code, class_key(name));
    if (group->unit.name)
        return group;
    const char *file = diff_keep(code, g_strdup_printf("%.*s.class", (int)name_outer_length(name), name));
    return named(group, name_simple(file), file);
}

static char *class_name_of(const JarEntry *entry) {
    return g_strndup(entry->path, strlen(entry->path) - strlen(".class"));
}

Group *group_of_entry(CodeDiff *code, const JarEntry *entry) {
    if (g_str_equal(entry->path, JAR_BENCHMARK_LIST) || g_str_equal(entry->path, JAR_COMPILER_HINTS))
        return group_of_benchmarks(code);
    Group *group = group_of_owner(code, origins_owner(code->origins, entry));
    if (group)
        return group;
    if (jar_path_is_class(entry->path)) {
        g_autofree char *name = class_name_of(entry);
        return group_of_outer(code, name);
    }
    group = named(group_at(code, g_strconcat("resource ", entry->path, NULL)), entry->path, entry->path);
    group->unit.is_resource = true;
    return group;
}

static bool is_benchmark_code(const ClassFile *class) {
    bool found = annotations_have_jmh(class->annotations, "State");
    for (guint i = 0; i < class->methods->len && !found; i++) {
        const char *annotations = ((const Member *)class->methods->pdata[i])->annotations;
        found = annotations_have_jmh(annotations, "Benchmark") || annotations_mark_fixture(annotations);
    }
    return found || annotations_have_jmh(class->annotations, "Fork");
}

static Group *file_class(CodeDiff *code, const ClassFile *class) {
    Group *group = group_of_owner(code, diff_owner(code, class));
    if (group)
        return group;
    group = group_of_outer(code, class->name);
    // A class that Kotlin copies out of an inline function keeps that function's SourceFile.
    if (!strstr(class->name, "$$inlined$")) {
        g_autofree char *source = source_of_class(class), *expected = source_guess(class->name);
        Group *file = group_at(code, g_strconcat("source ", source, NULL));
        group = !file->unit.name || g_str_equal(source, expected) ? group_join(group, file) : group_join(file, group);
        if (!group->unit.place.file)
            group->unit.place = sources_place(code->sources, source, HEAD, 0);
    }
    return is_benchmark_code(class) ? group_join(group_of_benchmarks(code), group) : group;
}

Group *group_of_class(CodeDiff *code, const ClassFile *class) {
    Group *group = g_hash_table_lookup(code->filed, class);
    if (!group)
        g_hash_table_insert(code->filed, (ClassFile *)class, group = file_class(code, class));
    return group_root(group);
}

static void sort_unique(GPtrArray *strings) {
    g_ptr_array_sort(strings, text_order);
    guint kept = 0;
    for (guint i = 0; i < strings->len; i++)
        if (kept == 0 || !g_str_equal(strings->pdata[i], strings->pdata[kept - 1]))
            strings->pdata[kept++] = strings->pdata[i];
    g_ptr_array_set_size(strings, kept);
}

// The benchmarks' unit is named after its class, if only one differs.
static void name_benchmarks(CodeDiff *code, CodeUnit *unit) {
    const char *only = NULL;
    for (guint i = 0; i < unit->entries->len; i++) {
        const char *path = unit->entries->pdata[i];
        if (!jar_path_is_class(path) || strstr(path, "generated/"))
            continue;
        int length = MIN(name_outer_length(path), strlen(path) - strlen(".class"));
        const char *name = diff_keep(code, g_strdup_printf("%.*s.class", length, path));
        if (only && only != name)
            return;
        only = name;
    }
    unit->name = only ? name_simple(only) : unit->name;
}

static bool comes_before(const CodeMethod *method, const CodeMethod *other) {
    if ((method->change == CODE_MODIFIED) != (other->change == CODE_MODIFIED))
        return method->change == CODE_MODIFIED;
    return g_str_equal(method->place.file, other->place.file) && method->place.line < other->place.line;
}

static void note_part(const CodeDiff *code, CodeUnit *unit) {
    const JarEntry *entry = NULL;
    for (int side = HEAD; side >= BASE && !entry; side--)
        entry = classpath_find(code->builds[side].path, unit->entries->pdata[0], code->builds[side].release);
    unit->dependency = entry ? owner_dependency(origins_owner(code->origins, entry)) : NULL;
    unit->is_part = unit->dependency != NULL;
}

static void finish_unit(CodeDiff *code, Group *group) {
    CodeUnit *unit = &group->unit;
    sort_unique(unit->entries);
    if (code->opened && !unit->dependency && !unit->is_benchmark && unit->entries->len > 0)
        note_part(code, unit);
    unit->is_new = !group->is_on_base;
    if (unit->is_benchmark)
        name_benchmarks(code, unit);
    const CodeMethod *first = NULL;
    for (guint i = 0; i < unit->methods->len; i++) {
        CodeMethod *method = unit->methods->pdata[i];
        method->unit = unit;
        if (method->origin != CODE_GENERATED && (!first || comes_before(method, first)))
            first = method;
    }
    if (first)
        unit->place = first->place;
    else if (!unit->place.file)
        unit->place = sources_place(code->sources, unit->entries->pdata[0], HEAD, 0);
}

static int compare_units(const void *a, const void *b) {
    const Group *left = *(const Group *const *)a, *right = *(const Group *const *)b;
    int order = strcmp(left->unit.name, right->unit.name);
    return order ? order : strcmp(left->long_name, right->long_name);
}

void groups_finish(CodeDiff *code) {
    GHashTableIter groups;
    g_hash_table_iter_init(&groups, code->groups);
    for (Group *group; g_hash_table_iter_next(&groups, NULL, (void **)&group);) {
        if (!group->parent && group->differs) {
            finish_unit(code, group);
            g_ptr_array_add(code->units, group);
        }
    }
    g_ptr_array_sort(code->units, compare_units);
    const char *previous = "";
    for (guint i = 0; i < code->units->len; i++) {
        Group *group = code->units->pdata[i];
        const char *name = group->unit.name;
        const char *next = i + 1 < code->units->len ? ((const CodeUnit *)code->units->pdata[i + 1])->name : "";
        if (g_str_equal(name, previous) || g_str_equal(name, next))
            group->unit.name = group->long_name;
        group->unit.index = i;
        previous = name;
    }
}

static Group *find_group(const CodeDiff *code, char *key) {
    Group *group = g_hash_table_lookup(code->groups, key);
    g_free(key);
    return group;
}

const CodeUnit *code_unit_of(const CodeDiff *code, const char *name) {
    const JarEntry *entry = diff_find_class(code, name);
    if (!entry)
        return NULL;
    const Owner *owner = origins_owner(code->origins, entry);
    g_autofree char *class_name = class_name_of(entry), *source = source_guess(class_name);
    Group *group =
        find_group(code, diff_whole_dependency(code, owner) ? g_strconcat("dependency ", owner->dependency.name, NULL)
                         : owner->origin == CODE_GENERATED  ? g_strdup(BENCHMARKS)
                                                            : class_key(class_name));
    group = group ? group : find_group(code, g_strconcat("source ", source, NULL));
    return group && group_root(group)->differs ? &group_root(group)->unit : NULL;
}
