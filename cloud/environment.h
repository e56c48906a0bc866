// Endpoints and credentials from the environment.
#pragma once

#include "cloud/error.h"

#include <stdbool.h>

// The variable's value without blanks around it; NULL if it is unset or empty. The caller frees it.
char *environment_text(const char *name);

// The URL in that variable, else `fallback`, with no slash at the end. One that would carry secrets in the clear
// fails with `code`.
char *environment_endpoint(const char *name, const char *fallback, CloudError code, GError **err);

// Whether the token can stand in a header line.
bool environment_token_is_sound(const char *token);
