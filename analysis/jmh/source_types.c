#include "analysis/jmh/source_types.h"

#include "analysis/text/lexer.h"

#include <string.h>

enum { DEEPEST_NESTING = 32 };

typedef struct {
    GPtrArray *types;
    const char *path;
    char *package;
    GPtrArray *words;
    guint at;
} Reader;

static const char *word_at(const Reader *in, int offset) {
    guint index = in->at + offset;
    return index < in->words->len ? in->words->pdata[index] : "";
}

#define IS(word, ...) g_strv_contains((const char *const[]){__VA_ARGS__, NULL}, word)

static bool is_name(const char *word) {
    return g_ascii_isalpha(*word) || *word == '_' || *word == '$' || (*word & 0x80);
}

static bool is_literal(const char *word) {
    return g_ascii_isdigit(*word) || *word == '"';
}

static int nesting(const char *word) {
    return IS(word, "(", "{", "[") - IS(word, ")", "}", "]");
}

// From an opening bracket to just past its partner. Adds the names on the way to `names`, unless that is NULL.
static void skip_brackets(Reader *in, GPtrArray *names) {
    int depth = 0;
    do {
        depth += nesting(word_at(in, 0));
        if (names && is_name(word_at(in, 0)))
            g_ptr_array_add(names, g_strdup(word_at(in, 0)));
    } while (++in->at < in->words->len && depth > 0);
}

// The last part of a dotted name.
static const char *take_name(Reader *in) {
    while (IS(word_at(in, 1), ".") && is_name(word_at(in, 2)))
        in->at += 2;
    in->at++;
    return word_at(in, -1);
}

static void read_arguments(Reader *in, json_t *arguments) {
    const char *key = "value";
    bool taken = false; // the value up to the next comma
    for (int depth = 0; in->at < in->words->len && (depth += nesting(word_at(in, 0))) > 0; in->at++) {
        const char *word = word_at(in, 0);
        taken &= !IS(word, ",");
        if (IS(word_at(in, 1), "=")) {
            key = word;
        } else if (IS(word, "\"\"") && IS(word_at(in, 1), "+")) {
            continue; // `"" + SIZE` only makes a string of what follows
        } else if (!taken && (is_literal(word) || (is_name(word) && !IS(word_at(in, 1), ".", "(")))) {
            if (!json_object_get(arguments, key))
                json_object_set_new(arguments, key, json_array());
            json_array_append_new(json_object_get(arguments, key), json_string(word));
            taken = true;
        }
    }
    in->at++;
}

static void read_annotation(Reader *in, json_t *annotations) {
    in->at += IS(word_at(in, 2), ":") ? 3 : 1; // Kotlin's `@field:`
    json_t *arguments = json_object();
    const char *name = take_name(in);
    if (IS(word_at(in, 0), "("))
        read_arguments(in, arguments);
    json_object_set_new(annotations, name, arguments);
}

static void member_free(void *data) {
    SourceMember *member = data;
    g_free(member->name);
    json_decref(member->annotations);
    g_ptr_array_unref(member->types);
    g_free(member);
}

void source_type_free(SourceType *type) {
    g_free(type->path);
    g_free(type->package);
    g_free(type->name);
    g_free(type->parent);
    json_decref(type->annotations);
    g_ptr_array_unref(type->members);
    json_decref(type->constants);
    json_decref(type->enum_members);
    g_free(type);
}

static void read_member(Reader *in, SourceType *owner, json_t *annotations) {
    SourceMember *member = g_new(SourceMember, 1);
    *member = (SourceMember){g_strdup(word_at(in, 0)), json_copy(annotations), g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_add(owner->members, member);
    json_object_clear(annotations);
    in->at++;
    if (IS(word_at(in, 0), "("))
        skip_brackets(in, member->types);
    else
        g_ptr_array_add(member->types, g_strdup(word_at(in, IS(word_at(in, 0), ":") ? 1 : -2)));
}

static bool begins_type(const Reader *in) {
    return IS(word_at(in, 0), "class", "interface", "enum", "record", "object", "trait") && is_name(word_at(in, 1)) &&
           !IS(word_at(in, 1), "class") && !IS(word_at(in, -1), ".", ":");
}

// Up to the body, or to what follows a type that has none.
static void read_header(Reader *in, SourceType *type) {
    for (int angles = 0;
         in->at < in->words->len && !IS(word_at(in, 0), "{", "}", ";", "@", "fun") && !begins_type(in);) {
        const char *word = word_at(in, 0);
        angles += IS(word, "<") - IS(word, ">");
        if (IS(word, "("))
            skip_brackets(in, NULL);
        else if (in->at++, angles == 0 && !type->parent && IS(word, "extends", ":"))
            type->parent = g_strdup(take_name(in));
    }
}

static void read_body(Reader *in, SourceType *owner, int depth);

static void read_type(Reader *in, const SourceType *owner, json_t *annotations, bool is_abstract, int depth) {
    const char *outer = owner ? owner->name : in->package, *simple = word_at(in, 1);
    SourceType *type = g_new(SourceType, 1);
    *type =
        (SourceType){.path = g_strdup(in->path),
                     .package = g_strdup(in->package),
                     .name = g_strconcat(outer, *outer ? "." : "", simple, NULL),
                     .is_abstract = is_abstract || IS(word_at(in, 0), "interface", "trait"),
                     .annotations = json_copy(annotations),
                     .members = g_ptr_array_new_with_free_func(member_free),
                     .constants = json_object(),
                     .enum_members = IS(word_at(in, 0), "enum") || IS(word_at(in, -1), "enum") ? json_array() : NULL};
    type->simple = type->name + strlen(type->name) - strlen(simple);
    if (owner)
        json_object_update_missing(type->annotations, owner->annotations);
    g_ptr_array_add(in->types, type);
    json_object_clear(annotations);
    in->at += 2;
    read_header(in, type);
    if (IS(word_at(in, 0), "{") && depth < DEEPEST_NESTING) {
        in->at++;
        read_body(in, type, depth + 1);
    }
}

static void read_package(Reader *in) {
    guint first = ++in->at;
    take_name(in);
    g_autoptr(GString) name = g_string_new(NULL);
    for (guint i = first; i < MIN(in->at, in->words->len); i++)
        g_string_append(name, in->words->pdata[i]);
    g_free(in->package);
    in->package = g_strdup(name->str);
}

static void note_name(const Reader *in, SourceType *owner, bool in_enum) {
    int equals = IS(word_at(in, 1), ":") ? 3 : 1;
    if (in_enum && IS(word_at(in, -1), "{", ","))
        json_array_append_new(owner->enum_members, json_string(word_at(in, 0)));
    else if (IS(word_at(in, equals), "=") && is_literal(word_at(in, equals + 1)))
        json_object_set_new(owner->constants, word_at(in, 0), json_string(word_at(in, equals + 1)));
}

// `owner` is NULL at the top of the file.
static void read_body(Reader *in, SourceType *owner, int depth) {
    g_autoptr(json_t) annotations = json_object();
    bool is_abstract = false, in_enum = owner && owner->enum_members;
    while (in->at < in->words->len && !(owner && IS(word_at(in, 0), "}"))) {
        const char *word = word_at(in, 0);
        if (IS(word, "@") && !IS(word_at(in, 1), "interface")) {
            read_annotation(in, annotations);
        } else if (begins_type(in)) {
            read_type(in, owner, annotations, is_abstract, depth);
            is_abstract = false;
        } else if (nesting(word) > 0) {
            skip_brackets(in, NULL);
            is_abstract = false;
        } else if (!owner && IS(word, "package")) {
            read_package(in);
        } else if (owner && json_object_size(annotations) && is_name(word) && IS(word_at(in, 1), "(", "=", ";", ":")) {
            read_member(in, owner, annotations);
            is_abstract = false;
        } else {
            if (owner && is_name(word))
                note_name(in, owner, in_enum);
            is_abstract |= IS(word, "abstract");
            in_enum &= !IS(word, ";");
            in->at++;
        }
    }
    in->at++;
}

void source_types_read(GPtrArray *types, const char *path, const char *text) {
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    TokenKind kind;
    text += g_str_has_prefix(text, "\uFEFF") ? strlen("\uFEFF") : 0;
    for (const char *at = text, *end = text + strlen(text), *next = NULL; at != end; at = next)
        if (lexer_scan(at, end, &next, &kind))
            g_ptr_array_add(words, g_utf8_make_valid(at, next - at));
    Reader in = {types, path, g_strdup(""), words, 0};
    read_body(&in, NULL, 0);
    g_free(in.package);
}
