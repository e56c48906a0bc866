#include "analysis/proof/demands.h"

#include "analysis/bytecode/names.h"
#include "analysis/proof/tokens.h"
#include "analysis/text/pattern.h"
#include "analysis/text/text.h"

#include <string.h>

enum { MOST_ERRORS = 200, MOST_DETAIL_LINES = 12 };

typedef struct {
    char *path;
    unsigned line;
    GString *message; // with the lines of detail that follow it
} CompileError;

static void compile_error_clear(void *error) {
    g_free(((CompileError *)error)->path);
    g_string_free(((CompileError *)error)->message, TRUE);
}

static GArray *read_errors(const char *log) {
    // A.java:12: error: ...   [ERROR] A.java:[12,5] ...   e: file:///A.kt:12:5 ...   e: A.kt: (12, 5): ...
    const GRegex *located = PATTERN("^(.*?\\.(?:java|kt|scala|groovy)):[ \\[(]*(\\d+)(.*)");
    GArray *errors = g_array_new(FALSE, FALSE, sizeof(CompileError));
    g_array_set_clear_func(errors, compile_error_clear);
    g_autofree char *text = text_drop_escapes(g_strdup(log));
    unsigned details = 0; // that the last error may still take
    for (LineReader in = line_reader(text); line_next(&in) && errors->len < MOST_ERRORS;) {
        g_auto(GStrv) parts = pattern_groups(located, in.line);
        if (parts && !pattern_matches(PATTERN("^\\s*(\\[(WARN|INFO)|w: |at )|: warning:"), in.line)) {
            CompileError error = {g_strdup(parts[1]), (unsigned)g_ascii_strtoull(parts[2], NULL, 10),
                                  g_string_new(parts[3])};
            g_array_append_val(errors, error);
            details = MOST_DETAIL_LINES;
        } else if (parts) {
            details = 0;
        } else if (details > 0 && details--) {
            g_string_append_printf(g_array_index(errors, CompileError, errors->len - 1).message, "\n%s", in.line);
        }
    }
    return errors;
}

// One error, set beside the pieces.
typedef struct {
    const Pieces *pieces;
    const char *undone; // as compiled
    const CompileError *error;
    const SourceFile *file; // that it is in; NULL for one that has no pieces
    bool *undone_here;
} Demand;

static const SourceFile *file_at(const Pieces *pieces, const char *path) {
    const SourceFile *found = NULL;
    for (guint i = 0; i < pieces->all->len; i++) {
        const SourceFile *file = piece_at(pieces, i)->file;
        if (file && g_str_has_suffix(path, file->path) && (!found || strlen(file->path) > strlen(found->path)))
            found = file;
    }
    return found;
}

// In lines. A declaration is likelier above its use than below.
static unsigned distance_to(const Demand *demand, const Piece *piece) {
    Lines lines = source_lines_after_undo(demand->file, demand->undone_here, piece->hunk);
    unsigned line = demand->error->line;
    if (line < lines.first)
        return 2 * (lines.first - line);
    return line - lines.first < lines.count ? 0 : line - lines.first - lines.count + 1;
}

static bool has_role(const Piece *piece, const char *name, NameRoles role) {
    for (Arm side = ARM_BASE; side <= ARM_HEAD && piece->names[side]; side++)
        if (GPOINTER_TO_UINT(g_hash_table_lookup(piece->names[side], name)) & role)
            return true;
    return false;
}

// The nearest hunk in the error's file that is still as on head, and has the name in that role; with no name, any.
static int nearest(const Demand *demand, const char *name, NameRoles role) {
    int best = -1;
    for (guint i = 0; demand->file && demand->undone[i]; i++) {
        const Piece *piece = piece_at(demand->pieces, i);
        if (piece->file == demand->file && demand->undone[i] == '0' && (!name || has_role(piece, name, role)) &&
            (best < 0 || distance_to(demand, piece) < distance_to(demand, piece_at(demand->pieces, best))))
            best = (int)i;
    }
    return best;
}

static bool message_names(const Demand *demand, const SourceFile *file) {
    g_autofree char *class = g_strdup(name_simple(file->path));
    g_autofree char *escaped = g_regex_escape_string(class, (int)strcspn(class, "."));
    g_autofree char *word = g_strdup_printf("\\b%s\\b", escaped);
    return g_regex_match_simple(word, demand->error->message->str, G_REGEX_RAW, 0);
}

// Adds the hunks of other files that declare the name: in the files that the message names, or in any.
static bool add_elsewhere(const Demand *demand, const char *name, bool named_files, char *mask) {
    bool added = false;
    for (guint i = 0; demand->undone[i]; i++) {
        const Piece *piece = piece_at(demand->pieces, i);
        if (demand->undone[i] == '1' || piece->file == demand->file || !has_role(piece, name, NAME_DECLARED))
            continue;
        if (!piece->file->text[ARM_BASE] && !named_files) // undoing a new file brings nothing back
            continue;
        // Many files import a class, but only its own declares it.
        bool may_declare =
            g_ascii_isupper(*name) && strpbrk(name, G_CSET_a_2_z) ? message_names(demand, piece->file) : !named_files;
        if (may_declare || message_names(demand, piece->file)) {
            mask[i] = '1';
            added = true;
        }
    }
    return added;
}

static bool add_piece(int piece, char *mask) {
    if (piece >= 0)
        mask[piece] = '1';
    return piece >= 0;
}

// The name that the compiler says is missing, hidden or called wrongly; NULL if it names none.
static char *name_in_message(const char *message) {
    const GRegex *const patterns[] = {
        PATTERN("symbol\\s*:\\s+(?:static )?\\w+ (?:<.*?>)?([\\w$]+)"),
        PATTERN("(?:unresolved reference|not found: \\w+):? '?([\\w$]+)"),
        PATTERN(
            "(?:abstract method|found for|error: (?:method|constructor|variable)|\\] (?:method|constructor|variable)) "
            "(?!does )(?:<.*?>)?([\\w$]+)"),
        PATTERN("([\\w$]+)(?:\\(.*?\\))? (?:has \\w+ access|is not public|is already defined)"),
        PATTERN("(?:final variable|package) ([\\w$]+) ?(?:$|\\n|does not exist)"),
    };
    char *name = NULL;
    for (size_t i = 0; !name && i < G_N_ELEMENTS(patterns); i++)
        name = pattern_group(patterns[i], message);
    return name;
}

// For an error that names nothing, such as one of types: the declarations here of what its line uses.
static bool add_for_line(const Demand *demand, char *mask) {
    g_autoptr(GBytes) text = demand->file ? source_undo(demand->file, demand->undone_here) : NULL;
    g_autoptr(Tokens) tokens = tokens_new(text);
    g_autoptr(GHashTable) names = tokens_names(tokens, (Lines){demand->error->line, 1});
    g_autoptr(GList) words = g_hash_table_get_keys(names);
    bool added = false;
    for (const GList *word = words; word; word = word->next)
        added |= add_piece(nearest(demand, word->data, NAME_DECLARED), mask);
    for (const GList *word = added ? NULL : words; word; word = word->next)
        added |= add_elsewhere(demand, word->data, true, mask);
    return added;
}

static void meet_surely(const Demand *demand, char *mask) {
    int around = nearest(demand, NULL, 0);
    if (around >= 0 && distance_to(demand, piece_at(demand->pieces, around)) == 0) {
        add_piece(around, mask); // head's own new code needs what was undone
        return;
    }
    g_autofree char *variable = pattern_group(PATTERN("location: variable ([\\w$]+)"), demand->error->message->str);
    g_autofree char *name = name_in_message(demand->error->message->str);
    if (name && !variable && add_piece(nearest(demand, name, NAME_DECLARED), mask))
        return;
    // A variable that lacks a member had another type, unless its type had that member.
    if (!(name && add_elsewhere(demand, name, true, mask)) && variable)
        add_piece(nearest(demand, variable, NAME_DECLARED), mask);
}

static void meet_by_guess(const Demand *demand, char *mask) {
    g_autofree char *name = name_in_message(demand->error->message->str);
    if (name && (add_elsewhere(demand, name, false, mask) || add_piece(nearest(demand, name, NAME_USED), mask) ||
                 add_piece(nearest(demand, "*", NAME_DECLARED), mask)))
        return;
    if (!add_for_line(demand, mask))
        add_piece(nearest(demand, NULL, 0), mask);
}

static void add_whole_file(const Demand *demand, char *mask) {
    for (guint i = 0; demand->file && mask[i]; i++)
        if (piece_at(demand->pieces, i)->file == demand->file)
            mask[i] = '1';
}

static bool answer_each(const Pieces *pieces, const char *log, void (*answer)(const Demand *, char *), char *mask) {
    g_autofree char *undone = g_strdup(mask);
    g_autoptr(GArray) errors = read_errors(log);
    for (guint i = 0; i < errors->len; i++) {
        const CompileError *error = &g_array_index(errors, CompileError, i);
        const SourceFile *file = file_at(pieces, error->path);
        g_autofree bool *undone_here = file ? pieces_undone_in(pieces, undone, file) : NULL;
        answer(&(Demand){pieces, undone, error, file, undone_here}, mask);
    }
    return !g_str_equal(undone, mask);
}

bool demands_meet(const Pieces *pieces, const char *log, char *mask) {
    return answer_each(pieces, log, meet_surely, mask);
}

bool demands_guess(const Pieces *pieces, const char *log, bool whole_files, char *mask) {
    return (whole_files && answer_each(pieces, log, add_whole_file, mask)) ||
           answer_each(pieces, log, meet_by_guess, mask);
}
