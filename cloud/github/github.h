// One repository on GitHub or GitHub Enterprise Server, through the REST API. One thread at a time.
// Calls retry what is retryable, and fail with a CLOUD_ERROR or the supervisor's error. All returned text is untrusted.
#pragma once

#include "analysis/json.h"
#include "analysis/supervisor.h"
#include "cloud/error.h"

typedef struct GitHub GitHub;

// Reads GITHUB_API_URL, and GITHUB_TOKEN or GH_TOKEN, else asks `gh auth token`. Sends nothing yet. With no token,
// public repositories can still be read. `repository` is "owner/name". Borrows the supervisor.
GitHub *github_new(const char *repository, const Supervisor *supervisor, GError **err);
void github_free(GitHub *github);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GitHub, github_free)

// Changes the supervisor, so that a run which was stopped can still post its report.
void github_supervise(GitHub *github, const Supervisor *supervisor);

bool github_has_token(const GitHub *github);
const char *github_repository(const GitHub *github);     // "owner/name"
const char *github_repository_url(const GitHub *github); // its web page

char *github_default_branch(GitHub *github, GError **err);

// The commit at which `head` left `base`. Each is a commit id or a branch.
char *github_merge_base(GitHub *github, const char *base, const char *head, GError **err);

// Whom the token belongs to: a user's login, or "" for a GitHub App such as Actions. Borrowed.
// Fails with CLOUD_ERROR_GITHUB_AUTH if the token is missing or refused.
const char *github_login(GitHub *github, GError **err);

// Whether that user has write access. An unknown user has none. Answers are cached.
bool github_may_write(GitHub *github, const char *login, bool *may_write, GError **err);

typedef struct {
    int number;
    char *head_ref, *head_sha;
    char *head_repository;     // "owner/name"; NULL once a fork is deleted
    char *base_ref, *base_sha; // the base branch's tip, which is not the merge base
    bool from_fork;
    GStrv labels;
} GitHubPull;

void github_pull_free(GitHubPull *pull);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GitHubPull, github_pull_free)

// Of the API's object, which is also the `pull_request` of an Actions event.
bool github_pull_is_from_fork(const json_t *object);

// These fail with CLOUD_ERROR_NOT_FOUND if there is none. The last two look among open pull requests, and take the
// newest of several. `owner` owns the repository that holds the branch; NULL is this repository's owner.
GitHubPull *github_pull(GitHub *github, int number, GError **err);
GitHubPull *github_pull_of_branch(GitHub *github, const char *owner, const char *branch, GError **err);
GitHubPull *github_pull_of_commit(GitHub *github, const char *commit, GError **err);

// The pull request's head now; NULL if GitHub does not say within the time of one request.
char *github_pull_head(GitHub *github, int number);

typedef struct {
    gint64 id;
    char *body, *url;
    char *author;   // "" for a deleted account
    bool by_bot;    // a GitHub App's account
    gint64 created; // Unix seconds
} GitHubComment;

// Every comment and every review with a body, as GitHubComment, in order of creation. The array frees them.
GPtrArray *github_comments(GitHub *github, int number, GError **err);

// Whether the token's own account wrote it. An App cannot learn its name, so any App's comment counts for one.
// False when that cannot be told.
bool github_comment_is_ours(GitHub *github, const GitHubComment *comment);

enum { GITHUB_COMMENT_BYTES = 65000 };

// Makes a comment's text from the one that it replaces, which is NULL for a new comment. The caller frees it.
typedef char *GitHubCompose(const char *present, const void *data);

// Edits our comment that begins with `marker` (an HTML comment), or else adds one, and returns its URL. The marker is
// put first if the body does not begin with it, and a body over GITHUB_COMMENT_BYTES is cut. A lost reply never
// doubles the comment, and the whole call takes at most 90 seconds.
char *github_comment_put(GitHub *github, int number, const char *marker, GitHubCompose *compose, const void *data,
                         GError **err);
