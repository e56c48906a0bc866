#include "analysis/comment/pairing.h"

#include "analysis/text/phrase.h"

#include <math.h>
#include <string.h>

enum { UNITS_COMPARED = 16 };

typedef struct {
    Benchmark *benchmark;
    GArray *figures;
} Series;

struct FigurePool {
    GPtrArray *series; // in the comment's order
    GHashTable *by_name;
};

static void series_free(void *data) {
    Series *series = data;
    benchmark_free(series->benchmark);
    g_array_unref(series->figures);
    g_free(series);
}

FigurePool *pool_new(void) {
    FigurePool *pool = g_new(FigurePool, 1);
    *pool = (FigurePool){g_ptr_array_new_with_free_func(series_free),
                         g_hash_table_new_full(benchmark_hash, benchmark_equal, (GDestroyNotify)benchmark_free, NULL)};
    return pool;
}

void pool_free(FigurePool *pool) {
    g_ptr_array_unref(pool->series);
    g_hash_table_unref(pool->by_name);
    g_free(pool);
}

// JMH shortens packages as the other names of a run allow.
static Benchmark *key_of(const Benchmark *benchmark) {
    return benchmark_new(name_unqualified(benchmark->name), benchmark->mode, benchmark->params);
}

void pool_add(FigurePool *pool, const Benchmark *benchmark, const Figure *figure) {
    g_autoptr(Benchmark) key = key_of(benchmark);
    Series *series = g_hash_table_lookup(pool->by_name, key);
    if (!series) {
        series = g_new(Series, 1);
        *series = (Series){benchmark_copy(benchmark), g_array_new(FALSE, FALSE, sizeof(Figure))};
        g_ptr_array_add(pool->series, series);
        g_hash_table_insert(pool->by_name, g_steal_pointer(&key), series);
    }
    g_array_append_val(series->figures, *figure);
}

static Entry *add_entry(Reading *reading, const Benchmark *benchmark, const char *full_name, Figure base, Figure head) {
    if (!base.value.unit.kind)
        base.value.unit = head.value.unit;
    if (!head.value.unit.kind)
        head.value.unit = base.value.unit;
    head.suite = base.suite == head.suite ? head.suite : NULL; // else the headings name the sides
    Entry entry = {.benchmark = benchmark_copy(benchmark), .full_name = g_strdup(full_name), .figures = {base, head}};
    if (base.value.unit.kind == UNIT_OTHER || head.value.unit.kind == UNIT_OTHER)
        entry.aside = "its figures are no times or rates";
    g_array_append_val(reading->entries, entry);
    return &g_array_index(reading->entries, Entry, reading->entries->len - 1);
}

// The two that are furthest apart.
static void add_unsided(Reading *reading, const Benchmark *benchmark, const char *full_name, const Figure *figures,
                        guint count) {
    const Figure *least = NULL, *most = NULL;
    for (const Figure *figure = figures; figure < figures + count; figure++) {
        if (!(figure->value.number > 0) || !figure->likely)
            continue;
        least = !least || value_slowdown(&least->value, &figure->value) < 0 ? figure : least;
        most = !most || value_slowdown(&most->value, &figure->value) >= 0 ? figure : most;
    }
    if (least != most)
        add_entry(reading, benchmark, full_name, *least, *most)->unsided = true;
}

static guint next_of(const CommentSide *sides, guint count, CommentSide side, guint from) {
    while (from < count && sides[from] != side)
        from++;
    return from;
}

// The second figure of one side goes with the second of the other, or with its last. False if the sides are unclear.
static bool add_pairs(Reading *reading, const Benchmark *benchmark, const char *full_name, const Figure *figures,
                      guint count) {
    g_autofree SideClues *clues = g_new(SideClues, count);
    g_autofree CommentSide *sides = g_new(CommentSide, count);
    for (guint i = 0; i < count; i++)
        clues[i] = figures[i].clues;
    if (!sides_settle(clues, count, sides))
        return false;
    guint next[2] = {next_of(sides, count, SIDE_BASE, 0), next_of(sides, count, SIDE_HEAD, 0)}, at[2] = {0};
    while (next[SIDE_BASE] < count || next[SIDE_HEAD] < count) {
        for (CommentSide side = SIDE_BASE; side <= SIDE_HEAD; side++) {
            at[side] = next[side] < count ? next[side] : at[side];
            next[side] = next_of(sides, count, side, next[side] + 1);
        }
        add_entry(reading, benchmark, full_name, figures[at[SIDE_BASE]], figures[at[SIDE_HEAD]]);
    }
    return true;
}

void pairing_add_row(Reading *reading, const Benchmark *benchmark, const char *full_name, const Figure *figures,
                     guint count) {
    if (!add_pairs(reading, benchmark, full_name, figures, count))
        add_unsided(reading, benchmark, full_name, figures, count);
}

static const Figure *figures_of(const Series *series) {
    return (const Figure *)series->figures->data;
}

static void add_lone(Reading *reading, const Series *series) {
    Figure figure = *figures_of(series), absent = figure;
    absent.value.number = NAN;
    CommentSide side = figure.clues.sentence;
    if (side < SIDE_CURRENT)
        add_entry(reading, series->benchmark, NULL, side == SIDE_BASE ? figure : absent,
                  side == SIDE_BASE ? absent : figure)
            ->lone = true;
}

// Returns whether some benchmark had two figures.
static bool add_pool(Reading *reading, const FigurePool *pool) {
    guint before = reading->entries->len;
    bool paired = false;
    for (guint i = 0; i < pool->series->len; i++) {
        const Series *series = pool->series->pdata[i];
        if (add_pairs(reading, series->benchmark, NULL, figures_of(series), series->figures->len))
            paired = true;
        else
            add_unsided(reading, series->benchmark, NULL, figures_of(series), series->figures->len);
    }
    for (guint i = 0; paired && i < pool->series->len; i++)
        if (((const Series *)pool->series->pdata[i])->figures->len == 1)
            add_lone(reading, pool->series->pdata[i]);
    reading->comment->tentative = before == 0 && !paired;
    return reading->entries->len > before;
}

// The last resort: a parameter whose values are "master" and "PR".
static void add_by_parameter(Reading *reading, const FigurePool *pool) {
    g_autoptr(FigurePool) sided = pool_new();
    for (guint i = 0; i < pool->series->len; i++) {
        const Series *series = pool->series->pdata[i];
        const char *name;
        json_t *value;
        json_object_foreach(series->benchmark->params, name, value) {
            Figure figure = *figures_of(series);
            figure.clues = side_clues(side_named(json_string_value(value), reading->options));
            if (figure.clues.own == SIDE_NONE)
                continue;
            g_autoptr(Benchmark) bare = benchmark_copy(series->benchmark);
            json_object_del(bare->params, name);
            pool_add(sided, bare, &figure);
            break;
        }
    }
    add_pool(reading, sided);
    reading->comment->tentative = true;
}

static const char *method_of(const Benchmark *benchmark) {
    const char *dot = strrchr(benchmark->name, '.');
    return dot ? dot + 1 : benchmark->name;
}

static void note_unit(GHashTable *known, const Benchmark *benchmark, const Value *value) {
    GArray *values = g_hash_table_lookup(known, method_of(benchmark));
    if (!value->unit.kind)
        return;
    if (!values)
        g_hash_table_insert(known, (void *)method_of(benchmark), values = g_array_new(FALSE, FALSE, sizeof(Value)));
    if (values->len < UNITS_COMPARED)
        g_array_append_val(values, *value);
}

// The figures that have a unit, by their benchmark's method.
static GHashTable *known_units(const Reading *reading, const FigurePool *pool) {
    GHashTable *known = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref);
    for (guint i = 0; i < pool->series->len; i++) {
        const Series *series = pool->series->pdata[i];
        for (guint k = 0; k < series->figures->len; k++)
            note_unit(known, series->benchmark, &figures_of(series)[k].value);
    }
    for (guint i = 0; i < reading->entries->len; i++) {
        const Entry *entry = &g_array_index(reading->entries, Entry, i);
        note_unit(known, entry->benchmark, &entry->figures[SIDE_HEAD].value);
    }
    return known;
}

// Another table has the benchmark with much the same figure, and with its unit.
static UnitKind kind_elsewhere(GHashTable *known, const Entry *entry) {
    const GArray *values = g_hash_table_lookup(known, method_of(entry->benchmark));
    UnitKind kind = UNIT_NONE;
    for (guint i = 0; values && i < values->len * 2; i++) {
        const Value *other = &g_array_index(values, Value, i / 2);
        if (!(fabs(log(other->number / entry->figures[i % 2].value.number)) < log(1.5)))
            continue;
        if (kind && kind != other->unit.kind)
            return UNIT_NONE;
        kind = other->unit.kind;
    }
    return kind == UNIT_OTHER ? UNIT_NONE : kind;
}

// From the nearest place that tells: its own table, its mode, another table, the setting, the words around.
static void settle_unit(const Reading *reading, GHashTable *known, Entry *entry) {
    JmhMode mode = entry->benchmark->mode;
    Figure *base = &entry->figures[SIDE_BASE], *head = &entry->figures[SIDE_HEAD];
    if (head->value.unit.kind) {
        entry->benchmark->mode = mode ? mode : head->value.unit.mode;
        return;
    }
    Direction around = base->direction == head->direction || !base->direction ? head->direction
                       : head->direction                                      ? DIRECTION_UNKNOWN
                                                                              : base->direction;
    Unit unit = unit_of_direction(reading->options->direction ? reading->options->direction : around);
    UnitKind kind = !mode ? kind_elsewhere(known, entry) : mode == JMH_MODE_THROUGHPUT ? UNIT_RATE : UNIT_TIME;
    unit.kind = kind ? kind : unit.kind;
    base->value.unit = head->value.unit = unit;
}

static bool is_worth_keeping(const Entry *entry) {
    const Figure *head = &entry->figures[SIDE_HEAD];
    if (entry->aside)
        return head->mark == MARK_REGRESSED;
    return head->value.unit.kind || head->likely;
}

void pairing_finish(Reading *reading, const FigurePool *pool) {
    if (!add_pool(reading, pool) && reading->entries->len == 0)
        add_by_parameter(reading, pool);
    g_autoptr(GHashTable) known = known_units(reading, pool);
    Entry *entries = (Entry *)reading->entries->data;
    for (guint i = 0; i < reading->entries->len; i++)
        settle_unit(reading, known, &entries[i]);
    guint kept = 0;
    for (guint i = 0; i < reading->entries->len; i++) {
        Entry entry = entries[i];
        if (is_worth_keeping(&entry)) {
            entries[i] = entries[kept];
            entries[kept++] = entry;
        }
    }
    g_array_set_size(reading->entries, kept);
}
