// changes.json: the diff from base to head, with the commit that each hunk comes from.
#include "analysis/model/source_diff.h"
#include "remote/git/blame.h"
#include "remote/git/contents.h"
#include "remote/secrets.h"

enum { HUNK_TEXT_MAX = 32 * 1024 };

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

static json_t *describe_hunk(const Repo *repo, git_patch *patch, size_t index, Blame *blame) {
    const git_diff_hunk *hunk;
    size_t lines;
    git_patch_get_hunk(&hunk, &lines, patch, index);
    g_autoptr(GString) text = g_string_new_len(hunk->header, hunk->header_len);
    int first = G_MAXINT, last = 0;
    int passed = hunk->new_lines ? hunk->new_start - 1 : hunk->new_start;
    for (size_t i = 0; i < lines; i++) {
        const git_diff_line *line;
        git_patch_get_line_in_hunk(&line, patch, index, i);
        bool added = line->origin == GIT_DIFF_LINE_ADDITION, removed = line->origin == GIT_DIFF_LINE_DELETION;
        if (!added && !removed && line->origin != GIT_DIFF_LINE_CONTEXT)
            continue;
        passed += !removed;
        if (added || removed) {
            last = 2 * passed + removed;
            first = MIN(first, last);
        }
        if (text->len + line->content_len < HUNK_TEXT_MAX) {
            g_string_append_len(g_string_append_c(text, line->origin), line->content, line->content_len);
            if (text->str[text->len - 1] != '\n')
                g_string_append_c(text, '\n');
        }
    }
    json_t *described = json_pack("{si si si si so sn}", "old_start", hunk->old_start, "old_lines", hunk->old_lines,
                                  "new_start", hunk->new_start, "new_lines", hunk->new_lines, "text",
                                  quote(repo, git_patch_get_delta(patch)->new_file.path, text->str), "commit");
    blame_ask(blame, git_patch_get_delta(patch)->new_file.path, first, last, described);
    return described;
}

static json_t *describe_file(const Repo *repo, git_diff *diff, size_t index, Blame *blame) {
    const git_diff_delta *delta = git_diff_get_delta(diff, index);
    json_t *hunks = json_array();
    g_autoptr(git_patch) patch = NULL;
    if (git_patch_from_diff(&patch, diff, index) == 0 && patch)
        for (size_t i = 0; i < git_patch_num_hunks(patch); i++)
            json_array_append_new(hunks, describe_hunk(repo, patch, i, blame));
    const char *status = delta->status == GIT_DELTA_ADDED     ? "added"
                         : delta->status == GIT_DELTA_DELETED ? "deleted"
                         : delta->status == GIT_DELTA_RENAMED ? "renamed"
                                                              : "modified";
    return json_pack("{so so ss so}", "path", json_text(delta->new_file.path), "old_path",
                     json_text(delta->status == GIT_DELTA_ADDED ? NULL : delta->old_file.path), "status", status,
                     "hunks", hunks);
}

static void set_commit(void *hunk, const char *commit) {
    json_object_set_new(hunk, "commit", json_string(commit));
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

static bool are_all_sources(const json_t *files) {
    for (size_t i = 0; i < json_array_size(files); i++)
        if (!path_is_source(json_get_text(json_array_get(files, i), "path")))
            return false;
    return json_array_size(files) > 0;
}

// "source_readers": the sources with a string that names a `src` folder or a source file.
static json_t *source_readers(const Repo *repo, const Contents *contents) {
    g_autoptr(GRegex) literal =
        g_regex_new("\"[\\w./-]*?\\bsrc[\"/]|\\.(java|kt|scala|groovy)\"", G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
    json_t *paths = json_array();
    for (guint i = 0; i < contents->files->len; i++) {
        const Entry *file = contents->files->pdata[i];
        g_autoptr(git_blob) blob = NULL;
        if (path_is_source(file->path) && git_blob_lookup(&blob, repo->git, &file->id) == 0 &&
            g_regex_match_full(literal, git_blob_rawcontent(blob), (gssize)git_blob_rawsize(blob), 0, 0, NULL, NULL))
            json_array_append_new(paths, json_text(file->path));
    }
    return paths;
}

json_t *repo_changes(Repo *repo, const char *base, const char *head, GError **err) {
    const Contents *contents = repo_check_complete(repo, base, err) ? repo_contents(repo, head, err) : NULL;
    g_auto(GStrv) ids = contents ? repo_commits(repo, base, head, err) : NULL;
    g_autoptr(git_tree) old = ids ? repo_tree(repo, base, err) : NULL;
    g_autoptr(git_tree) new = old ? repo_tree(repo, head, err) : NULL;
    g_autoptr(git_diff) diff = new ? diff_trees(repo, old, new, 3, err) : NULL;
    if (!diff)
        return NULL;
    g_autoptr(Blame) blame = blame_new();
    json_t *files = json_array();
    for (size_t i = 0; i < git_diff_num_deltas(diff); i++)
        json_array_append_new(files, describe_file(repo, diff, i, blame));
    blame_answer(blame, repo, ids, set_commit);
    // With any other file changed, the sides differ whoever reads the sources.
    json_t *readers = are_all_sources(files) ? source_readers(repo, contents) : NULL;
    return json_pack("{si so so so so*}", "version", 1, "commits", describe_commits(repo, ids), "files", files,
                     "source_dirs", source_folders(contents), "source_readers", readers);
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
