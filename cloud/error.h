// How calls to web services fail.
#pragma once

#include <glib.h>

#define CLOUD_ERROR g_quark_from_static_string("jmhwhy-cloud")

typedef enum {
    CLOUD_ERROR_NETWORK,      // no usable reply, after the retries
    CLOUD_ERROR_RATE_LIMIT,   // asked to wait for longer than we can
    CLOUD_ERROR_NOT_FOUND,    // the service has no such thing
    CLOUD_ERROR_REFUSED,      // any other final error reply
    CLOUD_ERROR_GITHUB_AUTH,  // a missing, wrong or too weak GitHub token
    CLOUD_ERROR_HETZNER_AUTH, // a missing, wrong or read-only Hetzner token
    CLOUD_ERROR_CAPACITY,     // no location can supply the server type
    CLOUD_ERROR_QUOTA,        // the account's limit forbids the server
    CLOUD_ERROR_DATA,         // a data URL is missing, or its credentials are refused
    CLOUD_ERROR_BUSY,         // a Go service is already being profiled
} CloudError;
