#include "orchestrator/run/trust.h"

#include "orchestrator/error.h"

char *trust_foreign_source(const Request *request, const char *ref) {
    const GitHubPull *pull = request->pull;
    if (pull && request->event->in_actions) // the runner fetches every commit by its id, so its clone knows nothing
        return NULL;
    const char *vouched[] = {pull ? pull->base_sha : NULL, pull && !pull->from_fork ? pull->head_sha : NULL, NULL};
    g_autofree char *commit = repo_resolve(request->repo, ref, NULL);
    return commit ? repo_foreign_source(request->repo, commit, vouched) : NULL;
}

void trust_check_commit(Request *request, const char *commit) {
    if (request->from_fork)
        return;
    request->fork_source = trust_foreign_source(request, commit);
    request->from_fork = request->fork_source != NULL;
}

bool trust_check_target(const Request *request, GError **err) {
    bool local = g_str_equal(request->target, "local"), in_actions = request->event->in_actions;
    bool asked_for = in_actions ? !local : request->options->on != NULL;
    if (!request->from_fork || request_is_idle(request) || request_rents(request) || asked_for)
        return true;
    g_autofree char *what =
        request->fork_source ? g_strdup_printf("some of these commits came from a fork, by `%s`", request->fork_source)
        : request->pr        ? g_strdup_printf("pull request %d comes from a fork", request->pr)
                             : g_strdup("these commits came from a fork");
    g_set_error(err, RUN_ERROR, RUN_ERROR_UNTRUSTED, "%s, and its code would run on %s", what,
                in_actions ? "the runner, which is never allowed"
                : local    ? "this machine"
                           : "your own host");
    return false;
}
