#include "analysis/bytecode/sources.h"

#include "analysis/bytecode/names.h"
#include "analysis/text/text.h"

#include <stdlib.h>
#include <string.h>

struct Sources {
    json_t *files;       // NULL if there is no diff
    GHashTable *by_name; // a file's name without its folder, to a GPtrArray of the objects in `files`
    GStringChunk *strings;
};

char *source_guess(const char *class_name) {
    int length = name_outer_length(class_name);
    if (length > 2 && strncmp(class_name + length - 2, "Kt", 2) == 0)
        return g_strdup_printf("%.*s.kt", length - 2, class_name);
    return g_strdup_printf("%.*s.java", length, class_name);
}

char *source_of_class(const ClassFile *class) {
    if (!class->source)
        return source_guess(class->name);
    int folder = name_simple(class->name) - class->name;
    return g_strdup_printf("%.*s%s", folder, class->name, name_simple(class->source));
}

static guint64 number_after(char **at, char mark, guint64 otherwise) {
    return **at == mark ? strtoul(*at + 1, at, 10) : otherwise;
}

// Reads `input#file,count:output,step` (JSR 45). Returns the input line that gives `line`, or 0.
static unsigned map_line(char *row, unsigned line, guint64 *file) {
    guint64 input = strtoul(row, &row, 10);
    *file = number_after(&row, '#', *file);
    guint64 count = number_after(&row, ',', 1), output = number_after(&row, ':', 0), step = number_after(&row, ',', 1);
    return step > 0 && line >= output && (line - output) / step < count ? input + (line - output) / step : 0;
}

// Sets `class_name`, borrowed from `map`, unless the line is the class's own.
static unsigned map_in_stratum(char *map, const char *stratum, unsigned line, const char **class_name) {
    g_autoptr(GHashTable) classes = g_hash_table_new(NULL, NULL);
    bool inside = false;
    char section = 0;
    guint64 file = 1;
    for (LineReader in = line_reader(map); line_next(&in);) {
        if (*in.line == '*') {
            section = in.line[1];
            inside = section == 'S' ? g_str_equal(in.line, stratum) : inside;
        } else if (inside && section == 'F' && *in.line == '+') {
            gsize id = strtoul(in.line + 1, NULL, 10);
            if (line_next(&in) && id > 1)
                g_hash_table_insert(classes, GSIZE_TO_POINTER(id), in.line);
        } else if (inside && section == 'L') {
            unsigned mapped = map_line(in.line, line, &file);
            *class_name = g_hash_table_lookup(classes, GSIZE_TO_POINTER(file));
            if (mapped)
                return mapped;
        }
    }
    *class_name = NULL;
    return 0;
}

SourceLine source_line(const ClassFile *class, unsigned line) {
    g_autofree char *map = g_strdup(class->source_map), *again = g_strdup(map);
    const char *from = NULL, *caller = NULL;
    unsigned mapped = map ? map_in_stratum(map, "*S Kotlin", line, &from) : 0;
    if (!from)
        return (SourceLine){.line = mapped ? mapped : line};
    return (SourceLine){map_in_stratum(again, "*S KotlinDebug", line, &caller), g_strdup(from), mapped};
}

static void index_file(Sources *sources, const char *path, json_t *file) {
    if (!path)
        return;
    const char *name = name_simple(path);
    if (!g_hash_table_contains(sources->by_name, name))
        g_hash_table_insert(sources->by_name, (char *)name, g_ptr_array_new());
    GPtrArray *files = g_hash_table_lookup(sources->by_name, name);
    if (files->len == 0 || files->pdata[files->len - 1] != file)
        g_ptr_array_add(files, file);
}

Sources *sources_new(const json_t *changes) {
    Sources *sources = g_new(Sources, 1);
    sources->files = json_deep_copy(json_object_get(changes, "files"));
    sources->by_name = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    sources->strings = g_string_chunk_new(1024);
    for (size_t i = 0; i < json_array_size(sources->files); i++) {
        json_t *file = json_array_get(sources->files, i);
        if (json_get_text(file, "path")) {
            index_file(sources, json_get_text(file, "path"), file);
            index_file(sources, json_get_text(file, "old_path"), file);
        }
    }
    return sources;
}

void sources_free(Sources *sources) {
    g_hash_table_unref(sources->by_name);
    g_string_chunk_free(sources->strings);
    json_decref(sources->files);
    g_free(sources);
}

bool sources_known(const Sources *sources) {
    return sources->files != NULL;
}

static bool path_ends_with(const char *path, const char *source) {
    if (!path || !g_str_has_suffix(path, source))
        return false;
    size_t start = strlen(path) - strlen(source);
    return start == 0 || path[start - 1] == '/';
}

static const json_t *hunk_at(const json_t *file, int side, gint64 line) {
    const json_t *hunks = json_object_get(file, "hunks");
    for (size_t i = 0; i < json_array_size(hunks); i++) {
        const json_t *hunk = json_array_get(hunks, i);
        gint64 start = json_get_integer(hunk, side == BASE ? "old_start" : "new_start");
        gint64 lines = json_get_integer(hunk, side == BASE ? "old_lines" : "new_lines");
        if (line == 0 || (start >= 0 && line >= start && line - start < lines))
            return hunk;
    }
    return NULL;
}

static bool is_file_of(const json_t *file, const char *source) {
    return path_ends_with(json_get_text(file, "path"), source) ||
           path_ends_with(json_get_text(file, "old_path"), source);
}

// Of several modules' files with this package and name, prefers one that is edited at the line.
static const json_t *find_file(const Sources *sources, const char *source, int side, unsigned line) {
    const GPtrArray *files = g_hash_table_lookup(sources->by_name, name_simple(source));
    const json_t *found = NULL;
    for (guint i = 0; files && i < files->len; i++) {
        const json_t *file = files->pdata[i];
        if (is_file_of(file, source) && (!found || (!hunk_at(found, side, line) && hunk_at(file, side, line))))
            found = file;
    }
    // These languages let a file's folder differ from its package.
    bool is_free = g_str_has_suffix(source, ".kt") || g_str_has_suffix(source, ".scala");
    return !found && is_free && files && files->len == 1 ? files->pdata[0] : found;
}

const char *sources_path(const Sources *sources, const char *source) {
    return json_get_text(find_file(sources, source, HEAD, 0), "path");
}

void sources_add_twins(const Sources *sources, const char *source, GHashTable *twins) {
    const GPtrArray *files = g_hash_table_lookup(sources->by_name, name_simple(source));
    const char *taken = sources_path(sources, source);
    for (guint i = 0; files && i < files->len; i++) {
        const char *path = json_get_text(files->pdata[i], "path");
        if (is_file_of(files->pdata[i], source) && !g_str_equal(path, taken))
            g_hash_table_insert(twins, (char *)path, (char *)taken);
    }
}

static unsigned first_edit_in(const json_t *hunk, unsigned first, unsigned last, const char *word) {
    g_autofree char *text = g_strdup(json_get_text(hunk, "text"));
    guint64 line = json_get_integer(hunk, "new_start");
    for (LineReader in = line_reader(text); text && line_next(&in);) {
        bool fits = word ? *in.line == '+' && strstr(in.line, word) : *in.line == '+' || *in.line == '-';
        if (fits && line >= first && line <= last)
            return line;
        line += *in.line == '+' || *in.line == ' ';
    }
    return 0;
}

unsigned sources_first_edit(const Sources *sources, const char *source, unsigned first, unsigned last,
                            const char *word) {
    const json_t *hunks = json_object_get(find_file(sources, source, HEAD, first), "hunks");
    unsigned line = 0;
    for (size_t i = 0; i < json_array_size(hunks) && line == 0; i++)
        line = first_edit_in(json_array_get(hunks, i), first, last, word);
    return line;
}

CodePlace sources_place(Sources *sources, const char *source, int side, unsigned line) {
    const json_t *file = find_file(sources, source, side, line), *hunk = hunk_at(file, side, line);
    return (CodePlace){
        .file = file ? json_get_text(file, "path") : g_string_chunk_insert_const(sources->strings, source),
        .line = line || side == BASE ? line : first_edit_in(hunk, 1, G_MAXUINT, NULL),
        .hunk = json_get_text(hunk, "text"),
        .commit = json_get_text(hunk, "commit"),
    };
}
