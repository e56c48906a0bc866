// The one HTTP client: bounded replies, deadlines, redirects followed by hand, and retries with jitter.
// A client belongs to one thread at a time. Errors never quote a URL's query, which may be a secret.
#pragma once

#include "analysis/json.h"
#include "analysis/supervisor.h"
#include "cloud/error.h"

typedef struct HttpClient HttpClient;

typedef struct {
    const char *method, *url;
    const json_t *body; // or NULL
    const char *header; // one more header line, or NULL
    bool headers_only;  // hang up after the body's first few kilobytes
} HttpRequest;

typedef struct {
    long status;
    void *curl;  // the finished transfer, which holds the headers
    double time; // when the service wrote it, by its own clock
    GString *body;
    json_t *json; // NULL unless the body is JSON
} HttpReply;

void http_reply_free(HttpReply *reply);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HttpReply, http_reply_free)

const char *http_reply_header(const HttpReply *reply, const char *name); // NULL if absent

// What a service makes of a reply: whether to try again, and how soon at the earliest.
typedef struct {
    bool again;
    bool rate_limited;
    double wait; // seconds
} HttpAdvice;

typedef struct {
    const char *name;           // for messages: "GitHub"
    const char *const *headers; // sent with every request; or NULL
    HttpAdvice (*advise)(const HttpReply *reply);
    bool plain_http; // may be reached without TLS, since it is sent no secret of ours
    double seconds;  // that it is meant to take over a reply, beyond the usual timeout
} HttpService;

// The token, which may be NULL, goes to the origin of `home` and nowhere else. Borrows `service` and `supervisor`.
HttpClient *http_client_new(const HttpService *service, const char *home, const char *token,
                            const Supervisor *supervisor);
void http_client_free(HttpClient *client);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HttpClient, http_client_free)

void http_client_supervise(HttpClient *client, const Supervisor *supervisor);

// Ends every request and retry within that many seconds from now. Zero lifts the limit.
void http_client_hurry(HttpClient *client, double seconds);

// The service's time in Unix seconds, by the Date of its last reply. Before any, it is this machine's.
double http_client_time(const HttpClient *client);
void http_client_set_time(HttpClient *client, double now);

// One attempt. Any status counts as a reply. CLOUD_ERROR_NETWORK means that the outcome is unknown.
HttpReply *http_send_once(HttpClient *client, const HttpRequest *request, GError **err);

// Decides on the outcome of attempt number `attempt`, from 1: a reply, or NULL and an error in `*err`. True if it has
// paused and cleared the error, so that the caller tries again. After false, the reply stands unless there is an error.
bool http_retry(HttpClient *client, int attempt, const HttpReply *reply, GError **err);

// The two together, for a request that is safe to repeat.
HttpReply *http_send(HttpClient *client, const HttpRequest *request, GError **err);

// Whether secrets may be sent there: HTTPS, or HTTP on loopback.
bool http_url_is_private(const char *url);

// The advice for a plain web server: try again after 408, 429 and most 5xx, obeying Retry-After.
HttpAdvice http_advise(const HttpReply *reply);
