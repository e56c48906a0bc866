#include "tests/fakes/jmh/stand_in.h"

#include <archive.h>
#include <archive_entry.h>

#define STORE "store.txt"

static void gather_stacks(GArray *stacks, const char *mark, const char *content, size_t size) {
    const char *end = content + size;
    for (const char *at = content; (at = memmem(at, end - at, mark, strlen(mark)));) {
        at += strlen(mark);
        size_t length = strcspn(at, " ");
        Stack stack = {g_strndup(at, length), g_ascii_strtod(at + length, NULL)};
        g_array_append_val(stacks, stack);
    }
}

// Costs marked "stored: " come from a file in the working folder, which the first fork there writes.
static void use_store(GArray *stacks, const GArray *stored) {
    GString *written = g_string_new(NULL);
    for (guint i = 0; i < stored->len; i++)
        g_string_append_printf(written, "cost: %s %g\n", g_array_index(stored, Stack, i).frames,
                               g_array_index(stored, Stack, i).cost);
    if (stored->len > 0 && !g_file_test(STORE, G_FILE_TEST_EXISTS))
        write_file(STORE, written->str);
    char *text = NULL;
    if (stored->len > 0 && g_file_get_contents(STORE, &text, NULL, NULL))
        gather_stacks(stacks, "cost: ", text, strlen(text));
}

static Jar read_one(const char *path) {
    Jar jar = {g_canonicalize_filename(path, NULL), NULL, g_array_new(false, false, sizeof(Stack)), g_ptr_array_new()};
    GArray *stored = g_array_new(false, false, sizeof(Stack));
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
        gather_stacks(jar.stacks, "cost: ", content, size);
        gather_stacks(stored, "stored: ", content, size);
        if (g_str_equal(name, "META-INF/stand-in.json"))
            jar.benchmarks = json_loads(content, 0, NULL);
        if (g_str_has_suffix(name, ".class"))
            g_ptr_array_add(jar.classes, g_strdelimit(g_strndup(name, strlen(name) - strlen(".class")), "/", '.'));
    }
    use_store(jar.stacks, stored);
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
