// What `jmhwhy show` reads in a profile.
#pragma once

#include "orchestrator/commands/show/reading.h"
#include "orchestrator/profiles/source.h"

// Also writes the page, if the options ask for one.
json_t *show_profile(ProfileSource *source, const Filters *filters, const ShowOptions *options, GError **err);
