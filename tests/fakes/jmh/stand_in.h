// A stand-in for `java` running JMH, which answers in milliseconds. __init__.py says how tests use it.
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

// The process is short and frees nothing. A file that it cannot read or write ends it.

typedef struct {
    char *frames; // "org/example/A.a;org/example/B.b"
    double cost;  // nanoseconds an operation
} Stack;

typedef struct {
    char *path;
    json_t *benchmarks; // [{name, mode, threads, entry}], where `entry` is the frame that the benchmark calls
    GArray *stacks;     // of Stack, gathered from the "cost: FRAMES NANOSECONDS;" marks in all entries
    GPtrArray *classes; // dotted names
} Jar;

// What the test's rules ask of this call.
typedef struct {
    double scale; // multiplies every cost
    double cold_iterations;
    bool throws, out_of_memory, empty_profile, no_result, link_error;
} Faults;

// Reads the first jar of the class path that lists benchmarks.
Jar jar_read(const char *class_path);

// Logs the call in `home`, and applies the rules there. Rules that hang, sleep or exit do so here.
Faults faults_apply(const char *home, char **args);

// Obeys JMH's command line, and returns its exit status.
int jmh_main(const Jar *jar, char **args, Faults faults);

// The argument after the last `option`, or `otherwise`.
const char *option_value(char **args, const char *option, const char *otherwise);

// The first group of the pattern's first match in any argument, or NULL.
char *option_match(char **args, const char *pattern);

// Makes the file's folder too.
void write_file(const char *path, const char *text);

G_NORETURN void die(const char *format, ...) G_GNUC_PRINTF(1, 2);
