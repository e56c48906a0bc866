// Fresh ed25519 keys for a rented server.
#pragma once

#include <glib.h>

typedef struct {
    char *private_key; // OpenSSH text, ending in a newline
    char *public_key;  // "ssh-ed25519 AAAA...", with no newline
} KeyPair;

// Fails with REMOTE_ERROR_SETUP.
KeyPair *key_pair_new(GError **err);

// Wipes the private key.
void key_pair_free(KeyPair *pair);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(KeyPair, key_pair_free)
