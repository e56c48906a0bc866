#include "orchestrator/record/pods.h"

#include "analysis/text/quantity.h"

#include <math.h>

#define MODE "jmhwhy/profile-mode"
#define DISABLED "jmhwhy/profile-disabled"
#define DURATION "jmhwhy/profile-duration"
#define STARTUP_DELAY "jmhwhy/startup-delay"
enum { TEMPORARY_SECONDS = 600, MOST_AT_ONCE = 64 };

typedef struct {
    Recorder *recorder;
    const PodQuery *query;
    const Pod *pod;
    GPtrArray *targets;
} PodWork;

typedef struct {
    Target *target;
    Host *host;
    Jvm jvm;
    int seconds;
} JvmWork;

static double unix_time(void) {
    return (double)g_get_real_time() / G_USEC_PER_SEC;
}

// In lower case, and NULL if the Pod lacks it.
static char *annotation(const Pod *pod, const char *key) {
    const char *value = json_get_text(pod->annotations, key);
    return value ? g_strstrip(g_ascii_strdown(value, -1)) : NULL;
}

static bool read_duration(const Pod *pod, const char *key, double *seconds, Target *target) {
    g_autofree char *value = annotation(pod, key);
    g_autoptr(GError) problem = NULL;
    if (value && !duration_parse(value, seconds, &problem))
        target_end(target, TARGET_DISABLED, "mend that annotation", "%s: %s", key, problem->message);
    return !problem;
}

// When a Pod may be profiled, in Unix time.
typedef struct {
    double from, to;
} Consent;

// False, with the target's status set, if it may not be at all. Whatever is unclear counts as a refusal.
static bool read_consent(const Pod *pod, bool named, Consent *consent, Target *target) {
    g_autofree char *disabled = annotation(pod, DISABLED), *mode = annotation(pod, MODE);
    bool temporary = !named && g_strcmp0(mode, "temporary") == 0;
    double delay = 0, duration = TEMPORARY_SECONDS;
    if (disabled && !g_str_equal(disabled, "false")) {
        target_end(target, TARGET_DISABLED, "that annotation always wins; remove it to have the Pod profiled",
                   DISABLED " is \"%.40s\"", disabled);
    } else if (!named && !mode) {
        target_end(target, TARGET_DISABLED, NULL, "the Pod has not opted in");
    } else if (!named && !temporary && !g_str_equal(mode, "continuous")) {
        target_end(target, TARGET_DISABLED, NULL, MODE " is \"%.40s\"", mode);
    } else if (read_duration(pod, STARTUP_DELAY, &delay, target) &&
               (!temporary || read_duration(pod, DURATION, &duration, target))) {
        gint64 started = pod->started;
        for (guint i = 0; i < pod->containers->len; i++)
            started = MAX(started, g_array_index(pod->containers, Container, i).started);
        // A restart brings the delay back, but does not renew a temporary consent.
        double began = fmax((double)pod->started + delay, (double)pod_annotated(pod, MODE));
        *consent = (Consent){delay > 0 ? (double)started + delay : 0, temporary ? began + duration : INFINITY};
    }
    return target->status == TARGET_COMPLETE;
}

// Waits for the Pod's start-up delay, and returns the seconds that it may be profiled for; 0 sets the target's status.
static int await_consent(const PodWork *work, Target *target) {
    const ProfileRequest *request = work->recorder->request;
    Consent consent = {0};
    if (!read_consent(work->pod, request->pod != NULL, &consent, target))
        return 0;
    if (work->pod->containers->len == 0) {
        target_end(target, TARGET_FAILED, "try again when the Pod runs", "no container of the Pod is running; it is %s",
                   work->pod->phase ? work->pod->phase : "in no phase");
        return 0;
    }
    double wait = fmax(consent.from - unix_time(), 0), left = consent.to - unix_time() - wait;
    g_autofree char *delay = duration_format(wait), *end = window_time_text((gint64)fmin(consent.to, 1e11));
    if (left < 1)
        target_end(target, TARGET_EXPIRED, NULL, "its temporary profiling ended at %s", end);
    else if (wait > 0 && request->continuous)
        target_end(target, TARGET_DISABLED, "it will be profiled when the delay has passed",
                   STARTUP_DELAY " has not passed yet");
    else if (wait > 0)
        supervisor_notice(work->recorder->supervisor, NOTICE_PROGRESS, "%s: waiting %s for its start-up delay",
                          work->pod->name, delay);
    for (double until = unix_time() + wait;
         !target->status && unix_time() < until && supervisor_may_continue(work->recorder->supervisor, NULL);)
        g_usleep(WAIT_SLICE_MS * 1000);
    return target->status ? 0 : (int)fmin(request->seconds, left);
}

static Target *jvm_target(const Pod *pod, const Container *container, const Jvm *jvm, bool alone) {
    Target *target = target_new(alone ? g_strdup_printf("%s/%s", pod->name, container->name)
                                      : g_strdup_printf("%s/%s/%d", pod->name, container->name, jvm->pid));
    target_label(target, "pod", pod->name);
    target_label(target, "namespace", pod->namespace);
    target_label(target, "container", container->name);
    target_label(target, "image", container->image);
    const char *key;
    json_t *value;
    json_object_foreach((json_t *)pod->labels, key, value)
        target_label(target, key, json_string_value(value));
    return target;
}

static void jvm_work_free(void *work) {
    host_free(((JvmWork *)work)->host);
    g_free(work);
}

// A sidecar often has no shell, so a container that cannot be looked into matters only if no JVM is found.
static GPtrArray *find_jvms(const PodWork *work, int seconds, Target *whole) {
    const Pod *pod = work->pod;
    const char *wanted = work->recorder->request->container;
    GPtrArray *found = g_ptr_array_new_with_free_func(jvm_work_free);
    target_end(whole, TARGET_FAILED, "give --container one of the Pod's containers", "no container `%s` is running",
               wanted ? wanted : "");
    bool failed = false;
    for (guint i = 0; i < pod->containers->len; i++) {
        const Container *container = &g_array_index(pod->containers, Container, i);
        if (wanted && !g_str_equal(wanted, container->name))
            continue;
        g_autoptr(GError) problem = NULL;
        g_autoptr(Host) host = pod_host(work->query, pod, container->name, work->recorder->supervisor);
        g_autoptr(GArray) jvms = attach_list(host, true, &problem);
        if (!failed && (failed = !jvms))
            target_end(whole, TARGET_FAILED,
                       "check that `kubectl exec POD -- sh` works, and that the container has a writable /tmp", "%s",
                       problem->message);
        else if (!failed)
            target_end(whole, TARGET_UNSUPPORTED, NULL, "no JVM runs in the Pod");
        for (guint k = 0; jvms && k < jvms->len; k++) {
            const Jvm *jvm = &g_array_index(jvms, Jvm, k);
            JvmWork each = {jvm_target(pod, container, jvm, jvms->len == 1),
                            pod_host(work->query, pod, container->name, work->recorder->supervisor), *jvm, seconds};
            g_ptr_array_add(found, g_memdup2(&each, sizeof each));
            g_ptr_array_add(work->targets, each.target);
        }
    }
    return found;
}

static void record_one_jvm(void *item, void *recorder) {
    JvmWork *work = item;
    record_jvm(recorder, work->target, work->host, &work->jvm, work->seconds);
}

static void record_pod(void *item, G_GNUC_UNUSED void *data) {
    PodWork *work = item;
    g_autoptr(Target) whole = target_new(g_strdup(work->pod->name));
    int seconds = await_consent(work, whole);
    g_autoptr(GPtrArray) jvms = seconds > 0 ? find_jvms(work, seconds, whole) : NULL;
    if (jvms && jvms->len > 0)
        side_by_side(jvms, MOST_AT_ONCE, record_one_jvm, work->recorder);
    else
        g_ptr_array_add(work->targets, g_steal_pointer(&whole));
}

GPtrArray *record_pods(Recorder *recorder, GError **err) {
    const ProfileRequest *request = recorder->request;
    const PodQuery query = {request->context, request->namespace, request->pod, request->selector};
    g_autoptr(GPtrArray) pods = pods_list(&query, recorder->supervisor, err);
    if (!pods)
        return NULL;
    g_autoptr(GPtrArray) works = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < pods->len; i++)
        if (request->pod || !((const Pod *)pods->pdata[i])->ending)
            g_ptr_array_add(works,
                            g_memdup2(&(PodWork){recorder, &query, pods->pdata[i], targets_new()}, sizeof(PodWork)));
    side_by_side(works, MOST_AT_ONCE, record_pod, NULL);
    GPtrArray *targets = targets_new();
    for (guint i = 0; i < works->len; i++)
        g_ptr_array_extend_and_steal(targets, ((PodWork *)works->pdata[i])->targets);
    return targets;
}
