// What the web clients work out without a network. tests/e2e/test_clients.py has them talk to the fakes.
#include "cloud/github/github.h"
#include "cloud/hetzner/hetzner.h"
#include "cloud/http.h"
#include "cloud/s3/s3.h"
#include "cloud/wait.h"

#include <glib/gstdio.h>

enum { MAY_24_2013 = 1369353600 };

static void sign_with_token_and_odd_key(void) {
    S3Account account = {"http://127.0.0.1:9000", "fsn1", "example-id", "example-key", "tok/en+=", false};
    g_autofree char *url = s3_presign(&account, "bench-cache", "ldbc/a b+c~é.json", MAY_24_2013, 7200);
    g_assert_cmpstr(url, ==,
                    "http://127.0.0.1:9000/bench-cache/ldbc/a%20b%2Bc~%C3%A9.json?X-Amz-Algorithm=AWS4-HMAC-SHA256"
                    "&X-Amz-Credential=example-id%2F20130524%2Ffsn1%2Fs3%2Faws4_request&X-Amz-Date=20130524T000000Z"
                    "&X-Amz-Expires=7200&X-Amz-Security-Token=tok%2Fen%2B%3D&X-Amz-SignedHeaders=host"
                    "&X-Amz-Signature=a8081df2c63e88791133df4332162237949916ccd42e19df438b939f7ec6a610");
}

static void sign_without_default_port(void) {
    S3Account plain = {"https://s3.example.invalid", "fsn1", "id", "key", NULL, false}, with_port = plain;
    with_port.endpoint = "https://s3.example.invalid:443";
    g_autofree char *one = s3_presign(&plain, "b", "k", MAY_24_2013, 60);
    g_autofree char *other = s3_presign(&with_port, "b", "k", MAY_24_2013, 60);
    g_assert_cmpstr(strchr(one, '?'), ==, strchr(other, '?'));
}

// `settings` is NAME=value words. The names that the clients read are unset first.
static void use_environment(const char *settings) {
    g_auto(GStrv) names = g_listenv(), words = g_strsplit(settings, " ", -1);
    for (char **name = names; *name; name++)
        if (g_regex_match_simple("^(AWS|HETZNER|HCLOUD|JMHWHY)_", *name, 0, 0))
            g_unsetenv(*name);
    for (char **word = words; *word; word++) {
        g_auto(GStrv) pair = g_strsplit(*word, "=", 2);
        g_setenv(pair[0], pair[1], true);
    }
}

#define HETZNER_KEYS "HETZNER_S3_ACCESS_KEY=h HETZNER_S3_SECRET_KEY=s"
#define AWS_KEYS "AWS_ACCESS_KEY_ID=a AWS_SECRET_ACCESS_KEY=s"

// These URLs are only made, never asked for. `want` is a glob for the URL, or for the error.
static const struct UrlCase {
    const char *path, *settings, *source, *want;
} URL_CASES[] = {
    {"/s3/url/hetzner-region-from-host", HETZNER_KEYS " HETZNER_S3_ENDPOINT=hel1.your-objectstorage.com/", "s3://b/k",
     "https://hel1.your-objectstorage.com/b/k?*Credential=h%2F*%2Fhel1%2Fs3*"},
    {"/s3/url/hetzner-before-aws", HETZNER_KEYS " HETZNER_S3_ENDPOINT=http://127.0.0.1:9 " AWS_KEYS, "s3://b/k",
     "http://127.0.0.1:9/b/k?*Credential=h%2F*"},
    {"/s3/url/aws-bucket-in-host", AWS_KEYS " AWS_REGION=eu-west-1", "s3://b/k",
     "https://b.s3.eu-west-1.amazonaws.com/k?*"},
    {"/s3/url/aws-dotted-bucket", AWS_KEYS, "s3://b.c/k", "https://s3.us-east-1.amazonaws.com/b.c/k?*"},
    {"/s3/url/aws-session", AWS_KEYS " AWS_SESSION_TOKEN=t AWS_ENDPOINT_URL=http://localhost:9", "s3://b/k",
     "http://localhost:9/b/k?*&X-Amz-Security-Token=t&*"},
    {"/s3/url/plain-endpoint", HETZNER_KEYS " HETZNER_S3_ENDPOINT=http://s3.example.invalid", "s3://b/k",
     "s3://b/k: HETZNER_S3_ENDPOINT must be an https:// URL*"},
    {"/s3/url/no-credentials", "", "s3://b/k", "s3://b/k: no S3 credentials*"},
    {"/s3/url/no-key", AWS_KEYS, "s3://b/", "*does not have the form*"},
    {"/s3/url/https-unchanged", "", "https://example.invalid/a?sig=1", "https://example.invalid/a?sig=1"},
    {"/s3/url/error-hides-secrets", "", "http://u:p@example.invalid/a?sig=1", "http://example.invalid/a: data must*"},
};

static void check_url(const void *data) {
    const struct UrlCase *c = data;
    use_environment(c->settings);
    g_autoptr(GError) error = NULL;
    g_autofree char *url = s3_download_url(c->source, &error);
    if (!g_pattern_match_simple(c->want, url ? url : error->message))
        g_test_fail_printf("got %s", url ? url : error->message);
}

static const struct TokenCase {
    const char *path, *settings, *want;
} TOKEN_CASES[] = {
    {"/hetzner/token/active-context", "", "token-2"},
    {"/hetzner/token/named-context", "HCLOUD_CONTEXT=first", "token-1"},
    {"/hetzner/token/unknown-context", "HCLOUD_CONTEXT=third", NULL},
    {"/hetzner/token/variable-wins", "HCLOUD_TOKEN=given\n", "given"},
    {"/hetzner/token/second-header-line", "HCLOUD_TOKEN=a\r\nb", NULL},
};

static void check_token(const void *data) {
    const struct TokenCase *c = data;
    g_autofree char *path = NULL;
    g_close(g_file_open_tmp(NULL, &path, NULL), NULL);
    g_file_set_contents(path,
                        "active_context = \"second\"\n[preferences]\ndebug = true\n\n"
                        "[[contexts]]\n  name = \"first\"\n  token = \"token-1\"\n  [contexts.preferences]\n\n"
                        "[[contexts]]\ntoken = 'token-2'\nname = 'second'\n",
                        -1, NULL);
    use_environment(c->settings);
    g_setenv("HCLOUD_CONFIG", path, true);
    g_autofree char *token = hetzner_find_token(NULL);
    g_unlink(path);
    g_assert_cmpstr(token, ==, c->want);
}

static void plain_http_only_on_loopback(void) {
    g_assert_true(http_url_is_private("https://example.invalid/"));
    g_assert_true(http_url_is_private("http://127.9.9.9:80/"));
    g_assert_true(http_url_is_private("http://[::1]/"));
    g_assert_false(http_url_is_private("http://example.invalid/"));
    g_assert_false(http_url_is_private("http://127.0.0.1.example.invalid/"));
    g_assert_false(http_url_is_private("http://127.0.0.1@example.invalid/"));
    g_assert_false(http_url_is_private("file:///etc/hostname"));
}

static void backoff_doubles_with_jitter_to_a_cap(void) {
    use_environment("");
    static const double MOST[] = {1, 2, 4, 8, 16, 32, 60, 60};
    for (int i = 0; i < (int)G_N_ELEMENTS(MOST); i++) {
        double pause = wait_backoff(i + 1);
        g_assert_true(pause >= MOST[i] / 2 && pause <= MOST[i]);
        g_assert_cmpfloat(pause, !=, wait_backoff(i + 1));
    }
    g_assert_cmpfloat(wait_backoff(5000), <=, 60);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/s3/sign/token-and-odd-key", sign_with_token_and_odd_key);
    g_test_add_func("/s3/sign/default-port", sign_without_default_port);
    for (size_t i = 0; i < G_N_ELEMENTS(URL_CASES); i++)
        g_test_add_data_func(URL_CASES[i].path, &URL_CASES[i], check_url);
    for (size_t i = 0; i < G_N_ELEMENTS(TOKEN_CASES); i++)
        g_test_add_data_func(TOKEN_CASES[i].path, &TOKEN_CASES[i], check_token);
    g_test_add_func("/http/plain-only-on-loopback", plain_http_only_on_loopback);
    g_test_add_func("/http/backoff", backoff_doubles_with_jitter_to_a_cap);
    return g_test_run();
}
