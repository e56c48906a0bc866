// Commits with their files and without their history, as one git pack in which they share objects.
#pragma once

#include "remote/git/repo.h"

typedef struct Pack Pack;

typedef enum {
    PACK_ZSTD,    // objects are stored, and the whole stream is compressed: smaller and much faster
    PACK_DEFLATE, // for a host without zstd
} PackFormat;

// Starts packing on a thread of its own, and returns at once. `commits` and `known` end with NULL; `known`, which may
// be NULL, names commits that the receiver has, whose objects are left out. The Repo must outlive the Pack.
Pack *pack_start(Repo *repo, const char *const *commits, const char *const *known, PackFormat format);

// Whether this is a pack of that commit.
bool pack_holds(const Pack *pack, const char *commit);

// Waits for the stream, which is borrowed. Fails as repo_check_complete does.
GBytes *pack_finish(Pack *pack, GError **err);

void pack_free(Pack *pack);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pack, pack_free)
