// Data sets behind s3:// and https:// URLs. Failures are CLOUD_ERROR_DATA, a network error or the supervisor's.
#pragma once

#include "analysis/supervisor.h"
#include "cloud/error.h"

typedef struct {
    const char *endpoint; // scheme and host, with no slash at the end
    const char *region, *access_key, *secret_key;
    const char *session_token; // or NULL
    bool bucket_in_host;       // the endpoint's host names the bucket, so the path does not
} S3Account;

// A Signature V4 URL that lets anyone GET the object for `seconds` after `now`, which is in Unix seconds.
char *s3_presign(const S3Account *account, const char *bucket, const char *key, gint64 now, int seconds);

// The URL without its user, password and query, which may be secrets.
char *s3_source_name(const char *source);

// The URL from which a host can download `source`. An s3://bucket/key is signed for an hour with HETZNER_S3_ENDPOINT,
// _ACCESS_KEY and _SECRET_KEY, or else with the AWS_* variables; an https:// URL stays as it is. Plain HTTP is for
// loopback only. The result is a secret: ask for it just before each attempt, and keep it out of logs and arguments.
char *s3_download_url(const char *source, GError **err);

// Checks that `source` can be downloaded, by asking for its first byte. `size`, which may be NULL, gets the
// object's size, or -1 if the server does not say. Later URLs are signed by the clock of the S3 server that answered.
bool s3_probe(const char *source, const Supervisor *supervisor, gint64 *size, GError **err);
