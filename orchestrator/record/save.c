#include "orchestrator/record/save.h"

#include "analysis/error.h"
#include "analysis/stacks/collapsed.h"
#include "cloud/go_service.h"
#include "orchestrator/files.h"
#include "orchestrator/jfr.h"
#include "orchestrator/profiles/file.h"
#include "orchestrator/profiles/findings.h"

#define RECORDING "recording.jfr.gz"

static void add_note(Window *window, const char *text) {
    window_add_finding(window, "notes", json_pack("{s:o}", "text", json_text(text)));
}

static Input *open_saved(const Window *window, const char *file, GError **err) {
    g_autofree char *path = g_build_filename(window->path, file, NULL);
    return input_open(path, err);
}

static WindowEvent jvm_event(const char *event) {
    if (g_str_equal(event, "cpu"))
        return (WindowEvent){event, NULL, "nanoseconds", ATTACH_CPU_NANOSECONDS, ATTACH_CPU_NANOSECONDS, false};
    if (g_str_equal(event, "wall"))
        return (WindowEvent){event, NULL, "nanoseconds", ATTACH_WALL_NANOSECONDS, ATTACH_WALL_NANOSECONDS, false};
    if (g_str_equal(event, "lock"))
        return (WindowEvent){event, NULL, "nanoseconds", 1, ATTACH_LOCK_NANOSECONDS, false};
    bool live = g_str_equal(event, "live"); // its counts are the sizes of the sampled objects, not estimates for all
    return (WindowEvent){event, NULL, "bytes", 1, live ? 1 : ATTACH_ALLOC_BYTES, live};
}

static bool save_jvm_event(Window *window, const Recording *recording, const char *name, bool *spans, GError **err) {
    g_autoptr(GError) problem = NULL;
    g_autoptr(Input) stacks = *spans ? jfr_stacks(recording, name, true, &problem) : NULL;
    if (problem) {
        add_note(window, "The recording has spans, which did not become labels, because that needs a JDK as `java`.");
        *spans = false;
    }
    if (!stacks && !(stacks = jfr_stacks(recording, name, false, err)))
        return false;
    WindowEvent event = jvm_event(name);
    g_autofree char *file = g_strconcat(name, ".collapsed.gz", NULL);
    event.file = input_kind(stacks) == INPUT_EMPTY ? NULL : file;
    window_add_event(window, event);
    g_autoptr(GBytes) text = input_read_all(stacks, COLLAPSED_MAX_BYTES, err);
    return text && (!event.file || window_add_file(window, file, text, err));
}

static bool save_jvm(Window *window, const JvmWindow *jvm, const char *const *events, GError **err) {
    for (guint i = 0; i < jvm->snapshots->len; i++)
        if (!findings_add_dump(window, jvm->snapshots->pdata[i], i + 1 == jvm->snapshots->len, err))
            return false;
    g_autoptr(Input) input =
        window_add_file(window, RECORDING, jvm->recording, err) ? open_saved(window, RECORDING, err) : NULL;
    g_autoptr(Recording) recording = input ? jfr_open(input, err) : NULL;
    bool saved = recording != NULL, spans = saved && jfr_has_spans(recording);
    for (; saved && *events; events++)
        saved = save_jvm_event(window, recording, *events, &spans, err);
    return saved;
}

static bool save_go_event(Window *window, const char *event, GBytes *fetched, GError **err) {
    g_autofree char *name = g_strconcat(event, ".pprof", NULL);
    g_autoptr(Input) input = window_add_file(window, name, fetched, err) ? open_saved(window, name, err) : NULL;
    if (input && input_kind(input) != INPUT_PPROF) {
        g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_INPUT, "the reply for %s is no pprof profile", event);
        return false;
    }
    g_autoptr(ProfileFile) file = input ? profile_file_open(input, false, err) : NULL;
    g_autoptr(Filters) filters = filters_new(NULL, NULL, NULL);
    g_autoptr(Profile) profile = file ? profile_file_read(file, event, filters, err) : NULL;
    if (!profile)
        return false;
    window_add_event(window, (WindowEvent){.event = event, .file = name, .is_state = go_event_is_state(event)});
    if (profile->total == 0 && g_str_equal(event, "mutex"))
        add_note(window, "The mutex profile is empty. Go records it only after runtime.SetMutexProfileFraction.");
    if (profile->total == 0 && g_str_equal(event, "block"))
        add_note(window, "The block profile is empty. Go records it only after runtime.SetBlockProfileRate.");
    return true;
}

static bool fill_window(Window *window, const Target *target, const char *const *events, GError **err) {
    for (guint i = 0; i < target->notes->len; i++)
        add_note(window, target->notes->pdata[i]);
    if (target->jvm)
        return save_jvm(window, target->jvm, events, err);
    for (; *events; events++) {
        GBytes *fetched = g_hash_table_lookup(target->fetched, *events);
        if (fetched && !save_go_event(window, *events, fetched, err))
            return false;
    }
    return true;
}

void target_save(Target *target, const char *folder, const char *const *events) {
    if (target->status != TARGET_COMPLETE)
        return;
    g_autoptr(GError) problem = NULL;
    g_autoptr(Window) window =
        window_begin(folder, target->name, target->started, target->seconds, (char **)target->labels->pdata, &problem);
    if (window && fill_window(window, target, events, &problem) && window_commit(window, &problem)) {
        target->window = g_steal_pointer(&window);
        return;
    }
    if (window)
        folder_remove(window->path, NULL);
    if (problem->domain == ANALYSIS_ERROR && target->jvm)
        target_end(target, TARGET_FAILED, "find out why the JVM was killed, and try again",
                   "its recording is not whole; the JVM may have been killed during the window");
    else if (problem->domain == ANALYSIS_ERROR)
        target_end(target, TARGET_FAILED,
                   "check that the address is that of net/http/pprof, with no login page before it", "%s",
                   problem->message);
    else
        target_fail(target, problem);
}
