#include "analysis/jmh/catalogue.h"

#include <string.h>

static void family_free(void *data) {
    Family *family = data;
    g_ptr_array_unref(family->cases);
    json_decref(family->values);
    g_hash_table_unref(family->spreads);
    g_free(family);
}

// Its last part, or with `parts` of 2 its last two.
static char *tail_of(const char *name, int parts) {
    const char *tail = name + strlen(name);
    while (tail && parts-- > 0)
        tail = memrchr(name, '.', tail - name);
    return g_ascii_strdown(tail ? tail + 1 : name, -1);
}

static Family *add_family(Catalogue *catalogue, const char *name) {
    Family *family = g_new(Family, 1);
    *family = (Family){name, g_ptr_array_new(), json_object(),
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref)};
    g_ptr_array_add(catalogue->families, family);
    for (int parts = 1; parts <= 1 + (strchr(name, '.') != NULL); parts++) {
        g_autofree char *tail = tail_of(name, parts);
        GPtrArray *alike = g_hash_table_lookup(catalogue->by_tail, tail);
        if (!alike)
            g_hash_table_insert(catalogue->by_tail, g_steal_pointer(&tail), alike = g_ptr_array_new());
        g_ptr_array_add(alike, family);
    }
    return family;
}

Catalogue *catalogue_new(const GPtrArray *cases) {
    Catalogue *catalogue = g_new(Catalogue, 1);
    *catalogue = (Catalogue){g_ptr_array_new_with_free_func(family_free),
                             g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref),
                             g_hash_table_new(benchmark_hash, benchmark_equal), 0};
    Family *family = NULL;
    for (guint i = 0; i < cases->len; i++) {
        BenchCase *item = cases->pdata[i];
        if (!family || !g_str_equal(family->name, item->benchmark->name))
            family = add_family(catalogue, item->benchmark->name);
        g_ptr_array_add(family->cases, item);
        g_hash_table_add(catalogue->cases, item->benchmark);
        const char *key;
        json_t *value;
        json_object_foreach(item->benchmark->params, key, value) {
            if (!json_object_get(family->values, key))
                json_object_set_new(family->values, key, json_object());
            json_object_set(json_object_get(family->values, key), json_string_value(value), value);
        }
    }
    return catalogue;
}

void catalogue_free(Catalogue *catalogue) {
    g_hash_table_unref(catalogue->cases);
    g_hash_table_unref(catalogue->by_tail);
    g_ptr_array_unref(catalogue->families);
    g_free(catalogue);
}

const GPtrArray *catalogue_candidates(const Catalogue *catalogue, const char *name) {
    g_autofree char *tail = tail_of(name, 2);
    return g_hash_table_lookup(catalogue->by_tail, tail);
}

static GPtrArray *spread_of(const Family *family, const json_t *given, bool mode_given) {
    GPtrArray *spread = g_ptr_array_new();
    g_autoptr(GHashTable) seen =
        g_hash_table_new_full(benchmark_hash, benchmark_equal, (GDestroyNotify)benchmark_free, NULL);
    for (guint i = 0; i < family->cases->len; i++) {
        const Benchmark *listed = ((const BenchCase *)family->cases->pdata[i])->benchmark;
        Benchmark *overridden = benchmark_new("", mode_given ? JMH_MODE_UNKNOWN : listed->mode, listed->params);
        json_object_update(overridden->params, (json_t *)given);
        if (g_hash_table_add(seen, overridden))
            g_ptr_array_add(spread, family->cases->pdata[i]);
    }
    return spread;
}

// It depends on which parameters are given and not on their values, so all the rows of a table share one.
const GPtrArray *family_spread(Family *family, const json_t *given, bool mode_given) {
    g_autoptr(GString) question = g_string_new(mode_given ? "mode" : "");
    const char *key;
    json_t *value;
    json_object_foreach((json_t *)given, key, value)
        g_string_append_printf(question, "\n%s", key);
    GPtrArray *spread = g_hash_table_lookup(family->spreads, question->str);
    if (!spread)
        g_hash_table_insert(family->spreads, g_strdup(question->str), spread = spread_of(family, given, mode_given));
    return spread;
}
