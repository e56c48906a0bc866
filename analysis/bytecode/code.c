// Questions to a finished comparison.
#include "analysis/bytecode/code.h"

#include "analysis/bytecode/diff.h"
#include "analysis/bytecode/names.h"

#include <string.h>

const GPtrArray *code_methods(const CodeDiff *code) {
    return code->methods;
}

const GPtrArray *code_resources(const CodeDiff *code) {
    return code->resources;
}

const GPtrArray *code_files(const CodeDiff *code) {
    return code->files;
}

const GPtrArray *code_dependencies(const CodeDiff *code) {
    return code->dependencies;
}

const GPtrArray *code_warnings(const CodeDiff *code) {
    return code->warnings;
}

unsigned code_release(const CodeDiff *code) {
    return code->builds[HEAD].release;
}

bool code_identical(const CodeDiff *code) {
    return code->units->len == 0 && code->files->len == 0 && code->warnings->len == 0;
}

const GPtrArray *code_find(const CodeDiff *code, const char *frame) {
    const char *dot = strrchr(frame, '.');
    if (!dot)
        return NULL;
    g_autofree char *stem = g_str_equal(dot, ".access$") ? g_strdup(".access") : name_without_numbers(dot);
    g_autofree char *key = g_strdup_printf("%.*s%s", (int)(dot - frame), frame, stem);
    return g_hash_table_lookup(code->frames, key);
}

const char *code_head_name(const CodeDiff *code, const char *frame) {
    return g_hash_table_lookup(code->renamed, frame);
}

static const JarEntry *find_on_either_side(const CodeDiff *code, const char *name) {
    const JarEntry *entry = NULL;
    for (int side = HEAD; side >= BASE && !entry; side--)
        entry = classpath_find_class(code->builds[side].path, name, code->builds[side].release);
    return entry;
}

const JarEntry *diff_find_class(const CodeDiff *code, const char *name) {
    g_autofree char *path = g_strdelimit(g_strdup(name), ".", '/');
    const JarEntry *entry = find_on_either_side(code, path);
    path[name_package_length(path)] = '\0';
    return entry ? entry : find_on_either_side(code, path);
}

CodeOrigin code_origin(const CodeDiff *code, const char *name) {
    const JarEntry *entry = diff_find_class(code, name);
    const Owner *owner = entry ? origins_owner(code->origins, entry) : NULL;
    return owner ? owner->origin : CODE_UNKNOWN;
}

static json_t *size_to_json(const CodeShape *shape) {
    return shape->name ? json_integer(shape->size) : json_null();
}

static json_t *calls_to_json(const CodeMethod *method, bool added) {
    json_t *names = json_array();
    for (guint i = 0; i < method->calls->len && method->change == CODE_MODIFIED; i++) {
        const CodeCall *call = &g_array_index(method->calls, CodeCall, i);
        if (added ? call->head > call->base : call->head < call->base)
            json_array_append_new(names, json_text(call->name));
    }
    return names;
}

json_t *code_dependency_to_json(const CodeDependency *dependency) {
    return dependency ? json_pack("{so so so}", "name", json_text(dependency->name), "base",
                                  json_text(dependency->base), "head", json_text(dependency->head))
                      : json_null();
}

static json_t *method_to_json(const CodeMethod *method) {
    static const char *const CHANGES[] = {[CODE_MODIFIED] = "modified",
                                          [CODE_ADDED] = "added",
                                          [CODE_REMOVED] = "removed",
                                          [CODE_RENAMED] = "renamed",
                                          [CODE_MOVED] = "moved"};
    const CodePlace *place = &method->place;
    return json_pack("{so so ss s{so so} so so so so so so}", "name", json_text(method->name), "descriptor",
                     json_text(method->descriptor), "change", CHANGES[method->change], "size", "base",
                     size_to_json(&method->base), "head", size_to_json(&method->head), "file", json_text(place->file),
                     "line", place->line ? json_integer(place->line) : json_null(), "commit", json_text(place->commit),
                     "calls_added", calls_to_json(method, true), "calls_removed", calls_to_json(method, false),
                     "dependency", code_dependency_to_json(method->dependency));
}

json_t *code_to_json(const CodeDiff *code) {
    json_t *list = json_array();
    for (guint i = 0; i < code->methods->len; i++) {
        const CodeMethod *method = code->methods->pdata[i];
        if (method->origin != CODE_GENERATED)
            json_array_append_new(list, method_to_json(method));
    }
    return list;
}
