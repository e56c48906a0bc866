#include "analysis/comment/sides.h"

#include "analysis/text/pattern.h"

#include <string.h>

#define BASE "base|baseline|before|previous|prev|main|master|develop|trunk|unpatched|upstream|HEAD[~^]"
#define HEAD                                                                                                           \
    "head(?![~^])|after|PR|pull request|patched|candidate|contender|proposed|(this|my) (branch|change|patch|commit)"
#define OLD "old|original|reference|ref|target branch|control|stable|existing|last(?! commit)|was"
#define NEW                                                                                                            \
    "new(?! (benchmark|test))|patch|feature|fix|yours?|mine|^branch|current branch|working (tree|copy)|"               \
    "(chang|fix|optimi[sz]|updat|modifi|improv|refactor)ed"
#define THE_CHANGE                                                                                                     \
    "(\\W++(this|these|the|my|our|proposed))*+\\W++(PR|pull request|patch|changes?|fix|commits?|optimi[sz]ations?)"

static bool contains(const char *text, const char *part) {
    if (!part || !*part)
        return false;
    g_autofree char *folded = g_utf8_casefold(text, -1), *wanted = g_utf8_casefold(part, -1);
    return strstr(folded, wanted) != NULL;
}

static int position(const GRegex *words, const char *text) {
    g_autoptr(GMatchInfo) match = NULL;
    int start = G_MAXINT;
    if (g_regex_match(words, text, 0, &match))
        g_match_info_fetch_pos(match, 0, &start, NULL);
    return start;
}

CommentSide side_set(const char *text, const CommentOptions *options) {
    bool base = contains(text, options->base_column), head = contains(text, options->head_column);
    if (base && head) // "main" and "main + patch"
        return strlen(options->base_column) > strlen(options->head_column) ? SIDE_BASE : SIDE_HEAD;
    return base ? SIDE_BASE : head ? SIDE_HEAD : SIDE_NONE;
}

// "Before this PR" and "master with my patch" hold a word of each side, and say how the two relate.
static CommentSide side_by_relation(const char *text) {
    bool base = pattern_matches(PATTERN_WORDS("(before|without|w/o|pre|prior to|^no|excluding)" THE_CHANGE
                                              "|^(without|pre)\\W*+$|^PR\\W++base"),
                                text);
    bool head =
        pattern_matches(PATTERN_WORDS("(after|with|w/|post|plus|including)" THE_CHANGE "|^(with|post)\\W*+$"), text) ||
        pattern_matches(PATTERN("\\b(" BASE ")\\W*?\\+|\\bwith \\S++ applied\\b"), text);
    return base == head ? SIDE_NONE : base ? SIDE_BASE : SIDE_HEAD;
}

static CommentSide first_of(const GRegex *base_words, const GRegex *head_words, const char *text, bool alone) {
    int base = position(base_words, text), head = position(head_words, text);
    if (base == head || (alone && MAX(base, head) < G_MAXINT))
        return SIDE_NONE;
    return base < head ? SIDE_BASE : SIDE_HEAD;
}

#define EARLIER "(" BASE "|old|without)"
#define LATER "(" HEAD "|new|with)"
#define JOINED "\\h*+((and|or|to)\\h|[/→]|->)\\h*+(the )?"

static bool names_both(const char *text) {
    return pattern_matches(PATTERN("\\b(" EARLIER JOINED LATER "|" LATER JOINED EARLIER ")\\b"), text);
}

// Leaves out the words that only look like a side's: what head is based on, and in a sentence a "before" or an "after"
// that tells when something was done.
static char *telling_words(const char *text, bool is_label) {
    g_autofree char *spaced = pattern_replace(PATTERN("(?-i)(?<=\\p{Ll})(?=\\p{Lu})"), text, " ");
    g_autofree char *own =
        pattern_replace(PATTERN("\\b(on top of|(re)?based on(to)?)\\h++(the |latest |current )*+\\S++"), spaced, "");
    return pattern_replace(is_label ? PATTERN("\\b(before|after)\\h++(warm\\w*+|merging|that|running)\\b")
                                    : PATTERN("\\b(before|after)\\h++"
                                              "(?!(\\w++ing\\h++)?((this|these|the|my|our)\\h++)?(PR|pull|patch|change|"
                                              "fix|commit|optimi|refactor))(?=\\w)"),
                           own, "");
}

static CommentSide side_in(const char *text, const CommentOptions *options, bool is_label) {
    CommentSide side = side_set(text, options);
    if (side != SIDE_NONE)
        return side;
    g_autofree char *words = telling_words(text, is_label);
    // "Compared with master" stands over both sides, or over head.
    if (names_both(text) || pattern_matches(PATTERN_WORDS("vs|versus|against|compared"), words))
        return SIDE_NONE;
    side = side_by_relation(words);
    if (side == SIDE_NONE)
        side = first_of(PATTERN_WORDS(BASE), PATTERN_WORDS(HEAD), words, !is_label);
    if (side == SIDE_NONE && (is_label || g_str_has_suffix(words, ":")))
        side = first_of(PATTERN_WORDS(OLD), PATTERN_WORDS(NEW), words, !is_label);
    if (side == SIDE_NONE && is_label && pattern_matches(PATTERN_WORDS("current|curr|now|latest"), words))
        return SIDE_CURRENT;
    return side < SIDE_CURRENT && pattern_matches(PATTERN_WORDS("revert\\w*+|removed"), words) ? SIDE_NONE : side;
}

CommentSide side_named(const char *label, const CommentOptions *options) {
    return side_in(label, options, true);
}

CommentSide side_mentioned(const char *sentence, const CommentOptions *options) {
    return side_in(sentence, options, false);
}

SideClues side_clues(CommentSide side) {
    return (SideClues){SIDE_NONE, side, side, side};
}

typedef enum { BY_HEADING, BY_LABEL, BY_SENTENCE } Source;

// Whether that source gives both sides, and with `evenly` as many figures to the one as to the other.
static bool settle_by(const SideClues *clues, guint count, Source source, bool evenly, CommentSide *sides) {
    guint found[SIDE_NONE + 1] = {0};
    for (guint i = 0; i < count; i++) {
        sides[i] = source == BY_HEADING ? clues[i].heading : source == BY_LABEL ? clues[i].label : clues[i].sentence;
        found[sides[i]]++;
    }
    CommentSide current = found[SIDE_BASE] ? SIDE_HEAD : found[SIDE_HEAD] ? SIDE_BASE : SIDE_NONE;
    for (guint i = 0; i < count; i++)
        sides[i] = sides[i] == SIDE_CURRENT ? current : sides[i];
    found[current] += found[SIDE_CURRENT];
    return found[SIDE_BASE] && found[SIDE_HEAD] && (!evenly || found[SIDE_BASE] == found[SIDE_HEAD]);
}

// Of two figures, one has a label and the other has none, nor stands under a heading of the same side.
static bool settle_by_exclusion(const SideClues clues[2], CommentSide sides[2]) {
    int known = clues[0].own == SIDE_NONE;
    CommentSide side = clues[known].own;
    sides[known] = side;
    sides[!known] = side == SIDE_BASE ? SIDE_HEAD : SIDE_BASE;
    return side < SIDE_CURRENT && clues[!known].own == SIDE_NONE && clues[!known].heading != side;
}

// A heading outranks a label, and that a sentence. But where there are more figures than a heading each would explain,
// the labels under the headings come first.
bool sides_settle(const SideClues *clues, guint count, CommentSide *sides) {
    const Source order[] = {count == 2 ? BY_HEADING : BY_LABEL, count == 2 ? BY_LABEL : BY_HEADING, BY_SENTENCE};
    for (int evenly = 1; evenly >= 0; evenly--)
        for (size_t i = 0; i < G_N_ELEMENTS(order); i++)
            if (settle_by(clues, count, order[i], evenly, sides))
                return true;
    return count == 2 && settle_by_exclusion(clues, sides);
}
