#include "analysis/bytecode/code.h"
#include "analysis/error.h"
#include "orchestrator/cli.h"
#include "orchestrator/commands/commands.h"
#include "orchestrator/config/filters.h"
#include "orchestrator/files.h"
#include "orchestrator/jfr.h"
#include "orchestrator/load/analyse.h"
#include "orchestrator/report/build.h"
#include "orchestrator/report/files.h"
#include "orchestrator/report/show.h"
#include "remote/git/repo.h"

static const CliUsage USAGE = {
    .operands = "BASE HEAD",
    .summary = "Compare two files or folders, offline. Results give a verdict, profiles an attribution, jars a\n"
               "bytecode comparison, and all three a diagnosis. One of them may be - for standard input.",
    .examples = "  jmhwhy diff base.json head.json --exit-code\n"
                "  jmhwhy diff base.collapsed head.collapsed --out report\n"
                "  jmhwhy diff old.jar new.jar\n"
                "  jmhwhy diff measured/base measured/head --event wall\n"
                "  jmhwhy diff old.pprof new.pprof --event alloc_space\n"
                "  jmhwhy diff store@2h..1h store@1h\n",
    .least = 2,
    .most = 2,
};

typedef struct {
    char *out, *event, *config, *filters;
    GStrv labels;
    int top;
    gboolean exit_code, root_at_project;
} Options;

static void options_clear(Options *options) {
    g_free(options->out);
    g_free(options->event);
    g_free(options->config);
    g_free(options->filters);
    g_strfreev(options->labels);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static GStrv parse_options(char **argv, Options *o, GError **err) {
    const GOptionEntry entries[] = {
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &o->out, "Write the report's files into this folder", "DIR"},
        {"exit-code", 0, 0, G_OPTION_ARG_NONE, &o->exit_code, "Exit with 1 if there is a regression", NULL},
        {"top", 0, 0, G_OPTION_ARG_INT, &o->top, "List this many methods of each kind (default 30; 0: all)", "N"},
        {"event", 0, 0, G_OPTION_ARG_FILENAME, &o->event,
         "List the costs of cpu (default), wall, alloc, lock, live, or a pprof sample type", "EVENT"},
        {"label", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &o->labels, "Keep the samples that have this label", "KEY=VALUE"},
        {"root-at-project", 0, 0, G_OPTION_ARG_NONE, &o->root_at_project, "Start stacks at their first project frame",
         NULL},
        {"config", 0, 0, G_OPTION_ARG_FILENAME, &o->config, "Read this file, not " CONFIG_FILE, "FILE"},
        {"filters", 0, 0, G_OPTION_ARG_FILENAME, &o->filters, "Sort stacks into buckets by these patterns", "FILE"},
        {0},
    };
    g_auto(GStrv) operands = cli_parse(argv, &USAGE, entries, err);
    if (!operands)
        return NULL;
    if (o->top < 0)
        g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE, "--top takes 0 or more, not %d", o->top);
    else if (g_str_equal(operands[0], "-") && g_str_equal(operands[1], "-"))
        g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE, "only one side can come from standard input");
    else
        return g_steal_pointer(&operands);
    return NULL;
}

static const char *contents_of(const SideFiles *loaded) {
    for (guint i = 0; i < loaded->sides->len; i++) {
        const Side *side = loaded->sides->pdata[i];
        if (side->forks->len > 0)
            return side_result(side) ? "JMH results" : "a profile";
    }
    return loaded->classes->len ? "classes" : "no readable result, profile or jar";
}

static bool has_a_pair(const Analysis *analysis, bool with_event, Event event) {
    for (guint i = 0; i < analysis->benchmarks->len; i++) {
        const Analysed *analysed = analysis->benchmarks->pdata[i];
        bool profiled = false;
        for (Event each = 0; each < EVENT_NONE; each++)
            profiled |= (!with_event || each == event) && sides_cost_unit(analysed->base, analysed->head, each);
        if (profiled || (!with_event && side_result(analysed->base) && side_result(analysed->head)))
            return true;
    }
    return false;
}

// Collapsed stacks do not say what they are, and are taken only for the events that JMH's forks have.
static bool check_event(const SideFiles *loaded, const char *event, GError **err) {
    bool usual = event_parse(event) != EVENT_NONE && g_ascii_strcasecmp(event, "live") != 0;
    for (guint i = 0; !usual && i < loaded->sides->len; i++) {
        g_autoptr(GPtrArray) forks = side_profiled(loaded->sides->pdata[i], load_event_slot(event));
        usual = forks->len > 0 && ((const Fork *)forks->pdata[0])->profile->measure.event;
    }
    if (!usual)
        g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE, "--event takes cpu, wall, alloc or lock for these files, not `%s`",
                    event);
    return usual;
}

static bool check_comparable(const Analysis *analysis, char **paths, const Options *options, GError **err) {
    if (options->event && !check_event(analysis->head, options->event, err))
        return false;
    if (options->event && !has_a_pair(analysis, true, load_event_slot(options->event))) {
        g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_EMPTY, "no benchmark has a %s profile on both sides",
                    options->event);
        return false;
    }
    if (analysis->code || has_a_pair(analysis, false, EVENT_NONE))
        return true;
    const char *base = contents_of(analysis->base), *head = contents_of(analysis->head);
    if (analysis->warnings->len > 0 && analysis->benchmarks->len == 0)
        g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_INPUT, "nothing is left to compare: %s",
                    (const char *)analysis->warnings->pdata[0]);
    else if (base == head && analysis->benchmarks->len > 0)
        g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_INPUT, "%s and %s have no benchmark or event in common",
                    paths[0], paths[1]);
    else
        g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_INPUT, "nothing to compare: %s holds %s, and %s holds %s",
                    paths[0], base, paths[1], head);
    return false;
}

static Analysis *compare(char **paths, const Options *options, GError **err) {
    bool here = options->config || g_file_test(CONFIG_FILE, G_FILE_TEST_EXISTS);
    g_autoptr(Repo) repo = here ? NULL : repo_open(".", NULL);
    const char *root = repo ? repo_root(repo) : ".";
    g_autoptr(Config) config = config_load(options->config, root, err);
    if (!config)
        return NULL;
    g_autoptr(Filters) filters = options->filters ? filters_load(options->filters, config->profile.background, err)
                                                  : config_filters(config, root, err);
    if (!filters)
        return NULL;
    AnalyseOptions wanted = {
        .diagnosis = {.rule = config->triage.rule,
                      .watch = config->profile.watch,
                      .top = options->top,
                      .event = load_event_slot(options->event),
                      .root_at_project = options->root_at_project},
        .filters = filters,
        .choice = {options->event, (const char *const *)options->labels, NULL, options->out != NULL}};
    g_autoptr(Analysis) analysis = analyse(paths[0], paths[1], &wanted, err);
    return analysis && check_comparable(analysis, paths, options, err) ? g_steal_pointer(&analysis) : NULL;
}

// A heat map is an extra, so one that cannot be made is only a warning.
static void add_heat_maps(Report *report, Arm side, const SideFiles *loaded, const char *folder) {
    size_t i;
    const json_t *recording;
    json_array_foreach(loaded->recordings, i, recording) {
        const char *source = json_get_text(recording, "path"), *event = json_get_text(recording, "event");
        if (!event || !g_file_test(source, G_FILE_TEST_IS_REGULAR)) // a pipe cannot be read again
            continue;
        g_autofree char *file = g_strdup_printf("heat-map-%s-%zu.html", arm_name(side), i + 1);
        g_autofree char *path = g_build_filename(folder, file, NULL);
        g_autoptr(GError) problem = NULL;
        g_autoptr(Input) input = input_open(source, &problem);
        if (input && folder_make(folder, &problem) && jfr_heat_map(input, event, path, &problem))
            g_array_append_val(report->heat_maps, ((HeatMap){side, source, report_keep(report, file)}));
        else
            cli_warn("%s gets no heat map: %s", source, problem->message);
    }
}

static bool write_files(const char *folder, const Analysis *analysis, Report *report, GError **err) {
    report->heat_maps = g_array_new(FALSE, FALSE, sizeof(HeatMap));
    add_heat_maps(report, ARM_BASE, analysis->base, folder);
    add_heat_maps(report, ARM_HEAD, analysis->head, folder);
    return report_files_write(folder, report, err);
}

int command_diff(char **argv) {
    g_autoptr(GError) error = NULL;
    g_auto(Options) options = {.top = (int)DIAGNOSIS_OPTIONS_DEFAULT.top};
    g_auto(GStrv) paths = parse_options(argv, &options, &error);
    g_autoptr(Analysis) analysis = paths ? compare(paths, &options, &error) : NULL;
    if (!analysis)
        return cli_fail(error);

    g_autoptr(Report) report = report_of_files(analysis, options.out);
    for (guint i = 0; i < analysis->warnings->len; i++)
        cli_warn("%s", (const char *)analysis->warnings->pdata[i]);
    if (options.out && !write_files(options.out, analysis, report, &error))
        return cli_fail(error);
    report_print(report, NULL);
    return options.exit_code && report_count(report, VERDICT_REGRESSION) ? EXIT_REGRESSION : EXIT_DONE;
}
