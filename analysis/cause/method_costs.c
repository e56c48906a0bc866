#include "analysis/cause/method_costs.h"

#include "analysis/bytecode/units.h"
#include "analysis/stacks/methods.h"

#include <math.h>
#include <string.h>

enum { HOT_METHODS_OPENED = 10, CHILDREN_LISTED = 12 };

MethodCosts *method_costs_new(const CostTable *table, const Symbols *symbols, bool root_at_project) {
    size_t size = (size_t)symbols->all->len * table->count;
    MethodCosts *costs = g_new(MethodCosts, 1);
    *costs =
        (MethodCosts){table, symbols, root_at_project, symbols->all->len, g_new0(double, size), g_new0(double, size)};
    for (guint fork = 0; fork < table->count; fork++) {
        const ForkCosts *priced = &table->forks[fork];
        g_autoptr(GArray) methods = methods_by_name(priced->fork->profile, (StackView){BUCKETS_KEPT, root_at_project});
        for (guint i = 0; i < methods->len; i++) {
            size_t place = (size_t)priced->symbols[i]->id * table->count + fork;
            costs->self[place] += g_array_index(methods, MethodSamples, i).self * priced->price;
            costs->inclusive[place] += g_array_index(methods, MethodSamples, i).inclusive * priced->price;
        }
    }
    return costs;
}

void method_costs_free(MethodCosts *costs) {
    if (!costs)
        return;
    g_free(costs->self);
    g_free(costs->inclusive);
    g_free(costs);
}

Growth method_costs_inclusive(const MethodCosts *costs, const Symbol *symbol) {
    if (symbol->id >= costs->count)
        return (Growth){0};
    return cost_table_growth(costs->table, costs->inclusive + (size_t)symbol->id * costs->table->count);
}

typedef struct {
    const Symbol *symbol;
    Growth self, inclusive;
    double rank; // what the rows are being sorted by
    bool changed_file, watched, listed;
    GHashTable *children; // Symbol to Child; NULL unless they are wanted
} Row;

typedef struct {
    const Symbol *symbol;
    double cost[2]; // on base and on head
    const Stack *last_counted;
} Child;

static int highest_rank_first(const void *left, const void *right) {
    const Row *a = *(const Row *const *)left, *b = *(const Row *const *)right;
    return a->rank != b->rank ? (a->rank < b->rank ? 1 : -1) : strcmp(a->symbol->name, b->symbol->name);
}

static double by_self(const Row *row) {
    return fmax(row->self.base, row->self.head);
}

static double by_movement(const Row *row) {
    return row->self.moved ? fabs(row->self.amount) : 0;
}

static double by_inclusive_movement(const Row *row) {
    return row->inclusive.moved && row->symbol->project ? fabs(row->inclusive.amount) : 0;
}

static double by_cost_in_changed_file(const Row *row) {
    return row->changed_file ? fmax(row->inclusive.base, row->inclusive.head) : 0;
}

// The rows that rank above zero, the highest first.
static GPtrArray *ranked(GArray *rows, double (*rank)(const Row *)) {
    GPtrArray *order = g_ptr_array_new();
    for (guint i = 0; i < rows->len; i++) {
        Row *row = &g_array_index(rows, Row, i);
        if ((row->rank = rank(row)) > 0)
            g_ptr_array_add(order, row);
    }
    g_ptr_array_sort(order, highest_rank_first);
    return order;
}

static GArray *sampled_rows(const MethodCosts *costs, const GPtrArray *watch) {
    GArray *rows = g_array_sized_new(FALSE, FALSE, sizeof(Row), costs->count);
    const CodeDiff *code = costs->symbols->code;
    for (guint id = 0; id < costs->count; id++) {
        const Symbol *symbol = costs->symbols->all->pdata[id];
        Row row = {.symbol = symbol, .inclusive = method_costs_inclusive(costs, symbol)};
        if (!(row.inclusive.base > 0 || row.inclusive.head > 0))
            continue;
        row.self = cost_table_growth(costs->table, costs->self + (size_t)id * costs->table->count);
        row.changed_file = code && symbol->project && code_unit_of(code, symbol->name);
        for (guint i = 0; watch && i < watch->len; i++)
            row.watched |= strstr(symbol->name, watch->pdata[i]) || method_name_matches(symbol->name, watch->pdata[i]);
        g_array_append_val(rows, row);
    }
    return rows;
}

static void choose_rows(GArray *rows, guint top, const GPtrArray *named) {
    double (*const ranks[])(const Row *) = {by_self, by_movement, by_inclusive_movement, by_cost_in_changed_file};
    for (size_t kind = 0; kind < G_N_ELEMENTS(ranks); kind++) {
        g_autoptr(GPtrArray) order = ranked(rows, ranks[kind]);
        for (guint i = 0; i < order->len && (i < top || top == 0); i++) {
            Row *row = order->pdata[i];
            row->listed = true;
            if (i < HOT_METHODS_OPENED && !row->children)
                row->children = g_hash_table_new_full(NULL, NULL, NULL, g_free);
        }
    }
    for (guint i = 0; i < rows->len; i++) {
        Row *row = &g_array_index(rows, Row, i);
        bool asked_for = row->watched || g_ptr_array_find((GPtrArray *)named, row->symbol, NULL);
        row->listed |= asked_for || top == 0;
        if (asked_for && !row->children)
            row->children = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    }
}

static void count_child(GHashTable *children, const Symbol *symbol, const Stack *stack, bool head, double cost) {
    Child *child = g_hash_table_lookup(children, symbol);
    if (!child) {
        child = g_new(Child, 1);
        *child = (Child){.symbol = symbol};
        g_hash_table_insert(children, (void *)symbol, child);
    }
    if (child->last_counted != stack)
        child->cost[head] += cost;
    child->last_counted = stack;
}

// `opened` holds the table of children, or NULL, for each symbol.
static void count_children(const MethodCosts *costs, guint fork, GHashTable *const *opened) {
    const CostTable *table = costs->table;
    const ForkCosts *priced = &table->forks[fork];
    const Profile *profile = priced->fork->profile;
    bool head = fork >= table->base_count;
    double price = priced->price / (head ? table->count - table->base_count : table->base_count);
    g_autofree GHashTable **by_name = g_new(GHashTable *, profile->names->len);
    for (guint i = 0; i < profile->names->len; i++)
        by_name[i] = opened[priced->symbols[i]->id];
    for (guint i = 0; i < profile->stacks->len; i++) {
        const Stack *stack = profile_stack(profile, i);
        if (!(BUCKETS_KEPT & BUCKET_BIT(stack->bucket)))
            continue;
        const Frame *frames = profile_frames(profile, stack);
        for (guint32 j = costs->root_at_project ? profile_project_root(profile, stack) : 0; j + 1 < stack->depth; j++)
            if (by_name[FRAME_NAME(frames[j])])
                count_child(by_name[FRAME_NAME(frames[j])], priced->symbols[FRAME_NAME(frames[j + 1])], stack, head,
                            stack->count * price);
    }
}

static int costliest_child_first(const void *left, const void *right) {
    const Child *a = left, *b = right;
    double first = fmax(a->cost[0], a->cost[1]), second = fmax(b->cost[0], b->cost[1]);
    return first != second ? (first < second ? 1 : -1) : strcmp(a->symbol->name, b->symbol->name);
}

static GArray *list_children(GHashTable *children, Diagnosis *diagnosis) {
    // There may be thousands, so only the costliest are kept in order.
    const Child *best[CHILDREN_LISTED + 1];
    size_t count = 0;
    GHashTableIter each;
    void *found = NULL;
    for (g_hash_table_iter_init(&each, children); g_hash_table_iter_next(&each, NULL, &found);) {
        size_t at = count;
        for (; at > 0 && costliest_child_first(found, best[at - 1]) < 0; at--)
            best[at] = best[at - 1];
        best[at] = found;
        count = MIN(count + 1, CHILDREN_LISTED);
    }
    GArray *callees = g_array_new(FALSE, FALSE, sizeof(CalleeCost));
    for (size_t i = 0; i < count; i++) {
        CalleeCost callee = {diagnosis_keep(diagnosis, best[i]->symbol->name), {best[i]->cost[0], best[i]->cost[1]}};
        g_array_append_val(callees, callee);
    }
    return callees;
}

// Among thousands of methods a few pass any test by chance, so a change must also be large enough to matter.
static CostChange change_of(const Row *row, double least) {
    Growth whole = row->inclusive, self = row->self;
    if (whole.moved && fabs(whole.amount) >= least && (whole.base == 0 || whole.head == 0))
        return whole.base == 0 ? COST_NEW : COST_VANISHED;
    if (self.moved && fabs(self.amount) >= least)
        return self.amount > 0 ? COST_GREW : COST_SHRANK;
    return COST_SAME;
}

static double by_head_self(const Row *row) {
    return row->listed ? row->self.head + G_MINDOUBLE : 0;
}

static int most_grown_first(const void *left, const void *right) {
    const MethodCost *a = left, *b = right;
    double gap = (b->self.head - b->self.base) - (a->self.head - a->self.base);
    return (gap > 0) - (gap < 0);
}

void method_costs_list(const MethodCosts *costs, guint top, const GPtrArray *watch, const GPtrArray *named,
                       Diagnosis *diagnosis) {
    g_autoptr(GArray) rows = sampled_rows(costs, watch);
    choose_rows(rows, top, named);
    g_autofree GHashTable **opened = g_new0(GHashTable *, costs->count);
    for (guint i = 0; i < rows->len; i++)
        opened[g_array_index(rows, Row, i).symbol->id] = g_array_index(rows, Row, i).children;
    double kept = 0;
    for (guint fork = 0; fork < costs->table->count; fork++) {
        count_children(costs, fork, opened);
        kept += costs->table->forks[fork].kept / costs->table->count;
    }
    g_autoptr(GPtrArray) order = ranked(rows, by_head_self);
    for (guint i = 0; i < order->len; i++) {
        Row *row = order->pdata[i];
        MethodCost method = {.name = diagnosis_keep(diagnosis, row->symbol->name),
                             .self = growth_sides(row->self),
                             .inclusive = growth_sides(row->inclusive),
                             .margin = row->self.margin,
                             .change = change_of(row, 0.002 * kept),
                             .changed_file = row->changed_file,
                             .watched = row->watched,
                             .callees = row->children ? list_children(row->children, diagnosis) : NULL};
        g_array_append_val(diagnosis->methods, method);
        g_clear_pointer(&row->children, g_hash_table_unref);
    }
    if (costs->table->as_share && !g_str_equal(costs->table->unit, "share")) // with no score, this list is the answer
        g_array_sort(diagnosis->methods, most_grown_first);
}
