// Reading a pull request's comments, and keeping one of ours up to date.
#include "cloud/github/api.h"

#include "cloud/wait.h"

static void comment_free(void *data) {
    GitHubComment *comment = data;
    g_free(comment->body);
    g_free(comment->url);
    g_free(comment->author);
    g_free(comment);
}

static gint64 time_in(const json_t *object, const char *key) {
    const char *text = json_get_text(object, key);
    g_autoptr(GDateTime) time = text ? g_date_time_new_from_iso8601(text, NULL) : NULL;
    return time ? g_date_time_to_unix(time) : 0;
}

static char *text_or_empty(const json_t *object, const char *key) {
    const char *text = json_get_text(object, key);
    return g_strdup(text ? text : "");
}

static GitHubComment *comment_from_json(const json_t *object, bool is_review) {
    const json_t *user = json_object_get(object, "user");
    GitHubComment *comment = g_new0(GitHubComment, 1);
    comment->id = json_get_integer(object, "id");
    comment->body = text_or_empty(object, "body");
    comment->url = text_or_empty(object, "html_url");
    comment->author = text_or_empty(user, "login");
    comment->by_bot = json_has_text(user, "type", "Bot");
    comment->created = time_in(object, is_review ? "submitted_at" : "created_at");
    return comment;
}

static bool add_all(GitHub *github, int number, bool reviews, GPtrArray *comments, GError **err) {
    g_autofree char *url = github_url(github, reviews ? "/pulls/%d/reviews" : "/issues/%d/comments", number);
    g_autoptr(json_t) objects = github_list(github, url, err);
    for (size_t i = 0; i < json_array_size(objects); i++) {
        const json_t *object = json_array_get(objects, i);
        const char *body = json_get_text(object, "body");
        if (body && *body && !json_has_text(object, "state", "PENDING"))
            g_ptr_array_add(comments, comment_from_json(object, reviews));
    }
    return objects != NULL;
}

static int by_creation(const void *a, const void *b) {
    gint64 left = (*(GitHubComment *const *)a)->created, right = (*(GitHubComment *const *)b)->created;
    return (left > right) - (left < right);
}

GPtrArray *github_comments(GitHub *github, int number, GError **err) {
    g_autoptr(GPtrArray) comments = g_ptr_array_new_with_free_func(comment_free);
    if (!add_all(github, number, false, comments, err) || !add_all(github, number, true, comments, err)) {
        g_prefix_error(err, "reading the comments of pull request %d: ", number);
        return NULL;
    }
    g_ptr_array_sort(comments, by_creation);
    return g_steal_pointer(&comments);
}

bool github_comment_is_ours(GitHub *github, const GitHubComment *comment) {
    const char *login = github_login(github, NULL);
    return login && (*login ? g_ascii_strcasecmp(login, comment->author) == 0 : comment->by_bot);
}

typedef struct {
    const char *marker;
    GitHubCompose *compose;
    const void *data;
} Draft;

static json_t *request_body(const Draft *draft, const char *present) {
    static const char CUT[] = "\n\n*Cut short: the whole report is in the run folder.*\n";
    const char *marker = draft->marker;
    g_autofree char *body = draft->compose(present, draft->data);
    g_autofree char *marked = g_str_has_prefix(body, marker) ? g_strdup(body) : g_strconcat(marker, "\n", body, NULL);
    g_autofree char *valid = g_utf8_make_valid(marked, -1);
    g_autoptr(GString) text = g_string_new(valid);
    if (text->len > GITHUB_COMMENT_BYTES) {
        const char *end = g_utf8_find_prev_char(text->str, text->str + GITHUB_COMMENT_BYTES - strlen(CUT));
        g_string_append(g_string_truncate(text, end - text->str), CUT);
    }
    return json_pack("{s:s}", "body", text->str);
}

// Edits the newest comment of ours with that marker. Leaves `*reply` NULL if there is none that we may edit.
static bool edit_existing(GitHub *github, int number, const Draft *draft, HttpReply **reply, GError **err) {
    g_autoptr(GPtrArray) comments = g_ptr_array_new_with_free_func(comment_free);
    if (!add_all(github, number, false, comments, err))
        return false;
    for (guint i = comments->len; i-- > 0 && !*reply;) {
        const GitHubComment *comment = comments->pdata[i];
        if (!g_str_has_prefix(comment->body, draft->marker) || !github_comment_is_ours(github, comment))
            continue;
        g_autofree char *url = github_url(github, "/issues/comments/%" G_GINT64_FORMAT, comment->id);
        g_autoptr(json_t) body = request_body(draft, comment->body);
        if (!(*reply = http_send(github->http, &(HttpRequest){.method = "PATCH", .url = url, .body = body}, err)))
            return false;
        // Deleted since it was listed, or written by another App than ours.
        if ((*reply)->status == 404 || ((*reply)->status == 403 && comment->by_bot))
            g_clear_pointer(reply, http_reply_free);
    }
    return true;
}

// A POST may have worked although it seemed to fail, so every attempt begins with a look at the comments.
static json_t *put(GitHub *github, int number, const Draft *draft, GError **err) {
    g_autofree char *url = github_url(github, "/issues/%d/comments", number);
    for (int attempt = 1;; attempt++) {
        g_autoptr(HttpReply) reply = NULL;
        if (!edit_existing(github, number, draft, &reply, err))
            return NULL;
        if (reply)
            return github_expect(github, reply, 200, err);
        g_autoptr(GError) problem = NULL;
        g_autoptr(json_t) body = request_body(draft, NULL);
        reply = http_send_once(github->http, &(HttpRequest){.method = "POST", .url = url, .body = body}, &problem);
        if (http_retry(github->http, attempt, reply, &problem))
            continue;
        if (!problem)
            return github_expect(github, reply, 201, err);
        g_propagate_error(err, g_steal_pointer(&problem));
        return NULL;
    }
}

char *github_comment_put(GitHub *github, int number, const char *marker, GitHubCompose *compose, const void *data,
                         GError **err) {
    Draft draft = {marker, compose, data};
    http_client_hurry(github->http, 3 * wait_timeout());
    g_autoptr(json_t) comment = github_login(github, err) ? put(github, number, &draft, err) : NULL;
    http_client_hurry(github->http, 0);
    if (comment)
        return text_or_empty(comment, "html_url");
    g_prefix_error(err, "posting to pull request %d: ", number);
    return NULL;
}
