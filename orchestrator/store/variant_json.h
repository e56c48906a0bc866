// A variant as the journal's `experiment` entry holds it.
#pragma once

#include "analysis/json.h"
#include "analysis/model/experiment.h"

json_t *variant_to_json(const Variant *variant);

// False for a kind that this release does not know, or one that lacks its part; the variant then undoes nothing.
bool variant_from_json(const json_t *object, Variant *variant);
