// The result of show_read, for people.
#pragma once

#include "analysis/json.h"

void show_print(const json_t *shown);
