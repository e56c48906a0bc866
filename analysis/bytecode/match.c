// Which class, field and method of head is which of base. Each stage gives a key to all that is still unmatched, and
// pairs those with equal keys; the stages go from the surest sign to the weakest.
#include "analysis/bytecode/fingerprint.h"
#include "analysis/bytecode/hash.h"
#include "analysis/bytecode/names.h"

#include <string.h>

enum {
    NO_KEY = 0,
    CANDIDATES_MAX = 64,
    DISTINCTIVE_BYTES = 12, // shorter bodies are alike by chance
    RENAME_ROUNDS_MAX = 8,
};

typedef struct {
    guint64 (*key)(const Build *build, const void *item);
    double likeness; // of two items' instructions, from 0 to 1: the least that will do
} Stage;

typedef struct {
    Build *builds;
    GPtrArray *open[SIDES];
    void (*join)(void *base, void *head);
    void (*add_hashes)(const Build *build, const void *item, GArray *hashes);
    GHashTable *sorted; // a method or a class, to the sorted hashes of its instructions
} Matcher;

static int compare_hashes(const void *a, const void *b) {
    guint64 left = *(const guint64 *)a, right = *(const guint64 *)b;
    return (left > right) - (left < right);
}

static void add_method_hashes(const Build *build, const void *method, GArray *hashes) {
    g_autoptr(GArray) instructions = instructions_decode(method);
    g_autoptr(GArray) own = fingerprint_instructions(method, instructions, (Naming){.build = build, .loose = true});
    g_array_append_vals(hashes, own->data, own->len);
}

// Constructors and bridges are much the same in all anonymous classes.
static bool is_written_out(const Member *method) {
    return *method->name != '<' && !(method->access & ACC_SYNTHETIC);
}

static void add_class_hashes(const Build *build, const void *item, GArray *hashes) {
    const GPtrArray *methods = ((const ClassFile *)item)->methods;
    for (guint i = 0; i < methods->len; i++)
        if (is_written_out(methods->pdata[i]))
            add_method_hashes(build, methods->pdata[i], hashes);
}

static const GArray *sorted_hashes(Matcher *matcher, int side, void *item) {
    GArray *hashes = g_hash_table_lookup(matcher->sorted, item);
    if (!hashes) {
        hashes = g_array_new(FALSE, FALSE, sizeof(guint64));
        matcher->add_hashes(&matcher->builds[side], item, hashes);
        g_array_sort(hashes, compare_hashes);
        g_hash_table_insert(matcher->sorted, item, hashes);
    }
    return hashes;
}

// The share of their instructions that two methods, or two classes, have in common.
static double likeness(Matcher *matcher, void *base, void *head) {
    const GArray *a = sorted_hashes(matcher, BASE, base), *b = sorted_hashes(matcher, HEAD, head);
    guint common = 0;
    for (guint i = 0, j = 0; i < a->len && j < b->len;) {
        int order = compare_hashes(&g_array_index(a, guint64, i), &g_array_index(b, guint64, j));
        common += order == 0;
        i += order <= 0;
        j += order >= 0;
    }
    return common ? 2.0 * common / (a->len + b->len) : 0;
}

static void *take_best(Matcher *matcher, void *base, GQueue *candidates, double least) {
    if (least == 0)
        return g_queue_pop_head(candidates);
    void *best = NULL;
    int tried = 0;
    for (GList *link = candidates->head; link && tried < CANDIDATES_MAX; link = link->next, tried++) {
        double score = likeness(matcher, base, link->data);
        if (score > least) {
            least = score;
            best = link->data;
        }
    }
    g_queue_remove(candidates, best);
    return best;
}

static void drop_matched(GPtrArray *open, GHashTable *matched) {
    guint kept = 0;
    for (guint i = 0; i < open->len; i++)
        if (!g_hash_table_contains(matched, open->pdata[i]))
            open->pdata[kept++] = open->pdata[i];
    g_ptr_array_set_size(open, kept);
}

// Returns whether it matched anything. All keys are taken first, since a match changes how names are read.
static bool run_stage(Matcher *matcher, Stage stage) {
    GPtrArray *base = matcher->open[BASE], *head = matcher->open[HEAD];
    if (base->len == 0 || head->len == 0)
        return false;
    g_autoptr(GHashTable) queues = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_queue_free);
    for (guint i = 0; i < head->len; i++) {
        void *key = HASH_KEY(stage.key(&matcher->builds[HEAD], head->pdata[i]));
        if (key && !g_hash_table_contains(queues, key))
            g_hash_table_insert(queues, key, g_queue_new());
        if (key)
            g_queue_push_tail(g_hash_table_lookup(queues, key), head->pdata[i]);
    }
    g_autofree GQueue **candidates = g_new0(GQueue *, base->len);
    for (guint i = 0; i < base->len; i++)
        candidates[i] = g_hash_table_lookup(queues, HASH_KEY(stage.key(&matcher->builds[BASE], base->pdata[i])));
    g_autoptr(GHashTable) matched = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < base->len; i++) {
        void *twin = candidates[i] ? take_best(matcher, base->pdata[i], candidates[i], stage.likeness) : NULL;
        if (twin) {
            matcher->join(base->pdata[i], twin);
            g_hash_table_add(matched, base->pdata[i]);
            g_hash_table_add(matched, twin);
        }
    }
    drop_matched(base, matched);
    drop_matched(head, matched);
    return g_hash_table_size(matched) > 0;
}

static void run_stages(Matcher *matcher, const Stage *stages) {
    for (; stages->key; stages++)
        run_stage(matcher, *stages);
}

static guint64 class_content(const ClassFile *class) {
    Naming naming = {.loose = true, .self = class->name};
    guint64 sum = fingerprint_class_name(class->name, naming);
    for (guint i = 0; i < class->supertypes->len; i++)
        sum = hash_number(sum, fingerprint_class_name(class->supertypes->pdata[i], naming));
    for (guint i = 0; i < class->methods->len; i++) {
        const Member *method = class->methods->pdata[i];
        sum += hash_number(fingerprint_member_name(method->name, naming), fingerprint_method(method, naming));
    }
    return sum;
}

static guint64 class_by_name(const Build *build G_GNUC_UNUSED, const void *item) {
    return hash_text(0, ((const ClassFile *)item)->name);
}

static guint64 named_class(const Build *build, const void *item) {
    return name_has_number(((const ClassFile *)item)->name) ? NO_KEY : class_by_name(build, item);
}

static guint64 numbered_by_supertypes(const Build *build G_GNUC_UNUSED, const void *item) {
    const ClassFile *class = item;
    guint64 key = fingerprint_class_name(class->name, (Naming){.loose = true});
    for (guint i = 0; i < class->supertypes->len; i++)
        key = hash_text(key, class->supertypes->pdata[i]);
    return name_has_number(class->name) ? key : NO_KEY;
}

static guint64 numbered_by_method(const Build *build, const void *item) {
    guint64 key = numbered_by_supertypes(build, item);
    const char *method = ((const ClassFile *)item)->enclosing_method;
    return key ? hash_number(key, fingerprint_member_name(method, (Naming){.loose = true})) : NO_KEY;
}

static guint64 numbered_by_method_and_content(const Build *build, const void *item) {
    guint64 key = numbered_by_method(build, item);
    return key ? hash_number(key, class_content(item)) : NO_KEY;
}

static guint64 numbered_by_method_and_signatures(const Build *build, const void *item) {
    const GPtrArray *methods = ((const ClassFile *)item)->methods;
    guint64 key = numbered_by_method(build, item), sum = 0;
    for (guint i = 0; i < methods->len; i++) {
        const Member *method = methods->pdata[i];
        if (is_written_out(method))
            sum += hash_text(fingerprint_descriptor(method->descriptor, (Naming){.loose = true}), method->name);
    }
    return key ? hash_number(key, sum) : NO_KEY;
}

static guint64 class_by_content(const Build *build G_GNUC_UNUSED, const void *item) {
    const ClassFile *class = item;
    for (guint i = 0; i < class->methods->len; i++)
        if (*((const Member *)class->methods->pdata[i])->name != '<')
            return class_content(class);
    return NO_KEY;
}

static guint64 class_by_simple_name(const Build *build G_GNUC_UNUSED, const void *item) {
    const char *name = ((const ClassFile *)item)->name;
    return name_has_number(name) ? NO_KEY : hash_text(0, name_simple(name));
}

static const Stage CLASS_STAGES[] = {
    {named_class, 0},
    {numbered_by_method_and_content, 0},
    {numbered_by_method, 0.8},
    {numbered_by_method, 0.5},
    {numbered_by_method_and_signatures, 0},
    {numbered_by_method, 0},
    {class_by_content, 0},
    {numbered_by_supertypes, 0},
    {class_by_simple_name, 0},
    {NULL, 0},
};

// A key that members share only with those of their own class's twin.
static guint64 within_class(const Build *build, const Member *member, guint64 key) {
    const ClassFile *class = member->class;
    return class->twin ? hash_number(key, GPOINTER_TO_SIZE(build->is_base ? class->twin : class)) : NO_KEY;
}

static guint64 type_of(const Build *build, const Member *member) {
    return fingerprint_descriptor(member->descriptor, (Naming){.build = build});
}

static guint64 body_of(const Build *build, const Member *method, const char *self) {
    return fingerprint_method(method, (Naming){.build = build, .loose = true, .self = self});
}

static guint64 stem_of(const Member *method) {
    g_autofree char *stem = name_without_numbers(method->name);
    return hash_text(0, stem);
}

static bool can_be_renamed(const Member *method) {
    return method->code.left > 1 && *method->name != '<';
}

static guint64 by_signature(const Build *build, const void *item) {
    const Member *member = item;
    return member_is_numbered(member) ? NO_KEY
                                      : within_class(build, member, hash_text(type_of(build, member), member->name));
}

static guint64 field_by_kind(const Build *build, const void *item) {
    const Member *field = item;
    guint64 kind = hash_number(field->access, fingerprint_constant(field->class, field->constant, (Naming){0}));
    return within_class(build, field, hash_number(kind, type_of(build, field)));
}

static guint64 numbered_by_body(const Build *build, const void *item) {
    return member_is_numbered(item) ? within_class(build, item, hash_number(stem_of(item), body_of(build, item, NULL)))
                                    : NO_KEY;
}

static guint64 numbered_by_stem(const Build *build, const void *item) {
    return member_is_numbered(item) ? within_class(build, item, stem_of(item)) : NO_KEY;
}

static guint64 numbered_by_type(const Build *build, const void *item) {
    guint64 key = numbered_by_stem(build, item);
    return key ? hash_number(key, type_of(build, item)) : NO_KEY;
}

static guint64 by_body(const Build *build, const void *item) {
    return can_be_renamed(item) ? within_class(build, item, body_of(build, item, NULL) + member_is_numbered(item))
                                : NO_KEY;
}

static guint64 by_name(const Build *build, const void *item) {
    const Member *method = item;
    return member_is_numbered(method) ? NO_KEY : within_class(build, method, hash_text(0, method->name));
}

static guint64 anywhere(const Build *build, const Member *method, const char *self) {
    if (!can_be_renamed(method))
        return NO_KEY;
    return hash_number(body_of(build, method, self), method->code.left < DISTINCTIVE_BYTES ? stem_of(method) : 0);
}

static guint64 moved_alone(const Build *build, const void *item) {
    return anywhere(build, item, NULL);
}

static guint64 moved_with_members(const Build *build, const void *item) {
    return anywhere(build, item, ((const Member *)item)->class->name);
}

static guint64 by_type(const Build *build, const void *item) {
    const Member *method = item;
    bool fits = can_be_renamed(method) && method->code.left >= DISTINCTIVE_BYTES;
    return fits ? within_class(build, method, type_of(build, method) + member_is_numbered(method)) : NO_KEY;
}

static const Stage FIELD_STAGES[] = {{by_signature, 0}, {field_by_kind, 0}, {NULL, 0}};
static const Stage SAME_NAME_STAGES[] = {{by_signature, 0}, {numbered_by_body, 0}, {NULL, 0}};
static const Stage EDITED_STAGES[] = {
    {numbered_by_stem, 0.8}, {numbered_by_stem, 0.5},
    {numbered_by_type, 0},   {by_name, 0.8},
    {by_name, 0.5},          {by_name, 0},
    {moved_alone, 0},        {moved_with_members, 0},
    {by_type, 0.8},          {NULL, 0},
};

static void join_classes(void *base, void *head) {
    ((ClassFile *)base)->twin = head;
    ((ClassFile *)head)->twin = base;
}

static void join_members(void *base, void *head) {
    ((Member *)base)->twin = head;
    ((Member *)head)->twin = base;
}

static void note_renamed(Build builds[SIDES]) {
    for (guint i = 0; i < builds[BASE].classes->len; i++) {
        const ClassFile *class = builds[BASE].classes->pdata[i];
        if (class->twin ? !g_str_equal(class->name, class->twin->name) : !!build_class(&builds[HEAD], class->name))
            g_hash_table_insert(builds[BASE].renamed, (char *)class->name,
                                (char *)(class->twin ? class->twin->name : "a class whose number another has now"));
    }
}

static void open_members(Matcher *matcher, bool methods) {
    matcher->join = join_members;
    matcher->add_hashes = add_method_hashes;
    for (int side = BASE; side < SIDES; side++) {
        g_ptr_array_set_size(matcher->open[side], 0);
        for (guint i = 0; i < matcher->builds[side].classes->len; i++) {
            const ClassFile *class = matcher->builds[side].classes->pdata[i];
            g_ptr_array_extend(matcher->open[side], methods ? class->methods : class->fields, NULL, NULL);
        }
    }
}

void builds_match(Build builds[SIDES]) {
    g_autoptr(GPtrArray) base = g_ptr_array_new(), head = g_ptr_array_new();
    g_autoptr(GHashTable) sorted = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    Matcher matcher = {builds, {base, head}, join_classes, add_class_hashes, sorted};
    g_ptr_array_extend(base, builds[BASE].classes, NULL, NULL);
    g_ptr_array_extend(head, builds[HEAD].classes, NULL, NULL);
    run_stages(&matcher, CLASS_STAGES);
    note_renamed(builds);

    open_members(&matcher, false);
    run_stages(&matcher, FIELD_STAGES);

    open_members(&matcher, true);
    run_stages(&matcher, SAME_NAME_STAGES);
    // A renamed method that calls another is recognised only once that one is.
    for (int round = 0; round < RENAME_ROUNDS_MAX && run_stage(&matcher, (Stage){by_body, 0});)
        round++;
    run_stages(&matcher, EDITED_STAGES);
}
