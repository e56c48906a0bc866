#include "orchestrator/run/request.h"

Request *request_new(RunOptions *options) {
    Request *request = g_new0(Request, 1);
    request->options = options;
    return request;
}

void request_free(Request *request) {
    if (!request)
        return;
    g_clear_pointer(&request->rows, g_ptr_array_unref);
    g_clear_pointer(&request->earlier, g_ptr_array_unref);
    g_free(request->commits[ARM_BASE]);
    g_free(request->commits[ARM_HEAD]);
    g_free(request->target);
    g_free(request->fork_source);
    g_clear_pointer(&request->filters, filters_free);
    g_clear_pointer(&request->config, config_free);
    g_clear_pointer(&request->pull, github_pull_free);
    g_clear_pointer(&request->github, github_free);
    g_clear_pointer(&request->repo, repo_free);
    actions_event_free(request->event);
    run_options_free(request->options);
    g_free(request);
}

double request_max_time(const Request *request) {
    return request->options->max_time > 0 ? request->options->max_time : request->config->limits.time;
}

double request_max_cost(const Request *request) {
    return request->options->max_cost > 0 ? request->options->max_cost : request->config->limits.cost;
}

double request_triage_time(const Request *request) {
    return request->options->triage_time > 0 ? request->options->triage_time : request->config->triage.time;
}

bool request_proves(const Request *request) {
    return request->config->proof.enabled && !request->options->no_prove;
}

guint request_count_flagged(const Request *request) {
    guint count = 0;
    for (guint i = 0; request->rows && i < request->rows->len; i++)
        count += !((const Row *)request->rows->pdata[i])->reason;
    return count;
}

bool request_is_idle(const Request *request) {
    return request->rows && request_count_flagged(request) == 0;
}

bool request_rents(const Request *request) {
    return g_str_equal(request->target, "hetzner");
}
