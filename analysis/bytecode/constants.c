// The compiler copies a constant's value into every class that uses it, so an edit shows up in classes nobody touched.
// Since Java 9 it also leaves the declaring class's name in their pools.
#include "analysis/bytecode/diff.h"
#include "analysis/bytecode/fingerprint.h"

#include <string.h>

static void append_value(GString *key, const Constant *text, int tag, guint64 bits) {
    if (text)
        g_string_append_printf(key, "\n%zu %s", strlen(text->text), text->text);
    else
        g_string_append_printf(key, "\n%d:%" G_GUINT64_FORMAT, tag, bits);
}

static void append_declared(GString *key, const Member *field) {
    const Constant *value = classfile_constant(field->class, field->constant);
    append_value(key, value->tag == POOL_STRING ? value : NULL, value->tag, value->bits);
}

static void append_pushed(GString *key, const Member *method, const Instruction *instruction) {
    const Constant *pushed = classfile_constant(method->class, instruction->constant);
    append_value(key, pushed->tag == POOL_STRING ? pushed : NULL, instruction->number_tag, instruction->value);
}

static void index_last(CodeDiff *code, const char *class, const char *values) {
    g_autofree char *key = g_strconcat(class, values, NULL);
    if (!g_hash_table_contains(code->first_constants, key))
        g_hash_table_insert(code->first_constants, g_steal_pointer(&key), GUINT_TO_POINTER(code->constants->len));
}

void constants_add(CodeDiff *code, const Member *field) {
    g_ptr_array_add(code->constants, (Member *)field);
    index_last(code, field->class->name, "");
    if (!field->constant || !field->twin->constant)
        return;
    g_autoptr(GString) values = g_string_new(NULL);
    append_declared(values, field->twin);
    append_declared(values, field);
    index_last(code, "", values->str);
    index_last(code, field->class->name, values->str);
}

// Counted from 1; 0 if there is none.
static guint first_place(const CodeDiff *code, const char *class, const char *values) {
    g_autofree char *key = g_strconcat(class, values, NULL);
    return GPOINTER_TO_UINT(g_hash_table_lookup(code->first_constants, key));
}

static const Member *constant_at(const CodeDiff *code, guint place) {
    return place ? code->constants->pdata[place - 1] : NULL;
}

// The first changed constant of a class in `user`'s pool, with these values unless they are "".
static const Member *first_mentioned(const CodeDiff *code, const ClassFile *user, const char *values, bool own_too) {
    guint first = 0;
    for (unsigned i = 1; i < user->pool_size; i++) {
        guint place = user->pool[i].tag == POOL_CLASS ? first_place(code, user->pool[i].text, values) : 0;
        if (place && (!first || place < first) && (own_too || constant_at(code, place)->class != user))
            first = place;
    }
    return constant_at(code, first);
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
    bool known = sources_known(code->sources);
    if (pairs->len > 0) {
        g_autoptr(GString) values = g_string_new(NULL);
        append_pushed(values, base, instruction_at(pairs, 0));
        append_pushed(values, head, instruction_at(pairs, 1));
        const Member *field = known ? constant_at(code, first_place(code, "", values->str))
                                    : first_mentioned(code, head->class, values->str, true);
        if (field && swaps_value(pairs, base, head, field))
            return field;
    }
    // An unedited method has the value folded into an expression, or a branch that the value made dead or live.
    return known && g_str_equal(base->descriptor, head->descriptor) ? first_mentioned(code, head->class, "", true)
                                                                    : NULL;
}

const Member *constants_mentioned(const CodeDiff *code, const ClassFile *class) {
    return first_mentioned(code, class, "", false);
}
