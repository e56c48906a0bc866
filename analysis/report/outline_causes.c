// The outline's sentences about causes and their experiments.
#include "analysis/report/outline.h"

#include <math.h>

bool cause_is_refuted(const json_t *cause) {
    return json_has_text(json_object_get(cause, "proof"), "outcome", "refuted");
}

static bool cause_is_confirmed(const json_t *cause) {
    return json_has_text(json_object_get(cause, "proof"), "outcome", "confirmed");
}

bool cause_is_unexplained(const json_t *cause) {
    return json_has_text(cause, "category", "unexplained") && !cause_is_confirmed(cause);
}

const char *outline_standing(const Finding *finding, const json_t *cause) {
    if (cause_is_refuted(cause))
        return "Ruled out";
    if (cause_is_unexplained(cause))
        return "No cause named";
    if (cause_is_confirmed(cause))
        return "Cause";
    return finding->kind == FINDING_REGRESSION && cause == finding->cause ? "Likely cause" : "Possible cause";
}

const char *outline_category(const Outline *outline, const json_t *cause) {
    // A search can find the edit without learning why it is slow.
    bool only_located = json_has_text(cause, "category", "unexplained") && cause_is_confirmed(cause);
    return only_located ? "a change" : phrase_key(outline->pool, json_get_text(cause, "category"));
}

const char *outline_why(const Outline *outline, const Finding *finding) {
    const json_t *concern = json_array_get(json_object_get(finding->benchmark, "concerns"), 0);
    if (finding->cause) {
        const char *method = cause_is_unexplained(finding->cause) ? NULL : json_get_text(finding->cause, "method");
        const char *what = phrase_join(outline->pool, outline_category(outline, finding->cause), " in ",
                                       phrase_method(outline->pool, method));
        bool open = outline->run && !cause_is_unexplained(finding->cause);
        return phrase_join(outline->pool, what, ", ",
                           cause_is_confirmed(finding->cause) ? "confirmed"
                           : open                             ? "not proved"
                                                              : NULL);
    }
    if (concern)
        return phrase(outline->pool, "concern: %s", outline_category(outline, concern));
    if (json_array_size(json_object_get(finding->benchmark, "causes")))
        return "unexplained";
    if (finding->kind == FINDING_NOT_MEASURED && json_get_text(finding->benchmark, "reason"))
        return phrase_clip(outline->pool, json_get_text(finding->benchmark, "reason"), 80);
    bool flagged = !isnan(json_get_figure(finding->benchmark, "flagged_slowdown"));
    bool faster = json_number_value(json_array_get(json_object_get(finding->benchmark, "interval"), 1)) < 0;
    return !flagged || finding->kind != FINDING_CLEAR ? "" : faster ? "head is faster" : "measurement noise";
}

const char *outline_place(const Outline *outline, const json_t *located) {
    const char *file = json_get_text(located, "file");
    return file ? phrase_name(outline->pool, phrase_place(outline->pool, file, json_get_integer(located, "line"))) : "";
}

// A step of a bisection accuses no commit, so it is neither confirmed nor refuted.
static const char *bisection_step(Pool *pool, const json_t *step, const char *recovered) {
    const char *state = json_has_text(step, "outcome", "confirmed") ? "is still fast"
                        : json_has_text(step, "outcome", "refuted") ? "is already slow"
                                                                    : "could not be told from head or base";
    const char *text = phrase(pool, "commit %s %s", phrase_commit(pool, json_get_text(step, "commit")), state);
    return *recovered ? phrase(pool, "%s: going back to it recovers %s of the slowdown", text, recovered) : text;
}

const char *outline_experiment(const Outline *outline, const json_t *proof) {
    Pool *pool = outline->pool;
    const char *experiment = json_get_text(proof, "experiment"), *outcome = json_get_text(proof, "outcome");
    const char *reason = json_get_text(proof, "reason");
    const char *recovered = phrase_estimate(pool, proof, "recovered", phrase_percent);
    if (!outcome || g_str_equal(outcome, "not_run"))
        return phrase_join(pool, experiment ? phrase(pool, "%s could not be measured", experiment) : "", ": ", reason);
    if (json_get_text(proof, "commit"))
        return phrase_join(pool, bisection_step(pool, proof, recovered), "; ", reason);
    const char *tested = experiment ? experiment : "the experiment";
    if (*recovered)
        tested = phrase(pool, "%s recovers %s of the slowdown", tested, recovered);
    return phrase_join(pool, phrase(pool, "%s: %s", tested, outcome), "; ", reason);
}

const char *outline_proof(const Outline *outline, const json_t *cause) {
    Pool *pool = outline->pool;
    const json_t *proof = json_object_get(cause, "proof"), *jit = json_object_get(cause, "jit_proof");
    const char *text = outline_experiment(outline, proof);
    if (!cause_is_confirmed(cause) && !cause_is_refuted(cause))
        text = json_get_text(proof, "experiment") ? phrase(pool, "not proved. %s", phrase_sentence(pool, text))
                                                  : phrase_join(pool, "not proved", ": ", text);
    text = phrase_sentence(pool, text);
    if (json_is_object(jit) && !json_has_text(jit, "experiment", json_get_text(proof, "experiment")))
        text = phrase_join(pool, text, " ", phrase_sentence(pool, outline_experiment(outline, jit)));
    if (json_has_text(proof, "narrowed_by", "evidence"))
        return phrase(
            pool, "%s Among the edits that were undone, the method is singled out by the profile, not by experiment.",
            text);
    return text;
}

const char *outline_patch(const json_t *cause, const char *key) {
    if (!g_str_equal(key, "patch"))
        return "the experiment made this change to its source.";
    return json_is_object(json_object_get(cause, "dependency"))
               ? "going back to the earlier version restores the speed, and may undo wanted behaviour. `undo.patch` in "
                 "the run folder has it for `git apply`."
               : "this restores the speed, and may undo wanted behaviour. `undo.patch` in the run folder has it for "
                 "`git apply`.";
}
