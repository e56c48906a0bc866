// What the last build of this repository taught, kept in the XDG cache folder so that `plan` need not build.
// It is only a cache: failing to read or write it is no error.
#pragma once

#include "remote/workspace/fork.h"

// Keeps head's benchmark list.
void memory_save(const Repo *repo, const Tree *head);

// BenchCase *; NULL if no list is kept. `commit` gets the commit that it was built from, which the caller frees.
GPtrArray *memory_load(const Repo *repo, char **commit);
