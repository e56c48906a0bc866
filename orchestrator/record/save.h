// Turns what was recorded of a target into a window of a profile folder.
#pragma once

#include "orchestrator/record/target.h"

// Sets the target's window, or ends it as failed. A target that is not complete is left as it is.
void target_save(Target *target, const char *folder, const char *const *events);
