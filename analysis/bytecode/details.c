// What differs in a class besides its code: supertypes, modifiers, fields, constants and annotations.
#include "analysis/bytecode/diff.h"
#include "analysis/bytecode/fingerprint.h"
#include "analysis/bytecode/names.h"
#include "analysis/text/pattern.h"

#include <string.h>

enum { QUOTED_MAX = 160 };

typedef struct {
    CodeDiff *code;
    Group *group;
} Comparison;

// `synchronized` and `static` on a method count as its code.
static const struct {
    unsigned bit;
    const char *word;
    bool of_class, of_field, of_method;
} MODIFIERS[] = {
    {ACC_PUBLIC, "public", true, true, true},         {ACC_PROTECTED, "protected", false, true, true},
    {ACC_PRIVATE, "private", false, true, true},      {ACC_FINAL, "final", true, true, true},
    {ACC_STATIC, "static", false, true, false},       {ACC_VOLATILE, "volatile", false, true, false},
    {ACC_TRANSIENT, "transient", false, true, false}, {ACC_INTERFACE, "an interface", true, false, false},
    {ACC_ABSTRACT, "abstract", true, false, false},
};

// `member` is NULL for a detail of the class itself. Returns the sentence.
G_GNUC_PRINTF(4, 5)
static const char *say(Comparison *comparison, const ClassFile *class, const Member *member, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *what = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const char *detail =
        diff_keep(comparison->code, g_strdup_printf("`%s%s%s` %s", name_simple(class->name), member ? "." : "",
                                                    member ? member->name : "", what));
    group_add_detail(comparison->group, detail);
    return detail;
}

static void compare_modifiers(Comparison *comparison, const ClassFile *class, const Member *member) {
    unsigned was = member ? member->twin->access : class->twin->access, is = member ? member->access : class->access;
    for (size_t i = 0; i < G_N_ELEMENTS(MODIFIERS); i++) {
        bool applies = !member             ? MODIFIERS[i].of_class
                       : member->is_method ? MODIFIERS[i].of_method
                                           : MODIFIERS[i].of_field;
        if (applies && (was ^ is) & MODIFIERS[i].bit)
            say(comparison, class, member, "%s %s", is & MODIFIERS[i].bit ? "became" : "is no longer",
                MODIFIERS[i].word);
    }
}

// The annotations of `own` that `other` lacks, as they would be written.
static char *annotations_beyond(const char *own, const char *other) {
    g_auto(GStrv) mine = g_strsplit(own, "\n", -1), theirs = g_strsplit(other, "\n", -1);
    g_autoptr(GString) all = g_string_new(NULL);
    for (char **annotation = mine; *annotation; annotation++)
        if (**annotation && !g_strv_contains((const char *const *)theirs, *annotation))
            g_string_append_printf(all, "%s%s", all->len ? " " : "", *annotation);
    g_autofree char *valid = g_utf8_make_valid(all->str, all->len);
    g_autofree char *brief = pattern_replace(PATTERN("(?<=@)[\\w/]+/|(?<=\\()value=|\\(\\)"), valid, "");
    g_autofree char *start = g_utf8_substring(brief, 0, MIN(g_utf8_strlen(brief, -1), QUOTED_MAX));
    return *brief ? g_strdup_printf("`%s%s`", start, strlen(start) < strlen(brief) ? "…" : "") : NULL;
}

static void compare_annotations(Comparison *comparison, const ClassFile *class, const Member *member) {
    const char *was = member ? member->twin->annotations : class->twin->annotations;
    const char *is = member ? member->annotations : class->annotations;
    if (g_str_equal(was, is))
        return;
    g_autofree char *lost = annotations_beyond(was, is), *gained = annotations_beyond(is, was);
    const char *detail = lost && gained ? say(comparison, class, member, "has %s instead of %s", gained, lost)
                         : lost         ? say(comparison, class, member, "lost %s", lost)
                                : say(comparison, class, member, "gained %s", gained ? gained : "an annotation");
    g_hash_table_insert(comparison->code->details, member ? (void *)member : (void *)class, (char *)detail);
}

static void compare_constant(Comparison *comparison, const Member *field) {
    const Member *old = field->twin;
    if (fingerprint_constant(old->class, old->constant, (Naming){0}) ==
        fingerprint_constant(field->class, field->constant, (Naming){0}))
        return;
    constants_add(comparison->code, field);
    g_autofree char *was = constant_describe(classfile_constant(old->class, old->constant));
    g_autofree char *is = constant_describe(classfile_constant(field->class, field->constant));
    if (old->constant && field->constant)
        say(comparison, field->class, field, "changed from %.*s to %.*s", QUOTED_MAX, was, QUOTED_MAX, is);
    else
        say(comparison, field->class, field, field->constant ? "became a constant" : "is no longer a constant");
}

// The order of instance fields decides which of them share a cache line.
static bool keeps_layout(const ClassFile *head) {
    const GPtrArray *old = head->twin->fields;
    guint at = 0;
    for (guint i = 0; i < head->fields->len; i++) {
        const Member *field = head->fields->pdata[i];
        if (!field->twin || field->access & (ACC_STATIC | ACC_SYNTHETIC))
            continue;
        while (at < old->len && old->pdata[at] != field->twin)
            at++;
        if (at == old->len)
            return false;
    }
    return true;
}

static void compare_fields(Comparison *comparison, const ClassFile *base, const ClassFile *head) {
    for (guint i = 0; i < base->fields->len; i++)
        if (!((const Member *)base->fields->pdata[i])->twin)
            say(comparison, base, base->fields->pdata[i], "was removed");
    for (guint i = 0; i < head->fields->len; i++) {
        const Member *field = head->fields->pdata[i];
        if (!field->twin) {
            const char *detail = say(comparison, head, field, "was added");
            if (*field->annotations)
                g_hash_table_insert(comparison->code->details, (Member *)field, (char *)detail);
            continue;
        }
        if (!g_str_equal(field->name, field->twin->name) && !(field->access & ACC_SYNTHETIC))
            say(comparison, head, field, "was called `%s`", field->twin->name);
        comparison->group->differs |= fingerprint_descriptor(field->descriptor, (Naming){.loose = true}) !=
                                      fingerprint_descriptor(field->twin->descriptor, (Naming){.loose = true});
        compare_modifiers(comparison, head, field);
        compare_annotations(comparison, head, field);
        compare_constant(comparison, field);
    }
    if (!keeps_layout(head))
        say(comparison, head, NULL, "has its fields in another order");
}

static guint64 hash_names(const GPtrArray *names) {
    guint64 sum = 0;
    for (guint i = 0; i < names->len; i++)
        sum += fingerprint_class_name(names->pdata[i], (Naming){.loose = true});
    return sum;
}

void details_compare(CodeDiff *code, const ClassFile *base, const ClassFile *head) {
    Comparison comparison = {.code = code, .group = group_of_class(code, head ? head : base)};
    if (!base || !head) {
        say(&comparison, head ? head : base, NULL, head ? "was added" : "was removed");
        return;
    }
    g_autofree char *old_name = name_dotted(base->name);
    if (fingerprint_class_name(base->name, (Naming){.loose = true}) !=
        fingerprint_class_name(head->name, (Naming){.loose = true}))
        say(&comparison, head, NULL, "was called `%s`", old_name);
    if (base->release != head->release)
        say(&comparison, head, NULL, "is compiled for Java %u instead of %u", head->release, base->release);
    if (hash_names(base->supertypes) != hash_names(head->supertypes))
        say(&comparison, head, NULL, "has other supertypes");
    if (hash_names(base->permitted) != hash_names(head->permitted))
        say(&comparison, head, NULL, "permits other subclasses");
    compare_modifiers(&comparison, head, NULL);
    compare_annotations(&comparison, head, NULL);
    compare_fields(&comparison, base, head);
    for (guint i = 0; i < head->methods->len; i++) {
        const Member *method = head->methods->pdata[i];
        if (method->twin && method->twin->class == base) {
            compare_modifiers(&comparison, head, method);
            compare_annotations(&comparison, head, method);
        }
    }
}
