#include "orchestrator/mcp/answers.h"

#include "analysis/stacks/lines.h"
#include "analysis/stacks/methods.h"
#include "analysis/stats/schedule.h"
#include "orchestrator/config/filters.h"
#include "orchestrator/error.h"
#include "orchestrator/load/side_files.h"
#include "orchestrator/store/runs.h"
#include "orchestrator/store/store.h"

#include <math.h>
#include <string.h>

// One benchmark's profiled forks of one event.
typedef struct {
    SideFiles *evidence[2];
    GPtrArray *forks[2];
    const char *unit;
    StackView view;
    json_t *answer; // so far, what was asked about
} Profiles;

static void profiles_clear(Profiles *profiles) {
    for (int side = 0; side < 2; side++) {
        g_clear_pointer(&profiles->forks[side], g_ptr_array_unref);
        g_clear_pointer(&profiles->evidence[side], side_files_free);
    }
    json_decref(profiles->answer);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Profiles, profiles_clear)

static bool read_sides(Profiles *profiles, const ServedRun *run, const Finding *finding, Event event, GError **err) {
    const char *folder = json_get_text(finding->benchmark, "folder");
    if (!runs_place_is_inside(folder)) {
        g_set_error(err, RUN_ERROR, RUN_ERROR_FOLDER, "%s holds no profiles of `%s`; only `jmhwhy run` stores them",
                    run->id, finding->label);
        return false;
    }
    const json_t *host = json_object_get(finding->benchmark, "host_effect");
    HostEffect effect = {json_get_figure(host, "slope"), .speed = json_get_figure(host, "speed")};
    g_autoptr(Filters) filters = store_read_filters(run->folder, err);
    for (int side = 0; filters && side < 2; side++) {
        g_autofree char *path = g_build_filename(run->folder, folder, arm_name(side), NULL);
        if (!(profiles->evidence[side] =
                  side_files_load(path, &(LoadOptions){.filters = filters, .event = event}, err)))
            return false;
        g_ptr_array_foreach(profiles->evidence[side]->sides, (GFunc)side_correct, &effect);
    }
    return filters != NULL;
}

static bool load_benchmark(Profiles *profiles, const Query *query, const ServedRun *run, GError **err) {
    const char *asked = json_get_text(query->arguments, "event");
    Event event = asked ? event_parse(asked) : EVENT_CPU;
    if (event == EVENT_NONE || (asked && !g_str_equal(asked, event_name(event)))) {
        g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE, "`event` must be cpu, wall, alloc or lock for a run");
        return false;
    }
    for (const char *const *key = (const char *[]){"label", "range", "other", "other_range", NULL}; *key; key++)
        if (json_get_text(query->arguments, *key)) {
            g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE, "`%s` is for profiles, and %s is a run", *key, run->id);
            return false;
        }
    const Finding *finding = query_finding(query, run, err);
    if (!finding || !read_sides(profiles, run, finding, event, err))
        return false;
    const Side *base = side_files_side(profiles->evidence[0], NULL),
               *head = side_files_side(profiles->evidence[1], NULL);
    profiles->unit = base && head ? sides_cost_unit(base, head, event) : NULL;
    if (!profiles->unit) {
        g_set_error(err, RUN_ERROR, RUN_ERROR_FOLDER, "run %s took no %s profile of `%s` on both sides", run->id,
                    event_name(event), finding->label);
        return false;
    }
    profiles->forks[0] = side_profiled(base, event);
    profiles->forks[1] = side_profiled(head, event);
    profiles->answer = json_pack("{s:o, s:s, s:s, s:s, s:{s:i, s:i}}", "run", json_text(run->id), "benchmark",
                                 finding->label, "event", event_name(event), "unit", profiles->unit, "forks", "base",
                                 profiles->forks[0]->len, "head", profiles->forks[1]->len);
    return true;
}

static const Side *load_profile(Profiles *profiles, const Query *query, const ServedRun *run, Arm side, GError **err) {
    const char *event = json_get_text(query->arguments, "event"),
               *labels[] = {json_get_text(query->arguments, "label"), NULL};
    g_autoptr(Filters) filters = filters_new(NULL, NULL, NULL);
    const LoadOptions options = {
        filters,
        load_event_slot(event),
        {event, labels, json_get_text(query->arguments, side == ARM_HEAD ? "range" : "other_range"), false}};
    SideFiles *loaded = profiles->evidence[side] = side_files_load(run->folder, &options, err);
    const Side *found = loaded ? side_files_side(loaded, NULL) : NULL;
    if (found && ((const Fork *)found->forks->pdata[0])->profile)
        return found;
    if (loaded)
        g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE, "%s is no profile", run->id);
    return NULL;
}

// The profile is head. Base is the other one, or another time of the same store, or nothing.
static bool load_profiles(Profiles *profiles, Query *query, const ServedRun *run, GError **err) {
    bool has_other = json_get_text(query->arguments, "other");
    const ServedRun *other = has_other ? query_run_or_profile(query, "other", err) : run;
    const Side *head = other ? load_profile(profiles, query, run, ARM_HEAD, err) : NULL;
    bool alone = !has_other && !json_get_text(query->arguments, "other_range");
    const Side *base = alone || !head ? head : load_profile(profiles, query, other, ARM_BASE, err);
    if (!base)
        return false;
    const Fork *first = head->forks->pdata[0];
    if (!(profiles->unit = sides_cost_unit(base, head, first->event))) {
        g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE, "%s and %s are of different events; name one with `event`",
                    run->id, other->id);
        return false;
    }
    profiles->forks[ARM_BASE] = alone ? g_ptr_array_new() : side_profiled(base, first->event);
    profiles->forks[ARM_HEAD] = side_profiled(head, first->event);
    profiles->answer =
        json_pack("{s:o, s:o, s:o, s:o, s:o}", "run", json_text(run->id), "other", json_text(alone ? NULL : other->id),
                  "event", json_text(first->profile->measure.event), "unit", json_text(profiles->unit), "warnings",
                  json_texts(profiles->evidence[ARM_HEAD]->warnings));
    return true;
}

static bool profiles_load(Profiles *profiles, Query *query, GError **err) {
    const ServedRun *run = query_run_or_profile(query, "run", err);
    profiles->view.buckets = json_get_flag(query->arguments, "all_stacks") ? BUCKETS_ALL : BUCKETS_KEPT;
    return run &&
           (run->is_profile ? load_profiles(profiles, query, run, err) : load_benchmark(profiles, query, run, err));
}

typedef struct {
    const char *name;
    double self[2], inclusive[2];
} ListedCost;

// Adds one fork's part of its side's means to `costs`, which maps names to ListedCost.
static void add_costs(GHashTable *costs, const GArray *methods, int side, double price) {
    for (guint i = 0; i < methods->len; i++) {
        const MethodSamples *method = &g_array_index(methods, MethodSamples, i);
        ListedCost *cost = g_hash_table_lookup(costs, method->name);
        if (!cost) {
            cost = g_new0(ListedCost, 1);
            cost->name = method->name;
            g_hash_table_insert(costs, (char *)cost->name, cost);
        }
        cost->self[side] += method->self * price;
        cost->inclusive[side] += method->inclusive * price;
    }
}

// The costs of `method`'s relatives, or for NULL of all methods. NULL if no fork has the method.
static GHashTable *mean_costs(const Profiles *profiles, const char *method, Relatives relatives) {
    g_autoptr(GHashTable) costs = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    bool found = false;
    for (int side = 0; side < 2; side++)
        for (guint i = 0; i < profiles->forks[side]->len; i++) {
            const Fork *fork = profiles->forks[side]->pdata[i];
            g_autoptr(GArray) methods = method ? methods_relatives(fork->profile, profiles->view, method, relatives)
                                               : methods_ranked(fork->profile, profiles->view);
            if (!methods)
                continue;
            found = true;
            add_costs(costs, methods, side,
                      fork_sample_cost(fork, g_str_equal(profiles->unit, "share")) / profiles->forks[side]->len);
        }
    return found ? g_steal_pointer(&costs) : NULL;
}

static double rank_of(const ListedCost *cost, const char *order) {
    if (g_strcmp0(order, "self") == 0)
        return cost->self[1];
    return g_strcmp0(order, "inclusive") == 0 ? cost->inclusive[1] : cost->self[1] - cost->self[0];
}

static int highest_first(const void *first, const void *second, void *order) {
    const ListedCost *a = first, *b = second;
    double gap = rank_of(b, order) - rank_of(a, order);
    return gap != 0 ? (gap > 0) - (gap < 0) : strcmp(a->name, b->name);
}

static json_t *sides_of(const double costs[2], bool alone) {
    if (alone)
        return json_figure(round(costs[1] * 1e4) / 1e4);
    return json_pack("{s:o, s:o}", "base", json_figure(round(costs[0] * 1e4) / 1e4), "head",
                     json_figure(round(costs[1] * 1e4) / 1e4));
}

static json_t *ranked(const Profiles *profiles, GHashTable *costs, const char *order, bool with_self) {
    bool alone = profiles->forks[ARM_BASE]->len == 0;
    g_autoptr(GList) sorted = g_list_sort_with_data(g_hash_table_get_values(costs), highest_first, (char *)order);
    json_t *rows = json_array();
    for (const GList *item = sorted; item; item = item->next) {
        const ListedCost *cost = item->data;
        json_array_append_new(rows, json_pack("{s:o, s:o*, s:o}", "name", json_text(cost->name), "self",
                                              with_self ? sides_of(cost->self, alone) : NULL, "inclusive",
                                              sides_of(cost->inclusive, alone)));
    }
    return rows;
}

json_t *answer_methods(Query *query, GError **err) {
    g_auto(Profiles) profiles = {0};
    if (!profiles_load(&profiles, query, err))
        return NULL;
    g_autoptr(GHashTable) costs = mean_costs(&profiles, NULL, RELATIVES_CHILDREN);
    g_autoptr(json_t) rows = ranked(&profiles, costs, json_get_text(query->arguments, "order"), true);
    query_set_page(query, profiles.answer, "methods", rows);
    lines_add_to_json(((const Fork *)profiles.forks[ARM_HEAD]->pdata[0])->profile,
                      json_object_get(profiles.answer, "methods"));
    return g_steal_pointer(&profiles.answer);
}

json_t *answer_relatives(Query *query, GError **err) {
    static const char *const KEYS[] = {[RELATIVES_CHILDREN] = "children", [RELATIVES_CALLERS] = "callers"};
    g_auto(Profiles) profiles = {0};
    if (!profiles_load(&profiles, query, err))
        return NULL;
    const char *method = json_get_text(query->arguments, "method");
    for (Relatives relatives = 0; relatives < G_N_ELEMENTS(KEYS); relatives++) {
        g_autoptr(GHashTable) costs = mean_costs(&profiles, method, relatives);
        if (!costs) {
            g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE,
                        "no sampled frame is named `%s`; hottest_methods lists the names", method);
            return NULL;
        }
        g_autoptr(json_t) rows = ranked(&profiles, costs, "inclusive", false);
        query_set_page(query, profiles.answer, KEYS[relatives], rows);
    }
    return g_steal_pointer(&profiles.answer);
}
