// The kinds that hold keys of their own, and what is said of a key that is not among them.
#include "orchestrator/config/schema.h"

static void *field_of(const Key *key, const void *record) {
    return (char *)record + key->offset;
}

static char *path_join(const char *parent, const char *name) {
    return *parent ? g_strconcat(parent, ".", name, NULL) : g_strdup(name);
}

// Levenshtein's distance, in any letter case, over the first few dozen characters.
static size_t distance(const char *typed, const char *known) {
    enum { LONGEST = 64 };
    size_t row[LONGEST + 1], columns = strnlen(known, LONGEST), rows = strnlen(typed, LONGEST);
    for (size_t j = 0; j <= columns; j++)
        row[j] = j;
    for (size_t i = 1; i <= rows; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= columns; j++) {
            size_t replaced = diagonal + (g_ascii_tolower(typed[i - 1]) != known[j - 1]);
            diagonal = row[j];
            row[j] = MIN(replaced, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[columns];
}

static const Key *key_named(const Key *keys, const char *name) {
    for (const Key *key = keys; key->name; key++)
        if (g_str_equal(key->name, name))
            return key;
    return NULL;
}

// A key that is spelt right but indented wrongly: where it belongs, from the top.
static char *proper_place(const char *name) {
    if (key_named(CONFIG_SCHEMA.keys, name))
        return g_strdup_printf("`%s` at the top level", name);
    for (const Key *section = CONFIG_SCHEMA.keys; section->name; section++)
        if (section->kind == &KIND_SECTION && key_named(section->keys, name))
            return g_strdup_printf("`%s.%s`", section->name, name);
    return NULL;
}

static bool fail_unknown(Value map, const Node *name, GError **err) {
    const Key *nearest = map.key->keys;
    g_autoptr(GString) known = g_string_new(NULL);
    for (const Key *key = map.key->keys; key->name; key++) {
        g_string_append_printf(known, "%s%s", known->len ? ", " : "", key->name);
        if (distance(name->text, key->name) < distance(name->text, nearest->name))
            nearest = key;
    }
    g_autofree char *path = path_join(map.path, name->text);
    g_autofree char *guess = distance(name->text, nearest->name) > 1 ? proper_place(name->text) : NULL;
    if (!guess)
        guess = g_strdup_printf("`%s`", nearest->name);
    return document_fail(name->line, err, "unknown key `%s`; did you mean %s? The keys here are %s", path, guess,
                         known->str);
}

static bool read_key(Value map, const Key *key, void *record, GError **err) {
    Node fallback = {key->fallback ? NODE_SCALAR : NODE_NULL, map.node->line, .text = (char *)key->fallback};
    const Node *node = map.node->kind == NODE_MAP ? node_get(map.node, key->name) : NULL;
    if (!node || node->kind == NODE_NULL)
        node = &fallback;
    if (node->kind == NODE_NULL && key->required)
        return value_fail(map, err, "needs `%s`", key->name);
    if (node->kind == NODE_NULL && !key->kind->reads_null)
        return true;
    g_autofree char *path = path_join(map.path, key->name);
    return key->kind->read((Value){key, node, path}, field_of(key, record), err);
}

static bool read_section(Value value, void *record, GError **err) {
    if (value.node->kind != NODE_MAP && value.node->kind != NODE_NULL)
        return value_fail(value, err, "takes keys, such as `%s: ...`", value.key->keys->name);
    for (guint i = 0; value.node->kind == NODE_MAP && i < value.node->keys->len; i++) {
        const Node *name = value.node->keys->pdata[i];
        if (!key_named(value.key->keys, name->text))
            return fail_unknown(value, name, err);
    }
    for (const Key *key = value.key->keys; key->name; key++)
        if (!read_key(value, key, record, err))
            return false;
    return true;
}

static json_t *write_section(const Key *section, const void *record) {
    json_t *object = json_object();
    for (const Key *key = section->keys; key->name; key++)
        json_object_set_new(object, key->name, key->kind->write(key, field_of(key, record)));
    return object;
}

static void clear_section(const Key *section, void *record) {
    for (const Key *key = section->keys; key->name; key++)
        if (key->kind->clear)
            key->kind->clear(key, field_of(key, record));
}

const Kind KIND_SECTION = {read_section, write_section, clear_section, .reads_null = true};

static void *add_record(const Key *key, GPtrArray *records) {
    void *record = g_malloc0(key->size);
    g_ptr_array_add(records, record);
    return record;
}

static bool read_record_list(Value value, void *field, GError **err) {
    GPtrArray *records = *(GPtrArray **)field = g_ptr_array_new_with_free_func(g_free);
    if (value.node->kind != NODE_LIST)
        return value.node->kind == NODE_NULL || read_section(value, add_record(value.key, records), err);
    for (guint i = 0; i < value.node->items->len; i++) {
        Value item = {value.key, value.node->items->pdata[i], value.path};
        if (item.node->kind != NODE_NULL && !read_section(item, add_record(value.key, records), err))
            return false;
    }
    return true;
}

static json_t *write_record_list(const Key *key, const void *field) {
    const GPtrArray *records = *(GPtrArray *const *)field;
    json_t *array = json_array();
    for (guint i = 0; i < records->len; i++)
        json_array_append_new(array, write_section(key, records->pdata[i]));
    return array;
}

static void clear_records(const Key *key, void *field) {
    g_autoptr(GPtrArray) records = *(GPtrArray **)field;
    for (guint i = 0; records && i < records->len; i++) {
        clear_section(key, records->pdata[i]);
        if (key->label)
            key->label->kind->clear(key->label, records->pdata[i]);
    }
}

const Kind KIND_RECORD_LIST = {read_record_list, write_record_list, clear_records, .reads_null = true};

// Names are looked up in any letter case, so two that differ in nothing else could not be told apart.
static bool check_distinct(Value map, guint index, GError **err) {
    const Node *name = map.node->keys->pdata[index];
    for (guint i = 0; map.key->label->kind == &KIND_TEXT && i < index; i++)
        if (g_ascii_strcasecmp(((const Node *)map.node->keys->pdata[i])->text, name->text) == 0)
            return value_fail((Value){map.key, name, map.path}, err, "has `%s` twice", name->text);
    return true;
}

static bool read_record_map(Value value, void *field, GError **err) {
    const Key *key = value.key;
    GPtrArray *records = *(GPtrArray **)field = g_ptr_array_new_with_free_func(g_free);
    if (value.node->kind != NODE_MAP)
        return value.node->kind == NODE_NULL ||
               value_fail(value, err, "takes `%s: {%s: ...}`", key->label->name, key->keys->name);
    if (key->required && value.node->keys->len == 0)
        return value_fail(value, err, "needs at least one entry");
    for (guint i = 0; i < value.node->keys->len; i++) {
        const Node *name = value.node->keys->pdata[i];
        g_autofree char *path = path_join(value.path, name->text);
        void *record = add_record(key, records);
        if (!check_distinct(value, i, err) || !key->label->kind->read((Value){key->label, name, path}, record, err) ||
            !read_section((Value){key, value.node->items->pdata[i], path}, record, err))
            return false;
    }
    return true;
}

static json_t *write_record_map(const Key *key, const void *field) {
    const GPtrArray *records = *(GPtrArray *const *)field;
    json_t *object = json_object();
    for (guint i = 0; i < records->len; i++) {
        g_autoptr(json_t) name = key->label->kind->write(key->label, records->pdata[i]);
        json_object_set_new(object, json_string_value(name), write_section(key, records->pdata[i]));
    }
    return object;
}

const Kind KIND_RECORD_MAP = {read_record_map, write_record_map, clear_records, .reads_null = true};
