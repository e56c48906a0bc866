// A comparison written as CSV, with commas or semicolons. JMH's own CSV has a reader of its own.
#pragma once

#include <glib.h>

// Appends the table that begins at the first of `lines` as Markdown, and returns how many lines it has; 0 if none
// begins there. The lines end with at least three empty ones.
guint csv_rewrite(GString *out, GStrv lines);
