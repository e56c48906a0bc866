// Creating and destroying servers, firewalls and keys, exactly once each.
#include "cloud/hetzner/api.h"

#include "cloud/wait.h"

// In poll intervals.
enum { CREATE_PATIENCE = 300, DELETE_PATIENCE = 90 };

static const struct {
    const char *one, *many;
} KINDS[HETZNER_KINDS] = {
    [HETZNER_SERVER] = {"server", "servers"},
    [HETZNER_FIREWALL] = {"firewall", "firewalls"},
    [HETZNER_SSH_KEY] = {"ssh_key", "ssh_keys"},
};

const char *hetzner_kind_name(HetznerKind kind) {
    return KINDS[kind].one;
}

unsigned hetzner_servers_accepted(const Hetzner *hetzner) {
    return hetzner->servers_accepted;
}

bool hetzner_in_doubt(const Hetzner *hetzner) {
    return hetzner->in_doubt;
}

json_t *hetzner_list(Hetzner *hetzner, HetznerKind kind, const char *selector, GError **err) {
    json_t *items = hetzner_search(hetzner, KINDS[kind].many, "label_selector", selector, err);
    if (!items)
        g_prefix_error(err, "listing %s: ", KINDS[kind].many);
    return items;
}

static HttpReply *send_about(Hetzner *hetzner, const char *method, HetznerKind kind, gint64 id, const json_t *body,
                             GError **err) {
    return hetzner_send(hetzner, method, body, err, "/%s/%" G_GINT64_FORMAT, KINDS[kind].many, id);
}

bool hetzner_relabel(Hetzner *hetzner, HetznerKind kind, gint64 id, const json_t *labels, GError **err) {
    g_autoptr(json_t) body = json_pack("{s:O}", "labels", labels);
    g_autoptr(HttpReply) reply = send_about(hetzner, "PUT", kind, id, body, err);
    g_autoptr(json_t) result = reply ? hetzner_result(reply, err) : NULL;
    return result != NULL;
}

// Counts both polls and time, so that neither a slow machine nor slow replies cut the wait short.
typedef struct {
    int polls_left;
    gint64 deadline;
} Patience;

static Patience patience_of(int polls) {
    return (Patience){polls / 3, wait_deadline(polls * wait_interval())};
}

static bool wait_a_little(const Hetzner *hetzner, Patience *patience, const char *complaint, GError **err) {
    if (patience->polls_left-- > 0 || g_get_monotonic_time() < patience->deadline)
        return wait_sleep(hetzner->supervisor, wait_interval(), err);
    g_set_error_literal(err, CLOUD_ERROR, CLOUD_ERROR_NETWORK, complaint);
    return false;
}

// A server's deletion is an action that can fail, so it is asked for again unless it is seen to be under way.
static bool destroy(Hetzner *hetzner, HetznerKind kind, gint64 id, GError **err) {
    Patience patience = patience_of(DELETE_PATIENCE);
    bool under_way = false;
    do {
        g_autoptr(HttpReply) reply = send_about(hetzner, under_way ? "GET" : "DELETE", kind, id, NULL, err);
        if (!reply)
            return false;
        if (reply->status == 204 || hetzner_says(reply, "not_found"))
            return true;
        if (hetzner_says(reply, "locked") || hetzner_says(reply, "resource_in_use"))
            continue;
        g_autoptr(json_t) result = hetzner_result(reply, err);
        if (!result)
            return false;
        under_way = !under_way || json_has_text(json_object_get(result, "server"), "status", "deleting");
    } while (wait_a_little(hetzner, &patience, "it is still there", err));
    return false;
}

bool hetzner_destroy(Hetzner *hetzner, HetznerKind kind, gint64 id, GError **err) {
    if (destroy(hetzner, kind, id, err))
        return true;
    g_prefix_error(err, "deleting %s %" G_GINT64_FORMAT ": ", KINDS[kind].one, id);
    return false;
}

// Sets `*answer` to what the create would have answered, if the request's resource exists with the request's labels.
static bool look_up(Hetzner *hetzner, HetznerKind kind, const json_t *request, json_t **answer, GError **err) {
    const char *name = json_get_text(request, "name");
    g_autoptr(json_t) named = hetzner_search(hetzner, KINDS[kind].many, "name", name, err);
    json_t *found = json_array_get(named, 0);
    if (json_has_text(found, "name", name) &&
        json_equal(json_object_get(found, "labels"), json_object_get(request, "labels")))
        *answer = json_pack("{s:O}", KINDS[kind].one, found);
    return named != NULL;
}

// The API has no idempotency key, but it refuses a second resource of one name.
static json_t *post(Hetzner *hetzner, HetznerKind kind, const json_t *request, GError **err) {
    g_autofree char *url = g_strconcat(hetzner->endpoint, "/", KINDS[kind].many, NULL);
    bool doubted_before = hetzner->in_doubt;
    for (int attempt = 1;; attempt++) {
        g_autoptr(GError) problem = NULL;
        g_autoptr(HttpReply) reply =
            http_send_once(hetzner->http, &(HttpRequest){.method = "POST", .url = url, .body = request}, &problem);
        bool unknown = !reply || reply->status >= 500;
        hetzner->in_doubt |= unknown;
        bool again = http_retry(hetzner->http, attempt, reply, &problem);
        json_t *answer = NULL;
        if (((again && unknown) || (!problem && hetzner_says(reply, "uniqueness_error"))) &&
            !look_up(hetzner, kind, request, &answer, err))
            return NULL;
        if (answer) {
            hetzner->in_doubt = doubted_before;
            return answer;
        }
        if (again)
            continue;
        if (!problem)
            return hetzner_result(reply, err);
        g_propagate_error(err, g_steal_pointer(&problem));
        return NULL;
    }
}

static bool await_action(Hetzner *hetzner, json_t *first_seen, Patience *patience, GError **err) {
    g_autoptr(json_t) action = json_incref(first_seen);
    gint64 id = json_get_integer(action, "id");
    while (json_has_text(action, "status", "running")) {
        if (!wait_a_little(hetzner, patience, "it did not start in time", err))
            return false;
        g_autoptr(HttpReply) reply = hetzner_send(hetzner, "GET", NULL, err, "/actions/%" G_GINT64_FORMAT, id);
        g_autoptr(json_t) result = reply ? hetzner_result(reply, err) : NULL;
        if (!result)
            return false;
        json_decref(action);
        action = json_incref(json_object_get(result, "action"));
    }
    if (!json_has_text(action, "status", "error"))
        return true;
    const char *message = json_get_text(json_object_get(action, "error"), "message");
    g_set_error(err, CLOUD_ERROR, CLOUD_ERROR_CAPACITY, "Hetzner could not start it: %.200s",
                message ? message : "no reason given");
    return false;
}

// A 201 only means that work has begun. A server that was found by look-up has no actions to follow, only a status.
static json_t *await_server(Hetzner *hetzner, const json_t *answer, gint64 id, GError **err) {
    Patience patience = patience_of(CREATE_PATIENCE);
    const json_t *next_actions = json_object_get(answer, "next_actions");
    if (!await_action(hetzner, json_object_get(answer, "action"), &patience, err))
        return NULL;
    for (size_t i = 0; i < json_array_size(next_actions); i++)
        if (!await_action(hetzner, json_array_get(next_actions, i), &patience, err))
            return NULL;
    do {
        g_autoptr(HttpReply) reply = send_about(hetzner, "GET", HETZNER_SERVER, id, NULL, err);
        if (reply && hetzner_says(reply, "not_found")) {
            g_set_error(err, CLOUD_ERROR, CLOUD_ERROR_CAPACITY, "it vanished while it was starting");
            return NULL;
        }
        g_autoptr(json_t) result = reply ? hetzner_result(reply, err) : NULL;
        if (!result)
            return NULL;
        if (json_has_text(json_object_get(result, "server"), "status", "running"))
            return json_incref(json_object_get(result, "server"));
    } while (wait_a_little(hetzner, &patience, "it did not start in time", err));
    return NULL;
}

static json_t *create(Hetzner *hetzner, HetznerKind kind, const json_t *request, GError **err) {
    g_autoptr(json_t) answer = post(hetzner, kind, request, err);
    if (!answer)
        return NULL;
    hetzner->servers_accepted += kind == HETZNER_SERVER;
    json_t *created = json_object_get(answer, KINDS[kind].one);
    gint64 id = json_get_integer(created, "id");
    if (!id) {
        g_set_error(err, CLOUD_ERROR, CLOUD_ERROR_REFUSED, "Hetzner's reply gives it no id");
        return NULL;
    }
    if (kind != HETZNER_SERVER)
        return json_incref(created);
    g_autoptr(GError) problem = NULL;
    json_t *server = await_server(hetzner, answer, id, &problem);
    // One that failed to start is billed too, and holds the name that the next location needs.
    if (problem && (!g_error_matches(problem, CLOUD_ERROR, CLOUD_ERROR_CAPACITY) || destroy(hetzner, kind, id, err)))
        g_propagate_error(err, g_steal_pointer(&problem));
    return server;
}

json_t *hetzner_create(Hetzner *hetzner, HetznerKind kind, const json_t *request, GError **err) {
    json_t *created = create(hetzner, kind, request, err);
    if (!created)
        g_prefix_error(err, "creating %s %s: ", KINDS[kind].one, json_get_text(request, "name"));
    return created;
}
