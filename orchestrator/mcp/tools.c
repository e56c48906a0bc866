#include "orchestrator/mcp/tools.h"

#include "analysis/templates.h"
#include "orchestrator/error.h"
#include "orchestrator/mcp/answers.h"

#include <string.h>

enum { ANSWER_BYTES = 32000, MOST_ITEMS = 100, CHARACTERS_PER_ITEM = 40, LEAST_CHARACTERS = 200 };

static const struct {
    const char *name;
    json_t *(*answer)(Query *, GError **);
} ANSWERS[] = {
    {"list_runs", answer_runs},           {"get_diagnosis", answer_diagnosis},
    {"hottest_methods", answer_methods},  {"callers_and_children", answer_relatives},
    {"bytecode_change", answer_bytecode}, {"compare_runs", answer_comparison},
};

struct Tools {
    const char *const *folders;
    json_t *catalogue;
};

Tools *tools_new(const char *const *folders) {
    Tools *tools = g_new(Tools, 1);
    *tools = (Tools){folders, json_loads(template_text("mcp/tools.json"), 0, NULL)};
    return tools;
}

void tools_free(Tools *tools) {
    json_decref(tools->catalogue);
    g_free(tools);
}

const char *tools_instructions(const Tools *tools) {
    return json_get_text(tools->catalogue, "instructions");
}

static const json_t *entry_of(const Tools *tools, const char *name) {
    return json_object_get(json_object_get(tools->catalogue, "tools"), name);
}

static json_t *schema_of(const Tools *tools, const char *name) {
    json_t *required = json_object_get(entry_of(tools, name), "required"), *properties = json_object();
    const json_t *lists[] = {required, json_object_get(entry_of(tools, name), "optional")};
    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++)
        for (size_t i = 0; i < json_array_size(lists[list]); i++) {
            const char *key = json_string_value(json_array_get(lists[list], i));
            json_object_set(properties, key, json_object_get(json_object_get(tools->catalogue, "parameters"), key));
        }
    return json_pack("{s:s, s:o, s:O*, s:b}", "type", "object", "properties", properties, "required", required,
                     "additionalProperties", false);
}

json_t *tools_list(const Tools *tools) {
    json_t *list = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(ANSWERS); i++) {
        const char *name = ANSWERS[i].name;
        json_array_append_new(list, json_pack("{s:s, s:s, s:o, s:{s:b, s:b}}", "name", name, "description",
                                              json_get_text(entry_of(tools, name), "description"), "inputSchema",
                                              schema_of(tools, name), "annotations", "readOnlyHint", true,
                                              "openWorldHint", false));
    }
    return list;
}

static bool fits(const json_t *value, const json_t *parameter) {
    if (json_has_text(parameter, "type", "boolean"))
        return json_is_boolean(value);
    if (json_has_text(parameter, "type", "integer"))
        return json_is_integer(value) && json_integer_value(value) >= json_get_integer(parameter, "minimum") &&
               !(json_number_value(value) > json_get_figure(parameter, "maximum"));
    const json_t *choices = json_object_get(parameter, "enum");
    for (size_t i = 0; i < json_array_size(choices); i++)
        if (json_equal(value, json_array_get(choices, i)))
            return true;
    return !choices && json_string_length(value) > 0;
}

static bool check_arguments(const json_t *schema, const json_t *arguments, GError **err) {
    const char *key;
    json_t *value;
    json_object_foreach((json_t *)arguments, key, value) {
        const json_t *parameter = json_object_get(json_object_get(schema, "properties"), key);
        if (!parameter) {
            g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE, "this tool has no parameter `%s`", key);
            return false;
        }
        if (!json_is_null(value) && !fits(value, parameter)) {
            g_autofree char *expected = json_format(parameter, false);
            g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE, "`%s` must fit %s", key, expected);
            return false;
        }
    }
    size_t i;
    json_array_foreach(json_object_get(schema, "required"), i, value)
        if (!json_get_text(arguments, json_string_value(value))) {
            g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE, "`%s` is required", json_string_value(value));
            return false;
        }
    return true;
}

// A copy without nulls, with at most `items` in a list and strings cut to match. It goes no deeper than a report does.
static json_t *shortened(Pool *pool, json_t *value, size_t items) { // NOLINT(misc-no-recursion)
    if (json_is_string(value))
        return json_text(
            phrase_clip(pool, json_string_value(value), (long)MAX(items * CHARACTERS_PER_ITEM, LEAST_CHARACTERS)));
    if (json_is_array(value)) {
        json_t *copy = json_array();
        for (size_t i = 0; i < MIN(json_array_size(value), items); i++)
            json_array_append_new(copy, shortened(pool, json_array_get(value, i), items));
        return copy;
    }
    if (!json_is_object(value))
        return json_incref(value);
    json_t *copy = json_object(), *member;
    const char *key;
    json_object_foreach(value, key, member) {
        if (json_is_null(member) || json_object_get(copy, key))
            continue;
        json_object_set_new(copy, key, shortened(pool, member, items));
        if (json_array_size(member) > items) {
            const char *count = phrase(pool, "%s_omitted", key);
            json_object_set_new(
                copy, count,
                json_integer(json_get_integer(value, count) + (json_int_t)(json_array_size(member) - items)));
        }
    }
    return copy;
}

static json_t *text_result(const char *text, bool failed) {
    return json_pack("{s:[{s:s, s:o}], s:b}", "content", "type", "text", "text", json_text(text), "isError", failed);
}

static json_t *bounded_result(Pool *pool, json_t *answer) {
    for (size_t items = MOST_ITEMS; items >= 2; items = items * 3 / 4) {
        g_autoptr(json_t) copy = shortened(pool, answer, items);
        g_autofree char *text = json_format(copy, false);
        if (strlen(text) <= ANSWER_BYTES)
            return text_result(text, false);
    }
    return text_result("the answer is too large even when shortened; read the run's report.json", true);
}

json_t *tools_call(const Tools *tools, const char *name, const json_t *arguments) {
    for (size_t i = 0; i < G_N_ELEMENTS(ANSWERS); i++) {
        if (g_strcmp0(name, ANSWERS[i].name) != 0)
            continue;
        g_autoptr(GError) error = NULL;
        g_autoptr(Query) query = query_new(tools->folders, arguments);
        g_autoptr(json_t) schema = schema_of(tools, name);
        g_autoptr(json_t) answer = check_arguments(schema, arguments, &error) ? ANSWERS[i].answer(query, &error) : NULL;
        return answer ? bounded_result(query->pool, answer)
                      : text_result(phrase_clip(query->pool, error->message, 2000), true);
    }
    return NULL;
}
