#include "analysis/cause/symbols.h"

#include "analysis/stacks/frame.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *prefix;
    Traits traits;
} TRAITS[] = {
    {"ObjectMonitor::wait", TRAIT_WAIT},
    {"ObjectMonitor::notify", 0},
    {"ObjectMonitor::", TRAIT_LOCK | TRAIT_CONTENDED},
    {"ObjectSynchronizer::enter", TRAIT_LOCK | TRAIT_CONTENDED},
    {"ObjectSynchronizer::exit", TRAIT_LOCK | TRAIT_CONTENDED},
    {"ObjectSynchronizer::quick_enter", TRAIT_LOCK | TRAIT_CONTENDED},
    {"LightweightSynchronizer::", TRAIT_LOCK | TRAIT_CONTENDED},
    {"SharedRuntime::complete_monitor_", TRAIT_LOCK | TRAIT_CONTENDED},
    {"SharedRuntime::monitor_", TRAIT_LOCK | TRAIT_CONTENDED},
    {"InterpreterRuntime::monitor", TRAIT_LOCK | TRAIT_CONTENDED},
    {"Runtime1::monitor", TRAIT_LOCK | TRAIT_CONTENDED},
    {"_complete_monitor_locking", TRAIT_LOCK | TRAIT_CONTENDED},
    {"C2 Runtime complete_monitor_locking", TRAIT_LOCK | TRAIT_CONTENDED},
    {"java.util.concurrent.locks.Reentrant", TRAIT_LOCK},
    {"java.util.concurrent.locks.StampedLock", TRAIT_LOCK},
    {"itable stub", TRAIT_DISPATCH},
    {"vtable stub", TRAIT_DISPATCH},
    {"vtable chunks", TRAIT_DISPATCH},
    {"java.util.concurrent.locks.LockSupport.park", TRAIT_WAIT},
    {"jdk.internal.misc.Unsafe.park", TRAIT_WAIT},
    {"sun.misc.Unsafe.park", TRAIT_WAIT},
    {"java.lang.Object.wait", TRAIT_WAIT},
    {"java.lang.Thread.sleep", TRAIT_WAIT},
    {"java.lang.Thread.yield", TRAIT_WAIT},
    {"java.io.File", TRAIT_WAIT},
    {"java.io.RandomAccessFile.", TRAIT_WAIT},
    {"java.io.UnixFileSystem.", TRAIT_WAIT},
    {"java.net.Socket", TRAIT_WAIT},
    {"java.net.Inet", TRAIT_WAIT},
    {"java.nio.MappedMemoryUtils.force", TRAIT_WAIT},
    {"sun.nio.ch.", TRAIT_WAIT},
    {"sun.nio.fs.UnixNativeDispatcher.", TRAIT_WAIT},
    {"__futex_abstimed_wait", TRAIT_WAIT},
    {"pthread_cond_timedwait", TRAIT_WAIT},
    {"pthread_cond_wait", TRAIT_WAIT},
    {"clock_nanosleep", TRAIT_WAIT},
    {"epoll_wait", TRAIT_WAIT},
    {"fdatasync", TRAIT_WAIT},
    {"fsync", TRAIT_WAIT},
};

static Traits traits_of(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(TRAITS); i++)
        if (name[0] == TRAITS[i].prefix[0] && g_str_has_prefix(name, TRAITS[i].prefix))
            return TRAITS[i].traits;
    return 0;
}

char *class_of(const char *method) {
    const char *dot = strrchr(method, '.');
    return dot ? g_strndup(method, dot - method) : g_strdup(method);
}

const CodeCall *call_to(const CodeMethod *caller, const char *frame) {
    const char *simple = strrchr(frame, '.');
    const CodeCall *alike = NULL;
    for (guint i = 0; simple && i < caller->calls->len; i++) {
        const CodeCall *call = &g_array_index(caller->calls, CodeCall, i);
        if (g_str_equal(call->name, frame))
            return call;
        if (!alike && call->is_virtual && g_str_has_suffix(call->name, simple))
            alike = call;
    }
    return alike;
}

bool has_edited_call_to(const CodeMethod *caller, const char *frame) {
    const CodeCall *call = call_to(caller, frame);
    return call && call->base != call->head;
}

static int size_change(const CodeMethod *method) {
    return abs((int)method->head.size - (int)method->base.size);
}

// The harness and its generated code are nobody's edit.
static bool is_edit(const CodeMethod *method) {
    return method->change != CODE_RENAMED && method->change != CODE_MOVED && method->origin != CODE_GENERATED &&
           method->origin != CODE_JMH;
}

const CodeMethod *changed_method(const CodeDiff *code, const char *name) {
    const GPtrArray *found = code ? code_find(code, name) : NULL;
    const CodeMethod *best = NULL;
    for (guint i = 0; found && i < found->len; i++) {
        const CodeMethod *method = found->pdata[i];
        if (is_edit(method) && (!best || (method->change == best->change && size_change(method) > size_change(best))))
            best = method;
    }
    return best;
}

// Methods that only one side has, by their class: an object that is made somewhere brings all of them along.
static GHashTable *one_sided_by_class(const GPtrArray *methods) {
    GHashTable *classes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < methods->len; i++) {
        CodeMethod *method = methods->pdata[i];
        if (!is_edit(method) || method->change == CODE_MODIFIED)
            continue;
        g_autofree char *name = class_of(method->name);
        if (!g_hash_table_contains(classes, name))
            g_hash_table_insert(classes, g_strdup(name), g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(classes, name), method);
    }
    return classes;
}

static void introduce(Symbols *symbols, GQueue *queue, const GPtrArray *methods, CodeMethod *root) {
    for (guint i = 0; methods && i < methods->len; i++) {
        CodeMethod *method = methods->pdata[i];
        if (is_edit(method) && !g_hash_table_contains(symbols->introducers, method)) {
            g_hash_table_insert(symbols->introducers, method, root);
            g_queue_push_tail(queue, method);
        }
    }
}

// Spreads from every modified method at once, through the calls of methods that only one side has.
static void find_introducers(Symbols *symbols) {
    const GPtrArray *methods = code_methods(symbols->code);
    g_autoptr(GHashTable) classes = one_sided_by_class(methods);
    GQueue queue = G_QUEUE_INIT;
    for (guint i = 0; i < methods->len; i++) {
        CodeMethod *method = methods->pdata[i];
        if (is_edit(method) && method->change == CODE_MODIFIED) {
            g_hash_table_insert(symbols->introducers, method, method);
            g_queue_push_tail(&queue, method);
        }
    }
    for (const CodeMethod *method; (method = g_queue_pop_head(&queue));) {
        CodeMethod *root = g_hash_table_lookup(symbols->introducers, method);
        for (guint i = 0; i < method->calls->len; i++) {
            const CodeCall *call = &g_array_index(method->calls, CodeCall, i);
            if (call->base == call->head)
                continue;
            introduce(symbols, &queue, code_find(symbols->code, call->name), root);
            g_autofree char *made = g_str_has_suffix(call->name, ".<init>") ? class_of(call->name) : NULL;
            if (made)
                introduce(symbols, &queue, g_hash_table_lookup(classes, made), root);
        }
    }
}

Symbols *symbols_new(const CodeDiff *code) {
    Symbols *symbols = g_new(Symbols, 1);
    *symbols = (Symbols){code, g_ptr_array_new_with_free_func(g_free), g_hash_table_new(g_str_hash, g_str_equal),
                         g_hash_table_new(NULL, NULL)};
    if (code)
        find_introducers(symbols);
    return symbols;
}

void symbols_free(Symbols *symbols) {
    g_ptr_array_unref(symbols->all);
    g_hash_table_unref(symbols->by_name);
    g_hash_table_unref(symbols->introducers);
    g_free(symbols);
}

static const Symbol *intern(Symbols *symbols, FrameName name) {
    Symbol *symbol = g_hash_table_lookup(symbols->by_name, name.text);
    if (symbol)
        return symbol;
    size_t size = strlen(name.text) + 1;
    symbol = g_malloc(sizeof *symbol + size);
    char *text = memcpy(symbol + 1, name.text, size);
    *symbol = (Symbol){.name = text,
                       .id = symbols->all->len,
                       .java = name.java,
                       .project = name.project,
                       .traits = traits_of(text),
                       .change = name.java ? changed_method(symbols->code, text) : NULL};
    g_ptr_array_add(symbols->all, symbol);
    g_hash_table_insert(symbols->by_name, text, symbol);
    const CodeMethod *root = g_hash_table_lookup(symbols->introducers, symbol->change);
    if (root && root != symbol->change)
        symbol->introducer = symbols_of_method(symbols, root);
    return symbol;
}

// The bytecode numbers its lambdas, and frames do not.
static const Symbol *intern_from_code(Symbols *symbols, const char *name, bool project) {
    g_autoptr(GString) frame = g_string_new(NULL);
    FrameKind kind = FRAME_UNMARKED;
    frame_normalise(name, strlen(name), frame, &kind);
    return intern(symbols, (FrameName){.text = frame->str, .java = true, .project = project});
}

const Symbol *symbols_of_method(Symbols *symbols, const CodeMethod *method) {
    return intern_from_code(symbols, method->name, true);
}

const Symbol **symbols_of_profile(Symbols *symbols, const Profile *profile, bool is_base) {
    const Symbol **found = g_new(const Symbol *, profile->names->len);
    for (guint i = 0; i < profile->names->len; i++) {
        FrameName name = g_array_index(profile->names, FrameName, i);
        const char *renamed = is_base && name.java && symbols->code ? code_head_name(symbols->code, name.text) : NULL;
        found[i] = renamed ? intern_from_code(symbols, renamed, name.project) : intern(symbols, name);
    }
    return found;
}
