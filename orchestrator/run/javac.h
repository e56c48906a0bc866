// Finding the options with which the host's javac makes head's own classes of some files. Calls fail as the host does.
#pragma once

#include "orchestrator/run/testbed.h"
#include "remote/workspace/experiment.h"

typedef struct Javac Javac;

Javac *javac_new(const Testbed *testbed); // which it borrows
void javac_free(Javac *javac);

// What came of compiling files as head has them.
typedef struct {
    GHashTable *classes; // NULL if they do not compile
    GHashTable *heads;   // the entries that head's jars have for them
    bool is_heads;       // the two behave alike
    GStrv options;
    bool downloads;
} JavacControl;

// `units` are those of the files, in `code`. The result is borrowed, and remembered for these paths.
const JavacControl *javac_control(Javac *javac, GHashTable *files, const CodeDiff *code, const GPtrArray *units,
                                  GError **err);

// Compiles other texts of those files in the same way.
bool javac_compile(Javac *javac, const JavacControl *control, GHashTable *files, Compilation *result, GError **err);
