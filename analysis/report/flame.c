#include "analysis/report/flame.h"

#include "analysis/report/flame_tree.h"
#include "analysis/stacks/methods.h"
#include "analysis/text/phrase.h"

#include <math.h>

// Far more frames than a screen can show at once, and few enough for a page of a few megabytes.
enum { FIRST_EVENT_FRAMES = 8000, OTHER_EVENT_FRAMES = 2000, METHODS_PER_ORDER = 250, NAME_LIMIT = 200 };

// The frame names of all forks of a benchmark. Only those that the page shows are written out.
typedef struct {
    Pool *pool;
    GHashTable *numbers; // text to index
    GArray *known;       // KnownName
    json_t *written;     // [text, 1 if it is project code]
} Names;

typedef struct {
    FrameName name;
    gint32 place; // in `written`, or -1
} KnownName;

static guint32 names_add(Names *names, FrameName name) {
    g_array_append_val(names->known, ((KnownName){name, -1}));
    return names->known->len - 1;
}

static guint32 *names_of_profile(Names *names, const Profile *profile) {
    guint32 *numbers = g_new(guint32, profile->names->len);
    for (guint i = 0; i < profile->names->len; i++) {
        FrameName name = g_array_index(profile->names, FrameName, i);
        numbers[i] = GPOINTER_TO_UINT(g_hash_table_lookup(names->numbers, name.text)); // 0 is reserved
        if (!numbers[i]) {
            numbers[i] = names_add(names, name);
            g_hash_table_insert(names->numbers, (char *)name.text, GUINT_TO_POINTER(numbers[i]));
        }
    }
    return numbers;
}

static json_t *names_write(Names *names, guint32 number) {
    KnownName *known = &g_array_index(names->known, KnownName, number);
    if (known->place < 0) {
        known->place = (gint32)json_array_size(names->written);
        const char *text = phrase_clip(names->pool, known->name.text, NAME_LIMIT);
        json_array_append_new(names->written, json_pack("[o, i]", json_text(text), known->name.project));
    }
    return json_integer(known->place);
}

static void append_counts(json_t *row, const double *counts, size_t count) {
    for (size_t i = 0; i < count; i++) {
        bool whole = counts[i] == floor(counts[i]) && counts[i] < 1e15; // as an integer it is shorter
        json_array_append_new(row, whole ? json_integer((json_int_t)counts[i]) : json_figure(counts[i]));
    }
}

static json_t *write_nodes(Names *names, const FlameTree *tree, size_t forks) {
    json_t *rows = json_array();
    for (guint i = 0; i < tree->nodes->len; i++) {
        const FlameNode *node = &g_array_index(tree->nodes, FlameNode, i);
        json_t *row = json_pack("[i, o, i, i]", node->parent, names_write(names, node->name),
                                (int)round(node->inlined[0] * 100), (int)round(node->inlined[1] * 100));
        append_counts(row, node->self, node->self ? forks : 0);
        json_array_append_new(rows, row);
    }
    return rows;
}

typedef struct {
    guint32 name;
    double weights[2]; // self and inclusive, of both sides
    double counts[];   // self for each fork, then inclusive
} MethodRow;

static int heaviest_first(const void *first, const void *second, void *which) {
    const MethodRow *a = *(MethodRow *const *)first, *b = *(MethodRow *const *)second;
    double gap = b->weights[GPOINTER_TO_INT(which)] - a->weights[GPOINTER_TO_INT(which)];
    return (gap > 0) - (gap < 0);
}

static GPtrArray *sum_methods(const FlameFork *forks, size_t count, size_t names, Bucket bucket) {
    GPtrArray *rows = g_ptr_array_new_with_free_func(g_free);
    g_autofree MethodRow **by_name = g_new0(MethodRow *, names);
    for (size_t f = 0; f < count; f++) {
        g_autoptr(GArray) methods = methods_by_name(forks[f].profile, (StackView){.buckets = BUCKET_BIT(bucket)});
        for (guint i = 0; i < methods->len; i++) {
            const MethodSamples *method = &g_array_index(methods, MethodSamples, i);
            if (method->inclusive <= 0)
                continue;
            MethodRow **row = &by_name[forks[f].names[i]];
            if (!*row) {
                *row = g_malloc0(sizeof(MethodRow) + 2 * count * sizeof(double));
                (*row)->name = forks[f].names[i];
                g_ptr_array_add(rows, *row);
            }
            (*row)->counts[f] = method->self;
            (*row)->counts[count + f] = method->inclusive;
            (*row)->weights[0] += method->self * forks[f].weight;
            (*row)->weights[1] += method->inclusive * forks[f].weight;
        }
    }
    return rows;
}

// The bucket's costliest methods, by self and by inclusive cost. They are summed from the stacks, not from the pruned
// tree, and so are exact.
static void write_methods(json_t *to, Names *names, const FlameFork *forks, size_t count, Bucket bucket) {
    g_autoptr(GPtrArray) rows = sum_methods(forks, count, names->known->len, bucket);
    g_autoptr(GHashTable) written = g_hash_table_new(NULL, NULL);
    for (int order = 0; order < 2; order++) {
        g_ptr_array_sort_with_data(rows, heaviest_first, GINT_TO_POINTER(order));
        for (guint i = 0; i < MIN(rows->len, METHODS_PER_ORDER); i++) {
            MethodRow *method = rows->pdata[i];
            if (!g_hash_table_add(written, method))
                continue;
            json_t *row = json_pack("[o, o]", names_write(names, bucket), names_write(names, method->name));
            append_counts(row, method->counts, 2 * count);
            json_array_append_new(to, row);
        }
    }
}

static void flame_fork_clear(void *fork) {
    g_free(((FlameFork *)fork)->names);
}

// Adds the side's forks to `forks`, and returns the cost of a sample in each.
static json_t *add_forks(GArray *forks, Names *names, const Side *side, Event event, const char *unit) {
    g_autoptr(GPtrArray) profiled = side_profiled(side, event);
    bool is_head = forks->len > 0;
    json_t *costs = json_array();
    for (guint i = 0; i < profiled->len; i++) {
        const Fork *fork = profiled->pdata[i];
        double cost = fork_sample_cost(fork, g_str_equal(unit, "share"));
        cost = isfinite(cost) ? cost : 0;
        FlameFork added = {fork->profile, is_head, cost / profiled->len, names_of_profile(names, fork->profile)};
        g_array_append_val(forks, added);
        json_array_append_new(costs, json_real(cost));
    }
    return costs;
}

static json_t *write_event(Names *names, const Side *base, const Side *head, Event event, size_t limit) {
    const char *unit = sides_cost_unit(base, head, event);
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(FlameFork));
    g_array_set_clear_func(all, flame_fork_clear);
    json_t *base_costs = add_forks(all, names, base, event, unit);
    json_t *head_costs = add_forks(all, names, head, event, unit);
    const FlameFork *forks = &g_array_index(all, FlameFork, 0);

    g_autoptr(FlameTree) tree = flame_tree_new(forks, all->len, names->known->len, limit);
    json_t *methods = json_array();
    for (Bucket bucket = 0; bucket < BUCKET_COUNT; bucket++)
        write_methods(methods, names, forks, all->len, bucket);
    return json_pack("{s:s, s:s, s:o, s:o, s:o, s:o, s:I, s:I, s:o}", "event", event_name(event), "unit", unit, "base",
                     base_costs, "head", head_costs, "nodes", write_nodes(names, tree, all->len), "methods", methods,
                     "stacks", (json_int_t)tree->stacks, "pruned_stacks", (json_int_t)tree->pruned_stacks,
                     "pruned_share", json_figure(tree->pruned_share));
}

json_t *flame_build(const Side *base, const Side *head) {
    g_autoptr(GStringChunk) pool = g_string_chunk_new(1 << 10);
    g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) known = g_array_new(FALSE, FALSE, sizeof(KnownName));
    g_autoptr(json_t) written = json_array(), events = json_array(), buckets = json_array();
    Names *names = &(Names){pool, numbers, known, written};
    // The reserved names come first on the page too, so it knows a bucket by its place.
    for (Bucket bucket = 0; bucket < BUCKET_COUNT; bucket++) {
        json_decref(names_write(names, names_add(names, (FrameName){.text = phrase_key(pool, bucket_name(bucket))})));
        json_array_append_new(buckets, json_boolean(BUCKET_BIT(bucket) & BUCKETS_KEPT));
    }
    json_decref(names_write(names, names_add(names, (FrameName){.text = "[pruned frames]"})));

    for (Event event = 0; event < EVENT_NONE; event++) {
        size_t limit = json_array_size(events) ? OTHER_EVENT_FRAMES : FIRST_EVENT_FRAMES;
        if (sides_cost_unit(base, head, event))
            json_array_append_new(events, write_event(names, base, head, event, limit));
    }
    if (json_array_size(events) == 0)
        return json_null();
    return json_pack("{s:O, s:O, s:O}", "names", written, "kept", buckets, "events", events);
}
