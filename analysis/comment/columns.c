#include "analysis/comment/columns.h"

#include "analysis/error.h"
#include "analysis/text/pattern.h"

#include <math.h>
#include <string.h>

#define SAMPLED_ROWS 50
#define LABEL_LENGTH 32

#define WORDS(list) PATTERN("(?<!\\pL)(" list ")(?!\\pL)")
#define BASE_WORDS "base|baseline|before|previous|prev|old|main|master|develop|trunk|original|unpatched|upstream"
#define HEAD_WORDS "head|after|PR|pull request|patched|candidate|contender|proposed|this (branch|change|patch|commit)"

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

static CommentSide side_set(const char *text, const CommentOptions *options) {
    bool base = contains(text, options->base_column), head = contains(text, options->head_column);
    if (base && head) // "main" and "main + patch"
        return strlen(options->base_column) > strlen(options->head_column) ? SIDE_BASE : SIDE_HEAD;
    return base ? SIDE_BASE : head ? SIDE_HEAD : SIDE_NONE;
}

CommentSide side_named(const char *text, const CommentOptions *options) {
    CommentSide side = side_set(text, options);
    if (side != SIDE_NONE)
        return side;
    g_autofree char *words = pattern_replace(PATTERN("(?-i)(?<=\\p{Ll})(?=\\p{Lu})"), text, " ");
    int base = position(WORDS(BASE_WORDS "|without|w/o"), words), head = position(WORDS(HEAD_WORDS), words);
    if (base < G_MAXINT && head < G_MAXINT && pattern_matches(WORDS("and|vs|versus|against|compared"), words))
        return SIDE_NONE;
    if (base != head)
        return base < head ? SIDE_BASE : SIDE_HEAD;
    if (strlen(text) > LABEL_LENGTH && !pattern_matches(PATTERN("[0-9a-f]{7}|\\)$"), text))
        return SIDE_NONE;
    if (pattern_matches(WORDS("reference|ref|target|control|stable|existing|last|was"), words))
        return SIDE_BASE;
    return pattern_matches(WORDS("current|curr|new|now|patch|branch|feature|with|fix|fixed|optimi[sz]ed|latest|yours?"),
                           words)
               ? SIDE_HEAD
               : SIDE_NONE;
}

static ColumnRole role_by_heading(const char *heading) {
    const struct {
        const GRegex *pattern;
        ColumnRole role;
    } rules[] = {
        {PATTERN("^(benchmarks?|bench|tests?|methods?|functions?|cases?|scenarios?|query|operations?|workloads?|name)"
                 "([ _]?(name|suite|case|method|id))?\\h*+(\\(.*\\))?\\W*+$"),
         COLUMN_NAME},
        {PATTERN("^((benchmark|test) )?class( name)?$"), COLUMN_CLASS},
        {PATTERN("^(suite|group|category)$"), COLUMN_SUITE},
        {PATTERN("^((benchmark|JMH) )?mode$"), COLUMN_MODE},
        {PATTERN("^((score|measure) ?)?(units?|\\(units\\))$"), COLUMN_UNIT},
        {PATTERN("^(param(eter)?s?|args|arguments|config)$"), COLUMN_PARAMS},
        {PATTERN("^Param[:_ ]|^\\([\\w$]++\\)$"), COLUMN_PARAM},
        {PATTERN("^[^(]*(?<![a-z])(?<![±" TEXT_LOST
                 "] )(err(or)?s?|std\\.? ?dev|std|sd|σ|CI|margin)(?![a-z])|(^|\\h)(" PLUS_MINUS
                 "|\\+/-)\\h?%?$|^" PLUS_MINUS),
         COLUMN_ERROR},
        {PATTERN(
             "^[^(]*([Δ∆%÷]|(?<![a-z])(delta|diff|difference|(?<!this |with |without |the )changes?|ratio|speed-?up|"
             "slowdown|vs|efficiency|improvement|regression|gain|factor|threshold|boundary|p-value)(?![a-z]))"),
         COLUMN_CHANGE},
        {WORDS("cnt|count|samples|iterations|threads|forks|runs|rounds|^n$|^#$"), COLUMN_COUNT},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
        if (pattern_matches(rules[i].pattern, heading))
            return rules[i].role;
    return COLUMN_OTHER;
}

typedef struct {
    guint numbers, words, arrows, signs;
    guint kinds[UNIT_OTHER + 1];
} Survey;

static Survey survey(const Columns *columns, const Table *table, int column) {
    Survey found = {0};
    Unit headed = unit_find(columns->headings[column]);
    for (guint row = columns->first_row; row < table->rows->len && found.numbers + found.words < SAMPLED_ROWS; row++) {
        const char *text = table_cell(table, row, column).text;
        if (!*text)
            continue;
        Value value = value_read(text, columns->mark);
        if (isnan(value.number)) {
            found.words += !value_is_absent(text);
            continue;
        }
        Unit beside = unit_find(table_cell(table, row, columns_find(columns, COLUMN_UNIT)).text);
        found.numbers++;
        found.kinds[value.unit.kind ? value.unit.kind : headed.kind ? headed.kind : beside.kind]++;
        found.arrows += pattern_matches(PATTERN("(→|->|=>|⇒|➡)\\D{0,4}\\d"), text);
        found.signs += pattern_matches(PATTERN("^(\\+|" PLUS_MINUS ")"), text);
    }
    return found;
}

// A row whose cells all say the same, or that has only one, is a title.
static bool is_title(const Table *table, guint row, int width) {
    const char *first = table_cell(table, row, 0).text;
    for (int i = 1; i < width; i++)
        if (*table_cell(table, row, i).text && !g_str_equal(table_cell(table, row, i).text, first))
            return false;
    return true;
}

static void read_headings(Columns *columns, const Table *table) {
    guint top = 0;
    while (top + 1 < table->rows->len && is_title(table, top, columns->width))
        top++;
    columns->first_row = CLAMP(table->header_rows, top + 1, top + 3);
    columns->headings = g_new0(char *, columns->width + 1);
    for (int i = 0; i < columns->width; i++) {
        GString *heading = g_string_new(NULL);
        for (guint row = top; row < columns->first_row; row++) {
            const char *text = table_cell(table, row, i).text;
            if (!g_str_has_suffix(heading->str, text))
                g_string_append_printf(heading, "%s%s", heading->len > 0 ? " " : "", text);
        }
        columns->headings[i] = g_string_free(heading, FALSE);
        columns->roles[i] = role_by_heading(columns->headings[i]);
    }
}

int columns_find(const Columns *columns, ColumnRole role) {
    for (int i = 0; i < columns->width; i++)
        if (columns->roles[i] == role)
            return i;
    return -1;
}

// "Benchmark | Method" holds a class and its method. With no such heading, the first column of words has the names.
static void settle_names(Columns *columns, const Table *table) {
    int first = columns_find(columns, COLUMN_NAME);
    if (first >= 0 && first + 1 < columns->width && columns->roles[first + 1] == COLUMN_NAME)
        columns->roles[first] = COLUMN_CLASS;
    for (int i = 0; first < 0 && i < columns->width && columns->roles[i] != COLUMN_VALUE; i++) {
        bool unclaimed = columns->roles[i] == COLUMN_OTHER || columns->roles[i] == COLUMN_CLASS;
        if (unclaimed && !pattern_matches(WORDS("status|verdict"), columns->headings[i]) &&
            pattern_matches(PATTERN("^[^:]*[a-z]"), table_cell(table, columns->first_row, i).text))
            columns->roles[first = i] = COLUMN_NAME;
    }
}

bool columns_read(Columns *columns, const Table *table) {
    *columns = (Columns){.width = table_width(table), .value = {-1, -1}, .error = {-1, -1}};
    if (table->rows->len < 2 || columns->width < 2)
        return false;
    read_headings(columns, table);
    if (columns->first_row >= table->rows->len)
        return false;
    for (int i = 0; i < columns->width; i++) {
        if (columns->roles[i] != COLUMN_OTHER && columns->roles[i] != COLUMN_CHANGE)
            continue;
        Survey found = survey(columns, table, i);
        bool figures = found.numbers > 0 && found.numbers >= found.words && found.signs * 2 <= found.numbers;
        if (found.arrows > 0 || (figures && columns->roles[i] == COLUMN_OTHER))
            columns->roles[i] = COLUMN_VALUE;
    }
    settle_names(columns, table);
    return columns_find(columns, COLUMN_NAME) >= 0;
}

void columns_clear(Columns *columns) {
    g_clear_pointer(&columns->headings, g_strfreev);
}

// How likely a column is to hold the score: 0 if it cannot.
static int rank(const Columns *columns, const Table *table, int column) {
    const char *heading = columns->headings[column];
    Survey found = survey(columns, table, column);
    bool speeds = found.kinds[UNIT_TIME] + found.kinds[UNIT_RATE] > 0;
    if ((!speeds && found.kinds[UNIT_OTHER] > 0) ||
        (!speeds && pattern_matches(WORDS("alloc\\w*|mem\\w*|gc"), heading)))
        return 0;
    if (pattern_matches(PATTERN("(?<![a-z])(min|max|p\\d[\\d.]*+|alloc\\w*+|gc)(?![a-z)])"), heading))
        return 1;
    return 2 + 2 * speeds + pattern_matches(WORDS("score|mean|avg|average"), heading);
}

typedef struct {
    int first, last, count, rank;
} Best;

static void consider(Best *best, int column, int merit) {
    if (merit > best->rank)
        *best = (Best){column, column, 1, merit};
    else if (merit == best->rank && merit > 0)
        *best = (Best){best->first, column, best->count + 1, merit};
}

static void find_errors(Columns *columns, const CommentOptions *options) {
    for (CommentSide side = SIDE_BASE; side <= SIDE_HEAD; side++) {
        for (int i = columns->width - 1; i >= 0; i--) {
            if (columns->roles[i] != COLUMN_ERROR)
                continue;
            CommentSide named = side_named(columns->headings[i], options);
            bool adjacent = i == columns->value[side] + 1;
            if (named == side || (named == SIDE_NONE && adjacent))
                columns->error[side] = i;
            if (adjacent && columns->error[side] == i)
                break;
        }
    }
}

// Plain columns between the names and the figures are parameters, as in JMH's own table.
static void find_params(Columns *columns) {
    for (int i = columns_find(columns, COLUMN_NAME) + 1; i < MIN(columns->value[0], columns->value[1]); i++) {
        const char *heading = columns->headings[i];
        bool plain = columns->roles[i] == COLUMN_OTHER || columns->roles[i] == COLUMN_VALUE;
        if (plain && pattern_matches(PATTERN("^[a-z_][\\w$]*+$"), heading) && !unit_find(heading).kind &&
            !pattern_matches(WORDS("status|verdict|result|metric|measure|description|notes?|view|link|jdk|jvm|java|os|"
                                   "platform|module|" BASE_WORDS "|" HEAD_WORDS),
                             heading))
            columns->roles[i] = COLUMN_PARAM;
    }
}

static void find_mark(Columns *columns, const Table *table) {
    unsigned seen = 0;
    for (guint row = columns->first_row; row < table->rows->len; row++)
        for (int i = 0; i < columns->width; i++)
            if (columns->roles[i] == COLUMN_VALUE || columns->roles[i] == COLUMN_CHANGE)
                seen |= value_mark(table_cell(table, row, i).text);
    columns->mark = seen == DECIMAL_COMMA ? DECIMAL_COMMA : DECIMAL_POINT;
}

static bool refuse(const Columns *columns, GError **err) {
    g_autoptr(GString) list = g_string_new(NULL);
    for (int i = 0; i < columns->width && list->len < 200; i++)
        if (columns->roles[i] == COLUMN_VALUE)
            g_string_append_printf(list, "%s`%s`", list->len > 0 ? ", " : "", columns->headings[i]);
    g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_AMBIGUOUS,
                "cannot tell which of the columns %s are base and head; set `comment.base_column` and "
                "`comment.head_column`",
                list->str);
    return false;
}

// Fills in a side that no heading names.
static void infer_sides(const Columns *columns, Best best[3]) {
    Best *base = &best[SIDE_BASE], *head = &best[SIDE_HEAD];
    if (base->count == 0 && head->count == 2) { // beside "New" or "PR", "Current" is what there was
        bool first = pattern_matches(WORDS("current"), columns->headings[head->first]);
        if (first != pattern_matches(WORDS("current"), columns->headings[head->last])) {
            *base = (Best){first ? head->first : head->last, 0, 1, head->rank};
            *head = (Best){first ? head->last : head->first, 0, 1, head->rank};
        }
    }
    Best *named = base->count ? base : head, *missing = base->count ? head : base;
    if (named->count == 1 && missing->count == 0 && best[SIDE_NONE].rank / 2 == named->rank / 2)
        *missing = best[SIDE_NONE];
}

bool columns_choose(Columns *columns, const Table *table, const CommentOptions *options, GError **err) {
    enum { SET = 100 }; // outranks any guess
    find_mark(columns, table);
    Best best[3] = {0}, arrow = {0};
    for (int i = 0; i < columns->width; i++) {
        const char *heading = columns->headings[i];
        CommentSide side = side_named(heading, options);
        bool set = side_set(heading, options) != SIDE_NONE;
        const char *setting = side == SIDE_BASE ? options->base_column : options->head_column;
        bool exact = set && g_ascii_strcasecmp(heading, setting) == 0;
        // A side's column holds no figure when all the benchmarks are new.
        bool vacant = columns->roles[i] == COLUMN_OTHER && side != SIDE_NONE && !survey(columns, table, i).words;
        if (columns->roles[i] != COLUMN_VALUE && !exact && !vacant)
            continue;
        int merit = vacant ? 1 : rank(columns, table, i);
        consider(survey(columns, table, i).arrows > 0 ? &arrow : &best[side], i, merit + SET * (set + exact));
    }
    infer_sides(columns, best);
    if (best[SIDE_BASE].count != 1 || best[SIDE_HEAD].count != 1) {
        int candidates = best[SIDE_BASE].count + best[SIDE_HEAD].count + best[SIDE_NONE].count;
        bool sided = best[SIDE_BASE].count + best[SIDE_HEAD].count > 0;
        bool compares = sided || columns_find(columns, COLUMN_CHANGE) >= 0 || best[SIDE_NONE].rank >= 4;
        if (arrow.count != 1)
            return candidates >= 2 && compares && refuse(columns, err);
        best[SIDE_BASE] = best[SIDE_HEAD] = arrow;
    }
    columns->value[SIDE_BASE] = best[SIDE_BASE].first;
    columns->value[SIDE_HEAD] = best[SIDE_HEAD].first;
    find_errors(columns, options);
    find_params(columns);
    return true;
}
