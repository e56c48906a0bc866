// Whose code each package is: the project's, JMH's, or which dependency's.
#pragma once

#include "analysis/bytecode/build.h"
#include "analysis/bytecode/differences.h"
#include "analysis/json.h"

typedef struct {
    CodeOrigin origin;
    CodeDependency dependency; // means nothing unless owner_dependency() says so
} Owner;

static inline const CodeDependency *owner_dependency(const Owner *owner) {
    return owner->origin == CODE_DEPENDENCY || owner->origin == CODE_JMH ? &owner->dependency : NULL;
}

typedef struct Origins Origins;

// `source_folders` is the array of that name in changes.json, or NULL.
Origins *origins_new(const Build builds[SIDES], const json_t *source_folders);
void origins_free(Origins *origins);

// The owner of a class or resource that is on either class path.
const Owner *origins_owner(const Origins *origins, const JarEntry *entry);

// Appends the CodeDependency of each one whose versions differ, by name.
void origins_list_upgrades(const Origins *origins, GPtrArray *dependencies);
