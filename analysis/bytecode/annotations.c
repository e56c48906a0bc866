// Annotations and constants as text, which serves both to compare them and to show them.
#include "analysis/bytecode/classfile.h"
#include "analysis/bytecode/names.h"
#include "analysis/text/text.h"

#include <string.h>

enum { NESTING_MAX = 32 };

static const char *const DEBUG_DATA[] = {
    "@kotlin/Metadata(",
    "@kotlin/coroutines/jvm/internal/DebugMetadata(",
    "@scala/reflect/ScalaSignature(",
    "@scala/reflect/ScalaLongSignature(",
};

typedef struct {
    const ClassFile *class;
    Cursor in;
    GString *out;
    size_t room;
} Reader;

char *constant_describe(const Constant *constant) {
    union {
        guint32 bits;
        float value;
    } narrow = {.bits = constant->bits};
    union {
        guint64 bits;
        double value;
    } wide = {.bits = constant->bits};
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    switch (constant->tag) {
    case POOL_INTEGER:
    case POOL_LONG:
        return g_strdup_printf("%" G_GINT64_FORMAT, (gint64)constant->bits);
    case POOL_FLOAT:
        return g_strdup(g_ascii_formatd(number, sizeof number, "%.9g", narrow.value));
    case POOL_DOUBLE:
        return g_strdup(g_ascii_dtostr(number, sizeof number, wide.value));
    default: {
        g_autofree char *escaped = g_strescape(constant->text, NULL);
        return g_strconcat("\"", escaped, "\"", NULL);
    }
    }
}

static const Constant *next_constant(Reader *reader) {
    return classfile_constant(reader->class, cursor_big(&reader->in, 2));
}

static void append_type(Reader *reader) {
    const char *descriptor = next_constant(reader)->text;
    g_autofree char *name = *descriptor == 'L' ? name_next_class(&descriptor) : NULL;
    g_string_append(reader->out, name ? name : descriptor);
}

static bool append_value(Reader *reader, int tag, unsigned depth);

static bool append_values(Reader *reader, bool named, unsigned depth) {
    g_string_append_c(reader->out, named ? '(' : '{');
    for (unsigned i = 0, count = cursor_big(&reader->in, 2); i < count; i++) {
        g_string_append(reader->out, i ? ", " : "");
        if (named)
            g_string_append_c(g_string_append(reader->out, next_constant(reader)->text), '=');
        if (!append_value(reader, cursor_big(&reader->in, 1), depth + 1))
            return false;
    }
    g_string_append_c(reader->out, named ? ')' : '}');
    return true;
}

static bool append_value(Reader *reader, int tag, unsigned depth) {
    if (reader->in.failed || depth > NESTING_MAX || reader->out->len > reader->room)
        return false;
    switch (tag) {
    case '@':
        g_string_append_c(reader->out, '@');
        append_type(reader);
        return append_values(reader, true, depth);
    case '[':
        return append_values(reader, false, depth);
    case 'e':
        next_constant(reader); // the element's name implies the enum
        g_string_append(reader->out, next_constant(reader)->text);
        return true;
    case 'c':
        append_type(reader);
        return true;
    default: {
        g_autofree char *value = constant_describe(next_constant(reader));
        g_string_append(reader->out, value);
        return tag && strchr("BCDFIJSZs", tag);
    }
    }
}

static bool is_debug_data(const char *annotation) {
    for (size_t i = 0; i < G_N_ELEMENTS(DEBUG_DATA); i++)
        if (g_str_has_prefix(annotation, DEBUG_DATA[i]))
            return true;
    return false;
}

bool annotations_append(GString *out, const ClassFile *class, Cursor in, size_t limit) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func(g_free);
    Reader reader = {.class = class, .in = in, .out = text, .room = limit};
    for (unsigned left = cursor_big(&reader.in, 2); left > 0; left--) {
        if (!append_value(&reader, '@', 0))
            return false;
        if (!is_debug_data(text->str))
            g_ptr_array_add(all, g_strdup(text->str));
        reader.room -= MIN(text->len, reader.room);
        g_string_truncate(text, 0);
    }
    g_ptr_array_sort(all, text_order);
    for (guint i = 0; i < all->len; i++)
        g_string_append_c(g_string_append(out, all->pdata[i]), '\n');
    return !reader.in.failed;
}

bool annotations_have_jmh(const char *annotations, const char *name) {
    if (!*annotations)
        return false;
    g_autofree char *start = g_strconcat("@org/openjdk/jmh/annotations/", name, *name ? "(" : "", NULL);
    return strstr(annotations, start) != NULL;
}

bool annotations_mark_fixture(const char *annotations) {
    return annotations_have_jmh(annotations, "Setup") || annotations_have_jmh(annotations, "TearDown");
}
