#include "cloud/go_service.h"

#include "analysis/text/pattern.h"

#include <string.h>

const char *const GO_EVENTS[] = {"cpu", "alloc", "live", "goroutine", "mutex", "block", NULL};
static const char *const PAGES[] = {"profile", "allocs", "heap", "goroutine", "mutex", "block"};

// Takes `seconds` and `debug` out of the query: the first is ours to set, and the second would ask for text.
static void take_query(GoService *service, const char *query) {
    g_auto(GStrv) parameters = g_strsplit(query ? query : "", "&", -1);
    g_autoptr(GString) kept = g_string_new(NULL);
    for (char **each = parameters; *each; each++)
        if (g_str_has_prefix(*each, "seconds="))
            service->seconds = (int)CLAMP(g_ascii_strtoll(*each + strlen("seconds="), NULL, 10), 0, G_MAXINT);
        else if (!g_str_has_prefix(*each, "debug="))
            g_string_append_printf(kept, "&%s", *each);
    service->query = g_strdup(kept->str);
}

GoService *go_service_new(const char *address, GError **err) {
    g_autofree char *typed = g_strstrip(g_utf8_make_valid(address, -1));
    g_autofree char *whole =
        g_strconcat(strstr(typed, "://") ? "" : "http://", *typed == ':' ? "localhost" : "", typed, NULL);
    g_autoptr(GUri) uri = g_uri_parse(whole, G_URI_FLAGS_ENCODED, NULL);
    if (!uri || !g_uri_get_host(uri) || !*g_uri_get_host(uri) ||
        !pattern_matches(PATTERN("^https?$"), g_uri_get_scheme(uri))) {
        g_set_error_literal(err, CLOUD_ERROR, CLOUD_ERROR_NOT_FOUND,
                            "that is no address; write it like http://localhost:6060/debug/pprof");
        return NULL;
    }
    GoService *service = g_new0(GoService, 1);
    g_autofree char *path = pattern_replace(PATTERN("/+$"), g_uri_get_path(uri), "");
    char *page = strrchr(path, '/');
    for (size_t i = 0; page && !service->event && i < G_N_ELEMENTS(PAGES); i++)
        if (g_str_equal(page + 1, PAGES[i])) {
            service->event = GO_EVENTS[i];
            *page = '\0';
        }
    service->url = g_uri_join(G_URI_FLAGS_ENCODED, g_uri_get_scheme(uri), g_uri_get_userinfo(uri), g_uri_get_host(uri),
                              g_uri_get_port(uri), *path || service->event ? path : "/debug/pprof", NULL, NULL);
    service->name = g_uri_get_port(uri) < 0 ? g_strdup(g_uri_get_host(uri))
                                            : g_strdup_printf("%s:%d", g_uri_get_host(uri), g_uri_get_port(uri));
    take_query(service, g_uri_get_query(uri));
    return service;
}

void go_service_free(GoService *service) {
    if (!service)
        return;
    g_free(service->url);
    g_free(service->query);
    g_free(service->name);
    g_free(service);
}

bool go_event_is_state(const char *event) {
    return g_str_equal(event, "live") || g_str_equal(event, "goroutine");
}

GBytes *go_service_fetch(const GoService *service, const char *event, int seconds, const Supervisor *supervisor,
                         GError **err) {
    size_t index = 0;
    while (GO_EVENTS[index + 1] && !g_str_equal(GO_EVENTS[index], event))
        index++;
    g_autofree char *first = go_event_is_state(event) ? g_strdup("debug=0") : g_strdup_printf("seconds=%d", seconds);
    g_autofree char *url = g_strdup_printf("%s/%s?%s%s", service->url, PAGES[index], first, service->query);
    const HttpService peer = {.name = "the service", .advise = http_advise, .plain_http = true, .seconds = seconds};
    g_autoptr(HttpClient) client = http_client_new(&peer, service->url, NULL, supervisor);
    g_autoptr(HttpReply) reply = http_send_once(client, &(HttpRequest){.method = "GET", .url = url}, err);
    if (!reply)
        return NULL;
    if (reply->status == 200)
        return g_bytes_new(reply->body->str, reply->body->len);
    g_autofree char *said =
        g_strstrip(g_utf8_make_valid(reply->body->str, (gssize)MIN(strcspn(reply->body->str, "\n<"), 200)));
    g_set_error(err, CLOUD_ERROR, strstr(said, "already in use") ? CLOUD_ERROR_BUSY : CLOUD_ERROR_REFUSED,
                "%s answered HTTP %ld for %s%s%s", service->name, reply->status, PAGES[index], *said ? ": " : "", said);
    return NULL;
}
