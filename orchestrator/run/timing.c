#include "orchestrator/run/timing.h"

#include "analysis/stats/proof.h"
#include "analysis/stats/schedule.h"

#include <math.h>

static const double SCORING_SECONDS = 10;
enum { USUAL_EXPERIMENTS = 3 };

static ForkPhase phase_in_force(Iterations configured, const JmhPhase *annotated) {
    if (configured.seconds > 0)
        return (ForkPhase){configured.count, configured.seconds};
    return annotated ? (ForkPhase){annotated->iterations, annotated->seconds} : (ForkPhase){1, NAN};
}

ForkTiming timing_of(const Config *config, const char *name, const BenchCase *bench, bool scoring) {
    if (bench && benchmark_is_scenario(bench->benchmark))
        return (ForkTiming){.seconds = bench->warmup.seconds + bench->measurement.seconds};
    Timing tier = config_timing_of(config, name);
    bool single_shot = bench && bench->benchmark->mode == JMH_MODE_SINGLE_SHOT;
    bool shorten = scoring && !single_shot && !config->triage.rule.single_fork;
    if (shorten && config->triage.measure.seconds > 0) {
        tier.measure = config->triage.measure;
        shorten = false;
    }
    ForkPhase warmup = phase_in_force(tier.warmup, bench ? &bench->warmup : NULL);
    ForkPhase measurement = phase_in_force(tier.measure, bench ? &bench->measurement : NULL);
    ForkTiming timing = {{tier.warmup.count, tier.warmup.seconds}, {tier.measure.count, tier.measure.seconds}, 0};
    if (shorten && measurement.count * measurement.seconds > SCORING_SECONDS) {
        measurement.seconds = fmin(measurement.seconds, SCORING_SECONDS);
        measurement.count = (int)(SCORING_SECONDS / measurement.seconds);
        timing.measurement = measurement;
    }
    if (!single_shot) // whose iterations last as long as the code takes
        timing.seconds = warmup.count * warmup.seconds + measurement.count * measurement.seconds;
    return timing;
}

int timing_profile_forks(const Config *config, Event event) {
    return event == EVENT_CPU || event == EVENT_WALL ? config->profile.forks : 1;
}

ForkCount timing_least_forks(const Config *config) {
    return (ForkCount){.scoring = 2 * (config->triage.rule.single_fork ? 1 : TRIAGE_MIN_PAIRS)};
}

ForkCount timing_most_forks(const Config *config, bool prove) {
    const TriageRule *rule = &config->triage.rule;
    int experiments = prove ? MIN(config->proof.max_experiments, USUAL_EXPERIMENTS) : 0;
    ForkCount count = {2 * (rule->single_fork ? 1 : rule->max_pairs ?: TRIAGE_MIN_PAIRS) + experiments * 3 * (int)proof_max_rounds(config->proof.max_rounds, 0),
                       experiments};
    for (Event event = 0; event < EVENT_NONE; event++)
        count.profiled += 2 * timing_profile_forks(config, event);
    return count;
}

double timing_further_triage(const Config *config, double budget, double round_seconds, size_t count) {
    if (config->triage.rule.single_fork || config->triage.rule.max_pairs || count == 0)
        return 0;
    budget = budget > 0 ? budget : schedule_default_budget(round_seconds, count);
    return fmax(budget - TRIAGE_MIN_PAIRS * round_seconds, 0);
}
