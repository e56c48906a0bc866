// What the parts of the Hetzner client share. Only cloud/hetzner/ includes this.
#pragma once

#include "cloud/hetzner/hetzner.h"
#include "cloud/http.h"

struct Hetzner {
    HttpClient *http;
    const Supervisor *supervisor;
    char *endpoint, *token;
    bool in_doubt;
    unsigned servers_accepted;
};

// Whether the reply is an error with that code.
bool hetzner_says(const HttpReply *reply, const char *code);

// The reply's JSON if it is a success; else an error that quotes Hetzner's reason.
json_t *hetzner_result(const HttpReply *reply, GError **err);

// Sends a request that is safe to repeat, to a path such as "/servers/%d".
HttpReply *hetzner_send(Hetzner *hetzner, const char *method, const json_t *body, GError **err, const char *format, ...)
    G_GNUC_PRINTF(5, 6);

// The items of a collection such as "servers" whose `filter` parameter matches `value`, over all pages.
json_t *hetzner_search(Hetzner *hetzner, const char *collection, const char *filter, const char *value, GError **err);
