#include "analysis/bytecode/reach.h"

#include "analysis/bytecode/class_reader.h"
#include "analysis/bytecode/diff.h"
#include "analysis/bytecode/names.h"
#include "analysis/model/benchmark.h"
#include "analysis/model/source_diff.h"
#include "analysis/text/pattern.h"
#include "analysis/text/text.h"

#include <string.h>

enum { DEEPEST_HIERARCHY = 64 };

// Methods are named as `org/example/Buf.putInt`, so overloads count together.
struct Reach {
    GHashTable *classes;  // by name, to ClassFile
    GHashTable *subtypes; // a class's name, to a GPtrArray of the names of its direct subtypes
    GHashTable *changed_methods;
    GHashTable *changed_classes; // in more than the code of their methods
};

static GHashTable *names_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static void add_class(Reach *reach, GBytes *bytes) {
    ClassFile *class = classfile_parse(bytes, NULL);
    if (!class || g_hash_table_contains(reach->classes, class->name)) {
        g_clear_pointer(&class, classfile_free);
        return;
    }
    g_hash_table_insert(reach->classes, (char *)class->name, class);
    for (guint i = 0; i < class->supertypes->len; i++) {
        char *parent = class->supertypes->pdata[i];
        if (!g_hash_table_contains(reach->subtypes, parent))
            g_hash_table_insert(reach->subtypes, parent, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(reach->subtypes, parent), (char *)class->name);
    }
}

static void add_changed_classes(Reach *reach, const CodeUnit *unit) {
    for (guint i = 0; i < unit->entries->len; i++) {
        const char *entry = unit->entries->pdata[i];
        if (jar_path_is_class(entry))
            g_hash_table_add(reach->changed_classes, g_strndup(entry, strlen(entry) - strlen(".class")));
    }
}

// A removed override changes what its callers run, though they are the same.
static void add_change(Reach *reach, const Change *change) {
    const Member *base = change->members[BASE], *head = change->members[HEAD];
    if (head && change->method.change != CODE_RENAMED)
        g_hash_table_add(reach->changed_methods, g_strjoin(".", head->class->name, head->name, NULL));
    else if (!head && !(base->access & (ACC_PRIVATE | ACC_STATIC)))
        g_hash_table_add(reach->changed_classes, g_strdup(base->class->name));
}

Reach *reach_new(const CodeDiff *code, GHashTable *classes) {
    Reach *reach = g_new(Reach, 1);
    *reach = (Reach){g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)classfile_free),
                     g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref),
                     names_new(), names_new()};
    GHashTableIter each;
    g_hash_table_iter_init(&each, classes);
    for (void *bytes; g_hash_table_iter_next(&each, NULL, &bytes);)
        add_class(reach, bytes);
    for (guint i = 0; i < code->methods->len; i++)
        add_change(reach, code->methods->pdata[i]);
    for (guint i = 0; i < code->units->len; i++) {
        const CodeUnit *unit = code->units->pdata[i];
        if (unit->dependency || unit->details->len > 0 || unit->methods->len == 0)
            add_changed_classes(reach, unit);
    }
    return reach;
}

void reach_free(Reach *reach) {
    g_hash_table_unref(reach->changed_classes);
    g_hash_table_unref(reach->changed_methods);
    g_hash_table_unref(reach->subtypes);
    g_hash_table_unref(reach->classes);
    g_free(reach);
}

// What a build file or a source does to a benchmark shows in the jars.
static bool may_be_read(const char *path) {
    const GRegex *inert =
        PATTERN("(^|/)(\\.[^/]+/|\\.[^/]+$|(pom\\.xml|mvnw|gradlew|readme|license|notice|changes|changelog)"
                "(\\.\\w+)?$|gradle/|gradle\\.properties$|src/(site|changes)/)|\\.(gradle|kts)$|"
                "^(docs?/|[^/]+\\.(md|adoc|rst)$)");
    return !pattern_matches(inert, path) && !(path_is_source(path) && !strstr(path, "resources/"));
}

char *reach_of_all(const CodeDiff *code) {
    if (code->warnings->len > 0)
        return g_strdup("the builds could not be compared in full");
    for (guint i = 0; i < code->resources->len; i++) {
        const char *path = code->resources->pdata[i];
        if (!g_str_equal(path, JAR_BENCHMARK_LIST) &&
            !pattern_matches(PATTERN("^META-INF/(license|notice|dependencies|CompilerHints)"), path))
            return g_strdup_printf("any of them may read the resource `%s`", path);
    }
    for (guint i = 0; i < code->files->len; i++)
        if (may_be_read(code->files->pdata[i]))
            return g_strdup_printf("any of them may read the file `%s`", (const char *)code->files->pdata[i]);
    return NULL;
}

// With thresholds of nothing and no inlining, C1 compiles each method at its first call, and the log names it.
GStrv reach_jvm_options(const Reach *reach, const char *log) {
    g_autoptr(GStrvBuilder) options = g_strv_builder_new();
    g_autofree char *logging = g_strdup_printf("-Xlog:jit+compilation=debug:file=\"%s\":none:filecount=0", log);
    g_strv_builder_add_many(options, "-XX:+TieredCompilation", "-XX:TieredStopAtLevel=1", "-Xbatch", "-XX:-Inline",
                            "-XX:-DontCompileHugeMethods", "-XX:CompileCommand=quiet", logging, NULL);
    g_autoptr(GHashTable) roots = names_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, reach->classes);
    for (void *name; g_hash_table_iter_next(&each, &name, NULL);) {
        g_autofree char *valid = g_utf8_make_valid(name, -1);
        char *root = pattern_group(PATTERN("^(\\w+/\\w+/|\\w+/|\\w+)"), valid);
        g_autofree char *option =
            root && g_hash_table_add(roots, root)
                ? g_strdup_printf("-XX:CompileCommand=option,%s*.*,double,CompileThresholdScaling,0.00001", root)
                : NULL;
        g_strv_builder_add_many(options, option, NULL);
    }
    return g_strv_builder_end(options);
}

// All that can follow from some methods.
typedef struct {
    const Reach *reach;
    GHashTable *methods, *used, *live; // the last two are classes: any that it names, and those that may have objects
    GHashTable *virtual_calls;
    GPtrArray *pending;
} Walk;

static Walk walk_new(const Reach *reach) {
    return (Walk){reach, names_new(), names_new(), names_new(), names_new(), g_ptr_array_new()};
}

static void walk_clear(Walk *walk) {
    GHashTable *sets[] = {walk->methods, walk->used, walk->live, walk->virtual_calls};
    for (size_t i = 0; i < G_N_ELEMENTS(sets); i++)
        g_hash_table_unref(sets[i]);
    g_ptr_array_unref(walk->pending);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Walk, walk_clear)

static bool add_name(GHashTable *set, const char *class, const char *method) {
    g_autofree char *name = g_strjoin(".", class, method, NULL);
    return !g_hash_table_contains(set, name) && g_hash_table_add(set, g_steal_pointer(&name));
}

// The class's methods of that name, and those that it inherits. With `descriptor`, up to the one that it means.
static void call(Walk *walk, const char *name, const char *method, const char *descriptor, int depth) {
    const ClassFile *class = g_hash_table_lookup(walk->reach->classes, name);
    if (!class || depth > DEEPEST_HIERARCHY)
        return;
    bool is_new = add_name(walk->methods, name, method);
    for (guint i = 0; is_new && i < class->methods->len; i++)
        if (g_str_equal(((const Member *)class->methods->pdata[i])->name, method))
            g_ptr_array_add(walk->pending, class->methods->pdata[i]);
    for (guint i = 0; descriptor && i < class->supertypes->len && !classfile_member(class, method, descriptor); i++)
        call(walk, class->supertypes->pdata[i], method, descriptor, depth + 1);
}

static void use(Walk *walk, const char *name) {
    const ClassFile *class = g_hash_table_lookup(walk->reach->classes, name);
    if (!add_name(walk->used, name, NULL) || !class)
        return;
    call(walk, name, "<clinit>", NULL, 0);
    for (guint i = 0; i < class->supertypes->len; i++)
        use(walk, class->supertypes->pdata[i]);
}

// A library that is handed such an object may call it at any time, as a timer does.
static void make_live(Walk *walk, const char *name) {
    const ClassFile *class = g_hash_table_lookup(walk->reach->classes, name);
    if (!class || !add_name(walk->live, name, NULL))
        return;
    bool is_callback = false;
    for (guint i = 0; i < class->supertypes->len; i++) {
        const char *parent = class->supertypes->pdata[i];
        is_callback |= !g_hash_table_contains(walk->reach->classes, parent) &&
                       !g_strv_contains((const char *[]){"java/lang/Object", "java/lang/Record", "java/lang/Enum",
                                                         "java/io/Serializable", "java/lang/Cloneable", NULL},
                                        parent);
    }
    for (guint i = 0; is_callback && i < class->methods->len; i++) {
        const Member *method = class->methods->pdata[i];
        if (method->access & (ACC_PUBLIC | ACC_PROTECTED) && !(method->access & ACC_STATIC) && *method->name != '<')
            call(walk, name, method->name, NULL, 0);
    }
}

static void follow(Walk *walk, const Member *method) {
    use(walk, method->class->name);
    if (g_str_equal(method->name, "<init>"))
        make_live(walk, method->class->name);
    g_autoptr(GArray) instructions = instructions_decode(method);
    for (guint i = 0; i < instructions->len; i++) {
        const Instruction *instruction = instruction_at(instructions, i);
        const Constant *callee = instruction_callee(method->class, instruction);
        const Constant *named = callee ? callee : classfile_constant(method->class, instruction->constant);
        if (callee || named->tag == POOL_FIELD)
            use(walk, named->text);
        if (!callee)
            continue;
        call(walk, callee->text, callee->name, callee->descriptor, 0);
        if (instruction->op != OP_INVOKESTATIC && *callee->name != '<' &&
            g_hash_table_contains(walk->reach->classes, callee->text))
            add_name(walk->virtual_calls, callee->text, callee->name);
    }
}

static void dispatch(Walk *walk, const char *name, const char *method, int depth) {
    const GPtrArray *subtypes = g_hash_table_lookup(walk->reach->subtypes, name);
    for (guint i = 0; subtypes && i < subtypes->len && depth < DEEPEST_HIERARCHY; i++) {
        if (g_hash_table_contains(walk->live, subtypes->pdata[i]))
            call(walk, subtypes->pdata[i], method, "", 0);
        dispatch(walk, subtypes->pdata[i], method, depth + 1);
    }
}

static void walk_on(Walk *walk) {
    while (walk->pending->len > 0) {
        while (walk->pending->len > 0)
            follow(walk, g_ptr_array_steal_index_fast(walk->pending, walk->pending->len - 1));
        GHashTableIter each;
        g_hash_table_iter_init(&each, walk->virtual_calls);
        for (void *name; g_hash_table_iter_next(&each, &name, NULL);) {
            const char *dot = strrchr(name, '.');
            g_autofree char *class = g_strndup(name, dot - (char *)name);
            dispatch(walk, class, dot + 1, 0);
        }
    }
}

// `also` may be NULL.
static bool overlap(GHashTable *set, GHashTable *other, GHashTable *also) {
    GHashTableIter each;
    g_hash_table_iter_init(&each, set);
    for (void *name; g_hash_table_iter_next(&each, &name, NULL);)
        if (g_hash_table_contains(other, name) && (!also || g_hash_table_contains(also, name)))
            return true;
    return false;
}

Reached reach_judge(const Reach *reach, const char *benchmark, char *log, GHashTable *loaded) {
    g_auto(Walk) all = walk_new(reach), measured = walk_new(reach);
    g_autoptr(GHashTable) executed = names_new();
    bool has_stub = false;
    for (LineReader in = line_reader(log); line_next(&in);) {
        g_auto(GStrv) parts = pattern_groups(PATTERN("(\\S+)::(\\S+)"), in.line);
        if (!parts)
            continue;
        const char *class = g_strdelimit(parts[1], ".", '/');
        has_stub |= g_str_has_suffix(parts[2], "_jmhStub");
        add_name(executed, class, parts[2]);
        call(&all, class, parts[2], NULL, 0);
        if (benchmark_name_matches(benchmark, parts[2]))
            call(&measured, class, parts[2], NULL, 0);
    }
    if (!has_stub || g_hash_table_size(loaded) == 0)
        return REACH_POSSIBLE;
    GHashTableIter each;
    g_hash_table_iter_init(&each, loaded);
    for (void *entry; g_hash_table_iter_next(&each, &entry, NULL);) {
        g_autofree char *class = g_strndup(entry, strlen(entry) - strlen(".class"));
        add_name(measured.live, class, NULL);
        if (!g_hash_table_contains(reach->classes, class)) // one of the project's may be loaded only to be verified
            use(&all, class);
    }
    walk_on(&all);
    walk_on(&measured);
    if (overlap(reach->changed_methods, executed, NULL))
        return overlap(reach->changed_methods, executed, measured.methods) ? REACH_MEASURED : REACH_EXECUTED;
    return overlap(reach->changed_methods, all.methods, NULL) || overlap(reach->changed_classes, all.used, NULL)
               ? REACH_POSSIBLE
               : REACH_NONE;
}
