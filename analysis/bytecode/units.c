#include "analysis/bytecode/units.h"

#include "analysis/bytecode/diff.h"
#include "analysis/bytecode/fingerprint.h"
#include "analysis/bytecode/hash.h"
#include "analysis/text/pattern.h"

enum {
    LINE_INSTRUCTIONS_MIN = 7, // shorter lines, such as the head of a loop, are alike everywhere
    MOVED_WEIGHT_MIN = 10,     // in instructions; a call weighs this much by itself
};

const GPtrArray *code_units(const CodeDiff *code) {
    return code->units;
}

static int compare_indexes(const void *a, const void *b) {
    return (int)(*(const CodeUnit *const *)a)->index - (int)(*(const CodeUnit *const *)b)->index;
}

static void add_needs(const Group *group, GPtrArray *units, GHashTable *hubs_passed) {
    GHashTableIter needs;
    g_hash_table_iter_init(&needs, group->needs);
    for (Group *needed; g_hash_table_iter_next(&needs, (void **)&needed, NULL);) {
        if (needed->is_hub && g_hash_table_add(hubs_passed, needed))
            add_needs(needed, units, hubs_passed);
        else if (!needed->is_hub && group_root(needed)->differs)
            g_ptr_array_add(units, group_root(needed));
    }
}

GPtrArray *units_close(const CodeDiff *code, const GPtrArray *units) {
    g_autofree bool *taken = g_new0(bool, code->units->len);
    g_autoptr(GHashTable) hubs_passed = g_hash_table_new(NULL, NULL);
    GPtrArray *closed = g_ptr_array_new();
    g_autoptr(GPtrArray) next = g_ptr_array_new();
    g_ptr_array_extend(next, (GPtrArray *)units, NULL, NULL);
    for (guint done = 0; next->len > 0;) {
        for (guint i = 0; i < next->len; i++) {
            CodeUnit *unit = next->pdata[i];
            if (!taken[unit->index])
                g_ptr_array_add(closed, unit);
            taken[unit->index] = true;
        }
        for (g_ptr_array_set_size(next, 0); done < closed->len; done++)
            add_needs(closed->pdata[done], next, hubs_passed);
        g_ptr_array_sort(next, compare_indexes);
    }
    return closed;
}

static void add_work(GHashTable *work, guint64 piece, int weight) {
    int before = GPOINTER_TO_INT(g_hash_table_lookup(work, HASH_KEY(piece)));
    g_hash_table_insert(work, HASH_KEY(piece), GINT_TO_POINTER(before + weight));
}

// Calls that unrelated edits add and drop all the time.
static bool is_commonplace(const char *callee) {
    const GRegex *common = PATTERN("^(java\\.lang\\.|kotlin\\.jvm\\.internal\\.|org\\.slf4j\\.|"
                                   "java\\.util\\.(Objects|Optional|Iterator)\\.)|"
                                   "^java\\.util\\..*\\.(get|size|isEmpty|iterator|add|put|<init>)$");
    return !g_utf8_validate(callee, -1, NULL) || pattern_matches(common, callee);
}

static void add_lines(GHashTable *work, const Member *method, int sign) {
    g_autoptr(GArray) instructions = instructions_decode(method);
    g_autoptr(GArray) hashes =
        fingerprint_instructions(method, instructions, (Naming){.loose = true, .self = method->class->name});
    g_autoptr(GArray) runs = fingerprint_lines(instructions, hashes);
    for (guint i = 0; i < runs->len; i++) {
        const LineRun *run = &g_array_index(runs, LineRun, i);
        if (run->end - run->start >= LINE_INSTRUCTIONS_MIN)
            add_work(work, run->hash, sign * (int)(run->end - run->start));
    }
}

// The calls and lines that a unit gained (a positive weight) or lost.
static GHashTable *work_of(const CodeUnit *unit) {
    GHashTable *work = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < unit->methods->len; i++) {
        const Change *change = unit->methods->pdata[i];
        for (guint at = 0; at < change->method.calls->len; at++) {
            const CodeCall *call = &g_array_index(change->method.calls, CodeCall, at);
            if (call->head != call->base && !is_commonplace(call->name))
                add_work(work, hash_text(0, call->name), ((int)call->head - (int)call->base) * MOVED_WEIGHT_MIN);
        }
        for (int side = BASE; side < SIDES; side++)
            if (change->members[side])
                add_lines(work, change->members[side], side == HEAD ? 1 : -1);
    }
    return work;
}

static bool trades_with(GHashTable *work, GHashTable *other) {
    int moved = 0;
    GHashTableIter pieces;
    g_hash_table_iter_init(&pieces, work);
    for (void *piece, *weight; g_hash_table_iter_next(&pieces, &piece, &weight) && moved < MOVED_WEIGHT_MIN;) {
        int own = GPOINTER_TO_INT(weight), theirs = GPOINTER_TO_INT(g_hash_table_lookup(other, piece));
        if ((own > 0 && theirs < 0) || (own < 0 && theirs > 0))
            moved += MIN(ABS(own), ABS(theirs));
    }
    return moved >= MOVED_WEIGHT_MIN;
}

static bool took_method_from(const CodeDiff *code, const CodeUnit *unit, const CodeUnit *other) {
    for (guint i = 0; i < unit->methods->len; i++) {
        const CodeMethod *method = unit->methods->pdata[i];
        if (method->change == CODE_MOVED && code_unit_of(code, method->base.name) == other)
            return true;
    }
    return false;
}

GPtrArray *units_sharing_work(const CodeDiff *code, const GPtrArray *units) {
    g_autoptr(GPtrArray) works = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    for (guint i = 0; i < units->len; i++)
        g_ptr_array_add(works, work_of(units->pdata[i]));
    GPtrArray *sharing = g_ptr_array_new();
    for (guint i = 0; i < code->units->len; i++) {
        CodeUnit *other = code->units->pdata[i];
        if (g_ptr_array_find((GPtrArray *)units, other, NULL))
            continue;
        g_autoptr(GHashTable) work = work_of(other);
        bool shares = false;
        for (guint at = 0; at < units->len && !shares; at++) {
            const CodeUnit *unit = units->pdata[at];
            // A library is large enough to have gained or lost nearly any call.
            shares = (!unit->dependency && !other->dependency && trades_with(works->pdata[at], work)) ||
                     took_method_from(code, unit, other) || took_method_from(code, other, unit);
        }
        if (shares)
            g_ptr_array_add(sharing, other);
    }
    return sharing;
}
