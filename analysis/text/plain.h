// Outside text, made harmless for a terminal or a CI log.
#pragma once

// Valid UTF-8 with no control or direction-changing characters except newline and tab, in which no line is a GitHub
// Actions command. The caller frees it.
char *plain_text(const char *text);
