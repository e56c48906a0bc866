// One class file, as chapter 4 of the JVM specification has it, up to Java 25. Names have slashes.
#pragma once

#include "analysis/bytecode/cursor.h"

#define CLASSFILE_MAGIC 0xCAFEBABE

typedef enum {
    POOL_UTF8 = 1,
    POOL_INTEGER = 3,
    POOL_FLOAT,
    POOL_LONG,
    POOL_DOUBLE,
    POOL_CLASS,
    POOL_STRING,
    POOL_FIELD,
    POOL_METHOD,
    POOL_INTERFACE_METHOD,
    POOL_NAME_AND_TYPE,
    POOL_METHOD_HANDLE = 15,
    POOL_METHOD_TYPE,
    POOL_DYNAMIC,
    POOL_INVOKE_DYNAMIC,
    POOL_MODULE,
    POOL_PACKAGE,
} PoolTag;

enum {
    ACC_PUBLIC = 0x1,
    ACC_PRIVATE = 0x2,
    ACC_PROTECTED = 0x4,
    ACC_STATIC = 0x8,
    ACC_FINAL = 0x10,
    ACC_SYNCHRONIZED = 0x20,
    ACC_VOLATILE = 0x40,
    ACC_TRANSIENT = 0x80,
    ACC_NATIVE = 0x100,
    ACC_INTERFACE = 0x200,
    ACC_ABSTRACT = 0x400,
    ACC_SYNTHETIC = 0x1000,
    ACC_ENUM = 0x4000,
};

// A constant with its references followed. Strings that its kind lacks are "".
typedef struct {
    guint8 tag;
    guint16 first, second; // its operands as written; a handle's are its kind and its target
    guint64 bits;          // of a number; an int is extended by its sign
    const char *text;      // of a Utf8 or String; the name of a Class, or of the class of a member or handle
    const char *name, *descriptor;
} Constant;

typedef struct {
    guint16 handle;
    Cursor arguments; // two-byte indexes into the pool
} Bootstrap;

typedef struct ClassFile ClassFile;

// A field or method.
typedef struct Member {
    struct Member *twin; // the same member in the other build, once matched
    ClassFile *class;
    const char *name, *descriptor;
    unsigned access;
    bool is_method;
    const char *annotations; // those visible at run time, as text; "" if there are none
    unsigned constant;       // a field's ConstantValue, or 0
    Cursor code, handlers;   // empty if it has no code
    Cursor code_attributes;
} Member;

struct ClassFile {
    ClassFile *twin; // likewise
    const char *name;
    const char *entry; // its path in the jar, if it came from one
    unsigned release;  // of Java
    unsigned access;
    GPtrArray *supertypes; // names: the superclass, then the interfaces
    GPtrArray *permitted;  // names, if it is sealed
    GPtrArray *fields, *methods;
    const char *annotations;
    const char *source;           // SourceFile, or NULL
    const char *source_map;       // SourceDebugExtension, or NULL
    const char *enclosing_method; // of a local or anonymous class; else ""
    Constant *pool;
    unsigned pool_size;
    GArray *bootstraps;
    GHashTable *members;
    GStringChunk *strings;
    GBytes *bytes;
};

void classfile_free(ClassFile *class);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClassFile, classfile_free)

// One with tag 0 if there is none at that index.
const Constant *classfile_constant(const ClassFile *class, guint64 index);

// The member that the class itself declares, or NULL.
Member *classfile_member(const ClassFile *class, const char *name, const char *descriptor);

// Hash table functions that take Members by name and descriptor.
guint member_hash(const void *member);
gboolean member_equal(const void *a, const void *b);

// Reads the attribute that `in` is at. Its name is "" if the index is wrong.
Cursor classfile_attribute(const ClassFile *class, Cursor *in, const char **name);

// A number or string as source code would have it. The caller frees it.
char *constant_describe(const Constant *constant);

// Appends a RuntimeVisibleAnnotations attribute as `@org/example/A(x={1,2})`, sorted and each ending with a newline,
// without those in which compilers keep debug data. Fails if it is damaged, or longer as text than `limit`.
bool annotations_append(GString *out, const ClassFile *class, Cursor in, size_t limit);

// Whether such a text has that annotation of JMH's ("Setup"), or with "" any of them.
bool annotations_have_jmh(const char *annotations, const char *name);
bool annotations_mark_fixture(const char *annotations); // @Setup or @TearDown
