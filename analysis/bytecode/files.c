// A fork runs in the work tree, and may read any file of it. Only a source file whose classes are in the jars has been
// compared already.
#include "analysis/bytecode/diff.h"

#include <string.h>

// The package is some end of the folder's path.
static bool is_compiled(const Build *build, const char *path) {
    static const char *const LANGUAGES[] = {".java", ".kt", ".scala", ".groovy", NULL};
    const char *extension = strrchr(path, '.');
    if (!extension || !g_strv_contains(LANGUAGES, extension) || strstr(path, "/resources/"))
        return false;
    for (const char *at = path; at; at = strchr(at, '/')) {
        at += *at == '/';
        g_autofree char *name = g_strndup(at, extension - at), *facade = g_strconcat(name, "Kt", NULL);
        if (classpath_find_class(build->path, name, 0) || classpath_find_class(build->path, facade, 0))
            return true;
    }
    return false;
}

// A benchmark of a parser or a compiler may take the project's own sources for its input. The classes at hand are
// those of the benchmarks and their states, and the constants that name a folder stand in them as plain text.
static bool names_sources(const CodeDiff *code) {
    const GPtrArray *jars = code->builds[HEAD].path->jars;
    for (guint i = 0; i < jars->len; i++) {
        const Jar *jar = jars->pdata[i];
        for (guint at = 0; at < jar->entries->len; at++) {
            const JarEntry *entry = jar_entry(jar, at);
            bool own = !entry->is_absent && jar_path_is_class(entry->path) &&
                       origins_owner(code->origins, entry)->origin == CODE_PROJECT;
            g_autoptr(GBytes) content = own ? jar_content(entry, NULL) : NULL;
            size_t size = 0;
            const void *bytes = content ? g_bytes_get_data(content, &size) : NULL;
            if (bytes && (memmem(bytes, size, "src/", 4) || memmem(bytes, size, "\0\3src", 5) ||
                          memmem(bytes, size, "\0\5.java", 7)))
                return true;
        }
    }
    return false;
}

void files_compare(CodeDiff *code, const json_t *changes) {
    const json_t *files = json_object_get(changes, "files");
    bool reads_sources = json_array_size(files) > 0 && code->units->len == 0 && names_sources(code);
    for (size_t i = 0; i < json_array_size(files); i++) {
        const json_t *file = json_array_get(files, i);
        const char *path = json_get_text(file, "path"), *old_path = json_get_text(file, "old_path");
        if (!path)
            continue;
        bool compared = (json_has_text(file, "status", "deleted") || is_compiled(&code->builds[HEAD], path)) &&
                        (!old_path || is_compiled(&code->builds[BASE], old_path));
        if (!compared || reads_sources)
            g_ptr_array_add(code->files, (char *)diff_keep(code, g_strdup(path)));
    }
}
