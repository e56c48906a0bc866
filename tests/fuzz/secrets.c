#include "remote/secrets.h"
#include "tests/fuzz/fuzz.h"

#define KNOWN "known-to-the-process"

// Whatever stands around them, a learned value and a named one are hidden.
int LLVMFuzzerTestOneInput(const char *data, size_t size) {
    secrets_add(KNOWN);
    g_autofree char *text = g_strndup(data, size);
    g_autofree char *log = g_strconcat(text, KNOWN, text, "\"'\n.\n.\n password=named-in-the-log\n", NULL);
    g_autofree char *hidden = secrets_hide(log), *word = secrets_hide_word(log), *source = secrets_hide_in_source(log);
    g_assert_false(strstr(hidden, KNOWN) || strstr(word, KNOWN) || strstr(source, KNOWN));
    g_assert_false(g_str_has_suffix(hidden, "named-in-the-log\n"));
    return 0;
}
