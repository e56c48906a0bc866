// Keeps passwords and tokens out of what is shown, stored and posted. A secret is known by its value, once that has
// been learned, or by the words around it: `password=`, `--token`, `Authorization:`, the user part of a URL.
// The values are the process's, since any of them may turn up in any text. Those in our own environment are known from
// the start. Safe from any thread. Texts may hold any bytes.
#pragma once

#include "analysis/json.h"

#define SECRET_MASK "***"

// Remembers a secret, also as a URL and as Base64 would spell it. One of under six characters would hide ordinary
// words, so it is known only by the words around it.
void secrets_add(const char *value);

// Remembers the secrets in a command line or a file of settings.
void secrets_learn(const char *text);

// The same for one argument or `NAME=value`, whose value may hold blanks and quotes.
void secrets_learn_word(const char *word);

// Copies with SECRET_MASK for each secret. The caller frees them.
char *secrets_hide(const char *text);
char *secrets_hide_word(const char *word);
char *secrets_hide_in_source(const char *text); // where `token = next()` is no secret
json_t *secrets_hide_in_json(const json_t *value);

// Whether secrets_hide would change the text.
bool secrets_are_in(const char *text);

// Overwrites the learned values with as many asterisks, for binary data whose offsets must stay.
void secrets_overwrite(char *data, size_t size);
