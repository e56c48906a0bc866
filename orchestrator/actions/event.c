#include "orchestrator/actions/event.h"

#include "cloud/github/github.h"
#include "orchestrator/error.h"
#include "orchestrator/files.h"

#define TIER_LABEL ACTIONS_LABEL ":tier="
#define AFFECTED_LABEL ACTIONS_LABEL ":affected"
#define SKIP_LABEL ACTIONS_LABEL ":skip"

bool actions_running(void) {
    return g_strcmp0(g_getenv("GITHUB_ACTIONS"), "true") == 0;
}

// NULL for blank text, which is what an input that was not filled in holds.
static char *copy_given(const char *text) {
    g_autofree char *copy = g_strstrip(g_strdup(text ? text : ""));
    return *copy ? g_steal_pointer(&copy) : NULL;
}

// Labels are the same in any letter case, on GitHub as here.
static bool label_is(const char *label, const char *name) {
    return label && g_ascii_strcasecmp(label, name) == 0;
}

static char *label_tier(const char *label) {
    bool names_tier = label && g_ascii_strncasecmp(label, TIER_LABEL, strlen(TIER_LABEL)) == 0;
    return names_tier ? copy_given(label + strlen(TIER_LABEL)) : NULL;
}

bool actions_label_skips(const char *label) {
    return label_is(label, SKIP_LABEL);
}

static bool read_labels(ActionsEvent *event, const json_t *payload, const json_t *labels, GError **err) {
    const char *added =
        json_has_text(payload, "action", "labeled") ? json_get_text(json_object_get(payload, "label"), "name") : NULL;
    g_autoptr(GPtrArray) tiers = g_ptr_array_new_null_terminated(0, g_free, true);
    bool skipped = actions_label_skips(added);
    for (size_t i = 0; i < json_array_size(labels); i++) {
        const char *label = json_get_text(json_array_get(labels, i), "name");
        char *tier = label_tier(label);
        if (tier)
            g_ptr_array_add(tiers, tier);
        skipped |= actions_label_skips(label);
    }
    event->tier = label_tier(added);
    event->affected = label_is(added, AFFECTED_LABEL);
    if (skipped) {
        event->skip = g_strdup("The pull request has the label `" SKIP_LABEL "`.");
    } else if (added && !event->tier && !event->affected && !label_is(added, ACTIONS_LABEL)) {
        event->skip = g_strdup("The label that was added is none of `" ACTIONS_LABEL "`, `" AFFECTED_LABEL
                               "` and `" TIER_LABEL "NAME`.");
    } else if (!event->tier && !event->affected && tiers->len > 1) {
        g_autofree char *names = g_strjoinv(", ", (char **)tiers->pdata);
        g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE, "the labels name several tiers (%s); remove all but one", names);
        return false;
    } else if (!event->tier && !event->affected && tiers->len == 1) {
        event->tier = g_strdup(tiers->pdata[0]);
    }
    return true;
}

static bool read_pull_request(ActionsEvent *event, const json_t *payload, GError **err) {
    const json_t *pull = json_object_get(payload, "pull_request");
    const json_t *head = json_object_get(pull, "head"), *base = json_object_get(pull, "base");
    event->pr = (int)json_get_integer(pull, "number");
    event->head = copy_given(json_get_text(head, "sha"));
    event->base_ref = copy_given(json_get_text(base, "ref"));
    event->fork = github_pull_is_from_fork(pull);
    return read_labels(event, payload, json_object_get(pull, "labels"), err);
}

static bool read_dispatch(ActionsEvent *event, const json_t *inputs, GError **err) {
    g_autofree char *pr = copy_given(json_get_text(inputs, "pr"));
    gint64 number = json_get_integer(inputs, "pr");
    if (pr && !g_ascii_string_to_signed(pr + (*pr == '#'), 10, 1, G_MAXINT, &number, NULL)) {
        g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE, "the input `pr` takes a pull request's number, not `%s`", pr);
        return false;
    }
    event->pr = (int)number;
    event->tier = copy_given(json_get_text(inputs, "tier"));
    event->head = copy_given(json_get_text(inputs, "sha"));
    if (event->head && !g_regex_match_simple("^[0-9a-fA-F]{7,40}$", event->head, G_REGEX_RAW, 0)) {
        g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE, "the input `sha` takes a commit's id, not `%s`", event->head);
        return false;
    }
    return true;
}

static bool read_payload(ActionsEvent *event, const json_t *payload, GError **err) {
    const json_t *issue = json_object_get(payload, "issue");
    if (json_is_object(json_object_get(payload, "pull_request")))
        return read_pull_request(event, payload, err);
    if (json_is_object(json_object_get(issue, "pull_request"))) { // a comment on one
        event->pr = (int)json_get_integer(issue, "number");
        return read_labels(event, payload, json_object_get(issue, "labels"), err);
    }
    return g_strcmp0(g_getenv("GITHUB_EVENT_NAME"), "workflow_dispatch") != 0 ||
           read_dispatch(event, json_object_get(payload, "inputs"), err);
}

ActionsEvent *actions_event_read(GError **err) {
    g_autoptr(ActionsEvent) event = g_new0(ActionsEvent, 1);
    const char *path = g_getenv("GITHUB_EVENT_PATH");
    event->in_actions = actions_running();
    if (!event->in_actions || !path || !*path)
        return g_steal_pointer(&event);
    g_autoptr(json_t) payload = file_read_json(path, err);
    if (payload && read_payload(event, payload, err))
        return g_steal_pointer(&event);
    g_prefix_error(err, "reading the workflow's event: ");
    return NULL;
}

void actions_event_free(ActionsEvent *event) {
    if (!event)
        return;
    g_free(event->head);
    g_free(event->base_ref);
    g_free(event->tier);
    g_free(event->skip);
    g_free(event);
}
