#include "orchestrator/load/folder.h"

#include "analysis/error.h"
#include "analysis/text/pattern.h"
#include "orchestrator/files.h"
#include "orchestrator/profiles/source.h"

#include <string.h>

enum { MOST_PARTS = 6 };

static void found_profile_free(void *data) {
    FoundProfile *found = data;
    g_free(found->path);
    profile_free(found->profile);
    g_free(found);
}

FolderFiles *folder_files_new(void) {
    FolderFiles *folder = g_new(FolderFiles, 1);
    *folder = (FolderFiles){.results = g_ptr_array_new(),
                            .text_results = g_ptr_array_new(),
                            .profiles = g_ptr_array_new_with_free_func(found_profile_free)};
    return folder;
}

void folder_files_free(FolderFiles *folder) {
    g_ptr_array_unref(folder->results);
    g_ptr_array_unref(folder->text_results);
    g_ptr_array_unref(folder->profiles);
    json_decref(folder->sampling);
    json_decref(folder->record);
    g_free(folder);
}

Event load_event_slot(const char *event) {
    g_autofree char *name = g_utf8_make_valid(event ? event : "cpu", -1);
    if (event_parse(name) != EVENT_NONE)
        return event_parse(name);
    if (pattern_matches(PATTERN("^(alloc|inuse|heap)"), name))
        return EVENT_ALLOC;
    return g_ascii_strcasecmp(name, "samples") == 0 ? EVENT_CPU : EVENT_LOCK;
}

static bool name_matches(const GRegex *pattern, const char *path) {
    g_autofree char *name = g_filename_display_basename(path);
    return pattern_matches(pattern, name);
}

// What a file's name says that it is. This decides only for content that is of no known kind.
static InputKind kind_by_name(const char *path) {
    if (name_matches(PATTERN("\\.(jar|class)$"), path))
        return INPUT_JAR;
    if (name_matches(PATTERN("^collapsed-|\\.(collapsed|folded|jfr|pprof)(\\.gz|\\.zst)?$"), path))
        return INPUT_PROFILE;
    return INPUT_UNKNOWN;
}

// JMH calls its profiles collapsed-<event>.csv.
static Event event_in_name(const char *path) {
    g_autofree char *name = g_filename_display_basename(path);
    g_autofree char *event = pattern_group(PATTERN("^collapsed-([\\w-]+)\\."), name);
    return event_parse(event);
}

static FoundProfile *add_profile(FolderFiles *folder, const char *path) {
    FoundProfile *found = g_new(FoundProfile, 1);
    *found = (FoundProfile){.path = g_strdup(path), .event = event_in_name(path)};
    g_ptr_array_add(folder->profiles, found);
    return found;
}

static bool read_profile(FolderFiles *folder, SideFiles *loaded, const char *path, Input *input,
                         const LoadOptions *options, const ProfileSelection *selection, GError **err) {
    FoundProfile *found = add_profile(folder, path);
    // A fork that never allocates or never contends has an empty profile, and that is evidence too.
    if (input_kind(input) == INPUT_EMPTY && (found->event == EVENT_ALLOC || found->event == EVENT_LOCK))
        return (found->profile = profile_new()) != NULL;
    bool is_jfr = input_kind(input) == INPUT_JFR;
    const char *event = !is_jfr || options->event != EVENT_CPU ? options->choice.event : NULL;
    if (is_jfr && !event && options->event != EVENT_CPU)
        event = event_name(options->event);
    g_autoptr(ProfileSource) source = source_open(path, input, selection, options->choice.all_labels, err);
    g_autoptr(GPtrArray) profiles = source ? source_read_parts(source, event, 1, options->filters, err) : NULL;
    if (!profiles)
        return false;
    found->profile = g_ptr_array_steal_index(profiles, 0);
    event = found->profile->measure.event;
    found->event = event ? load_event_slot(event) : found->event;
    if (is_jfr)
        json_array_append_new(loaded->recordings, json_pack("{s:o, s:s}", "path", json_text(path), "event", event));
    g_autofree char *skipped = profile_describe_skipped(found->profile);
    if (skipped)
        g_ptr_array_add(loaded->warnings, g_strdup_printf("%s: %s", input_name(input), skipped));
    return true;
}

// Those that have a slot to themselves. The others are compared when they are asked for.
static bool is_usual(const char *event) {
    return g_strv_contains((const char *[]){"cpu", "wall", "alloc", "lock", "mutex", NULL}, event);
}

bool folder_files_read_windows(FolderFiles *folder, SideFiles *loaded, const char *path, const LoadOptions *options,
                               const ProfileSelection *selection, GError **err) {
    g_autoptr(ProfileSource) source = source_open(path, NULL, selection, false, err);
    if (!source)
        return false;
    g_auto(GStrv) events =
        options->choice.event ? g_strdupv((char *[]){(char *)options->choice.event, NULL}) : source_events(source);
    bool taken[EVENT_NONE] = {false};
    for (char **event = events; *event; event++) {
        Event slot = load_event_slot(*event);
        // Labels are seldom on every event, so only the first must have them.
        g_autoptr(GPtrArray) profiles =
            taken[slot] || (event > events && !is_usual(*event))
                ? NULL
                : source_read_parts(source, *event, MOST_PARTS, options->filters, event == events ? err : NULL);
        if (!profiles && event == events)
            return false;
        taken[slot] |= profiles != NULL;
        while (profiles && profiles->len > 0) {
            FoundProfile *found = add_profile(folder, path);
            found->event = slot;
            found->profile = g_ptr_array_steal_index(profiles, 0);
        }
    }
    g_auto(GStrv) names = folder_list(path);
    for (char **name = names; *name; name++) // a user may put the release's jars there, so that an edit can be named
        if (kind_by_name(*name) == INPUT_JAR)
            g_ptr_array_add(loaded->classes, g_build_filename(path, *name, NULL));
    while (source->warnings->len > 0)
        g_ptr_array_add(loaded->warnings, g_ptr_array_steal_index(source->warnings, 0));
    return true;
}

static bool add_results(GPtrArray *found, SideFiles *loaded, const Input *input, GBytes *bytes, GError **err) {
    size_t size = 0;
    const char *text = g_bytes_get_data(bytes, &size);
    GPtrArray *results = jmh_results_parse(size ? text : "", size, err);
    if (!results) {
        g_prefix_error(err, "%s: ", input_name(input));
        return false;
    }
    g_ptr_array_extend(found, results, NULL, NULL);
    g_ptr_array_add(loaded->results, results);
    return true;
}

static bool keep_first(json_t **place, json_t *document) {
    if (!*place)
        *place = json_incref(document);
    return true;
}

// Puts a JSON document of ours where it belongs, going by its keys; false if it is none of ours.
static bool adopt_document(FolderFiles *folder, SideFiles *loaded, json_t *document) {
    if (json_object_get(document, "interval_ns") || json_get_text(document, "event"))
        return keep_first(&folder->sampling, document);
    if (json_object_get(document, "vm_name"))
        return keep_first(&loaded->jvm, document);
    if (json_object_get(document, "disturbed") || json_get_text(document, "command"))
        return keep_first(&folder->record, document);
    return json_object_get(document, "files") && keep_first(&loaded->changes, document);
}

// Results in any format, or a JSON document of ours, which may quote a command line or source code and so look like
// one.
static bool read_text(FolderFiles *folder, SideFiles *loaded, Input *input, GError **err) {
    g_autoptr(GBytes) bytes = input_read_all(input, JMH_RESULTS_MAX_BYTES, err);
    if (!bytes)
        return false;
    size_t size = 0, start = 0;
    const char *text = g_bytes_get_data(bytes, &size);
    while (start < size && g_ascii_isspace(text[start]))
        start++;
    g_autoptr(json_t) document = start < size && text[start] == '{' ? json_loadb(text, size, 0, NULL) : NULL;
    if (adopt_document(folder, loaded, document) || (document && input_kind(input) != INPUT_RESULTS))
        return true;
    bool is_json = size > 0 && memmem(text, size, "\"primaryMetric\"", strlen("\"primaryMetric\""));
    return add_results(is_json ? folder->results : folder->text_results, loaded, input, bytes, err);
}

static bool read_input(FolderFiles *folder, SideFiles *loaded, const char *path, Input *input, bool required,
                       const LoadOptions *options, const ProfileSelection *selection, GError **err) {
    InputKind kind = input_kind(input);
    if (kind == INPUT_RESULTS || (!required && name_matches(PATTERN("\\.json(\\.gz|\\.zst)?$"), path)))
        return read_text(folder, loaded, input, err);
    if (kind == INPUT_UNKNOWN || kind == INPUT_EMPTY)
        kind = kind == INPUT_EMPTY && required ? INPUT_PROFILE : kind_by_name(path);
    if (kind == INPUT_PROFILE || kind == INPUT_JFR || kind == INPUT_PPROF)
        return read_profile(folder, loaded, path, input, options, selection, err);
    if (kind == INPUT_JAR || kind == INPUT_CLASS) {
        g_ptr_array_add(loaded->classes, g_strdup(input_name(input)));
        bool piped = required && (g_str_equal(path, "-") || !g_file_test(path, G_FILE_TEST_IS_REGULAR));
        return !piped || (loaded->piped = input_read_all(input, LOAD_MAX_JAR_BYTES, err));
    }
    if (required)
        g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_INPUT, "%s is %s; expected JMH results, a profile or a jar",
                    input_name(input), sniff_describe(input_kind(input)));
    return !required;
}

bool folder_files_read(FolderFiles *folder, SideFiles *loaded, const char *path, bool required,
                       const LoadOptions *options, const ProfileSelection *selection, GError **err) {
    g_autoptr(Input) input = input_open(path, err);
    if (!input && kind_by_name(path) == INPUT_PROFILE)
        add_profile(folder, path);
    bool read = input && read_input(folder, loaded, path, input, required, options, selection, err);
    folder->damaged |= !read && kind_by_name(path) == INPUT_UNKNOWN;
    return read;
}
