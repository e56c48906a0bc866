// A file that the user or a run gave us, or standard input, read once from start to end.
// gzip and zstd are undone, as a stream in bounded memory. UTF-16 with a byte-order mark becomes UTF-8, and a mark is
// dropped. Line ends and invalid UTF-8 are left to the parsers.
#pragma once

#include "analysis/text/sniff.h"

#include <glib.h>
#include <stdbool.h>

#define INPUT_MAX_BYTES ((guint64)16 << 30) // once unpacked
#define INPUT_MAX_UTF16_BYTES ((size_t)512 << 20)

typedef struct Input Input;

// "-" is standard input. Fails with RUN_ERROR_FILE, or ANALYSIS_ERROR_INPUT for damaged compression. All the errors of
// this module name the file.
Input *input_open(const char *path, GError **err);

// The same for an open file, which it takes over.
Input *input_adopt(int fd, const char *name, GError **err);

void input_free(Input *input);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Input, input_free)

InputKind input_kind(const Input *input);
const char *input_name(const Input *input); // the path, or "standard input"

// The next piece, which may end in the middle of a line, and is good until the next call. `size` is 0 at the end.
bool input_read(Input *input, const char **data, size_t *size, GError **err);

// All that is left. Fails with ANALYSIS_ERROR_LIMIT as soon as it is over `limit` bytes.
GBytes *input_read_all(Input *input, size_t limit, GError **err);

// Opens a file and reads all of it.
GBytes *input_load(const char *path, size_t limit, GError **err);

// The same for a file of JMH results, as jmh_results_parse returns them.
GPtrArray *input_load_results(const char *path, GError **err);
