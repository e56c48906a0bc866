// Checking an experiment before believing it: an unscored fork logs the classes it loads and the errors it swallows.
#pragma once

#include "analysis/bytecode/units.h"

typedef struct Host Host;
typedef struct CheckLog CheckLog;

// The options to add to the forked JVM's; the first alone logs the classes. The paths of its logs begin with `prefix`,
// an absolute path on the host.
GStrv check_jvm_options(const char *prefix);

// Reads what matters in the logs of a fork that has ended. Fails as the host does; missing logs are not a failure.
// Without `code`, errors are not read.
CheckLog *check_read(Host *host, const char *prefix, const CodeDiff *code, GError **err);
void check_free(CheckLog *log);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CheckLog, check_free)

// For a fork that was seen to have the patched jars open, under whatever names. It is then sound without a log too,
// since the options do not reach into a container.
void check_vouch(CheckLog *log);

typedef enum {
    CHECK_SOUND,
    CHECK_NOT_LOADED, // the benchmark loads none of the replaced classes, so replacing them tests nothing
    CHECK_LINK_ERROR, // when judged without head's log, run head's check fork and judge again: head may have it too
    CHECK_UNSOUND,    // no log, or a class came from somewhere else than the patched copy
} CheckOutcome;

// Judges the fork that ran with the entries of those paths replaced. `head` is the log of an
// unpatched fork, or NULL. Unless the experiment is sound, sets `reason` to a clause, which the caller frees.
CheckOutcome check_judge(const CheckLog *patched, const CheckLog *head, const GPtrArray *replaced, char **reason);

// Its keys are the entries of the classes that came from the class path. Borrowed.
GHashTable *check_loaded(const CheckLog *log);

// Whether the fork may have used one of the entries of those paths.
bool check_may_have_used(const CheckLog *log, const GPtrArray *paths);
