// A method's code, in a form that does not depend on how wide the compiler made each instruction.
#pragma once

#include "analysis/bytecode/classfile.h"

enum {
    OP_ICONST_M1 = 2,
    OP_ICONST_0 = 3,
    OP_ICONST_5 = 8,
    OP_LCONST_0 = 9,
    OP_DCONST_1 = 15,
    OP_BIPUSH = 16,
    OP_SIPUSH = 17,
    OP_LDC = 18,
    OP_LDC2_W = 20,
    OP_ILOAD = 21,
    OP_ALOAD = 25,
    OP_ILOAD_0 = 26,
    OP_ALOAD_3 = 45,
    OP_ISTORE = 54,
    OP_ASTORE = 58,
    OP_ISTORE_0 = 59,
    OP_ASTORE_3 = 78,
    OP_IINC = 132,
    OP_IFEQ = 153,
    OP_IF_ACMPNE = 166,
    OP_GOTO = 167,
    OP_JSR = 168,
    OP_RET = 169,
    OP_TABLESWITCH = 170,
    OP_LOOKUPSWITCH = 171,
    OP_GETSTATIC = 178,
    OP_PUTFIELD = 181,
    OP_INVOKEVIRTUAL = 182,
    OP_INVOKESTATIC = 184,
    OP_INVOKEINTERFACE = 185,
    OP_INVOKEDYNAMIC = 186,
    OP_NEW = 187,
    OP_NEWARRAY = 188,
    OP_ANEWARRAY = 189,
    OP_CHECKCAST = 192,
    OP_INSTANCEOF = 193,
    OP_MONITORENTER = 194,
    OP_WIDE = 196,
    OP_MULTIANEWARRAY = 197,
    OP_IFNULL = 198,
    OP_IFNONNULL = 199,
    OP_GOTO_W = 200,
    OP_JSR_W = 201,
};

// `aload_0` is `aload` with slot 0, `goto_w` is `goto`, and whatever pushes a number is `ldc` with no constant.
typedef struct {
    guint8 op;
    guint8 number_tag;          // the PoolTag of a pushed number, or 0
    bool starts_loop;           // one jump or more goes back to it
    guint16 offset, slot, line; // the line is 0 if unknown
    guint16 constant;           // an index into the pool, or 0
    guint64 value;              // a number's bits as in Constant, or any other operand; a hash of a switch's keys
    guint64 targets; // a hash of where it jumps, and of the handlers that start here, counted in instructions
} Instruction;

// An array of Instruction, empty if the method has no code. NULL if it is damaged, which a parsed class's never is.
GArray *instructions_decode(const Member *method);

static inline const Instruction *instruction_at(const GArray *instructions, guint index) {
    return &g_array_index(instructions, Instruction, index);
}

// The method that an instruction calls, or hands over as a lambda or method reference; else NULL.
const Constant *instruction_callee(const ClassFile *class, const Instruction *instruction);

// The dotted name of the type that an instruction allocates, or NULL. The caller frees it.
char *instruction_allocation(const ClassFile *class, const Instruction *instruction);

bool instruction_is_branch(const Instruction *instruction);
