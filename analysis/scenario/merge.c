#include "analysis/scenario/merge.h"

#include "analysis/text/text.h"

#include <math.h>
#include <string.h>

// Cuts the count off a line, and returns it; 0 if the line is no stack.
static double take_count(char *line) {
    char *gap = strrchr(line, ' ');
    double count = gap ? g_ascii_strtod(gap + 1, NULL) : 0;
    if (gap)
        *gap = '\0';
    return isfinite(count) && count > 0 ? count : 0;
}

static void add_count(MergedStacks *merged, double amount) {
    char figure[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append_printf(merged->text, " %s\n",
                           g_ascii_formatd(figure, sizeof figure, "%.9g", amount / merged->worth));
}

void merge_count(const char *stacks, double *total, double *most_of_a_thread) {
    g_autofree char *text = g_strdup(stacks);
    g_autoptr(GHashTable) threads = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    *total = *most_of_a_thread = 0;
    for (LineReader in = line_reader(text); line_next(&in);) {
        double count = take_count(in.line);
        in.line[strcspn(in.line, ";")] = '\0';
        double *sum = g_hash_table_lookup(threads, in.line);
        if (!sum)
            g_hash_table_insert(threads, in.line, sum = g_new0(double, 1));
        *total += count;
        *most_of_a_thread = fmax(*most_of_a_thread, *sum += count);
    }
}

void merge_add_text(MergedStacks *merged, const char *stacks, double worth, const char *service) {
    if (!(worth > 0 && isfinite(worth)))
        return;
    merged->worth = merged->worth > 0 ? merged->worth : worth;
    g_autofree char *text = g_strdup(stacks);
    for (LineReader in = line_reader(text); line_next(&in);) {
        double count = take_count(in.line);
        const char *id = service ? g_strstr_len(in.line, (gssize)strcspn(in.line, ";"), " tid=") : NULL;
        if (count == 0)
            continue;
        if (id)
            g_string_append_printf(merged->text, "%.*s (%s)", (int)(id - in.line), in.line, service);
        g_string_append(merged->text, id ? id : in.line);
        add_count(merged, count * worth);
    }
}

void merge_add_profile(MergedStacks *merged, const Profile *profile, const char *service) {
    merged->worth = merged->worth > 0 ? merged->worth : fmax(profile->measure.period, 1);
    for (guint i = 0; i < profile->stacks->len; i++) {
        const Stack *stack = profile_stack(profile, i);
        g_string_append_printf(merged->text, "[%s tid=0]", service);
        for (guint32 k = 0; k < stack->depth; k++) {
            g_autofree char *name = g_strdup(profile_name(profile, profile_frames(profile, stack)[k])->text);
            g_string_append_printf(merged->text, ";%s", g_strdelimit(name, ";\r\n", ' '));
        }
        add_count(merged, stack->count);
    }
}
