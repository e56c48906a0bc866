// YAML text as a tree that remembers its lines. Scalars stay text: the schema, not YAML, decides what `on` or `1.10`
// is.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum { NODE_NULL, NODE_SCALAR, NODE_LIST, NODE_MAP } NodeKind;

typedef struct Node {
    NodeKind kind;
    size_t line;
    char *text;       // of a scalar
    GPtrArray *keys;  // of a map: scalar nodes, all different, with `<<` merges resolved
    GPtrArray *items; // of a list, or the values of a map
    size_t weight;    // its size with every alias written out
} Node;

typedef struct {
    const Node *root;
    GPtrArray *nodes; // owns them, since an alias shares its node
} Document;

// Fails with RUN_ERROR_CONFIG; like all errors about a node, the message starts with the line's number.
Document *document_parse(const char *text, size_t size, GError **err);

void document_free(Document *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Document, document_free)

// The value under a key of a map, or NULL.
const Node *node_get(const Node *map, const char *key);

// Sets the error and returns false.
bool document_fail(size_t line, GError **err, const char *format, ...) G_GNUC_PRINTF(3, 4);
