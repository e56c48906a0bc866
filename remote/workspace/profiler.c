#include "remote/workspace/profiler.h"

#include "analysis/templates.h"
#include "remote/artifact.h"
#include "remote/workspace/local_data.h"
#include "remote/workspace/state.h"

#include <math.h>
#include <string.h>

enum { MILLISECOND = 1000000, LONGEST_TICK = 10 * MILLISECOND };

gint64 profiler_asked_interval(const ForkSpec *fork) {
    gint64 usual = g_strcmp0(fork->event, "cpu") == 0    ? MILLISECOND
                   : g_strcmp0(fork->event, "wall") == 0 ? 5 * MILLISECOND
                                                         : 0;
    return usual && fork->interval > 0 ? fork->interval : usual;
}

static GBytes *fetch_library(Workspace *workspace, const Tree *tree, GError **err) {
    const char *machine = workspace->architecture;
    const char *platform = g_str_equal(machine, "x86_64") ? "x64" : g_str_equal(machine, "aarch64") ? "arm64" : machine;
    g_autofree char *entry = g_strdup_printf("linux-%s/libasyncProfiler.so", platform);
    return artifact_read(workspace->host, &ARTIFACT_PROFILER, tree ? tree->path : NULL, entry, err);
}

// `tree`, which may be NULL, lends its Maven or Gradle wrapper.
static bool install_library(Workspace *workspace, const Tree *tree, GError **err) {
    const char *configured = workspace->options.profiler_library;
    if (workspace->profiler)
        return true;
    if (configured && !g_file_test(configured, G_FILE_TEST_IS_REGULAR)) {
        workspace->profiler = g_strdup(configured);
        return true;
    }
    g_autoptr(GBytes) library = configured ? local_data_read(configured, err) : fetch_library(workspace, tree, err);
    if (!library)
        return false;
    g_autofree char *sum = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, library);
    g_autofree char *path = g_strdup_printf("%s/profiler/%.16s/libasyncProfiler.so", workspace->store, sum);
    if (!host_upload(workspace->host, path, library, err))
        return false;
    workspace->profiler = g_steal_pointer(&path);
    return true;
}

// Calls a function of host.sh that works on Spin.java. `more` are its further arguments, or NULL.
static GBytes *call_with_spin(Workspace *workspace, const char *function, const char *const *more, GError **err) {
    const char *source = template_text("host/Spin.java");
    g_autofree char *key = words_digest(WORDS(source, workspace->facts.identity));
    g_autofree char *folder = g_strdup_printf("%s/profiler/spin-%s", workspace->store, key);
    g_autoptr(GBytes) input = g_bytes_new_static(source, strlen(source));
    g_auto(GStrv) argv = words_join(WORDS(function, folder, workspace->java), more);
    return script_call(workspace, (HostCommand){.argv = (const char *const *)argv, .input = input},
                       REMOTE_ERROR_PROFILER, err);
}

// Not with a tree's wrapper, which its build may be downloading. The calibration itself needs a quiet host.
bool profiler_prefetch(Workspace *workspace, GError **err) {
    g_autoptr(GError) problem = NULL;
    g_autoptr(GBytes) output =
        install_library(workspace, NULL, &problem) ? call_with_spin(workspace, "prepare_spin", NULL, &problem) : NULL;
    if (output || g_error_matches(problem, REMOTE_ERROR, REMOTE_ERROR_PROFILER))
        return true;
    g_propagate_error(err, g_steal_pointer(&problem));
    return false;
}

// The short spin gives few samples, but the answer is known to be what was asked for, or else a kernel's tick.
static gint64 nearest_possible(double measured, gint64 asked) {
    const gint64 possible[] = {asked, MILLISECOND, 1000 * MILLISECOND / 300, 4 * MILLISECOND, LONGEST_TICK};
    for (size_t i = 0; i < G_N_ELEMENTS(possible); i++)
        if (possible[i] >= asked && fabs(measured / possible[i] - 1) < 0.08)
            return possible[i];
    return llround(measured);
}

static json_t *calibrate(Workspace *workspace, const char *agent, gint64 asked, GError **err) {
    g_autofree char *key = words_digest(WORDS(agent, workspace->kernel, workspace->facts.identity));
    g_autofree char *folder = g_strdup_printf("%s/profiler/calibration-%s", workspace->store, key);
    g_autoptr(GBytes) output = call_with_spin(workspace, "calibrate", WORDS(folder, agent), err);
    if (!output) {
        g_prefix_error(err, "trying async-profiler: ");
        return NULL;
    }
    g_autofree char *spent = reply_value(g_bytes_get_data(output, NULL), "nanoseconds");
    g_autofree char *samples = reply_value(g_bytes_get_data(output, NULL), "samples");
    double measured = spent && samples ? g_ascii_strtod(spent, NULL) / g_ascii_strtod(samples, NULL) : NAN;
    if (measured >= 1 && measured < 1e10)
        return json_integer(nearest_possible(measured, asked));
    g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_PROFILER, "the trial of async-profiler gave no usable figures");
    return NULL;
}

bool profiler_real_interval(Workspace *workspace, const ForkSpec *fork, gint64 *interval, GError **err) {
    *interval = profiler_asked_interval(fork);
    if (!install_library(workspace, workspace->trees->len ? workspace->trees->pdata[0] : NULL, err))
        return false;
    if (!g_str_equal(fork->event, "cpu") || *interval > LONGEST_TICK)
        return true;
    g_autofree char *agent =
        g_strdup_printf("-agentpath:%s=start,event=cpu,interval=%" G_GINT64_FORMAT, workspace->profiler, *interval);
    json_t *answer = g_hash_table_lookup(workspace->answers, agent);
    if (!answer && (answer = calibrate(workspace, agent, *interval, err)))
        g_hash_table_insert(workspace->answers, g_steal_pointer(&agent), answer);
    *interval = json_integer_value(answer);
    return answer != NULL;
}

bool workspace_prepare_profiler(Workspace *workspace, GError **err) {
    gint64 interval;
    return profiler_real_interval(workspace, &(ForkSpec){.event = "cpu"}, &interval, err);
}

bool profiler_use_own(Workspace *workspace, const Tree *tree, GError **err) {
    if (workspace->own_profiler)
        return true;
    const char *source = template_text("host/Profiler.java");
    g_autofree char *class_path = g_strjoinv(":", tree->class_path);
    g_autoptr(GBytes) input = g_bytes_new_static(source, strlen(source));
    HostCommand command = {.argv = WORDS("prepare_own_profiler", workspace->java_home, class_path), .input = input};
    g_autoptr(GBytes) output = script_call(workspace, command, REMOTE_ERROR_PROFILER, err);
    workspace->own_profiler = output ? g_build_filename(workspace->run, "profiler", NULL) : NULL;
    return output;
}
