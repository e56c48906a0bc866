#include "orchestrator/run/inquiry.h"

#include "analysis/proof/search.h"
#include "analysis/text/phrase.h"

#include <math.h>

struct Inquiry {
    const CodeDiff *code;
    GArray *ranking;  // size_t
    GArray *guesses;  // Claim
    GPtrArray *masks; // owns the guesses' units
    json_t *causes;
    GStrv commits;
    size_t stale;
};

static guint unit_count(const CodeDiff *code) {
    return code ? code_units(code)->len : 0;
}

static GPtrArray *units_in(const CodeDiff *code, const char *mask) {
    GPtrArray *units = g_ptr_array_new();
    for (guint i = 0; mask[i]; i++)
        if (mask[i] == '1')
            g_ptr_array_add(units, code_units(code)->pdata[i]);
    return units;
}

static void mark(char *mask, const GPtrArray *units) {
    for (guint i = 0; i < units->len; i++)
        mask[((const CodeUnit *)units->pdata[i])->index] = '1';
}

// What must link with the units, and both ends of work that moved; until that adds no more.
static void close_mask(char *mask, const void *data) {
    const CodeDiff *code = data;
    for (bool grew = true; grew;) {
        g_autofree char *before = g_strdup(mask);
        g_autoptr(GPtrArray) units = units_in(code, mask);
        g_autoptr(GPtrArray) linked = units_close(code, units);
        g_autoptr(GPtrArray) sharing = units_sharing_work(code, linked);
        mark(mask, linked);
        mark(mask, sharing);
        grew = !g_str_equal(before, mask);
    }
}

static void rank(Inquiry *inquiry, const CodeUnit *unit) {
    for (guint i = 0; unit && i < inquiry->ranking->len; i++)
        if (g_array_index(inquiry->ranking, size_t, i) == unit->index)
            return;
    if (unit)
        g_array_append_val(inquiry->ranking, (size_t){unit->index});
}

static void guess(Inquiry *inquiry, const CodeUnit *unit, double share) {
    for (guint i = 0; i < inquiry->guesses->len; i++) {
        Claim *claim = &g_array_index(inquiry->guesses, Claim, i);
        if (claim->units[unit->index] == '1') {
            claim->share += share;
            return;
        }
    }
    char *mask = g_strnfill(unit_count(inquiry->code), '0');
    mask[unit->index] = '1';
    g_ptr_array_add(inquiry->masks, mask);
    g_array_append_val(inquiry->guesses, ((Claim){mask, share}));
    rank(inquiry, unit);
}

Inquiry *inquiry_new(const Diagnosis *diagnosis, const CodeDiff *code, GStrv commits, size_t stale) {
    Inquiry *inquiry = g_new(Inquiry, 1);
    *inquiry = (Inquiry){code,
                         g_array_new(FALSE, FALSE, sizeof(size_t)),
                         g_array_new(FALSE, FALSE, sizeof(Claim)),
                         g_ptr_array_new_with_free_func(g_free),
                         json_incref(json_object_get(diagnosis->report, "causes")),
                         commits,
                         stale};
    size_t i;
    const json_t *entry;
    json_array_foreach(inquiry->causes, i, entry) {
        const CodeUnit *unit = experiments_unit_of(code, entry);
        double share = json_get_figure(entry, "share");
        if (unit)
            guess(inquiry, unit, isnan(share) ? 1 : share);
    }
    // A lone suspect is claimed to be the whole cause, whatever part of the cost its samples showed.
    if (inquiry->guesses->len == 1)
        g_array_index(inquiry->guesses, Claim, 0).share = 1;
    json_array_foreach(code ? diagnosis->suspects : NULL, i, entry)
        rank(inquiry, code_unit_of(code, json_get_text(entry, "class")));
    for (i = 0; i < unit_count(code); i++)
        rank(inquiry, code_units(code)->pdata[i]);
    return inquiry;
}

void inquiry_free(Inquiry *inquiry) {
    g_array_unref(inquiry->ranking);
    g_array_unref(inquiry->guesses);
    g_ptr_array_unref(inquiry->masks);
    json_decref(inquiry->causes);
    g_strfreev(inquiry->commits);
    g_free(inquiry);
}

void inquiry_step_clear(InquiryStep *step) {
    json_decref(step->next);
    json_decref(step->findings);
    json_decref(step->commits);
}

static json_t *restoring(const CodeDiff *code, const char *mask, double share) {
    g_autoptr(GPtrArray) units = units_in(code, mask);
    g_autofree char *names = units_describe(units);
    json_t *list = json_array();
    for (guint i = 0; i < units->len; i++)
        json_array_append_new(list, experiments_unit_to_json(units->pdata[i]));
    return json_pack("{s:s, s:o, s:o, s:f}", "kind", "restore", "experiment",
                     json_textf("restoring %s%s", names, units->len == 1 ? " alone" : ""), "units", list, "share",
                     share);
}

// Returns whether the forks were too noisy to decide anything.
static bool search(const Inquiry *inquiry, const GPtrArray *experiments, InquiryStep *step) {
    g_autoptr(GArray) trials = g_array_new(FALSE, FALSE, sizeof(Trial));
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GPtrArray) masks = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < experiments->len; i++) {
        const Experiment *experiment = experiments->pdata[i];
        if (!experiment_is(experiment, "restore"))
            continue;
        g_autoptr(GPtrArray) units = experiment_units(experiment, inquiry->code);
        char *mask = g_strnfill(unit_count(inquiry->code), '0');
        mark(mask, units);
        g_ptr_array_add(masks, mask);
        g_array_append_val(trials, ((Trial){{mask, json_get_figure(experiment->record, "share")}, experiment->proof}));
        g_array_append_val(numbers, (guint){i + 1});
    }
    SearchSpace space = {unit_count(inquiry->code),
                         (const size_t *)inquiry->ranking->data,
                         (const Claim *)inquiry->guesses->data,
                         inquiry->guesses->len,
                         close_mask,
                         inquiry->code};
    g_auto(SearchStep) found = search_next(&space, (const Trial *)trials->data, trials->len);
    for (guint i = 0; i < found.findings->len; i++)
        json_array_append_new(step->findings,
                              json_integer(g_array_index(numbers, guint, g_array_index(found.findings, size_t, i))));
    if (found.units)
        step->next = restoring(inquiry->code, found.units, found.share);
    return found.stalled;
}

static json_t *forcing(const Inquiry *inquiry, const json_t *cause) {
    const char *method = json_get_text(cause, "method"), *dot = strrchr(method, '.');
    const GPtrArray *found = inquiry->code ? code_find(inquiry->code, method) : NULL;
    bool huge = found && ((const CodeMethod *)found->pdata[0])->head.size > HUGE_METHOD_BYTES;
    json_t *flags = json_pack("[s, o]", "-XX:CompileCommand=quiet",
                              json_textf("-XX:CompileCommand=inline,%.*s::%s", (int)(dot - method), method, dot + 1));
    if (huge)
        json_array_append_new(flags, json_string("-XX:-DontCompileHugeMethods"));
    double share = json_array_size(inquiry->causes) > 1 ? json_get_figure(cause, "share") : 1;
    return json_pack(
        "{s:s, s:o, s:s, s:o, s:f}", "kind", "inline", "experiment",
        json_textf("forcing the JIT to %s `%s` on head", huge ? "compile" : "inline", name_unqualified(method)),
        "method", method, "flags", flags, "share", isnan(share) ? 1 : CLAMP(share, PROOF_LEAST_SHARE, 1));
}

static json_t *next_jit_test(const Inquiry *inquiry, const GPtrArray *experiments) {
    size_t i;
    const json_t *cause;
    json_array_foreach(inquiry->causes, i, cause) {
        const char *method = json_get_text(cause, "method");
        if (json_has_text(cause, "category", "jit_deinlining") && method && strchr(method, '.') &&
            !experiments_find(experiments, "method", method))
            return forcing(inquiry, cause);
    }
    return NULL;
}

// One source file is an answer that the git diff turns into a commit. Anything else is worth a bisection.
static bool classes_have_answered(const Inquiry *inquiry, const GPtrArray *experiments, const json_t *findings) {
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const Experiment *experiment = experiments->pdata[json_integer_value(json_array_get(findings, i)) - 1];
        g_autoptr(GPtrArray) units = experiment_units(experiment, inquiry->code);
        guint old = 0;
        for (guint n = 0; n < units->len; n++) {
            const CodeUnit *unit = units->pdata[n];
            if (unit->is_resource || unit->dependency || (!unit->is_new && ++old > 1))
                return false;
        }
    }
    return json_array_size(findings) > 0;
}

static void bisect(const Inquiry *inquiry, const GPtrArray *experiments, InquiryStep *step) {
    static const Proof SKIPPED = {.outcome = PROOF_NOT_RUN};
    size_t count = g_strv_length(inquiry->commits);
    g_autofree const Proof **outcomes = g_new0(const Proof *, count + 1);
    for (size_t i = 1; i < count; i++) {
        const Experiment *experiment = experiments_find(experiments, "commit", inquiry->commits[i - 1]);
        outcomes[i] = i <= inquiry->stale ? &SKIPPED : experiment ? &experiment->proof : NULL;
    }
    Bisection state = bisect_next(outcomes, count);
    if (state.next) {
        const char *commit = inquiry->commits[state.next - 1];
        step->next = json_pack("{s:s, s:o, s:s, s:f}", "kind", "commit", "experiment",
                               json_textf("going back to commit `%.10s`", commit), "commit", commit, "share", 1.0);
    } else if (state.slow - state.fast < count) {
        step->commits = json_array();
        for (size_t i = state.fast; i < state.slow; i++)
            json_array_append_new(step->commits, json_string(inquiry->commits[i]));
    }
}

InquiryStep inquiry_next(const Inquiry *inquiry, const GPtrArray *experiments) {
    InquiryStep step = {.findings = json_array()};
    bool stalled = unit_count(inquiry->code) > 0 && search(inquiry, experiments, &step);
    if (!step.next && !stalled)
        step.next = next_jit_test(inquiry, experiments);
    if (!step.next && !stalled && !classes_have_answered(inquiry, experiments, step.findings))
        bisect(inquiry, experiments, &step);
    return step;
}
