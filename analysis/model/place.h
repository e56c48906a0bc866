// Where a change is: in the source, or in a dependency.
#pragma once

typedef struct {
    const char *name;        // `group:artifact`, else the jar's name without its version, else the package
    const char *base, *head; // versions; NULL if unknown or absent on that side
} CodeDependency;

// Where an edit is.
typedef struct {
    const char *file;   // the path in the repository if the git diff has it, else `org/example/Buf.java`; never NULL
    unsigned line;      // on head (on base, for a removed method); 0 if unknown
    const char *hunk;   // the unified hunk at that line, or NULL
    const char *commit; // the last commit to touch that hunk, or NULL
} CodePlace;
