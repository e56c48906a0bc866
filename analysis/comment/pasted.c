#include "analysis/comment/pasted.h"

#include "analysis/error.h"
#include "analysis/jmh/results.h"
#include "analysis/text/pattern.h"

#include <string.h>

// The word or two before a row's name, or after its unit.
static CommentSide side_of_remark(const char *row, const CommentOptions *options) {
    g_autofree char *remark = pattern_group(
        PATTERN(
            "(?|^\\W*+(\\pL++(?: \\pL++)?)\\W++[\\w$]++\\.[\\pL_$]|(?:/op|ops/\\w++)\\W++(\\pL++(?: \\pL++)?)\\W*+$)"),
        row);
    return remark ? side_named(remark, options) : SIDE_NONE;
}

static void add_results(Reading *reading, FigurePool *pool, const GString *text, SideClues clues) {
    g_autoptr(GError) fault = NULL;
    g_autoptr(GPtrArray) results = jmh_results_parse(text->str, text->len, &fault);
    if (!results && fault->code != ANALYSIS_ERROR_EMPTY)
        reading_warn(reading, "a pasted table is left out: %s", fault->message);
    for (guint i = 0; results && i < results->len; i++) {
        const JmhResult *result = results->pdata[i];
        Value value = {result->coarse ? 0 : result->score, result->error / result->score, unit_find(result->unit)};
        pool_add(pool, result->benchmark, &(Figure){.value = value, .clues = clues, .likely = true});
    }
}

void pasted_read(Reading *reading, FigurePool *pool, const char *text, const TableContext *context) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1); // the header, which may be blank, and the rows
    unsigned remarked = 0;
    for (char **row = lines + 1; *row; row++)
        remarked |= 1U << side_of_remark(*row, reading->options);
    bool by_remarks = __builtin_popcount(remarked & ~(1U << SIDE_NONE)) >= 2;
    GString *texts[SIDE_NONE + 1] = {NULL};
    for (char **row = lines + 1; *row; row++) {
        CommentSide sign = **row == '-' ? SIDE_BASE : **row == '+' ? SIDE_HEAD : SIDE_NONE;
        CommentSide side = sign == SIDE_NONE && by_remarks ? side_of_remark(*row, reading->options) : sign;
        texts[side] = texts[side] ? texts[side] : g_string_new(lines[0]);
        g_string_append_printf(texts[side], "\n%s", *row + (sign != SIDE_NONE));
    }
    for (CommentSide side = SIDE_BASE; side <= SIDE_NONE; side++) {
        g_autoptr(GString) rows = texts[side];
        SideClues clues = side == SIDE_NONE ? context->clues : side_clues(side);
        if (side != SIDE_NONE && !by_remarks && (!texts[SIDE_BASE] || !texts[SIDE_HEAD]) &&
            context->clues.own != SIDE_NONE)
            clues = context->clues; // the signs are a list's
        if (rows)
            add_results(reading, pool, rows, clues);
    }
}
