// What a fork left on the host. The measured code could have written any of it, so no name in the archive is used as a
// path, links are passed over, and every size is bounded.
#pragma once

#include "analysis/model/benchmark.h"

// The folder of a profile that is known to be of the wanted parameters.
#define WANTED_PROFILE "wanted"

typedef struct {
    char *record, *log, *result; // valid UTF-8; empty if there was no such file
    GBytes *profile;             // the collapsed stacks, compressed with zstd; NULL if there were none
} ForkFiles;

void fork_files_clear(ForkFiles *files);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ForkFiles, fork_files_clear)

// Reads a tar archive, plain or compressed with zstd. Of several profiles it takes that of the benchmark's parameters.
// Fails with REMOTE_ERROR_UNSAFE.
bool fork_files_read(GBytes *archive, const Benchmark *benchmark, ForkFiles *files, GError **err);

GBytes *fork_files_compress(const void *data, size_t size);
