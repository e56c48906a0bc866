#include "cloud/github/api.h"

#include "cloud/environment.h"
#include "cloud/wait.h"

enum { MOST_PAGES = 200 };

// GitHub's limits come as 403 or 429, and say in one of three ways how long they last.
static HttpAdvice advise(const HttpReply *reply) {
    HttpAdvice advice = http_advise(reply);
    if (reply->status != 403 && reply->status != 429)
        return advice;
    const char *reset = http_reply_header(reply, "x-ratelimit-reset");
    const char *message = json_get_text(reply->json, "message");
    HttpAdvice limited = {.again = true, .rate_limited = true, .wait = advice.wait};
    if (http_reply_header(reply, "retry-after"))
        return limited;
    if (reset && g_strcmp0(http_reply_header(reply, "x-ratelimit-remaining"), "0") == 0)
        limited.wait = (double)g_ascii_strtoll(reset, NULL, 10) - reply->time;
    else if (message && strcasestr(message, "secondary rate limit"))
        limited.wait = 30 * wait_interval();
    else
        return advice;
    return limited;
}

static const char *const HEADERS[] = {"Accept: application/vnd.github+json", "X-GitHub-Api-Version: 2022-11-28", NULL};
static const HttpService SERVICE = {.name = "GitHub", .headers = HEADERS, .advise = advise};

// https://api.github.com serves https://github.com, and https://HOST/api/v3 serves https://HOST.
static char *site_of(const char *api) {
    GString *site = g_string_new(api);
    if (g_str_has_suffix(api, "/api/v3"))
        g_string_truncate(site, site->len - strlen("/api/v3"));
    else
        g_string_replace(site, "://api.", "://", 1);
    return g_string_free(site, false);
}

// Naming the host keeps one site's token from going to another.
static char *token_from_gh(const char *site) {
    const char *argv[] = {"gh", "auth", "token", "--hostname", strstr(site, "://") + 3, NULL};
    g_autofree char *output = NULL;
    int status = 0;
    bool ran = g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL,
                            &output, NULL, &status, NULL);
    return ran && status == 0 && *g_strstrip(output) ? g_steal_pointer(&output) : NULL;
}

static char *find_token(const char *site) {
    char *token = environment_text("GITHUB_TOKEN");
    if (!token)
        token = environment_text("GH_TOKEN");
    return token ? token : token_from_gh(site);
}

static bool is_repository(const char *text) {
    return g_regex_match_simple("^\\w[\\w.-]*/(?!\\.\\.?\\z)[\\w.-]+\\z", text, G_REGEX_RAW, 0);
}

GitHub *github_new(const char *repository, const Supervisor *supervisor, GError **err) {
    if (!is_repository(repository)) {
        g_set_error(err, CLOUD_ERROR, CLOUD_ERROR_NOT_FOUND,
                    "the GitHub repository `%s` does not have the form owner/name", repository);
        return NULL;
    }
    g_autofree char *api =
        environment_endpoint("GITHUB_API_URL", "https://api.github.com", CLOUD_ERROR_GITHUB_AUTH, err);
    if (!api)
        return NULL;
    g_autofree char *site = site_of(api);
    g_autofree char *token = find_token(site);
    if (token && !environment_token_is_sound(token)) {
        g_set_error(err, CLOUD_ERROR, CLOUD_ERROR_GITHUB_AUTH, "the GitHub token holds a blank or a stray character");
        return NULL;
    }
    GitHub *github = g_new0(GitHub, 1);
    github->http = http_client_new(&SERVICE, api, token, supervisor);
    github->api = g_steal_pointer(&api);
    github->repository = g_strdup(repository);
    github->repository_url = g_strconcat(site, "/", repository, NULL);
    github->has_token = token != NULL;
    github->writers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return github;
}

void github_free(GitHub *github) {
    if (!github)
        return;
    http_client_free(github->http);
    g_hash_table_unref(github->writers);
    g_free(github->api);
    g_free(github->repository);
    g_free(github->repository_url);
    g_free(github->login);
    g_free(github);
}

void github_supervise(GitHub *github, const Supervisor *supervisor) {
    http_client_supervise(github->http, supervisor);
}

bool github_has_token(const GitHub *github) {
    return github->has_token;
}

const char *github_repository(const GitHub *github) {
    return github->repository;
}

const char *github_repository_url(const GitHub *github) {
    return github->repository_url;
}

char *github_url(const GitHub *github, const char *format, ...) {
    va_list args;
    va_start(args, format);
    g_autofree char *path = g_strdup_vprintf(format, args);
    va_end(args);
    return g_strconcat(github->api, "/repos/", github->repository, path, NULL);
}

json_t *github_expect(const GitHub *github, const HttpReply *reply, long status, GError **err) {
    if (reply->status == status && reply->json)
        return json_incref(reply->json);
    CloudError code = reply->status == 401 || reply->status == 403 ? CLOUD_ERROR_GITHUB_AUTH
                      : reply->status == 404                       ? CLOUD_ERROR_NOT_FOUND
                      : reply->status >= 500                       ? CLOUD_ERROR_NETWORK
                                                                   : CLOUD_ERROR_REFUSED;
    const char *message = json_get_text(reply->json, "message");
    const char *detail = json_get_text(json_array_get(json_object_get(reply->json, "errors"), 0), "message");
    bool hidden = reply->status == 404 && !github->has_token;
    g_set_error(err, CLOUD_ERROR, code, "GitHub answered HTTP %ld: %.200s%s%.200s%s", reply->status,
                message ? message : "not the reply of its API", detail ? ": " : "", detail ? detail : "",
                hidden ? " (a private repository needs a token)" : "");
    return NULL;
}

json_t *github_get(GitHub *github, const char *url, GError **err) {
    g_autoptr(HttpReply) reply = http_send(github->http, &(HttpRequest){.method = "GET", .url = url}, err);
    return reply ? github_expect(github, reply, 200, err) : NULL;
}

static char *next_page(const HttpReply *reply) {
    const char *links = http_reply_header(reply, "link");
    g_autoptr(GRegex) pattern = g_regex_new("<([^>]*)>\\s*;\\s*rel=\"next\"", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return links && g_regex_match(pattern, links, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

json_t *github_list(GitHub *github, const char *url, GError **err) {
    g_autoptr(json_t) items = json_array();
    g_autofree char *next = g_strconcat(url, strchr(url, '?') ? "&" : "?", "per_page=100", NULL);
    for (int pages = 0; next; pages++) {
        g_autoptr(HttpReply) reply = http_send(github->http, &(HttpRequest){.method = "GET", .url = next}, err);
        g_autoptr(json_t) page = reply ? github_expect(github, reply, 200, err) : NULL;
        if (!page)
            return NULL;
        if (pages == MOST_PAGES || json_array_extend(items, page) != 0) {
            g_set_error(err, CLOUD_ERROR, CLOUD_ERROR_REFUSED, "GitHub's reply is not a list of at most %d pages",
                        MOST_PAGES);
            return NULL;
        }
        g_free(next);
        next = next_page(reply);
    }
    return g_steal_pointer(&items);
}
