#include "orchestrator/load/examine.h"

#include "analysis/cause/comparable.h"
#include "analysis/stacks/filters.h"

#include <stdlib.h>

static GBytes *load_classes(const char *path, GError **err) {
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    if (file && g_mapped_file_get_length(file) > 0) {
        InputKind kind = sniff_kind(g_mapped_file_get_contents(file), g_mapped_file_get_length(file));
        if (kind == INPUT_JAR || kind == INPUT_CLASS)
            return g_mapped_file_get_bytes(file);
    }
    return input_load(path, EVIDENCE_MAX_JAR_BYTES, err); // compressed, or damaged
}

// NULL if nothing of it can be read: all of the other side's methods would seem added or removed.
static ClassPath *classpath_of(const Evidence *evidence, GPtrArray *warnings) {
    g_autoptr(ClassPath) path = classpath_new();
    bool any = false;
    for (guint i = 0; i < evidence->classes->len; i++) {
        const char *name = evidence->classes->pdata[i];
        g_autoptr(GError) problem = NULL;
        g_autoptr(GBytes) bytes = evidence->piped ? g_bytes_ref(evidence->piped) : load_classes(name, &problem);
        if (bytes && classpath_add(path, name, bytes, &problem))
            any = true;
        else if (problem)
            g_ptr_array_add(warnings, g_strdup_printf("%s; it is left out", problem->message));
    }
    return any ? g_steal_pointer(&path) : NULL;
}

static unsigned release_of(const Evidence *evidence) {
    const JmhResult *result = evidence->sides->len ? side_result(evidence->sides->pdata[0]) : NULL;
    if (json_get_integer(evidence->jvm, "release") > 0 || !result || !result->jdk_version)
        return (unsigned)json_get_integer(evidence->jvm, "release");
    return (unsigned)strtoul(result->jdk_version, NULL, 10); // 1.8 gives 1, which is as good as 8
}

static void add_warnings(GPtrArray *warnings, const GPtrArray *more) {
    for (guint i = 0; i < more->len; i++)
        g_ptr_array_add(warnings, g_strdup(more->pdata[i]));
}

static CodeDiff *compare_classes(const Evidence *base, const Evidence *head, GPtrArray *warnings) {
    g_autoptr(ClassPath) old = classpath_of(base, warnings);
    g_autoptr(ClassPath) new = classpath_of(head, warnings);
    if (!old || !new)
        return NULL;
    CodeDiff *code = code_compare(old, new, head->changes, release_of(head));
    add_warnings(warnings, code_warnings(code));
    return code;
}

CodeDiff *examine_code(const char *base_path, const char *head_path, GPtrArray *warnings) {
    g_autoptr(Filters) filters = filters_new(NULL, NULL, NULL);
    const EvidenceOptions options = {filters, EVENT_CPU};
    g_autoptr(Evidence) base = evidence_load(base_path, &options, NULL);
    g_autoptr(Evidence) head = evidence_load(head_path, &options, NULL);
    if (!base || !head)
        return NULL;
    add_warnings(warnings, base->warnings);
    add_warnings(warnings, head->warnings);
    return compare_classes(base, head, warnings);
}

typedef struct {
    const char *path;
    EvidenceOptions options;
    GError *error;
} Loading;

static void *load(void *data) {
    Loading *loading = data;
    return evidence_load(loading->path, &loading->options, &loading->error);
}

// Reading profiles is most of the work, and the two sides share nothing but the filters.
static bool load_both(Examination *examination, const char *base_path, const char *head_path,
                      const ExamineOptions *options, GError **err) {
    EvidenceOptions shared = {options->filters, options->diagnosis.event};
    Loading base = {base_path, shared, NULL}, head = {head_path, shared, NULL};
    GThread *thread = g_thread_new("base", load, &base);
    examination->head = load(&head);
    examination->base = g_thread_join(thread);
    if (!base.error && !head.error)
        return true;
    g_propagate_error(err, base.error ? base.error : g_steal_pointer(&head.error));
    g_clear_error(&head.error);
    return false;
}

static bool check_jvms(const Evidence *evidence, GError **err) {
    for (guint i = 0; i < evidence->sides->len; i++) {
        const Side *side = evidence->sides->pdata[i];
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

static bool are_alike(const Benchmark *a, const Benchmark *b, Likeness likeness) {
    return a && b ? benchmark_is_like(a, b, likeness) : a == b || likeness == ALIKE_IN_NAME;
}

// The only one of `sides` that is like `side`, or NULL.
static const Side *only_alike(const GPtrArray *sides, const Side *side, Likeness likeness) {
    const Side *found = NULL;
    for (guint i = 0; i < sides->len; i++) {
        const Side *other = sides->pdata[i];
        if (!are_alike(other->benchmark, side->benchmark, likeness))
            continue;
        if (found)
            return NULL;
        found = other;
    }
    return found;
}

// Each of head's sides to its partner on base. Those of base that have none are left in `lone_base`.
static GHashTable *pair_sides(const Evidence *base, const Evidence *head, GPtrArray *lone_base) {
    GHashTable *partners = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) unpaired = g_hash_table_new(benchmark_hash, benchmark_equal);
    g_autoptr(GPtrArray) lone_head = g_ptr_array_new();
    for (guint i = 0; i < head->sides->len; i++)
        if (((const Side *)head->sides->pdata[i])->benchmark)
            g_hash_table_insert(unpaired, ((Side *)head->sides->pdata[i])->benchmark, head->sides->pdata[i]);
    for (guint i = 0; i < base->sides->len; i++) {
        Side *side = base->sides->pdata[i],
             *partner = side->benchmark ? g_hash_table_lookup(unpaired, side->benchmark) : NULL;
        if (partner)
            g_hash_table_insert(partners, partner, side);
        else
            g_ptr_array_add(lone_base, side);
    }
    for (guint i = 0; i < head->sides->len; i++)
        if (!g_hash_table_contains(partners, head->sides->pdata[i]))
            g_ptr_array_add(lone_head, head->sides->pdata[i]);
    for (Likeness likeness = 0; likeness < ALIKE_COUNT; likeness++) {
        for (guint i = lone_head->len; i-- > 0;) {
            const Side *side = lone_head->pdata[i], *partner = only_alike(lone_base, side, likeness);
            if (!partner || only_alike(lone_head, partner, likeness) != side)
                continue;
            g_hash_table_insert(partners, (void *)side, (void *)partner);
            g_ptr_array_remove(lone_base, (void *)partner);
            g_ptr_array_remove_index(lone_head, i);
        }
    }
    return partners;
}

// The evidence keeps it, like its other sides.
static const Side *missing_side(Evidence *evidence, const Side *other) {
    Side *side = side_new(other->benchmark);
    g_ptr_array_add(evidence->sides, side);
    return side;
}

static void examined_free(void *examined) {
    diagnosis_free(((Examined *)examined)->diagnosis);
    g_free(examined);
}

static void add_examined(Examination *examination, const Side *base, const Side *head, const ExamineOptions *options) {
    Examined *examined = g_new(Examined, 1);
    *examined = (Examined){base, head, diagnose(base, head, examination->code, &options->diagnosis)};
    g_ptr_array_add(examination->benchmarks, examined);
}

Examination *examine(const char *base_path, const char *head_path, const ExamineOptions *options, GError **err) {
    g_autoptr(Examination) examination = g_new0(Examination, 1);
    examination->benchmarks = g_ptr_array_new_with_free_func(examined_free);
    examination->warnings = g_ptr_array_new_with_free_func(g_free);
    if (!load_both(examination, base_path, head_path, options, err) || !check_jvms(examination->base, err) ||
        !check_jvms(examination->head, err))
        return NULL;
    Evidence *base = examination->base, *head = examination->head;
    add_warnings(examination->warnings, base->warnings);
    add_warnings(examination->warnings, head->warnings);
    if (!options->code)
        examination->own_code = compare_classes(base, head, examination->warnings);
    examination->code = options->code ? options->code : examination->own_code;

    g_autoptr(GPtrArray) lone_base = g_ptr_array_new();
    g_autoptr(GHashTable) partners = pair_sides(base, head, lone_base);
    for (guint i = 0; i < head->sides->len; i++) {
        const Side *side = head->sides->pdata[i], *partner = g_hash_table_lookup(partners, side);
        add_examined(examination, partner ? partner : missing_side(base, side), side, options);
    }
    for (guint i = 0; i < lone_base->len; i++)
        add_examined(examination, lone_base->pdata[i], missing_side(head, lone_base->pdata[i]), options);
    return g_steal_pointer(&examination);
}

void examination_free(Examination *examination) {
    if (!examination)
        return;
    g_ptr_array_unref(examination->benchmarks);
    g_ptr_array_unref(examination->warnings);
    evidence_free(examination->base);
    evidence_free(examination->head);
    g_clear_pointer(&examination->own_code, code_free);
    g_free(examination);
}
