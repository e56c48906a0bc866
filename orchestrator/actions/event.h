// The event that started a job of GitHub Actions.
#pragma once

#include "analysis/json.h"

#define ACTIONS_LABEL "jmhwhy"

// What is not known is NULL or 0. The strings come from the event, so they are untrusted.
typedef struct {
    bool in_actions; // if not, all the rest is empty
    int pr;
    char *head; // the commit that was labelled or named in the dispatch, never the synthetic merge
    char *base_ref;
    bool fork;     // known only for events that carry the pull request
    char *tier;    // from a `jmhwhy:tier=NAME` label, or the dispatch's input
    bool affected; // the label that was added asks for --affected
    char *skip;    // why nothing is to be measured, as a sentence; NULL to go ahead
} ActionsEvent;

bool actions_running(void);

// From GITHUB_ACTIONS, GITHUB_EVENT_NAME and GITHUB_EVENT_PATH. Fails with RUN_ERROR_FILE or RUN_ERROR_USAGE.
ActionsEvent *actions_event_read(GError **err);

void actions_event_free(ActionsEvent *event);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ActionsEvent, actions_event_free)

// Whether a PR's label switches jmhwhy off. A dispatch carries no labels, so its caller asks about the PR's own.
bool actions_label_skips(const char *label);
