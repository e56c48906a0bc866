// The first two stages of a data set; workspace_place_data is the third.
#pragma once

#include "remote/workspace/state.h"

// Finds out which version of each data set is current, and so its folder in the cache. Does so only once.
bool data_identify(Workspace *workspace, GError **err);

// Starts fetching what the trees of the last sync need and the host does not have.
bool data_start(Workspace *workspace, GError **err);

// Returns when those that were started have ended.
bool data_await(Workspace *workspace, GError **err);
