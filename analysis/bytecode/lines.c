#include "analysis/bytecode/lines.h"

#include "analysis/bytecode/code.h"
#include "analysis/bytecode/diff.h"
#include "analysis/bytecode/names.h"
#include "analysis/bytecode/units.h"
#include "analysis/text/text.h"

#include <stdlib.h>
#include <string.h>

enum { SIGNATURE_LINES = 2 }; // how far above its first instruction a changed line may still be the method's
enum { LONGEST_SWAP = 8 };    // in a longer run of changed lines, which call stands for which is anyone's guess

static bool is_source_of(const char *path, const ClassFile *class) {
    if (class->source && !g_str_equal(name_simple(path), name_simple(class->source)))
        return false;
    g_autofree char *source = source_of_class(class);
    // Other languages let a file's folder differ from its package.
    return g_str_has_suffix(path, source) || (class->source && !g_str_has_suffix(path, ".java"));
}

static bool has_line_in(const Member *method, Lines lines) {
    g_autoptr(GArray) instructions = instructions_decode(method);
    for (guint i = 0; i < instructions->len; i++) {
        unsigned line = instruction_at(instructions, i)->line;
        if (line >= lines.first && line - lines.first < lines.count)
            return true;
    }
    return false;
}

bool hunk_touches(const Hunk *hunk, const CodeMethod *method) {
    if (g_strcmp0(hunk->dependency, method->dependency ? method->dependency->name : NULL) != 0)
        return false;
    bool replaces = hunk->lines[BASE].count > 0 && hunk->lines[HEAD].count > 0;
    for (int side = BASE; side < SIDES; side++) {
        const Member *member = ((const Change *)method)->members[side];
        const CodeShape *shape = side == BASE ? &method->base : &method->head;
        Lines lines = hunk->lines[side];
        if (!member || lines.count == 0 || lines.first > shape->last_line ||
            lines.first + lines.count + (replaces ? SIGNATURE_LINES : 0) <= shape->first_line ||
            !is_source_of(hunk->path, member->class))
            continue;
        // Initialisers are spread over the class, and inlined code has lines beyond the file's end.
        if ((*member->name != '<' && !member->class->source_map) || has_line_in(member, lines))
            return true;
    }
    return false;
}

// NULL if that side lacks it, or the entry is no class.
static const ClassFile *class_of_entry(const CodeDiff *code, const char *entry, int side) {
    g_autofree char *name = jar_path_is_class(entry) ? g_strndup(entry, strlen(entry) - strlen(".class")) : NULL;
    return name ? build_class(&code->builds[side], name) : NULL;
}

static void add_path(GPtrArray *paths, const CodeDiff *code, const CodeUnit *unit, const char *source) {
    const char *known = unit->dependency ? NULL : sources_path(code->sources, source), *path = known ? known : source;
    if (!g_ptr_array_find_with_equal_func(paths, path, g_str_equal, NULL))
        g_ptr_array_add(paths, g_strdup(path));
}

GStrv unit_source_paths(const CodeDiff *code, const CodeUnit *unit) {
    GPtrArray *paths = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (guint i = 0; (!unit->dependency || unit->is_part) && i < unit->entries->len; i++) {
        const char *entry = unit->entries->pdata[i];
        if (!jar_path_is_class(entry))
            add_path(paths, code, unit, entry);
        for (int side = HEAD; side >= BASE; side--) {
            const ClassFile *class = class_of_entry(code, entry, side);
            g_autofree char *source = class ? source_of_class(class) : NULL;
            if (source)
                add_path(paths, code, unit, source);
        }
    }
    return (GStrv)g_ptr_array_free(paths, FALSE);
}

GHashTable *code_twin_sources(const CodeDiff *code) {
    GHashTable *twins = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < code_units(code)->len; i++) {
        const CodeUnit *unit = code_units(code)->pdata[i];
        for (guint n = 0; !unit->dependency && n < unit->entries->len; n++) {
            const ClassFile *class = class_of_entry(code, unit->entries->pdata[n], HEAD);
            g_autofree char *source = class ? source_of_class(class) : NULL;
            if (source)
                sources_add_twins(code->sources, source, twins);
        }
    }
    return twins;
}

CodePlace code_place(const CodeDiff *code, const char *path, unsigned line) {
    return sources_place(code->sources, path, HEAD, line);
}

CodePlace code_edit_at(const CodeDiff *code, const char *frame, unsigned line) {
    const GPtrArray *overloads = line ? code_find(code, frame) : NULL;
    for (guint i = 0; overloads && i < overloads->len; i++) {
        const Change *change = overloads->pdata[i];
        for (guint n = 0; n < change->edited_lines->len; n++) {
            if (g_array_index(change->edited_lines, guint16, n) != line)
                continue;
            g_autofree char *source = source_of_class(change->members[HEAD]->class);
            SourceLine mapped = source_line(change->members[HEAD]->class, line);
            g_free(mapped.from_class);
            return sources_place(code->sources, source, HEAD, mapped.line);
        }
    }
    return (CodePlace){0};
}

// Matches a call as the source spells it: `parse(`, `::parse`, or for a constructor its class.
static GRegex *spelling_of(const CodeCall *call) {
    g_auto(GStrv) parts = g_strsplit_set(call->name, ".$", -1);
    guint count = g_strv_length(parts);
    bool constructs = count > 1 && g_str_equal(parts[count - 1], "<init>");
    g_autofree char *word = g_regex_escape_string(count ? parts[count - 1 - constructs] : "", -1);
    g_autofree char *pattern = g_strdup_printf("\\b%s\\s*(<[^()]*>)?\\(|::%s\\b", word, word);
    return g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
}

bool hunk_swaps_calls(const CodeCall *removed, const CodeCall *added) {
    g_autofree char *text = g_strdup(added->place.hunk);
    const char *start = text ? strchr(text, '+') : NULL; // of "@@ -3,7 +3,8 @@"
    g_autoptr(GRegex) old = spelling_of(removed), new = spelling_of(added);
    if (!start || !old || !new)
        return false;
    guint64 line = strtoul(start + 1, NULL, 10);
    bool taken_out = false;
    unsigned run = 0; // the changed lines so far
    for (LineReader in = line_reader(text); line_next(&in);) {
        if (*in.line == '+' && line == added->place.line)
            return taken_out && run <= LONGEST_SWAP && g_regex_match(new, in.line, 0, NULL);
        run = *in.line == '+' || *in.line == '-' ? run + 1 : 0;
        taken_out = *in.line != ' ' && (taken_out || (*in.line == '-' && g_regex_match(old, in.line, 0, NULL)));
        line += *in.line == '+' || *in.line == ' ';
    }
    return false;
}

// Since Java 21 a compiler may list parameters by itself, but then only those of constructors and of an enum's valueOf.
static bool names_parameters(const ClassFile *class) {
    for (unsigned i = 1; i < class->pool_size; i++)
        if (class->pool[i].tag == POOL_UTF8 && g_str_equal(class->pool[i].text, "MethodParameters"))
            return !strchr(class->name, '$') && !(class->access & ACC_ENUM);
    return false;
}

ClassStyle units_style(const CodeDiff *code, const GPtrArray *units) {
    ClassStyle style = {0};
    for (guint i = 0; i < units->len; i++) {
        const GPtrArray *entries = ((const CodeUnit *)units->pdata[i])->entries;
        for (guint n = 0; n < entries->len; n++) {
            const ClassFile *class =
                class_of_entry(code, entries->pdata[n], HEAD) ?: class_of_entry(code, entries->pdata[n], BASE);
            style.release = MAX(style.release, class ? class->release : 0);
            style.names_parameters |= class && names_parameters(class);
        }
    }
    return style;
}
