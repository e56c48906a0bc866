#include "remote/host/keys.h"

#include "remote/error.h"

#include <libssh/libssh.h>
#include <string.h>

KeyPair *key_pair_new(GError **err) {
    ssh_key key = NULL;
    char *private_text = NULL, *public_text = NULL;
    KeyPair *pair = NULL;
    if (ssh_pki_generate(SSH_KEYTYPE_ED25519, 0, &key) == SSH_OK &&
        ssh_pki_export_privkey_base64(key, NULL, NULL, NULL, &private_text) == SSH_OK &&
        ssh_pki_export_pubkey_base64(key, &public_text) == SSH_OK) {
        pair = g_new(KeyPair, 1);
        pair->private_key = g_strconcat(g_strchomp(private_text), "\n", NULL);
        pair->public_key = g_strconcat("ssh-ed25519 ", public_text, NULL);
        explicit_bzero(private_text, strlen(private_text));
    } else {
        g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_SETUP, "libssh cannot make an ed25519 key");
    }
    ssh_string_free_char(private_text);
    ssh_string_free_char(public_text);
    ssh_key_free(key);
    return pair;
}

void key_pair_free(KeyPair *pair) {
    if (!pair)
        return;
    explicit_bzero(pair->private_key, strlen(pair->private_key));
    g_free(pair->private_key);
    g_free(pair->public_key);
    g_free(pair);
}
