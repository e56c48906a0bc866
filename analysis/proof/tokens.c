#include "analysis/proof/tokens.h"

#include "analysis/text/lexer.h"

#include <string.h>

typedef struct {
    TokenKind kind;
    const char *text;
    guint32 size, line;
    int depth; // of braces
} Token;

struct Tokens {
    GArray *tokens;  // Token
    GArray *spanned; // Lines: from the second line of each comment or literal that has several
};

Tokens *tokens_new(GBytes *text) {
    Tokens *tokens = g_new(Tokens, 1);
    *tokens = (Tokens){g_array_new(FALSE, FALSE, sizeof(Token)), g_array_new(FALSE, FALSE, sizeof(Lines))};
    size_t size = 0;
    const char *at = text ? g_bytes_get_data(text, &size) : NULL, *end = at ? at + size : NULL, *next = NULL;
    Token token = {.line = 1};
    for (; at != end; at = next) {
        bool counts = lexer_scan(at, end, &next, &token.kind);
        token.text = at;
        token.size = (guint32)(next - at);
        if (counts)
            g_array_append_val(tokens->tokens, token);
        token.depth += (*at == '{') - (*at == '}');
        Lines span = {token.line + 1, 0};
        for (const char *c = at; c < next; c++)
            span.count += *c == '\n';
        token.line += span.count;
        if (span.count > 0 && *at != '\n')
            g_array_append_val(tokens->spanned, span);
    }
    return tokens;
}

void tokens_free(Tokens *tokens) {
    g_array_unref(tokens->tokens);
    g_array_unref(tokens->spanned);
    g_free(tokens);
}

static const Token *token_at(const Tokens *tokens, guint index) {
    static const Token NONE = {TOKEN_SIGN, ";", 1, 0, 0};
    return index < tokens->tokens->len ? &g_array_index(tokens->tokens, Token, index) : &NONE;
}

// The index of the first token that begins in that line or after it.
static guint first_from(const Tokens *tokens, guint64 line) {
    guint low = 0, high = tokens->tokens->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (token_at(tokens, middle)->line < line)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static guint end_of(const Tokens *tokens, Lines lines) {
    return first_from(tokens, (guint64)lines.first + lines.count);
}

// Whether the line begins inside a comment or a literal.
static bool is_spanned(const Tokens *tokens, unsigned line) {
    for (guint i = 0; i < tokens->spanned->len; i++) {
        Lines span = g_array_index(tokens->spanned, Lines, i);
        if (line >= span.first && line - span.first < span.count)
            return true;
    }
    return false;
}

static bool same_text(const Token *a, const Token *b) {
    return a->size == b->size && memcmp(a->text, b->text, a->size) == 0;
}

bool tokens_equal(const Tokens *a, Lines in_a, const Tokens *b, Lines in_b) {
    guint i = first_from(a, in_a.first), j = first_from(b, in_b.first), end = end_of(a, in_a);
    if (end - i != end_of(b, in_b) - j || tokens_balance(a, in_a) != tokens_balance(b, in_b))
        return false;
    // The lines may lie within a text block, which began above them.
    if (token_at(a, i - 1)->kind == TOKEN_LITERAL && is_spanned(a, in_a.first) &&
        !same_text(token_at(a, i - 1), token_at(b, j - 1)))
        return false;
    for (; i < end; i++, j++)
        if (!same_text(token_at(a, i), token_at(b, j)))
            return false;
    return true;
}

int tokens_balance(const Tokens *tokens, Lines lines) {
    enum { BRACE = 1, PARENTHESIS = 1 << 10, COMMENT = 1 << 20 };
    int balance = COMMENT * (is_spanned(tokens, lines.first + lines.count) - is_spanned(tokens, lines.first));
    for (guint i = first_from(tokens, lines.first), end = end_of(tokens, lines); i < end; i++) {
        char c = *token_at(tokens, i)->text;
        balance += BRACE * ((c == '{') - (c == '}')) + PARENTHESIS * ((c == '(') - (c == ')'));
    }
    return balance;
}

static bool is_one_of(const Token *token, const char *const *words) {
    for (; *words; words++)
        if (token->size == strlen(*words) && memcmp(token->text, *words, token->size) == 0)
            return true;
    return false;
}
#define IS(token, ...) is_one_of(token, (const char *const[]){__VA_ARGS__, NULL})

static bool line_has(const Tokens *tokens, guint index, const char *const *words) {
    for (guint i = first_from(tokens, token_at(tokens, index)->line); i < index; i++)
        if (is_one_of(token_at(tokens, i), words))
            return true;
    return false;
}

static bool ends_a_type(const Tokens *tokens, guint index) {
    const Token *token = token_at(tokens, index);
    if (token->kind == TOKEN_NAME)
        return !IS(token, "return", "new", "else", "throw", "throws", "case", "instanceof", "assert", "extends",
                   "implements", "yield", "in", "is", "as");
    const Token *before = token_at(tokens, index - 1);
    bool touches = before->text + before->size == token->text; // as a comparison seldom does
    return (IS(token, ">") && touches && !IS(before, "-")) || (IS(token, "]") && IS(before, "[")) ||
           (IS(token, ".") && IS(before, "."));
}

static NameRoles role_at(const Tokens *tokens, guint index) {
    static const char *const IMPORT[] = {"import", NULL};
    static const char *const MODIFIERS[] = {"private", "protected", "public", "static", "volatile", "transient", NULL};
    const Token *name = token_at(tokens, index), *before = token_at(tokens, index - 1);
    const Token *after = token_at(tokens, index + 1);
    if (line_has(tokens, index, IMPORT))
        return IS(after, ";") || after->line > name->line ? NAME_DECLARED : NAME_USED;
    if (IS(before, "class", "interface", "enum", "record", "object", "fun", "val", "var", "def"))
        return NAME_DECLARED;
    if (ends_a_type(tokens, index - 1) && IS(after, "=", ";"))
        return name->depth == 1 || line_has(tokens, index, MODIFIERS) ? NAME_DECLARED | NAME_FIELD : NAME_DECLARED;
    // A constructor, or a constant of an enum.
    bool stands_first = g_ascii_isupper(*name->text) && IS(before, "{", "}", ",", ";") && before->line < name->line;
    return (stands_first || ends_a_type(tokens, index - 1)) && IS(after, "(", ")", ",", ";", ":", "{") ? NAME_DECLARED
                                                                                                       : NAME_USED;
}

GHashTable *tokens_names(const Tokens *tokens, Lines lines) {
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = first_from(tokens, lines.first), end = end_of(tokens, lines); i < end; i++) {
        const Token *token = token_at(tokens, i);
        if (token->kind != TOKEN_NAME && !(IS(token, "*") && IS(token_at(tokens, i - 1), ".")))
            continue;
        char *name = g_strndup(token->text, token->size);
        NameRoles roles = GPOINTER_TO_UINT(g_hash_table_lookup(names, name)) | role_at(tokens, i);
        g_hash_table_insert(names, name, GUINT_TO_POINTER(roles));
    }
    return names;
}

// The index of the brace that ends the first method, or `end`.
static guint end_of_method(const Tokens *tokens, guint first, guint end) {
    int depth = token_at(tokens, first)->depth;
    bool declared = false;
    for (guint i = first; i < end && token_at(tokens, i)->depth >= depth; i++) {
        const Token *token = token_at(tokens, i);
        declared |= token->depth == depth && token->kind == TOKEN_NAME && IS(token_at(tokens, i + 1), "(") &&
                    role_at(tokens, i) == NAME_DECLARED;
        if (declared && token->depth == depth + 1 && IS(token, "}"))
            return i;
    }
    return end;
}

unsigned tokens_first_method(const Tokens *tokens, Lines lines) {
    guint end = end_of(tokens, lines), last = end_of_method(tokens, first_from(tokens, lines.first), end);
    if (last + 1 >= end)
        return 0;
    const Token *brace = token_at(tokens, last), *next = token_at(tokens, last + 1);
    // A blank line goes with the method above it. If the lines begin inside a comment, they end inside the next.
    const char *after = brace->text + 1;
    bool blank_follows = g_strstr_len(after, MIN(next->text - after, 2), "\n\n") == after ||
                         g_strstr_len(after, MIN(next->text - after, 4), "\r\n\r\n") == after;
    for (unsigned cut = brace->line + 1 + blank_follows; cut <= next->line; cut++)
        if (tokens_balance(tokens, (Lines){lines.first, cut - lines.first}) == 0)
            return cut - lines.first;
    return 0;
}
