// Threads of a service that wait for work, where no pattern of the filters names their wait.
#pragma once

#include "analysis/stacks/profile.h"

// For a wall-clock profile. Moves the stacks that wait outside any request to BUCKET_IDLE: those with no Java, those of
// a main thread, and those of a thread's own loop,
// which has at most two frames outside the JDK and runs no pool's task. A wait for a lock is never idle.
void idle_sort_service(Profile *profile);
