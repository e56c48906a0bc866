#include "analysis/comment/tables.h"

#include "analysis/comment/grid.h"
#include "analysis/comment/pasted.h"
#include "analysis/text/pattern.h"

static const char *suite_of(const Reading *reading, const Page *page, const Table *table) {
    g_autofree char *name = pattern_replace(PATTERN("\\h++Results\\b.*|:$"), table->heading, "");
    bool named =
        reading->layout == LAYOUT_TABLE ||
        (reading->layout == LAYOUT_LDBC && pattern_matches(PATTERN("\\bResults\\b|Scalability"), table->heading));
    return named && *name ? g_string_chunk_insert_const(page->texts, name) : NULL;
}

// A title over the only table is not the name of a suite.
static void forget_lone_suite(Reading *reading, GHashTable *titles) {
    const char *lone = NULL;
    for (guint i = 0; i < reading->entries->len; i++) {
        const Entry *entry = &g_array_index(reading->entries, Entry, i);
        const char *suite = entry->figures[SIDE_HEAD].suite;
        if (entry->aside || entry->lone || !entry->figures[SIDE_HEAD].shape)
            continue;
        if (!g_hash_table_contains(titles, suite) || (lone && lone != suite))
            return;
        lone = suite;
    }
    for (guint i = 0; i < reading->entries->len; i++)
        g_array_index(reading->entries, Entry, i).figures[SIDE_HEAD].suite = NULL;
}

void tables_read(Reading *reading, const Page *page) {
    g_autofree TableContext *contexts = contexts_read(page, reading->options);
    g_autoptr(FigurePool) pool = pool_new();
    g_autoptr(GHashTable) titles = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < page->tables->len; i++) {
        const Table *table = page->tables->pdata[i];
        Figure common = {
            .clues = contexts[i].clues, .direction = contexts[i].direction, .suite = suite_of(reading, page, table)};
        if (common.suite)
            g_hash_table_add(titles, (void *)common.suite);
        if (table->pasted)
            pasted_read(reading, pool, table->pasted, &contexts[i]);
        else
            grid_read(reading, pool, table, &common);
    }
    pairing_finish(reading, pool);
    if (reading->layout != LAYOUT_LDBC)
        forget_lone_suite(reading, titles);
}
