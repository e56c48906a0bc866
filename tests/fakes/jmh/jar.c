#include "tests/fakes/jmh/stand_in.h"

#include <archive.h>
#include <archive_entry.h>

static const char MARK[] = "cost: ";

static void gather_stacks(GArray *stacks, const char *content, size_t size) {
    const char *end = content + size;
    for (const char *at = content; (at = memmem(at, end - at, MARK, strlen(MARK)));) {
        at += strlen(MARK);
        size_t length = strcspn(at, " ");
        Stack stack = {g_strndup(at, length), g_ascii_strtod(at + length, NULL)};
        g_array_append_val(stacks, stack);
    }
}

static Jar read_one(const char *path) {
    Jar jar = {g_canonicalize_filename(path, NULL), NULL, g_array_new(false, false, sizeof(Stack)), g_ptr_array_new()};
    struct archive *zip = archive_read_new();
    archive_read_support_format_zip_seekable(zip);
    if (archive_read_open_filename(zip, path, 1 << 16) != ARCHIVE_OK)
        return jar;
    for (struct archive_entry *entry = NULL; archive_read_next_header(zip, &entry) == ARCHIVE_OK;) {
        const char *name = archive_entry_pathname(entry);
        size_t size = archive_entry_size(entry);
        char *content = g_malloc0(size + 1);
        if (archive_read_data(zip, content, size) != (la_ssize_t)size)
            die("Error: Invalid or corrupt jarfile %s", path);
        gather_stacks(jar.stacks, content, size);
        if (g_str_equal(name, "META-INF/stand-in.json"))
            jar.benchmarks = json_loads(content, 0, NULL);
        if (g_str_has_suffix(name, ".class"))
            g_ptr_array_add(jar.classes, g_strdelimit(g_strndup(name, strlen(name) - strlen(".class")), "/", '.'));
    }
    return jar;
}

Jar jar_read(const char *class_path) {
    for (char **path = g_strsplit(class_path, ":", -1); *path; path++) {
        Jar jar = read_one(*path);
        if (jar.benchmarks)
            return jar;
    }
    die("Error: Unable to access jarfile %s", class_path);
}
