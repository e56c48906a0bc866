// What counts as a secret, and what must stay readable.
#include "remote/secrets.h"

#include <string.h>

static const struct Case {
    const char *name, *text, *hidden; // NULL if it stays
} CASES[] = {
    {"url", "GET https://ci:hunter2@repo.example/a failed", "GET https://ci:***@repo.example/a failed"},
    {"url-with-odd-password", "https://ci:p@s/s@repo.example/a", "https://ci:***@repo.example/a"},
    {"url-with-token", "https://abc123@repo.example/a", "https://***@repo.example/a"},
    {"query", "https://d.example/a?v=1&sig=abc", "https://d.example/a?v=1&sig=***"},
    {"jdbc", "jdbc:sqlserver://db;user=a;pwd=b", "jdbc:sqlserver://db;user=a;pwd=***"},
    {"property", "mvn -Ddb.password=abc -q", "mvn -Ddb.password=*** -q"},
    {"camel-case", "gradle -PnexusPass=abc -PapiToken=def", "gradle -PnexusPass=*** -PapiToken=***"},
    {"quoted", "DB_PASSWORD='a b' make", "DB_PASSWORD='***' make"},
    {"option", "login --password abc --verbose", "login --password *** --verbose"},
    {"curl", "curl -u ci:abc -H 'Authorization: Bearer def' x", "curl -u ci:*** -H 'Authorization: Bearer ***' x"},
    {"json", "{\"token\": \"abc\", \"n\": 1}", "{\"token\": \"***\", \"n\": 1}"},
    {"yaml", "client_secret: abc\nname: x", "client_secret: ***\nname: x"},
    {"properties", "db.password = abc", "db.password = ***"},
    {"xml", "<password>a b</password>", "<password>***</password>"},
    {"key", "-----BEGIN RSA PRIVATE KEY-----\nMIIE\n-----END", "-----BEGIN RSA PRIVATE KEY-----***-----END"},
    {"variable", "a marker/of env, and marker%2Fof%20env", "a ***, and ***"},
    {"not-utf8", "\xff password=\xfe", "\xff password=***"},
    {"port", "http://repo.example:8080/a@b ssh://git@host/a", NULL},
    {"reference", "-Dpassword=$DB_PASSWORD -Dtoken=${env.T} https://ci:$PASSWORD@x", NULL},
    {"other-words", "-Dtokenizer=fast -Dbypass=cache -Dkey=17 -Dpassword.file=/a PWD=/b -Dauth=false", NULL},
    {"compiler", "error: unexpected token: class", NULL},
    {"names-in-variables", "import org.example.shop.Order;", NULL},
    {"scores", "TokenBench.nextToken:gc.count  avgt  5  12.5 ± 0.1  ns/op\nPasswordBench.hash  thrpt  5  3.0  ops/s",
     NULL},
    {"frames", "at org.example.SecretKey.signature(SecretKey.java:12)", NULL},
    {"hidden", "password=*** https://ci:***@x", NULL},
};

static void check_case(const void *data) {
    const struct Case *c = data;
    g_autofree char *hidden = secrets_hide(c->text);
    g_assert_cmpstr(hidden, ==, c->hidden ? c->hidden : c->text);
}

static void a_learned_value_is_hidden_anywhere(void) {
    secrets_learn_word("-Dstore.password=it's a \"secret\"");
    g_autofree char *hidden = secrets_hide_in_source("token = next(); // it's a \"secret\"");
    g_assert_cmpstr(hidden, ==, "token = next(); // ***");
    char heap[] = "\0it's a \"secret\"\0";
    secrets_overwrite(heap, sizeof heap);
    g_assert_cmpstr(heap + 1, ==, "***************");
}

static void a_learned_value_is_hidden_in_basic_authentication(void) {
    secrets_add("correct-horse-battery");
    for (const char *login = "abc:correct-horse-battery"; *login != ':'; login++) {
        g_autofree char *encoded = g_base64_encode((const guchar *)login, strlen(login)),
                        *hidden = secrets_hide(encoded);
        g_assert_cmpuint(strlen(hidden), <=, 16);
    }
}

int main(int argc, char **argv) {
    g_setenv("DEPLOY_KEY", "marker/of env", true);
    g_setenv("SONAR_PROJECT_KEY", "org.example.shop", true);
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree char *path = g_strconcat("/secrets/", CASES[i].name, NULL);
        g_test_add_data_func(path, &CASES[i], check_case);
    }
    g_test_add_func("/secrets/learned", a_learned_value_is_hidden_anywhere);
    g_test_add_func("/secrets/learned-in-base64", a_learned_value_is_hidden_in_basic_authentication);
    return g_test_run();
}
