#include "analysis/comment/reading.h"

#include "analysis/stats/triage.h"

#include <math.h>

#define MAX_WARNINGS 20
#define ROUNDING 1e-9

void entry_clear(Entry *entry) {
    g_clear_pointer(&entry->benchmark, benchmark_free);
    g_clear_pointer(&entry->full_name, g_free);
}

void reading_warn(Reading *reading, const char *format, ...) {
    GPtrArray *warnings = reading->comment->warnings;
    va_list args;
    va_start(args, format);
    if (warnings->len < MAX_WARNINGS)
        g_ptr_array_add(warnings, g_strdup_vprintf(format, args));
    else if (warnings->len == MAX_WARNINGS)
        g_ptr_array_add(warnings, g_strdup("further warnings are left out"));
    va_end(args);
}

void reading_doubt(Reading *reading, GError *doubt) {
    if (reading->doubt)
        g_error_free(doubt);
    else
        reading->doubt = doubt;
}

static double slowdown_of(const Entry *entry) {
    return value_slowdown(&entry->values[SIDE_BASE], &entry->values[SIDE_HEAD]);
}

// A bot that we do not know is followed if it marks some row, unless it marks one that got faster.
static bool marks_decide(const Reading *reading) {
    if (reading->layout == LAYOUT_LDBC || reading->layout == LAYOUT_BENCHER || reading->layout == LAYOUT_CODSPEED)
        return true;
    bool marked = false, backwards = false;
    for (guint i = 0; i < reading->entries->len; i++) {
        const Entry *entry = &g_array_index(reading->entries, Entry, i);
        marked |= entry->mark == MARK_REGRESSED;
        backwards |= entry->mark == MARK_REGRESSED && slowdown_of(entry) < 0;
    }
    return marked && !backwards;
}

static const char *why_not(const Entry *entry, bool by_marks, double threshold) {
    const Value *base = &entry->values[SIDE_BASE], *head = &entry->values[SIDE_HEAD];
    double slowdown = slowdown_of(entry);
    if (isnan(base->number) != isnan(head->number))
        return isnan(base->number) ? "new" : "removed";
    if (isnan(slowdown))
        return "no figures to compare";
    if (slowdown < -ROUNDING)
        return "faster";
    if (entry->mark == MARK_REGRESSED) // also if rounding hides the change
        return NULL;
    if (entry->mark == MARK_NOISY)
        return "the bot held it back as noisy";
    if (slowdown < threshold - ROUNDING)
        return "under the threshold";
    if (by_marks)
        return "the bot did not flag it";
    return value_errors_overlap(base, head) ? "error bars overlap" : NULL;
}

// Bots list a row again under "all results". The same name with other figures is another row.
static char *identity_of(const Reading *reading, const Entry *entry) {
    g_autofree char *slug = benchmark_slug(entry->benchmark);
    return g_strdup_printf("%s\n%s\n%s\n%.3g", slug, entry->full_name ? entry->full_name : "",
                           reading->layout == LAYOUT_LDBC && entry->suite ? entry->suite : "",
                           reading->layout == LAYOUT_BENCHER ? 0 : slowdown_of(entry));
}

void reading_judge(Reading *reading) {
    bool by_marks = marks_decide(reading);
    double threshold = reading->options->threshold > 0 ? reading->options->threshold : TRIAGE_RULE_DEFAULT.threshold;
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < reading->entries->len; i++) {
        Entry *entry = &g_array_index(reading->entries, Entry, i);
        const char *why = why_not(entry, by_marks, threshold);
        g_autofree char *identity = identity_of(reading, entry);
        CommentRow *row = g_hash_table_lookup(seen, identity);
        if (row && (row->flagged || why))
            continue;
        if (!row) {
            row = g_new(CommentRow, 1);
            *row = (CommentRow){.benchmark = g_steal_pointer(&entry->benchmark),
                                .full_name = g_steal_pointer(&entry->full_name),
                                .suite = g_strdup(entry->suite)};
            g_ptr_array_add(reading->comment->rows, row);
            g_hash_table_insert(seen, g_steal_pointer(&identity), row);
        }
        row->slowdown = slowdown_of(entry);
        row->flagged = !why;
        row->why = why;
    }
}
