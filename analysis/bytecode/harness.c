// Whether one benchmark measures the same thing on both sides: its method, its states and what they run of their own.
#include "analysis/bytecode/class_reader.h"
#include "analysis/bytecode/code.h"
#include "analysis/bytecode/diff.h"
#include "analysis/bytecode/names.h"

#include <string.h>

typedef struct {
    const CodeDiff *code;
    const char *name;    // of the benchmark's method or group
    GHashTable *classes; // its class, its states and their supertypes, by name
    GPtrArray *in_order; // the same
    GPtrArray *loaded;   // those of them that are unchanged
    GPtrArray *methods;  // of Member: what JMH calls, then what that calls in these classes
} Harness;

static void add_class(Harness *harness, const char *name);

static bool is_measured(const Harness *harness, const Member *method) {
    g_autofree char *group = g_strdup_printf("/Group(value=\"%s\")", harness->name);
    return annotations_have_jmh(method->annotations, "Benchmark") &&
           (g_str_equal(method->name, harness->name) || strstr(method->annotations, group));
}

static void add_method(Harness *harness, const Member *method) {
    if (!g_ptr_array_find(harness->methods, method, NULL))
        g_ptr_array_add(harness->methods, (Member *)method);
}

static void add_entry_points(Harness *harness, const ClassFile *class) {
    for (guint i = 0; i < class->methods->len; i++) {
        const Member *method = class->methods->pdata[i];
        if (*method->name == '<')
            add_method(harness, method);
        if (!is_measured(harness, method) && !annotations_mark_fixture(method->annotations))
            continue;
        add_method(harness, method);
        g_autofree char *parameters = g_strndup(method->descriptor, strcspn(method->descriptor, ")"));
        const char *at = parameters;
        for (char *state; (state = name_next_class(&at)); g_free(state))
            add_class(harness, state);
    }
}

static void add_class(Harness *harness, const char *name) {
    const Build *head = &harness->code->builds[HEAD];
    const JarEntry *entry = classpath_find_class(head->path, name, head->release);
    if (!entry || g_hash_table_contains(harness->classes, name) ||
        origins_owner(harness->code->origins, entry)->origin != CODE_PROJECT)
        return;
    ClassFile *class = build_class(head, name);
    if (!class && (class = classfile_load(entry, NULL)))
        g_ptr_array_add(harness->loaded, class);
    if (!class)
        return;
    g_hash_table_insert(harness->classes, g_strdup(name), class);
    g_ptr_array_add(harness->in_order, class);
    add_entry_points(harness, class);
    for (guint i = 0; i < class->supertypes->len; i++)
        add_class(harness, class->supertypes->pdata[i]);
}

// A call may mean an override or an inherited method, so any of that signature in these classes counts.
static void add_callees(Harness *harness, const Member *method) {
    g_autoptr(GArray) instructions = instructions_decode(method);
    for (guint i = 0; i < instructions->len; i++) {
        const Constant *callee = instruction_callee(method->class, instruction_at(instructions, i));
        for (guint at = 0;
             callee && g_hash_table_contains(harness->classes, callee->text) && at < harness->in_order->len; at++) {
            const Member *target = classfile_member(harness->in_order->pdata[at], callee->name, callee->descriptor);
            if (target)
                add_method(harness, target);
        }
    }
}

static bool is_own_edit(const Harness *harness, const Change *change) {
    const Member *base = change->members[BASE], *head = change->members[HEAD];
    if (change->method.change == CODE_REMOVED)
        return annotations_mark_fixture(base->annotations) &&
               g_hash_table_contains(harness->classes, base->class->name);
    if (change->inlined && !g_hash_table_contains(harness->classes, change->inlined->name))
        return false;
    return (change->method.change == CODE_MODIFIED || change->method.change == CODE_ADDED) &&
           g_ptr_array_find(harness->methods, head, NULL);
}

// The measured method if that changed, else a fixture, else a helper.
static const CodeMethod *changed_method(const Harness *harness) {
    const CodeMethod *best = NULL;
    for (guint i = 0; i < harness->code->methods->len; i++) {
        const CodeMethod *method = harness->code->methods->pdata[i];
        if (is_own_edit(harness, (const Change *)method) &&
            (!best || 2 * method->is_benchmark + method->is_fixture > 2 * best->is_benchmark + best->is_fixture))
            best = method;
    }
    return best;
}

static const char *changed_annotation(const Harness *harness) {
    g_autoptr(GPtrArray) annotated = g_ptr_array_copy(harness->methods, NULL, NULL);
    for (guint i = 0; i < harness->in_order->len; i++) {
        ClassFile *class = harness->in_order->pdata[i];
        g_ptr_array_add(annotated, class);
        g_ptr_array_extend(annotated, class->fields, NULL, NULL);
    }
    const char *detail = NULL;
    for (guint i = 0; i < annotated->len && !detail; i++)
        detail = g_hash_table_lookup(harness->code->details, annotated->pdata[i]);
    return detail;
}

// JMH writes a nested class with a dot, so the last dots are tried as dollars until a class is found.
static void add_benchmark_class(Harness *harness, char *name) {
    g_strdelimit(name, ".", '/');
    for (add_class(harness, name); harness->in_order->len == 0 && strchr(name, '/'); add_class(harness, name))
        *strrchr(name, '/') = '$';
}

char *code_benchmark_change(const CodeDiff *code, const char *benchmark, const CodeMethod **method) {
    const char *dot = strrchr(benchmark, '.');
    g_autofree char *class_name = g_strndup(benchmark, dot ? dot - benchmark : 0);
    g_autoptr(GHashTable) classes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) in_order = g_ptr_array_new(), methods = g_ptr_array_new();
    g_autoptr(GPtrArray) loaded = g_ptr_array_new_with_free_func((GDestroyNotify)classfile_free);
    Harness harness = {code, dot ? dot + 1 : benchmark, classes, in_order, loaded, methods};
    add_benchmark_class(&harness, class_name);
    for (guint i = 0; i < methods->len; i++)
        add_callees(&harness, methods->pdata[i]);

    const CodeMethod *changed = changed_method(&harness);
    const char *detail = changed_annotation(&harness);
    *method = changed;
    if (!changed)
        return detail ? g_strconcat(detail, ".", NULL) : NULL;
    const char *role = changed->is_benchmark ? "benchmark method"
                       : changed->is_fixture ? "fixture"
                                             : "benchmark's helper";
    const char *what = changed->change == CODE_ADDED     ? "is new"
                       : changed->change == CODE_REMOVED ? "was removed"
                                                         : "changed";
    return g_strdup_printf("The %s `%s` %s%s%s.", role, changed->name, what, detail ? ", and " : "",
                           detail ? detail : "");
}
