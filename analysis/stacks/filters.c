#include "analysis/stacks/filters.h"

#include "analysis/error.h"
#include "analysis/stacks/frame.h"
#include "analysis/templates.h"
#include "analysis/text/text.h"

#include <string.h>

// What a frame says about the stacks that hold it.
typedef enum {
    MARK_LIBRARY = 1 << 0,
    MARK_BACKGROUND = 1 << 1,
    MARK_IDLE = 1 << 2,
    MARK_WAIT = 1 << 3,
    MARK_GC = 1 << 4,
    MARK_JVM = 1 << 5,
    MARK_STUB = 1 << 6,   // JMH's measuring loop
    MARK_WORKER = 1 << 7, // a thread that runs it
    MARK_JAVA = 1 << 8,
    MARK_PROJECT = 1 << 9,
} Mark;

static const struct {
    const char *word;
    Mark mark;
} KINDS[] = {{"library", MARK_LIBRARY}, {"background", MARK_BACKGROUND},
             {"idle", MARK_IDLE},       {"wait", MARK_WAIT},
             {"gc", MARK_GC},           {"jvm", MARK_JVM}};

typedef struct {
    Mark mark;
    char initial; // the first byte of all that it matches, or 0: this spares nearly every match
    GPatternSpec *glob;
} Pattern;

struct Filters {
    GArray *patterns;
    char *text;
};

static void pattern_clear(void *pattern) {
    g_pattern_spec_free(((Pattern *)pattern)->glob);
}

void filters_free(Filters *filters) {
    if (!filters)
        return;
    g_array_unref(filters->patterns);
    g_free(filters->text);
    g_free(filters);
}

const char *filters_text(const Filters *filters) {
    return filters->text;
}

static bool add_line(Filters *filters, char *line, GError **err) {
    if (!*text_strip(line) || *line == '#')
        return true;
    char *glob = line + strcspn(line, " \t");
    if (*glob)
        *glob++ = '\0';
    text_strip(glob);
    if (g_ascii_strcasecmp(line, "version") == 0) {
        if (g_str_equal(glob, "1"))
            return true;
        g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_INPUT, "this release reads only version 1 of the patterns");
        return false;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(KINDS) && *glob; i++) {
        if (g_ascii_strcasecmp(line, KINDS[i].word) != 0)
            continue;
        g_strdelimit(glob, "/", '?'); // a Java frame may be pasted with slashes
        Pattern pattern = {KINDS[i].mark, strchr("*?", *glob) ? '\0' : *glob, g_pattern_spec_new(glob)};
        g_array_append_val(filters->patterns, pattern);
        return true;
    }
    g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_INPUT,
                "expected library, background, idle, wait, gc or jvm, and then a pattern");
    return false;
}

static char *with_background(const char *text, const GPtrArray *background) {
    GString *all = g_string_new(text);
    if (all->len && all->str[all->len - 1] != '\n')
        g_string_append_c(all, '\n');
    for (guint i = 0; background && i < background->len; i++) {
        g_autofree char *part = g_strdelimit(g_strdup(background->pdata[i]), "\r\n", ' ');
        g_autofree char *line = g_strdup_printf("background *%s*\n", part);
        if (*part && !strstr(all->str, line))
            g_string_append(all, line);
    }
    return g_string_free(all, FALSE);
}

Filters *filters_new(const char *text, const GPtrArray *background, GError **err) {
    g_autoptr(Filters) filters = g_new0(Filters, 1);
    filters->patterns = g_array_new(FALSE, FALSE, sizeof(Pattern));
    g_array_set_clear_func(filters->patterns, pattern_clear);
    filters->text = with_background(text ? text : template_text("filters.txt"), background);
    g_autofree char *lines = text_decode(filters->text, strlen(filters->text));
    for (LineReader in = line_reader(lines); line_next(&in);) {
        if (!add_line(filters, in.line, err)) {
            g_prefix_error(err, "line %u: ", in.number);
            return NULL;
        }
    }
    return g_steal_pointer(&filters);
}

static Mark marks_of(const Filters *filters, const FrameName *name) {
    const char *text = name->text;
    size_t size = strlen(text);
    Mark marks = name->java ? MARK_JAVA : 0;
    for (guint i = 0; i < filters->patterns->len; i++) {
        const Pattern *pattern = &g_array_index(filters->patterns, Pattern, i);
        if ((!pattern->initial || pattern->initial == text[0]) && g_pattern_spec_match(pattern->glob, size, text, NULL))
            marks |= pattern->mark;
    }
    if (strstr(text, "jmh")) {
        if (g_str_has_suffix(text, "_jmhStub"))
            marks |= MARK_STUB | MARK_LIBRARY;
        if (strstr(text, "_jmhTest.") || strstr(text, "$BenchmarkTask."))
            marks |= MARK_WORKER | MARK_LIBRARY;
        if (text[0] == '[' && strstr(text, "-jmh-worker-"))
            marks |= MARK_WORKER;
    }
    bool own = name->java || (name->go && !frame_is_of_go_itself(text));
    return own && !(marks & MARK_LIBRARY) ? marks | MARK_PROJECT : marks;
}

// The profiler cuts very deep stacks at the root, and sometimes cannot walk one at all. On a worker thread nearly all
// such stacks are the benchmark's own.
static bool lost_its_root(const Profile *profile, const Stack *stack, Mark marks) {
    enum { PROFILER_DEPTH = 2048 };
    const char *root = profile_name(profile, profile_frames(profile, stack)[0])->text;
    return !(marks & MARK_JAVA) || stack->depth >= PROFILER_DEPTH || root[0] == '[' || g_str_has_prefix(root, "break_");
}

static Bucket bucket_of(const Profile *profile, const Stack *stack, Mark marks) {
    if (marks & MARK_STUB)
        return BUCKET_MEASURED;
    bool jmh = profile->from_jmh, jvm = marks & (MARK_GC | MARK_JVM);
    if (jmh && (marks & MARK_WORKER) && ((marks & MARK_PROJECT) || !(marks & (MARK_IDLE | MARK_WAIT))))
        return lost_its_root(profile, stack, marks) ? BUCKET_MEASURED : BUCKET_FIXTURE;
    if ((marks & MARK_IDLE) || ((marks & MARK_WAIT) && (jvm || (jmh && !(marks & MARK_PROJECT)))))
        return BUCKET_IDLE;
    if (marks & MARK_BACKGROUND)
        return BUCKET_BACKGROUND;
    if (jvm)
        return marks & MARK_GC ? BUCKET_GC : BUCKET_JVM;
    if (!jmh)
        return BUCKET_MEASURED;
    return marks & MARK_JAVA ? BUCKET_OTHER_THREADS : BUCKET_JVM;
}

void filters_apply(const Filters *filters, Profile *profile) {
    g_autofree guint16 *marks = g_new(guint16, profile->names->len);
    profile->from_jmh = false;
    for (guint i = 0; i < profile->names->len; i++) {
        FrameName *name = &g_array_index(profile->names, FrameName, i);
        marks[i] = marks_of(filters, name);
        name->project = marks[i] & MARK_PROJECT;
        profile->from_jmh |= (marks[i] & MARK_STUB) != 0;
    }
    for (guint i = 0; i < profile->stacks->len; i++) {
        Stack *stack = &g_array_index(profile->stacks, Stack, i);
        const Frame *frames = profile_frames(profile, stack);
        Mark all = stack->thread == NO_NAME ? 0 : marks[stack->thread];
        for (guint32 j = 0; j < stack->depth; j++)
            all |= marks[FRAME_NAME(frames[j])];
        stack->bucket = bucket_of(profile, stack, all);
    }
}
