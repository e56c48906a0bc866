#include "orchestrator/jfr.h"

#include "analysis/error.h"
#include "analysis/text/pattern.h"
#include "orchestrator/error.h"
#include "orchestrator/files.h"
#include "remote/artifact.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>

#define CONVERSION_SECONDS 3600

static const struct {
    const char *name;
    bool total; // bytes or nanoseconds, in place of samples
} EVENTS[] = {{"cpu", false}, {"wall", false}, {"alloc", true}, {"live", true}, {"lock", true}};

// The converter reads and writes only files.
typedef struct {
    Host *host;
    char *jar, *folder, *recording, *stacks;
} Converter;

static void converter_clear(Converter *converter) {
    if (converter->folder)
        folder_remove(converter->folder, NULL);
    g_clear_pointer(&converter->host, host_free);
    g_free(converter->jar);
    g_free(converter->folder);
    g_free(converter->recording);
    g_free(converter->stacks);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Converter, converter_clear)

static bool converter_open(Converter *converter, GError **err) {
    converter->host = host_local_new(NULL);
    if (!(converter->jar = artifact_fetch(converter->host, &ARTIFACT_JFR_CONVERTER, NULL, err)))
        return false;
    g_autoptr(GError) problem = NULL;
    if (!(converter->folder = g_dir_make_tmp("jmhwhy-jfr-XXXXXX", &problem))) {
        g_set_error_literal(err, RUN_ERROR, RUN_ERROR_STORAGE, problem->message);
        return false;
    }
    converter->recording = g_build_filename(converter->folder, "recording.jfr", NULL);
    converter->stacks = g_build_filename(converter->folder, "stacks.collapsed", NULL);
    return true;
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

// `options` ends with NULL.
static bool converter_run(const Converter *converter, const char *const *options, const char *from, const char *to,
                          GError **err) {
    g_autofree char *java = find_java(err);
    if (!java)
        return false;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, java, "-jar", converter->jar, NULL);
    g_strv_builder_addv(words, (const char **)options);
    g_strv_builder_add_many(words, from, to, NULL);
    g_auto(GStrv) argv = g_strv_builder_end(words);
    g_auto(HostResult) result = {0};
    HostCommand command = {.argv = (const char *const *)argv, .timeout = CONVERSION_SECONDS};
    if (!host_exec(converter->host, &command, &result, err))
        return false;
    if (result.status == 0)
        return true;
    g_autofree char *reason = pattern_group(PATTERN("Exception in thread \\S++ (.*)"), result.errors);
    g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_INPUT, "the JFR recording is damaged or cut short: %s",
                reason ? reason : result.errors);
    return false;
}

// Leaves `*stacks` NULL if the recording lacks the event.
static bool convert_event(const Converter *converter, size_t event, const char *name, Input **stacks, GError **err) {
    g_autofree char *option = g_strconcat("--", EVENTS[event].name, NULL);
    const char *options[] = {"-o", "collapsed", "--threads", option, EVENTS[event].total ? "--total" : NULL, NULL};
    if (!converter_run(converter, options, converter->recording, converter->stacks, err)) {
        g_prefix_error(err, "%s: ", name);
        return false;
    }
    g_autoptr(Input) input = input_adopt(open(converter->stacks, O_RDONLY | O_CLOEXEC), name, err);
    if (input && input_kind(input) != INPUT_EMPTY) {
        *stacks = g_steal_pointer(&input);
        return true;
    }
    return input != NULL;
}

static bool is_wanted(size_t index, const char *event) {
    return !event || g_ascii_strcasecmp(event, EVENTS[index].name) == 0;
}

Input *jfr_convert(Input *recording, const char *event, const char **found, GError **err) {
    size_t first = 0;
    while (first < G_N_ELEMENTS(EVENTS) && !is_wanted(first, event))
        first++;
    if (first == G_N_ELEMENTS(EVENTS)) {
        g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE, "`%s` is not an event; use cpu, wall, alloc, live or lock", event);
        return NULL;
    }
    g_auto(Converter) converter = {0};
    if (!converter_open(&converter, err) || !save(recording, converter.recording, err))
        return NULL;
    for (size_t i = first; i < G_N_ELEMENTS(EVENTS) && is_wanted(i, event); i++) {
        Input *stacks = NULL;
        if (!convert_event(&converter, i, input_name(recording), &stacks, err))
            return NULL;
        if (stacks && found)
            *found = EVENTS[i].name;
        if (stacks)
            return stacks; // its file stays open after the folder is gone
    }
    g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_EMPTY, "%s: the recording holds no %s samples",
                input_name(recording), event ? EVENTS[first].name : "cpu, wall, alloc, live or lock");
    return NULL;
}

bool jfr_heat_map(Input *recording, const char *event, const char *path, GError **err) {
    g_auto(Converter) converter = {0};
    g_autofree char *option = g_strconcat("--", event, NULL), *page = g_canonicalize_filename(path, NULL);
    return converter_open(&converter, err) && save(recording, converter.recording, err) &&
           converter_run(&converter, (const char *[]){"-o", "heatmap", option, NULL}, converter.recording, page, err);
}
