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
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    if (warnings->len > MAX_WARNINGS || g_ptr_array_find_with_equal_func(warnings, text, g_str_equal, NULL))
        return;
    g_ptr_array_add(warnings, g_strdup(warnings->len < MAX_WARNINGS ? text : "further warnings are left out"));
}

static bool has_direction(const Entry *entry) {
    return entry->figures[SIDE_BASE].value.unit.kind != UNIT_NONE;
}

static double change_of(const Entry *entry) {
    return value_slowdown(&entry->figures[SIDE_BASE].value, &entry->figures[SIDE_HEAD].value);
}

static double slowdown_of(const Entry *entry) {
    return entry->unsided || entry->aside || !has_direction(entry) ? NAN : change_of(entry);
}

static Mark mark_of(const Entry *entry) {
    return entry->figures[SIDE_HEAD].mark ? entry->figures[SIDE_HEAD].mark : entry->figures[SIDE_BASE].mark;
}

enum { MARKS_SOME = 1, MARKS_BACKWARDS = 2 };

// A bot that we do not know is followed in the tables of one shape if it marks a row there, but none that got faster.
static GHashTable *marks_by_shape(const Reading *reading) {
    GHashTable *marks = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < reading->entries->len; i++) {
        const Entry *entry = &g_array_index(reading->entries, Entry, i);
        void *shape = GUINT_TO_POINTER(entry->figures[SIDE_HEAD].shape);
        guint found = GPOINTER_TO_UINT(g_hash_table_lookup(marks, shape));
        if (mark_of(entry) == MARK_REGRESSED && !entry->aside)
            g_hash_table_insert(marks, shape,
                                GUINT_TO_POINTER(found | (slowdown_of(entry) < 0 ? MARKS_BACKWARDS : MARKS_SOME)));
    }
    return marks;
}

static bool marks_decide(const Reading *reading, GHashTable *marks, const Entry *entry) {
    guint shape = entry->figures[SIDE_HEAD].shape;
    if (reading->layout == LAYOUT_LDBC || reading->layout == LAYOUT_BENCHER || reading->layout == LAYOUT_CODSPEED)
        return shape != 0;
    return GPOINTER_TO_UINT(g_hash_table_lookup(marks, GUINT_TO_POINTER(shape))) == MARKS_SOME;
}

// Which way it moved is not known, so either way counts.
static const char *why_unmoved(const Entry *entry, double threshold) {
    const Value *base = &entry->figures[SIDE_BASE].value, *head = &entry->figures[SIDE_HEAD].value;
    bool turned = change_of(entry) < 0;
    const Value *faster = turned ? head : base, *slower = turned ? base : head;
    if (mark_of(entry) == MARK_REGRESSED)
        return NULL;
    if (value_slowdown(faster, slower) < threshold - ROUNDING)
        return "under the threshold";
    return value_errors_overlap(faster, slower) ? "error bars overlap" : NULL;
}

static const char *why_not(const Entry *entry, bool by_marks, double threshold) {
    const Value *base = &entry->figures[SIDE_BASE].value, *head = &entry->figures[SIDE_HEAD].value;
    double slowdown = slowdown_of(entry);
    if (entry->aside)
        return entry->aside;
    if (isnan(base->number) != isnan(head->number))
        return isnan(base->number) ? "new" : "removed";
    if (isnan(change_of(entry)))
        return "no figures to compare";
    if (isnan(slowdown))
        return why_unmoved(entry, threshold);
    if (slowdown < -ROUNDING)
        return "faster";
    if (mark_of(entry) == MARK_REGRESSED) // also if rounding hides the change
        return NULL;
    if (mark_of(entry) == MARK_NOISY)
        return "the bot held it back as noisy";
    if (slowdown < threshold - ROUNDING)
        return "under the threshold";
    if (by_marks)
        return "the bot did not flag it";
    return value_errors_overlap(base, head) ? "error bars overlap" : NULL;
}

static void warn_of_doubt(Reading *reading, const Entry *entry) {
    if (entry->unsided)
        reading_warn(reading, "nothing tells which figures are base's and which head's, so every benchmark that moved "
                              "is flagged; write `Before` and `After` over them, or set `comment.base_column` and "
                              "`comment.head_column` to the words that stand there");
    else if (!has_direction(entry))
        reading_warn(reading, "no unit tells whether higher or lower is better, so every benchmark that moved is "
                              "flagged; set `comment.direction` to higher-is-better or lower-is-better");
}

// Bots list a row again under "all results". The same name with other figures is another row.
static char *identity_of(const Reading *reading, const Entry *entry) {
    g_autofree char *slug = benchmark_slug(entry->benchmark);
    const char *suite = entry->figures[SIDE_HEAD].suite;
    return g_strdup_printf("%s\n%s\n%s\n%.3g %d", slug, entry->full_name ? entry->full_name : "",
                           reading->layout == LAYOUT_LDBC && suite ? suite : "",
                           reading->layout == LAYOUT_BENCHER ? 0 : change_of(entry), entry->aside != NULL);
}

static bool is_set_aside(const Entry *entry) {
    bool removed = isnan(entry->figures[SIDE_HEAD].value.number) && isfinite(entry->figures[SIDE_BASE].value.number);
    return mark_of(entry) == MARK_REGRESSED || (removed && !entry->lone);
}

bool reading_judge(Reading *reading) {
    double threshold = reading->options->threshold > 0 ? reading->options->threshold : TRIAGE_RULE_DEFAULT.threshold;
    g_autoptr(GHashTable) marks = marks_by_shape(reading);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bool compares = false;
    for (guint i = 0; i < reading->entries->len; i++) {
        Entry *entry = &g_array_index(reading->entries, Entry, i);
        const char *why = why_not(entry, marks_decide(reading, marks, entry), threshold);
        g_autofree char *identity = identity_of(reading, entry);
        CommentRow *row = g_hash_table_lookup(seen, identity);
        compares |= !entry->aside;
        if (row && (row->flagged || why))
            continue;
        if (!row) {
            row = g_new(CommentRow, 1);
            *row = (CommentRow){.benchmark = g_steal_pointer(&entry->benchmark),
                                .full_name = g_steal_pointer(&entry->full_name),
                                .suite = g_strdup(entry->figures[SIDE_HEAD].suite)};
            g_ptr_array_add(reading->comment->rows, row);
            g_hash_table_insert(seen, g_steal_pointer(&identity), row);
        }
        row->slowdown = slowdown_of(entry);
        row->flagged = !why;
        row->why = why;
        row->kind = entry->kind;
        row->set_aside = why && is_set_aside(entry);
        if (row->flagged)
            warn_of_doubt(reading, entry);
    }
    return compares;
}
