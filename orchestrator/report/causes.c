#include "orchestrator/report/causes.h"

#include "orchestrator/store/journal.h"

enum { METHODS_NAMED = 6 };

typedef struct {
    const CodeDiff *code;
    const GPtrArray *experiments;
    const json_t *verdict; // the journal's last `findings` entry for the benchmark, or NULL
    const json_t *suspects;
    json_t *causes;
} Case;

static const Experiment *finding_at(const Case *c, size_t index) {
    gint64 number = json_integer_value(json_array_get(json_object_get(c->verdict, "findings"), index));
    return number >= 1 && number <= c->experiments->len ? c->experiments->pdata[number - 1] : NULL;
}

static void add_evidence(json_t *cause, json_t *sentence) {
    if (!json_is_array(json_object_get(cause, "evidence")))
        json_object_set_new(cause, "evidence", json_array());
    json_array_append_new(json_object_get(cause, "evidence"), sentence);
}

static bool has_outcome(const json_t *cause, const char *outcome) {
    return json_has_text(json_object_get(cause, "proof"), "outcome", outcome);
}

static bool is_called_by_another(const GPtrArray *methods, const CodeMethod *method) {
    for (guint i = 0; i < methods->len; i++) {
        const CodeMethod *caller = methods->pdata[i];
        for (guint n = 0; caller != method && n < caller->calls->len; n++)
            if (g_str_equal(g_array_index(caller->calls, CodeCall, n).name, method->name))
                return true;
    }
    return false;
}

// The edits that can act by themselves. An added or removed method acts through the edit that calls it; one that no
// edit calls may be an override.
static GPtrArray *edited_methods(const GPtrArray *units) {
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    for (guint i = 0; i < units->len; i++)
        g_ptr_array_extend(all, ((const CodeUnit *)units->pdata[i])->methods, NULL, NULL);
    GPtrArray *methods = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++) {
        const CodeMethod *method = all->pdata[i];
        if (method->origin != CODE_GENERATED && (method->change == CODE_MODIFIED || !is_called_by_another(all, method)))
            g_ptr_array_add(methods, (CodeMethod *)method);
    }
    return methods;
}

// NULL unless one edited method is all that restoring the units undoes.
static const CodeMethod *only_edit(const GPtrArray *units) {
    for (guint i = 0; i < units->len; i++)
        if (((const CodeUnit *)units->pdata[i])->methods->len == 0)
            return NULL;
    g_autoptr(GPtrArray) methods = edited_methods(units);
    return methods->len == 1 ? methods->pdata[0] : NULL;
}

static void set_proof(const Case *c, json_t *cause, const Experiment *experiment) {
    json_t *proof = experiment_to_json(experiment);
    json_object_set_new(cause, "proof", proof);
    if (experiment->proof.outcome != PROOF_CONFIRMED || !json_get_text(cause, "method"))
        return;
    g_autoptr(GPtrArray) units = experiment_units(experiment, c->code);
    const CodeMethod *only = only_edit(units);
    bool tested = experiment_is(experiment, "inline") || (only && json_has_text(cause, "method", only->name));
    json_object_set_new(proof, "narrowed_by", json_string(tested ? "experiment" : "evidence"));
}

// The finding that holds the unit; else the experiment that restored the least with it. A confirmed set that the search
// went on to split says nothing of its other members.
static const Experiment *experiment_on(const Case *c, const CodeUnit *unit) {
    const Experiment *best = NULL, *finding;
    for (size_t i = 0; (finding = finding_at(c, i)); i++)
        if (experiment_restores(finding, unit))
            return finding;
    size_t least = G_MAXSIZE;
    for (guint i = 0; i < c->experiments->len; i++) {
        const Experiment *experiment = c->experiments->pdata[i];
        g_assert(experiment);
        size_t size = json_array_size(json_object_get(experiment->record, "units"));
        if (size <= least && experiment_restores(experiment, unit) && experiment->proof.outcome != PROOF_CONFIRMED) {
            best = experiment;
            least = size;
        }
    }
    return best;
}

static void apply_jit_test(const Case *c, json_t *cause) {
    const char *method = json_get_text(cause, "method");
    const Experiment *test = method ? experiments_find(c->experiments, "method", method) : NULL;
    if (!test || !json_has_text(cause, "category", "jit_deinlining"))
        return;
    json_t *proof = json_object_get(cause, "proof");
    json_object_set_new(cause, "jit_proof", experiment_to_json(test));
    if (test->proof.outcome == PROOF_CONFIRMED && has_outcome(cause, "confirmed"))
        json_object_set_new(proof, "narrowed_by", json_string("experiment"));
    else if (test->proof.outcome == PROOF_CONFIRMED && !has_outcome(cause, "refuted"))
        set_proof(c, cause, test);
    else if (test->proof.outcome == PROOF_REFUTED && !test->proof.partial)
        add_evidence(cause, json_string("Forcing the inline did not remove the cost, so the method's size is not the "
                                        "whole story: its new code costs time too."));
}

// The one method that the profile saw among the edited ones, if there is just one.
static const CodeMethod *sampled_method(const Case *c, const GPtrArray *methods) {
    const CodeMethod *found = NULL;
    for (guint i = 0; i < methods->len; i++) {
        const CodeMethod *method = methods->pdata[i];
        size_t n;
        const json_t *suspect;
        json_array_foreach(c->suspects, n, suspect) {
            if (!json_get_flag(suspect, "sampled") || !json_has_text(suspect, "method", method->name))
                continue;
            if (found && !g_str_equal(found->name, method->name))
                return NULL;
            found = method;
        }
    }
    return found;
}

static json_t *list_methods(const GPtrArray *methods) {
    g_autoptr(GString) list = g_string_new("The experiment cannot tell its edited methods apart:");
    for (guint i = 0; i < MIN(methods->len, METHODS_NAMED); i++)
        g_string_append_printf(list, "%s `%s`", i ? "," : "", ((const CodeMethod *)methods->pdata[i])->name);
    if (methods->len > METHODS_NAMED)
        g_string_append_printf(list, " and %u more", methods->len - METHODS_NAMED);
    return json_textf("%s.", list->str);
}

// What the profile showed holds whichever edit brought it about, so it passes from a guess to what was found instead.
static const json_t *symptom_of(const Case *c) {
    static const char *const SYMPTOMS[] = {"megamorphic_call", "lock_contention", "blocking",
                                           "allocation",       "other_threads",   NULL};
    const json_t *first = json_array_get(c->causes, 0);
    const char *category = json_get_text(first, "category");
    return category && g_strv_contains(SYMPTOMS, category) && !has_outcome(first, "confirmed") ? first : NULL;
}

static json_t *new_cause(const Case *c, json_t *summary) {
    const json_t *symptom = symptom_of(c), *first = json_array_get(c->causes, 0);
    const char *hot = has_outcome(first, "confirmed") ? NULL : json_get_text(first, "hot_method");
    return json_pack("{s:s, s:o, s:n, s:o, s:n, s:n, s:n, s:n, s:[], s:n}", "category",
                     symptom ? json_get_text(symptom, "category") : "unexplained", "summary", summary, "method",
                     "hot_method", json_text(hot), "file", "line", "commit", "share", "evidence", "fix");
}

static void set_place(json_t *cause, const CodePlace *place) {
    json_object_update_new(cause, json_pack("{s:o, s:o?, s:o, s:o}", "file", json_text(place->file), "line",
                                            place->line ? json_integer(place->line) : NULL, "commit",
                                            json_text(place->commit), "hunk", json_text(place->hunk)));
}

static json_t *cause_from(const Case *c, const Experiment *finding) {
    g_autoptr(GPtrArray) units = experiment_units(finding, c->code);
    g_autoptr(GPtrArray) methods = edited_methods(units);
    g_autofree char *names = units_describe(units);
    const CodeUnit *only = units->len == 1 ? units->pdata[0] : NULL;
    const CodeMethod *sole = only_edit(units), *method = sole ? sole : sampled_method(c, methods);
    json_t *cause = new_cause(c, method ? json_textf("The slowdown comes with the edit to `%s`.", method->name)
                                        : json_textf("The slowdown comes with the change to %s.", names));
    json_object_update_new(cause, json_pack("{s:o, s:o, s:o}", "method", json_text(method ? method->name : NULL),
                                            "share", json_figure(finding->proof.recovered), "fix",
                                            json_textf("Look at what the change to %s does to the code or the data "
                                                       "that the benchmark uses, or take it back.",
                                                       names)));
    add_evidence(cause, json_string("The profiles did not point at this change; a search by experiment found it."));
    if (method || only)
        set_place(cause, method ? &method->place : &only->place);
    if (only && only->dependency)
        json_object_set_new(cause, "dependency", code_dependency_to_json(only->dependency));
    else if (!method && methods->len > 1)
        add_evidence(cause, list_methods(methods));
    set_proof(c, cause, finding);
    return cause;
}

static bool is_named(const Case *c, const Experiment *finding) {
    size_t i;
    const json_t *cause;
    json_array_foreach(c->causes, i, cause) {
        const CodeUnit *unit = experiments_unit_of(c->code, cause);
        if (unit && experiment_restores(finding, unit))
            return true;
    }
    return false;
}

// The first of the commits is the oldest, so its parent is the last that was fast.
static json_t *cause_from_commits(const Case *c, const json_t *commits) {
    const char *first = json_string_value(json_array_get(commits, 0));
    const char *last = json_string_value(json_array_get(commits, json_array_size(commits) - 1));
    json_t *cause = new_cause(c, json_array_size(commits) == 1
                                     ? json_textf("The slowdown comes with commit `%.10s`.", last)
                                     : json_textf("The slowdown comes with one of the commits from `%.10s` to `%.10s`; "
                                                  "those between could not be measured.",
                                                  first, last));
    json_object_set_new(
        cause, "proof",
        json_pack("{s:s, s:s, s:n}", "experiment", "bisecting the commits", "outcome", "confirmed", "recovered"));
    return cause;
}

static void apply_bisection(const Case *c) {
    const json_t *commits = json_object_get(c->verdict, "commits");
    size_t count = json_array_size(commits), i;
    if (count > 0 && !finding_at(c, 0))
        json_array_append_new(c->causes, cause_from_commits(c, commits));
    json_t *cause;
    // A bisection follows the whole slowdown, so it cannot date one of several causes.
    json_array_foreach(count == 1 && !finding_at(c, 1) ? c->causes : NULL, i, cause) {
        if (!has_outcome(cause, "confirmed"))
            continue;
        json_object_set(cause, "commit", json_array_get(commits, 0));
        add_evidence(cause, json_textf("A bisection of the commits shows that the slowdown came in with `%.10s`.",
                                       json_get_text(cause, "commit")));
    }
}

// A cause that named nothing has no more to say once an experiment has.
static json_t *in_order(const Case *c) {
    bool answered = false;
    json_t *ordered = json_array(), *cause;
    size_t i;
    for (int rank = 0; rank < 3; rank++)
        json_array_foreach(c->causes, i, cause) {
            bool confirmed = has_outcome(cause, "confirmed");
            bool blank = !json_get_text(cause, "method") && !experiments_unit_of(c->code, cause);
            if ((confirmed ? 0 : has_outcome(cause, "refuted") ? 2 : 1) == rank && (confirmed || !blank || !answered))
                json_array_append(ordered, cause);
            answered |= confirmed;
        }
    return ordered;
}

static json_t *experiment_with_forks(const Experiment *experiment) {
    json_t *object = experiment_to_json(experiment), *forks = json_object();
    for (Arm arm = 0; arm < ARM_COUNT; arm++) {
        json_t *times = json_array();
        for (size_t i = 0; i < series_count(&experiment->arms[arm]); i++)
            json_array_append_new(times, json_figure(g_array_index(experiment->arms[arm].times, double, i)));
        json_object_set_new(forks, arm_name(arm), times);
    }
    json_object_set_new(object, "forks", forks);
    return object;
}

void causes_apply_experiments(json_t *benchmark, const json_t *suspects, const Stored *stored, const char *place) {
    g_autoptr(GPtrArray) experiments = experiments_load(stored, stored->entries, place);
    Case c = {stored->code, experiments, journal_last_of(stored->entries, "findings", place), suspects,
              json_object_get(benchmark, "causes")};
    json_t *listed = json_array(), *cause;
    size_t i;
    for (i = 0; i < experiments->len; i++)
        json_array_append_new(listed, experiment_with_forks(experiments->pdata[i]));
    json_object_set_new(benchmark, "experiments", listed);
    json_array_foreach(c.causes, i, cause) {
        const CodeUnit *unit = experiments_unit_of(c.code, cause);
        const Experiment *experiment = unit ? experiment_on(&c, unit) : NULL;
        if (experiment)
            set_proof(&c, cause, experiment);
        else
            json_object_set_new(cause, "proof",
                                json_pack("{s:n, s:s, s:n}", "experiment", "outcome", "not_run", "recovered"));
        apply_jit_test(&c, cause);
    }
    for (i = 0; c.code && finding_at(&c, i); i++)
        if (!is_named(&c, finding_at(&c, i)))
            json_array_append_new(c.causes, cause_from(&c, finding_at(&c, i)));
    apply_bisection(&c);
    json_object_set_new(benchmark, "causes", in_order(&c));
}
