#include "orchestrator/load/analyse.h"

#include "analysis/cause/comparable.h"
#include "analysis/stacks/filters.h"
#include "analysis/stacks/lines.h"
#include "orchestrator/load/partners.h"

#include <stdlib.h>

static GBytes *load_classes(const char *path, GError **err) {
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    if (file && g_mapped_file_get_length(file) > 0) {
        InputKind kind = sniff_kind(g_mapped_file_get_contents(file), g_mapped_file_get_length(file));
        if (kind == INPUT_JAR || kind == INPUT_CLASS)
            return g_mapped_file_get_bytes(file);
    }
    return input_load(path, LOAD_MAX_JAR_BYTES, err); // compressed, or damaged
}

// NULL if nothing of it can be read: all of the other side's methods would seem added or removed.
static ClassPath *classpath_of(const SideFiles *loaded, GPtrArray *warnings) {
    g_autoptr(ClassPath) path = classpath_new();
    bool any = false;
    for (guint i = 0; i < loaded->classes->len; i++) {
        const char *name = loaded->classes->pdata[i];
        g_autoptr(GError) problem = NULL;
        g_autoptr(GBytes) bytes = loaded->piped ? g_bytes_ref(loaded->piped) : load_classes(name, &problem);
        if (bytes && classpath_add(path, name, bytes, &problem))
            any = true;
        else if (problem)
            g_ptr_array_add(warnings, g_strdup_printf("%s; it is left out", problem->message));
    }
    return any ? g_steal_pointer(&path) : NULL;
}

static unsigned release_of(const SideFiles *loaded) {
    const JmhResult *result = loaded->sides->len ? side_result(loaded->sides->pdata[0]) : NULL;
    if (json_get_integer(loaded->jvm, "release") > 0 || !result || !result->jdk_version)
        return (unsigned)json_get_integer(loaded->jvm, "release");
    return (unsigned)strtoul(result->jdk_version, NULL, 10); // 1.8 gives 1, which is as good as 8
}

static void add_warnings(GPtrArray *warnings, const GPtrArray *more) {
    for (guint i = 0; i < more->len; i++)
        g_ptr_array_add(warnings, g_strdup(more->pdata[i]));
}

static CodeDiff *compare_classes(const SideFiles *base, const SideFiles *head, GPtrArray *warnings) {
    g_autoptr(ClassPath) old = classpath_of(base, warnings);
    g_autoptr(ClassPath) new = classpath_of(head, warnings);
    if (!old || !new)
        return NULL;
    CodeDiff *code = code_compare(old, new, head->changes, release_of(head));
    add_warnings(warnings, code_warnings(code));
    return code;
}

CodeDiff *analyse_code(const char *base_path, const char *head_path, GPtrArray *warnings) {
    g_autoptr(Filters) filters = filters_new(NULL, NULL, NULL);
    const LoadOptions options = {.filters = filters};
    g_autoptr(SideFiles) base = side_files_load(base_path, &options, NULL);
    g_autoptr(SideFiles) head = side_files_load(head_path, &options, NULL);
    if (!base || !head)
        return NULL;
    add_warnings(warnings, base->warnings);
    add_warnings(warnings, head->warnings);
    return compare_classes(base, head, warnings);
}

typedef struct {
    const char *path;
    LoadOptions options;
    GError *error;
} Loading;

static void *load(void *data) {
    Loading *loading = data;
    return side_files_load(loading->path, &loading->options, &loading->error);
}

// Reading profiles is most of the work, and the two sides share nothing but the filters.
static bool load_both(Analysis *analysis, const char *base_path, const char *head_path, const AnalyseOptions *options,
                      GError **err) {
    LoadOptions shared = {options->filters, options->diagnosis.event, options->choice};
    Loading base = {base_path, shared, NULL}, head = {head_path, shared, NULL};
    GThread *thread = g_thread_new("base", load, &base);
    analysis->head = load(&head);
    analysis->base = g_thread_join(thread);
    if (!base.error && !head.error)
        return true;
    g_propagate_error(err, base.error ? base.error : g_steal_pointer(&head.error));
    g_clear_error(&head.error);
    return false;
}

static bool check_jvms(const SideFiles *loaded, GError **err) {
    for (guint i = 0; i < loaded->sides->len; i++) {
        const Side *side = loaded->sides->pdata[i];
        for (guint j = 0; j < side->forks->len; j++) {
            const Fork *fork = side->forks->pdata[j];
            const JmhResult *result = fork->result;
            const char *name = result && result->vm_name ? result->vm_name : json_get_text(side->jvm, "vm_name");
            const char *const *options = result ? (const char *const *)result->jvm_args->pdata : NULL;
            if (fork->event != EVENT_NONE && !comparable_check_jvm(name, options, err))
                return false;
        }
    }
    return true;
}

// The loaded files keep it, like their other sides.
static const Side *missing_side(SideFiles *loaded, const Side *other) {
    Side *side = side_new(other->benchmark);
    g_ptr_array_add(loaded->sides, side);
    return side;
}

static void analysed_free(void *analysed) {
    diagnosis_free(((Analysed *)analysed)->diagnosis);
    g_free(analysed);
}

// Head's lines where it has the method, else base's.
static void add_lines(const Analysed *analysed, Event event) {
    GArray *methods = analysed->diagnosis->methods;
    g_autofree SourceLine *found = g_new0(SourceLine, methods->len);
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < methods->len; i++)
        g_hash_table_insert(places, (char *)g_array_index(methods, MethodCost, i).name, &found[i]);
    g_autoptr(GPtrArray) forks = g_ptr_array_new();
    for (Event each = 0; forks->len == 0 && each <= EVENT_NONE; each++) { // the listed event: that one, or the first
        g_ptr_array_extend_and_steal(forks, side_profiled(analysed->head, each ? each - 1 : event));
        g_ptr_array_extend_and_steal(forks, side_profiled(analysed->base, each ? each - 1 : event));
    }
    for (guint i = 0; i < forks->len; i++)
        if (((const Fork *)forks->pdata[i])->profile->lines->len > 0)
            lines_find(((const Fork *)forks->pdata[i])->profile, places);
    for (guint i = 0; i < methods->len; i++) {
        MethodCost *method = &g_array_index(methods, MethodCost, i);
        method->file = found[i].file ? diagnosis_keep(analysed->diagnosis, found[i].file) : NULL;
        method->line = found[i].line;
    }
}

static void add_analysed(Analysis *analysis, const Side *base, const Side *head, const DiagnosisOptions *options) {
    Analysed *analysed = g_new(Analysed, 1);
    *analysed = (Analysed){base, head, diagnose(base, head, analysis->code, options)};
    add_lines(analysed, options->event);
    g_ptr_array_add(analysis->benchmarks, analysed);
}

Analysis *analyse(const char *base_path, const char *head_path, const AnalyseOptions *options, GError **err) {
    g_autoptr(Analysis) analysis = g_new0(Analysis, 1);
    analysis->benchmarks = g_ptr_array_new_with_free_func(analysed_free);
    analysis->warnings = g_ptr_array_new_with_free_func(g_free);
    if (!load_both(analysis, base_path, head_path, options, err) || !check_jvms(analysis->base, err) ||
        !check_jvms(analysis->head, err))
        return NULL;
    SideFiles *base = analysis->base, *head = analysis->head;
    add_warnings(analysis->warnings, base->warnings);
    add_warnings(analysis->warnings, head->warnings);
    if (options->diagnosis.course) {
        g_ptr_array_foreach(base->sides, (GFunc)side_correct, (void *)&options->diagnosis.course->host);
        g_ptr_array_foreach(head->sides, (GFunc)side_correct, (void *)&options->diagnosis.course->host);
    }
    if (!options->code)
        analysis->own_code = compare_classes(base, head, analysis->warnings);
    analysis->code = options->code ? options->code : analysis->own_code;

    g_autoptr(GPtrArray) lone_base = g_ptr_array_new();
    g_autoptr(GHashTable) partners = partners_find(base, head, lone_base);
    DiagnosisOptions each = options->diagnosis;
    each.rule.benchmarks = MAX(each.rule.benchmarks, (int)g_hash_table_size(partners));
    for (guint i = 0; i < head->sides->len; i++) {
        const Side *side = head->sides->pdata[i], *partner = g_hash_table_lookup(partners, side);
        add_analysed(analysis, partner ? partner : missing_side(base, side), side, &each);
    }
    for (guint i = 0; i < lone_base->len; i++)
        add_analysed(analysis, lone_base->pdata[i], missing_side(head, lone_base->pdata[i]), &each);
    return g_steal_pointer(&analysis);
}

void analysis_free(Analysis *analysis) {
    if (!analysis)
        return;
    g_ptr_array_unref(analysis->benchmarks);
    g_ptr_array_unref(analysis->warnings);
    side_files_free(analysis->base);
    side_files_free(analysis->head);
    g_clear_pointer(&analysis->own_code, code_free);
    g_free(analysis);
}
