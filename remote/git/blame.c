#include "remote/git/blame.h"

enum { TRACED_COMMITS_MAX = 500 };

// Some lines, followed back through the commits until one touches them.
typedef struct {
    void *mark;
    int first, last;
} Trace;

struct Blame {
    GHashTable *traces; // a path, to a GArray of Trace
};

Blame *blame_new(void) {
    Blame *blame = g_new(Blame, 1);
    blame->traces = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    return blame;
}

void blame_free(Blame *blame) {
    g_hash_table_unref(blame->traces);
    g_free(blame);
}

void blame_ask(Blame *blame, const char *path, int first, int last, void *mark) {
    GArray *open = g_hash_table_lookup(blame->traces, path);
    if (!open)
        g_hash_table_insert(blame->traces, g_strdup(path), open = g_array_new(false, false, sizeof(Trace)));
    g_array_append_val(open, ((Trace){mark, first, last}));
}

git_diff *diff_trees(Repo *repo, git_tree *old, git_tree *new, unsigned context, GError **err) {
    git_diff_options options;
    git_diff_options_init(&options, GIT_DIFF_OPTIONS_VERSION);
    options.context_lines = context;
    git_diff_find_options renames = {.version = GIT_DIFF_FIND_OPTIONS_VERSION, .flags = GIT_DIFF_FIND_RENAMES};
    git_diff *diff = NULL;
    if (repo_succeeded(git_diff_tree_to_tree(&diff, repo->git, old, new, &options), "comparing commits", err))
        git_diff_find_similar(diff, &renames); // without it a rename is still a deletion and an addition
    return diff;
}

// Whether the patch touches the traced lines. If not, moves them to where they were before it.
static bool touches(git_patch *patch, Trace *trace) {
    int shift = 0;
    for (size_t i = 0; i < git_patch_num_hunks(patch); i++) {
        const git_diff_hunk *hunk;
        git_patch_get_hunk(&hunk, NULL, patch, i);
        int first = 2 * hunk->new_start + (hunk->new_lines == 0);
        int last = hunk->new_lines ? first + 2 * (hunk->new_lines - 1) : first;
        if (first <= trace->last && last >= trace->first)
            return true;
        if (last < trace->first)
            shift += 2 * (hunk->old_lines - hunk->new_lines);
    }
    trace->first += shift;
    trace->last += shift;
    return false;
}

// Credits the commit with the hunks that it touched. False if this clone cannot tell what it changed.
static bool trace_commit(Repo *repo, const char *id, GHashTable *traces, void (*found)(void *, const char *)) {
    g_autoptr(git_commit) commit = repo_commit(repo, id, NULL);
    g_autofree char *parent = git_commit_parentcount(commit) ? oid_text(git_commit_parent_id(commit, 0)) : NULL;
    g_autoptr(git_tree) before = parent ? repo_tree(repo, parent, NULL) : NULL;
    g_autoptr(git_tree) after = before ? repo_tree(repo, id, NULL) : NULL;
    g_autoptr(git_diff) diff = after ? diff_trees(repo, before, after, 0, NULL) : NULL;
    for (size_t i = 0; diff && i < git_diff_num_deltas(diff); i++) {
        const git_diff_delta *delta = git_diff_get_delta(diff, i);
        GArray *open = g_hash_table_lookup(traces, delta->new_file.path);
        g_autoptr(git_patch) patch = NULL;
        if (!open || open->len == 0)
            continue;
        if (git_patch_from_diff(&patch, diff, i) < 0 || !patch)
            return false;
        for (guint at = open->len; at-- > 0;) {
            Trace *trace = &g_array_index(open, Trace, at);
            if (touches(patch, trace)) {
                found(trace->mark, id);
                g_array_remove_index_fast(open, at);
            }
        }
        if (delta->status == GIT_DELTA_RENAMED) {
            g_hash_table_insert(traces, g_strdup(delta->old_file.path), g_array_ref(open));
            g_hash_table_remove(traces, delta->new_file.path);
        }
    }
    return diff != NULL;
}

void blame_answer(Blame *blame, Repo *repo, char **commits, void (*found)(void *mark, const char *commit)) {
    guint count = g_strv_length(commits);
    for (guint back = 1; back <= MIN(count, TRACED_COMMITS_MAX); back++)
        if (!trace_commit(repo, commits[count - back], blame->traces, found))
            break;
}
