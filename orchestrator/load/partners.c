#include "orchestrator/load/partners.h"

#include "analysis/jmh/spelling.h"

#include <string.h>

// A side without a partner so far.
typedef struct {
    Side *side;
    Benchmark *plain; // its benchmark with the parameters in their plain spelling; NULL for a bare profile
} Lone;

static bool are_alike(const Benchmark *a, const Benchmark *b, Likeness likeness) {
    return a && b ? benchmark_is_like(a, b, likeness) : a == b || likeness == ALIKE_IN_NAME;
}

static void lone_clear(void *lone) {
    benchmark_free(((Lone *)lone)->plain);
}

// The sides by what any two that are alike have in common: their method and, if they count, its parameters.
static GHashTable *sort_lone(const GPtrArray *sides, Likeness likeness, bool all_named) {
    GHashTable *heaps = g_hash_table_new_full(benchmark_hash, benchmark_equal, (GDestroyNotify)benchmark_free,
                                              (GDestroyNotify)g_array_unref);
    for (guint i = 0; i < sides->len; i++) {
        Side *side = sides->pdata[i];
        const Benchmark *own = side->benchmark;
        g_autoptr(json_t) params = own ? spelling_plain_params(own->params) : NULL;
        const char *method = !own || !all_named        ? ""
                             : strrchr(own->name, '.') ? strrchr(own->name, '.') + 1
                                                       : own->name;
        g_autoptr(Benchmark) key = benchmark_new(method, JMH_MODE_UNKNOWN, likeness < ALIKE_IN_NAME ? params : NULL);
        GArray *heap = g_hash_table_lookup(heaps, key);
        if (!heap) {
            g_hash_table_insert(heaps, g_steal_pointer(&key), heap = g_array_new(FALSE, FALSE, sizeof(Lone)));
            g_array_set_clear_func(heap, lone_clear);
        }
        g_array_append_val(heap, ((Lone){side, own ? benchmark_new(own->name, own->mode, params) : NULL}));
    }
    return heaps;
}

// The only one of `heap`, which may be NULL, that is like `lone`; or NULL.
static const Lone *only_alike(const GArray *heap, const Lone *lone, Likeness likeness) {
    const Lone *found = NULL;
    for (guint i = 0; heap && i < heap->len; i++) {
        const Lone *other = &g_array_index(heap, Lone, i);
        if (!are_alike(other->plain, lone->plain, likeness))
            continue;
        if (found)
            return NULL;
        found = other;
    }
    return found;
}

static bool are_named(const GPtrArray *sides) {
    for (guint i = 0; i < sides->len; i++)
        if (!((const Side *)sides->pdata[i])->benchmark)
            return false;
    return true;
}

static void drop_paired(GPtrArray *sides, GHashTable *paired) {
    guint kept = 0;
    for (guint i = 0; i < sides->len; i++)
        if (!g_hash_table_contains(paired, sides->pdata[i]))
            sides->pdata[kept++] = sides->pdata[i];
    g_ptr_array_set_size(sides, (int)kept);
}

// Pairs the sides that are each other's only like, and takes them out of the two lists.
static void pair_alike(GPtrArray *lone_base, GPtrArray *lone_head, Likeness likeness, GHashTable *partners) {
    bool all_named = are_named(lone_base) && are_named(lone_head);
    g_autoptr(GHashTable) of_base = sort_lone(lone_base, likeness, all_named),
                          of_head = sort_lone(lone_head, likeness, all_named);
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    GHashTableIter each;
    g_hash_table_iter_init(&each, of_head);
    for (void *key, *heap; g_hash_table_iter_next(&each, &key, &heap);) {
        for (guint i = 0; i < ((GArray *)heap)->len; i++) {
            const Lone *lone = &g_array_index((GArray *)heap, Lone, i);
            const Lone *partner = only_alike(g_hash_table_lookup(of_base, key), lone, likeness);
            if (!partner || only_alike(heap, partner, likeness) != lone)
                continue;
            g_hash_table_insert(partners, lone->side, partner->side);
            g_hash_table_add(taken, partner->side);
        }
    }
    drop_paired(lone_base, taken);
    drop_paired(lone_head, partners);
}

GHashTable *partners_find(const SideFiles *base, const SideFiles *head, GPtrArray *lone_base) {
    GHashTable *partners = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) unpaired = g_hash_table_new(benchmark_hash, benchmark_equal);
    g_autoptr(GPtrArray) lone_head = g_ptr_array_new();
    for (guint i = 0; i < head->sides->len; i++)
        if (((const Side *)head->sides->pdata[i])->benchmark)
            g_hash_table_insert(unpaired, ((Side *)head->sides->pdata[i])->benchmark, head->sides->pdata[i]);
    for (guint i = 0; i < base->sides->len; i++) {
        Side *side = base->sides->pdata[i],
             *partner = side->benchmark ? g_hash_table_lookup(unpaired, side->benchmark) : NULL;
        if (partner)
            g_hash_table_insert(partners, partner, side);
        else
            g_ptr_array_add(lone_base, side);
    }
    for (guint i = 0; i < head->sides->len; i++)
        if (!g_hash_table_contains(partners, head->sides->pdata[i]))
            g_ptr_array_add(lone_head, head->sides->pdata[i]);
    for (Likeness likeness = 0; likeness < ALIKE_COUNT; likeness++)
        pair_alike(lone_base, lone_head, likeness, partners);
    return partners;
}
