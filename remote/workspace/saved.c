// Each tree's copy from before its first fork, by which both sides start from data of the same age.
#include "remote/workspace/job.h"

#include <string.h>

enum { COPY_SECONDS = 4 * 3600 };

static bool run_copy(Workspace *workspace, const char *function, const TreeState *state, JobEnd *end, GError **err) {
    g_autofree char *job = job_name(workspace, "copy");
    g_autofree char *what = g_strdup_printf("copying the tree of %s", state->tree.name);
    return job_start(workspace, job, COPY_SECONDS, WORDS(function, state->slot), NULL, err) &&
           job_await(workspace, job, COPY_SECONDS, end, err) && job_succeeded(end, REMOTE_ERROR_DATA, what, err);
}

bool workspace_save(Workspace *workspace, GError **err) {
    for (guint i = 0; i < workspace->synced->len; i++) {
        TreeState *state = workspace->synced->pdata[i];
        g_auto(JobEnd) end = {0};
        if (state->saved || state->unsaved)
            continue;
        if (!run_copy(workspace, "save_tree", state, &end, err))
            return false;
        state->unsaved = strstr(end.log, "saved=no") != NULL;
        state->saved = !state->unsaved;
        if (state->unsaved)
            supervisor_notice(workspace->host->supervisor, NOTICE_WARNING,
                              "The host has no room for a copy of %s with its data, so no later run can reuse it.",
                              state->tree.name);
    }
    return true;
}

bool workspace_restore(Workspace *workspace, const Tree *tree, GError **err) {
    const TreeState *state = (const TreeState *)tree;
    g_auto(JobEnd) end = {0};
    if (!state->unsaved)
        return run_copy(workspace, "restore_tree", state, &end, err);
    g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_DATA, "the host had no room for a copy of %s with its data",
                tree->name);
    return false;
}
