// The configuration as a table: each key names its kind, and the kind reads, writes and frees the field.
#pragma once

#include "analysis/json.h"
#include "orchestrator/config/document.h"

typedef struct Key Key;

// A value being read. `path` is its dotted key, for messages.
typedef struct {
    const Key *key;
    const Node *node;
    const char *path;
} Value;

typedef struct {
    bool (*read)(Value value, void *field, GError **err);
    json_t *(*write)(const Key *key, const void *field);
    void (*clear)(const Key *key, void *field); // NULL if the field owns nothing
    bool reads_null;                            // else a value that is left out leaves its field zero
} Kind;

struct Key {
    const char *name; // NULL ends a table
    const Kind *kind;
    size_t offset;        // of the field, in the struct that the table describes
    const char *fallback; // the default, as a user would write it
    bool required;
    int least, most;                        // for counts
    const char *const *choices;             // the words allowed, if only some are
    const char *(*fault)(const char *text); // what is wrong with a text, or NULL
    const Key *keys;                        // for the kinds that hold keys of their own
    size_t size;                            // of an element; a named element's first field is its name
    const Key *label;                       // how an element's name is read
};

extern const Key CONFIG_SCHEMA;

// scalars.c
extern const Kind KIND_TEXT, KIND_FLAG, KIND_COUNT, KIND_THREADS, KIND_CHOICE, KIND_SWITCH, KIND_DURATION, KIND_PERCENT,
    KIND_AMOUNT, KIND_ITERATIONS;
extern const Kind KIND_SECONDS, KIND_SHARE; // a duration and a percentage that may be 0; a share not given is NaN

// collections.c. Where a list is expected, one string does too.
extern const Kind KIND_TEXTS, KIND_ARGUMENTS, KIND_PATTERN, KIND_PARAMS, KIND_LABELS;

// records.c: a section's fields lie in its parent's struct; lists and maps of records are arrays of structs.
extern const Kind KIND_SECTION, KIND_RECORD_LIST, KIND_RECORD_MAP;

// Sets an error that names the value's line and key, and returns false.
bool value_fail(Value value, GError **err, const char *format, ...) G_GNUC_PRINTF(3, 4);

// A scalar's text, trimmed and checked against the key's `choices` and `fault`. The caller frees it.
char *value_text(Value value, GError **err);
