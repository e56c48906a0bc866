#include "cloud/http.h"

#include "cloud/clock.h"
#include "cloud/wait.h"

#include <arpa/inet.h>
#include <curl/curl.h>
#include <math.h>

enum {
    MOST_ATTEMPTS = 6,
    MOST_REDIRECTS = 5,
    LONGEST_WAIT = 120,      // seconds, for a rate limit
    LARGEST_BODY = 32 << 20, // a page of 100 full comments, each escaped, is smaller
};

typedef struct curl_slist HeaderList;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HeaderList, curl_slist_free_all)

struct HttpClient {
    const HttpService *service;
    const Supervisor *supervisor;
    char *home_origin, *token;
    double clock_offset;
    gint64 deadline; // of g_get_monotonic_time
    CURLM *multi;    // holds the open connections
};

typedef struct {
    HttpReply *reply;
    bool headers_only, too_large;
} Transfer;

static char *origin_of(const char *url) {
    g_autoptr(GUri) uri = g_uri_parse(url, G_URI_FLAGS_ENCODED | G_URI_FLAGS_SCHEME_NORMALIZE, NULL);
    if (!uri || !g_uri_get_host(uri))
        return NULL;
    g_autofree char *host = g_ascii_strdown(g_uri_get_host(uri), -1);
    return g_uri_join(G_URI_FLAGS_ENCODED, g_uri_get_scheme(uri), NULL, host, g_uri_get_port(uri), "", NULL, NULL);
}

static bool is_loopback(const char *url) {
    g_autofree char *host = NULL;
    struct in_addr address;
    if (!g_uri_split_network(url, G_URI_FLAGS_ENCODED, NULL, &host, NULL, NULL))
        return false;
    if (inet_pton(AF_INET, host, &address) == 1)
        return ntohl(address.s_addr) >> 24 == IN_LOOPBACKNET;
    return g_str_equal(host, "::1") || g_ascii_strcasecmp(host, "localhost") == 0;
}

bool http_url_is_private(const char *url) {
    g_autofree char *origin = origin_of(url);
    return origin && (g_str_has_prefix(origin, "https:") || (g_str_has_prefix(origin, "http:") && is_loopback(url)));
}

HttpClient *http_client_new(const HttpService *service, const char *home, const char *token,
                            const Supervisor *supervisor) {
    curl_global_init(CURL_GLOBAL_DEFAULT);
    HttpClient *client = g_new(HttpClient, 1);
    *client = (HttpClient){service, supervisor, origin_of(home), g_strdup(token), 0, G_MAXINT64, curl_multi_init()};
    return client;
}

void http_client_free(HttpClient *client) {
    if (!client)
        return;
    curl_multi_cleanup(client->multi);
    g_free(client->home_origin);
    g_free(client->token);
    g_free(client);
}

void http_client_supervise(HttpClient *client, const Supervisor *supervisor) {
    client->supervisor = supervisor;
}

void http_client_hurry(HttpClient *client, double seconds) {
    client->deadline = seconds > 0 ? wait_deadline(seconds) : G_MAXINT64;
}

double http_client_time(const HttpClient *client) {
    return clock_now() + client->clock_offset;
}

void http_client_set_time(HttpClient *client, double now) {
    client->clock_offset = now - clock_now();
}

void http_reply_free(HttpReply *reply) {
    if (!reply)
        return;
    curl_easy_cleanup(reply->curl);
    g_string_free(reply->body, true);
    json_decref(reply->json);
    g_free(reply);
}

const char *http_reply_header(const HttpReply *reply, const char *name) {
    struct curl_header *header = NULL;
    return curl_easy_header(reply->curl, name, 0, CURLH_HEADER, -1, &header) == CURLHE_OK ? header->value : NULL;
}

static size_t on_body(char *bytes, size_t one, size_t size, void *data) {
    (void)one;
    Transfer *transfer = data;
    g_string_append_len(transfer->reply->body, bytes, (gssize)size);
    transfer->too_large = transfer->reply->body->len > (transfer->headers_only ? 4096 : LARGEST_BODY);
    return transfer->too_large ? 0 : size;
}

static bool is_home(const HttpClient *client, const char *url) {
    g_autofree char *origin = origin_of(url);
    return origin && g_strcmp0(origin, client->home_origin) == 0;
}

static HeaderList *headers_for(const HttpClient *client, const HttpRequest *request, const char *url) {
    HeaderList *list = curl_slist_append(NULL, "Expect:");
    for (const char *const *line = client->service->headers; line && *line; line++)
        list = curl_slist_append(list, *line);
    if (request->header)
        list = curl_slist_append(list, request->header);
    if (request->body)
        list = curl_slist_append(list, "Content-Type: application/json");
    if (client->token && is_home(client, url)) {
        g_autofree char *line = g_strconcat("Authorization: Bearer ", client->token, NULL);
        list = curl_slist_append(list, line);
    }
    return list;
}

static CURL *prepare(const HttpClient *client, const HttpRequest *request, const char *url, Transfer *transfer) {
    CURL *curl = curl_easy_init();
    double seconds = fmin(wait_timeout() + client->service->seconds,
                          (double)(client->deadline - g_get_monotonic_time()) / G_USEC_PER_SEC);
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_PATH_AS_IS, 1L);
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request->method);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "jmhwhy/" JMHWHY_VERSION);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, (long)fmax(1, seconds * 1000));
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, transfer);
    // When a reused connection dies unanswered, libcurl silently sends the request again, which would double a POST.
    curl_easy_setopt(curl, CURLOPT_FRESH_CONNECT, (long)g_str_equal(request->method, "POST"));
    if (is_loopback(url))
        curl_easy_setopt(curl, CURLOPT_NOPROXY, "*");
    if (request->body) {
        g_autofree char *text = json_format(request->body, false);
        curl_easy_setopt(curl, CURLOPT_COPYPOSTFIELDS, text);
    }
    return curl;
}

// Through the multi interface, since the easy one would not let us ask the supervisor often enough.
static bool perform(HttpClient *client, CURL *curl, CURLcode *result, GError **err) {
    bool may_continue = true;
    int running = 1, queued = 0;
    curl_multi_add_handle(client->multi, curl);
    while ((may_continue = supervisor_may_continue(client->supervisor, err)) &&
           curl_multi_perform(client->multi, &running) == CURLM_OK && running)
        curl_multi_poll(client->multi, NULL, 0, 100, NULL);
    const CURLMsg *message = curl_multi_info_read(client->multi, &queued);
    *result = message ? message->data.result : CURLE_RECV_ERROR;
    curl_multi_remove_handle(client->multi, curl);
    return may_continue;
}

static void fail_transfer(const HttpClient *client, const char *url, CURLcode result, bool too_large, GError **err) {
    g_autofree char *origin = origin_of(url);
    bool final = too_large || result == CURLE_PEER_FAILED_VERIFICATION || result == CURLE_URL_MALFORMAT;
    g_set_error(err, CLOUD_ERROR, final ? CLOUD_ERROR_REFUSED : CLOUD_ERROR_NETWORK, "no usable reply from %s (%s): %s",
                client->service->name, origin, too_large ? "it is too large" : curl_easy_strerror(result));
}

// A header's date has whole seconds, and was written a moment ago, so the service's time is never overestimated.
static double read_date(HttpClient *client, const HttpReply *reply, const char *url) {
    const char *text = http_reply_header(reply, "date");
    time_t date = text ? curl_getdate(text, NULL) : -1;
    if (date > 0 && is_home(client, url))
        http_client_set_time(client, (double)date);
    return http_client_time(client);
}

static HttpReply *exchange(HttpClient *client, const HttpRequest *request, const char *url, GError **err) {
    if (!http_url_is_private(url) && !(client->service->plain_http && g_str_has_prefix(url, "http://"))) {
        g_set_error(err, CLOUD_ERROR, CLOUD_ERROR_REFUSED, "%s pointed to a URL that is not HTTPS",
                    client->service->name);
        return NULL;
    }
    g_autoptr(HttpReply) reply = g_new0(HttpReply, 1);
    reply->body = g_string_new(NULL);
    Transfer transfer = {.reply = reply, .headers_only = request->headers_only};
    g_autoptr(HeaderList) headers = headers_for(client, request, url);
    CURL *curl = reply->curl = prepare(client, request, url, &transfer);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);

    CURLcode result = CURLE_OK;
    if (!perform(client, curl, &result, err))
        return NULL;
    if (result != CURLE_OK && !(request->headers_only && reply->body->len)) {
        fail_transfer(client, url, result, transfer.too_large, err);
        return NULL;
    }
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &reply->status);
    reply->time = read_date(client, reply, url);
    if (reply->status >= 400 && client->token) // error texts are quoted in logs, and a gateway may echo the request
        g_string_replace(reply->body, client->token, "***", 0);
    reply->json = json_loadb(reply->body->str, reply->body->len, JSON_ALLOW_NUL, NULL);
    return g_steal_pointer(&reply);
}

// libcurl's own following would turn a POST into a GET, whose 200 then looks like success.
static char *redirect_of(const HttpClient *client, const HttpRequest *request, const char *url,
                         const HttpReply *reply) {
    bool reads = g_str_equal(request->method, "GET");
    long status = reply->status;
    const char *location = http_reply_header(reply, "location");
    if (!location || !(status == 301 || status == 302 || status == 307 || status == 308 || (status == 303 && reads)))
        return NULL;
    g_autofree char *next = g_uri_resolve_relative(url, location, G_URI_FLAGS_ENCODED, NULL);
    return next && (reads || is_home(client, next)) ? g_steal_pointer(&next) : NULL;
}

HttpReply *http_send_once(HttpClient *client, const HttpRequest *request, GError **err) {
    g_autofree char *url = g_strdup(request->url);
    for (int hops = 0;; hops++) {
        g_autoptr(HttpReply) reply = exchange(client, request, url, err);
        char *next = reply && hops < MOST_REDIRECTS ? redirect_of(client, request, url, reply) : NULL;
        if (!next)
            return g_steal_pointer(&reply);
        g_free(url);
        url = next;
    }
}

HttpAdvice http_advise(const HttpReply *reply) {
    long status = reply->status;
    const char *retry_after = http_reply_header(reply, "retry-after");
    return (HttpAdvice){
        .again = status == 408 || status == 429 || (status >= 500 && status != 501),
        .rate_limited = status == 429,
        .wait = retry_after ? (double)g_ascii_strtoll(retry_after, NULL, 10) : 0,
    };
}

bool http_retry(HttpClient *client, int attempt, const HttpReply *reply, GError **err) {
    const char *name = client->service->name;
    HttpAdvice advice = reply ? client->service->advise(reply)
                              : (HttpAdvice){.again = g_error_matches(*err, CLOUD_ERROR, CLOUD_ERROR_NETWORK)};
    if (!advice.again)
        return false;
    double pause = fmax(0, advice.wait) + wait_backoff(attempt);
    if (attempt >= MOST_ATTEMPTS || advice.wait > LONGEST_WAIT || wait_deadline(pause) >= client->deadline) {
        if (advice.rate_limited && advice.wait > 0)
            g_set_error(err, CLOUD_ERROR, CLOUD_ERROR_RATE_LIMIT, "%s's rate limit holds for another %.0f s", name,
                        advice.wait);
        else if (advice.rate_limited)
            g_set_error(err, CLOUD_ERROR, CLOUD_ERROR_RATE_LIMIT, "%s's rate limit is used up", name);
        return false;
    }
    g_autofree char *reason =
        reply ? g_strdup_printf("%s answered HTTP %ld", name, reply->status) : g_strdup((*err)->message);
    supervisor_notice(client->supervisor, NOTICE_RETRY, "%s; trying again in %.0f s", reason, ceil(pause));
    g_clear_error(err);
    return wait_sleep(client->supervisor, pause, err);
}

HttpReply *http_send(HttpClient *client, const HttpRequest *request, GError **err) {
    for (int attempt = 1;; attempt++) {
        g_autoptr(GError) problem = NULL;
        g_autoptr(HttpReply) reply = http_send_once(client, request, &problem);
        if (http_retry(client, attempt, reply, &problem))
            continue;
        if (!problem)
            return g_steal_pointer(&reply);
        g_propagate_error(err, g_steal_pointer(&problem));
        return NULL;
    }
}
