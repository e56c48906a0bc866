// Where run folders are kept.
#pragma once

#include <glib.h>
#include <stdbool.h>

// jmhwhy/runs in the XDG state folder.
char *runs_root(void);

// A new id, such as 20261201-100000-9f3a1c: it sorts by time, and is a valid label value and host name part.
char *runs_new_id(void);

// The absolute folder of a run given by folder or by id.
char *runs_find(const char *name, GError **err);

// The folders of this machine's newest runs on that pull request, oldest first, but for those of uncommitted edits.
GStrv runs_of_pull(const char *repository, int pr);

// Removes the folders of runs that wrote nothing for that many seconds, and adds their paths to `found`. It spares a
// live run, and one whose kept server has not expired by `service_time`, which is the cloud's.
bool runs_remove_old(double seconds, double service_time, bool dry_run, GPtrArray *found, GError **err);

// Whether a path that a run's own files give stays within its folder, which may be someone else's. False for NULL.
bool runs_place_is_inside(const char *place);
