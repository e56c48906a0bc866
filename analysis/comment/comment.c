#include "analysis/comment/comment.h"

#include "analysis/comment/commits.h"
#include "analysis/comment/markdown.h"
#include "analysis/comment/tables.h"
#include "analysis/error.h"
#include "analysis/text/pattern.h"
#include "analysis/text/text.h"

#include <string.h>

static const char *const LAYOUT_NAMES[] = {
    [LAYOUT_TABLE] = "table",     [LAYOUT_LDBC] = "ldbc",         [LAYOUT_ACTION] = "github-action-benchmark",
    [LAYOUT_BENCHER] = "bencher", [LAYOUT_CODSPEED] = "codspeed", [LAYOUT_PASTED] = "jmh-text",
};

static void comment_row_free(void *data) {
    CommentRow *row = data;
    benchmark_free(row->benchmark);
    g_free(row->full_name);
    g_free(row->suite);
    g_free(row);
}

void comment_free(Comment *comment) {
    if (!comment)
        return;
    g_free(comment->base);
    g_free(comment->head);
    g_free(comment->base_branch);
    g_ptr_array_unref(comment->rows);
    g_ptr_array_unref(comment->warnings);
    g_free(comment);
}

// Or quotes one. GitHub drops HTML comments from a quoted reply, so the heading counts too.
static bool is_our_report(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return pattern_matches(PATTERN("<!--\\h*+jmhwhy\\b|(?m)^[>\\h]*+#++\\h++jmhwhy\\b"), valid);
}

// By the bots' markers or, since copying from a browser loses those, by their own words.
static Layout layout_of(const char *text) {
    if (pattern_matches(PATTERN("jmh-ldbc-compare|JMH\\h++LDBC\\h++Benchmark\\h++Comparison"), text))
        return LAYOUT_LDBC;
    if (pattern_matches(PATTERN("github-benchmark-action-comment|Benchmark suite[\\h|]++Current:"), text))
        return LAYOUT_ACTION;
    if (pattern_matches(PATTERN("Bencher(</a>|\\h++Report)|id=\"bencher\\.dev/|\\(Result Δ%\\)"), text))
        return LAYOUT_BENCHER;
    if (pattern_matches(PATTERN("__CODSPEED_|CodSpeed \\w{0,20}+ ?Performance Report|CodSpeed Performance"), text))
        return LAYOUT_CODSPEED;
    return LAYOUT_TABLE;
}

static bool is_placeholder(Layout layout, const char *text) {
    return layout == LAYOUT_LDBC && pattern_matches(PATTERN("jmh-ldbc-compare-in-progress|Run in progress"), text);
}

// These bots leave the table out when nothing changed.
static bool reports_no_change(const Reading *reading, const char *prose) {
    if (reading->layout == LAYOUT_CODSPEED)
        return pattern_matches(PATTERN("not alter performance|untouched"), prose) &&
               !pattern_matches(PATTERN("degrade|regress"), prose);
    return reading->layout == LAYOUT_LDBC && strstr(prose, "Summary:") && !strstr(prose, "regression(s)");
}

static bool is_all_pasted(const Reading *reading) {
    for (guint i = 0; i < reading->entries->len; i++)
        if (g_array_index(reading->entries, Entry, i).figures[SIDE_HEAD].shape)
            return false;
    return true;
}

static bool read_rows(Reading *reading, const Page *page, const char *text, GError **err) {
    Comment *comment = reading->comment;
    tables_read(reading, page);
    bool compares = reading_judge(reading);
    comment->layout =
        LAYOUT_NAMES[reading->layout == LAYOUT_TABLE && is_all_pasted(reading) ? LAYOUT_PASTED : reading->layout];
    comment->in_progress = !compares && is_placeholder(reading->layout, text);
    if (comment->in_progress)
        return true;
    if (!compares && !reports_no_change(reading, page->prose->str)) {
        g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_INPUT, "it holds no benchmark comparison: %s",
                    comment->warnings->len > 0
                        ? (char *)comment->warnings->pdata[0]
                        : "no table has names with a base and a head column of times or rates; set a "
                          "table's columns apart by `|`, commas, tabs or two blanks");
        return false;
    }
    commits_from_prose(comment, page->prose->str, text);
    return true;
}

Comment *comment_parse(const void *data, size_t size, const CommentOptions *options, GError **err) {
    if (size > COMMENT_MAX_BYTES) {
        g_set_error_literal(err, ANALYSIS_ERROR, ANALYSIS_ERROR_LIMIT, "the comment is larger than the limit of 1 MiB");
        return NULL;
    }
    g_autofree char *text = text_plain_blanks(text_drop_escapes(text_decode(data, size)));
    if (is_our_report(text)) {
        g_set_error_literal(err, ANALYSIS_ERROR, ANALYSIS_ERROR_INPUT, "it is a jmhwhy report, not a bot's comparison");
        return NULL;
    }
    g_autoptr(Page) page = markdown_read(text, err);
    if (!page)
        return NULL;
    g_autoptr(Comment) comment = g_new0(Comment, 1);
    comment->rows = g_ptr_array_new_with_free_func(comment_row_free);
    comment->warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_array_set_clear_func(entries, (GDestroyNotify)entry_clear);
    Reading reading = {
        .comment = comment,
        .options = options ? options : &(const CommentOptions){0},
        .layout = layout_of(text),
        .entries = entries,
    };
    return read_rows(&reading, page, text, err) ? g_steal_pointer(&comment) : NULL;
}

bool comment_is_comparison(const char *text, const CommentOptions *options) {
    g_autoptr(Comment) comment = comment_parse(text, strlen(text), options, NULL);
    return comment != NULL;
}

Benchmark *comment_row_target(const CommentRow *row) {
    const Benchmark *own = row->benchmark;
    g_autofree char *name =
        row->full_name ? g_strconcat(row->full_name, strchrnul(own->name, '['), NULL) : g_strdup(own->name);
    return benchmark_new(name, own->mode, own->params);
}
