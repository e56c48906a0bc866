// JMH's aligned table. A row is read from the right, where it has a fixed form; what stands left of the name is a
// build tool's or a log's prefix.
#include "analysis/error.h"
#include "analysis/jmh/results_format.h"
#include "analysis/text/pattern.h"
#include "analysis/text/text.h"

#include <math.h>
#include <string.h>

#define MAX_WORDS 1024

typedef struct {
    const char *start, *end;
} Word;

typedef struct {
    Word at[MAX_WORDS];
    int count;
} Words;

typedef struct {
    bool seen;
    int prefix;                   // words before "Benchmark"
    GPtrArray *params;            // their names
    long offsets[JMH_PARAMS_MAX]; // characters from the end of each parameter's column to the end of the mode's
    bool legacy;                  // "Thr Cnt Sec", of JMH before 0.4
} Header;

static bool split_words(const char *line, Words *words) {
    words->count = 0;
    for (const char *at = line + strspn(line, " \t"); *at; at += strspn(at, " \t")) {
        if (words->count == MAX_WORDS)
            return false;
        const char *start = at;
        at += strcspn(at, " \t");
        words->at[words->count++] = (Word){start, at};
    }
    return true;
}

static char *word_text(Word word) {
    return g_strndup(word.start, word.end - word.start);
}

static bool word_is(Word word, const char *text) {
    return (size_t)(word.end - word.start) == strlen(text) && g_ascii_strncasecmp(word.start, text, strlen(text)) == 0;
}

static int find_word(const Words *words, const char *text) {
    int index = words->count - 1;
    while (index >= 0 && !word_is(words->at[index], text))
        index--;
    return index;
}

static bool read_header(const Words *words, Header *header) {
    int name = find_word(words, "Benchmark"), mode = find_word(words, "Mode");
    if (name < 0 || mode < name || MAX(find_word(words, "Score"), find_word(words, "Mean")) < mode)
        return false;
    header->seen = true;
    header->prefix = name;
    header->legacy = find_word(words, "Thr") > mode;
    g_ptr_array_set_size(header->params, 0);
    for (int i = name + 1; i < mode && header->params->len < JMH_PARAMS_MAX; i++) {
        Word word = words->at[i];
        bool bracketed = *word.start == '(' && word.end[-1] == ')';
        header->offsets[header->params->len] = g_utf8_pointer_to_offset(word.end, words->at[mode].end);
        g_ptr_array_add(header->params, word_text((Word){word.start + bracketed, word.end - bracketed}));
    }
    return true;
}

static int find_mode(const Words *words, JmhMode *mode) {
    for (int i = words->count - 2; i > 0; i--)
        for (*mode = JMH_MODE_THROUGHPUT; *mode <= JMH_MODE_SINGLE_SHOT; ++*mode)
            if (word_is(words->at[i], jmh_mode_name(*mode)))
                return i;
    return -1;
}

static bool is_name(Word word, bool dotted) {
    g_autofree char *text = word_text(word);
    return pattern_matches(PATTERN("^[\\pL_$][\\pL\\pN_$.]*+(?<!\\.)(:.|$)"), text) &&
           (!dotted || strcspn(text, ".") < strcspn(text, ":"));
}

static int find_name(const Words *words, int mode, const Header *header) {
    if (header->prefix + (int)header->params->len < mode && is_name(words->at[header->prefix], true))
        return header->prefix;
    for (int i = 0; i < mode; i++)
        if (is_name(words->at[i], true))
            return i;
    for (int i = header->prefix; header->seen && i < mode; i++)
        if (is_name(words->at[i], false))
            return i;
    return -1;
}

// What follows the mode: counts, each of which may be blank, then the figure and the unit.
static bool read_figures(const Words *words, int first, const Header *header, JmhRow *row, char **unit) {
    gint64 counts[3] = {0};
    int taken = 0, most = header->legacy ? 3 : 1;
    for (; taken < most && first + taken + 2 < words->count; taken++) {
        g_autofree char *count = word_text(words->at[first + taken]);
        JmhFigure next;
        if (!g_ascii_string_to_signed(count, 10, 0, G_MAXINT64, &counts[taken], NULL) ||
            !jmh_figure_scan(words->at[first + taken + 1].start, DECIMAL_UNKNOWN, &next) ||
            g_str_has_prefix(words->at[first + taken + 1].start, "±"))
            break;
    }
    row->threads = header->legacy ? (int)MIN(counts[0], G_MAXINT) : 0;
    row->samples = taken > header->legacy ? counts[header->legacy] : 0;
    const char *rest = jmh_figure_scan(words->at[first + taken].start, DECIMAL_UNKNOWN, &row->figure);
    if (!rest)
        return false;
    row->unit = *unit = jmh_unit_scan(rest); // people write remarks after it
    return **unit != '\0';
}

// Values may hold blanks, or be blank. JMH sets them flush right, with two blanks or more between columns.
static bool assign_columns(const Words *words, int first, int mode, const Header *header, int *columns) {
    int count = (int)header->params->len, column = -1;
    for (int i = first; i < mode; i++) {
        Word before = words->at[i - 1];
        column += mode - first == count || i == first || words->at[i].start - before.end > 1 || *before.end == '\t';
        columns[i] = MIN(column, count - 1);
    }
    if (column == count - 1 || count == 1)
        return true;
    column = 0;
    for (int i = first; i < mode; i++) {
        long offset = g_utf8_pointer_to_offset(words->at[i].end, words->at[mode].end);
        while (column < count && offset < header->offsets[column])
            column++;
        if (column == count || (i + 1 == mode && offset != header->offsets[column]))
            return false;
        columns[i] = column;
    }
    return true;
}

static json_t *read_params(const Words *words, int first, int mode, const Header *header) {
    int columns[MAX_WORDS] = {0};
    if (!assign_columns(words, first, mode, header, columns))
        return NULL;
    json_t *params = json_object();
    for (int i = first, start = first; i < mode; i++) {
        if (i + 1 < mode && columns[i + 1] == columns[i])
            continue;
        g_autofree char *value = word_text((Word){words->at[start].start, words->at[i].end});
        if (!g_str_equal(value, "N/A"))
            json_object_set_new(params, header->params->pdata[columns[i]], json_text(value));
        start = i + 1;
    }
    return params;
}

// Without their heading, values can only stay with the name: "CrateBench.pack [16, flat]".
static char *name_with_values(const Words *words, int name, int mode) {
    g_autofree char *plain = word_text(words->at[name]);
    const char *metric = strchrnul(plain, ':');
    GString *text = g_string_new_len(plain, metric - plain);
    bool open = false;
    for (int i = name + 1; i < mode; i++) {
        g_autofree char *value = g_strdelimit(word_text(words->at[i]), ":", ' ');
        if (!g_str_equal(value, "N/A"))
            g_string_append_printf(text, "%s%s", open ? ", " : " [", value);
        open |= !g_str_equal(value, "N/A");
    }
    g_string_append_printf(text, "%s%s", open ? "]" : "", metric);
    return g_string_free(text, FALSE);
}

static bool read_row(const Words *words, const Header *header, GPtrArray *results, GError **err) {
    JmhRow row = {0};
    int mode = find_mode(words, &row.mode), name = mode > 0 ? find_name(words, mode, header) : -1;
    if (name < 0)
        return true;
    g_autofree char *unit = NULL;
    bool whole = read_figures(words, mode + 1, header, &row, &unit);
    bool secondary = memchr(words->at[name].start, ':', words->at[name].end - words->at[name].start);
    if (!whole || (!secondary && isnan(jmh_ns_per_op(1, unit)))) {
        if (!header->seen || secondary || !g_ascii_isdigit(*words->at[mode + 1].start))
            return true; // prose
        g_set_error_literal(err, ANALYSIS_ERROR, ANALYSIS_ERROR_INPUT, "the row lacks its score or its unit");
        return false;
    }
    bool headed = header->params->len > 0;
    g_autoptr(json_t) params = headed ? read_params(words, name + 1, mode, header) : json_object();
    if (!params) {
        g_set_error_literal(err, ANALYSIS_ERROR, ANALYSIS_ERROR_AMBIGUOUS,
                            "the parameter values do not line up with their headings; keep the table's spacing, or "
                            "run JMH with `-rf json`");
        return false;
    }
    g_autofree char *text = headed ? word_text(words->at[name]) : name_with_values(words, name, mode);
    row.name = text;
    row.params = params;
    return jmh_results_add_row(results, &row, err);
}

bool jmh_read_text(char *text, GPtrArray *results, GError **err) {
    text_plain_blanks(text);
    g_autofree char *log = strstr(text, "# Benchmark: ") ? g_strdup(text) : NULL;
    g_autoptr(GPtrArray) params = g_ptr_array_new_with_free_func(g_free);
    g_autofree Words *words = g_new(Words, 1);
    Header header = {.params = params};
    for (LineReader in = line_reader(text); line_next(&in);) {
        if (strstr(in.line, "# Benchmark: "))
            header.seen = false; // another run begins, and its benchmarks may print anything
        if (!split_words(in.line, words) || read_header(words, &header))
            continue;
        if (!read_row(words, &header, results, err)) {
            g_prefix_error(err, "line %u: ", in.number);
            return false;
        }
    }
    return !log || jmh_merge_log(log, results, err);
}
