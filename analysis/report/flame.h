// The data behind the page's flame graphs and tables of methods. templates/report/types.d.ts gives its form.
#pragma once

#include "analysis/cause/side.h"

// One benchmark's profiles, of every event that both sides have; JSON null if there is none. A large profile keeps its
// costliest frames, and says how much it left out. The result borrows nothing from the sides.
json_t *flame_build(const Side *base, const Side *head);

// The same for profiles that are compared with nothing, one for each event. They stand where head's would.
json_t *flame_build_alone(const GPtrArray *profiles);
