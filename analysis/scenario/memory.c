#include "analysis/scenario/memory.h"

#include <math.h>
#include <string.h>

enum { CLASSES_LISTED = 15, SITES_LISTED = 8, NAMED_IN_EVIDENCE = 3 };

// One sample a side shows no noise, so growth must be plain: by a quarter, and by this much.
static const double LEAST_RATIO = 1.25, LEAST_BYTES = 2e6;

typedef struct {
    const char *name;
    ClassSize base, head;
} ClassGrowth;

static ClassSize size_in(const ServiceSample *sample, const char *name) {
    const ClassSize *size = g_hash_table_lookup(sample->classes, name);
    return size ? *size : (ClassSize){0};
}

static int by_growth(const void *first, const void *second) {
    const ClassGrowth *a = first, *b = second;
    double gap = (b->head.bytes - b->base.bytes) - (a->head.bytes - a->base.bytes);
    gap = gap != 0 ? gap : b->head.bytes - a->head.bytes;
    return gap != 0 ? (gap > 0) - (gap < 0) : strcmp(a->name, b->name);
}

static GArray *compare_classes(const ServiceSample *base, const ServiceSample *head, Sides *total) {
    GArray *classes = g_array_new(FALSE, FALSE, sizeof(ClassGrowth));
    *total = (Sides){0};
    GHashTableIter each;
    g_hash_table_iter_init(&each, base->classes);
    for (void *size; g_hash_table_iter_next(&each, NULL, &size);)
        total->base += ((const ClassSize *)size)->bytes;
    g_hash_table_iter_init(&each, head->classes);
    for (void *name; g_hash_table_iter_next(&each, &name, NULL);) {
        ClassGrowth class = {name, size_in(base, name), size_in(head, name)};
        total->head += class.head.bytes;
        g_array_append_val(classes, class);
    }
    g_array_sort(classes, by_growth);
    g_array_set_size(classes, MIN(classes->len, CLASSES_LISTED));
    return classes;
}

static void add_concern(Diagnosis *diagnosis, const char *service, Sides total, const GArray *classes,
                        const Tally *sites) {
    Pool *pool = diagnosis->pool;
    const Share *top = tally_count(sites) ? tally_at(sites, 0) : NULL;
    if (top && top->amount.head - top->amount.base < 0.25 * (total.head - total.base))
        top = NULL;
    const char *went =
        phrase(pool, "%swent from %s to %s", service ? phrase(pool, "of %s ", phrase_name(pool, service)) : "",
               phrase_amount(pool, total.base, "B"), phrase_amount(pool, total.head, "B"));
    Cause *cause =
        conclusion_add_concern(diagnosis, CATEGORY_RETAINED_MEMORY, top,
                               phrase(pool, "allocates objects that stay alive, and the live heap %s", went),
                               phrase_join(pool, phrase(pool, "The live heap %s", went), ", with objects allocated in ",
                                           top ? phrase_method(pool, top->name) : NULL));
    cause->fix = "If it is a cache, bound it; else find what holds the objects in a heap dump (`heap_dumps: [end]`).";
    for (guint i = 0; i < MIN(classes->len, NAMED_IN_EVIDENCE); i++) {
        const ClassGrowth *class = &g_array_index(classes, ClassGrowth, i);
        if (class->head.bytes - class->base.bytes > 0.05 * (total.head - total.base))
            cause_add_evidence(
                cause, phrase(pool, "Live objects of %s went from %s to %s, in %s objects.",
                              phrase_name(pool, class->name), phrase_amount(pool, class->base.bytes, "B"),
                              phrase_amount(pool, class->head.bytes, "B"), phrase_number(pool, class->head.instances)));
    }
    for (guint i = 0; top && i < MIN(tally_count(sites), NAMED_IN_EVIDENCE); i++) {
        const Share *site = tally_at(sites, i);
        if (site->amount.head - site->amount.base > 0.1 * (top->amount.head - top->amount.base))
            cause_add_evidence(cause,
                               phrase(pool, "By samples, what %s allocated and is still alive went from %s to %s.",
                                      phrase_method(pool, site->name), phrase_amount(pool, site->amount.base, "B"),
                                      phrase_amount(pool, site->amount.head, "B")));
    }
}

static json_t *list_dumps(const ScenarioSide sides[2]) {
    json_t *paths = json_array();
    for (const ScenarioSide *side = sides; side < sides + 2; side++)
        for (guint i = 0; i < side->memory->dumps->len; i++)
            json_array_append_new(paths, json_textf("%s/%s", side->dumps, (const char *)side->memory->dumps->pdata[i]));
    return paths;
}

json_t *memory_compare(const ScenarioSide sides[2], const CodeDiff *code, Diagnosis *diagnosis) {
    const ServiceSample *base = sides[ARM_BASE].memory, *head = sides[ARM_HEAD].memory;
    if (!base || !head || g_hash_table_size(base->classes) == 0 || g_hash_table_size(head->classes) == 0)
        return json_null();
    Sides total;
    g_autoptr(GArray) classes = compare_classes(base, head, &total);
    g_autoptr(Symbols) symbols = symbols_new(code);
    g_auto(Tally) sites = {symbols, BUCKETS_ALL, .by_edit = true, .class_is_leaf = true};
    for (Arm side = ARM_BASE; side <= ARM_HEAD; side++)
        if (sides[side].live)
            tally_add(&sites, sides[side].live, 1, side == ARM_BASE);
    tally_sort(&sites, true);
    // A service that keeps something of each request holds more for having served more.
    double allowance = fmax(service_sample_served(head) / service_sample_served(base), 1);
    const char *service;
    json_t *bytes;
    json_object_foreach(head->live, service, bytes) {
        Sides live = {json_get_figure(base->live, service), json_number_value(bytes)};
        if (live.head > LEAST_RATIO * allowance * live.base && live.head - allowance * live.base > LEAST_BYTES)
            add_concern(diagnosis, json_object_size(head->live) > 1 ? service : NULL, live, classes, &sites);
    }

    json_t *listed = json_array(), *places = json_array();
    for (guint i = 0; i < classes->len; i++) {
        const ClassGrowth *class = &g_array_index(classes, ClassGrowth, i);
        json_t *entry = conclusion_sides(class->name, (Sides){class->base.bytes, class->head.bytes});
        json_object_set_new(entry, "instances",
                            conclusion_sides(NULL, (Sides){class->base.instances, class->head.instances}));
        json_array_append_new(listed, entry);
    }
    for (guint i = 0; i < MIN(tally_count(&sites), SITES_LISTED); i++)
        json_array_append_new(places, conclusion_sides(tally_at(&sites, i)->name, tally_at(&sites, i)->amount));
    return json_pack("{s:o, s:o, s:o, s:o}", "live", conclusion_sides(NULL, total), "classes", listed, "sites", places,
                     "heap_dumps", list_dumps(sides));
}
