// A check on an experiment: is the patched arm fast for the wrong reason?
#pragma once

#include "analysis/cause/side.h"

// By the sides' CPU profiles: a method that does real work in both base and head, but next to none in the patched arm.
// NULL if there is none; the caller frees it.
char *vanished_work(const Side *base, const Side *head, const Side *patched);
