// One side's classes that differ from the other's, and how they are matched with it. Unchanged classes are not here.
#pragma once

#include "analysis/bytecode/classpath.h"
#include "analysis/bytecode/instructions.h"

enum { BASE, HEAD, SIDES };

typedef struct {
    ClassPath *path;
    unsigned release;
    bool is_base;
    GPtrArray *classes;  // of ClassFile, by name
    GHashTable *by_name; // the same
    GHashTable *renamed; // on base: a class's name, to what head calls it, where that differs
} Build;

void build_init(Build *build, const ClassPath *path, unsigned release, bool is_base);
void build_clear(Build *build);
void build_add(Build *build, ClassFile *class); // takes the class

static inline ClassFile *build_class(const Build *build, const char *name) {
    return g_hash_table_lookup(build->by_name, name);
}

// The member that a reference means, if it is declared in a class that is here, and inherited only through such.
Member *build_resolve(const Build *build, const Constant *reference);

// Fills the empty `names` with a class and its supertypes, as far as they are here. Returns whether the way up leads
// through an unchanged class, above which any other may stand.
bool build_ancestors(const Build *build, const char *name, GPtrArray *names);

// Sets the `twin` of the classes and members that are the same thing in both builds.
void builds_match(Build builds[SIDES]);

// Whether the compiler numbered this method, as it does lambdas and accessors.
bool member_is_numbered(const Member *member);
