// From a comment's text to what its reader sees.
#pragma once

#include "analysis/comment/page.h"

// `text` is valid UTF-8. Fails with ANALYSIS_ERROR_LIMIT.
Page *markdown_read(const char *text, GError **err);
