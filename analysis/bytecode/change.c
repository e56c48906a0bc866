// One changed method: its shape on each side, what it calls and allocates, and the lines where it was edited.
#include "analysis/bytecode/diff.h"
#include "analysis/bytecode/fingerprint.h"
#include "analysis/bytecode/hash.h"
#include "analysis/bytecode/names.h"

#include <string.h>

enum {
    DECLARATION_LINES = 3, // how far above its first instruction a method's signature is looked for
    REF_INVOKE_VIRTUAL = 5,
    REF_INVOKE_INTERFACE = 9,
};

typedef struct {
    CodeDiff *code;
    Change *change;
    GArray *instructions[SIDES]; // empty on the side that lacks the method
    bool *edited;                // for each of head's instructions
    guint first_difference;      // on head
    GHashTable *calls;           // a name, to its place in the change's calls, from 1
    GHashTable *allocations;     // a type, to its sites on head less those on base
} Study;

static bool same_at(const GArray *a, guint i, const GArray *b, guint j) {
    return g_array_index(a, guint64, i) == g_array_index(b, guint64, j);
}

static void count(GHashTable *counts, const void *key, int step) {
    g_hash_table_insert(counts, (void *)key, GINT_TO_POINTER(GPOINTER_TO_INT(g_hash_table_lookup(counts, key)) + step));
}

// Takes one of base's lines that equals this one, if any is left.
static bool take_line(GHashTable *lines, const LineRun *run) {
    count(lines, HASH_KEY(run->hash), -1);
    return GPOINTER_TO_INT(g_hash_table_lookup(lines, HASH_KEY(run->hash))) >= 0;
}

// Edited lines are those between the common start and the common end that have no equal on base.
static void mark_edits(Study *study, const GArray *was, const GArray *is) {
    guint start = 0, tail = 0, shorter = MIN(was->len, is->len);
    while (start < shorter && same_at(was, start, is, start))
        start++;
    while (start + tail < shorter && same_at(was, was->len - 1 - tail, is, is->len - 1 - tail))
        tail++;
    study->first_difference = start;
    g_autoptr(GArray) old = fingerprint_lines(study->instructions[BASE], was);
    g_autoptr(GArray) new = fingerprint_lines(study->instructions[HEAD], is);
    g_autoptr(GHashTable) lines = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < old->len; i++)
        count(lines, HASH_KEY(g_array_index(old, LineRun, i).hash), 1);
    for (guint i = 0; i < new->len; i++) {
        const LineRun *run = &g_array_index(new, LineRun, i);
        if (!take_line(lines, run) && run->end > start && run->start <= is->len - tail)
            memset(study->edited + run->start, true, run->end - run->start);
    }
}

// With the same instructions on both sides, the edit is in a slot or a jump, or else in the declaration.
static guint first_rewiring(const GArray *old, const GArray *new) {
    for (guint i = 0; i < new->len; i++)
        if (instruction_at(old, i)->slot != instruction_at(new, i)->slot ||
            instruction_at(old, i)->targets != instruction_at(new, i)->targets)
            return i;
    return 0;
}

static void find_edits(Study *study) {
    const Member *const *members = study->change->members;
    const GArray *old = study->instructions[BASE], *new = study->instructions[HEAD];
    study->edited = g_new0(bool, new->len + 1);
    if (study->change->method.change == CODE_ADDED)
        memset(study->edited, true, new->len);
    if (study->change->method.change != CODE_MODIFIED)
        return;
    g_autoptr(GArray) was = fingerprint_instructions(members[BASE], old, (Naming){.build = &study->code->builds[BASE]});
    g_autoptr(GArray) is = fingerprint_instructions(members[HEAD], new, (Naming){.build = &study->code->builds[HEAD]});
    mark_edits(study, was, is);
    if (study->first_difference == new->len)
        study->first_difference = old->len == new->len ? first_rewiring(old, new) : new->len - (new->len > 0);
}

static GArray *list_edited_lines(const Study *study) {
    GArray *lines = g_array_new(false, false, sizeof(guint16));
    for (guint i = 0, last = 0; i < study->instructions[HEAD]->len; i++) {
        const Instruction *now = instruction_at(study->instructions[HEAD], i);
        if (study->edited[i] && now->line != last) {
            g_array_append_val(lines, now->line);
            last = now->line;
        }
    }
    return lines;
}

// The changed class whose inline function this is, or NULL.
static const ClassFile *inlined_from(const Study *study, const SourceLine *line) {
    const ClassFile *class = line->from_class ? build_class(&study->code->builds[HEAD], line->from_class) : NULL;
    return class && diff_owner(study->code, class)->origin == CODE_PROJECT ? class : NULL;
}

// `from` may be NULL; it is set as inlined_from() gives.
static CodePlace place_at(const Study *study, int side, guint index, const ClassFile **from) {
    const ClassFile *class = study->change->members[side]->class;
    const GArray *instructions = study->instructions[side];
    SourceLine line = source_line(class, index < instructions->len ? instruction_at(instructions, index)->line : 0);
    const ClassFile *origin = side == HEAD ? inlined_from(study, &line) : NULL;
    g_free(line.from_class);
    if (from)
        *from = origin;
    g_autofree char *source = source_of_class(origin ? origin : class);
    return sources_place(study->code->sources, source, side, origin ? line.from_line : line.line);
}

// The first edited instruction, in a line that git has as edited too if there is one.
static guint first_edit(const Study *study, const char *source) {
    const GArray *instructions = study->instructions[HEAD];
    guint first = G_MAXUINT;
    for (guint i = 0; i < instructions->len; i++) {
        unsigned line = instruction_at(instructions, i)->line;
        if (!study->edited[i] || (i > 0 && study->edited[i - 1] && instruction_at(instructions, i - 1)->line == line))
            continue;
        if (sources_first_edit(study->code->sources, source, line, line, NULL))
            return i;
        first = MIN(first, i);
    }
    return first == G_MAXUINT ? study->first_difference : first;
}

// Whether git has an edit in the method. Initialisers are spread over the class, so each line is asked about.
static bool is_touched(const Study *study, const char *source) {
    const GArray *instructions = study->instructions[HEAD];
    bool is_spread = *study->change->members[HEAD]->name == '<';
    for (guint i = 0, last = 0; i < instructions->len; i++) {
        unsigned line = instruction_at(instructions, i)->line, from = is_spread || i == 0 ? line : MIN(last, line);
        if (line != last && sources_first_edit(study->code->sources, source, from, line, NULL))
            return true;
        last = line;
    }
    return false;
}

static void place_constant(Study *study, const Member *field) {
    CodeDiff *code = study->code;
    g_autofree char *source = source_of_class(field->class);
    unsigned line = sources_first_edit(code->sources, source, 1, G_MAXUINT, field->name);
    study->change->inlined = field->class;
    study->change->method.constant = diff_keep(code, name_of_member(field->class->name, field->name));
    study->change->method.place = sources_place(code->sources, source, HEAD, line);
}

static void find_place(Study *study) {
    Change *change = study->change;
    const Member *base = change->members[BASE], *head = change->members[HEAD];
    if (!head) {
        change->method.place = place_at(study, BASE, 0, NULL);
        return;
    }
    g_autofree char *source = source_of_class(head->class);
    guint first = first_edit(study, source);
    CodePlace *place = &change->method.place;
    *place = place_at(study, HEAD, first, &change->inlined);
    bool touched = is_touched(study, source);
    if (touched || change->method.change != CODE_MODIFIED)
        change->inlined = NULL;
    unsigned declaration = 0;
    if (first == 0 && !study->edited[0] && place->line > 0)
        declaration = sources_first_edit(study->code->sources, source,
                                         place->line - MIN(place->line, DECLARATION_LINES), place->line, head->name);
    if (declaration)
        *place = sources_place(study->code->sources, source, HEAD, declaration);
    if (change->method.change == CODE_MODIFIED && change->method.origin == CODE_PROJECT && !change->inlined) {
        const Member *field = constants_explain(study->code, base, head, touched || declaration);
        if (field)
            place_constant(study, field);
    }
}

static char *callee_name(const Build *build, const Constant *callee) {
    const Member *member = build_resolve(build, callee);
    if (member && build->is_base && member->twin)
        member = member->twin;
    if (member)
        return name_of_member(member->class->name, member->name);
    return name_of_member(*callee->text == '[' ? "java/lang/Object" : callee->text, callee->name);
}

static void note_call(Study *study, int side, guint index, const Constant *callee, GHashTable *placed) {
    CodeMethod *method = &study->change->method;
    const char *name = diff_keep(study->code, callee_name(&study->code->builds[side], callee));
    if (!g_hash_table_contains(study->calls, name)) {
        CodeCall call = {.name = name, .place = side == HEAD ? place_at(study, HEAD, index, NULL) : method->place};
        g_array_append_val(method->calls, call);
        g_hash_table_insert(study->calls, (char *)name, GUINT_TO_POINTER(method->calls->len));
    }
    guint at = GPOINTER_TO_UINT(g_hash_table_lookup(study->calls, name)) - 1;
    CodeCall *call = &g_array_index(method->calls, CodeCall, at);
    int op = instruction_at(study->instructions[side], index)->op;
    call->is_virtual |= callee->tag == POOL_METHOD_HANDLE
                            ? callee->first == REF_INVOKE_VIRTUAL || callee->first == REF_INVOKE_INTERFACE
                            : op == OP_INVOKEVIRTUAL || op == OP_INVOKEINTERFACE;
    *(side == HEAD ? &call->head : &call->base) += 1;
    if (side == HEAD && study->edited[index] && g_hash_table_add(placed, (char *)name))
        call->place = place_at(study, HEAD, index, NULL);
}

// Sets the place, unless it is set already or the instruction is not an edited one.
static void note_site(const Study *study, int side, guint index, CodePlace *place) {
    if (side == HEAD && study->edited[index] && !place->file)
        *place = place_at(study, HEAD, index, NULL);
}

static void note_allocation(Study *study, int side, char *type) {
    g_autofree char *slashed = g_strdelimit(g_strdup(type), ".", '/');
    const ClassFile *class = side == BASE ? build_class(&study->code->builds[BASE], slashed) : NULL;
    const char *name = diff_keep(study->code, type);
    if (class && class->twin)
        name = diff_keep(study->code, name_dotted(class->twin->name));
    if (side == HEAD && !g_hash_table_contains(study->allocations, name))
        g_ptr_array_add(study->change->method.new_types, (char *)name);
    count(study->allocations, name, side == HEAD ? 1 : -1);
}

static CodeShape measure(Study *study, int side) {
    const Member *member = study->change->members[side];
    if (!member)
        return (CodeShape){0};
    CodeMethod *method = &study->change->method;
    CodeShape shape = {.name = diff_keep(study->code, name_of_member(member->class->name, member->name)),
                       .size = member->code.left,
                       .monitors = !!(member->access & ACC_SYNCHRONIZED)};
    g_autoptr(GHashTable) placed = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < study->instructions[side]->len; i++) {
        const Instruction *now = instruction_at(study->instructions[side], i);
        const Constant *callee = instruction_callee(member->class, now);
        char *type = instruction_allocation(member->class, now);
        shape.first_line =
            shape.first_line && now->line ? MIN(shape.first_line, now->line) : shape.first_line | now->line;
        shape.last_line = MAX(shape.last_line, now->line);
        shape.branches += instruction_is_branch(now);
        shape.loops += now->starts_loop;
        shape.allocations += type != NULL;
        shape.monitors += now->op == OP_MONITORENTER;
        if (callee)
            note_call(study, side, i, callee, placed);
        if (now->op == OP_MONITORENTER)
            note_site(study, side, i, &method->monitor);
        if (type) {
            note_site(study, side, i, &method->allocation);
            note_allocation(study, side, type);
        }
    }
    return shape;
}

static void measure_both(Study *study) {
    CodeMethod *method = &study->change->method;
    method->head = measure(study, HEAD);
    method->base = measure(study, BASE);
    for (guint i = method->new_types->len; i-- > 0;)
        if (GPOINTER_TO_INT(g_hash_table_lookup(study->allocations, method->new_types->pdata[i])) <= 0)
            g_ptr_array_remove_index(method->new_types, i);
    if (!method->allocation.file || method->constant)
        method->allocation = method->place;
    if (!method->monitor.file || method->constant)
        method->monitor = method->place;
}

static GArray *decode_or_none(const Member *method) {
    return method ? instructions_decode(method) : g_array_new(false, false, sizeof(Instruction));
}

Change *change_new(CodeDiff *code, CodeChange kind, const Member *base, const Member *head) {
    const Member *member = head ? head : base;
    const Owner *owner = diff_owner(code, member->class);
    Change *change = g_new(Change, 1);
    *change = (Change){.members = {base, head}};
    change->method = (CodeMethod){
        .name = diff_keep(code, name_of_member(member->class->name, member->name)),
        .descriptor = member->descriptor,
        .change = kind,
        .calls = g_array_new(false, false, sizeof(CodeCall)),
        .new_types = g_ptr_array_new(),
        .is_benchmark = annotations_have_jmh(member->annotations, "Benchmark"),
        .is_fixture = annotations_mark_fixture(member->annotations),
        .origin = owner->origin,
        .dependency = owner_dependency(owner),
    };
    g_autoptr(GArray) old = decode_or_none(base), new = decode_or_none(head);
    // Kept strings are unique, so their addresses serve as keys.
    g_autoptr(GHashTable) calls = g_hash_table_new(NULL, NULL), allocations = g_hash_table_new(NULL, NULL);
    Study study = {
        .code = code, .change = change, .instructions = {old, new}, .calls = calls, .allocations = allocations};
    find_edits(&study);
    change->edited_lines = list_edited_lines(&study);
    find_place(&study);
    measure_both(&study);
    g_free(study.edited);
    return change;
}

void change_free(Change *change) {
    g_array_unref(change->method.calls);
    g_array_unref(change->edited_lines);
    g_ptr_array_unref(change->method.new_types);
    g_free(change);
}
