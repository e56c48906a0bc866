// A benchmark comparison in a pull request's comment or review, in any bot's layout.
#pragma once

#include "analysis/model/benchmark.h"

#define COMMENT_MAX_BYTES ((size_t)1 << 20)

typedef enum { DIRECTION_UNKNOWN, DIRECTION_HIGHER_IS_BETTER, DIRECTION_LOWER_IS_BETTER } Direction;

// The settings under `comment`. All zero is the default.
typedef struct {
    Direction direction;                   // for values whose unit does not tell
    const char *base_column, *head_column; // a heading, or a part of it, in any letter case
    double threshold;                      // flags rows where the bot marks none; 0 means 5%
} CommentOptions;

typedef struct {
    Benchmark *benchmark; // the name as written, with the parameters and the mode if the comment tells them
    char *full_name;      // with its class, if a link tells more than the name does; else NULL
    char *suite;          // the section it stands in ("Single-Thread"), or NULL
    double slowdown;      // head's time an operation over base's, less 1; NaN for a new or removed benchmark
    bool flagged;
    const char *why; // static; why a row is not flagged: "faster", "error bars overlap"...
} CommentRow;

typedef struct {
    const char *layout;  // static: "ldbc", "github-action-benchmark", "bencher", "codspeed", "jmh-text" or "table"
    bool in_progress;    // a placeholder, with no rows
    char *base, *head;   // commit ids, perhaps abbreviated; NULL if not named
    char *base_branch;   // or NULL
    GPtrArray *rows;     // CommentRow: all of them, flagged or not, in the comment's order
    GPtrArray *warnings; // char *: rows that could not be read, and the like
} Comment;

// `options` may be NULL. Fails with ANALYSIS_ERROR_INPUT if it is no comparison (our own reports never are),
// _AMBIGUOUS if it is one that needs a setting, which the message names, or _LIMIT.
Comment *comment_parse(const void *data, size_t size, const CommentOptions *options, GError **err);
void comment_free(Comment *comment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comment, comment_free)

// Whether comment_parse would find a comparison, finished, in progress or ambiguous. Fast on ordinary talk.
bool comment_is_comparison(const char *text, const CommentOptions *options);

// What resolve_row should look for: the row's benchmark under its fullest name.
Benchmark *comment_row_target(const CommentRow *row);
