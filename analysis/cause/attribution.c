#include "analysis/cause/attribution.h"

#include <string.h>

static guint cell_hash(const void *key) {
    const Cell *cell = key;
    const Symbol *const symbols[] = {cell->owner, cell->via, cell->work, cell->hot};
    guint hash = cell->traits;
    for (size_t i = 0; i < G_N_ELEMENTS(symbols); i++)
        hash = hash * 1000003 + (symbols[i] ? symbols[i]->id + 1 : 0);
    return hash;
}

static gboolean cell_equal(const void *left, const void *right) {
    const Cell *a = left, *b = right;
    return a->owner == b->owner && a->via == b->via && a->work == b->work && a->hot == b->hot && a->traits == b->traits;
}

static void owner_cost_free(void *owner_cost) {
    g_ptr_array_unref(((OwnerCost *)owner_cost)->cells);
    g_free(owner_cost);
}

Cell *attribution_cell(Attribution *attribution, const Cell *key) {
    Cell *cell = g_hash_table_lookup(attribution->cells, key);
    if (cell)
        return cell;
    cell = g_malloc0(sizeof *cell + attribution->table->count * sizeof(double));
    *cell = *key;
    g_hash_table_add(attribution->cells, cell);
    OwnerCost *owner_cost = g_hash_table_lookup(attribution->by_owner, key->owner);
    if (!owner_cost) {
        owner_cost = g_new(OwnerCost, 1);
        *owner_cost = (OwnerCost){key->owner, g_ptr_array_new_with_free_func(g_free)};
        g_ptr_array_add(attribution->owner_costs, owner_cost);
        g_hash_table_insert(attribution->by_owner, (void *)key->owner, owner_cost);
    }
    g_ptr_array_add(owner_cost->cells, cell);
    return cell;
}

void attribution_release(Attribution *attribution, guint kept) {
    while (attribution->claims->len > kept)
        ((Cell *)g_ptr_array_steal_index(attribution->claims, attribution->claims->len - 1))->claimed = false;
}

// One stack, as symbols.
typedef struct {
    const Frame *frames;
    const Symbol **symbols;
    int depth;
    DependencyView view;
} Path;

static const Symbol *at(Path path, int index) {
    return path.symbols[FRAME_NAME(path.frames[index])];
}

// The nearest modified frame above `index`, or -1.
static int modified_above(Path path, int index) {
    while (--index >= 0 && !symbol_is_modified(at(path, index)))
        continue;
    return index;
}

// Whether the modified frame at `index` reaches the one below it by a call that was edited.
static bool call_was_edited(Path path, int index) {
    return has_edited_call_to(at(path, index)->change, at(path, index + 1)->name);
}

// A new release of a library changes much at once, and its user cannot edit any of it: its outermost change answers.
static int outermost_of_dependency(Path path, int index) {
    const CodeDependency *dependency = path.view == DEPENDENCY_AS_A_WHOLE ? at(path, index)->change->dependency : NULL;
    for (int above = index; dependency && (above = modified_above(path, above)) >= 0;) {
        if (at(path, above)->change->dependency != dependency)
            break;
        index = above;
    }
    return index;
}

// Sets the owner, given the deepest changed frame. Returns the first frame below the owner.
static int charge_to_change(Path path, int changed, Cell *key) {
    const Symbol *deepest = at(path, changed);
    int owner = symbol_is_modified(deepest) ? changed : modified_above(path, changed);
    if (owner != changed && deepest->introducer &&
        (owner < 0 || (at(path, owner) != deepest->introducer && !call_was_edited(path, owner)))) {
        key->owner = deepest->introducer;
        while (changed > owner + 1 && at(path, changed - 1)->change)
            changed--;
        return changed;
    }
    owner = owner < 0 ? changed : outermost_of_dependency(path, owner);
    key->owner = at(path, owner);
    return owner + 1;
}

static void find_callees(Path path, int below, Cell *key) {
    for (int i = below; i < path.depth && at(path, i)->java && !key->work; i++) {
        const Symbol *symbol = at(path, i);
        if (!key->via && symbol != key->owner) // a dependency's overloads call each other
            key->via = symbol;
        if (!symbol->change)
            key->work = symbol;
    }
}

static void fill_key(Path path, Cell *key) {
    int changed = -1, project = -1, java = -1, dispatching = -1;
    for (int i = 0; i < path.depth; i++) {
        const Symbol *symbol = at(path, i);
        key->traits |= symbol->traits;
        dispatching = symbol->traits & TRAIT_DISPATCH ? java : dispatching;
        changed = symbol->change ? i : changed;
        project = symbol->project ? i : project;
        java = symbol->java ? i : java;
    }
    int own = project >= 0 ? project : java >= 0 ? java : path.depth - 1;
    key->owner = at(path, own);
    key->hot = at(path, dispatching >= 0 ? dispatching : own);
    find_callees(path, changed >= 0 ? charge_to_change(path, changed, key) : own + 1, key);
}

static void charge_fork(Attribution *attribution, guint index, Buckets buckets) {
    const ForkCosts *priced = &attribution->table->forks[index];
    const Profile *profile = priced->fork->profile;
    bool class_is_leaf = attribution->table->event == EVENT_ALLOC || attribution->table->event == EVENT_LOCK;
    for (guint i = 0; i < profile->stacks->len; i++) {
        const Stack *stack = profile_stack(profile, i);
        if (!(buckets & BUCKET_BIT(stack->bucket)))
            continue;
        Path path = {profile_frames(profile, stack), priced->symbols, (int)stack->depth, attribution->view};
        const Symbol *class = class_is_leaf && path.depth > 1 ? at(path, --path.depth) : NULL;
        Cell key = {0};
        fill_key(path, &key);
        key.work = class ? class : key.work;
        if (stack->bucket != BUCKET_MEASURED && stack->bucket != BUCKET_FIXTURE)
            key.traits |= TRAIT_ELSEWHERE;
        attribution_cell(attribution, &key)->row[index] += stack->count * priced->price;
    }
}

typedef struct {
    OwnerCost *owner_cost;
    double gain;
} Ranked;

static int largest_gain_first(const void *left, const void *right) {
    const Ranked *a = left, *b = right;
    if (a->gain != b->gain)
        return a->gain < b->gain ? 1 : -1;
    return strcmp(a->owner_cost->owner->name, b->owner_cost->owner->name);
}

void attribution_rank(Attribution *attribution) {
    g_autoptr(GArray) ranks = g_array_new(FALSE, FALSE, sizeof(Ranked));
    for (guint i = 0; i < attribution->owner_costs->len; i++) {
        Ranked rank = {attribution->owner_costs->pdata[i], 0};
        for (guint j = 0; j < rank.owner_cost->cells->len; j++) {
            const Cell *cell = rank.owner_cost->cells->pdata[j];
            rank.gain += cost_table_mean(attribution->table, cell->row, true) -
                         cost_table_mean(attribution->table, cell->row, false);
        }
        g_array_append_val(ranks, rank);
    }
    g_array_sort(ranks, largest_gain_first);
    for (guint i = 0; i < ranks->len; i++)
        attribution->owner_costs->pdata[i] = g_array_index(ranks, Ranked, i).owner_cost;
}

Attribution *attribution_new(const CostTable *table, Buckets buckets, DependencyView view) {
    Attribution *attribution = g_new(Attribution, 1);
    *attribution = (Attribution){table,
                                 g_ptr_array_new_with_free_func(owner_cost_free),
                                 g_hash_table_new(NULL, NULL),
                                 g_hash_table_new(cell_hash, cell_equal),
                                 g_array_new(FALSE, FALSE, sizeof(Transfer)),
                                 g_ptr_array_new(),
                                 view};
    for (guint i = 0; i < table->count; i++)
        charge_fork(attribution, i, buckets);
    return attribution;
}

void attribution_free(Attribution *attribution) {
    if (!attribution)
        return;
    g_array_unref(attribution->transfers);
    g_ptr_array_unref(attribution->claims);
    g_hash_table_unref(attribution->cells);
    g_hash_table_unref(attribution->by_owner);
    g_ptr_array_unref(attribution->owner_costs);
    g_free(attribution);
}
