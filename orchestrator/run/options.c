#include "orchestrator/run/options.h"

#include "analysis/text/number.h"
#include "analysis/text/pattern.h"
#include "analysis/text/quantity.h"
#include "orchestrator/config/config.h"
#include "orchestrator/report/merge.h"

// Options as typed, before they are checked.
typedef struct {
    char *pr, *shard, *max_time, *max_cost, *triage_time;
    gboolean results;
} Typed;

static bool G_GNUC_PRINTF(2, 3) refuse(GError **err, const char *format, ...) {
    va_list args;
    va_start(args, format);
    g_propagate_error(err, g_error_new_valist(RUN_ERROR, RUN_ERROR_USAGE, format, args));
    va_end(args);
    return false;
}

static bool read_count(const char *text, int *count) {
    gint64 number = 0;
    bool ok = g_ascii_string_to_signed(text, 10, 1, G_MAXINT, &number, NULL);
    *count = (int)number;
    return ok;
}

static bool read_shard(RunOptions *options, const char *text) {
    g_auto(GStrv) parts = g_strsplit(text, "/", 0);
    return g_strv_length(parts) == 2 && read_count(g_strstrip(parts[0]), &options->shard) &&
           read_count(g_strstrip(parts[1]), &options->shards) && options->shard <= options->shards &&
           options->shards <= MOST_SHARDS;
}

static bool read_time(const char *option, const char *text, double *seconds, GError **err) {
    g_autoptr(GError) problem = NULL;
    return !text || (duration_parse(text, seconds, &problem) && *seconds > 0) ||
           refuse(err, "%s: %s", option, problem ? problem->message : "it must be more than 0");
}

static bool read_values(RunOptions *options, const Typed *typed, GError **err) {
    g_autoptr(GError) problem = NULL;
    if (typed->pr && !read_count(typed->pr + (*typed->pr == '#'), &options->pr))
        return refuse(err, "--pr takes a pull request's number, not `%s`", typed->pr);
    if (typed->shard && !read_shard(options, typed->shard))
        return refuse(err, "--shard takes I/N, such as 2/4, with I from 1 to N and N up to %d; not `%s`", MOST_SHARDS,
                      typed->shard);
    if (!read_time("--max-time", typed->max_time, &options->max_time, err) ||
        !read_time("--triage-time", typed->triage_time, &options->triage_time, err))
        return false;
    if (typed->max_cost &&
        (!number_parse(typed->max_cost, DECIMAL_UNKNOWN, &options->max_cost) || options->max_cost <= 0))
        return refuse(err, "--max-cost takes an amount above 0, such as 2.50, not `%s`", typed->max_cost);
    if (options->bench && !(options->bench_pattern = g_regex_new(options->bench, 0, 0, &problem)))
        return refuse(err, "--bench takes a regular expression: %s", problem->message);
    if (options->id && !g_regex_match_simple("^[a-z0-9]([a-z0-9-]{0,38}[a-z0-9])?\\z", options->id, G_REGEX_RAW, 0))
        return refuse(err, "--id takes up to 40 small letters, digits and inner hyphens, not `%s`", options->id);
    return !options->on || config_check_target(options->on, err);
}

static bool check_together(const RunOptions *o, bool results, GError **err) {
    guint operands = g_strv_length(o->results);
    if (results && operands != 2)
        return refuse(err, "--results takes two JMH result files: base's, then head's");
    if (!results && operands > 0)
        return refuse(err, "`%s` is not an option; a comment is given with --comment FILE", o->results[0]);
    if (results && o->comment)
        return refuse(err, "give either --comment or --results");
    if (o->scenario &&
        (o->comment || results || o->tier || o->bench || o->affected || o->flagged || o->resume || !*o->scenario))
        return refuse(err,
                      "--scenario takes a name from the configuration, and nothing else that chooses what to measure");
    if (o->dirty && o->head)
        return refuse(err, "--dirty measures the work tree, so it cannot go with --head");
    if (o->resume && (o->pr || o->comment || results || o->tier || o->bench || o->affected || o->flagged || o->base ||
                      o->head || o->dirty || o->shards || o->out || o->id))
        return refuse(err, "--resume keeps the run's folder, commits and benchmarks; leave out what chooses them");
    return true;
}

RunOptions *run_options_parse(char **argv, const CliUsage *usage, GError **err) {
    g_autoptr(RunOptions) o = g_new0(RunOptions, 1);
    Typed typed = {0};
    const GOptionArg TEXT = G_OPTION_ARG_FILENAME, FLAG = G_OPTION_ARG_NONE;
    const GOptionEntry entries[] = {
        {"pr", 0, 0, TEXT, &typed.pr, "The pull request; by default the current branch's", "N"},
        {"comment", 0, 0, TEXT, &o->comment, "Read the comparison from a file, or - for standard input", "FILE"},
        {"results", 0, 0, FLAG, &typed.results, "Start from two JMH result files, BASE and HEAD", NULL},
        {"tier", 0, 0, TEXT, &o->tier, "Measure the benchmarks of this tier", "NAME"},
        {"bench", 0, 0, TEXT, &o->bench, "Measure the benchmarks whose full names match", "REGEX"},
        {"affected", 0, 0, FLAG, &o->affected, "Measure the benchmarks that execute changed code; needs no comment",
         NULL},
        {"flagged", 0, 0, FLAG, &o->flagged, "With --tier or --bench: only those that the comment flags", NULL},
        {"scenario", 0, 0, TEXT, &o->scenario, "Measure services under load, as configured; several with commas",
         "NAME"},
        {"base", 0, 0, TEXT, &o->base, "Compare with this commit id, or with the merge base of this ref", "REF"},
        {"head", 0, 0, TEXT, &o->head, "Measure this commit instead of HEAD", "REF"},
        {"dirty", 0, 0, FLAG, &o->dirty, "Measure uncommitted edits too; never posts", NULL},
        {"on", 0, 0, TEXT, &o->on, "Where to measure: local, hetzner or ssh://USER@HOST:PORT", "TARGET"},
        {"config", 0, 0, TEXT, &o->config, "Use this configuration instead of .jmhwhy.yml", "FILE"},
        {"out", 0, 0, TEXT, &o->out, "The run folder; by default a new one in the XDG state folder", "DIR"},
        {"id", 0, 0, TEXT, &o->id, "The run's id, for a later `reap --run`; by default a new one", "ID"},
        {"no-post", 0, 0, FLAG, &o->no_post, "Do not comment on the pull request", NULL},
        {"no-prove", 0, 0, FLAG, &o->no_prove, "Skip the experiments that test the diagnosis", NULL},
        {"keep", 0, 0, FLAG, &o->keep, "Keep the rented server until it expires, and the run's files on it", NULL},
        {"resume", 0, 0, TEXT, &o->resume, "Go on with a stopped run, given by id or folder", "RUN"},
        {"shard", 0, 0, TEXT, &typed.shard, "Measure only part I of N; `jmhwhy report` merges the parts", "I/N"},
        {"max-time", 0, 0, TEXT, &typed.max_time, "End in good order after this long, such as 90m", "TIME"},
        {"max-cost", 0, 0, TEXT, &typed.max_cost, "End before the server costs more than this", "AMOUNT"},
        {"triage-time", 0, 0, TEXT, &typed.triage_time, "Spend up to this long on reaching verdicts", "TIME"},
        {"fresh", 0, 0, FLAG, &o->fresh, "Reuse no build or loaded data from an earlier run", NULL},
        {"always-measure", 0, 0, FLAG, &o->always_measure, "Measure even if the two builds are identical", NULL},
        {"exit-code", 0, 0, FLAG, &o->exit_code, "Exit with 1 if a benchmark has a regression", NULL},
        {0},
    };
    bool ok = (o->results = cli_parse(argv, usage, entries, err)) && read_values(o, &typed, err) &&
              check_together(o, typed.results, err);
    g_free(typed.pr);
    g_free(typed.shard);
    g_free(typed.max_time);
    g_free(typed.max_cost);
    g_free(typed.triage_time);
    if (!typed.results)
        g_clear_pointer(&o->results, g_strfreev);
    return ok ? g_steal_pointer(&o) : NULL;
}

void run_options_free(RunOptions *o) {
    if (!o)
        return;
    char *texts[] = {o->comment, o->tier, o->bench, o->base, o->head, o->on, o->config, o->out, o->resume, o->id};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_free(o->scenario);
    g_strfreev(o->results);
    g_clear_pointer(&o->bench_pattern, g_regex_unref);
    g_free(o);
}

bool run_options_need_rows(const RunOptions *o) {
    return o->comment || o->results || o->flagged || !(o->tier || o->bench || o->affected || o->scenario);
}

SavedOptions run_options_save(const RunOptions *o) {
    return (SavedOptions){.tier = o->tier,
                          .scenario = o->scenario,
                          .bench = o->bench,
                          .shard = o->shard,
                          .shards = o->shards,
                          .max_time = o->max_time,
                          .max_cost = o->max_cost,
                          .triage_time = o->triage_time,
                          .flagged = run_options_need_rows(o),
                          .affected = o->affected,
                          .dirty = o->dirty,
                          .no_post = o->no_post,
                          .no_prove = o->no_prove,
                          .always_measure = o->always_measure};
}

void run_options_inherit_limits(RunOptions *o, SavedOptions saved) {
    o->max_cost = o->max_cost > 0 ? o->max_cost : saved.max_cost;
    o->max_time = o->max_time > 0 ? o->max_time : saved.max_time;
    o->triage_time = o->triage_time > 0 ? o->triage_time : saved.triage_time;
}

void run_options_inherit(RunOptions *o, SavedOptions saved) {
    run_options_inherit_limits(o, saved);
    o->scenario = g_strdup(saved.scenario);
    o->tier = g_strdup(saved.tier);
    o->bench = g_strdup(saved.bench);
    o->bench_pattern = o->bench ? g_regex_new(o->bench, 0, 0, NULL) : NULL;
    o->flagged = saved.flagged;
    o->affected = saved.affected;
    o->shard = saved.shard;
    o->shards = saved.shards;
    o->dirty = saved.dirty;
    o->no_post |= saved.no_post;
    o->no_prove |= saved.no_prove;
    o->always_measure |= saved.always_measure;
}

static void add_word(GString *line, const char *before, const char *word) {
    if (!word)
        return;
    g_autofree char *valid = g_utf8_make_valid(word, -1);
    g_autofree char *quoted =
        pattern_matches(PATTERN("^[\\w./:@+-]+$"), valid) ? g_strdup(valid) : g_shell_quote(valid);
    g_string_append_printf(line, "%s %s", before, quoted);
}

char *run_options_repeat(const RunOptions *o, int pr, const char *base, const char *head, const char *target) {
    GString *line = g_string_new("jmhwhy run");
    if (pr)
        g_string_append_printf(line, " --pr %d", pr);
    add_word(line, " --comment", o->comment);
    add_word(line, " --results", o->results ? o->results[0] : NULL);
    add_word(line, "", o->results ? o->results[1] : NULL);
    add_word(line, " --scenario", o->scenario);
    add_word(line, " --tier", o->tier);
    add_word(line, " --bench", o->bench);
    g_string_append(line, o->affected ? " --affected" : "");
    g_string_append(line, o->flagged ? " --flagged" : "");
    g_string_append_printf(line, " --base %.12s", base);
    g_string_append_printf(line, o->dirty ? " --dirty" : " --head %.12s", head);
    // The line is posted, and the name of a user's own host is nobody else's business.
    add_word(line, " --on", g_str_has_prefix(target, "ssh://") ? "ssh://HOST" : target);
    add_word(line, " --config", o->config);
    g_string_append(line, o->no_prove ? " --no-prove" : "");
    g_string_append(line, o->always_measure ? " --always-measure" : "");
    return g_string_free(line, FALSE);
}
