#include "cloud/s3/s3.h"

#include "cloud/clock.h"
#include "cloud/environment.h"
#include "cloud/http.h"
#include <math.h>
#include <stdatomic.h>

enum { URL_LIFETIME = 3600 };

// What the S3 server's clock is ahead of ours, once s3_probe has asked it. The environment names only one server.
static _Atomic double clock_offset;

static char *sign(const S3Account *account, const char *stamp, const char *scope, const char *request) {
    g_autofree char *secret = g_strconcat("AWS4", account->secret_key, NULL);
    g_autoptr(GHmac) hmac = g_hmac_new(G_CHECKSUM_SHA256, (const guchar *)secret, strlen(secret));
    g_auto(GStrv) parts = g_strsplit(scope, "/", -1);
    for (char **part = parts; *part; part++) { // each part's digest is the key for the next
        guint8 key[32];
        g_hmac_update(hmac, (const guchar *)*part, -1);
        g_hmac_get_digest(hmac, key, &(gsize){sizeof key});
        g_hmac_unref(hmac);
        hmac = g_hmac_new(G_CHECKSUM_SHA256, key, sizeof key);
    }
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, request, -1);
    g_autofree char *text = g_strjoin("\n", "AWS4-HMAC-SHA256", stamp, scope, digest, NULL);
    g_hmac_update(hmac, (const guchar *)text, -1);
    return g_strdup(g_hmac_get_string(hmac));
}

// As a client writes it in the Host header: without the scheme's default port.
static char *host_of(const char *endpoint) {
    const char *start = strstr(endpoint, "://") + 3;
    char *host = g_strndup(start, strcspn(start, "/"));
    if (g_str_has_suffix(host, g_str_has_prefix(endpoint, "https:") ? ":443" : ":80"))
        *strrchr(host, ':') = '\0';
    return host;
}

char *s3_presign(const S3Account *account, const char *bucket, const char *key, gint64 now, int seconds) {
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(now);
    g_autofree char *stamp = g_date_time_format(time, "%Y%m%dT%H%M%SZ");
    g_autofree char *scope = g_strdup_printf("%.8s/%s/s3/aws4_request", stamp, account->region);
    g_autofree char *credential = g_strconcat(account->access_key, "/", scope, NULL);

    g_autoptr(GString) query = g_string_new("X-Amz-Algorithm=AWS4-HMAC-SHA256&X-Amz-Credential=");
    g_string_append_uri_escaped(query, credential, NULL, false);
    g_string_append_printf(query, "&X-Amz-Date=%s&X-Amz-Expires=%d", stamp, seconds);
    if (account->session_token)
        g_string_append_uri_escaped(g_string_append(query, "&X-Amz-Security-Token="), account->session_token, NULL,
                                    false);
    g_string_append(query, "&X-Amz-SignedHeaders=host");

    g_autofree char *object = account->bucket_in_host ? g_strdup(key) : g_strconcat(bucket, "/", key, NULL);
    g_autofree char *path = g_uri_escape_string(object, "/", false);
    g_autofree char *host = host_of(account->endpoint);
    const char *prefix = strchrnul(strstr(account->endpoint, "://") + 3, '/');
    g_autofree char *request =
        g_strdup_printf("GET\n%s/%s\n%s\nhost:%s\n\nhost\nUNSIGNED-PAYLOAD", prefix, path, query->str, host);
    g_autofree char *signature = sign(account, stamp, scope, request);
    return g_strdup_printf("%s/%s?%s&X-Amz-Signature=%s", account->endpoint, path, query->str, signature);
}

// The value of the first of two variables that is set.
static char *either(const char *name, const char *other_name) {
    char *text = environment_text(name);
    return text ? text : environment_text(other_name);
}

// Hetzner's hosts begin with their location, which is also their region.
static char *region_for(const char *endpoint, bool hetzner) {
    char *region = hetzner ? environment_text("HETZNER_S3_REGION") : either("AWS_REGION", "AWS_DEFAULT_REGION");
    g_autofree char *host = endpoint ? host_of(endpoint) : g_strdup("");
    if (!region && g_str_has_suffix(host, ".your-objectstorage.com"))
        return g_strndup(host, strcspn(host, "."));
    return region ? region : g_strdup("us-east-1");
}

static char *presign_from_environment(const char *bucket, const char *key, GError **err) {
    g_autofree char *hetzner_key = environment_text("HETZNER_S3_ACCESS_KEY");
    bool hetzner = hetzner_key != NULL;
    g_autofree char *access_key = either("HETZNER_S3_ACCESS_KEY", "AWS_ACCESS_KEY_ID");
    g_autofree char *secret_key = environment_text(hetzner ? "HETZNER_S3_SECRET_KEY" : "AWS_SECRET_ACCESS_KEY");
    g_autofree char *session_token = hetzner ? NULL : environment_text("AWS_SESSION_TOKEN");
    g_autofree char *s3_endpoint = environment_text("AWS_ENDPOINT_URL_S3");
    const char *variable = hetzner ? "HETZNER_S3_ENDPOINT" : s3_endpoint ? "AWS_ENDPOINT_URL_S3" : "AWS_ENDPOINT_URL";
    g_autofree char *given = environment_text(variable);
    if (!access_key || !secret_key || (hetzner && !given)) {
        g_set_error(err, CLOUD_ERROR, CLOUD_ERROR_DATA,
                    "no S3 credentials: set HETZNER_S3_ENDPOINT, HETZNER_S3_ACCESS_KEY and HETZNER_S3_SECRET_KEY, or "
                    "AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY");
        return NULL;
    }
    g_autofree char *endpoint = NULL;
    if (given && !(endpoint = environment_endpoint(variable, given, CLOUD_ERROR_DATA, err)))
        return NULL;
    g_autofree char *region = region_for(endpoint, hetzner);
    bool bucket_in_host = !endpoint && !strchr(bucket, '.'); // AWS's certificate covers one label only
    if (!endpoint)
        endpoint = g_strdup_printf("https://%s%ss3.%s.amazonaws.com", bucket_in_host ? bucket : "",
                                   bucket_in_host ? "." : "", region);
    S3Account account = {endpoint, region, access_key, secret_key, session_token, bucket_in_host};
    return s3_presign(&account, bucket, key, (gint64)(clock_now() + clock_offset), URL_LIFETIME);
}

// For messages: a URL's query and user part may be secrets.
char *s3_source_name(const char *source) {
    if (g_str_has_prefix(source, "s3://"))
        return g_strdup(source);
    g_autoptr(GUri) uri = g_uri_parse(source, G_URI_FLAGS_ENCODED, NULL);
    return uri ? g_uri_to_string_partial(uri, G_URI_HIDE_USERINFO | G_URI_HIDE_QUERY | G_URI_HIDE_FRAGMENT)
               : g_strdup("a malformed URL");
}

char *s3_download_url(const char *source, GError **err) {
    g_autofree char *name = s3_source_name(source);
    if (!g_str_has_prefix(source, "s3://")) {
        if (http_url_is_private(source))
            return g_strdup(source);
        g_set_error(err, CLOUD_ERROR, CLOUD_ERROR_DATA, "%s: data must come from an s3:// or https:// URL", name);
        return NULL;
    }
    if (!g_regex_match_simple("^s3://[A-Za-z0-9._-]+/.", source, G_REGEX_RAW, 0)) {
        g_set_error(err, CLOUD_ERROR, CLOUD_ERROR_DATA, "%s does not have the form s3://BUCKET/KEY", name);
        return NULL;
    }
    g_auto(GStrv) parts = g_strsplit(source + strlen("s3://"), "/", 2);
    char *url = presign_from_environment(parts[0], parts[1], err);
    if (!url)
        g_prefix_error(err, "%s: ", name);
    return url;
}

// Only the code is quoted: the rest of an S3 error repeats the signed request.
static void fail_probe(const HttpReply *reply, GError **err) {
    g_autoptr(GRegex) pattern = g_regex_new("<Code>(\\w{1,64})</Code>", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *code = g_regex_match(pattern, reply->body->str, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
    const char *region = reply->status < 403 ? http_reply_header(reply, "x-amz-bucket-region") : NULL;
    g_set_error(err, CLOUD_ERROR, reply->status >= 500 ? CLOUD_ERROR_NETWORK : CLOUD_ERROR_DATA, "HTTP %ld%s%s%s%.32s",
                reply->status, code ? " " : "", code ? code : "", region ? "; set AWS_REGION to " : "",
                region ? region : "");
}

static gint64 size_in(const HttpReply *reply) {
    const char *range = http_reply_header(reply, "content-range");
    const char *slash = range ? strrchr(range, '/') : NULL;
    const char *text = reply->status == 200 ? http_reply_header(reply, "content-length") : slash ? slash + 1 : NULL;
    gint64 size = -1;
    return text && g_ascii_string_to_signed(text, 10, 0, G_MAXINT64, &size, NULL) ? size : -1;
}

static HttpReply *ask_first_byte(const char *source, const Supervisor *supervisor, GError **err) {
    static const HttpService SERVICE = {.name = "the data server", .advise = http_advise};
    g_autofree char *url = s3_download_url(source, err);
    if (!url)
        return NULL;
    g_autoptr(HttpClient) client = http_client_new(&SERVICE, url, NULL, supervisor);
    // The method is signed, so HEAD would be refused.
    HttpRequest request = {.method = "GET", .url = url, .header = "Range: bytes=0-0", .headers_only = true};
    HttpReply *reply = http_send(client, &request, err);
    if (!reply) {
        g_autofree char *name = s3_source_name(source);
        g_prefix_error(err, "%s: ", name);
    }
    return reply;
}

// Returns whether the last signature had a time that was wrong by enough to be refused for it.
static bool learn_time(const HttpReply *reply) {
    double offset = reply->time - clock_now();
    return fabs(offset - atomic_exchange(&clock_offset, offset)) > 60;
}

bool s3_probe(const char *source, const Supervisor *supervisor, gint64 *size, GError **err) {
    g_autoptr(HttpReply) reply = ask_first_byte(source, supervisor, err);
    if (reply && g_str_has_prefix(source, "s3://") && learn_time(reply) && reply->status >= 400) {
        http_reply_free(reply);
        reply = ask_first_byte(source, supervisor, err);
    }
    if (!reply)
        return false;
    if (reply->status == 200 || reply->status == 206 || reply->status == 416) { // 416: an empty object
        if (size)
            *size = size_in(reply);
        return true;
    }
    fail_probe(reply, err);
    g_autofree char *name = s3_source_name(source);
    g_prefix_error(err, "%s: ", name);
    return false;
}
