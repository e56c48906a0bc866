// What the parts of the GitHub client share. Only cloud/github/ includes this.
#pragma once

#include "cloud/github/github.h"
#include "cloud/http.h"

struct GitHub {
    HttpClient *http;
    char *api, *repository, *repository_url;
    bool has_token;
    char *login;         // NULL until asked for
    GHashTable *writers; // whether each login that was asked about may write
};

// The URL of a path under the repository, such as "/pulls/%d".
char *github_url(const GitHub *github, const char *format, ...) G_GNUC_PRINTF(2, 3);

// The reply's JSON if it has exactly that status; else an error that quotes GitHub's reason.
json_t *github_expect(const GitHub *github, const HttpReply *reply, long status, GError **err);

json_t *github_get(GitHub *github, const char *url, GError **err);

// The items of all pages, as one array.
json_t *github_list(GitHub *github, const char *url, GError **err);
