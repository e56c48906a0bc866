// The comparison from start to end. A class with the same checksum and size on both sides is not parsed here.
#include "analysis/bytecode/class_reader.h"
#include "analysis/bytecode/code.h"
#include "analysis/bytecode/diff.h"
#include "analysis/bytecode/fingerprint.h"
#include "analysis/bytecode/names.h"
#include "analysis/text/text.h"

#include <string.h>

const char *diff_keep(CodeDiff *code, char *text) {
    const char *kept = g_string_chunk_insert_const(code->strings, text);
    g_free(text);
    return kept;
}

static const JarEntry *find_entry(const CodeDiff *code, int side, const char *path) {
    return classpath_find(code->builds[side].path, path, code->builds[side].release);
}

const Owner *diff_owner(const CodeDiff *code, const ClassFile *class) {
    const JarEntry *entry = find_entry(code, HEAD, class->entry);
    return origins_owner(code->origins, entry ? entry : find_entry(code, BASE, class->entry));
}

static bool may_differ(const CodeDiff *code, const char *path) {
    const JarEntry *base = find_entry(code, BASE, path), *head = find_entry(code, HEAD, path);
    if (!base || !head)
        return base != head;
    return base->zip.crc != head->zip.crc || base->zip.size != head->zip.size || g_str_has_prefix(path, JAR_SERVICES);
}

static GPtrArray *differing_paths(const CodeDiff *code) {
    GPtrArray *paths = g_ptr_array_new();
    for (int side = BASE; side < SIDES; side++) {
        GHashTableIter entries;
        g_hash_table_iter_init(&entries, code->builds[side].path->entries);
        for (char *path; g_hash_table_iter_next(&entries, (void **)&path, NULL);)
            if ((side == BASE || !g_hash_table_contains(code->builds[BASE].path->entries, path)) &&
                may_differ(code, path))
                g_ptr_array_add(paths, path);
    }
    g_ptr_array_sort(paths, text_order);
    return paths;
}

// Whether the other side has the jar that this entry is nested in, but could not open it.
static bool is_hidden_from(const CodeDiff *code, int side, const JarEntry *entry) {
    const JarEntry *outer = entry->jar->outer ? find_entry(code, side, entry->jar->outer->path) : NULL;
    return outer && !outer->digest;
}

static bool may_be_unread(const CodeDiff *code, int side, const JarEntry *other) {
    return code->builds[side].path->gaps->len > 0 || is_hidden_from(code, side, other);
}

static void load_class(CodeDiff *code, const char *path) {
    const JarEntry *base = find_entry(code, BASE, path), *head = find_entry(code, HEAD, path);
    // With a jar unread on one side, what only the other has may well be in it.
    if ((!base && may_be_unread(code, BASE, head)) || (!head && may_be_unread(code, HEAD, base)))
        return;
    g_autoptr(ClassFile) old = base ? classfile_load(base, code->warnings) : NULL;
    g_autoptr(ClassFile) new = head ? classfile_load(head, code->warnings) : NULL;
    if ((base && !old) || (head && !new)) {
        Group *group = group_of_entry(code, head ? head : base);
        group_add_entry(group, path, base != NULL);
        group_add_detail(group, diff_keep(code, g_strdup_printf("`%s` differs, and could not be read", path)));
        return;
    }
    if (old)
        build_add(&code->builds[BASE], g_steal_pointer(&old));
    if (new)
        build_add(&code->builds[HEAD], g_steal_pointer(&new));
}

static void load_classes(CodeDiff *code, const GPtrArray *paths) {
    for (guint i = 0; i < paths->len; i++)
        if (jar_path_is_class(paths->pdata[i]))
            load_class(code, paths->pdata[i]);
    for (int side = BASE; side < SIDES; side++) {
        const GPtrArray *gaps = code->builds[side].path->gaps;
        for (guint i = 0; i < gaps->len; i++)
            g_ptr_array_add(code->warnings, g_strdup_printf("%s's %s was not read, so its classes are not compared.",
                                                            side == BASE ? "Base" : "Head", (char *)gaps->pdata[i]));
    }
}

static void add_change(CodeDiff *code, CodeChange kind, const Member *base, const Member *head) {
    Change *change = change_new(code, kind, base, head);
    g_ptr_array_add(code->methods, change);
    Group *group = group_of_class(code, (head ? head : base)->class);
    g_ptr_array_add(group->unit.methods, change);
    group->differs = true;
    if (base && head && base->class->twin != head->class) {
        g_autofree char *old_name = name_of_member(base->class->name, base->name);
        group_add_detail(group_of_class(code, base->class),
                         diff_keep(code, g_strdup_printf("`%s` moved to `%s`", old_name, change->method.name)));
    }
}

static bool same_without_numbers(const char *a, const char *b) {
    g_autofree char *left = name_without_numbers(a), *right = name_without_numbers(b);
    return g_str_equal(left, right);
}

static bool same_code(const Member *base, Naming on_base, const Member *head, Naming on_head) {
    return fingerprint_method(base, on_base) == fingerprint_method(head, on_head);
}

static bool same_frame(const Member *method, const char *name) {
    return member_is_numbered(method) ? same_without_numbers(method->name, name) : g_str_equal(method->name, name);
}

// A frame does not say which overload or which lambda it is, so a name that head still has is not a renamed one.
static bool keeps_name(const Member *base) {
    const GPtrArray *methods = base->class->methods;
    for (guint i = 0; i < methods->len; i++) {
        const Member *other = methods->pdata[i];
        if (other->twin && same_frame(base, other->name) && same_frame(base, other->twin->name) &&
            g_str_equal(other->twin->class->name, base->class->name))
            return true;
    }
    return false;
}

static void note_name(CodeDiff *code, const Member *base, const Member *head) {
    if (g_str_equal(base->name, head->name) && g_str_equal(base->class->name, head->class->name))
        return;
    g_autofree char *old_stem = name_without_numbers(base->name), *new_stem = name_without_numbers(head->name);
    const char *pairs[][SIDES] = {{base->name, head->name}, {old_stem, new_stem}};
    for (int i = 0; i < member_is_numbered(base) + !keeps_name(base); i++) {
        const char *old = diff_keep(code, name_of_member(base->class->name, pairs[i][BASE]));
        const char *new = diff_keep(code, name_of_member(head->class->name, pairs[i][HEAD]));
        if (!g_str_equal(old, new))
            g_hash_table_insert(code->renamed, (char *)old, (char *)new);
    }
}

static void compare_twins(CodeDiff *code, const Member *base, const Member *head) {
    Naming on_base = {.build = &code->builds[BASE]}, on_head = {.build = &code->builds[HEAD]};
    bool moved = !same_without_numbers(base->class->name, head->class->name);
    bool same = same_code(base, on_base, head, on_head);
    on_base.self = base->class->name;
    on_head.self = head->class->name;
    note_name(code, base, head);
    if (!same && !(moved && same_code(base, on_base, head, on_head)))
        add_change(code, CODE_MODIFIED, base, head);
    else if (moved || base->class->twin != head->class)
        add_change(code, CODE_MOVED, base, head);
    else if (!same_frame(base, head->name))
        add_change(code, CODE_RENAMED, base, head);
    else if (!same_code(base, (Naming){.loose = true}, head, (Naming){.loose = true}))
        group_of_class(code, head->class)->differs = true; // it follows a rename, so it links to one side only
}

static void compare_methods(CodeDiff *code, int side, const ClassFile *class) {
    for (guint i = 0; i < class->methods->len; i++) {
        const Member *method = class->methods->pdata[i];
        if (!method->twin && side == BASE)
            add_change(code, CODE_REMOVED, method, NULL);
        else if (!method->twin)
            add_change(code, CODE_ADDED, NULL, method);
        else if (side == HEAD)
            compare_twins(code, method->twin, method);
    }
}

static void compare_details(CodeDiff *code, int side, const ClassFile *class) {
    group_add_entry(group_of_class(code, class), class->entry, side == BASE);
    if (side == HEAD && class->twin)
        group_join(group_of_class(code, class), group_of_class(code, class->twin));
    if (side == HEAD || !class->twin)
        details_compare(code, side == HEAD ? class->twin : class, side == HEAD ? class : NULL);
}

static void for_each_class(CodeDiff *code, void (*visit)(CodeDiff *, int, const ClassFile *)) {
    for (int side = HEAD; side >= BASE; side--)
        for (guint i = 0; i < code->builds[side].classes->len; i++)
            visit(code, side, code->builds[side].classes->pdata[i]);
}

// A class that was only recompiled belongs to the edited one's unit. One with edits of its own just goes along.
static void follow_inlined(CodeDiff *code, const ClassFile *origin, const ClassFile *user) {
    Group *from = group_of_class(code, origin), *into = group_of_class(code, user);
    g_autofree char *source = source_of_class(user);
    if (into->unit.is_benchmark || into->unit.dependency || sources_path(code->sources, source))
        group_need(from, into);
    else
        group_join(from, into);
}

static void group_inlined(CodeDiff *code) {
    for (guint i = 0; i < code->methods->len; i++) {
        const Change *change = code->methods->pdata[i];
        if (change->inlined)
            follow_inlined(code, change->inlined, change->members[HEAD]->class);
    }
    for (guint i = 0; i < code->constants->len && sources_known(code->sources); i++) {
        const ClassFile *class = ((const Member *)code->constants->pdata[i])->class;
        if (i > 0 && ((const Member *)code->constants->pdata[i - 1])->class == class)
            continue;
        g_autofree char *source = source_of_class(class);
        const Member *derived_from = sources_path(code->sources, source) ? NULL : constants_mentioned(code, class);
        if (derived_from)
            follow_inlined(code, derived_from->class, class);
    }
}

// A class in a nested jar can be restored only with all of that jar.
static void group_nested(CodeDiff *code, int side, const ClassFile *class) {
    const JarEntry *outer = find_entry(code, side, class->entry)->jar->outer;
    if (outer)
        group_join(group_of_class(code, class), group_of_entry(code, outer));
}

static int compare_changes(const void *a, const void *b) {
    const CodeMethod *left = *(const CodeMethod *const *)a, *right = *(const CodeMethod *const *)b;
    int order = strcmp(left->name, right->name);
    return order ? order : strcmp(left->descriptor, right->descriptor);
}

static void index_frame(CodeDiff *code, const Member *member, Change *change) {
    g_autofree char *stem = name_without_numbers(member->name);
    const char *frame = diff_keep(code, name_of_member(member->class->name, stem));
    if (!g_hash_table_contains(code->frames, frame))
        g_hash_table_insert(code->frames, (char *)frame, g_ptr_array_new());
    GPtrArray *methods = g_hash_table_lookup(code->frames, frame);
    if (methods->len == 0 || methods->pdata[methods->len - 1] != change)
        g_ptr_array_add(methods, change);
}

static void index_frames(CodeDiff *code) {
    g_ptr_array_sort(code->methods, compare_changes);
    for (CodeChange kind = CODE_MODIFIED; kind <= CODE_MOVED; kind++) {
        for (guint i = 0; i < code->methods->len; i++) {
            Change *change = code->methods->pdata[i];
            for (int side = BASE; side < SIDES && change->method.change == kind; side++)
                if (change->members[side])
                    index_frame(code, change->members[side], change);
        }
    }
}

static CodeDiff *diff_new(const ClassPath *base, const ClassPath *head, const json_t *changes, unsigned release) {
    CodeDiff *code = g_new(CodeDiff, 1);
    *code = (CodeDiff){
        .changes = json_incref((json_t *)changes),
        .sources = sources_new(changes),
        .strings = g_string_chunk_new(4096),
        .groups = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)group_free),
        .frames = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref),
        .renamed = g_hash_table_new(g_str_hash, g_str_equal),
        .details = g_hash_table_new(NULL, NULL),
        .filed = g_hash_table_new(NULL, NULL),
        .constants = g_ptr_array_new(),
        .first_constants = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .methods = g_ptr_array_new_with_free_func((GDestroyNotify)change_free),
        .units = g_ptr_array_new(),
        .resources = g_ptr_array_new(),
        .files = g_ptr_array_new(),
        .dependencies = g_ptr_array_new(),
        .warnings = g_ptr_array_new_with_free_func(g_free),
    };
    build_init(&code->builds[BASE], base, release, true);
    build_init(&code->builds[HEAD], head, release, false);
    code->origins = origins_new(code->builds, json_object_get(changes, "source_dirs"));
    return code;
}

static CodeDiff *compare(CodeDiff *code) {
    g_autoptr(GPtrArray) paths = differing_paths(code);
    load_classes(code, paths);
    builds_match(code->builds);
    for_each_class(code, compare_details);
    for_each_class(code, compare_methods);
    resources_compare(code, paths);
    for_each_class(code, group_nested);
    group_inlined(code);
    index_frames(code);
    groups_finish(code);
    links_find(code);
    files_compare(code, code->changes);
    origins_list_upgrades(code->origins, code->dependencies);
    return code;
}

CodeDiff *code_compare(const ClassPath *base, const ClassPath *head, const json_t *changes, unsigned release) {
    return compare(diff_new(base, head, changes, release));
}

CodeDiff *code_open_dependencies(const CodeDiff *code, const char *const *names) {
    CodeDiff *finer =
        diff_new(code->builds[BASE].path, code->builds[HEAD].path, code->changes, code->builds[HEAD].release);
    finer->opened = g_strdupv((GStrv)names);
    return compare(finer);
}

void code_free(CodeDiff *code) {
    if (!code)
        return;
    GHashTable *tables[] = {code->groups,  code->filed,   code->frames,
                            code->renamed, code->details, code->first_constants};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        g_hash_table_unref(tables[i]);
    GPtrArray *lists[] = {code->constants, code->methods,      code->units,   code->resources,
                          code->files,     code->dependencies, code->warnings};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_unref(lists[i]);
    json_decref(code->changes);
    g_strfreev(code->opened);
    origins_free(code->origins);
    sources_free(code->sources);
    build_clear(&code->builds[BASE]);
    build_clear(&code->builds[HEAD]);
    g_string_chunk_free(code->strings);
    g_free(code);
}
