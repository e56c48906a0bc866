#include "orchestrator/commands/show/reading.h"

#include "analysis/bytecode/classpath.h"
#include "analysis/error.h"
#include "analysis/jmh/results.h"
#include "orchestrator/commands/show/profile.h"
#include "orchestrator/config/filters.h"
#include "orchestrator/error.h"
#include "orchestrator/profiles/folder.h"
#include "remote/git/repo.h"

#include <string.h>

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
                            "it is not a benchmark comparison, a JMH result, a profile or a jar; a comparison is a "
                            "table whose columns are set apart by `|`, commas, tabs or two blanks");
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

static Filters *load_filters(const ShowOptions *options, GError **err) {
    g_autofree char *root = NULL;
    g_autoptr(Config) config = load_config(options, &root, err);
    return config ? config_filters(config, root, err) : NULL;
}

// `input` is NULL for a folder.
static json_t *show_stacks(const char *path, Input *input, const ProfileSelection *selection,
                           const ShowOptions *options, GError **err) {
    g_autoptr(ProfileSource) source = source_open(path, input, selection, options->out != NULL, err);
    g_autoptr(Filters) filters = source ? load_filters(options, err) : NULL;
    return filters ? show_profile(source, filters, options, err) : NULL;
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

static bool check_options(const Input *input, const ProfileSelection *selection, const ShowOptions *options,
                          GError **err) {
    InputKind kind = input_kind(input);
    bool has_events = kind == INPUT_JFR || kind == INPUT_PPROF,
         stacks = has_events || kind == INPUT_PROFILE || kind == INPUT_EMPTY;
    const char *need = NULL;
    if ((options->children || options->callers) && !stacks)
        need = "--children and --callers need a profile";
    else if ((selection->labels->len > 0 || selection_has_range(selection) || options->out) && !stacks)
        need = "labels, time ranges and --out need a profile";
    else if (options->event && !has_events)
        need = "--event needs a JFR recording or a pprof profile";
    if (need)
        g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE, "%s, and %s is %s", need, input_name(input), sniff_describe(kind));
    return !need;
}

json_t *show_read(const char *operand, const ShowOptions *options, GError **err) {
    g_auto(ProfileSelection) selection = selection_of_all();
    g_autofree char *path = selection_take_from(&selection, operand, err);
    if (!path || !selection_add_labels(&selection, options->labels, err))
        return NULL;
    if (profile_folder_exists(path))
        return show_stacks(path, NULL, &selection, options, err);
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE,
                    "%s is a folder, and not one of `jmhwhy profile`; `show` reads one file, and `diff` reads folders",
                    path);
        return NULL;
    }
    g_autoptr(Input) input = input_open(path, err);
    if (!input || !check_options(input, &selection, options, err))
        return NULL;
    switch (input_kind(input)) {
    case INPUT_EMPTY:
        g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_EMPTY, "%s is empty: no samples, scores or text",
                    input_name(input));
        return NULL;
    case INPUT_PROFILE:
    case INPUT_JFR:
    case INPUT_PPROF:
        return show_stacks(path, input, &selection, options, err);
    case INPUT_JAR:
    case INPUT_CLASS:
        return show_classes(input, options, err);
    default:
        return show_text(input, options, err);
    }
}
