#include "analysis/model/source_diff.h"

#include <string.h>

static void hunk_clear(void *data) {
    Hunk *hunk = data;
    g_free(hunk->path);
    g_free(hunk->dependency);
    g_free(hunk->commit);
}

GArray *hunks_new(void) {
    GArray *hunks = g_array_new(FALSE, FALSE, sizeof(Hunk));
    g_array_set_clear_func(hunks, hunk_clear);
    return hunks;
}

void hunks_add(GArray *hunks, const Hunk *hunk) {
    Hunk copy = {g_strdup(hunk->path),
                 g_strdup(hunk->dependency),
                 {hunk->lines[ARM_BASE], hunk->lines[ARM_HEAD]},
                 g_strdup(hunk->commit)};
    g_array_append_val(hunks, copy);
}

bool hunk_equal(const Hunk *a, const Hunk *b) {
    return memcmp(a->lines, b->lines, sizeof a->lines) == 0 && g_str_equal(a->path, b->path) &&
           g_strcmp0(a->dependency, b->dependency) == 0;
}

bool hunk_lies_at(const Hunk *hunk, const CodePlace *place) {
    Lines lines = hunk->lines[ARM_HEAD];
    return g_strcmp0(place->file, hunk->path) == 0 && place->line >= lines.first &&
           place->line - lines.first < MAX(lines.count, 1);
}

SourceFile *source_file_new(const char *path, const char *dependency, GBytes *base, GBytes *head) {
    SourceFile *file = g_new(SourceFile, 1);
    *file = (SourceFile){g_strdup(path), g_strdup(dependency), {base, head}, hunks_new(), NULL};
    return file;
}

void source_file_free(SourceFile *file) {
    g_free(file->path);
    g_free(file->old_path);
    g_free(file->dependency);
    g_bytes_unref(file->text[ARM_BASE]);
    g_bytes_unref(file->text[ARM_HEAD]);
    g_array_unref(file->hunks);
    g_free(file);
}

// The offset of each line, and then that of the end.
static GArray *line_offsets(const char *text, size_t size) {
    GArray *offsets = g_array_new(FALSE, FALSE, sizeof(size_t));
    for (size_t at = 0; at < size;) {
        g_array_append_val(offsets, at);
        const char *end = memchr(text + at, '\n', size - at);
        at = end ? (size_t)(end - text) + 1 : size;
    }
    return g_array_append_val(offsets, size);
}

typedef struct {
    const char *bytes;
    GArray *offsets;
} Text;

static Text text_of(GBytes *content) {
    size_t size = 0;
    const char *bytes = content ? g_bytes_get_data(content, &size) : NULL;
    bytes = bytes ? bytes : "";
    return (Text){bytes, line_offsets(bytes, size)};
}

// From line `first` up to line `end`.
static void copy_lines(GString *out, Text text, unsigned first, unsigned end) {
    size_t from = g_array_index(text.offsets, size_t, MIN(first, text.offsets->len) - 1);
    size_t to = g_array_index(text.offsets, size_t, MIN(end, text.offsets->len) - 1);
    g_string_append_len(out, text.bytes + from, (gssize)(to - from));
}

GBytes *source_undo(const SourceFile *file, const bool *undone) {
    if (!file->text[ARM_BASE] || !file->text[ARM_HEAD]) { // the file is its one hunk
        GBytes *text = file->text[file->hunks->len > 0 && undone[0] ? ARM_BASE : ARM_HEAD];
        return text ? g_bytes_ref(text) : NULL;
    }
    Text base = text_of(file->text[ARM_BASE]), head = text_of(file->text[ARM_HEAD]);
    GString *out = g_string_new(NULL);
    unsigned next = 1;
    for (guint i = 0; i < file->hunks->len; i++) {
        if (!undone[i])
            continue;
        Lines old = source_hunk(file, i)->lines[ARM_BASE], new = source_hunk(file, i)->lines[ARM_HEAD];
        copy_lines(out, head, next, new.first);
        copy_lines(out, base, old.first, old.first + old.count);
        next = new.first + new.count;
    }
    copy_lines(out, head, next, G_MAXUINT);
    g_array_unref(base.offsets);
    g_array_unref(head.offsets);
    return g_string_free_to_bytes(out);
}

Lines source_lines_after_undo(const SourceFile *file, const bool *undone, guint index) {
    const Lines *own = source_hunk(file, index)->lines;
    unsigned first = own[ARM_HEAD].first;
    for (guint i = 0; i < index; i++)
        if (undone[i])
            first = first + source_hunk(file, i)->lines[ARM_BASE].count - source_hunk(file, i)->lines[ARM_HEAD].count;
    return (Lines){first, own[undone[index] ? ARM_BASE : ARM_HEAD].count};
}

char *source_lines(GBytes *content, Lines lines) {
    Text text = text_of(content);
    GString *out = g_string_new(NULL);
    copy_lines(out, text, lines.first, lines.first + lines.count);
    g_array_unref(text.offsets);
    return g_string_free(out, FALSE);
}

bool path_is_source(const char *path) {
    return g_str_has_suffix(path, ".java") || g_str_has_suffix(path, ".kt") || g_str_has_suffix(path, ".scala") ||
           g_str_has_suffix(path, ".groovy");
}
