// All the tables of a comment, of whatever kind.
#pragma once

#include "analysis/comment/page.h"
#include "analysis/comment/reading.h"

// Adds the entries of every table of the page, and learns the commits that their headings name.
void tables_read(Reading *reading, const Page *page);
