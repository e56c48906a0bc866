// A benchmark comparison in a pull request's comment or review, in any bot's layout.
#pragma once

#include "analysis/comment/comparison.h"

#define COMMENT_MAX_BYTES ((size_t)1 << 20)

// `options` may be NULL. Fails with ANALYSIS_ERROR_INPUT if it is no comparison (our own reports never are), or _LIMIT.
// Where the sides or the direction are unclear, every row that moved is flagged, and a warning names the setting.
Comment *comment_parse(const void *data, size_t size, const CommentOptions *options, GError **err);
void comment_free(Comment *comment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comment, comment_free)

// Whether comment_parse would find a comparison, finished or in progress. Fast on ordinary talk.
bool comment_is_comparison(const char *text, const CommentOptions *options);

// What resolve_row should look for: the row's benchmark under its fullest name.
Benchmark *comment_row_target(const CommentRow *row);
