// The benchmarks that a project's source declares, known before anything is built. The built jar's list has the last
// word: a build may leave some out, generate others, or set their timings.
#pragma once

#include "analysis/jmh/benchlist.h"

typedef struct Declared Declared;

Declared *declared_new(void);
void declared_free(Declared *declared);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Declared, declared_free)

// Whether a source file is worth reading: it names JMH, or extends a type that was read.
bool declared_concerns(const Declared *declared, const char *text);
void declared_read(Declared *declared, const char *path, const char *text);

// After the last file. BenchCase, as benchlist_parse gives them; empty if there are none, or too many. Borrowed.
const GPtrArray *declared_cases(Declared *declared);

// The paths of the files whose classes have that benchmark, own or inherited; NULL if there is none. Borrowed.
const GPtrArray *declared_files(Declared *declared, const char *benchmark);

// Whether the file has a benchmark or a state.
bool declared_is_harness(const Declared *declared, const char *path);
