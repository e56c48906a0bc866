#include "remote/attach/pods.h"

enum { LARGEST_LIST = 256 << 20, SECONDS_TO_LIST = 120, NOT_FOUND = 127 };

typedef struct {
    Host base;
    Host *here;
    GStrv kubectl; // up to the "--"
} PodHost;

static GStrvBuilder *kubectl_words(const char *context, const char *namespace) {
    GStrvBuilder *words = g_strv_builder_new();
    g_strv_builder_add(words, "kubectl");
    if (context)
        g_strv_builder_add_many(words, "--context", context, NULL);
    if (namespace)
        g_strv_builder_add_many(words, "--namespace", namespace, NULL);
    return words;
}

static gint64 time_at(const json_t *object, const char *key) {
    g_autoptr(GDateTime) time =
        json_get_text(object, key) ? g_date_time_new_from_iso8601(json_get_text(object, key), NULL) : NULL;
    return time ? g_date_time_to_unix(time) : 0;
}

static void pod_free(void *data) {
    Pod *pod = data;
    g_array_unref(pod->containers);
    json_decref(pod->description);
    g_free(pod);
}

static void add_pod(GPtrArray *pods, json_t *description) {
    const json_t *metadata = json_object_get(description, "metadata"), *status = json_object_get(description, "status"),
                 *each;
    if (!json_get_text(metadata, "name") || !json_get_text(metadata, "namespace"))
        return;
    Pod *pod = g_new(Pod, 1);
    *pod = (Pod){.name = json_get_text(metadata, "name"),
                 .namespace = json_get_text(metadata, "namespace"),
                 .phase = json_get_text(status, "phase"),
                 .ending = json_get_text(metadata, "deletionTimestamp") ||
                           json_has_text(status, "phase", "Succeeded") || json_has_text(status, "phase", "Failed"),
                 .started = time_at(status, "startTime"),
                 .containers = g_array_new(FALSE, FALSE, sizeof(Container)),
                 .labels = json_object_get(metadata, "labels"),
                 .annotations = json_object_get(metadata, "annotations"),
                 .description = json_incref(description)};
    size_t i;
    json_array_foreach(json_object_get(status, "containerStatuses"), i, each) {
        const json_t *running = json_object_get(json_object_get(each, "state"), "running");
        Container container = {json_get_text(each, "name"), json_get_text(each, "image"),
                               time_at(running, "startedAt")};
        if (running && container.name)
            g_array_append_val(pod->containers, container);
    }
    g_ptr_array_add(pods, pod);
}

GPtrArray *pods_list(const PodQuery *query, const Supervisor *supervisor, GError **err) {
    g_autoptr(GStrvBuilder) words = kubectl_words(query->context, query->namespace);
    g_strv_builder_add_many(words, "get", "pods", "--output", "json", "--show-managed-fields",
                            query->pod ? query->pod : "--selector", query->selector, NULL);
    g_auto(GStrv) argv = g_strv_builder_end(words);
    g_autoptr(Host) here = host_local_with_secrets(supervisor);
    g_auto(HostResult) result = {0};
    g_autoptr(GError) problem = NULL;
    if (!host_exec(here,
                   &(HostCommand){.argv = (const char *const *)argv, .limit = LARGEST_LIST, .timeout = SECONDS_TO_LIST},
                   &result, &problem)) {
        if (supervisor_may_continue(supervisor, err))
            g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_KUBECTL, "kubectl: %s", problem->message);
        return NULL;
    }
    g_autoptr(json_t) answer = result.status == 0 ? json_loads(g_bytes_get_data(result.output, NULL), 0, NULL) : NULL;
    if (!answer) {
        g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_KUBECTL, "kubectl: %s",
                    result.status == NOT_FOUND ? "it is not on the PATH"
                    : *result.errors           ? result.errors
                                               : "it printed no JSON");
        return NULL;
    }
    GPtrArray *pods = g_ptr_array_new_with_free_func(pod_free);
    size_t i;
    json_t *item;
    add_pod(pods, answer); // one Pod comes without a list around it
    json_array_foreach(json_object_get(answer, "items"), i, item)
        add_pod(pods, item);
    return pods;
}

gint64 pod_annotated(const Pod *pod, const char *annotation) {
    g_autofree char *key = g_strconcat("f:", annotation, NULL);
    gint64 latest = 0;
    size_t i;
    const json_t *manager;
    json_array_foreach(json_object_get(json_object_get(pod->description, "metadata"), "managedFields"), i, manager)
        if (json_object_get(
                json_object_get(json_object_get(json_object_get(manager, "fieldsV1"), "f:metadata"), "f:annotations"),
                key))
            latest = MAX(latest, time_at(manager, "time"));
    return latest;
}

static bool pod_exec(Host *base, const HostCommand *command, HostResult *result, GError **err) {
    PodHost *host = (PodHost *)base;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_addv(words, (const char **)host->kubectl);
    if (command->input)
        g_strv_builder_add(words, "--stdin");
    g_strv_builder_add(words, "--");
    g_strv_builder_addv(words, (const char **)command->argv);
    g_auto(GStrv) argv = g_strv_builder_end(words);
    HostCommand wrapped = *command;
    wrapped.argv = (const char *const *)argv;
    return host_exec(host->here, &wrapped, result, err);
}

static void pod_host_free(Host *base) {
    PodHost *host = (PodHost *)base;
    host_free(host->here);
    g_strfreev(host->kubectl);
    g_free(host);
}

Host *pod_host(const PodQuery *query, const Pod *pod, const char *container, const Supervisor *supervisor) {
    static const HostOps OPS = {.exec = pod_exec, .free = pod_host_free};
    g_autoptr(GStrvBuilder) words = kubectl_words(query->context, pod->namespace);
    g_strv_builder_add_many(words, "exec", pod->name, "--container", container, NULL);
    PodHost *host = g_new(PodHost, 1);
    *host = (PodHost){{.ops = &OPS, .supervisor = supervisor, .name = g_strdup_printf("%s/%s", pod->name, container)},
                      host_local_with_secrets(supervisor),
                      g_strv_builder_end(words)};
    return &host->base;
}
