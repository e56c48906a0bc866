// The inside of a CodeDiff, and the steps that fill it in.
#pragma once

#include "analysis/bytecode/origins.h"
#include "analysis/bytecode/sources.h"

typedef struct {
    CodeMethod method;
    const Member *members[SIDES]; // NULL on the side that lacks it
    const ClassFile *inlined;     // the class whose constant or inline function is all that changed here, or NULL
    GArray *edited_lines;         // guint16: head's lines that base lacks, as the line table numbers them
} Change;

// A unit in the making. Groups are joined until one root stands for each unit.
typedef struct Group {
    CodeUnit unit;
    struct Group *parent;
    const char *long_name; // tells it from another unit of the same name
    GHashTable *needs;     // the groups that must be restored if this one is
    bool differs;          // in more than debug data and numbering
    bool is_on_base;
    bool is_hub; // no unit: it only passes on what it needs
} Group;

struct CodeDiff {
    Build builds[SIDES];
    json_t *changes; // as given
    GStrv opened;    // the dependencies whose parts are units; may be NULL
    Origins *origins;
    Sources *sources;
    GStringChunk *strings;
    GHashTable *groups;          // by key: see groups.c
    GHashTable *filed;           // a ClassFile, to its Group
    GHashTable *frames;          // a method's name without numbers, to a GPtrArray of CodeMethod
    GHashTable *renamed;         // a method's name on base, to that on head
    GHashTable *details;         // a ClassFile or Member of head, to how its annotations changed
    GPtrArray *constants;        // of Member: head's fields whose constant value changed
    GHashTable *first_constants; // a class, an old and a new value, or both, to the first of `constants` that fits
    GPtrArray *methods;          // of Change
    GPtrArray *units, *resources, *files, *dependencies, *warnings;
};

// Frees `text`, and returns a copy that lasts as long as the diff.
const char *diff_keep(CodeDiff *code, char *text);

const Owner *diff_owner(const CodeDiff *code, const ClassFile *class);

// The class that a dotted name of a class or method is about, on head or else on base; NULL if neither has it.
const JarEntry *diff_find_class(const CodeDiff *code, const char *name);

// Adds what differs in a class other than the code of its methods to its group. Either side may be NULL.
void details_compare(CodeDiff *code, const ClassFile *base, const ClassFile *head);

// Adds the entries that are no classes and differ in more than build stamps.
void resources_compare(CodeDiff *code, const GPtrArray *paths);

// Adds the tracked files that differ and that a fork may read. `changes` may be NULL.
void files_compare(CodeDiff *code, const json_t *changes);

// Describes how two versions of a method differ. Either may be NULL.
Change *change_new(CodeDiff *code, CodeChange kind, const Member *base, const Member *head);
void change_free(Change *change);

// Notes a field of head whose constant value is not its twin's.
void constants_add(CodeDiff *code, const Member *field);

// The field whose new value explains all of a change, or NULL. `touched` tells whether git has an edit in the method.
const Member *constants_explain(const CodeDiff *code, const Member *base, const Member *head, bool touched);

// The changed constant of another class that this one mentions, or NULL.
const Member *constants_mentioned(const CodeDiff *code, const ClassFile *class);

// The dependency whose entries are all one unit, or NULL.
const CodeDependency *diff_whole_dependency(const CodeDiff *code, const Owner *owner);

// These return root groups, and make them if need be.
Group *group_of_class(CodeDiff *code, const ClassFile *class);
Group *group_of_entry(CodeDiff *code, const JarEntry *entry);

// Only after groups_finish.
Group *group_new_hub(CodeDiff *code);

// Makes one unit of two, under the name of the first.
Group *group_join(Group *first, Group *second);
Group *group_root(Group *group);
void group_need(Group *group, Group *needed);
void group_add_entry(Group *group, const char *path, bool is_on_base);
void group_add_detail(Group *group, const char *detail);
void group_free(Group *group);

// Turns the groups that differ into the units.
void groups_finish(CodeDiff *code);

// Works out which units need which in order to link.
void links_find(CodeDiff *code);
