// changes.json: the diff from base to head, with the commit that each hunk comes from.
#include "remote/git/contents.h"
#include "remote/git/objects.h"
#include "remote/secrets.h"

enum { HUNK_TEXT_MAX = 32 * 1024, TRACED_COMMITS_MAX = 500 };

// A hunk's changed lines, followed back through the commits until one touches them. Line n is at 2n and the gap after
// it at 2n + 1, so that a deletion has a place too.
typedef struct {
    json_t *hunk; // borrowed
    int first, last;
} Trace;

static GHashTable *traces_new(void) { // a path, to a GArray of Trace
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
}

static git_diff *diff_trees(Repo *repo, git_tree *old, git_tree *new, unsigned context, GError **err) {
    git_diff_options options;
    git_diff_options_init(&options, GIT_DIFF_OPTIONS_VERSION);
    options.context_lines = context;
    git_diff_find_options renames = {.version = GIT_DIFF_FIND_OPTIONS_VERSION, .flags = GIT_DIFF_FIND_RENAMES};
    git_diff *diff = NULL;
    if (repo_succeeded(git_diff_tree_to_tree(&diff, repo->git, old, new, &options), "comparing commits", err))
        git_diff_find_similar(diff, &renames); // without it a rename is still a deletion and an addition
    return diff;
}

// A stray file in the work tree may hold anything, and was never meant to be shared.
static json_t *quote(const Repo *repo, const char *path, const char *hunk) {
    bool source = path_is_source(path);
    bool stray = !source && g_hash_table_contains(repo->untracked, path) && !g_str_has_prefix(path, "src/") &&
                 !strstr(path, "/src/");
    g_autofree char *text = stray    ? g_strndup(hunk, strcspn(hunk, "\n") + 1)
                            : source ? secrets_hide_in_source(hunk)
                                     : secrets_hide(hunk);
    return json_text(text);
}

static json_t *describe_hunk(const Repo *repo, git_patch *patch, size_t index, GArray *traces) {
    const git_diff_hunk *hunk;
    size_t lines;
    git_patch_get_hunk(&hunk, &lines, patch, index);
    g_autoptr(GString) text = g_string_new_len(hunk->header, hunk->header_len);
    Trace trace = {.first = G_MAXINT};
    int passed = hunk->new_lines ? hunk->new_start - 1 : hunk->new_start;
    for (size_t i = 0; i < lines; i++) {
        const git_diff_line *line;
        git_patch_get_line_in_hunk(&line, patch, index, i);
        bool added = line->origin == GIT_DIFF_LINE_ADDITION, removed = line->origin == GIT_DIFF_LINE_DELETION;
        if (!added && !removed && line->origin != GIT_DIFF_LINE_CONTEXT)
            continue;
        passed += !removed;
        if (added || removed) {
            trace.last = 2 * passed + removed;
            trace.first = MIN(trace.first, trace.last);
        }
        if (text->len + line->content_len < HUNK_TEXT_MAX) {
            g_string_append_len(g_string_append_c(text, line->origin), line->content, line->content_len);
            if (text->str[text->len - 1] != '\n')
                g_string_append_c(text, '\n');
        }
    }
    trace.hunk = json_pack("{si si si si so sn}", "old_start", hunk->old_start, "old_lines", hunk->old_lines,
                           "new_start", hunk->new_start, "new_lines", hunk->new_lines, "text",
                           quote(repo, git_patch_get_delta(patch)->new_file.path, text->str), "commit");
    g_array_append_val(traces, trace);
    return trace.hunk;
}

static json_t *describe_file(const Repo *repo, git_diff *diff, size_t index, GHashTable *traces) {
    const git_diff_delta *delta = git_diff_get_delta(diff, index);
    GArray *open = g_array_new(false, false, sizeof(Trace));
    g_hash_table_insert(traces, g_strdup(delta->new_file.path), open);
    json_t *hunks = json_array();
    g_autoptr(git_patch) patch = NULL;
    if (git_patch_from_diff(&patch, diff, index) == 0 && patch)
        for (size_t i = 0; i < git_patch_num_hunks(patch); i++)
            json_array_append_new(hunks, describe_hunk(repo, patch, i, open));
    const char *status = delta->status == GIT_DELTA_ADDED     ? "added"
                         : delta->status == GIT_DELTA_DELETED ? "deleted"
                         : delta->status == GIT_DELTA_RENAMED ? "renamed"
                                                              : "modified";
    return json_pack("{so so ss so}", "path", json_text(delta->new_file.path), "old_path",
                     json_text(delta->status == GIT_DELTA_ADDED ? NULL : delta->old_file.path), "status", status,
                     "hunks", hunks);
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
static bool trace_commit(Repo *repo, const char *id, GHashTable *traces) {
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
                json_object_set_new(trace->hunk, "commit", json_string(id));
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

static json_t *describe_commits(Repo *repo, GStrv ids) {
    json_t *commits = json_array();
    for (; *ids; ids++) {
        g_autoptr(git_commit) commit = repo_commit(repo, *ids, NULL);
        json_array_append_new(commits,
                              json_pack("{ss so}", "id", *ids, "subject", json_text(git_commit_summary(commit))));
    }
    return commits;
}

static json_t *source_folders(const Contents *contents) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    json_t *folders = json_array();
    for (guint i = 0; i < contents->files->len; i++) {
        const Entry *file = contents->files->pdata[i];
        char *folder = path_is_source(file->path) ? g_path_get_dirname(file->path) : NULL;
        if (folder && g_hash_table_add(seen, folder))
            json_array_append_new(folders, json_text(folder));
    }
    return folders;
}

json_t *repo_changes(Repo *repo, const char *base, const char *head, GError **err) {
    const Contents *contents = repo_check_complete(repo, base, err) ? repo_contents(repo, head, err) : NULL;
    g_auto(GStrv) ids = contents ? repo_commits(repo, base, head, err) : NULL;
    g_autoptr(git_tree) old = ids ? repo_tree(repo, base, err) : NULL;
    g_autoptr(git_tree) new = old ? repo_tree(repo, head, err) : NULL;
    g_autoptr(git_diff) diff = new ? diff_trees(repo, old, new, 3, err) : NULL;
    if (!diff)
        return NULL;
    g_autoptr(GHashTable) traces = traces_new();
    json_t *files = json_array();
    for (size_t i = 0; i < git_diff_num_deltas(diff); i++)
        json_array_append_new(files, describe_file(repo, diff, i, traces));
    guint count = g_strv_length(ids);
    for (guint back = 1; back <= MIN(count, TRACED_COMMITS_MAX); back++)
        if (!trace_commit(repo, ids[count - back], traces))
            break;
    return json_pack("{si so so so}", "version", 1, "commits", describe_commits(repo, ids), "files", files,
                     "source_dirs", source_folders(contents));
}

char *repo_new_link(Repo *repo, const char *base, const char *head) {
    g_autoptr(git_tree) old = repo_tree(repo, base, NULL);
    g_autoptr(git_tree) new = repo_tree(repo, head, NULL);
    g_autoptr(git_diff) diff = NULL;
    git_diff_tree_to_tree(&diff, repo->git, old, new, NULL);
    for (size_t i = 0; diff && i < git_diff_num_deltas(diff); i++)
        if (git_diff_get_delta(diff, i)->new_file.mode == GIT_FILEMODE_LINK)
            return g_strdup(git_diff_get_delta(diff, i)->new_file.path);
    return NULL;
}
