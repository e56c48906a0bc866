#include "remote/git/contents.h"

#include "remote/git/objects.h"

#include <string.h>

enum { LFS_POINTER_MAX = 1024 };

// The walk of one repository's commit: the user's, or a submodule's.
typedef struct {
    Repo *repo;
    Contents *contents;
    git_repository *owner;
    const char *commit;
    const char *prefix; // the owner's place in the work tree, with a final slash, or ""
    bool uses_lfs;
} Walk;

static bool add_commit(Walk walk, GError **err);

static void entry_free(void *data) {
    Entry *entry = data;
    g_free(entry->path);
    g_free(entry->lfs_file);
    g_free(entry);
}

static Entry *add_entry(GPtrArray *list, const char *path, const git_oid *id) {
    Entry *entry = g_new(Entry, 1);
    *entry = (Entry){.path = g_strdup(path), .id = *id};
    g_ptr_array_add(list, entry);
    return entry;
}

char *repo_entry_text(Repo *repo, const Entry *entry) {
    g_autoptr(git_odb_object) blob = NULL;
    if (git_odb_read(&blob, repo->odb, &entry->id) < 0)
        return g_strdup("");
    return g_utf8_make_valid(git_odb_object_data(blob), git_odb_object_size(blob));
}

// The SHA-256 that the file points to; NULL if it is no LFS pointer.
static char *lfs_pointer_target(Repo *repo, const Entry *file) {
    size_t size;
    git_object_t type;
    if (git_odb_read_header(&size, &type, repo->odb, &file->id) < 0 || size > LFS_POINTER_MAX)
        return NULL;
    g_autofree char *text = repo_entry_text(repo, file);
    const char *line = g_str_has_prefix(text, "version https://git-lfs") ? strstr(text, "\noid sha256:") : NULL;
    const char *digits = line ? strchr(line, ':') + 1 : "";
    return strspn(digits, "0123456789abcdef") == 64 ? g_strndup(digits, 64) : NULL;
}

static bool add_lfs_file(const Walk *walk, const Entry *file, GError **err) {
    g_autofree char *target = lfs_pointer_target(walk->repo, file);
    if (!target)
        return true;
    g_autofree char *stored = g_strdup_printf("%slfs/objects/%.2s/%.2s/%s", git_repository_commondir(walk->owner),
                                              target, target + 2, target);
    git_oid id;
    if (git_odb_hashfile(&id, stored, GIT_OBJECT_BLOB) < 0) {
        g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_MISSING_COMMIT,
                    "%s is in Git LFS, and this clone lacks its content; run `git lfs fetch origin %s` in %s/%s",
                    file->path, walk->commit, walk->repo->root, walk->prefix);
        return false;
    }
    add_entry(walk->contents->lfs_files, file->path, &id)->lfs_file = g_steal_pointer(&stored);
    return true;
}

static git_repository *open_submodule(const Walk *walk, const char *path) {
    g_autofree char *checkout = g_build_filename(walk->repo->root, path, NULL);
    g_autofree char *stored =
        g_build_filename(git_repository_commondir(walk->owner), "modules", path + strlen(walk->prefix), NULL);
    git_repository *module = NULL;
    if (git_repository_open_ext(&module, checkout, GIT_REPOSITORY_OPEN_NO_SEARCH, NULL) < 0)
        git_repository_open_bare(&module, stored);
    return module;
}

static bool add_submodule(const Walk *walk, const char *path, const git_oid *id, GError **err) {
    g_autoptr(git_repository) module = open_submodule(walk, path);
    if (!module) {
        g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_MISSING_COMMIT,
                    "submodule %s is not in this clone; run `git submodule update --init --recursive` at commit %.10s",
                    path, walk->commit);
        return false;
    }
    g_autofree char *objects = g_build_filename(git_repository_commondir(module), "objects", NULL);
    g_autofree char *commit = oid_text(id);
    if (git_odb_add_disk_alternate(walk->repo->odb, objects) < 0 || !git_odb_exists(walk->repo->odb, id)) {
        g_autofree char *quoted = g_shell_quote(path);
        g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_MISSING_COMMIT,
                    "submodule %s lacks a commit; run `git -C %s fetch origin %s`", path, quoted, commit);
        return false;
    }
    add_entry(walk->contents->submodules, path, id);
    g_autofree char *prefix = g_strconcat(path, "/", NULL);
    return add_commit((Walk){walk->repo, walk->contents, module, commit, prefix, false}, err);
}

static bool mentions_lfs(Repo *repo, const git_tree *tree) {
    const git_tree_entry *attributes = git_tree_entry_byname(tree, ".gitattributes");
    g_autofree char *text = attributes ? repo_entry_text(repo, &(Entry){.id = *git_tree_entry_id(attributes)}) : NULL;
    return text && strstr(text, "filter=lfs");
}

static bool add_file(const Walk *walk, const char *path, const git_tree_entry *item, GError **err) {
    const git_oid *id = git_tree_entry_id(item);
    if (!git_odb_exists(walk->repo->odb, id)) {
        repo_set_incomplete(walk->repo, walk->commit, path, err);
        return false;
    }
    g_array_append_vals(walk->contents->objects, id, 1);
    Entry *file = add_entry(walk->contents->files, path, id);
    file->executable = git_tree_entry_filemode(item) == GIT_FILEMODE_BLOB_EXECUTABLE;
    return !walk->uses_lfs || add_lfs_file(walk, file, err);
}

static bool add_tree(Walk walk, const char *folder, const git_oid *id, GError **err) {
    g_autoptr(git_tree) tree = NULL;
    if (git_tree_lookup(&tree, walk.repo->git, id) < 0) {
        repo_set_incomplete(walk.repo, walk.commit, *folder ? folder : "the top folder", err);
        return false;
    }
    g_array_append_vals(walk.contents->objects, id, 1);
    walk.uses_lfs = walk.uses_lfs || mentions_lfs(walk.repo, tree);
    bool ok = true;
    for (size_t i = 0; ok && i < git_tree_entrycount(tree); i++) {
        const git_tree_entry *item = git_tree_entry_byindex(tree, i);
        git_object_t type = git_tree_entry_type(item);
        g_autofree char *path =
            g_strconcat(folder, git_tree_entry_name(item), type == GIT_OBJECT_TREE ? "/" : "", NULL);
        if (type == GIT_OBJECT_TREE)
            ok = add_tree(walk, path, git_tree_entry_id(item), err);
        else if (type == GIT_OBJECT_COMMIT)
            ok = add_submodule(&walk, path, git_tree_entry_id(item), err);
        else
            ok = add_file(&walk, path, item, err);
    }
    return ok;
}

static bool add_commit(Walk walk, GError **err) {
    g_autoptr(git_commit) commit = repo_commit(walk.repo, walk.commit, err);
    if (!commit)
        return false;
    g_array_append_vals(walk.contents->objects, git_commit_id(commit), 1);
    return add_tree(walk, walk.prefix, git_commit_tree_id(commit), err);
}

const Contents *repo_contents(Repo *repo, const char *commit, GError **err) {
    if (!g_hash_table_contains(repo->contents, commit)) {
        g_autoptr(Contents) contents = g_new(Contents, 1);
        contents->objects = g_array_new(false, false, sizeof(git_oid));
        contents->files = g_ptr_array_new_with_free_func(entry_free);
        contents->submodules = g_ptr_array_new_with_free_func(entry_free);
        contents->lfs_files = g_ptr_array_new_with_free_func(entry_free);
        if (!add_commit((Walk){repo, contents, repo->git, commit, "", false}, err))
            return NULL;
        g_hash_table_insert(repo->contents, g_strdup(commit), g_steal_pointer(&contents));
    }
    return g_hash_table_lookup(repo->contents, commit);
}

bool repo_check_complete(Repo *repo, const char *commit, GError **err) {
    return repo_contents(repo, commit, err) != NULL;
}

void contents_free(Contents *contents) {
    g_array_unref(contents->objects);
    g_ptr_array_unref(contents->files);
    g_ptr_array_unref(contents->submodules);
    g_ptr_array_unref(contents->lfs_files);
    g_free(contents);
}
