#include "orchestrator/lease/kept.h"

#include "orchestrator/error.h"
#include "orchestrator/files.h"

#define PRIVATE_KEY "id_ed25519"
#define KNOWN_HOSTS "known_hosts"
#define ANY_HOST "* " // the file serves one server, whatever its address and port

// With no name, the folder.
static char *path_of(const char *lease, const char *name) {
    return g_build_filename(g_get_user_state_dir(), "jmhwhy", "keys", lease, name, NULL);
}

static bool save(const char *lease, const char *name, const char *text, GError **err) {
    g_autofree char *path = path_of(lease, name);
    g_autoptr(GError) problem = NULL;
    if (g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, &problem))
        return true;
    g_set_error_literal(err, RUN_ERROR, RUN_ERROR_STORAGE, problem->message);
    return false;
}

bool kept_keys_save(const char *lease, const SshTarget *target, GError **err) {
    g_autofree char *folder = path_of(lease, NULL);
    g_autofree char *line = g_strconcat(ANY_HOST, target->host_key, "\n", NULL);
    g_mkdir_with_parents(folder, 0700); // a failure shows in the writing
    return save(lease, KNOWN_HOSTS, line, err) && save(lease, PRIVATE_KEY, target->private_key, err);
}

bool kept_keys_load(const char *lease, char **private_key, char **host_key) {
    g_autofree char *key_path = path_of(lease, PRIVATE_KEY), *hosts_path = path_of(lease, KNOWN_HOSTS);
    g_autofree char *line = NULL;
    if (!g_file_get_contents(hosts_path, &line, NULL, NULL) || !g_str_has_prefix(line, ANY_HOST) ||
        !g_file_get_contents(key_path, private_key, NULL, NULL))
        return false;
    *host_key = g_strchomp(g_strdup(line + strlen(ANY_HOST)));
    return true;
}

bool kept_keys_exist(const char *lease) {
    g_autofree char *path = path_of(lease, PRIVATE_KEY);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

void kept_keys_remove(const char *lease) {
    g_autofree char *folder = path_of(lease, NULL);
    folder_remove(folder, NULL); // the key to a server that is gone opens nothing
}

char *kept_login_command(const char *lease, const char *url) {
    g_autofree char *key_path = path_of(lease, PRIVATE_KEY), *hosts_path = path_of(lease, KNOWN_HOSTS);
    g_autofree char *option = g_strdup_printf("UserKnownHostsFile=\"%s\"", hosts_path); // ssh splits it at blanks
    g_autofree char *quoted_key = g_shell_quote(key_path), *quoted_option = g_shell_quote(option);
    return g_strdup_printf("ssh -i %s -o IdentitiesOnly=yes -o %s %s", quoted_key, quoted_option, url);
}
