#include "analysis/bytecode/class_reader.h"

#include "analysis/bytecode/instructions.h"
#include "analysis/error.h"

#include <string.h>

enum { MAJOR_OF_RELEASE_0 = 44, NEWEST_RELEASE = 25, ANNOTATION_TEXT_MAX = 16 << 20 };

static const Constant NO_CONSTANT = {.text = "", .name = "", .descriptor = ""};

typedef struct {
    ClassFile *class;
    Cursor in;
    bool failed;
    size_t annotation_room;
} Parser;

static const Constant *expect(Parser *parser, guint64 index, PoolTag tag) {
    const Constant *constant = classfile_constant(parser->class, index);
    parser->failed |= constant->tag != tag;
    return constant;
}

static const char *read_text(Parser *parser, Cursor *in, PoolTag tag) {
    return expect(parser, cursor_big(in, 2), tag)->text;
}

static bool read_constant(Parser *parser, Constant *constant) {
    Cursor *in = &parser->in;
    switch (constant->tag = cursor_big(in, 1)) {
    case POOL_UTF8: {
        Cursor text = cursor_take(in, cursor_big(in, 2));
        if (text.left > 0)
            constant->text = g_string_chunk_insert_len(parser->class->strings, (const char *)text.at, text.left);
        return strlen(constant->text) == text.left; // modified UTF-8 has no zero byte
    }
    case POOL_INTEGER:
    case POOL_FLOAT:
        constant->bits = (gint32)cursor_big(in, 4);
        return true;
    case POOL_LONG:
    case POOL_DOUBLE:
        constant->bits = cursor_big(in, 8);
        return true;
    case POOL_CLASS:
    case POOL_STRING:
    case POOL_METHOD_TYPE:
    case POOL_MODULE:
    case POOL_PACKAGE:
        constant->first = cursor_big(in, 2);
        return true;
    case POOL_FIELD ... POOL_NAME_AND_TYPE:
    case POOL_METHOD_HANDLE:
    case POOL_DYNAMIC:
    case POOL_INVOKE_DYNAMIC:
        constant->first = cursor_big(in, constant->tag == POOL_METHOD_HANDLE ? 1 : 2);
        constant->second = cursor_big(in, 2);
        return true;
    default:
        return false;
    }
}

static void link_to_text(Parser *parser, Constant *constant) {
    if (constant->tag == POOL_CLASS || constant->tag == POOL_STRING)
        constant->text = expect(parser, constant->first, POOL_UTF8)->text;
    if (constant->tag == POOL_METHOD_TYPE)
        constant->descriptor = expect(parser, constant->first, POOL_UTF8)->text;
    if (constant->tag == POOL_NAME_AND_TYPE) {
        constant->name = expect(parser, constant->first, POOL_UTF8)->text;
        constant->descriptor = expect(parser, constant->second, POOL_UTF8)->text;
    }
}

static void link_to_signature(Parser *parser, Constant *constant) {
    bool is_member = constant->tag >= POOL_FIELD && constant->tag <= POOL_INTERFACE_METHOD;
    if (is_member)
        constant->text = expect(parser, constant->first, POOL_CLASS)->text;
    if (is_member || constant->tag == POOL_DYNAMIC || constant->tag == POOL_INVOKE_DYNAMIC) {
        const Constant *signature = expect(parser, constant->second, POOL_NAME_AND_TYPE);
        constant->name = signature->name;
        constant->descriptor = signature->descriptor;
    }
}

static void link_to_member(Parser *parser, Constant *constant) {
    if (constant->tag != POOL_METHOD_HANDLE)
        return;
    const Constant *target = classfile_constant(parser->class, constant->second);
    parser->failed |= target->tag < POOL_FIELD || target->tag > POOL_INTERFACE_METHOD;
    constant->text = target->text;
    constant->name = target->name;
    constant->descriptor = target->descriptor;
}

static bool read_pool(Parser *parser) {
    ClassFile *class = parser->class;
    class->pool_size = cursor_big(&parser->in, 2);
    class->pool = g_new(Constant, class->pool_size);
    for (unsigned i = 0; i < class->pool_size; i++)
        class->pool[i] = NO_CONSTANT;
    for (unsigned i = 1; i < class->pool_size; i++) {
        if (!read_constant(parser, &class->pool[i]))
            return false;
        i += class->pool[i].tag == POOL_LONG || class->pool[i].tag == POOL_DOUBLE;
    }
    // A constant may refer to a later one, so each kind is linked after those that it refers to.
    void (*const passes[])(Parser *, Constant *) = {link_to_text, link_to_signature, link_to_member};
    for (size_t pass = 0; pass < G_N_ELEMENTS(passes); pass++)
        for (unsigned i = 1; i < class->pool_size; i++)
            passes[pass](parser, &class->pool[i]);
    return !parser->failed && !parser->in.failed;
}

static const char *read_annotations(Parser *parser, Cursor body) {
    g_autoptr(GString) text = g_string_new(NULL);
    parser->failed |= !annotations_append(text, parser->class, body, parser->annotation_room);
    parser->annotation_room -= MIN(text->len, parser->annotation_room);
    return g_string_chunk_insert(parser->class->strings, text->str);
}

static void read_member_attribute(Parser *parser, Member *member) {
    const char *name;
    Cursor body = classfile_attribute(parser->class, &parser->in, &name);
    if (member->is_method && g_str_equal(name, "Code")) {
        cursor_take(&body, 4); // max_stack, max_locals
        member->code = cursor_take(&body, cursor_big(&body, 4));
        member->handlers = cursor_take(&body, 8 * cursor_big(&body, 2));
        member->code_attributes = body;
        parser->failed |= member->code.left == 0 || member->code.left > G_MAXUINT16;
    } else if (!member->is_method && g_str_equal(name, "ConstantValue")) {
        member->constant = cursor_big(&body, 2);
    } else if (g_str_equal(name, "RuntimeVisibleAnnotations")) {
        member->annotations = read_annotations(parser, body);
    }
    parser->failed |= body.failed;
}

static void read_members(Parser *parser, GPtrArray *members, bool are_methods) {
    Cursor *in = &parser->in;
    for (unsigned left = cursor_big(in, 2); left > 0 && !in->failed; left--) {
        Member *member = g_new(Member, 1);
        *member = (Member){.class = parser->class, .is_method = are_methods, .annotations = ""};
        member->access = cursor_big(in, 2);
        member->name = read_text(parser, in, POOL_UTF8);
        member->descriptor = read_text(parser, in, POOL_UTF8);
        for (unsigned attributes = cursor_big(in, 2); attributes > 0 && !in->failed; attributes--)
            read_member_attribute(parser, member);
        g_ptr_array_add(members, member);
        parser->failed |= (*member->descriptor == '(') != are_methods;
        parser->failed |= !g_hash_table_add(parser->class->members, member);
    }
}

static void read_class_names(Parser *parser, Cursor *in, GPtrArray *names) {
    for (unsigned left = cursor_big(in, 2); left > 0 && !in->failed; left--)
        g_ptr_array_add(names, (char *)read_text(parser, in, POOL_CLASS));
}

static void read_bootstraps(Parser *parser, Cursor *in) {
    for (unsigned left = cursor_big(in, 2); left > 0 && !in->failed; left--) {
        Bootstrap bootstrap = {.handle = cursor_big(in, 2)};
        expect(parser, bootstrap.handle, POOL_METHOD_HANDLE);
        bootstrap.arguments = cursor_take(in, 2 * cursor_big(in, 2));
        g_array_append_val(parser->class->bootstraps, bootstrap);
    }
}

static void read_class_attribute(Parser *parser) {
    ClassFile *class = parser->class;
    const char *name;
    Cursor body = classfile_attribute(class, &parser->in, &name);
    if (g_str_equal(name, "SourceFile"))
        class->source = read_text(parser, &body, POOL_UTF8);
    else if (g_str_equal(name, "SourceDebugExtension") && body.left > 0)
        class->source_map = g_string_chunk_insert_len(class->strings, (const char *)body.at, body.left);
    else if (g_str_equal(name, "EnclosingMethod"))
        class->enclosing_method = classfile_constant(class, cursor_big(&body, 4) & G_MAXUINT16)->name;
    else if (g_str_equal(name, "BootstrapMethods"))
        read_bootstraps(parser, &body);
    else if (g_str_equal(name, "PermittedSubclasses"))
        read_class_names(parser, &body, class->permitted);
    else if (g_str_equal(name, "RuntimeVisibleAnnotations"))
        class->annotations = read_annotations(parser, body);
    parser->failed |= body.failed;
}

static bool read_body(Parser *parser) {
    ClassFile *class = parser->class;
    Cursor *in = &parser->in;
    class->access = cursor_big(in, 2);
    class->name = read_text(parser, in, POOL_CLASS);
    unsigned super = cursor_big(in, 2);
    if (super)
        g_ptr_array_add(class->supertypes, (char *)expect(parser, super, POOL_CLASS)->text);
    read_class_names(parser, in, class->supertypes);
    read_members(parser, class->fields, false);
    read_members(parser, class->methods, true);
    for (unsigned left = cursor_big(in, 2); left > 0 && !in->failed; left--)
        read_class_attribute(parser);
    for (unsigned i = 1; i < class->pool_size; i++)
        if (class->pool[i].tag == POOL_DYNAMIC || class->pool[i].tag == POOL_INVOKE_DYNAMIC)
            parser->failed |= class->pool[i].first >= class->bootstraps->len;
    return !parser->failed && !in->failed && in->left == 0 && *class->name;
}

// What is wrong with the class, or NULL.
static const char *read_class(Parser *parser) {
    ClassFile *class = parser->class;
    if (cursor_big(&parser->in, 4) != CLASSFILE_MAGIC)
        return "it is not a class file";
    unsigned major = cursor_big(&parser->in, 4) & G_MAXUINT16;
    class->release = major - MIN(major, MAJOR_OF_RELEASE_0);
    if (!read_pool(parser))
        return parser->in.failed ? "it is cut short" : "its constant pool is damaged";
    if (!read_body(parser))
        return parser->in.failed ? "it is cut short" : "its members or attributes are damaged";
    for (guint i = 0; i < class->methods->len; i++) {
        g_autoptr(GArray) instructions = instructions_decode(class->methods->pdata[i]);
        if (!instructions)
            return "the code of a method is damaged";
    }
    return NULL;
}

ClassFile *classfile_parse(GBytes *bytes, GError **err) {
    g_autoptr(ClassFile) class = g_new(ClassFile, 1);
    *class = (ClassFile){
        .supertypes = g_ptr_array_new(),
        .permitted = g_ptr_array_new(),
        .fields = g_ptr_array_new_with_free_func(g_free),
        .methods = g_ptr_array_new_with_free_func(g_free),
        .annotations = "",
        .enclosing_method = "",
        .bootstraps = g_array_new(false, false, sizeof(Bootstrap)),
        .members = g_hash_table_new(member_hash, member_equal),
        .strings = g_string_chunk_new(1024),
        .bytes = g_bytes_ref(bytes),
    };
    Parser parser = {.class = class, .in = cursor_over(bytes), .annotation_room = ANNOTATION_TEXT_MAX};
    const char *problem = read_class(&parser);
    if (!problem)
        return g_steal_pointer(&class);
    if (class->release > NEWEST_RELEASE)
        g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_INPUT, "it is for Java %u, and the newest known format is %d",
                    class->release, NEWEST_RELEASE);
    else
        g_set_error_literal(err, ANALYSIS_ERROR, ANALYSIS_ERROR_INPUT, problem);
    return NULL;
}

ClassFile *classfile_load(const JarEntry *entry, GPtrArray *warnings) {
    g_autoptr(GError) problem = NULL;
    g_autoptr(GBytes) bytes = jar_content(entry, &problem);
    ClassFile *class = bytes ? classfile_parse(bytes, &problem) : NULL;
    if (class)
        class->entry = entry->path;
    else if (warnings)
        g_ptr_array_add(warnings, g_strdup_printf("%s in %s was left out: %s.", entry->zip.name, entry->jar->name,
                                                  problem->message));
    return class;
}
