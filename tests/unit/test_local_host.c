// This machine as a host.
#include "remote/error.h"
#include "remote/workspace/state.h"

#include <string.h>

static char *output_of(Host *host, HostCommand command, GError **err) {
    g_autoptr(GBytes) output = host_output(host, &command, err);
    return output ? g_strdup(g_bytes_get_data(output, NULL)) : NULL;
}

static void test_words_reach_a_shell_unchanged(void) {
    g_autoptr(Host) host = host_local_new(NULL);
    g_autofree char *line = host_shell_line(WORDS("printf", "[%s]", "", "a b", "$(exit 1);'\"`", "~", "*", "x\ny"));
    g_autofree char *output = output_of(host, (HostCommand){.argv = WORDS("sh", "-c", line)}, NULL);
    g_assert_cmpstr(output, ==, "[][a b][$(exit 1);'\"`][~][*][x\ny]");
}

static void test_secrets_stay_here(void) {
    const char *const hidden[] = {
        "GITHUB_TOKEN",  "GH_TOKEN", "HCLOUD_TOKEN",      "HETZNER_S3_SECRET_KEY", "GITHUB_ENV",
        "SSH_AUTH_SOCK", "GIT_DIR",  "AWS_SESSION_TOKEN", "AWS_SECRET_ACCESS_KEY", "A_COPY"};
    for (size_t i = 0; i < G_N_ELEMENTS(hidden); i++)
        g_setenv(hidden[i], "marker-of-a-secret", true);
    g_setenv("MIRROR_PASSWORD", "for-the-build", true);
    g_autoptr(Host) host = host_local_new(NULL);
    g_autofree char *environment = output_of(host, (HostCommand){.argv = WORDS("env")}, NULL);
    g_assert_null(strstr(environment, "marker-of-a-secret"));
    g_assert_nonnull(strstr(environment, "MIRROR_PASSWORD=for-the-build"));
}

static void test_streams_do_not_block_one_another(void) {
    enum { SIZE = 4 << 20 };
    g_autoptr(Host) host = host_local_new(NULL);
    g_autoptr(GBytes) input = g_bytes_new_take(g_strnfill(SIZE, 'x'), SIZE);
    HostCommand command = {.argv = WORDS("sh", "-c", "yes | head -c 2000000 >&2; cat; exit 3"), .input = input};
    g_auto(HostResult) result = {0};
    g_assert_true(host_exec(host, &command, &result, NULL));
    g_assert_cmpint(result.status, ==, 3);
    g_assert_true(g_bytes_equal(result.output, input));
    g_assert_cmpuint(strlen(result.errors), <, 5000);
}

static void test_files_go_and_come_back(void) {
    g_autoptr(Host) host = host_local_new(NULL);
    g_autofree char *path = g_build_filename(g_get_user_data_dir(), "new folder", "-file", NULL);
    g_autoptr(GBytes) sent = g_bytes_new_static("a\0b", 3);
    g_assert_true(host_upload(host, path, sent, NULL));
    g_autoptr(GBytes) received = host_download(host, path, 3, NULL);
    g_assert_true(g_bytes_equal(sent, received));
}

static const struct FailureCase {
    const char *path, *script;
    RemoteError want;
} FAILURES[] = {
    {"/local/endless-output", "yes", REMOTE_ERROR_UNSAFE},
    {"/local/endless-command", "sleep 60", REMOTE_ERROR_HUNG},
    {"/local/endless-command-with-no-output", "exec sleep 60 >&- 2>&-", REMOTE_ERROR_HUNG},
    {"/local/missing-program", "no-such-program", REMOTE_ERROR_COMMAND},
};

static void check_failure(const void *data) {
    const struct FailureCase *c = data;
    g_autoptr(Host) host = host_local_new(NULL);
    g_autoptr(GError) err = NULL;
    double timeout = c->want == REMOTE_ERROR_HUNG ? 0.1 : 0;
    g_assert_null(output_of(host, (HostCommand){WORDS("sh", "-c", c->script), .limit = 99, .timeout = timeout}, &err));
    g_assert_error(err, REMOTE_ERROR, (int)c->want);
}

static bool refuse(G_GNUC_UNUSED void *data, GError **err) {
    g_set_error(err, G_FILE_ERROR, G_FILE_ERROR_INTR, "stopped");
    return false;
}

static void test_only_cleaning_up_runs_after_a_stop(void) {
    Supervisor stopped = {.may_continue = refuse};
    g_autoptr(Host) host = host_local_new(&stopped);
    g_autoptr(GError) err = NULL;
    g_assert_null(output_of(host, (HostCommand){.argv = WORDS("true")}, &err));
    g_assert_error(err, G_FILE_ERROR, G_FILE_ERROR_INTR);
    g_autofree char *output = output_of(host, (HostCommand){.argv = WORDS("echo", "done"), .last = true}, NULL);
    g_assert_cmpstr(output, ==, "done\n");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
    g_test_add_func("/local/words-reach-a-shell-unchanged", test_words_reach_a_shell_unchanged);
    g_test_add_func("/local/secrets-stay-here", test_secrets_stay_here);
    g_test_add_func("/local/streams-do-not-block-one-another", test_streams_do_not_block_one_another);
    g_test_add_func("/local/files-go-and-come-back", test_files_go_and_come_back);
    g_test_add_func("/local/only-cleaning-up-runs-after-a-stop", test_only_cleaning_up_runs_after_a_stop);
    for (size_t i = 0; i < G_N_ELEMENTS(FAILURES); i++)
        g_test_add_data_func(FAILURES[i].path, &FAILURES[i], check_failure);
    return g_test_run();
}
