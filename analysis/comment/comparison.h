// What a comment compares, and the settings that help to read it.
#pragma once

#include "analysis/model/row.h"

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
    double slowdown;      // head's time an operation over base's, less 1; NaN if that is not known
    bool flagged;
    const char *why; // static; why a row is not flagged: "faster", "error bars overlap"...
    bool set_aside;  // not flagged, yet the report must account for it: the bot marked it, or head has no figure
    RowKind kind;    // of a row that is set aside
} CommentRow;

typedef struct {
    const char *layout;  // static: "ldbc", "github-action-benchmark", "bencher", "codspeed", "jmh-text" or "table"
    bool in_progress;    // a placeholder, with no rows
    bool tentative;      // nothing calls two tables base and head, so it may as well be plain results
    char *base, *head;   // commit ids, perhaps abbreviated; NULL if not named
    char *base_branch;   // or NULL
    GPtrArray *rows;     // CommentRow: all of them, flagged or not, in the comment's order
    GPtrArray *warnings; // char *: rows that could not be read, and the like
} Comment;
