// The compiler copies a constant's value into every class that uses it, so an edit shows up in classes nobody touched.
// Since Java 9 it also leaves the declaring class's name in their pools.
#include "analysis/bytecode/diff.h"
#include "analysis/bytecode/fingerprint.h"

static bool mentions(const ClassFile *class, const ClassFile *other) {
    for (unsigned i = 1; i < class->pool_size; i++)
        if (class->pool[i].tag == POOL_CLASS && g_str_equal(class->pool[i].text, other->name))
            return true;
    return false;
}

static bool pushes_value_of(const Member *method, const Instruction *instruction, const Member *field) {
    const Constant *value = classfile_constant(field->class, field->constant);
    const Constant *pushed = classfile_constant(method->class, instruction->constant);
    if (instruction->op != OP_LDC || !field->constant)
        return false;
    return value->tag == POOL_STRING ? pushed->tag == POOL_STRING && g_str_equal(pushed->text, value->text)
                                     : instruction->number_tag == value->tag && instruction->value == value->bits;
}

// Whether the two versions differ only in pushing the field's new value for its old one.
static bool swaps_value(const CodeDiff *code, const Member *base, const Member *head, const Member *field) {
    g_autoptr(GArray) old = instructions_decode(base), new = instructions_decode(head);
    if (old->len != new->len)
        return false;
    g_autoptr(GArray) was = fingerprint_instructions(base, old, (Naming){.build = &code->builds[BASE]});
    g_autoptr(GArray) is = fingerprint_instructions(head, new, (Naming){.build = &code->builds[HEAD]});
    guint swaps = 0;
    for (guint i = 0; i < new->len; i++) {
        if (g_array_index(was, guint64, i) == g_array_index(is, guint64, i))
            continue;
        if (!pushes_value_of(base, instruction_at(old, i), field->twin) ||
            !pushes_value_of(head, instruction_at(new, i), field))
            return false;
        swaps++;
    }
    return swaps > 0;
}

const Member *constants_explain(const CodeDiff *code, const Member *base, const Member *head, bool touched) {
    bool known = sources_known(code->sources);
    const Member *folded = NULL;
    for (guint i = 0; i < code->constants->len && !touched; i++) {
        const Member *field = code->constants->pdata[i];
        bool mentioned = mentions(head->class, field->class);
        if ((mentioned || known) && swaps_value(code, base, head, field))
            return field;
        // An unedited method has the value folded into an expression, or a branch that the value made dead or live.
        if (mentioned && known && !folded && g_str_equal(base->descriptor, head->descriptor))
            folded = field;
    }
    return folded;
}

const Member *constants_mentioned(const CodeDiff *code, const ClassFile *class) {
    for (guint i = 0; i < code->constants->len; i++) {
        const Member *field = code->constants->pdata[i];
        if (field->class != class && mentions(class, field->class))
            return field;
    }
    return NULL;
}
