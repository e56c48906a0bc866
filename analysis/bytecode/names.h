// Names in class files: `org/example/Outer$1`, `lambda$count$0`, `(I[Ljava/lang/String;)V`.
// The caller frees a returned `char *`.
#pragma once

#include <glib.h>
#include <stdbool.h>

const char *name_simple(const char *name);    // what follows the last slash
size_t name_package_length(const char *name); // without that slash
char *name_package(const char *name);
size_t name_outer_length(const char *name); // of the top-level class, with its package

char *name_dotted(const char *name);
char *name_of_member(const char *class_name, const char *member); // org.example.Buf.putInt

// `java.util.Date` or `byte[]`, for the name of a class or the descriptor of an array.
char *name_of_type(const char *name);

// The length of the `$12` or `-3` that compilers number things with, if one starts here; else 0.
size_t name_number_length(const char *at);
bool name_has_number(const char *name);
char *name_without_numbers(const char *name);

// The next class that a descriptor mentions from `*at` on, which moves past it. NULL after the last.
char *name_next_class(const char **at);
