#include "analysis/proof/pieces.h"

#include "analysis/bytecode/lines.h"
#include "analysis/proof/claims.h"
#include "analysis/proof/tokens.h"
#include "analysis/text/pattern.h"
#include "analysis/text/text.h"

#include <string.h>

static void piece_clear(void *data) {
    Piece *piece = data;
    g_clear_pointer(&piece->names[ARM_BASE], g_hash_table_unref);
    g_clear_pointer(&piece->names[ARM_HEAD], g_hash_table_unref);
    g_array_unref(piece->needs);
}

static Piece *add_piece(Pieces *pieces, const CodeUnit *unit, const SourceFile *file, guint hunk) {
    Piece piece = {unit, file, hunk, .needs = g_array_new(FALSE, FALSE, sizeof(guint))};
    g_array_append_val(pieces->all, piece);
    return &g_array_index(pieces->all, Piece, pieces->all->len - 1);
}

static void need(const Pieces *pieces, guint piece, guint needed) {
    if (piece != needed)
        g_array_append_val(piece_at(pieces, piece)->needs, needed);
}

static bool is_constant(const char *name) {
    return !strpbrk(name, G_CSET_a_2_z);
}

// The compiler asks for a field's declaration, but not for the code that fills it.
static void link_fields(const Pieces *pieces, guint first, const Tokens *head) {
    g_autoptr(GHashTable) on_head = tokens_names(head, ALL_LINES);
    for (guint i = first; i < pieces->all->len; i++) {
        GHashTableIter each;
        g_hash_table_iter_init(&each, piece_at(pieces, i)->names[ARM_BASE]);
        for (void *name, *roles; g_hash_table_iter_next(&each, &name, &roles);) {
            bool comes_back =
                GPOINTER_TO_UINT(roles) & NAME_FIELD && !is_constant(name) && !g_hash_table_contains(on_head, name);
            for (guint user = first; comes_back && user < pieces->all->len; user++)
                if (g_hash_table_contains(piece_at(pieces, user)->names[ARM_BASE], name))
                    need(pieces, i, user);
        }
    }
}

// The lines that are a whole statement with a call, without their white space.
static GHashTable *calling_lines(const Piece *piece, Arm side) {
    GHashTable *lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *text = source_lines(piece->file->text[side], piece_hunk(piece)->lines[side]);
    for (LineReader in = line_reader(text); line_next(&in);)
        if (pattern_matches(PATTERN("^\\s*(?!return\\b|throw\\b)\\w.*\\(.*\\)\\s*;?\\s*(//.*)?$"), in.line))
            g_hash_table_add(lines, pattern_replace(PATTERN("\\s+"), in.line, ""));
    return lines;
}

// Those that the hunk has on that side alone.
static GHashTable *calls_only_on(const Piece *piece, Arm side) {
    GHashTable *lines = calling_lines(piece, side);
    g_autoptr(GHashTable) others = calling_lines(piece, side == ARM_BASE ? ARM_HEAD : ARM_BASE);
    GHashTableIter each;
    g_hash_table_iter_init(&each, others);
    for (void *line; g_hash_table_iter_next(&each, &line, NULL);)
        g_hash_table_remove(lines, line);
    return lines;
}

static bool share_a_method(const Piece *a, const Piece *b) {
    for (guint i = 0; i < a->unit->methods->len; i++)
        if (piece_touches(a, a->unit->methods->pdata[i]) && piece_touches(b, a->unit->methods->pdata[i]))
            return true;
    return false;
}

// A statement that moves within its method, as into a loop, is removed by one hunk and added by another. Undoing the
// second alone would be fast only because the statement is gone.
static void link_moved_statements(const Pieces *pieces, guint first) {
    g_autoptr(GPtrArray) added = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    for (guint i = first; i < pieces->all->len; i++)
        g_ptr_array_add(added, calls_only_on(piece_at(pieces, i), ARM_HEAD));
    for (guint from = first; from < pieces->all->len; from++) {
        g_autoptr(GHashTable) removed = calls_only_on(piece_at(pieces, from), ARM_BASE);
        GHashTableIter each;
        g_hash_table_iter_init(&each, removed);
        for (void *line; g_hash_table_iter_next(&each, &line, NULL);)
            for (guint to = first; to < pieces->all->len; to++)
                if (g_hash_table_contains(added->pdata[to - first], line) &&
                    share_a_method(piece_at(pieces, from), piece_at(pieces, to))) {
                    need(pieces, from, to);
                    need(pieces, to, from);
                }
    }
}

static void add_code_hunks(Pieces *pieces, const CodeUnit *unit, const SourceFile *file) {
    g_autoptr(Tokens) base = tokens_new(file->text[ARM_BASE]), head = tokens_new(file->text[ARM_HEAD]);
    guint first = pieces->all->len, opener = 0;
    int open = 0;
    for (guint i = 0; i < file->hunks->len; i++) {
        const Lines *lines = source_hunk(file, i)->lines;
        if (tokens_equal(base, lines[ARM_BASE], head, lines[ARM_HEAD]))
            continue;
        Piece *piece = add_piece(pieces, unit, file, i);
        piece->names[ARM_BASE] = tokens_names(base, lines[ARM_BASE]);
        piece->names[ARM_HEAD] = tokens_names(head, lines[ARM_HEAD]);
        // One that opens a block goes with the one that closes it, but not with those between.
        int shift = tokens_balance(head, lines[ARM_HEAD]) - tokens_balance(base, lines[ARM_BASE]);
        opener = open == 0 ? pieces->all->len - 1 : opener;
        open += shift;
        if (shift != 0) {
            need(pieces, opener, pieces->all->len - 1);
            need(pieces, pieces->all->len - 1, opener);
        }
    }
    link_fields(pieces, first, head);
    link_moved_statements(pieces, first);
}

static char *file_key(const char *dependency, const char *path) {
    return g_strconcat(dependency ? dependency : "", " ", path, NULL);
}

// Takes the unit's files out of `files`. The benchmarks' unit stays whole, since JMH generates code from it.
static void add_unit(Pieces *pieces, const CodeUnit *unit, GHashTable *files) {
    guint first = pieces->all->len;
    g_auto(GStrv) paths = unit_source_paths(pieces->code, unit);
    for (char **path = paths; *path && !unit->is_benchmark; path++) {
        g_autofree char *key = file_key(unit->dependency ? unit->dependency->name : NULL, *path);
        const SourceFile *file = g_hash_table_lookup(files, key);
        g_hash_table_remove(files, key);
        if (file && !unit->is_resource && path_is_source(file->path))
            add_code_hunks(pieces, unit, file);
        for (guint i = 0; file && unit->is_resource && i < file->hunks->len; i++)
            add_piece(pieces, unit, file, i);
    }
    if (pieces->all->len == first)
        add_piece(pieces, unit, NULL, 0);
}

bool piece_touches(const Piece *piece, const CodeMethod *method) {
    return piece->file ? hunk_touches(piece_hunk(piece), method) : piece->unit == method->unit;
}

// The pieces that edit a method. If some of them have that name on that side, only those.
static GArray *pieces_in(const Pieces *pieces, const char *method, Arm side, const char *name) {
    GArray *all = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GArray) naming = g_array_new(FALSE, FALSE, sizeof(guint));
    const GPtrArray *overloads = code_find(pieces->code, method);
    for (guint n = 0; overloads && n < overloads->len; n++) {
        const CodeMethod *found = overloads->pdata[n];
        for (guint i = pieces->unit_start[found->unit->index]; i < pieces->unit_start[found->unit->index + 1]; i++) {
            const Piece *piece = piece_at(pieces, i);
            if (!piece_touches(piece, found))
                continue;
            g_array_append_val(all, i);
            if (name && piece->names[side] && g_hash_table_contains(piece->names[side], name))
                g_array_append_val(naming, i);
        }
    }
    if (naming->len == 0)
        return all;
    g_array_unref(all);
    return g_steal_pointer(&naming);
}

// Undoing one end of a move alone skips the work, or does it twice.
static void link_move(const Pieces *pieces, const Move *move) {
    const char *dot = move->work ? strrchr(move->work, '.') : NULL, *callee = dot ? dot + 1 : NULL;
    g_autoptr(GArray) from = pieces_in(pieces, move->from, ARM_BASE, callee);
    g_autoptr(GArray) to = pieces_in(pieces, move->to, ARM_HEAD, callee);
    for (guint i = 0; i < from->len; i++)
        for (guint j = 0; j < to->len; j++) {
            need(pieces, g_array_index(from, guint, i), g_array_index(to, guint, j));
            need(pieces, g_array_index(to, guint, j), g_array_index(from, guint, i));
        }
}

// The compiler would not miss a class whose file is gone, since head's jar still has it.
static void link_new_file(const Pieces *pieces, guint index) {
    const Piece *piece = piece_at(pieces, index);
    if (!piece->names[ARM_HEAD] || piece->file->text[ARM_BASE])
        return;
    g_autofree char *class = g_strdelimit(g_path_get_basename(piece->file->path), ".", '\0');
    for (guint i = 0; i < pieces->all->len; i++) {
        const Piece *user = piece_at(pieces, i);
        if (user->names[ARM_HEAD] && g_hash_table_contains(user->names[ARM_HEAD], class))
            need(pieces, index, i);
    }
}

Pieces *pieces_new(const CodeDiff *code, const GPtrArray *files, const GArray *moves) {
    const GPtrArray *units = code_units(code);
    Pieces *pieces = g_new(Pieces, 1);
    *pieces = (Pieces){code, g_array_new(FALSE, FALSE, sizeof(Piece)), g_new0(guint, units->len + 1)};
    g_array_set_clear_func(pieces->all, piece_clear);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < files->len; i++) {
        SourceFile *file = files->pdata[i];
        g_hash_table_insert(by_key, file_key(file->dependency, file->path), file);
    }
    for (guint i = 0; i < units->len; i++) {
        add_unit(pieces, units->pdata[i], by_key);
        pieces->unit_start[i + 1] = pieces->all->len;
    }
    for (guint i = 0; i < pieces->all->len; i++)
        link_new_file(pieces, i);
    for (guint i = 0; i < moves->len; i++)
        link_move(pieces, &g_array_index(moves, Move, i));
    return pieces;
}

void pieces_free(Pieces *pieces) {
    g_array_unref(pieces->all);
    g_free(pieces->unit_start);
    g_free(pieces);
}

char *pieces_mask(const Pieces *pieces) {
    return g_strnfill(pieces->all->len, '0');
}

void pieces_add_unit(const Pieces *pieces, const CodeUnit *unit, char *mask) {
    guint first = pieces->unit_start[unit->index];
    memset(mask + first, '1', pieces->unit_start[unit->index + 1] - first);
}

char *pieces_of_dependency(const Pieces *pieces, const CodeDependency *dependency) {
    char *mask = pieces_mask(pieces);
    for (guint i = 0; mask[i]; i++)
        mask[i] = piece_at(pieces, i)->unit->dependency == dependency ? '1' : '0';
    return mask;
}

// Whether the unit is a part of a dependency all of whose pieces the mask has.
static bool has_whole_dependency(const Pieces *pieces, const CodeUnit *unit, const char *mask) {
    for (guint i = 0; unit->is_part && mask[i]; i++)
        if (mask[i] == '0' && piece_at(pieces, i)->unit->dependency == unit->dependency)
            return false;
    return unit->is_part;
}

bool *pieces_undone_in(const Pieces *pieces, const char *mask, const SourceFile *file) {
    bool *undone = g_new0(bool, file->hunks->len + 1);
    for (guint i = 0; mask[i]; i++)
        if (piece_at(pieces, i)->file == file)
            undone[piece_at(pieces, i)->hunk] = mask[i] == '1';
    return undone;
}

Undoing undoing_of(const Pieces *pieces, const char *mask) {
    return (Undoing){g_strdup(mask), pieces_mask(pieces)};
}

void undoing_clear(Undoing *undoing) {
    g_clear_pointer(&undoing->all, g_free);
    g_clear_pointer(&undoing->swapped, g_free);
}

static void swap_units(Undoing *undoing, const Pieces *pieces, const GPtrArray *units) {
    for (guint i = 0; i < units->len; i++) {
        pieces_add_unit(pieces, units->pdata[i], undoing->all);
        pieces_add_unit(pieces, units->pdata[i], undoing->swapped);
    }
}

// That needs no compiler. But a library with few changes is narrowed by its hunks like the project.
static bool is_all_of_a_library(const Pieces *pieces, const CodeUnit *unit, const char *mask) {
    enum { FEW_HUNKS = 10 };
    if (!has_whole_dependency(pieces, unit, mask))
        return false;
    guint count = 0;
    for (guint i = 0; mask[i]; i++)
        count += piece_at(pieces, i)->unit->dependency == unit->dependency;
    return count > FEW_HUNKS;
}

static void close_swapped(Undoing *undoing, const Pieces *pieces) {
    g_autoptr(GPtrArray) units = g_ptr_array_new();
    for (guint i = 0; undoing->all[i]; i++) {
        const Piece *piece = piece_at(pieces, i);
        bool is_swapped =
            undoing->swapped[i] == '1' ||
            (undoing->all[i] == '1' && (!piece->file || is_all_of_a_library(pieces, piece->unit, undoing->all)));
        if (is_swapped && (units->len == 0 || units->pdata[units->len - 1] != piece->unit))
            g_ptr_array_add(units, (void *)piece->unit);
    }
    if (units->len == 0)
        return;
    g_autoptr(GPtrArray) linked = units_close(pieces->code, units);
    g_autoptr(GPtrArray) sharing = units_sharing_work(pieces->code, linked);
    swap_units(undoing, pieces, linked);
    swap_units(undoing, pieces, sharing);
}

void undoing_close(Undoing *undoing, const Pieces *pieces) {
    for (bool grew = true; grew;) {
        g_autofree char *before = g_strconcat(undoing->all, undoing->swapped, NULL);
        for (guint i = 0; undoing->all[i]; i++) {
            const GArray *needs = piece_at(pieces, i)->needs;
            for (guint n = 0; undoing->all[i] == '1' && n < needs->len; n++)
                undoing->all[g_array_index(needs, guint, n)] = '1';
        }
        close_swapped(undoing, pieces);
        g_autofree char *after = g_strconcat(undoing->all, undoing->swapped, NULL);
        grew = !g_str_equal(before, after);
    }
}

Variant undoing_to_variant(const Undoing *undoing, const Pieces *pieces, const size_t *ranking) {
    Variant variant = variant_of_edits();
    for (guint i = 0; undoing->all[i]; i++)
        if (undoing->all[ranking[i]] == '1' && undoing->swapped[ranking[i]] == '0')
            hunks_add(variant.hunks, piece_hunk(piece_at(pieces, ranking[i])));
    for (guint i = 0; undoing->all[i]; i++) {
        const CodeUnit *unit = piece_at(pieces, i)->unit;
        if (undoing->swapped[i] == '0' || variant_restores(&variant, unit))
            continue;
        if (has_whole_dependency(pieces, unit, undoing->swapped))
            variant_add_unit(&variant, unit->dependency->name, NULL);
        else
            variant_add_code_unit(&variant, unit);
    }
    return variant;
}

Undoing undoing_of_variant(const Variant *variant, const Pieces *pieces) {
    Undoing undoing = {pieces_mask(pieces), pieces_mask(pieces)};
    g_autoptr(GPtrArray) units = variant_units(variant, pieces->code);
    swap_units(&undoing, pieces, units);
    for (guint i = 0; undoing.all[i]; i++)
        if (piece_at(pieces, i)->file && variant_undoes(variant, piece_hunk(piece_at(pieces, i))))
            undoing.all[i] = '1';
    return undoing;
}
