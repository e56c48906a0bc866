// Where commits came from, by the traces that fetching leaves in refs, reflogs, FETCH_HEAD and the configuration.
// Nothing in a commit itself can vouch for it, since its author chooses every field.
#include "analysis/text/pattern.h"
#include "remote/git/remotes.h"
#include "remote/secrets.h"

#include <string.h>

// A commit that came from outside with its ancestors, and the trace that says so.
typedef struct {
    git_oid id;
    const char *source;
} Arrival;

typedef struct {
    Repo *repo;
    GArray *arrivals;
    GStringChunk *sources;
    GArray *trusted, *pushed; // of git_oid, each with its ancestors
    GHashTable *made_here;
} Traces;

static void traces_clear(Traces *traces) {
    g_array_unref(traces->arrivals);
    g_string_chunk_free(traces->sources);
    g_array_unref(traces->trusted);
    g_array_unref(traces->pushed);
    g_hash_table_unref(traces->made_here);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Traces, traces_clear)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_reflog, git_reflog_free)

static void add_arrival(Traces *traces, const git_oid *id, const char *source) {
    Arrival arrival = {*id, g_string_chunk_insert_const(traces->sources, source)};
    g_array_append_val(traces->arrivals, arrival);
}

static bool names_a_pull(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return pattern_matches(PATTERN("(^|[/ +])(pull|pr|merge-requests)/(\\d+|\\*)(/|$)"), valid);
}

// NULL if the ref has none, since libgit2 would make the file.
static git_reflog *reflog_of(Repo *repo, const char *ref) {
    git_reflog *log = NULL;
    if (git_reference_has_log(repo->git, ref) > 0)
        git_reflog_read(&log, repo->git, ref);
    return log;
}

static size_t count_of(git_reflog *log) {
    return log ? git_reflog_entrycount(log) : 0;
}

static char *message_at(git_reflog *log, size_t index) {
    const char *message = git_reflog_entry_message(git_reflog_entry_byindex(log, index));
    return g_utf8_make_valid(message ? message : "", -1);
}

static const git_oid *id_at(git_reflog *log, size_t index) {
    return git_reflog_entry_id_new(git_reflog_entry_byindex(log, index));
}

// Where an entry of a branch's reflog says that a commit came from; NULL if from an own remote, or from nowhere.
static char *source_in(Repo *repo, const char *message) {
    if (pattern_matches(PATTERN("^(checkout|branch|reset): .* FETCH_HEAD$"), message))
        return g_strdup("FETCH_HEAD");
    g_auto(GStrv) fetch = pattern_groups(PATTERN("^(?:fetch|pull)(?: -\\S+| \\d+)* ([^-(\\s]\\S*)(.*?): "), message);
    if (fetch && names_a_pull(fetch[2]))
        return g_strdup(g_strstrip(g_strdelimit(fetch[2], ":", '\0')));
    return fetch && !g_str_equal(fetch[1], ".") && !remote_is_own(repo, fetch[1]) ? g_strdup(fetch[1]) : NULL;
}

static void read_local_log(Traces *traces, const char *ref) {
    g_autoptr(git_reflog) log = reflog_of(traces->repo, ref);
    for (size_t i = 0; i < count_of(log); i++) {
        g_autofree char *message = message_at(log, i);
        g_autofree char *source = source_in(traces->repo, message);
        if (source)
            add_arrival(traces, id_at(log, i), source);
        if (pattern_matches(
                PATTERN("^(commit|cherry-pick|revert|am)\\b|^[^:]*\\((pick|reword|edit|squash|fixup|continue)"
                        "\\): |: Merge made by"),
                message))
            oid_set_add(traces->made_here, id_at(log, i));
    }
}

// `gh pr checkout` makes the branch follow the pull request's ref, the fork's URL, or a remote that names the fork.
static void read_branch(Traces *traces, const char *ref, const git_oid *tip) {
    const char *branch = ref + strlen("refs/heads/");
    g_autofree char *remote = repo_setting(traces->repo, "branch.%s.remote", branch);
    g_autofree char *followed = repo_setting(traces->repo, "branch.%s.merge", branch);
    g_autofree char *url = remote ? repo_setting(traces->repo, "remote.%s.url", remote) : NULL;
    g_autoptr(git_reflog) log = reflog_of(traces->repo, ref);
    if (followed && !g_str_has_prefix(followed, "refs/heads/") && names_a_pull(followed))
        add_arrival(traces, tip, followed);
    else if (remote && !g_str_equal(remote, ".") && !remote_is_own(traces->repo, remote))
        // A remote's own refs say the rest, unless they were pruned.
        add_arrival(traces, url && count_of(log) ? id_at(log, count_of(log) - 1) : tip, remote);
    read_local_log(traces, ref);
}

// Whether the configuration, or the command that last set the ref, fills it with something other than a branch.
static bool is_fed_by_pulls(Repo *repo, const char *name, const char *ref, git_reflog *log) {
    g_autoptr(git_remote) remote = NULL;
    for (size_t i = 0; (remote || !git_remote_lookup(&remote, repo->git, name)) && i < git_remote_refspec_count(remote);
         i++) {
        const git_refspec *spec = git_remote_get_refspec(remote, i);
        if (git_refspec_dst_matches(spec, ref) && names_a_pull(git_refspec_src(spec)))
            return true;
    }
    g_autofree char *message = count_of(log) ? message_at(log, 0) : g_strdup("");
    g_autofree char *target = pattern_group(PATTERN("pull/\\d+/\\w+:(\\S+?):? "), message);
    return target && g_str_has_suffix(ref, target);
}

static void read_remote_ref(Traces *traces, const char *ref, const git_oid *tip) {
    const char *name = ref + strlen("refs/remotes/");
    g_autofree char *remote = g_strndup(name, strcspn(name, "/"));
    g_autoptr(git_reflog) log = reflog_of(traces->repo, ref);
    bool own =
        remote_is_own(traces->repo, remote) && !names_a_pull(name) && !is_fed_by_pulls(traces->repo, remote, ref, log);
    for (size_t i = 0; i <= count_of(log); i++) {
        const git_oid *id = i < count_of(log) ? id_at(log, i) : tip;
        g_autofree char *message = i < count_of(log) ? message_at(log, i) : NULL;
        if (own)
            g_array_append_vals(traces->trusted, id, 1);
        else
            add_arrival(traces, id, name);
        if (g_strcmp0(message, "update by push") == 0)
            g_array_append_vals(traces->pushed, id, 1);
    }
}

static int read_ref(const char *ref, void *data) {
    Traces *traces = data;
    git_oid tip;
    if (git_reference_name_to_id(&tip, traces->repo->git, ref) < 0 || g_str_has_prefix(ref, "refs/tags/"))
        return 0;
    if (g_str_has_prefix(ref, "refs/heads/"))
        read_branch(traces, ref, &tip);
    else if (g_str_has_prefix(ref, "refs/remotes/"))
        read_remote_ref(traces, ref, &tip);
    else if (names_a_pull(ref))
        add_arrival(traces, &tip, ref);
    return 0;
}

// A commit that was asked for by its id may be a fork's too: GitHub serves those from the project's URL.
static int read_fetched(const char *ref, const char *url, const git_oid *id, G_GNUC_UNUSED unsigned merge, void *data) {
    Traces *traces = data;
    bool is_pull = ref && *ref && !g_str_has_prefix(ref, "refs/heads/") && !g_str_has_prefix(ref, "refs/tags/");
    if (is_pull || (url && !remote_is_own(traces->repo, url)))
        add_arrival(traces, id, is_pull ? ref : url);
    else
        g_array_append_vals(traces->trusted, id, 1);
    return 0;
}

static void trust(Traces *traces, const char *commit) {
    git_oid id;
    if (commit && git_oid_fromstr(&id, commit) == 0)
        g_array_append_val(traces->trusted, id);
}

// The project may be a remote of any name. What the user's default branch has taken from its namesake there is the
// project's; so is all of that branch, if no own remote has it.
static void trust_default_branch(Traces *traces) {
    Repo *repo = traces->repo;
    g_autofree char *branch = repo_default_branch(repo);
    g_autofree char *ref = branch ? g_strconcat("refs/heads/", branch, NULL) : NULL;
    g_autofree char *local = ref ? repo_resolve(repo, ref, NULL) : NULL;
    g_autofree char *chosen = local ? repo_resolve_branch(repo, branch, NULL) : NULL;
    g_autofree char *followed = local ? repo_setting(repo, "branch.%s.remote", branch) : NULL;
    trust(traces, chosen);
    g_autoptr(GPtrArray) remotes = remote_names(repo);
    for (guint i = 0; local && i < remotes->len; i++) {
        g_autofree char *name = g_strdup_printf("refs/remotes/%s/%s", (char *)remotes->pdata[i], branch);
        g_autofree char *theirs = repo_resolve(repo, name, NULL);
        g_autofree char *shared = theirs ? repo_merge_base(repo, local, theirs, NULL) : NULL;
        trust(traces, g_strcmp0(followed, remotes->pdata[i]) == 0 ? theirs : shared);
    }
}

static GHashTable *ancestors_of_all(Repo *repo, const GArray *tips, GHashTable *hidden) {
    GHashTable *found = oid_set_new();
    for (guint i = 0; i < tips->len; i++)
        g_array_unref(repo_add_ancestors(repo, &g_array_index(tips, git_oid, i), hidden, found));
    return found;
}

// What a rebase, an amendment and a cherry-pick keep of a commit.
static char *authorship_of(Repo *repo, const git_oid *id) {
    g_autoptr(git_commit) commit = NULL;
    if (git_commit_lookup(&commit, repo->git, id) < 0)
        return oid_text(id);
    const git_signature *author = git_commit_author(commit);
    const char *summary = git_commit_summary(commit);
    return g_strdup_printf("%s %" G_GINT64_FORMAT " %s", author->email, (gint64)author->when.time,
                           summary ? summary : "");
}

// The authorship of each commit from outside, to its source. One that was made here and pushed from here is the user's,
// whichever remote it is on now.
static GHashTable *foreign_commits(const Traces *traces, GHashTable *trusted) {
    GHashTable *sources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) pushed = ancestors_of_all(traces->repo, traces->pushed, trusted);
    g_autoptr(GHashTable) seen = oid_set_new();
    for (guint i = 0; i < traces->arrivals->len; i++) {
        const Arrival *arrival = &g_array_index(traces->arrivals, Arrival, i);
        g_autoptr(GArray) commits = repo_add_ancestors(traces->repo, &arrival->id, trusted, seen);
        for (guint n = 0; n < commits->len; n++) {
            const git_oid *id = &g_array_index(commits, git_oid, n);
            if (!g_hash_table_contains(pushed, id) || !g_hash_table_contains(traces->made_here, id))
                g_hash_table_insert(sources, authorship_of(traces->repo, id), (void *)arrival->source);
        }
    }
    return sources;
}

char *repo_foreign_source(Repo *repo, const char *commit, const char *const *vouched) {
    g_auto(Traces) traces = {repo,
                             g_array_new(false, false, sizeof(Arrival)),
                             g_string_chunk_new(256),
                             g_array_new(false, false, sizeof(git_oid)),
                             g_array_new(false, false, sizeof(git_oid)),
                             oid_set_new()};
    git_reference_foreach_name(repo->git, read_ref, &traces);
    read_local_log(&traces, "HEAD");
    git_repository_fetchhead_foreach(repo->git, read_fetched, &traces);
    git_oid tip;
    if (traces.arrivals->len == 0 || git_oid_fromstr(&tip, commit) < 0)
        return NULL;
    trust_default_branch(&traces);
    for (; vouched && *vouched; vouched++)
        trust(&traces, *vouched);

    g_autoptr(GHashTable) trusted = ancestors_of_all(repo, traces.trusted, NULL);
    g_autoptr(GHashTable) seen = oid_set_new();
    g_autoptr(GArray) in_doubt = repo_add_ancestors(repo, &tip, trusted, seen);
    g_autoptr(GHashTable) sources = in_doubt->len ? foreign_commits(&traces, trusted) : NULL;
    const char *source = NULL;
    for (guint i = 0; i < in_doubt->len && !source; i++) {
        g_autofree char *authorship = authorship_of(repo, &g_array_index(in_doubt, git_oid, i));
        source = g_hash_table_lookup(sources, authorship);
    }
    return source ? secrets_hide(source) : NULL;
}
