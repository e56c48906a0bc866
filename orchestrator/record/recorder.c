#include "orchestrator/record/recorder.h"

#include <math.h>

enum { MOST_ROUNDS_SKIPPED = 32 };

Recorder *recorder_new(const ProfileRequest *request, const Supervisor *supervisor) {
    Recorder *recorder = g_new(Recorder, 1);
    *recorder = (Recorder){.request = request,
                           .supervisor = supervisor,
                           .followed.pid = request->pid,
                           .siblings = g_array_new(FALSE, FALSE, sizeof(Jvm)),
                           .failures = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    g_mutex_init(&recorder->lock);
    return recorder;
}

void recorder_free(Recorder *recorder) {
    host_free(recorder->host);
    g_array_unref(recorder->siblings);
    g_hash_table_unref(recorder->failures);
    g_mutex_clear(&recorder->lock);
    g_free(recorder);
}

static gint64 unix_time(void) {
    return g_get_real_time() / G_USEC_PER_SEC;
}

// Counts a round of that JVM, and returns how many there have been since it was last attached to.
static guint count_round(Recorder *recorder, const char *key) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&recorder->lock);
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(recorder->failures, key)) + 1;
    g_hash_table_insert(recorder->failures, g_strdup(key), GUINT_TO_POINTER(count));
    return count;
}

void record_jvm(Recorder *recorder, Target *target, Host *host, const Jvm *jvm, int seconds) {
    // A JVM that will not be attached to prints a thread dump at every try, so tries become rarer.
    g_autofree char *key = g_strdup_printf("%s %d %" G_GUINT64_FORMAT, host->name, jvm->pid, jvm->started);
    guint round = count_round(recorder, key);
    if ((round & (round - 1)) != 0 && round % MOST_ROUNDS_SKIPPED != 0) {
        target_end(target, TARGET_FAILED, "the first failure says why; a restarted JVM is tried at once",
                   "the last tries failed, so the next one comes later");
        return;
    }
    g_autoptr(GError) problem = NULL;
    target->jvm = attach_record(host, jvm, seconds, (const char *const *)recorder->request->events, &problem);
    if (!g_error_matches(problem, REMOTE_ERROR, REMOTE_ERROR_ATTACH)) {
        G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&recorder->lock);
        g_hash_table_remove(recorder->failures, key);
    }
    if (!target->jvm) {
        target_fail(target, problem);
        return;
    }
    target->seconds = target->jvm->seconds;
    target->started = unix_time() - llround(target->seconds);
    target_label(target, "program", target->jvm->jvm.name);
    if (target->jvm->note)
        g_ptr_array_add(target->notes, g_strdup(target->jvm->note));
    else if (target->seconds < seconds - 1)
        g_ptr_array_add(target->notes,
                        g_strdup("The window ended early: the JVM exited, or someone stopped the profiler."));
}

static bool is_among(const Jvm *jvm, const GArray *jvms) {
    for (guint i = 0; i < jvms->len; i++)
        if (g_array_index(jvms, Jvm, i).pid == jvm->pid && g_array_index(jvms, Jvm, i).started == jvm->started)
            return true;
    return false;
}

// Once the JVM has ended, moves on to a new one of the same user with the same command line.
static bool follow(Recorder *recorder, GError **err) {
    g_autoptr(GArray) jvms = attach_list(recorder->host, false, err);
    Jvm *followed = &recorder->followed;
    bool first = followed->started == 0, runs = jvms && is_among(followed, jvms);
    for (guint i = 0; jvms && i < jvms->len && !runs; i++) {
        const Jvm *jvm = &g_array_index(jvms, Jvm, i);
        if ((runs = first ? jvm->pid == followed->pid
                          : jvm->fingerprint == followed->fingerprint && !is_among(jvm, recorder->siblings)))
            *followed = *jvm;
    }
    if (runs)
        g_array_append_vals(g_array_set_size(recorder->siblings, 0), jvms->data, jvms->len);
    else if (jvms && !first)
        g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_ATTACH,
                    "process %d has ended, and no JVM with its command line has started since", followed->pid);
    return runs || (jvms && first); // attaching will say what is wrong with it
}

static bool connect_to_host(Recorder *recorder, GError **err) {
    const char *url = recorder->request->on;
    if (!recorder->host)
        recorder->host = url ? host_ssh_connect(&(SshTarget){.url = url}, recorder->supervisor, err)
                             : host_local_new(recorder->supervisor);
    return recorder->host != NULL;
}

GPtrArray *record_process(Recorder *recorder) {
    const ProfileRequest *request = recorder->request;
    g_autoptr(GError) problem = NULL;
    bool found = connect_to_host(recorder, &problem) && (!request->continuous || follow(recorder, &problem));
    g_autofree char *pid = g_strdup_printf("%d", recorder->followed.pid);
    const char *host = request->on ? request->on + strlen("ssh://") : NULL;
    Target *target = target_new(g_strconcat("pid ", pid, host ? " on " : NULL, host, NULL));
    target_label(target, "pid", pid);
    target_label(target, "host", host ? host : g_get_host_name());
    if (found)
        record_jvm(recorder, target, recorder->host, &recorder->followed, request->seconds);
    else
        target_fail(target, problem);
    if (g_error_matches(problem, REMOTE_ERROR, REMOTE_ERROR_CONNECTION))
        g_clear_pointer(&recorder->host, host_free);
    GPtrArray *targets = targets_new();
    g_ptr_array_add(targets, target);
    return targets;
}

typedef struct {
    const char *event;
    GBytes *profile;
    GError *error;
} Fetch;

static void fetch(void *item, void *data) {
    Fetch *each = item;
    const Recorder *recorder = data;
    each->profile = go_service_fetch(recorder->request->service, each->event, recorder->request->seconds,
                                     recorder->supervisor, &each->error);
}

// An event that the service lacks is a note, unless it is the first, which the user cares most for.
static void take_fetched(Target *target, Fetch *each, bool first) {
    if (each->profile)
        g_hash_table_insert(target->fetched, (char *)each->event, each->profile);
    else if (first || each->error->code == CLOUD_ERROR_BUSY)
        target_fail(target, each->error);
    else
        g_ptr_array_add(target->notes,
                        g_strdup_printf("There is no %s profile: %s.", each->event, each->error->message));
    g_clear_error(&each->error);
}

GPtrArray *record_service(Recorder *recorder) {
    const ProfileRequest *request = recorder->request;
    Target *target = target_new(g_strdup(request->service->name));
    target->fetched = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_bytes_unref);
    target->started = unix_time();
    target->seconds = request->seconds;
    guint count = g_strv_length(request->events);
    g_autofree Fetch *fetches = g_new0(Fetch, count);
    g_autoptr(GPtrArray) accruing = g_ptr_array_new(), states = g_ptr_array_new();
    for (guint i = 0; i < count; i++) {
        fetches[i].event = request->events[i];
        g_ptr_array_add(go_event_is_state(request->events[i]) ? states : accruing, &fetches[i]);
    }
    side_by_side(accruing, count, fetch, recorder);
    for (guint i = 0; i < states->len; i++) // afterwards and in turn, or our own requests would be among the goroutines
        fetch(states->pdata[i], recorder);
    for (guint i = 0; i < count; i++)
        take_fetched(target, &fetches[i], i == 0);
    GPtrArray *targets = targets_new();
    g_ptr_array_add(targets, target);
    return targets;
}
