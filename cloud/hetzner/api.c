#include "cloud/hetzner/api.h"

#include "cloud/environment.h"

enum { MOST_PAGES = 200 };

bool hetzner_says(const HttpReply *reply, const char *code) {
    return json_has_text(json_object_get(reply->json, "error"), "code", code);
}

// The limit refills by one request a second, so the ordinary pauses suffice; RateLimit-Reset is an hour away.
static HttpAdvice advise(const HttpReply *reply) {
    HttpAdvice advice = http_advise(reply);
    advice.again |=
        hetzner_says(reply, "conflict") || hetzner_says(reply, "locked") || hetzner_says(reply, "maintenance");
    return advice;
}

static const HttpService SERVICE = {.name = "Hetzner", .advise = advise};

Hetzner *hetzner_new(const Supervisor *supervisor, GError **err) {
    g_autoptr(Hetzner) hetzner = g_new0(Hetzner, 1);
    hetzner->endpoint =
        environment_endpoint("HCLOUD_ENDPOINT", "https://api.hetzner.cloud/v1", CLOUD_ERROR_HETZNER_AUTH, err);
    if (!hetzner->endpoint || !(hetzner->token = hetzner_find_token(err)))
        return NULL;
    hetzner->http = http_client_new(&SERVICE, hetzner->endpoint, hetzner->token, supervisor);
    hetzner->supervisor = supervisor;
    return g_steal_pointer(&hetzner);
}

void hetzner_free(Hetzner *hetzner) {
    if (!hetzner)
        return;
    http_client_free(hetzner->http);
    g_free(hetzner->endpoint);
    g_free(hetzner->token);
    g_free(hetzner);
}

void hetzner_supervise(Hetzner *hetzner, const Supervisor *supervisor) {
    hetzner->supervisor = supervisor;
    http_client_supervise(hetzner->http, supervisor);
}

double hetzner_time(const Hetzner *hetzner) {
    return http_client_time(hetzner->http);
}

void hetzner_set_time(Hetzner *hetzner, double now) {
    http_client_set_time(hetzner->http, now);
}

GStrv hetzner_environment(const Hetzner *hetzner) {
    return g_environ_setenv(g_get_environ(), "HCLOUD_TOKEN", hetzner->token, true);
}

static CloudError classify(const HttpReply *reply, const char *message) {
    if (reply->status == 401 || hetzner_says(reply, "forbidden") || hetzner_says(reply, "token_readonly"))
        return CLOUD_ERROR_HETZNER_AUTH;
    if (hetzner_says(reply, "resource_limit_exceeded"))
        return CLOUD_ERROR_QUOTA;
    if (hetzner_says(reply, "resource_unavailable") || hetzner_says(reply, "placement_error") ||
        strstr(message, "unsupported location"))
        return CLOUD_ERROR_CAPACITY;
    if (hetzner_says(reply, "not_found"))
        return CLOUD_ERROR_NOT_FOUND;
    return reply->status >= 500 ? CLOUD_ERROR_NETWORK : CLOUD_ERROR_REFUSED;
}

// Which field was refused and why, or which quota was reached.
static void append_details(GString *text, const json_t *details) {
    const json_t *field = json_array_get(json_object_get(details, "fields"), 0);
    const char *name = json_get_text(field ? field : json_array_get(json_object_get(details, "limits"), 0), "name");
    const char *why = json_string_value(json_array_get(json_object_get(field, "messages"), 0));
    if (name)
        g_string_append_printf(text, "; %.64s%s%.200s", name, why ? ": " : "", why ? why : "");
}

json_t *hetzner_result(const HttpReply *reply, GError **err) {
    if (reply->status == 204)
        return json_object();
    if (reply->status / 100 == 2 && json_is_object(reply->json))
        return json_incref(reply->json);
    const json_t *error = json_object_get(reply->json, "error");
    const char *code = json_get_text(error, "code"), *message = json_get_text(error, "message");
    const char *correlation = http_reply_header(reply, "x-correlation-id");
    if (!message)
        message = "not the reply of its API";
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "Hetzner answered HTTP %ld%s%.64s: %.200s", reply->status, code ? " " : "", code ? code : "",
                    message);
    append_details(text, json_object_get(error, "details"));
    if (correlation)
        g_string_append_printf(text, " (request %.64s)", correlation);
    g_set_error_literal(err, CLOUD_ERROR, classify(reply, message), text->str);
    return NULL;
}

HttpReply *hetzner_send(Hetzner *hetzner, const char *method, const json_t *body, GError **err, const char *format,
                        ...) {
    va_list args;
    va_start(args, format);
    g_autofree char *path = g_strdup_vprintf(format, args);
    va_end(args);
    g_autofree char *url = g_strconcat(hetzner->endpoint, path, NULL);
    return http_send(hetzner->http, &(HttpRequest){.method = method, .url = url, .body = body}, err);
}

json_t *hetzner_search(Hetzner *hetzner, const char *collection, const char *filter, const char *value, GError **err) {
    g_autofree char *escaped = g_uri_escape_string(value, NULL, false);
    g_autoptr(json_t) items = json_array();
    for (int page = 1;; page++) {
        g_autoptr(HttpReply) reply =
            hetzner_send(hetzner, "GET", NULL, err, "/%s?%s=%s&per_page=50&page=%d", collection, filter, escaped, page);
        g_autoptr(json_t) result = reply ? hetzner_result(reply, err) : NULL;
        if (!result)
            return NULL;
        if (page > MOST_PAGES || json_array_extend(items, json_object_get(result, collection)) != 0) {
            g_set_error(err, CLOUD_ERROR, CLOUD_ERROR_REFUSED, "Hetzner's reply is not a list of %s", collection);
            return NULL;
        }
        if (!json_get_integer(json_object_get(json_object_get(result, "meta"), "pagination"), "next_page"))
            return g_steal_pointer(&items);
    }
}
