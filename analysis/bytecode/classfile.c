#include "analysis/bytecode/classfile.h"

static const Constant NO_CONSTANT = {.text = "", .name = "", .descriptor = ""};

const Constant *classfile_constant(const ClassFile *class, guint64 index) {
    return index < class->pool_size ? &class->pool[index] : &NO_CONSTANT;
}

Cursor classfile_attribute(const ClassFile *class, Cursor *in, const char **name) {
    *name = classfile_constant(class, cursor_big(in, 2))->text;
    return cursor_take(in, cursor_big(in, 4));
}

guint member_hash(const void *member) {
    return g_str_hash(((const Member *)member)->name) * 31 + g_str_hash(((const Member *)member)->descriptor);
}

gboolean member_equal(const void *a, const void *b) {
    const Member *left = a, *right = b;
    return g_str_equal(left->name, right->name) && g_str_equal(left->descriptor, right->descriptor);
}

void classfile_free(ClassFile *class) {
    g_hash_table_unref(class->members);
    g_ptr_array_unref(class->supertypes);
    g_ptr_array_unref(class->permitted);
    g_ptr_array_unref(class->fields);
    g_ptr_array_unref(class->methods);
    g_array_unref(class->bootstraps);
    g_string_chunk_free(class->strings);
    g_bytes_unref(class->bytes);
    g_free(class->pool);
    g_free(class);
}

Member *classfile_member(const ClassFile *class, const char *name, const char *descriptor) {
    return g_hash_table_lookup(class->members, &(Member){.name = name, .descriptor = descriptor});
}
