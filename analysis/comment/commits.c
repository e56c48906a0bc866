#include "analysis/comment/commits.h"

#include "analysis/text/pattern.h"

#include <string.h>

#define FULL_LENGTH 40

// Not the start of a figure, nor of a longer word.
#define ID "(?<![\\w.,])([0-9a-f]{7,40})(?!\\w|[.,]\\d|\\h?(?:ops|[nuµm]?s)\\b)"
// "Base: 1111111", "Base commit 1111111", "Baseline: dev at 1111111", "Candidate: PR #12 (2222222)".
#define AFTER_LABEL                                                                                                    \
    "(?: "                                                                                                             \
    "(?:commit|sha|branch|ref))?(?:\\h*+[:=](?:\\h*+(?!(?:head|after|base)\\b)[\\w./#-]{1,100}+){0,3}?|\\h++[\\w./"    \
    "-]{1,100}+(?=\\h?[(@]|\\hat\\h))??[:=\\h]*+(?:[(@]\\h?|at\\h)?"

static void learn(char **field, const GRegex *pattern, const char *text) {
    if (!*field)
        *field = pattern_group(pattern, text);
}

void commits_from_headings(Comment *comment, const char *base_heading, const char *head_heading) {
    if (base_heading == head_heading)
        return;
    learn(&comment->base, PATTERN(ID), base_heading);
    learn(&comment->head, PATTERN(ID), head_heading);
}

static void spell_out(char **id, const char *source) {
    if (!*id)
        return;
    g_autofree char *given = *id;
    *id = g_ascii_strdown(given, -1);
    for (const char *at = source; *at;) {
        size_t length = strspn(at, "0123456789abcdefABCDEF");
        if (length == FULL_LENGTH && g_ascii_strncasecmp(at, given, strlen(given)) == 0) {
            g_free(*id);
            *id = g_ascii_strdown(at, FULL_LENGTH);
            return;
        }
        at += MAX(length, 1);
    }
}

void commits_from_prose(Comment *comment, const char *prose, const char *source) {
    learn(&comment->base, PATTERN("\\b(?:base|baseline|before|previous)" AFTER_LABEL ID), prose);
    learn(&comment->head, PATTERN("\\b(?:head|after|candidate|PR)" AFTER_LABEL ID), prose);
    if (comment->base) // alone, "current" may be either
        learn(&comment->head, PATTERN("\\bcurrent" AFTER_LABEL ID), prose);
    learn(&comment->base_branch, PATTERN("(?:fork-point|merge-base) with ([^\\s()]++)"), prose);

    // CodSpeed: "Comparing feature (2222222) with main (1111111)".
    g_auto(GStrv) pair = pattern_groups(
        PATTERN("Comparing \\S{1,250}+ \\(" ID "\\) (?:with|against|to) (\\S{1,250}+) \\(" ID "\\)"), prose);
    char **fields[] = {&comment->head, &comment->base_branch, &comment->base};
    for (size_t i = 0; pair && i < G_N_ELEMENTS(fields); i++)
        *fields[i] = *fields[i] ? *fields[i] : g_strdup(pair[i + 1]);

    // "Comparison for [the commit's title](.../commit/ID)".
    learn(&comment->head, PATTERN("\\bfor (?:commit )?\\[[^\\]\n]{0,300}+\\]\\([^\\s)]{1,300}?/commits?/" ID), source);
    learn(&comment->head, PATTERN("\\bfor commit:? " ID), prose);
    spell_out(&comment->base, source);
    spell_out(&comment->head, source);
}
