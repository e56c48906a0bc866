// What the targets for class files and for jars both do with their input.
#pragma once

#include "analysis/bytecode/code.h"
#include "tests/fuzz/fuzz.h"

// Lists its methods, and compares it with the sound jar that FUZZ_BASE_JAR names.
static inline void fuzz_classes(const char *data, size_t size) {
    static ClassPath *base;
    if (!base) {
        g_autoptr(GMappedFile) file = g_mapped_file_new(g_getenv("FUZZ_BASE_JAR"), FALSE, NULL);
        g_autoptr(GBytes) jar = g_mapped_file_get_bytes(file);
        g_assert_true(classpath_add(base = classpath_new(), "base.jar", jar, NULL));
    }
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    g_autoptr(ClassPath) head = classpath_new();
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    if (!classpath_add(head, "head.jar", bytes, NULL))
        return;
    json_decref(classpath_methods(head, warnings));
    g_autoptr(CodeDiff) code = code_compare(base, head, NULL, 0);
    json_decref(code_to_json(code));
}
