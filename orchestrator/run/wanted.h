// What a request wants built, as far as the source tells. It needs no host, so `plan` and `doctor` share it.
#pragma once

#include "orchestrator/run/request.h"
#include "remote/git/detect.h"

typedef struct {
    Declared *declared; // head's
    GPtrArray *sources, *lent;
    bool is_partial; // some benchmarks are not wanted, so their modules may stay unbuilt
    BuildWish wish;  // of those
    Recipe *recipe;  // head's
    JavaNeed java;   // of both sides
} Wanted;

// Fails as repo_detect_build does, or with RUN_ERROR_NO_BENCHMARK if a detected build has nothing that is asked for.
Wanted *wanted_find(const Request *request, GError **err);
void wanted_free(Wanted *wanted);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Wanted, wanted_free)

// False if that benchmark of the source belongs to another build than the one that is run.
bool wanted_is_built(const Wanted *wanted, const char *benchmark);

// "`a`, `b` and 3 more". The caller frees it.
char *wanted_list_paths(char **paths);
