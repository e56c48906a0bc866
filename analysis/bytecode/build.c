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

static Inherits inherits_from(const Build *build, const char *name, const ClassFile *ancestor, int *budget) {
    if (g_str_equal(name, ancestor->name))
        return INHERITS_YES;
    if (ancestor->access & ACC_FINAL || (*budget)-- <= 0)
        return INHERITS_NO;
    const ClassFile *class = build_class(build, name);
    if (!class)
        return classpath_find_class(build->path, name, build->release) ? INHERITS_PERHAPS : INHERITS_NO;
    Inherits best = INHERITS_NO;
    for (guint i = 0; i < class->supertypes->len; i++) {
        Inherits through = inherits_from(build, class->supertypes->pdata[i], ancestor, budget);
        best = MAX(best, through);
    }
    return best;
}

Inherits build_inherits(const Build *build, const char *name, const ClassFile *ancestor) {
    return inherits_from(build, name, ancestor, &(int){SUPERTYPES_MAX});
}

bool member_is_numbered(const Member *member) {
    return member->is_method && (member->access & ACC_SYNTHETIC || strstr(member->name, "lambda")) &&
           name_has_number(member->name);
}
