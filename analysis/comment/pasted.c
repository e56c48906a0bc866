// JMH's own table, pasted once for each side under a label, or once as a diff.
#include "analysis/comment/reading.h"
#include "analysis/error.h"
#include "analysis/jmh/results.h"
#include "analysis/text/pattern.h"
#include "analysis/text/text.h"

#include <math.h>
#include <string.h>

#define MAX_LINE 4000

typedef struct {
    CommentSide side;
    GString *text;
    GPtrArray *results;
} Run;

typedef struct {
    GPtrArray *runs;
    Run *open[3];      // by a diff's sign, the last for lines without one
    char *header;      // also serves later rows that were pasted without it
    CommentSide label; // the last since the rows before
    bool in_log;
} Scan;

static void run_free(void *data) {
    Run *run = data;
    g_string_free(run->text, TRUE);
    g_clear_pointer(&run->results, g_ptr_array_unref);
    g_free(run);
}

static void add_row(Scan *scan, char *line) {
    CommentSide sign = *line == '-' ? SIDE_BASE : *line == '+' ? SIDE_HEAD : SIDE_NONE;
    if (!scan->open[sign]) {
        Run *run = scan->open[sign] = g_new(Run, 1);
        *run = (Run){sign != SIDE_NONE ? sign : scan->label, g_string_new(scan->header), NULL};
        g_ptr_array_add(scan->runs, run);
        scan->label = SIDE_NONE;
    }
    g_string_append_printf(scan->open[sign]->text, "\n%s", line + (sign != SIDE_NONE));
}

static void scan_line(Scan *scan, char *line, const CommentOptions *options) {
    if (pattern_matches(PATTERN("[\\h|](thrpt|avgt|sample|ss)[\\h|]++[\\d≈]"), line)) {
        add_row(scan, line);
        return;
    }
    if (!pattern_matches(PATTERN("\\pL"), line))
        return;
    memset(scan->open, 0, sizeof scan->open);
    if (pattern_matches(PATTERN("\\bBenchmark\\b(?>.*?\\bMode\\b).*\\b(Score|Mean)\\b"), line)) {
        g_free(scan->header);
        scan->header = g_strdup(line + (*line == '-' || *line == '+'));
        scan->in_log = false;
        return;
    }
    // A console log says "baseline" and "control" itself.
    scan->in_log |= pattern_matches(PATTERN("# JMH |# Run complete|REMEMBER: "), line);
    g_autofree char *words = text_strip(pattern_replace(PATTERN("<[^<>]*+>|[#*_`>]"), line, " "));
    CommentSide side = scan->in_log ? SIDE_NONE : side_named(words, options);
    scan->label = side != SIDE_NONE ? side : scan->label;
}

static char *key_of(const JmhResult *result) {
    g_autofree char *label = benchmark_label(result->benchmark);
    return g_strdup_printf("%d %s", result->benchmark->mode, label);
}

// Whether the run repeats a benchmark of the runs that `seen` holds, which then holds it too, or it alone.
static bool repeats(GHashTable *seen, const Run *run, bool alone) {
    bool repeated = false;
    for (guint i = 0; i < run->results->len; i++) {
        g_autofree char *key = key_of(run->results->pdata[i]);
        repeated |= g_hash_table_contains(seen, key);
    }
    if (repeated || alone)
        g_hash_table_remove_all(seen);
    for (guint i = 0; i < run->results->len; i++)
        g_hash_table_add(seen, key_of(run->results->pdata[i]));
    return repeated;
}

// A table without a label goes on with the side before it, unless it measures the same again. False if there are two
// sides and no label at all.
static bool settle_sides(GPtrArray *runs) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    CommentSide side = SIDE_NONE;
    bool repeated_unlabelled = false;
    for (guint i = 0; i < runs->len; i++) {
        Run *run = runs->pdata[i];
        bool repeated = repeats(seen, run, run->side != SIDE_NONE && run->side != side);
        if (run->side == SIDE_NONE && side != SIDE_NONE)
            run->side = repeated ? !side : side;
        repeated_unlabelled |= repeated && run->side == SIDE_NONE;
        for (guint k = 0; side == SIDE_NONE && run->side != SIDE_NONE && repeated && k < i; k++)
            ((Run *)runs->pdata[k])->side = !run->side;
        side = run->side;
    }
    return side != SIDE_NONE || !repeated_unlabelled;
}

static Value value_of(const JmhResult *result) {
    Unit unit = unit_find(result->unit);
    return (Value){result->coarse ? 0 : result->score, result->error / result->score, unit};
}

// The second run of a benchmark on one side goes with its second run on the other.
static void add_result(Reading *reading, GHashTable *waiting[2], const JmhResult *result, CommentSide side) {
    g_autofree char *key = key_of(result);
    GQueue *others = g_hash_table_lookup(waiting[!side], key);
    if (others && others->length > 0) {
        g_array_index(reading->entries, Entry, GPOINTER_TO_UINT(g_queue_pop_head(others))).values[side] =
            value_of(result);
        return;
    }
    GQueue *own = g_hash_table_lookup(waiting[side], key);
    if (!own)
        g_hash_table_insert(waiting[side], g_steal_pointer(&key), own = g_queue_new());
    g_queue_push_tail(own, GUINT_TO_POINTER(reading->entries->len));
    Entry entry = {.benchmark = benchmark_copy(result->benchmark)};
    entry.values[side] = entry.values[!side] = value_of(result);
    entry.values[!side].number = NAN;
    g_array_append_val(reading->entries, entry);
}

static void pair_up(Reading *reading, const GPtrArray *runs) {
    g_autoptr(GHashTable) base = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_queue_free);
    g_autoptr(GHashTable) head = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_queue_free);
    bool has[3] = {false};
    for (guint i = 0; i < runs->len; i++)
        has[((Run *)runs->pdata[i])->side] = true;
    for (guint i = 0; i < runs->len && has[SIDE_BASE] && has[SIDE_HEAD]; i++) {
        const Run *run = runs->pdata[i];
        for (guint k = 0; k < run->results->len && run->side != SIDE_NONE; k++)
            add_result(reading, (GHashTable *[]){base, head}, run->results->pdata[k], run->side);
    }
}

void reading_add_pasted(Reading *reading, const char *text) {
    g_autofree char *copy = g_strdup(text);
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(run_free), runs = g_ptr_array_new();
    Scan scan = {.runs = found, .label = SIDE_NONE};
    for (LineReader in = line_reader(copy); line_next(&in);)
        if (in.rest - in.line < MAX_LINE)
            scan_line(&scan, in.line, reading->options);
    g_free(scan.header);
    for (guint i = 0; i < found->len; i++) {
        Run *run = found->pdata[i];
        g_autoptr(GError) fault = NULL;
        if ((run->results = jmh_results_parse(run->text->str, run->text->len, &fault)))
            g_ptr_array_add(runs, run);
        else if (fault->code != ANALYSIS_ERROR_EMPTY)
            reading_warn(reading, "a pasted table is left out: %s", fault->message);
    }
    if (settle_sides(runs))
        pair_up(reading, runs);
    else
        reading_doubt(reading, g_error_new_literal(ANALYSIS_ERROR, ANALYSIS_ERROR_AMBIGUOUS,
                                                   "cannot tell which JMH table is base and which is head; write "
                                                   "`Before` and `After` above them, or set `comment.base_column` and "
                                                   "`comment.head_column` to the words that stand there"));
}
