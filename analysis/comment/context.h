// What the headings and the prose around a table say of it.
#pragma once

#include "analysis/comment/page.h"
#include "analysis/comment/sides.h"

typedef struct {
    SideClues clues;
    Direction direction; // for figures whose table tells none
} TableContext;

// One for each of the page's tables. The caller frees the array with g_free.
TableContext *contexts_read(const Page *page, const CommentOptions *options);
