#include "orchestrator/lease/sweep.h"

#include "orchestrator/lease/kept.h"

#define LABEL_RUN "jmhwhy-run"
#define LABEL_LEASE "jmhwhy-lease"
#define LABEL_EXPIRES "jmhwhy-expires"

bool label_is_valid(const char *text) {
    return text && g_regex_match_simple("^[A-Za-z0-9]([A-Za-z0-9._-]{0,61}[A-Za-z0-9])?\\z", text, G_REGEX_RAW, 0);
}

json_t *labels_new(const char *run, const char *lease, gint64 expires) {
    return json_pack("{s:s, s:s, s:o}", LABEL_RUN, run, LABEL_LEASE, lease, LABEL_EXPIRES,
                     json_textf("%" G_GINT64_FORMAT, expires));
}

static const char *label_of(const json_t *resource, const char *key) {
    return json_get_text(json_object_get(resource, "labels"), key);
}

gint64 sweep_expiry_of(const json_t *resource) {
    const char *text = label_of(resource, LABEL_EXPIRES);
    gint64 expires = 0;
    return text && g_ascii_string_to_signed(text, 10, 1, G_MAXINT64, &expires, NULL) ? expires : 0;
}

// The API has applied a selector already, but a deletion is too final to rest on that alone.
static bool is_chosen(const json_t *resource, const SweepFilter *filter, double now) {
    const char *run = label_of(resource, LABEL_RUN), *lease = label_of(resource, LABEL_LEASE);
    gint64 expires = sweep_expiry_of(resource);
    return label_is_valid(run) && label_is_valid(lease) && expires && (!filter->run || g_str_equal(run, filter->run)) &&
           (!filter->lease || g_str_equal(lease, filter->lease)) && (!filter->expired || (double)expires <= now);
}

json_t *sweep_list(Hetzner *hetzner, HetznerKind kind, const SweepFilter *filter, GError **err) {
    g_autofree char *selector = filter->lease ? g_strconcat(LABEL_LEASE "=", filter->lease, NULL)
                                : filter->run ? g_strconcat(LABEL_RUN "=", filter->run, NULL)
                                              : g_strdup(LABEL_RUN);
    json_t *resources = hetzner_list(hetzner, kind, selector, err);
    for (size_t i = json_array_size(resources); i-- > 0;)
        if (!is_chosen(json_array_get(resources, i), filter, hetzner_time(hetzner)))
            json_array_remove(resources, i);
    return resources;
}

static void note(json_t *found, HetznerKind kind, const json_t *resource, bool deleted) {
    if (found)
        json_array_append_new(found, json_pack("{s:s, s:I, s:o, s:s, s:I, s:b}", "kind", hetzner_kind_name(kind), "id",
                                               (json_int_t)json_get_integer(resource, "id"), "name",
                                               json_text(json_get_text(resource, "name")), "run",
                                               label_of(resource, LABEL_RUN), "expires",
                                               (json_int_t)sweep_expiry_of(resource), "deleted", deleted));
}

bool sweep_preview(Hetzner *hetzner, const SweepFilter *filter, json_t *found, GError **err) {
    for (HetznerKind kind = 0; kind < HETZNER_KINDS; kind++) {
        g_autoptr(json_t) resources = sweep_list(hetzner, kind, filter, err);
        if (!resources)
            return false;
        for (size_t i = 0; i < json_array_size(resources); i++)
            note(found, kind, json_array_get(resources, i), false);
    }
    return true;
}

typedef struct {
    Hetzner *hetzner;
    const SweepFilter *filter;
    json_t *found;
    json_t *stuck; // a set of the leases whose server would not go, and still holds its firewall
    int keys;      // how many were deleted
    GError *failure;
} Sweep;

static void remove_one(Sweep *state, HetznerKind kind, const json_t *resource) {
    const char *lease = label_of(resource, LABEL_LEASE);
    bool stuck = json_object_get(state->stuck, lease) != NULL;
    if (stuck && kind == HETZNER_SERVER)
        return;
    bool deleted =
        !(stuck && kind == HETZNER_FIREWALL) && hetzner_destroy(state->hetzner, kind, json_get_integer(resource, "id"),
                                                                state->failure ? NULL : &state->failure);
    if (kind == HETZNER_SERVER && !deleted)
        json_object_set_new(state->stuck, lease, json_true());
    else if (deleted && !stuck)
        kept_keys_remove(lease);
    state->keys += kind == HETZNER_SSH_KEY && deleted;
    note(state->found, kind, resource, deleted);
}

static bool remove_all(Sweep *state, HetznerKind kind) {
    g_autoptr(json_t) resources =
        sweep_list(state->hetzner, kind, state->filter, state->failure ? NULL : &state->failure);
    for (size_t i = 0; i < json_array_size(resources); i++)
        remove_one(state, kind, json_array_get(resources, i));
    return resources != NULL;
}

// A create that was never answered may still be on its way, but it names the key and must fail without it. So a look
// at the servers after the key has gone is final.
bool sweep(Hetzner *hetzner, const SweepFilter *filter, json_t *found, GError **err) {
    g_autoptr(json_t) stuck = json_object();
    Sweep state = {.hetzner = hetzner, .filter = filter, .found = found, .stuck = stuck};
    if (remove_all(&state, HETZNER_SERVER) && remove_all(&state, HETZNER_SSH_KEY) &&
        (!state.keys || remove_all(&state, HETZNER_SERVER)))
        remove_all(&state, HETZNER_FIREWALL);
    if (!state.failure)
        return true;
    g_propagate_error(err, state.failure);
    return false;
}
