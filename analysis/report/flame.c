#include "analysis/report/flame.h"

#include "analysis/report/flame_tree.h"
#include "analysis/stacks/labels.h"
#include "analysis/stacks/lines.h"
#include "analysis/stacks/methods.h"
#include "analysis/text/phrase.h"

#include <math.h>

// Far more frames than a screen can show at once, and few enough for a page of a few megabytes.
typedef struct {
    size_t frames, methods, labels;
} Budget;
static const Budget FIRST_EVENT = {8000, 250, 50}, OTHER_EVENT = {2000, 250, 20}, ONE_LABEL = {400, 40, 0};
enum { NAME_LIMIT = 200 };

// The frame names of all forks of a benchmark. Only those that the page shows are written out.
typedef struct {
    Pool *pool;
    GHashTable *numbers; // text to index
    GArray *known;       // KnownName
    json_t *written;     // [text, 1 if it is project code, its hottest line if known]
    json_t *kept;        // for each bucket
} Names;

typedef struct {
    FrameName name;
    guint32 line;
    gint32 place; // in `written`, or -1
} KnownName;

static guint32 names_add(Names *names, FrameName name) {
    g_array_append_val(names->known, ((KnownName){name, 0, -1}));
    return names->known->len - 1;
}

static guint32 *names_of_profile(Names *names, const Profile *profile) {
    g_autofree guint32 *lines = lines_hottest(profile, NULL);
    guint32 *numbers = g_new(guint32, profile->names->len);
    for (guint i = 0; i < profile->names->len; i++) {
        FrameName name = g_array_index(profile->names, FrameName, i);
        numbers[i] = GPOINTER_TO_UINT(g_hash_table_lookup(names->numbers, name.text)); // 0 is reserved
        if (!numbers[i]) {
            numbers[i] = names_add(names, name);
            g_hash_table_insert(names->numbers, (char *)name.text, GUINT_TO_POINTER(numbers[i]));
        }
        if (lines[i]) // head comes last, so its lines stand
            g_array_index(names->known, KnownName, numbers[i]) =
                (KnownName){name, lines[i], g_array_index(names->known, KnownName, numbers[i]).place};
    }
    return numbers;
}

static json_t *names_write(Names *names, guint32 number) {
    KnownName *known = &g_array_index(names->known, KnownName, number);
    if (known->place < 0) {
        known->place = (gint32)json_array_size(names->written);
        const char *text = phrase_clip(names->pool, known->name.text, NAME_LIMIT);
        const char *source = known->name.file ? phrase_place(names->pool, known->name.file, known->line) : NULL;
        json_array_append_new(names->written, json_pack("[o, i, s*]", json_text(text), known->name.project,
                                                        source ? phrase_clip(names->pool, source, NAME_LIMIT) : NULL));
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
static void write_methods(json_t *to, Names *names, const FlameFork *forks, size_t count, Bucket bucket, size_t limit) {
    g_autoptr(GPtrArray) rows = sum_methods(forks, count, names->known->len, bucket);
    g_autoptr(GHashTable) written = g_hash_table_new(NULL, NULL);
    for (int order = 0; order < 2; order++) {
        g_ptr_array_sort_with_data(rows, heaviest_first, GINT_TO_POINTER(order));
        for (guint i = 0; i < MIN(rows->len, limit); i++) {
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

// One event's forks, base's first, and what a count costs in each.
typedef struct {
    const char *event, *unit;
    GArray *forks;    // FlameFork
    json_t *costs[2]; // of base's and of head's
} EventForks;

static EventForks event_forks_new(const char *event, const char *unit) {
    EventForks all = {event, unit, g_array_new(FALSE, FALSE, sizeof(FlameFork)), {json_array(), json_array()}};
    g_array_set_clear_func(all.forks, flame_fork_clear);
    return all;
}

static void event_forks_clear(EventForks *all) {
    g_array_unref(all->forks);
    json_decref(all->costs[0]);
    json_decref(all->costs[1]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EventForks, event_forks_clear)

static void add_fork(EventForks *all, Names *names, const Profile *profile, bool is_head, double cost, guint of) {
    cost = isfinite(cost) ? cost : 0;
    g_array_append_val(all->forks, ((FlameFork){profile, is_head, cost / of, names_of_profile(names, profile)}));
    json_array_append_new(all->costs[is_head], json_real(cost));
}

// The cost of the benchmark's own work, on the costlier side.
static double whole_cost(const FlameFork *forks, size_t count) {
    double sides[2] = {0, 0};
    for (size_t i = 0; i < count; i++)
        sides[forks[i].is_head] += profile_samples(forks[i].profile, BUCKETS_KEPT) * forks[i].weight;
    return fmax(sides[0], sides[1]);
}

static json_t *write_graph(Names *names, const EventForks *all, const FlameFork *forks, Budget budget) {
    g_autoptr(FlameTree) tree = flame_tree_new(forks, all->forks->len, names->known->len, budget.frames);
    json_t *methods = json_array();
    for (Bucket bucket = 0; bucket < BUCKET_COUNT; bucket++)
        write_methods(methods, names, forks, all->forks->len, bucket, budget.methods);
    return json_pack("{s:s, s:s, s:f, s:O, s:O, s:o, s:o, s:I, s:I, s:o, s:f}", "event", all->event, "unit", all->unit,
                     "period", fmax(forks->profile->measure.period, 1), "base", all->costs[0], "head", all->costs[1],
                     "nodes", write_nodes(names, tree, all->forks->len), "methods", methods, "stacks",
                     (json_int_t)tree->stacks, "pruned_stacks", (json_int_t)tree->pruned_stacks, "pruned_share",
                     json_figure(tree->pruned_share), "whole", whole_cost(forks, all->forks->len));
}

// The same graph of only the stacks that have the label.
static json_t *write_label(Names *names, const EventForks *all, const char *label) {
    g_autofree FlameFork *forks = g_memdup2(all->forks->data, all->forks->len * sizeof(FlameFork));
    g_autofree Profile *parts = g_new0(Profile, all->forks->len);
    for (guint i = 0; i < all->forks->len; i++) {
        parts[i] = *forks[i].profile;
        parts[i].stacks = labels_stacks(forks[i].profile, (const char *[]){label, NULL});
        forks[i].profile = &parts[i];
    }
    json_t *graph = write_graph(names, all, forks, ONE_LABEL);
    json_object_set_new(graph, "label", json_text(label));
    for (guint i = 0; i < all->forks->len; i++)
        g_array_unref(parts[i].stacks);
    return graph;
}

static json_t *write_event(Names *names, const EventForks *all, bool first) {
    Budget budget = first ? FIRST_EVENT : OTHER_EVENT;
    const FlameFork *forks = &g_array_index(all->forks, FlameFork, 0);
    json_t *graph = write_graph(names, all, forks, budget);
    g_autoptr(GPtrArray) profiles = g_ptr_array_new();
    for (guint i = 0; i < all->forks->len; i++)
        g_ptr_array_add(profiles, (Profile *)forks[i].profile);
    g_autoptr(GArray) labels = labels_ranked((const Profile *const *)profiles->pdata, profiles->len);
    json_t *labelled = json_array();
    for (guint i = 0; i < MIN(labels->len, budget.labels); i++)
        json_array_append_new(labelled, write_label(names, all, g_array_index(labels, LabelSamples, i).label));
    json_object_update_new(graph, json_pack("{s:o, s:i}", "labels", labelled, "label_count", (int)labels->len));
    return graph;
}

static Names names_new(void) {
    Names names = {g_string_chunk_new(1 << 10), g_hash_table_new(g_str_hash, g_str_equal),
                   g_array_new(FALSE, FALSE, sizeof(KnownName)), json_array(), json_array()};
    // The reserved names come first on the page too, so it knows a bucket by its place.
    for (Bucket bucket = 0; bucket < BUCKET_COUNT; bucket++) {
        json_decref(
            names_write(&names, names_add(&names, (FrameName){.text = phrase_key(names.pool, bucket_name(bucket))})));
        json_array_append_new(names.kept, json_boolean(BUCKET_BIT(bucket) & BUCKETS_KEPT));
    }
    json_decref(names_write(&names, names_add(&names, (FrameName){.text = "[pruned frames]"})));
    return names;
}

// Frees the names, and takes the events.
static json_t *finish(Names *names, json_t *events) {
    g_autoptr(json_t) graph =
        json_pack("{s:o, s:o, s:o}", "names", names->written, "kept", names->kept, "events", events);
    g_string_chunk_free(names->pool);
    g_hash_table_unref(names->numbers);
    g_array_unref(names->known);
    return json_array_size(events) ? g_steal_pointer(&graph) : json_null();
}

json_t *flame_build(const Side *base, const Side *head) {
    Names names = names_new();
    json_t *events = json_array();
    for (Event event = 0; event < EVENT_NONE; event++) {
        const char *unit = sides_cost_unit(base, head, event);
        if (!unit)
            continue;
        g_auto(EventForks) all = event_forks_new(event_name(event), unit);
        for (int is_head = 0; is_head < 2; is_head++) {
            g_autoptr(GPtrArray) profiled = side_profiled(is_head ? head : base, event);
            for (guint i = 0; i < profiled->len; i++) {
                const Fork *fork = profiled->pdata[i];
                add_fork(&all, &names, fork->profile, is_head, fork_sample_cost(fork, g_str_equal(unit, "share")),
                         profiled->len);
                all.event = fork->profile->measure.event ? fork->profile->measure.event : all.event;
            }
        }
        json_array_append_new(events, write_event(&names, &all, json_array_size(events) == 0));
    }
    return finish(&names, events);
}

json_t *flame_build_alone(const GPtrArray *profiles) {
    Names names = names_new();
    json_t *events = json_array();
    for (guint i = 0; i < profiles->len; i++) {
        const Profile *profile = profiles->pdata[i];
        const Measure *measure = &profile->measure;
        g_auto(EventForks) all = event_forks_new(measure->event ? measure->event : "samples", measure_symbol(measure));
        add_fork(&all, &names, profile, true, 1, 1);
        json_array_append_new(events, write_event(&names, &all, i == 0));
    }
    return finish(&names, events);
}
