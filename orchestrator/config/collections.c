// The kinds made of several scalars: lists, patterns and benchmark parameters.
#include "orchestrator/config/schema.h"

static bool add_text(Value value, const char *text, GPtrArray *texts, GError **err) {
    Node node = {NODE_SCALAR, value.node->line, .text = (char *)text};
    char *checked = value_text((Value){value.key, &node, value.path}, err);
    if (checked)
        g_ptr_array_add(texts, checked);
    return checked != NULL;
}

static bool add_all(Value value, char **words, GPtrArray *texts, GError **err) {
    for (char **word = words; *word; word++)
        if (**word && !add_text(value, *word, texts, err))
            return false;
    return true;
}

// The items of a list, or the one string. Blank items are passed over.
static bool add_items(Value value, GPtrArray *texts, GError **err) {
    if (value.node->kind == NODE_SCALAR)
        return add_text(value, value.node->text, texts, err);
    if (value.node->kind == NODE_MAP)
        return value_fail(value, err, "takes a list or one string");
    for (guint i = 0; value.node->kind == NODE_LIST && i < value.node->items->len; i++) {
        Value item = {value.key, value.node->items->pdata[i], value.path};
        if (item.node->kind == NODE_MAP || item.node->kind == NODE_LIST)
            return value_fail(item, err, "takes plain strings; put this one in 'single quotes'");
        if (item.node->kind == NODE_SCALAR && !add_text(item, item.node->text, texts, err))
            return false;
    }
    return true;
}

static bool read_texts(Value value, void *field, GError **err) {
    GPtrArray *texts = *(GPtrArray **)field = g_ptr_array_new_with_free_func(g_free);
    if (value.node->kind != NODE_SCALAR)
        return add_items(value, texts, err);
    // A list typed without its brackets. A comma inside braces belongs to a glob or a pattern.
    g_auto(GStrv) words = g_regex_split_simple(",(?![^{}]*})\\s*|\\n", value.node->text, 0, 0);
    return add_all(value, words, texts, err);
}

static json_t *write_texts(G_GNUC_UNUSED const Key *key, const void *field) {
    return json_texts(*(GPtrArray *const *)field);
}

static void clear_texts(G_GNUC_UNUSED const Key *key, void *field) {
    g_clear_pointer((GPtrArray **)field, g_ptr_array_unref);
}

const Kind KIND_TEXTS = {read_texts, write_texts, clear_texts, .reads_null = true};

static bool read_arguments(Value value, void *field, GError **err) {
    GPtrArray *arguments = *(GPtrArray **)field = g_ptr_array_new_with_free_func(g_free);
    if (value.node->kind == NODE_SCALAR) {
        g_auto(GStrv) words = NULL;
        g_autoptr(GError) problem = NULL;
        if (g_shell_parse_argv(value.node->text, NULL, &words, &problem))
            return add_all(value, words, arguments, err);
        return problem->code == G_SHELL_ERROR_EMPTY_STRING || value_fail(value, err, "has a quote that is not closed");
    }
    if (!add_items(value, arguments, err))
        return false;
    // `--add-opens a/b=c`, as on a command line, is one argument to the JVM only with `=` for the space.
    for (guint i = 0; i < arguments->len; i++) {
        char *argument = arguments->pdata[i], *gap = argument + strcspn(argument, " =");
        if (g_str_has_prefix(argument, "--") && *gap == ' ') {
            *gap = '=';
            g_strchug(gap + 1);
        }
    }
    return true;
}

const Kind KIND_ARGUMENTS = {read_arguments, write_texts, clear_texts, .reads_null = true};

// A list of patterns matches what any of them does.
static bool read_pattern(Value value, void *field, GError **err) {
    g_autoptr(GPtrArray) patterns = g_ptr_array_new_with_free_func(g_free);
    if (!add_items(value, patterns, err))
        return false;
    if (patterns->len == 0)
        return value_fail(value, err, "needs at least one pattern");
    g_ptr_array_add(patterns, NULL);
    g_autofree char *pattern = g_strjoinv("|", (char **)patterns->pdata);
    g_autoptr(GError) problem = NULL;
    *(GRegex **)field = g_regex_new(pattern, 0, 0, &problem);
    if (!problem)
        return true;
    // GLib's message quotes the pattern in characters that depend on the locale; its last part is the reason.
    const char *reason = g_strrstr(problem->message, ": ");
    return value_fail(value, err, "takes a regular expression, and `%s` is not one: %s", pattern,
                      reason ? reason + 2 : problem->message);
}

static json_t *write_pattern(G_GNUC_UNUSED const Key *key, const void *field) {
    const GRegex *pattern = *(GRegex *const *)field;
    return json_text(pattern ? g_regex_get_pattern(pattern) : NULL);
}

static void clear_pattern(G_GNUC_UNUSED const Key *key, void *field) {
    g_clear_pointer((GRegex **)field, g_regex_unref);
}

const Kind KIND_PATTERN = {read_pattern, write_pattern, clear_pattern, .reads_null = false};

static bool read_params(Value value, void *field, GError **err) {
    json_t *params = *(json_t **)field = json_object();
    if (value.node->kind != NODE_MAP)
        return value_fail(value, err, "takes `{parameter: value}`");
    for (guint i = 0; i < value.node->keys->len; i++) {
        const Node *name = value.node->keys->pdata[i], *setting = value.node->items->pdata[i];
        if (!setting->text)
            return value_fail((Value){value.key, setting, value.path}, err, "takes one value for `%s`", name->text);
        json_object_set_new(params, name->text, json_text(setting->text));
    }
    return true;
}

static bool read_labels(Value value, void *field, GError **err) {
    json_t *labels = *(json_t **)field = json_object();
    if (value.node->kind != NODE_MAP)
        return value_fail(value, err, "takes `{label: {parameter: value}}`");
    for (guint i = 0; i < value.node->keys->len; i++) {
        const Node *name = value.node->keys->pdata[i];
        g_autofree char *path = g_strconcat(value.path, ".", name->text, NULL);
        g_autoptr(json_t) params = NULL;
        if (!read_params((Value){value.key, value.node->items->pdata[i], path}, &params, err))
            return false;
        json_object_set(labels, name->text, params);
    }
    return true;
}

static json_t *write_object(G_GNUC_UNUSED const Key *key, const void *field) {
    const json_t *object = *(json_t *const *)field;
    return object ? json_deep_copy(object) : json_null();
}

static void clear_object(G_GNUC_UNUSED const Key *key, void *field) {
    g_clear_pointer((json_t **)field, json_decref);
}

const Kind KIND_PARAMS = {read_params, write_object, clear_object, .reads_null = false};
const Kind KIND_LABELS = {read_labels, write_object, clear_object, .reads_null = false};
