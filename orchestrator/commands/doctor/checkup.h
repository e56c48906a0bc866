// The checks of `doctor`: all that could stop a run and can be known for free. None rents, builds or posts.
// A check records its finding and never fails, so one call shows every fault.
#pragma once

#include "orchestrator/config/config.h"
#include "remote/git/detect.h"
#include "remote/host/host.h"

typedef enum {
    CHECK_OK,
    CHECK_SKIPPED,
    CHECK_WARNING, // some runs will work
    CHECK_FAILED,  // none will
} CheckState;

typedef struct {
    const char *config_path;         // NULL: the repository's own
    const char *target;              // NULL: as configured
    const char *base_ref, *head_ref; // NULL: as for a run

    // What earlier checks found, for the later ones. Each stays NULL if its check failed.
    Repo *repo;
    Config *config;
    char *head;
    Recipe *recipe;

    json_t *checks; // [{name, state, detail, hint}]
    int failures;
} Checkup;

void checkup_clear(Checkup *checkup);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Checkup, checkup_clear)

// Records a finding and, unless JSON is wanted, prints it at once. `hint` may be NULL.
void checkup_add(Checkup *checkup, const char *name, CheckState state, const char *hint, const char *format, ...)
    G_GNUC_PRINTF(5, 6);

// The same for an error, with the hint that a run would give.
void checkup_add_error(Checkup *checkup, const char *name, CheckState state, const GError *error);

// In this order. The last two need the configuration.
void checkup_project(Checkup *checkup);
void checkup_github(Checkup *checkup);
void checkup_data(Checkup *checkup);
void checkup_target(Checkup *checkup);

// Part of the target's check. `host` is NULL for a server that is yet to be rented.
void checkup_scenarios(Checkup *checkup, Host *host);
