// Profiles Pods, as far as their annotations allow.
#pragma once

#include "orchestrator/record/recorder.h"

// Blocks for a window. Returns an array of Target: one for each JVM, and one for each Pod in which none was reached.
// Fails as pods_list does.
GPtrArray *record_pods(Recorder *recorder, GError **err);
