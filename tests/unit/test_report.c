// The renderings of a report. After a change of wording, `UPDATE_GOLDEN=1` rewrites the files in reports/.
#include "analysis/report/outline.h"
#include "analysis/report/render.h"
#include "orchestrator/files.h"

#include <md4c.h>
#include <string.h>

enum { COMMENT_LIMIT = 62000 };

static json_t *example(void) {
    json_t *report = file_read_json(g_test_get_filename(G_TEST_DIST, "unit/reports/example.json", NULL), NULL);
    g_assert_nonnull(report);
    return report;
}

static char *whole_markdown(const json_t *report) {
    return report_markdown(report, 0);
}

static char *plain_terminal(const json_t *report) {
    return report_terminal(report, false);
}

static const struct Golden {
    const char *file;
    char *(*render)(const json_t *);
} GOLDEN[] = {{"example.md", whole_markdown}, {"example.txt", plain_terminal}, {"example.prom", report_metrics}};

static void check_golden(const void *data) {
    const struct Golden *golden = data;
    const char *path = g_test_get_filename(G_TEST_DIST, "unit/reports", golden->file, NULL);
    g_autoptr(json_t) report = example();
    g_autofree char *got = golden->render(report), *want = NULL;
    if (g_getenv("UPDATE_GOLDEN"))
        g_assert_true(file_write(path, got, -1, NULL));
    g_assert_true(g_file_get_contents(path, &want, NULL, NULL));
    g_assert_cmpstr(got, ==, want);
}

static void test_colour_only_adds_styles(void) {
    g_autoptr(json_t) report = example();
    g_autofree char *coloured = report_terminal(report, true), *plain = report_terminal(report, false);
    g_autoptr(GRegex) style = g_regex_new("\033\\[\\d+m", 0, 0, NULL);
    g_autofree char *stripped = g_regex_replace_literal(style, coloured, -1, 0, "", 0, NULL);
    g_assert_nonnull(strstr(coloured, "\033[31mregression"));
    g_assert_cmpstr(stripped, ==, plain);
}

#define FLAGGED(verdict) "{\"verdict\": \"" verdict "\", \"flagged_slowdown\": 0.1}"
#define CHOSEN(verdict) "{\"verdict\": \"" verdict "\"}"

static void test_headlines(void) {
    static const char *const CASES[][3] = {
        {"complete", FLAGGED("regression"), "The flagged regression is real"},
        {"complete", FLAGGED("regression") "," FLAGGED("no_regression"), "1 of 2 flagged regressions is real"},
        {"complete", FLAGGED("no_regression") "," FLAGGED("no_regression"), "None of 2 flagged regressions is real"},
        {"complete", FLAGGED("inconclusive") "," FLAGGED("no_regression"),
         "None of 2 flagged regressions is shown to be real, 1 inconclusive"},
        {"complete", CHOSEN("regression") "," CHOSEN("regression"), "2 of 2 benchmarks are slower"},
        {"complete", CHOSEN("no_regression"), "No regression"},
        {"time_limit", CHOSEN("not_measured"), "The benchmark was not measured (incomplete run)"},
        {"complete", FLAGGED("not_measured") "," FLAGGED("not_measured"), "None of the 2 benchmarks was measured"},
        {"no_capacity", FLAGGED("not_measured") "," FLAGGED("not_measured"),
         "The run stopped before it measured anything"},
        {"build_failed", "", "The run stopped before it measured anything"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree char *text = g_strdup_printf("{\"status\": \"%s\", \"benchmarks\": [%s]}", CASES[i][0], CASES[i][1]);
        g_autoptr(json_t) report = json_loads(text, 0, NULL);
        g_autoptr(Outline) outline = outline_new(report);
        g_assert_cmpstr(outline_headline(outline), ==, CASES[i][2]);
    }
}

static void test_a_failed_build_is_quoted_line_by_line(void) {
    g_autoptr(json_t) report = json_pack("{s:s, s:{s:s}, s:{s:s}, s:{s:s, s:s}}", "status", "build_failed", "base",
                                         "commit", "1111", "head", "commit", "2222", "error", "message",
                                         "the build failed:\n    [ERROR] one\n    ``` @two", "hint", "mend it");
    g_autofree char *comment = report_markdown(report, 0);
    g_assert_nonnull(
        strstr(comment, ": the build failed. Hint: mend it\n\n````diff\n    [ERROR] one\n    ``` @two\n````\n"));
    g_assert_nonnull(strstr(comment, "For head `2222` against base `1111`"));
}

// A place in a report: a member of an object, or with no key an element of an array.
typedef struct {
    json_t *parent, *value;
    const char *key;
    size_t index;
} Slot;

static GArray *slots_of(json_t *report) {
    GArray *slots = g_array_new(FALSE, FALSE, sizeof(Slot));
    for (guint next = 0; report; report = next < slots->len ? g_array_index(slots, Slot, next++).value : NULL) {
        const char *key;
        json_t *value;
        size_t i;
        json_object_foreach(report, key, value)
            g_array_append_val(slots, ((Slot){report, value, key, 0}));
        json_array_foreach(report, i, value)
            g_array_append_val(slots, ((Slot){report, value, NULL, i}));
    }
    return slots;
}

static void slot_set(const Slot *slot, json_t *value) {
    g_assert_cmpint(slot->key ? json_object_set(slot->parent, slot->key, value)
                              : json_array_set(slot->parent, slot->index, value),
                    ==, 0);
}

// The example with `text` added to every string that comes from outside.
static json_t *example_with(const char *text) {
    static const char *const OURS[] = {"verdict", "outcome", "status", "state", "repository_url", "commit", NULL};
    json_t *report = example();
    g_autoptr(GArray) slots = slots_of(report);
    for (guint i = 0; i < slots->len; i++) {
        const Slot *slot = &g_array_index(slots, Slot, i);
        if (json_is_string(slot->value) && !(slot->key && g_strv_contains(OURS, slot->key))) {
            g_autofree char *joined = g_strconcat(text, json_string_value(slot->value), text, NULL);
            json_string_set(slot->value, joined);
        }
    }
    return report;
}

// What a Markdown parser makes of a text: its blocks, its HTML, its links, and the prose outside code.
typedef struct {
    GString *shape, *prose;
} Parsed;

static int on_block(MD_BLOCKTYPE type, G_GNUC_UNUSED void *detail, void *parsed) {
    g_string_append_printf(((Parsed *)parsed)->shape, "block %d\n", type);
    g_string_append_c(((Parsed *)parsed)->prose, '\n');
    return 0;
}

static int on_span(MD_SPANTYPE type, void *detail, void *parsed) {
    if (type == MD_SPAN_A)
        g_assert_cmpmem(((MD_SPAN_A_DETAIL *)detail)->href.text, 34, "https://github.com/example/engine/", 34);
    if (type != MD_SPAN_CODE)
        g_string_append_printf(((Parsed *)parsed)->shape, "span %d\n", type);
    g_string_append_c(((Parsed *)parsed)->prose, ' ');
    return 0;
}

static int on_text(MD_TEXTTYPE type, const MD_CHAR *text, MD_SIZE size, void *data) {
    const Parsed *parsed = data;
    if (type != MD_TEXT_CODE)
        g_string_append_len(type == MD_TEXT_HTML ? parsed->shape : parsed->prose, text, size);
    return 0;
}

// Returns the shape, after checking that the prose mentions no person and no issue.
static char *shape_of(const char *markdown) {
    g_autoptr(GString) prose = g_string_new(NULL);
    Parsed parsed = {g_string_new(NULL), prose};
    const MD_PARSER parser = {.flags = MD_DIALECT_GITHUB,
                              .enter_block = on_block,
                              .leave_block = on_block,
                              .enter_span = on_span,
                              .leave_span = on_span,
                              .text = on_text};
    g_assert_cmpint(md_parse(markdown, (MD_SIZE)strlen(markdown), &parser, &parsed), ==, 0);
    g_assert_false(g_regex_match_simple("@\\w|(?<!&)#\\d|GH-\\d", prose->str, 0, 0));
    return g_string_free(parsed.shape, FALSE);
}

static const struct Hostile {
    const char *name, *text;
} HOSTILE[] = {
    {"mention", " @octocat #1 GH-2 "},
    {"mention-after-code", "` @octocat `@octocat "},
    {"table", "|a|\n|-|\n\\|"},
    {"html", "</details><img src=x onerror=alert(1)></script>"},
    {"marker", REPORT_MARKER " <!--"},
    {"link", "[a](http://evil.example) ![b](c) www.evil.example http://evil.example "},
    {"emphasis", "**a** _b_ ~~c~~ $d$ \\"},
    {"blocks", "\n\n# a\n> b\n- c\n1. d\n```\n    e\n"},
    {"list", "1. "},
    {"controls", "\033[2J\r\n::error::a\a"},
};

static void check_hostile(const void *data) {
    g_autoptr(json_t) tame = example_with("x"), wild = example_with(((const struct Hostile *)data)->text);
    g_autofree char *tame_text = report_markdown(tame, 0), *wild_text = report_markdown(wild, 0);
    g_autofree char *want = shape_of(tame_text), *got = shape_of(wild_text);
    g_assert_cmpstr(got, ==, want);
    g_assert_null(strstr(wild_text + 1, "<!--"));

    g_autofree char *terminal = report_terminal(wild, false), *page = report_html(wild, NULL);
    g_assert_false(g_regex_match_simple("[\\x01-\\x08\\x0b-\\x1f]|^\\s*::", terminal, G_REGEX_MULTILINE, 0));
    g_auto(GStrv) scripts = g_strsplit(page, "</script", -1);
    g_assert_cmpuint(g_strv_length(scripts), ==, 3);
}

static void test_any_field_may_be_wrong(void) {
    g_autoptr(json_t) report = example(), wrong = json_pack("[n, s, f]", "", -1e308);
    g_autoptr(GArray) slots = slots_of(report);
    for (guint i = 0; i < slots->len; i++) {
        const Slot *slot = &g_array_index(slots, Slot, i);
        g_autoptr(json_t) right = json_incref(slot->value);
        for (size_t n = 0; n < json_array_size(wrong); n++) {
            slot_set(slot, json_array_get(wrong, n));
            for (size_t g = 0; g < G_N_ELEMENTS(GOLDEN); g++) {
                g_autofree char *text = GOLDEN[g].render(report);
                g_assert_null(strstr(text, "(null)"));
            }
        }
        slot_set(slot, right);
    }
}

// `count` benchmarks, of which every other one is a regression with all its evidence.
static json_t *example_of_many(size_t count) {
    json_t *report = example(), *many = json_array();
    for (size_t i = 0; i < count; i++) {
        json_t *copy = json_deep_copy(json_array_get(json_object_get(report, "benchmarks"), i % 2 ? 1 : i / 2 % 2 * 2));
        json_object_set_new(copy, "name",
                            json_textf("org.example.LdbcSingleThreadBenchmark.ic%zu_recentMessagesByFriends", i));
        json_array_append_new(many, copy);
    }
    json_object_set_new(report, "benchmarks", many);
    return report;
}

static void test_200_benchmarks_keep_their_verdicts(void) {
    g_autoptr(json_t) report = example_of_many(200);
    g_autofree char *whole = report_markdown(report, 0), *comment = report_markdown(report, COMMENT_LIMIT);
    g_assert_cmpuint(strlen(whole), >, COMMENT_LIMIT);
    g_assert_cmpuint(strlen(comment), <=, COMMENT_LIMIT);
    for (size_t i = 0; i < 200; i++) {
        const char *verdict = i % 2 ? "\\*\\*regression" : i / 2 % 2 ? "inconclusive" : "no regression";
        g_autofree char *row = g_strdup_printf("^\\| `\\w+\\.ic%zu_[^|]*\\|[^|]*%s", i, verdict);
        g_assert_true(g_regex_match_simple(row, comment, G_REGEX_MULTILINE, 0));
    }
    g_assert_nonnull(strstr(comment, "**Cause:**"));
    g_assert_nonnull(strstr(comment, "Detail was left out"));
}

static void test_any_limit_is_kept(void) {
    g_autoptr(json_t) report = example_of_many(40);
    for (size_t limit = 1; limit < COMMENT_LIMIT; limit *= 3) {
        g_autofree char *comment = report_markdown(report, limit);
        g_assert_cmpuint(strlen(comment), <=, limit);
        g_assert_true(g_utf8_validate(comment, -1, NULL));
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(GOLDEN); i++) {
        g_autofree char *path = g_strconcat("/report/golden/", GOLDEN[i].file, NULL);
        g_test_add_data_func(path, &GOLDEN[i], check_golden);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(HOSTILE); i++) {
        g_autofree char *path = g_strconcat("/report/hostile/", HOSTILE[i].name, NULL);
        g_test_add_data_func(path, &HOSTILE[i], check_hostile);
    }
    g_test_add_func("/report/colour-only-adds-styles", test_colour_only_adds_styles);
    g_test_add_func("/report/headlines", test_headlines);
    g_test_add_func("/report/a-failed-build-is-quoted-line-by-line", test_a_failed_build_is_quoted_line_by_line);
    g_test_add_func("/report/any-field-may-be-wrong", test_any_field_may_be_wrong);
    g_test_add_func("/report/200-benchmarks-keep-their-verdicts", test_200_benchmarks_keep_their_verdicts);
    g_test_add_func("/report/any-limit-is-kept", test_any_limit_is_kept);
    return g_test_run();
}
