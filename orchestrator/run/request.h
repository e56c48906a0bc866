// What a run is asked to do. find.h fills it in; after that it is constant.
#pragma once

#include "analysis/stacks/filters.h"
#include "cloud/github/github.h"
#include "orchestrator/actions/event.h"
#include "orchestrator/config/config.h"
#include "orchestrator/run/options.h"
#include "remote/git/repo.h"

typedef struct {
    RunOptions *options;
    ActionsEvent *event;
    Repo *repo;
    GitHub *github;   // NULL if the repository is not known to be there
    GitHubPull *pull; // NULL if there is none, and in a resumed run
    int pr;           // 0 if there is none
    bool from_fork, posts;
    char *fork_source; // the trace in git that showed it to be a fork's, where GitHub did not
    Config *config;
    Filters *filters;
    char *commits[2]; // base's and head's
    char *target;
    GPtrArray *rows;    // Row: the flagged ones; NULL if --tier or --bench alone choose the benchmarks
    GPtrArray *earlier; // Earlier: what earlier runs on this pull request confirmed; may be NULL
} Request;

// Takes the options.
Request *request_new(RunOptions *options);
void request_free(Request *request);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Request, request_free)

// By the options, else the configuration.
double request_max_time(const Request *request);
double request_max_cost(const Request *request);
double request_triage_time(const Request *request); // 0 for the default budget
bool request_proves(const Request *request);

guint request_count_flagged(const Request *request); // the rows that are to be measured
bool request_is_idle(const Request *request);        // nothing is flagged, so no code runs anywhere
bool request_rents(const Request *request);          // its target is a server that must be rented
