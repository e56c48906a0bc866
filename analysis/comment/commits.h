// The commits and the base branch that a comment says it compared. Neither function replaces what is already known.
#pragma once

#include "analysis/comment/comparison.h"

void commits_from_headings(Comment *comment, const char *base_heading, const char *head_heading);

// `source` is the comment as written, whose links may spell an abbreviated id in full.
void commits_from_prose(Comment *comment, const char *prose, const char *source);
