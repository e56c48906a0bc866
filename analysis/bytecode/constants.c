// The compiler copies a constant's value into every class that uses it, so an edit shows up in classes nobody touched.
// Since Java 9 it also leaves the declaring class's name in their pools.
#include "analysis/bytecode/diff.h"
#include "analysis/bytecode/fingerprint.h"

// The names of the classes in its pool.
static GHashTable *mentioned_by(const ClassFile *class) {
    GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 1; i < class->pool_size; i++)
        if (class->pool[i].tag == POOL_CLASS)
            g_hash_table_add(names, (char *)class->pool[i].text);
    return names;
}

static bool pushes_value_of(const Member *method, const Instruction *instruction, const Member *field) {
    const Constant *value = classfile_constant(field->class, field->constant);
    const Constant *pushed = classfile_constant(method->class, instruction->constant);
    if (instruction->op != OP_LDC || !field->constant)
        return false;
    return value->tag == POOL_STRING ? pushed->tag == POOL_STRING && g_str_equal(pushed->text, value->text)
                                     : instruction->number_tag == value->tag && instruction->value == value->bits;
}

// The instructions that differ, as pairs of base's and head's; none if the lengths do.
static GArray *differences(const CodeDiff *code, const Member *base, const Member *head) {
    GArray *pairs = g_array_new(false, false, sizeof(Instruction));
    g_autoptr(GArray) old = instructions_decode(base), new = instructions_decode(head);
    g_autoptr(GArray) was = fingerprint_instructions(base, old, (Naming){.build = &code->builds[BASE]});
    g_autoptr(GArray) is = fingerprint_instructions(head, new, (Naming){.build = &code->builds[HEAD]});
    for (guint i = 0; old->len == new->len &&i < new->len; i++) {
        if (g_array_index(was, guint64, i) != g_array_index(is, guint64, i)) {
            g_array_append_vals(pairs, instruction_at(old, i), 1);
            g_array_append_vals(pairs, instruction_at(new, i), 1);
        }
    }
    return pairs;
}

// Whether each pair pushes the field's new value for its old one.
static bool swaps_value(const GArray *pairs, const Member *base, const Member *head, const Member *field) {
    for (guint i = 0; i < pairs->len; i += 2)
        if (!pushes_value_of(base, instruction_at(pairs, i), field->twin) ||
            !pushes_value_of(head, instruction_at(pairs, i + 1), field))
            return false;
    return pairs->len > 0;
}

const Member *constants_explain(const CodeDiff *code, const Member *base, const Member *head, bool touched) {
    if (touched || code->constants->len == 0)
        return NULL;
    g_autoptr(GArray) pairs = differences(code, base, head);
    g_autoptr(GHashTable) mentions = mentioned_by(head->class);
    bool known = sources_known(code->sources);
    const Member *folded = NULL;
    for (guint i = 0; i < code->constants->len; i++) {
        const Member *field = code->constants->pdata[i];
        bool mentioned = g_hash_table_contains(mentions, field->class->name);
        if ((mentioned || known) && swaps_value(pairs, base, head, field))
            return field;
        // An unedited method has the value folded into an expression, or a branch that the value made dead or live.
        if (mentioned && known && !folded && g_str_equal(base->descriptor, head->descriptor))
            folded = field;
    }
    return folded;
}

const Member *constants_mentioned(const CodeDiff *code, const ClassFile *class) {
    g_autoptr(GHashTable) mentions = mentioned_by(class);
    for (guint i = 0; i < code->constants->len; i++) {
        const Member *field = code->constants->pdata[i];
        if (field->class != class && g_hash_table_contains(mentions, field->class->name))
            return field;
    }
    return NULL;
}
