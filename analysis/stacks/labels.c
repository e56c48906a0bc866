#include "analysis/stacks/labels.h"

#include "analysis/error.h"
#include "analysis/stacks/builder.h"

#include <string.h>

#define LABEL_FRAME "[label "
enum { LABELS_SUGGESTED = 8 };

static int largest_first(const void *left, const void *right) {
    const LabelSamples *a = left, *b = right;
    return a->count != b->count ? (a->count < b->count ? 1 : -1) : strcmp(a->label, b->label);
}

static void count_labels(GArray *ranked, GHashTable *places, const Profile *profile) {
    for (guint i = 0; i < profile->stacks->len; i++) {
        const Stack *stack = profile_stack(profile, i);
        for (char **label = profile_labels(profile, stack); *label; label++) {
            guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, *label));
            if (!place) {
                place = g_array_append_vals(ranked, &(LabelSamples){*label, 0}, 1)->len;
                g_hash_table_insert(places, *label, GUINT_TO_POINTER(place));
            }
            g_array_index(ranked, LabelSamples, place - 1).count += stack->count;
        }
    }
}

GArray *labels_ranked(const Profile *const *profiles, size_t count) {
    GArray *ranked = g_array_new(FALSE, FALSE, sizeof(LabelSamples));
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal); // from 1
    for (size_t i = 0; i < count; i++)
        count_labels(ranked, places, profiles[i]);
    g_array_sort(ranked, largest_first);
    return ranked;
}

GArray *labels_stacks(const Profile *profile, const char *const *labels) {
    GArray *stacks = g_array_new(FALSE, FALSE, sizeof(Stack));
    for (guint i = 0; i < profile->stacks->len; i++) {
        const Stack *stack = profile_stack(profile, i);
        const char *const *label = labels;
        while (*label && g_strv_contains((const char *const *)profile_labels(profile, stack), *label))
            label++;
        if (!*label)
            g_array_append_vals(stacks, stack, 1);
    }
    return stacks;
}

static void explain_no_match(const Profile *profile, const char *const *labels, GError **err) {
    g_autoptr(GArray) ranked = labels_ranked(&profile, 1);
    g_autofree char *wanted = g_strjoinv("` and `", (char **)labels);
    g_autoptr(GString) known = g_string_new(ranked->len ? "the commonest labels are" : "no sample has any label");
    for (guint i = 0; i < MIN(ranked->len, LABELS_SUGGESTED); i++)
        g_string_append_printf(known, "%s `%s`", i ? "," : "", g_array_index(ranked, LabelSamples, i).label);
    g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_NO_MATCH, "no sample has the label `%s`; %s", wanted, known->str);
}

bool labels_keep(GPtrArray *profiles, const char *const *labels, GError **err) {
    if (!*labels)
        return true;
    g_autoptr(GError) problem = NULL;
    double kept = 0;
    for (guint i = 0; i < profiles->len; i++) {
        Profile *profile = profiles->pdata[i];
        GArray *stacks = labels_stacks(profile, labels);
        if (stacks->len == 0 && !problem && (profile->label_sets->len > 1 || i + 1 == profiles->len))
            explain_no_match(profile, labels, &problem);
        g_array_unref(profile->stacks);
        profile->stacks = stacks;
        kept += profile->total = profile_samples(profile, BUCKETS_ALL);
    }
    if (kept == 0)
        g_propagate_error(err, g_steal_pointer(&problem));
    return kept > 0;
}

// NULL if the frame is no label.
static char *label_in(const char *frame) {
    if (frame[0] != '[' || !g_str_has_prefix(frame, LABEL_FRAME) || !g_str_has_suffix(frame, "]"))
        return NULL;
    return g_uri_unescape_segment(frame + strlen(LABEL_FRAME), frame + strlen(frame) - 1, NULL);
}

void labels_take_from_frames(Profile *profile) {
    g_autoptr(ProfileBuilder) builder = profile_builder_new(profile);
    for (guint i = 0; i < profile->stacks->len; i++) {
        Stack *stack = &g_array_index(profile->stacks, Stack, i);
        char *labels[LABELS_OF_A_STACK + 1];
        size_t count = 0;
        for (; count < LABELS_OF_A_STACK && stack->depth > 1; count++, stack->first++, stack->depth--)
            if (!(labels[count] = label_in(profile_name(profile, profile_frames(profile, stack)[0])->text)))
                break;
        labels[count] = NULL;
        stack->labels = profile_builder_labels(builder, labels);
        while (count > 0)
            g_free(labels[--count]);
    }
}
