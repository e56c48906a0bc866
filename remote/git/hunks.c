#include "remote/git/hunks.h"

#include "remote/git/blame.h"
#include "remote/git/contents.h"
#include "remote/secrets.h"

enum { LARGEST_FILE = 8 << 20, CONTEXT_LINES = 3 };

static git_patch *compare(const char *path, GBytes *from, GBytes *to, unsigned context, uint32_t flags) {
    git_diff_options options;
    git_diff_options_init(&options, GIT_DIFF_OPTIONS_VERSION);
    options.context_lines = context;
    options.flags = GIT_DIFF_INDENT_HEURISTIC | flags;
    size_t from_size = 0, to_size = 0;
    const char *old = from ? g_bytes_get_data(from, &from_size) ?: "" : NULL;
    const char *new = to ? g_bytes_get_data(to, &to_size) ?: "" : NULL;
    git_patch *patch = NULL;
    git_patch_from_buffers(&patch, old, from_size, path, new, to_size, path, &options);
    return patch;
}

static Lines lines_of(int start, int count) {
    return (Lines){(unsigned)(count ? start : start + 1), (unsigned)count};
}

void source_file_cut(SourceFile *file) {
    // Else a source whose line endings were converted would be one hunk.
    uint32_t flags = path_is_source(file->path) ? GIT_DIFF_IGNORE_WHITESPACE_EOL : 0;
    g_autoptr(git_patch) patch = compare(file->path, file->text[ARM_BASE], file->text[ARM_HEAD], 0, flags);
    // The versions of several dependencies stand on adjacent lines.
    bool by_line = g_regex_match_simple(
        "(^|/)(pom\\.xml|gradle\\.properties|[^/]*\\.versions\\.toml)$|\\.(gradle|gradle\\.kts|sbt|lockfile)$",
        file->path, G_REGEX_RAW, 0);
    for (size_t i = 0; patch && i < git_patch_num_hunks(patch); i++) {
        const git_diff_hunk *cut;
        git_patch_get_hunk(&cut, NULL, patch, i);
        int parts = by_line && cut->old_lines == cut->new_lines ? cut->new_lines : 1;
        for (int n = 0; n < parts; n++) {
            Lines old = lines_of(cut->old_start + n, cut->old_lines / parts);
            Lines new = lines_of(cut->new_start + n, cut->new_lines / parts);
            hunks_add(file->hunks, &(Hunk){file->path, file->dependency, {old, new}, NULL});
        }
    }
}

// It may hold any bytes but NUL, since libgit2 takes such a file for binary.
static char *patch_text(const char *path, GBytes *from, GBytes *to, uint32_t flags) {
    g_autoptr(git_patch) patch = compare(path, from, to, CONTEXT_LINES, GIT_DIFF_SHOW_BINARY | flags);
    git_buf buffer = {0};
    char *text = patch && git_patch_to_buf(&buffer, patch) == 0 ? g_strndup(buffer.ptr, buffer.size) : NULL;
    git_buf_dispose(&buffer);
    return text;
}

bool patch_append(GString *patch, const char *path, GBytes *from, GBytes *to) {
    g_autofree char *text = patch_text(path, from, to, 0);
    g_autofree char *hidden = !text ? NULL : path_is_source(path) ? secrets_hide_in_source(text) : secrets_hide(text);
    if (!text || !g_str_equal(text, hidden))
        return false;
    g_autofree char *binary =
        g_utf8_validate(text, -1, NULL) ? NULL : patch_text(path, from, to, GIT_DIFF_FORCE_BINARY);
    g_string_append(patch, binary ? binary : text);
    return true;
}

// False if it is there, but is no plain file of a size that is worth cutting.
static bool read_side(Repo *repo, const git_diff_file *side, GBytes **text) {
    if (side->mode == 0)
        return true;
    g_autoptr(git_blob) blob = NULL;
    if ((side->mode != GIT_FILEMODE_BLOB && side->mode != GIT_FILEMODE_BLOB_EXECUTABLE) ||
        git_blob_lookup(&blob, repo->git, &side->id) < 0 || git_blob_rawsize(blob) > LARGEST_FILE)
        return false;
    *text = g_bytes_new(git_blob_rawcontent(blob), git_blob_rawsize(blob));
    return true;
}

static SourceFile *read_file(Repo *repo, const git_diff_delta *delta) {
    g_autoptr(GBytes) base = NULL, head = NULL;
    if (!read_side(repo, &delta->old_file, &base) || !read_side(repo, &delta->new_file, &head))
        return NULL;
    SourceFile *file = source_file_new(delta->new_file.path, NULL, g_steal_pointer(&base), g_steal_pointer(&head));
    file->old_path = delta->status == GIT_DELTA_RENAMED ? g_strdup(delta->old_file.path) : NULL;
    source_file_cut(file);
    return file;
}

static void set_commit(void *hunk, const char *commit) {
    ((Hunk *)hunk)->commit = g_strdup(commit);
}

GPtrArray *repo_source_files(Repo *repo, const char *base, const char *head, GError **err) {
    g_auto(GStrv) commits = repo_commits(repo, base, head, err);
    g_autoptr(git_tree) old = commits ? repo_tree(repo, base, err) : NULL;
    g_autoptr(git_tree) new = old ? repo_tree(repo, head, err) : NULL;
    g_autoptr(git_diff) diff = new ? diff_trees(repo, old, new, 0, err) : NULL;
    if (!diff)
        return NULL;
    GPtrArray *files = g_ptr_array_new_with_free_func((GDestroyNotify)source_file_free);
    g_autoptr(Blame) blame = blame_new();
    for (size_t i = 0; i < git_diff_num_deltas(diff); i++) {
        SourceFile *file = read_file(repo, git_diff_get_delta(diff, i));
        for (guint n = 0; file && n < file->hunks->len; n++) {
            Hunk *hunk = &g_array_index(file->hunks, Hunk, n);
            int first = 2 * (int)hunk->lines[ARM_HEAD].first, count = (int)hunk->lines[ARM_HEAD].count;
            blame_ask(blame, file->path, count ? first : first - 1, count ? first + 2 * (count - 1) : first - 1, hunk);
        }
        if (file)
            g_ptr_array_add(files, file);
    }
    blame_answer(blame, repo, commits, set_commit);
    return files;
}

GBytes *repo_find_file(Repo *repo, const char *commit, const char *name, const char **path) {
    const Contents *contents = repo_contents(repo, commit, NULL);
    g_autofree char *end = g_strconcat("/", name, NULL);
    *path = NULL;
    for (guint i = 0; contents && i < contents->files->len; i++) {
        const Entry *file = contents->files->pdata[i];
        if (!g_str_equal(file->path, name) && !g_str_has_suffix(file->path, end))
            continue;
        if (*path)
            return NULL;
        *path = file->path;
    }
    return *path ? repo_read_file(repo, commit, *path, NULL) : NULL;
}
