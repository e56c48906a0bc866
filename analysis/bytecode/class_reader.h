// The parser of class files.
#pragma once

#include "analysis/bytecode/classfile.h"
#include "analysis/bytecode/jar.h"

// Checks every length and index, those in the code too. Fails with ANALYSIS_ERROR_INPUT.
ClassFile *classfile_parse(GBytes *bytes, GError **err);

// Parses a jar's entry. On failure adds a sentence that names it to `warnings`, unless that is NULL.
ClassFile *classfile_load(const JarEntry *entry, GPtrArray *warnings);
