#include "analysis/bytecode/fingerprint.h"

#include "analysis/bytecode/hash.h"
#include "analysis/bytecode/names.h"

#include <string.h>

// Dynamic constants can refer to one another without end.
enum { NESTING_MAX = 8, ARGUMENTS_MAX = 1 << 14 };

static guint64 hash_name(const char *name, bool loose) {
    guint64 hash = 1;
    while (*name) {
        size_t number = loose ? name_number_length(name) : 0;
        hash = hash_byte(hash, *name);
        name += number ? number : 1;
    }
    return hash;
}

guint64 fingerprint_class_name(const char *name, Naming naming) {
    if (*name == '[')
        return fingerprint_descriptor(name, naming);
    size_t outer = naming.self ? name_outer_length(naming.self) : 0;
    if (outer && strncmp(name, naming.self, outer) == 0 && (name[outer] == '\0' || name[outer] == '$'))
        return hash_name(name + outer, naming.loose);
    const char *renamed = naming.build ? g_hash_table_lookup(naming.build->renamed, name) : NULL;
    return hash_name(renamed ? renamed : name, naming.loose);
}

guint64 fingerprint_descriptor(const char *descriptor, Naming naming) {
    guint64 hash = 2;
    for (const char *at = descriptor; *at;) {
        g_autofree char *name = *at == 'L' ? name_next_class(&at) : NULL;
        if (name)
            hash = hash_number(hash, *name == '[' ? 0 : fingerprint_class_name(name, naming));
        else
            hash = hash_byte(hash, *at++);
    }
    return hash;
}

guint64 fingerprint_member_name(const char *name, Naming naming) {
    bool is_captured = g_str_has_prefix(name, "val$") || *name == '$';
    if (naming.loose && (is_captured || (strstr(name, "lambda") && name_has_number(name))))
        return 0;
    return hash_name(name, naming.loose);
}

static guint64 hash_reference(const Constant *reference, Naming naming) {
    const Member *member = naming.build ? build_resolve(naming.build, reference) : NULL;
    const char *name = reference->name;
    guint64 owner = fingerprint_class_name(reference->text, naming);
    if (member && member->twin) {
        const Member *on_head = naming.build->is_base ? member->twin : member;
        name = on_head->name;
        if (member->class->twin != member->twin->class)
            owner = hash_name(on_head->class->name, naming.loose);
    } else if (member && !naming.loose && naming.build->is_base && member_is_numbered(member)) {
        name = ""; // it is gone, though another may have its number now
    }
    return hash_number(hash_number(owner, fingerprint_member_name(name, naming)),
                       fingerprint_descriptor(reference->descriptor, naming));
}

static guint64 hash_constant(const ClassFile *class, unsigned index, Naming naming, unsigned depth, int *budget) {
    const Constant *constant = classfile_constant(class, index);
    switch (constant->tag) {
    case POOL_CLASS:
        return fingerprint_class_name(constant->text, naming);
    case POOL_FIELD ... POOL_INTERFACE_METHOD:
        return hash_reference(constant, naming);
    case POOL_METHOD_HANDLE:
        return hash_number(hash_reference(constant, naming), constant->first);
    case POOL_METHOD_TYPE:
        return fingerprint_descriptor(constant->descriptor, naming);
    case POOL_DYNAMIC:
    case POOL_INVOKE_DYNAMIC: {
        const Bootstrap *bootstrap = &g_array_index(class->bootstraps, Bootstrap, constant->first);
        guint64 hash = hash_text(fingerprint_descriptor(constant->descriptor, naming), constant->name);
        hash = hash_number(hash, hash_reference(&class->pool[bootstrap->handle], naming));
        for (Cursor in = bootstrap->arguments; in.left > 0 && depth < NESTING_MAX && (*budget)-- > 0;)
            hash = hash_number(hash, hash_constant(class, cursor_big(&in, 2), naming, depth + 1, budget));
        return hash;
    }
    default:
        return hash_text(hash_number(constant->tag, constant->bits), constant->text);
    }
}

guint64 fingerprint_constant(const ClassFile *class, unsigned index, Naming naming) {
    return index ? hash_constant(class, index, naming, 0, &(int){ARGUMENTS_MAX}) : 0;
}

// Kotlin passes a variable's name to its null checks, for their messages.
static bool is_name_for_check(const ClassFile *class, const Instruction *instruction, const Instruction *next) {
    if (instruction->op != OP_LDC || next->op != OP_INVOKESTATIC)
        return false;
    const Constant *callee = &class->pool[next->constant];
    return class->pool[instruction->constant].tag == POOL_STRING &&
           g_str_equal(callee->text, "kotlin/jvm/internal/Intrinsics") && g_str_has_prefix(callee->name, "check");
}

GArray *fingerprint_instructions(const Member *method, const GArray *instructions, Naming naming) {
    GArray *hashes = g_array_sized_new(false, false, sizeof(guint64), instructions->len);
    for (guint i = 0; i < instructions->len; i++) {
        const Instruction *now = instruction_at(instructions, i);
        guint64 hash = hash_number(now->op << 8 | now->number_tag, now->value);
        if (now->constant && !(i + 1 < instructions->len && is_name_for_check(method->class, now, now + 1)))
            hash = hash_number(hash, fingerprint_constant(method->class, now->constant, naming));
        g_array_append_val(hashes, hash);
    }
    return hashes;
}

guint64 fingerprint_method(const Member *method, Naming naming) {
    g_autoptr(GArray) instructions = instructions_decode(method);
    g_autoptr(GArray) hashes = fingerprint_instructions(method, instructions, naming);
    guint64 hash = hash_number(fingerprint_descriptor(method->descriptor, naming),
                               method->access & (ACC_STATIC | ACC_SYNCHRONIZED | ACC_NATIVE));
    for (guint i = 0; i < instructions->len; i++) {
        const Instruction *now = instruction_at(instructions, i);
        hash = hash_number(hash_number(hash, g_array_index(hashes, guint64, i)), now->targets + now->slot);
    }
    for (Cursor in = method->handlers; in.left > 0;) {
        cursor_take(&in, 6); // its range is among the instructions' targets
        hash = hash_number(hash, fingerprint_constant(method->class, cursor_big(&in, 2), naming));
    }
    return hash;
}

GArray *fingerprint_lines(const GArray *instructions, const GArray *hashes) {
    GArray *runs = g_array_new(false, false, sizeof(LineRun));
    for (LineRun run = {0}; run.end < instructions->len;) {
        run = (LineRun){.start = run.end, .end = run.end};
        unsigned line = instruction_at(instructions, run.start)->line;
        for (; run.end < instructions->len && instruction_at(instructions, run.end)->line == line; run.end++)
            run.hash = hash_number(run.hash, g_array_index(hashes, guint64, run.end));
        g_array_append_val(runs, run);
    }
    return runs;
}
