#include "analysis/bytecode/instructions.h"

#include "analysis/bytecode/hash.h"
#include "analysis/bytecode/names.h"

#include <string.h>

enum { FIRST_ARRAY_TYPE = 4, LAST_ARRAY_TYPE = 11 };

typedef struct {
    guint from; // an instruction
    gint64 to;  // an offset
} Jump;

typedef struct {
    const Member *method;
    Cursor in;
    GArray *instructions, *jumps;
    Instruction now;
} Decoder;

static void add_jump(Decoder *decoder, gint32 distance) {
    Jump jump = {.from = decoder->instructions->len, .to = (gint64)decoder->now.offset + distance};
    g_array_append_val(decoder->jumps, jump);
}

static void read_switch(Decoder *decoder) {
    Cursor *in = &decoder->in;
    bool is_table = decoder->now.op == OP_TABLESWITCH;
    cursor_take(in, 3 - decoder->now.offset % 4);
    add_jump(decoder, cursor_big(in, 4));
    gint64 low = is_table ? (gint32)cursor_big(in, 4) : 1, high = (gint32)cursor_big(in, 4);
    for (gint64 key = low; key <= high && !in->failed; key++) {
        decoder->now.value = hash_number(decoder->now.value, is_table ? (guint64)key : cursor_big(in, 4));
        add_jump(decoder, cursor_big(in, 4));
    }
}

static bool push_number(Instruction *now, PoolTag tag, guint64 bits) {
    *now = (Instruction){.op = OP_LDC, .offset = now->offset, .number_tag = tag, .value = bits};
    return true;
}

static bool read_reference(Decoder *decoder, unsigned size, PoolTag first, PoolTag last) {
    decoder->now.constant = cursor_big(&decoder->in, size);
    const Constant *constant = classfile_constant(decoder->method->class, decoder->now.constant);
    if (constant->tag < first || constant->tag > last)
        return false;
    return constant->tag > POOL_DOUBLE || push_number(&decoder->now, constant->tag, constant->bits);
}

static bool read_push(Decoder *decoder) {
    static const Constant IMPLIED[] = {
        {POOL_LONG, .bits = 0},
        {POOL_LONG, .bits = 1},
        {POOL_FLOAT, .bits = 0},
        {POOL_FLOAT, .bits = 0x3f800000},
        {POOL_FLOAT, .bits = 0x40000000},
        {POOL_DOUBLE, .bits = 0},
        {POOL_DOUBLE, .bits = 0x3ff0000000000000},
    };
    Instruction *now = &decoder->now;
    int op = now->op;
    if (op <= OP_ICONST_5)
        return push_number(now, POOL_INTEGER, op - OP_ICONST_0);
    if (op <= OP_DCONST_1)
        return push_number(now, IMPLIED[op - OP_LCONST_0].tag, IMPLIED[op - OP_LCONST_0].bits);
    if (op == OP_BIPUSH)
        return push_number(now, POOL_INTEGER, (gint8)cursor_big(&decoder->in, 1));
    if (op == OP_SIPUSH)
        return push_number(now, POOL_INTEGER, (gint16)cursor_big(&decoder->in, 2));
    now->op = OP_LDC;
    return read_reference(decoder, op == OP_LDC ? 1 : 2, POOL_INTEGER, POOL_DYNAMIC);
}

// False if the instruction takes no local variable.
static bool read_slot(Decoder *decoder, unsigned size) {
    Instruction *now = &decoder->now;
    if (!(now->op >= OP_ILOAD && now->op <= OP_ALOAD) && !(now->op >= OP_ISTORE && now->op <= OP_ASTORE) &&
        now->op != OP_IINC && now->op != OP_RET)
        return false;
    now->slot = cursor_big(&decoder->in, size);
    if (now->op == OP_IINC)
        now->value = size == 1 ? (gint8)cursor_big(&decoder->in, 1) : (gint16)cursor_big(&decoder->in, 2);
    return true;
}

static bool imply_slot(Instruction *now, int first_short, int first_long) {
    now->slot = (now->op - first_short) % 4;
    now->op = first_long + (now->op - first_short) / 4;
    return true;
}

static bool read_operands(Decoder *decoder) {
    Instruction *now = &decoder->now;
    Cursor *in = &decoder->in;
    switch (now->op) {
    case OP_ICONST_M1 ... OP_LDC2_W:
        return read_push(decoder);
    case OP_ILOAD_0 ... OP_ALOAD_3:
        return imply_slot(now, OP_ILOAD_0, OP_ILOAD);
    case OP_ISTORE_0 ... OP_ASTORE_3:
        return imply_slot(now, OP_ISTORE_0, OP_ISTORE);
    case OP_WIDE:
        now->op = cursor_big(in, 1);
        return read_slot(decoder, 2);
    case OP_IFEQ ... OP_JSR:
    case OP_IFNULL ... OP_IFNONNULL:
        add_jump(decoder, (gint16)cursor_big(in, 2));
        return true;
    case OP_GOTO_W ... OP_JSR_W:
        now->op -= OP_GOTO_W - OP_GOTO;
        add_jump(decoder, cursor_big(in, 4));
        return true;
    case OP_TABLESWITCH ... OP_LOOKUPSWITCH:
        read_switch(decoder);
        return true;
    case OP_GETSTATIC ... OP_PUTFIELD:
        return read_reference(decoder, 2, POOL_FIELD, POOL_FIELD);
    case OP_INVOKEVIRTUAL ... OP_INVOKESTATIC:
        return read_reference(decoder, 2, POOL_METHOD, POOL_INTERFACE_METHOD);
    case OP_INVOKEINTERFACE:
        return read_reference(decoder, 2, POOL_INTERFACE_METHOD, POOL_INTERFACE_METHOD) && !cursor_take(in, 2).failed;
    case OP_INVOKEDYNAMIC:
        return read_reference(decoder, 2, POOL_INVOKE_DYNAMIC, POOL_INVOKE_DYNAMIC) && !cursor_take(in, 2).failed;
    case OP_NEW:
    case OP_ANEWARRAY:
    case OP_CHECKCAST ... OP_INSTANCEOF:
        return read_reference(decoder, 2, POOL_CLASS, POOL_CLASS);
    case OP_MULTIANEWARRAY:
        return read_reference(decoder, 2, POOL_CLASS, POOL_CLASS) && (now->value = cursor_big(in, 1)) > 0;
    case OP_NEWARRAY:
        now->value = cursor_big(in, 1);
        return now->value >= FIRST_ARRAY_TYPE && now->value <= LAST_ARRAY_TYPE;
    default:
        return read_slot(decoder, 1) || now->op <= OP_JSR_W;
    }
}

// `numbers` maps an offset to its instruction, counted from 1. The end of the code has a number too.
static bool resolve_jumps(Decoder *decoder, const guint *numbers) {
    const Member *method = decoder->method;
    Instruction *all = (Instruction *)decoder->instructions->data;
    for (guint i = 0; i < decoder->jumps->len; i++) {
        const Jump *jump = &g_array_index(decoder->jumps, Jump, i);
        if (jump->to < 0 || (size_t)jump->to >= method->code.left || !numbers[jump->to])
            return false;
        all[jump->from].targets = hash_number(all[jump->from].targets, numbers[jump->to]);
        if (jump->to <= all[jump->from].offset)
            all[numbers[jump->to] - 1].starts_loop = true;
    }
    for (Cursor in = method->handlers; in.left > 0;) {
        size_t start = cursor_big(&in, 2), end = cursor_big(&in, 2), handler = cursor_big(&in, 2);
        cursor_take(&in, 2); // the caught type
        if (start >= end || end > method->code.left || handler >= method->code.left || !numbers[start] ||
            !numbers[end] || !numbers[handler])
            return false;
        Instruction *first = &all[numbers[start] - 1];
        first->targets = hash_number(hash_number(first->targets, numbers[end]), numbers[handler]);
    }
    return true;
}

// The JVM runs a method whatever its line numbers say, so entries that make no sense are passed over.
static void assign_lines(Decoder *decoder, const guint *numbers) {
    Instruction *all = (Instruction *)decoder->instructions->data;
    Cursor in = decoder->method->code_attributes;
    for (unsigned left = cursor_big(&in, 2); left > 0 && !in.failed; left--) {
        const char *name;
        Cursor table = classfile_attribute(decoder->method->class, &in, &name);
        for (cursor_take(&table, 2); table.left >= 4 && g_str_equal(name, "LineNumberTable");) {
            size_t offset = cursor_big(&table, 2), line = cursor_big(&table, 2);
            if (offset < decoder->method->code.left && numbers[offset])
                all[numbers[offset] - 1].line = line;
        }
    }
    for (guint i = 1; i < decoder->instructions->len; i++)
        if (all[i].line == 0)
            all[i].line = all[i - 1].line;
}

GArray *instructions_decode(const Member *method) {
    size_t size = method->code.left;
    g_autoptr(GArray) instructions = g_array_sized_new(false, false, sizeof(Instruction), size / 2);
    g_autoptr(GArray) jumps = g_array_new(false, false, sizeof(Jump));
    g_autofree guint *numbers = g_new0(guint, size + 1);
    Decoder decoder = {.method = method, .in = method->code, .instructions = instructions, .jumps = jumps};
    while (decoder.in.left > 0) {
        decoder.now = (Instruction){.offset = size - decoder.in.left};
        decoder.now.op = cursor_big(&decoder.in, 1);
        if (!read_operands(&decoder) || decoder.in.failed)
            return NULL;
        g_array_append_val(instructions, decoder.now);
        numbers[decoder.now.offset] = instructions->len;
    }
    numbers[size] = instructions->len + 1;
    if (!resolve_jumps(&decoder, numbers))
        return NULL;
    assign_lines(&decoder, numbers);
    return g_steal_pointer(&instructions);
}

// The bootstrap method of an invokedynamic, if that class declares it; else NULL.
static const Bootstrap *bootstrap_from(const ClassFile *class, const Instruction *instruction, const char *factory) {
    if (instruction->op != OP_INVOKEDYNAMIC)
        return NULL;
    const Bootstrap *bootstrap = &g_array_index(class->bootstraps, Bootstrap, class->pool[instruction->constant].first);
    return g_str_equal(class->pool[bootstrap->handle].text, factory) ? bootstrap : NULL;
}

const Constant *instruction_callee(const ClassFile *class, const Instruction *instruction) {
    if (instruction->op >= OP_INVOKEVIRTUAL && instruction->op <= OP_INVOKEINTERFACE)
        return &class->pool[instruction->constant];
    const Bootstrap *lambda = bootstrap_from(class, instruction, "java/lang/invoke/LambdaMetafactory");
    if (!lambda)
        return NULL;
    Cursor arguments = lambda->arguments;
    cursor_take(&arguments, 2); // the type of the interface's method
    const Constant *body = classfile_constant(class, cursor_big(&arguments, 2));
    return body->tag == POOL_METHOD_HANDLE ? body : NULL;
}

static bool is_boxing(const Constant *callee) {
    static const char *const BOXES[] = {"java/lang/Integer",
                                        "java/lang/Long",
                                        "java/lang/Double",
                                        "java/lang/Float",
                                        "java/lang/Short",
                                        "java/lang/Character",
                                        NULL};
    return g_str_equal(callee->name, "valueOf") && g_strv_contains(BOXES, callee->text);
}

char *instruction_allocation(const ClassFile *class, const Instruction *instruction) {
    const Constant *constant = classfile_constant(class, instruction->constant);
    if (instruction->op == OP_NEW || instruction->op == OP_MULTIANEWARRAY ||
        (instruction->op == OP_INVOKESTATIC && is_boxing(constant)))
        return name_of_type(constant->text);
    if (instruction->op == OP_NEWARRAY)
        return name_of_type((char[]){'[', "ZCFDBSIJ"[instruction->value - FIRST_ARRAY_TYPE], '\0'});
    if (instruction->op == OP_ANEWARRAY) {
        g_autofree char *element = name_of_type(constant->text);
        return g_strconcat(element, "[]", NULL);
    }
    if (bootstrap_from(class, instruction, "java/lang/invoke/StringConcatFactory"))
        return g_strdup("java.lang.String");
    const char *result = strchr(constant->descriptor, ')');
    bool captures = instruction->op == OP_INVOKEDYNAMIC && !g_str_has_prefix(constant->descriptor, "()");
    g_autofree char *lambda =
        captures && result && instruction_callee(class, instruction) ? name_next_class(&result) : NULL;
    return lambda ? name_dotted(lambda) : NULL;
}

bool instruction_is_branch(const Instruction *instruction) {
    int op = instruction->op;
    return (op >= OP_IFEQ && op <= OP_IF_ACMPNE) || op == OP_IFNULL || op == OP_IFNONNULL || op == OP_TABLESWITCH ||
           op == OP_LOOKUPSWITCH;
}
