// The raw HTML in a comment, which md4c passes through.
#pragma once

#include "analysis/comment/builder.h"

// `html` is valid UTF-8: tags, entities and text.
void html_feed(Builder *builder, const char *html);
