#include "orchestrator/commands/show/reading.h"

#include "analysis/bytecode/classpath.h"
#include "analysis/error.h"
#include "analysis/jmh/results.h"
#include "analysis/stacks/methods.h"
#include "orchestrator/config/filters.h"
#include "orchestrator/error.h"
#include "orchestrator/jfr.h"
#include "orchestrator/load/side_files.h"
#include "remote/git/repo.h"

#include <string.h>

#define DEFAULT_TOP 30
#define JAR_MAX_BYTES ((size_t)2 << 30)

// The settings that a run from here would have. `root` may be NULL.
static Config *load_config(const ShowOptions *options, char **root, GError **err) {
    g_autoptr(Repo) repo = repo_open(".", NULL);
    if (root)
        *root = g_strdup(repo ? repo_root(repo) : ".");
    return config_load(options->config, repo ? repo_root(repo) : ".", err);
}

static json_t *row_json(const CommentRow *row) {
    json_t *object = benchmark_to_json(row->benchmark);
    json_object_set_new(object, "full_name", json_text(row->full_name));
    json_object_set_new(object, "suite", json_text(row->suite));
    json_object_set_new(object, "slowdown", json_figure(row->slowdown));
    if (row->why)
        json_object_set_new(object, "why", json_text(row->why));
    return object;
}

static json_t *comment_json(const Comment *comment) {
    json_t *flagged = json_array(), *others = json_array();
    for (guint i = 0; i < comment->rows->len; i++) {
        const CommentRow *row = comment->rows->pdata[i];
        json_array_append_new(row->flagged ? flagged : others, row_json(row));
    }
    return json_pack("{s:s, s:s, s:b, s:o, s:o, s:o, s:o, s:o, s:o}", "kind", "comment", "layout", comment->layout,
                     "in_progress", comment->in_progress, "base", json_text(comment->base), "head",
                     json_text(comment->head), "base_branch", json_text(comment->base_branch), "flagged", flagged,
                     "not_flagged", others, "warnings", json_texts(comment->warnings));
}

static json_t *count_json(gint64 count) {
    return count > 0 ? json_integer(count) : json_null();
}

static json_t *result_json(const JmhResult *result) {
    json_t *object = benchmark_to_json(result->benchmark), *forks = json_array(), *secondaries = json_array();
    for (guint i = 0; i < result->forks->len; i++) {
        const JmhFork *fork = result->forks->pdata[i];
        json_array_append_new(forks, json_pack("{s:o, s:i}", "score", json_figure(fork->score), "iterations",
                                               (int)fork->iterations->len));
    }
    for (guint i = 0; i < result->secondaries->len; i++) {
        const JmhMetric *metric = result->secondaries->pdata[i];
        json_array_append_new(secondaries, json_pack("{s:o, s:o, s:o, s:o}", "name", json_text(metric->name), "score",
                                                     json_figure(metric->score), "error", json_figure(metric->error),
                                                     "unit", json_text(metric->unit)));
    }
    json_object_update_new(object,
                           json_pack("{s:o, s:o, s:o, s:b, s:o, s:o, s:o, s:o}", "score", json_figure(result->score),
                                     "error", json_figure(result->error), "unit", json_text(result->unit), "coarse",
                                     result->coarse, "threads", count_json(result->threads), "samples",
                                     count_json(result->samples), "forks", forks, "secondary", secondaries));
    return object;
}

static json_t *results_json(const GPtrArray *results) {
    json_t *list = json_array();
    for (guint i = 0; i < results->len; i++)
        json_array_append_new(list, result_json(results->pdata[i]));
    return json_pack("{s:s, s:o, s:[]}", "kind", "results", "results", list, "warnings");
}

// The two overlap: a comment may be JMH's text with a few words, and a result may be a Markdown table.
static json_t *read_text(InputKind kind, GBytes *bytes, const Config *config, GError **err) {
    size_t size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    g_autoptr(GError) not_comment = NULL, not_results = NULL;
    g_autoptr(Comment) comment = comment_parse(data, size, &config->comment, &not_comment);
    bool marked_up = kind == INPUT_COMMENT || memmem(data, size, "```", 3);
    bool settled = comment ? marked_up || !comment->tentative : marked_up && not_comment->code != ANALYSIS_ERROR_INPUT;
    g_autoptr(GPtrArray) results = settled ? NULL : jmh_results_parse(data, size, &not_results);
    if (results || comment)
        return results ? results_json(results) : comment_json(comment);
    if (kind == INPUT_RESULTS && !settled)
        g_propagate_error(err, g_steal_pointer(&not_results));
    else if (kind == INPUT_COMMENT)
        g_propagate_error(err, g_steal_pointer(&not_comment));
    else
        g_set_error_literal(err, ANALYSIS_ERROR, ANALYSIS_ERROR_INPUT,
                            "it is not a benchmark comparison, a JMH result, a profile or a jar");
    return NULL;
}

static json_t *show_text(Input *input, const ShowOptions *options, GError **err) {
    InputKind kind = input_kind(input);
    g_autoptr(Config) config = load_config(options, NULL, err);
    size_t limit = kind == INPUT_COMMENT ? COMMENT_MAX_BYTES : JMH_RESULTS_MAX_BYTES;
    g_autoptr(GBytes) bytes = config ? input_read_all(input, limit, err) : NULL;
    if (!bytes)
        return NULL;
    json_t *shown = read_text(kind, bytes, config, err);
    if (!shown)
        g_prefix_error(err, "%s: ", input_name(input));
    return shown;
}

// Counts are whole, unless a tool scaled them.
static json_t *amount_json(double count) {
    return count < 0x1p63 && count == (double)(json_int_t)count ? json_integer((json_int_t)count) : json_figure(count);
}

static json_t *samples_json(const GArray *methods, int top, bool with_self) {
    json_t *list = json_array();
    for (guint i = 0; i < methods->len && (top == 0 || i < (guint)top); i++) {
        const MethodSamples *method = &g_array_index(methods, MethodSamples, i);
        json_array_append_new(list, json_pack("{s:o, s:o*, s:o}", "name", json_text(method->name), "self",
                                              with_self ? amount_json(method->self) : NULL, "inclusive",
                                              amount_json(method->inclusive)));
    }
    return list;
}

static bool add_relatives(json_t *shown, const Profile *profile, StackView view, const char *wanted, Relatives which,
                          int top, GError **err) {
    if (!wanted)
        return true;
    g_autoptr(GArray) found = methods_relatives(profile, view, wanted, which);
    if (found)
        return json_object_set_new(shown, which == RELATIVES_CHILDREN ? "children" : "callers",
                                   samples_json(found, top, false)) == 0;
    g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE, "the profile has no method `%s`; `--top 0%s` lists them all", wanted,
                view.buckets == BUCKETS_ALL ? "" : " --all-stacks");
    return false;
}

static json_t *profile_json(const Profile *profile, const char *event, const ShowOptions *options, GError **err) {
    json_t *warnings = json_array(), *buckets = json_object();
    g_autofree char *skipped = profile_describe_skipped(profile);
    if (skipped)
        json_array_append_new(warnings, json_text(skipped));
    StackView view = {.buckets = options->all_stacks ? BUCKETS_ALL : BUCKETS_KEPT};
    if (profile_samples(profile, view.buckets) == 0) {
        json_array_append_new(warnings, json_text("filtering would leave no stack, so all are shown"));
        view.buckets = BUCKETS_ALL;
    }
    for (Bucket bucket = 0; bucket < BUCKET_COUNT; bucket++)
        json_object_set_new(buckets, bucket_name(bucket), amount_json(profile_samples(profile, BUCKET_BIT(bucket))));
    int top = options->top < 0 ? DEFAULT_TOP : options->top;
    g_autoptr(GArray) methods = methods_ranked(profile, view);
    g_autoptr(json_t) shown =
        json_pack("{s:s, s:s?, s:o, s:o, s:o, s:I, s:i, s:o, s:o}", "kind", "profile", "event", event, "total",
                  amount_json(profile_samples(profile, view.buckets)), "unfiltered", amount_json(profile->total),
                  "buckets", buckets, "skipped", (json_int_t)profile->skipped, "method_count", (int)methods->len,
                  "methods", samples_json(methods, top, true), "warnings", warnings);
    bool ok = add_relatives(shown, profile, view, options->children, RELATIVES_CHILDREN, top, err) &&
              add_relatives(shown, profile, view, options->callers, RELATIVES_CALLERS, top, err);
    return ok ? g_steal_pointer(&shown) : NULL;
}

static Filters *load_filters(const ShowOptions *options, GError **err) {
    g_autofree char *root = NULL;
    g_autoptr(Config) config = load_config(options, &root, err);
    return config ? config_filters(config, root, err) : NULL;
}

static json_t *show_profile(Input *input, const ShowOptions *options, GError **err) {
    const char *event = NULL;
    g_autoptr(Filters) filters = load_filters(options, err);
    g_autoptr(Input) converted = NULL;
    if (!filters || (input_kind(input) == INPUT_JFR && !(converted = jfr_convert(input, options->event, &event, err))))
        return NULL;
    g_autoptr(Profile) profile = load_profile(converted ? converted : input, filters, err);
    return profile ? profile_json(profile, event, options, err) : NULL;
}

static int larger_first(const void *a, const void *b) {
    gint64 x = json_get_integer(*(json_t *const *)a, "size"), y = json_get_integer(*(json_t *const *)b, "size");
    return (x < y) - (x > y);
}

static json_t *largest(const json_t *methods, guint top) {
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(methods); i++)
        g_ptr_array_add(sorted, json_array_get(methods, i));
    g_ptr_array_sort(sorted, larger_first);
    json_t *list = json_array();
    for (guint i = 0; i < MIN(top, sorted->len); i++)
        json_array_append(list, sorted->pdata[i]);
    return list;
}

static json_t *show_classes(Input *input, const ShowOptions *options, GError **err) {
    g_autoptr(GBytes) bytes = input_read_all(input, JAR_MAX_BYTES, err);
    g_autoptr(ClassPath) path = classpath_new();
    if (!bytes || !classpath_add(path, input_name(input), bytes, err))
        return NULL;
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(json_t) methods = classpath_methods(path, warnings);
    if (json_array_size(methods) == 0 && warnings->len > 0) {
        g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_INPUT, "%s: %s", input_name(input), (char *)warnings->pdata[0]);
        return NULL;
    }
    return json_pack("{s:s, s:i, s:o, s:o}", "kind", "classes", "method_count", (int)json_array_size(methods),
                     "methods", options->top > 0 ? largest(methods, options->top) : json_incref(methods), "warnings",
                     json_texts(warnings));
}

static bool check_options(const Input *input, const ShowOptions *options, GError **err) {
    InputKind kind = input_kind(input);
    bool stacks = kind == INPUT_PROFILE || kind == INPUT_JFR || kind == INPUT_EMPTY;
    if ((options->children || options->callers) && !stacks)
        g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE, "--children and --callers need a profile, and %s is %s",
                    input_name(input), sniff_describe(kind));
    else if (options->event && kind != INPUT_JFR)
        g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE, "--event needs a JFR recording, and %s is %s", input_name(input),
                    sniff_describe(kind));
    else
        return true;
    return false;
}

json_t *show_read(const char *path, const ShowOptions *options, GError **err) {
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE, "%s is a folder; `show` reads one file, and `diff` reads folders",
                    path);
        return NULL;
    }
    g_autoptr(Input) input = input_open(path, err);
    if (!input || !check_options(input, options, err))
        return NULL;
    switch (input_kind(input)) {
    case INPUT_EMPTY:
        g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_EMPTY, "%s is empty: no samples, scores or text",
                    input_name(input));
        return NULL;
    case INPUT_PROFILE:
    case INPUT_JFR:
        return show_profile(input, options, err);
    case INPUT_JAR:
    case INPUT_CLASS:
        return show_classes(input, options, err);
    default:
        return show_text(input, options, err);
    }
}
