#include "orchestrator/config/document.h"

#include "analysis/text/text.h"
#include "orchestrator/error.h"

#include <yaml.h>

enum { MAX_BYTES = 1 << 20, MAX_WEIGHT = 2 << 20, MAX_DEPTH = 32, MAX_KEYS = 1000, NODE_WEIGHT = 16 };

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_event_t, yaml_event_delete)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_parser_t, yaml_parser_delete)

// The tree is built from events, not by libyaml's loader, so that the limits stop the work before it is done.
typedef struct {
    yaml_parser_t *parser;
    const char *text;
    GPtrArray *nodes;
    GHashTable *anchors; // of finished nodes only, so that no alias can lead into a circle
} Builder;

bool document_fail(size_t line, GError **err, const char *format, ...) {
    va_list args;
    va_start(args, format);
    g_autofree char *message = g_strdup_vprintf(format, args);
    va_end(args);
    g_set_error(err, RUN_ERROR, RUN_ERROR_CONFIG, "%zu: %s", line, message);
    return false;
}

static void node_free(void *data) {
    Node *node = data;
    g_free(node->text);
    g_ptr_array_unref(node->keys);
    g_ptr_array_unref(node->items);
    g_free(node);
}

static Node *node_new(Builder *builder, NodeKind kind, size_t line) {
    Node *node = g_new(Node, 1);
    *node = (Node){kind, line, .keys = g_ptr_array_new(), .items = g_ptr_array_new(), .weight = NODE_WEIGHT};
    g_ptr_array_add(builder->nodes, node);
    return node;
}

const Node *node_get(const Node *map, const char *key) {
    for (guint i = 0; i < map->keys->len; i++)
        if (g_str_equal(((const Node *)map->keys->pdata[i])->text, key))
            return map->items->pdata[i];
    return NULL;
}

static bool next_event(Builder *builder, yaml_event_t *event, GError **err) {
    const yaml_parser_t *parser = builder->parser;
    yaml_event_delete(event);
    if (yaml_parser_parse(builder->parser, event))
        return true;
    if (parser->error == YAML_READER_ERROR) { // which has an offset, and no line
        size_t line = 1;
        for (size_t i = 0; i < parser->problem_offset; i++)
            line += builder->text[i] == '\n';
        return document_fail(line, err, "not valid YAML: %s", parser->problem);
    }
    return document_fail(parser->problem_mark.line + 1, err,
                         "not valid YAML: %s; indent with spaces, and put patterns and commands in 'single quotes'",
                         parser->problem ? parser->problem : "out of memory");
}

static Node *build_scalar(Builder *builder, const yaml_event_t *event, size_t line, GError **err) {
    static const char *const NULLS[] = {"", "~", "null", "Null", "NULL", NULL};
    const char *text = (const char *)event->data.scalar.value;
    if (strlen(text) != event->data.scalar.length) {
        document_fail(line, err, "a value holds a NUL character");
        return NULL;
    }
    if (strstr(text, TEXT_LOST)) {
        document_fail(line, err, "`%.60s` holds a byte that is not UTF-8; save the file as UTF-8", text);
        return NULL;
    }
    bool is_null = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE && g_strv_contains(NULLS, text);
    Node *node = node_new(builder, is_null ? NODE_NULL : NODE_SCALAR, line);
    node->text = g_strdup(text);
    node->weight += event->data.scalar.length;
    return node;
}

static bool add_pair(Node *map, Node *key, Node *value, GError **err) {
    if (key->kind != NODE_SCALAR)
        return document_fail(key->line, err, "a key must be plain text");
    if (node_get(map, key->text))
        return document_fail(key->line, err, "`%s` is given twice", key->text);
    if (map->keys->len == MAX_KEYS)
        return document_fail(key->line, err, "more than %d keys in one place", MAX_KEYS);
    g_ptr_array_add(map->keys, key);
    g_ptr_array_add(map->items, value);
    return true;
}

// `<<: *anchor`, or a list of such: adds the keys that the map does not have.
static bool merge(Node *map, const Node *source, bool may_be_list, GError **err) {
    bool is_list = may_be_list && source->kind == NODE_LIST;
    if (!is_list && source->kind != NODE_MAP)
        return document_fail(map->line, err, "`<<` takes a map, or a list of maps");
    for (guint i = 0; i < source->items->len; i++) {
        Node *item = source->items->pdata[i], *key = is_list ? NULL : source->keys->pdata[i];
        if (is_list ? !merge(map, item, false, err) : !node_get(map, key->text) && !add_pair(map, key, item, err))
            return false;
    }
    return true;
}

static Node *build(Builder *builder, const yaml_event_t *event, int depth, GError **err);

static bool fill(Builder *builder, Node *parent, int depth, GError **err) {
    if (depth >= MAX_DEPTH)
        return document_fail(parent->line, err, "nested more than %d levels deep", MAX_DEPTH);
    g_auto(yaml_event_t) event = {0};
    Node *key = NULL, *merged = NULL;
    while (next_event(builder, &event, err)) {
        if (event.type == YAML_SEQUENCE_END_EVENT || event.type == YAML_MAPPING_END_EVENT)
            return !merged || merge(parent, merged, true, err);
        Node *child = build(builder, &event, depth + 1, err);
        if (!child)
            return false;
        if ((parent->weight += child->weight) > MAX_WEIGHT)
            return document_fail(event.start_mark.line + 1, err, "over %d MB with its aliases written out",
                                 MAX_WEIGHT >> 20);
        if (parent->kind == NODE_LIST) {
            g_ptr_array_add(parent->items, child);
        } else if (!key) {
            key = child;
        } else if (!merged && g_strcmp0(key->text, "<<") == 0) {
            merged = child;
            key = NULL;
        } else if (!add_pair(parent, g_steal_pointer(&key), child, err)) {
            return false;
        }
    }
    return false;
}

static Node *build(Builder *builder, const yaml_event_t *event, int depth, GError **err) {
    size_t line = event->start_mark.line + 1;
    const yaml_char_t *anchor = NULL;
    Node *node = NULL;
    if (event->type == YAML_ALIAS_EVENT) {
        if (!(node = g_hash_table_lookup(builder->anchors, event->data.alias.anchor)))
            document_fail(line, err, "`*%s` names no earlier anchor; if it is a pattern, put it in 'single quotes'",
                          (const char *)event->data.alias.anchor);
    } else if (event->type == YAML_SCALAR_EVENT) {
        anchor = event->data.scalar.anchor;
        node = build_scalar(builder, event, line, err);
    } else {
        bool is_map = event->type == YAML_MAPPING_START_EVENT;
        anchor = is_map ? event->data.mapping_start.anchor : event->data.sequence_start.anchor;
        node = node_new(builder, is_map ? NODE_MAP : NODE_LIST, line);
        if (!fill(builder, node, depth, err))
            return NULL;
    }
    if (node && anchor)
        g_hash_table_insert(builder->anchors, g_strdup((const char *)anchor), node);
    return node;
}

// Empty documents, as a stray `---` makes, are passed over.
static const Node *build_root(Builder *builder, GError **err) {
    g_auto(yaml_event_t) event = {0};
    const Node *root = node_new(builder, NODE_NULL, 1);
    while (next_event(builder, &event, err)) {
        if (event.type == YAML_STREAM_END_EVENT)
            return root;
        if (event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        const Node *node = next_event(builder, &event, err) ? build(builder, &event, 0, err) : NULL;
        if (!node)
            return NULL;
        if (node->kind != NODE_NULL && root->kind != NODE_NULL) {
            document_fail(node->line, err, "a second YAML document begins; remove the `---` before it");
            return NULL;
        }
        root = node->kind == NODE_NULL ? root : node;
    }
    return NULL;
}

Document *document_parse(const char *text, size_t size, GError **err) {
    if (size > MAX_BYTES) {
        document_fail(1, err, "the file is over %d MB, which no configuration needs", MAX_BYTES >> 20);
        return NULL;
    }
    g_autofree char *decoded = text_decode_file(text, size, NULL);
    if (!decoded) {
        document_fail(1, err, "the file is marked as UTF-16, but is damaged; save it again, as UTF-8");
        return NULL;
    }
    g_auto(yaml_parser_t) parser = {0};
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)decoded, strlen(decoded));

    g_autoptr(Document) document = g_new0(Document, 1);
    document->nodes = g_ptr_array_new_with_free_func(node_free);
    g_autoptr(GHashTable) anchors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Builder builder = {&parser, decoded, document->nodes, anchors};
    document->root = build_root(&builder, err);
    return document->root ? g_steal_pointer(&document) : NULL;
}

void document_free(Document *document) {
    g_ptr_array_unref(document->nodes);
    g_free(document);
}
