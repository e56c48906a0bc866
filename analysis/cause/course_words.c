#include "analysis/cause/course_words.h"

#include "analysis/text/quantity.h"

#include <math.h>

static const char *say_range(const Triage *triage, Pool *pool) {
    return phrase(pool, "between %s and %s", phrase_change(pool, triage->low), phrase_change(pool, triage->high));
}

static const char *say_withdrawal(const Triage *triage, Pool *pool) {
    return phrase(pool,
                  "Triage found %s, but %s of forks did not show that again, so it is withdrawn: they put the "
                  "change %s%s.",
                  phrase_change(pool, triage->first_slowdown), phrase_count(pool, triage->pairs, "fresh pair"),
                  say_range(triage, pool), triage->corrected ? ", when corrected for the host's speed" : "");
}

static const char *say_doubt(const Triage *triage, const TriageRule *rule, Pool *pool) {
    const char *threshold = phrase_percent(pool, rule->threshold);
    if (triage->withdrawn)
        return say_withdrawal(triage, pool);
    if (triage->low > 0 && triage->slowdown >= rule->threshold)
        return phrase(pool, "Head seems slower, by %s, but %s.", phrase_percent(pool, triage->slowdown),
                      rule->benchmarks > 1
                          ? phrase(pool, "among %d benchmarks chance alone gives that too often", rule->benchmarks)
                          : "not clearly enough to rule out chance");
    return phrase(pool, "The forks are too noisy to tell: the change lies %s, and the threshold is %s.",
                  say_range(triage, pool), threshold);
}

static bool is_busy(const Triage *triage, const Course *course) {
    return 4 * course->disturbed >= triage->pairs || course->repeated >= triage->pairs / 2;
}

static const char *say_obstacles(const Triage *triage, const Course *course, Pool *pool) {
    const char *text = "", *pairs = phrase_count(pool, triage->pairs, "pair");
    if (course->disturbed > 0 && !triage->withdrawn)
        text = phrase(pool, "The host was busy with other work during %u of the %s.", course->disturbed, pairs);
    if (course->short_warmup)
        text = phrase_join(pool, text, " ", "Its forks were still getting faster after their warm-up.");
    if (triage->withdrawn)
        return text;
    const char *end = course->budget > 0 ? phrase(pool, "The run's %s for triage ran out after %s.",
                                                  phrase_duration(pool, course->budget), pairs)
                      : triage->final    ? phrase(pool, "It stopped at %s, which is `triage.max_pairs`.", pairs)
                                         : phrase(pool, "The run ended after %s.", pairs);
    return phrase_join(pool, text, " ", end);
}

static const char *say_remedy(const Triage *triage, const Course *course, Pool *pool) {
    static const char *const QUIETER = "a host that does nothing else, such as `--on hetzner`";
    const double longest = 4 * 3600;
    if (!triage->final)
        return "`jmhwhy run --resume` goes on from there.";
    // The doubts of a correction for the host's speed come from these forks' luck, which another run will not share.
    Triage again = *triage;
    again.error /= triage->withdrawn ? 1 : fmax(course->host.widening, 1);
    double pairs = triage_pairs_needed(&again, course->rule.threshold), seconds = pairs * course->pair_seconds;
    if (!(seconds <= longest))
        return phrase(pool, "Here it would take more than %s to decide; it needs %s, or a steadier benchmark.",
                      phrase_duration(pool, longest), QUIETER);
    double allowed = 60 * ceil(1.5 * seconds / 60);
    const char *options = phrase(pool, "--triage-time %s", phrase_take(pool, duration_format(allowed)));
    if (allowed > course->time_limit / 2)
        options =
            phrase(pool, "%s --max-time %s", options, phrase_take(pool, duration_format(allowed + course->time_limit)));
    bool capped = course->budget <= 0 && !triage->withdrawn;
    return phrase(pool, "About %.0f pairs, or %s, should decide it: %srun `%s %s`.%s", pairs,
                  phrase_duration(pool, seconds), capped ? "remove `triage.max_pairs`, and " : "", course->command,
                  options, is_busy(triage, course) ? phrase(pool, " It would take less on %s.", QUIETER) : "");
}

static const char *say_inconclusive(const Triage *triage, const TriageRule *rule, const Course *course, Pool *pool) {
    if (course && !triage->final && isnan(triage->high))
        return phrase(pool, "The run ended after %s, too few to tell; `jmhwhy run --resume` goes on from there.",
                      phrase_count(pool, triage->pairs, "pair"));
    if (isnan(triage->high))
        return phrase(pool, "Under two forks a side cannot show how much forks differ, which is most of the noise. %s",
                      course ? "Remove `triage.rule: single-fork` to take more."
                             : "Run JMH with `-f 5`, or let `jmhwhy run --bench` take as many as it needs.");
    if (triage_is_at_threshold(triage, rule->threshold) && !triage->withdrawn)
        return phrase(pool,
                      "The change lies %s, so close to the threshold of %s that more forks would not settle it. If so "
                      "much matters, lower `triage.threshold`.",
                      say_range(triage, pool), phrase_percent(pool, rule->threshold));
    const char *doubt = say_doubt(triage, rule, pool);
    if (!course)
        return phrase(pool,
                      "%s About %.0f forks a side should decide it; `jmhwhy run --bench` takes as many as it needs.",
                      doubt, triage_pairs_needed(triage, rule->threshold));
    return phrase(pool, "%s %s", phrase_join(pool, doubt, " ", say_obstacles(triage, course, pool)),
                  say_remedy(triage, course, pool));
}

const char *course_reason(const Triage *triage, const TriageRule *rule, const Course *course, Pool *pool) {
    const char *threshold = phrase_percent(pool, rule->threshold);
    if (triage->verdict == VERDICT_INCONCLUSIVE)
        return say_inconclusive(triage, rule, course, pool);
    if (triage->verdict == VERDICT_REGRESSION)
        return phrase(pool,
                      "Head is slower beyond the noise between forks, and the estimate reaches the threshold of %s.%s",
                      threshold, triage->in_doubt ? " The run ended before fresh forks had shown that again." : "");
    if (triage->withdrawn)
        return say_withdrawal(triage, pool);
    if (triage->high < 0)
        return phrase(pool, "Head is faster: its time per operation is %s.", phrase_change(pool, triage->slowdown));
    return phrase(pool, "Any difference is measurement noise, or under the threshold of %s.", threshold);
}

static const char *say_readings(HostReading worst, Pool *pool) {
    const char *others = phrase(pool, "other processes used up to %s of its CPUs", phrase_percent(pool, worst.others));
    const char *steal = phrase(pool, "its hypervisor withheld up to %s of its time", phrase_percent(pool, worst.steal));
    return phrase_join(pool, worst.others > DISTURBING_OTHERS ? others : NULL, ", and ",
                       worst.steal > DISTURBING_STEAL ? steal : NULL);
}

static const char *say_correction(const Course *course, Pool *pool) {
    return phrase(
        pool,
        "In triage, the host was %s faster in its fastest fork than in its slowest, and the scores followed it. "
        "Triage's figures and the profiles' costs are corrected to its mean speed; as measured, triage gave %s.",
        phrase_percent(pool, course->host.fastest / course->host.slowest - 1),
        phrase_change(pool, course->measured_slowdown));
}

void course_add_notes(const Course *course, Pool *pool, GPtrArray *notes) {
    const char *texts[] = {
        course->doublings ? phrase(pool,
                                   "It was still getting faster after its warm-up of %s, so both sides started "
                                   "again with %s.",
                                   phrase_duration(pool, course->first_warmup),
                                   phrase_duration(pool, ldexp(course->first_warmup, course->doublings)))
                          : NULL,
        course->host.slope > 0 ? say_correction(course, pool) : NULL,
        course->corrected_experiments
            ? phrase(pool, "In %s the scores followed the host's speed, and are corrected for it.",
                     phrase_count(pool, course->corrected_experiments, "experiment"))
            : NULL,
        course->repeated ? phrase(pool, "%s of forks %s repeated, since %s.",
                                  phrase_count(pool, course->repeated, "pair"), course->repeated == 1 ? "was" : "were",
                                  phrase_join(pool, "the host was busy", ": ", say_readings(course->worst, pool)))
                         : NULL,
        course->disturbed
            ? phrase(pool, "The host was busy during %s that %s kept all the same.",
                     phrase_count(pool, course->disturbed, "pair"), course->disturbed == 1 ? "was" : "were")
            : NULL,
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        if (texts[i])
            g_ptr_array_add(notes, (char *)texts[i]);
}
