#include "analysis/scenario/sample.h"

#include "analysis/text/pattern.h"
#include "analysis/text/text.h"

#include <math.h>
#include <string.h>

enum { SAMPLE_FORMAT = 1 };

static void metric_free(void *data) {
    Metric *metric = data;
    g_free(metric->name);
    g_array_unref(metric->points);
    g_free(metric);
}

ServiceSample *service_sample_new(void) {
    ServiceSample *sample = g_new(ServiceSample, 1);
    *sample = (ServiceSample){load_result_new(),
                              NAN,
                              curve_new(),
                              g_ptr_array_new_with_free_func(metric_free),
                              g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                              g_ptr_array_new_with_free_func(g_free),
                              g_ptr_array_new_with_free_func(g_free),
                              json_object()};
    return sample;
}

void service_sample_free(ServiceSample *sample) {
    if (!sample)
        return;
    load_result_clear(&sample->load);
    g_array_unref(sample->pauses);
    g_ptr_array_unref(sample->metrics);
    g_hash_table_unref(sample->classes);
    g_ptr_array_unref(sample->dumps);
    g_ptr_array_unref(sample->lent);
    json_decref(sample->live);
    g_free(sample);
}

void service_sample_add_metric(ServiceSample *sample, char *name, bool is_rate, GArray *points) {
    g_ptr_array_add(sample->metrics, g_memdup2(&(Metric){name, is_rate, points}, sizeof(Metric)));
}

// The JVM writes these figures with its locale's decimal mark.
static double logged_figure(char *text) {
    return g_ascii_strtod(g_strdelimit(text, ",", '.'), NULL);
}

void service_sample_add_pauses(ServiceSample *sample, const char *log, double uptime, double seconds) {
    g_autofree char *text = g_strdup(log);
    for (LineReader in = line_reader(text); line_next(&in);) {
        g_auto(GStrv) parts = pattern_groups(PATTERN("^\\[([\\d.,]+)s *\\].* Pause .* ([\\d.,]+)ms$"), in.line);
        double time = parts ? logged_figure(parts[1]) - uptime : -1;
        if (parts && time >= 0 && time <= seconds)
            curve_add(sample->pauses, time, 1e6 * logged_figure(parts[2]));
    }
}

// `byte[]` for `[B`. A hidden class's address differs from run to run.
static char *class_name(const char *printed) {
    static const char *const PRIMITIVES[] = {"Bbyte", "Cchar", "Ddouble", "Ffloat",
                                             "Iint",  "Jlong", "Sshort",  "Zboolean"};
    size_t depth = strspn(printed, "[");
    g_autofree char *element =
        pattern_replace(PATTERN("(\\$\\d+)?/(0x)?[0-9a-f]+;?$|;$"), printed + depth + (depth && printed[depth]), "");
    GString *name = g_string_new(element);
    for (size_t i = 0; depth && i < G_N_ELEMENTS(PRIMITIVES); i++)
        if (printed[depth] == PRIMITIVES[i][0])
            g_string_assign(name, PRIMITIVES[i] + 1);
    while (depth-- > 0)
        g_string_append(name, "[]");
    return g_string_free(name, FALSE);
}

static void add_class(ServiceSample *sample, const char *name, ClassSize more) {
    ClassSize *size = g_hash_table_lookup(sample->classes, name);
    if (!size)
        g_hash_table_insert(sample->classes, g_strdup(name), size = g_new0(ClassSize, 1));
    *size = (ClassSize){size->instances + more.instances, size->bytes + more.bytes};
}

void service_sample_add_classes(ServiceSample *sample, const char *service, const char *histogram) {
    g_autofree char *text = g_strdup(histogram);
    for (LineReader in = line_reader(text); line_next(&in);) {
        g_auto(GStrv) parts = pattern_groups(PATTERN("^\\s*\\d+:\\s+(\\d{1,18})\\s+(\\d{1,18})\\s+(\\S+)"), in.line);
        g_autofree char *name = parts ? class_name(parts[3]) : NULL;
        if (!name || g_str_has_prefix(name, "jdk.internal.vm.Filler")) // dead space that a collector left in place
            continue;
        ClassSize size = {g_ascii_strtod(parts[1], NULL), g_ascii_strtod(parts[2], NULL)};
        add_class(sample, name, size);
        json_object_set_new(sample->live, service,
                            json_real(json_number_value(json_object_get(sample->live, service)) + size.bytes));
    }
}

double service_sample_served(const ServiceSample *sample) {
    return fmax(sample->load.operations - fmax(sample->load.errors, 0), 0);
}

json_t *service_sample_to_json(const ServiceSample *sample) {
    json_t *metrics = json_array(), *classes = json_object();
    for (guint i = 0; i < sample->metrics->len; i++) {
        const Metric *metric = sample->metrics->pdata[i];
        json_array_append_new(metrics, json_pack("{s:o, s:b, s:o}", "name", json_text(metric->name), "rate",
                                                 metric->is_rate, "points", curve_to_json(metric->points)));
    }
    GHashTableIter each;
    g_hash_table_iter_init(&each, sample->classes);
    for (void *name, *size; g_hash_table_iter_next(&each, &name, &size);)
        json_object_set_new(classes, name,
                            json_pack("[f, f]", ((ClassSize *)size)->instances, ((ClassSize *)size)->bytes));
    const LoadResult *load = &sample->load;
    return json_pack("{s:i, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:O}", "version", SAMPLE_FORMAT,
                     "operations", json_figure(load->operations), "errors", json_figure(load->errors), "seconds",
                     json_figure(load->seconds), "cpu_ns", json_figure(sample->cpu), "latency",
                     curve_to_json(load->latency), "throughput", curve_to_json(load->throughput), "pauses",
                     curve_to_json(sample->pauses), "metrics", metrics, "classes", classes, "heap_dumps",
                     json_texts(sample->dumps), "lent", json_texts(sample->lent), "live", sample->live);
}

static void add_texts(GPtrArray *texts, const json_t *object, const char *key) {
    g_auto(GStrv) words = json_get_words(object, key);
    for (char **word = words; word && *word; word++)
        g_ptr_array_add(texts, g_strdup(*word));
}

ServiceSample *service_sample_from_json(const json_t *object) {
    if (json_get_integer(object, "version") != SAMPLE_FORMAT)
        return NULL;
    ServiceSample *sample = service_sample_new();
    load_result_clear(&sample->load);
    sample->load = (LoadResult){json_get_figure(object, "operations"), json_get_figure(object, "errors"),
                                json_get_figure(object, "seconds"), curve_from_json(json_object_get(object, "latency")),
                                curve_from_json(json_object_get(object, "throughput"))};
    sample->cpu = json_get_figure(object, "cpu_ns");
    g_array_unref(sample->pauses);
    sample->pauses = curve_from_json(json_object_get(object, "pauses"));
    size_t index;
    const char *name;
    json_t *each;
    json_array_foreach(json_object_get(object, "metrics"), index, each)
        if (json_get_text(each, "name"))
            service_sample_add_metric(sample, g_strdup(json_get_text(each, "name")), json_get_flag(each, "rate"),
                                      curve_from_json(json_object_get(each, "points")));
    json_object_foreach(json_object_get(object, "classes"), name, each)
        add_class(sample, name,
                  (ClassSize){json_number_value(json_array_get(each, 0)), json_number_value(json_array_get(each, 1))});
    json_object_update(sample->live, json_object_get(object, "live"));
    add_texts(sample->dumps, object, "heap_dumps");
    add_texts(sample->lent, object, "lent");
    return sample;
}
