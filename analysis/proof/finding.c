#include "analysis/proof/finding.h"

#include "analysis/bytecode/lines.h"
#include "analysis/cause/advice.h"
#include "analysis/proof/claims.h"
#include "analysis/proof/search.h"
#include "analysis/text/phrase.h"

#include <math.h>

enum { METHODS_NAMED = 6 };

static bool is_called_by_another(const GPtrArray *methods, const CodeMethod *method) {
    for (guint i = 0; i < methods->len; i++) {
        const CodeMethod *caller = methods->pdata[i];
        for (guint n = 0; caller != method && n < caller->calls->len; n++)
            if (g_str_equal(g_array_index(caller->calls, CodeCall, n).name, method->name))
                return true;
    }
    return false;
}

static bool is_of_whole_file(const Variant *variant, const CodeMethod *method) {
    Arm has = method->change == CODE_REMOVED ? ARM_BASE : ARM_HEAD, lacks = has == ARM_BASE ? ARM_HEAD : ARM_BASE;
    for (guint i = 0; variant->hunks->len > 1 && i < variant->hunks->len; i++) {
        const Hunk *hunk = &g_array_index(variant->hunks, Hunk, i);
        if (hunk->lines[has].first == 1 && hunk->lines[lacks].count == 0 && hunk_touches(hunk, method))
            return true;
    }
    return false;
}

// An added or removed method acts through the edit that calls it. One that no edit calls may be an override, unless its
// whole class comes or goes.
static GPtrArray *edited_methods(const Variant *variant, const CodeDiff *code) {
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    for (guint i = 0; i < code_methods(code)->len; i++)
        if (variant_touches(variant, code_methods(code)->pdata[i]))
            g_ptr_array_add(all, code_methods(code)->pdata[i]);
    GPtrArray *methods = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++) {
        const CodeMethod *method = all->pdata[i];
        bool acts = method->change == CODE_MODIFIED ||
                    !(is_called_by_another(all, method) || is_of_whole_file(variant, method));
        if (method->origin != CODE_GENERATED && acts)
            g_ptr_array_add(methods, (CodeMethod *)method);
    }
    return methods;
}

Finding finding_of(const Experiment *experiment, const CodeDiff *code, const GPtrArray *experiments,
                   const GPtrArray *guilty) {
    Finding finding = {experiment, code, variant_copy_edits(&experiment->variant),
                       .share = experiment->proof.recovered};
    double known = 0;
    for (guint i = 0; i < experiments->len; i++) {
        const Experiment *other = experiments->pdata[i];
        bool is_guilty = g_ptr_array_find((GPtrArray *)guilty, other, NULL);
        bool is_cleared = other->proof.outcome == PROOF_REFUTED && !other->proof.partial;
        if ((!is_guilty && !is_cleared) || !variant_includes(&experiment->variant, &other->variant) ||
            variant_includes(&other->variant, &experiment->variant))
            continue;
        Variant rest = variant_copy_edits(&finding.own);
        variant_subtract(&rest, &other->variant);
        // Edits that help only together have each been cleared alone.
        if (variant_size(&rest) == 0 && is_cleared) {
            variant_clear(&rest);
            rest = variant_copy_edits(&experiment->variant);
            i = experiments->len;
        }
        variant_clear(&finding.own);
        finding.own = rest;
        known += is_guilty ? other->proof.recovered : 0;
    }
    finding.share = search_adds_to(&experiment->proof, known) ? finding.share - known : 0;
    finding.methods = edited_methods(&finding.own, code);
    return finding;
}

void finding_clear(Finding *finding) {
    variant_clear(&finding->own);
    g_ptr_array_unref(finding->methods);
}

// A unit with no changed method may act by itself too.
static const CodeMethod *only_edit(const Finding *finding) {
    g_autoptr(GPtrArray) units = variant_units(&finding->own, finding->code);
    for (guint i = 0; i < units->len; i++)
        if (((const CodeUnit *)units->pdata[i])->methods->len == 0)
            return NULL;
    return finding->methods->len == 1 ? finding->methods->pdata[0] : NULL;
}

// The one method that the profile saw among the edited ones, if there is just one.
static const CodeMethod *sampled_method(const Finding *finding, const Diagnosis *diagnosis) {
    const CodeMethod *found = NULL;
    for (guint i = 0; i < finding->methods->len; i++) {
        const CodeMethod *method = finding->methods->pdata[i];
        for (guint n = 0; n < diagnosis->suspects->len; n++) {
            const Suspect *suspect = &g_array_index(diagnosis->suspects, Suspect, n);
            if (!suspect->sampled || g_strcmp0(suspect->method, method->name) != 0)
                continue;
            if (found && !g_str_equal(found->name, method->name))
                return NULL;
            found = method;
        }
    }
    return found;
}

static const char *list_methods(Pool *pool, const GPtrArray *methods) {
    g_autoptr(GString) list = g_string_new("The experiment cannot tell its edited methods apart:");
    for (guint i = 0; i < MIN(methods->len, METHODS_NAMED); i++)
        g_string_append_printf(list, "%s `%s`", i ? "," : "", ((const CodeMethod *)methods->pdata[i])->name);
    if (methods->len > METHODS_NAMED)
        g_string_append_printf(list, " and %u more", methods->len - METHODS_NAMED);
    return phrase(pool, "%s.", list->str);
}

static const CodeDependency *dependency_of(const Finding *finding) {
    const GPtrArray *units = code_units(finding->code);
    const char *named = finding->own.hunks->len ? g_array_index(finding->own.hunks, Hunk, 0).dependency : NULL;
    const CodeDependency *found = NULL;
    for (guint i = 0; i < units->len; i++) {
        const CodeUnit *unit = units->pdata[i];
        if (unit->dependency && g_strcmp0(unit->dependency->name, named) == 0)
            return unit->dependency;
    }
    for (guint i = 0; i < finding->methods->len; i++) {
        const CodeDependency *dependency = ((const CodeMethod *)finding->methods->pdata[i])->dependency;
        if (!dependency || (found && found != dependency))
            return NULL;
        found = dependency;
    }
    g_autoptr(GPtrArray) restored = variant_units(&finding->own, finding->code);
    return found || restored->len != 1 ? found : ((const CodeUnit *)restored->pdata[0])->dependency;
}

void finding_explain(const Finding *finding, Diagnosis *diagnosis, Cause *cause) {
    Pool *pool = diagnosis->pool;
    const Variant *own = &finding->own;
    const CodeMethod *sole = only_edit(finding), *method = sole ? sole : sampled_method(finding, diagnosis);
    g_autoptr(GPtrArray) units = variant_units(own, finding->code);
    const char *change =
        phrase(pool, "%s%s", own->hunks->len ? "" : "the change to ", phrase_take(pool, variant_describe(own)));
    cause->method = method ? method->name : NULL;
    cause->dependency = dependency_of(finding);
    cause->summary = method ? phrase(pool, "The slowdown comes with the edit to `%s`.", method->name)
                            : phrase(pool, "The slowdown comes with %s.", change);
    if (method || units->len == 1)
        cause->place = method ? method->place : ((const CodeUnit *)units->pdata[0])->place;
    if (!cause->dependency)
        cause_add_evidence(cause, "The profiles did not point at this change; a search by experiment found it.");
    bool is_whole_dependency = units->len == 1 && ((const CodeUnit *)units->pdata[0])->dependency;
    if (!method && finding->methods->len > 1 && !is_whole_dependency)
        cause_add_evidence(cause, list_methods(pool, finding->methods));
}

// The hunk that the cause is in: by its line, else by its method, else the likeliest.
static const Hunk *hunk_of(const Finding *finding, const Cause *cause) {
    const GArray *hunks = finding->own.hunks;
    const GPtrArray *overloads = cause->method ? code_find(finding->code, cause->method) : NULL;
    for (guint i = 0; i < hunks->len; i++)
        if (hunk_lies_at(&g_array_index(hunks, Hunk, i), &cause->place))
            return &g_array_index(hunks, Hunk, i);
    for (guint i = 0; i < hunks->len; i++)
        for (guint n = 0; overloads && n < overloads->len; n++)
            if (hunk_touches(&g_array_index(hunks, Hunk, i), overloads->pdata[n]))
                return &g_array_index(hunks, Hunk, i);
    return hunks->len ? &g_array_index(hunks, Hunk, 0) : NULL;
}

void finding_confirm(const Finding *finding, Diagnosis *diagnosis, Cause *cause) {
    const Experiment *experiment = finding->experiment;
    const Hunk *hunk = hunk_of(finding, cause);
    // What the cause says is about its line, so that stays if it was undone at all.
    if (hunk && !variant_lies_at(&experiment->variant, &cause->place))
        cause->place = code_place(finding->code, hunk->path, hunk->lines[ARM_HEAD].first);
    if (hunk && hunk->commit)
        cause->place.commit = diagnosis_keep(diagnosis, hunk->commit);
    else if (experiment->commit)
        cause->place.commit = experiment->commit;
    cause->experiment = experiment;
    const CodeMethod *sole = only_edit(finding);
    if (cause->method)
        cause->narrowed =
            sole && g_str_equal(sole->name, cause->method) ? NARROWED_BY_EXPERIMENT : NARROWED_BY_EVIDENCE;
    if (cause->dependency)
        cause->fix = advice_on_dependency(diagnosis->pool, cause->dependency, &cause->place);
    cause_set_share(cause, fmin(finding->share, 1), diagnosis->pool);
}
