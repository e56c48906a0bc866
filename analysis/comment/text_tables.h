// Tables that are no Markdown: JMH's own, and those whose columns are set apart by blanks or tabs.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    bool pasted; // JMH's table, with a header if one came before; else Markdown
    GString *text;
} TextPart;

// Cuts valid UTF-8 at each of JMH's tables, and returns TextPart. In the parts between, the other tables are rewritten
// as Markdown's, and quotation marks, code fences and JMH's console log are gone.
GArray *text_tables_split(const char *text);
