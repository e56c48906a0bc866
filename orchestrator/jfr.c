#include "orchestrator/jfr.h"

#include "analysis/error.h"
#include "analysis/templates.h"
#include "analysis/text/pattern.h"
#include "orchestrator/error.h"
#include "orchestrator/files.h"
#include "remote/artifact.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdio.h>

enum { CONVERSION_SECONDS = 3600, SMALL_RECORDING = 16 << 20 };

const char *const JFR_EVENTS[] = {"cpu", "wall", "alloc", "live", "lock", NULL};

// The converter reads and writes only files.
struct Recording {
    Host *host;
    char *name, *jar, *folder, *path, *stacks;
};

const char *jfr_unit(const char *event) {
    if (g_str_equal(event, "alloc") || g_str_equal(event, "live"))
        return "bytes";
    return g_str_equal(event, "lock") ? "nanoseconds" : "samples";
}

void jfr_free(Recording *recording) {
    if (!recording)
        return;
    if (recording->folder)
        folder_remove(recording->folder, NULL);
    host_free(recording->host);
    g_free(recording->name);
    g_free(recording->jar);
    g_free(recording->folder);
    g_free(recording->path);
    g_free(recording->stacks);
    g_free(recording);
}

static char *fetch_converter(Host *host, GError **err) {
    static GMutex fetching; // recordings are read side by side, and the first one downloads the converter
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&fetching);
    return artifact_fetch(host, &ARTIFACT_JFR_CONVERTER, NULL, err);
}

static bool save(Input *recording, const char *path, GError **err) {
    FILE *file = fopen(path, "wbe");
    bool read = true, written = file != NULL;
    const char *data = NULL;
    for (size_t size = 1; read && written && size > 0;)
        if ((read = input_read(recording, &data, &size, err)))
            written = fwrite(data, 1, size, file) == size;
    written &= file && fclose(file) == 0;
    if (read && !written)
        g_set_error(err, RUN_ERROR, RUN_ERROR_STORAGE, "%s: %s", path, g_strerror(errno));
    return read && written;
}

static char *find_java(GError **err) {
    const char *home = g_getenv("JAVA_HOME");
    g_autofree char *chosen = home && *home ? g_build_filename(home, "bin", "java", NULL) : NULL;
    char *java = g_find_program_in_path(chosen && g_file_test(chosen, G_FILE_TEST_IS_EXECUTABLE) ? chosen : "java");
    if (!java)
        g_set_error_literal(err, RUN_ERROR, RUN_ERROR_USAGE,
                            "reading a JFR recording needs Java; put `java` on PATH, or set JAVA_HOME");
    return java;
}

bool jfr_prepare(GError **err) {
    g_autoptr(Host) host = host_local_new(NULL);
    g_autofree char *java = find_java(err), *jar = java ? fetch_converter(host, err) : NULL;
    return jar != NULL;
}

Recording *jfr_open(Input *input, GError **err) {
    g_autoptr(Recording) recording = g_new(Recording, 1);
    *recording = (Recording){.host = host_local_new(NULL), .name = g_strdup(input_name(input))};
    if (!(recording->jar = fetch_converter(recording->host, err)))
        return NULL;
    g_autoptr(GError) problem = NULL;
    if (!(recording->folder = g_dir_make_tmp("jmhwhy-jfr-XXXXXX", &problem))) {
        g_set_error_literal(err, RUN_ERROR, RUN_ERROR_STORAGE, problem->message);
        return NULL;
    }
    recording->path = g_build_filename(recording->folder, "recording.jfr", NULL);
    recording->stacks = g_build_filename(recording->folder, "stacks.collapsed", NULL);
    return save(input, recording->path, err) ? g_steal_pointer(&recording) : NULL;
}

// Runs the converter, or with it the Java `source` if that is not NULL. `options` ends with NULL.
static bool convert(const Recording *recording, const char *source, const char *const *options, const char *to,
                    GError **err) {
    g_autofree char *java = find_java(err);
    if (!java)
        return false;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    GStatBuf file;
    g_strv_builder_add(words, java);
    if (g_stat(recording->path, &file) == 0 && file.st_size < SMALL_RECORDING) // done before the JIT could pay off
        g_strv_builder_add(words, "-XX:TieredStopAtLevel=1");
    g_strv_builder_add_many(words, source ? "-cp" : "-jar", recording->jar, source, NULL);
    g_strv_builder_addv(words, (const char **)options);
    g_strv_builder_add_many(words, recording->path, to, NULL);
    g_auto(GStrv) argv = g_strv_builder_end(words);
    g_auto(HostResult) result = {0};
    HostCommand command = {.argv = (const char *const *)argv, .timeout = CONVERSION_SECONDS};
    if (!host_exec(recording->host, &command, &result, err))
        return false;
    if (result.status == 0)
        return true;
    g_autofree char *reason = pattern_group(PATTERN("Exception in thread \\S++ (.*)"), result.errors);
    if (source)
        g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE, "%s: reading its spans needs a JDK, 11 or later, as `java`: %s",
                    recording->name, reason ? reason : result.errors);
    else
        g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_INPUT, "%s: the JFR recording is damaged or cut short: %s",
                    recording->name, reason ? reason : result.errors);
    return false;
}

// The converter refuses to filter by latency where there is no span.
bool jfr_has_spans(const Recording *recording) {
    return convert(recording, NULL, (const char *[]){"-o", "collapsed", "--latency", "0", NULL}, "/dev/null", NULL);
}

static Input *convert_stacks(const Recording *recording, const char *event, bool spans, bool lines, GError **err) {
    g_autofree char *option = g_strconcat("--", event, NULL);
    g_autofree char *source = spans ? g_build_filename(recording->folder, "Spans.java", NULL) : NULL;
    const char *options[] = {"-o", "collapsed", "--threads", option, NULL, NULL, NULL}, **more = options + 4;
    if (lines)
        *more++ = "--lines";
    if (!g_str_equal(jfr_unit(event), "samples"))
        *more = "--total";
    if ((source && !file_write(source, template_text("host/Spans.java"), -1, err)) ||
        !convert(recording, source, options, recording->stacks, err))
        return NULL;
    int stacks = open(recording->stacks, O_RDONLY | O_CLOEXEC);
    remove(recording->stacks);
    return input_adopt(stacks, recording->name, err);
}

Input *jfr_stacks(const Recording *recording, const char *event, bool spans, GError **err) {
    return convert_stacks(recording, event, spans, false, err);
}

Input *jfr_first_stacks(const Recording *recording, const char *event, bool spans, const char **found, GError **err) {
    bool known = false;
    for (const char *const *each = JFR_EVENTS; *each; each++) {
        if (event && g_ascii_strcasecmp(event, *each) != 0)
            continue;
        g_autoptr(Input) stacks = convert_stacks(recording, *found = *each, spans, true, err);
        if (!stacks || input_kind(stacks) != INPUT_EMPTY)
            return g_steal_pointer(&stacks);
        known = true;
    }
    if (known)
        g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_EMPTY, "%s: the recording holds no %s samples", recording->name,
                    event ? *found : "cpu, wall, alloc, live or lock");
    else
        g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE, "`%s` is not an event; use cpu, wall, alloc, live or lock", event);
    return NULL;
}

bool jfr_heat_map(Input *input, const char *event, const char *path, GError **err) {
    g_autoptr(Recording) recording = jfr_open(input, err);
    g_autofree char *option = g_strconcat("--", event, NULL), *page = g_canonicalize_filename(path, NULL);
    return recording && convert(recording, NULL, (const char *[]){"-o", "heatmap", option, NULL}, page, err);
}
