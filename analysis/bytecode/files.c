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

// A benchmark of a parser or a compiler may take the project's own sources for its input.
static bool names_sources(const CodeDiff *code, const json_t *changes) {
    const json_t *readers = json_object_get(changes, "source_readers");
    for (size_t i = 0; i < json_array_size(readers); i++) {
        const char *path = json_string_value(json_array_get(readers, i));
        if (path && is_compiled(&code->builds[HEAD], path))
            return true;
    }
    return false;
}

void files_compare(CodeDiff *code, const json_t *changes) {
    const json_t *files = json_object_get(changes, "files");
    bool reads_sources = code->units->len == 0 && names_sources(code, changes);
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
