#include "analysis/bytecode/build.h"

#include "analysis/bytecode/names.h"

#include <string.h>

// Ends the walk through a hierarchy that is damaged into a circle.
enum { SUPERTYPES_MAX = 256 };

void build_init(Build *build, const ClassPath *path, unsigned release, bool is_base) {
    *build = (Build){
        .path = classpath_ref(path),
        .release = release,
        .is_base = is_base,
        .classes = g_ptr_array_new_with_free_func((GDestroyNotify)classfile_free),
        .by_name = g_hash_table_new(g_str_hash, g_str_equal),
        .renamed = g_hash_table_new(g_str_hash, g_str_equal),
    };
}

void build_clear(Build *build) {
    g_hash_table_unref(build->renamed);
    g_hash_table_unref(build->by_name);
    g_ptr_array_unref(build->classes);
    classpath_free(build->path);
}

void build_add(Build *build, ClassFile *class) {
    g_ptr_array_add(build->classes, class);
    g_hash_table_insert(build->by_name, (char *)class->name, class);
}

static Member *resolve_from(const Build *build, const char *name, const Constant *reference, int *budget) {
    const ClassFile *class = (*budget)-- > 0 ? build_class(build, name) : NULL;
    Member *member = class ? classfile_member(class, reference->name, reference->descriptor) : NULL;
    for (guint i = 0; class && !member && *reference->name != '<' && i < class->supertypes->len; i++)
        member = resolve_from(build, class->supertypes->pdata[i], reference, budget);
    return member;
}

Member *build_resolve(const Build *build, const Constant *reference) {
    return resolve_from(build, reference->text, reference, &(int){SUPERTYPES_MAX});
}

bool build_ancestors(const Build *build, const char *name, GPtrArray *names) {
    bool open = false;
    g_ptr_array_add(names, (char *)name);
    for (guint i = 0; i < MIN(names->len, SUPERTYPES_MAX); i++) {
        const ClassFile *class = build_class(build, names->pdata[i]);
        if (class)
            g_ptr_array_extend(names, class->supertypes, NULL, NULL);
        else
            open |= classpath_find_class(build->path, names->pdata[i], build->release) != NULL;
    }
    return open;
}

bool member_is_numbered(const Member *member) {
    return member->is_method && (member->access & ACC_SYNTHETIC || strstr(member->name, "lambda")) &&
           name_has_number(member->name);
}
