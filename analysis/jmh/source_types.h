// The types of a Java, Kotlin, Scala or Groovy file, as far as JMH's annotations concern them. No compiler is asked,
// so names are simple ones, and of an expression only one word counts.
#pragma once

#include "analysis/json.h"

// Annotations are {"Warmup": {"iterations": ["5"], "timeUnit": ["SECONDS"]}}. Strings keep their quotes.
typedef struct {
    char *name;
    json_t *annotations;
    GPtrArray *types; // the names among a method's parameters, or a field's type
} SourceMember;

typedef struct {
    char *path, *package;
    char *name;           // with its package, and dots for nesting
    const char *simple;   // the end of that
    char *parent;         // the simple name of what it extends, or NULL
    bool is_abstract;     // or an interface
    json_t *annotations;  // those of the enclosing types too, where it has none of its own
    GPtrArray *members;   // SourceMember: those that have annotations
    json_t *constants;    // {"name": "literal"}
    json_t *enum_members; // an array, if it is an enum
} SourceType;

void source_type_free(SourceType *type);

// Appends the file's types. It takes any valid UTF-8.
void source_types_read(GPtrArray *types, const char *path, const char *text);
