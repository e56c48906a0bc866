#include "analysis/stacks/profile.h"

#include "analysis/text/phrase.h"

const char *bucket_name(Bucket bucket) {
    static const char *const NAMES[BUCKET_COUNT] = {"measured", "fixture", "other_threads", "background",
                                                    "gc",       "jvm",     "idle"};
    return NAMES[bucket];
}

Profile *profile_new(void) {
    Profile *profile = g_new(Profile, 1);
    *profile = (Profile){.names = g_array_new(FALSE, FALSE, sizeof(FrameName)),
                         .stacks = g_array_new(FALSE, FALSE, sizeof(Stack)),
                         .frames = g_array_new(FALSE, FALSE, sizeof(Frame)),
                         .lines = g_array_new(FALSE, TRUE, sizeof(guint32)),
                         .label_sets = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev),
                         .texts = g_string_chunk_new(1 << 16)};
    g_ptr_array_add(profile->label_sets, g_new0(char *, 1));
    return profile;
}

void profile_free(Profile *profile) {
    if (!profile)
        return;
    g_array_unref(profile->names);
    g_array_unref(profile->stacks);
    g_array_unref(profile->frames);
    g_array_unref(profile->lines);
    g_ptr_array_unref(profile->label_sets);
    g_string_chunk_free(profile->texts);
    g_free(profile);
}

const char *profile_keep_text(Profile *profile, const char *text) {
    return text ? g_string_chunk_insert_const(profile->texts, text) : NULL;
}

void profile_scale(Profile *profile, double factor) {
    for (guint i = 0; i < profile->stacks->len; i++)
        g_array_index(profile->stacks, Stack, i).count *= factor;
    profile->total *= factor;
}

double profile_samples(const Profile *profile, Buckets buckets) {
    double samples = 0;
    for (guint i = 0; i < profile->stacks->len; i++) {
        const Stack *stack = profile_stack(profile, i);
        if (buckets & BUCKET_BIT(stack->bucket))
            samples += stack->count;
    }
    return samples;
}

guint32 profile_project_root(const Profile *profile, const Stack *stack) {
    const Frame *frames = profile_frames(profile, stack);
    for (guint32 i = 0; i < stack->depth; i++)
        if (profile_name(profile, frames[i])->project)
            return i;
    return 0;
}

char *profile_describe_skipped(const Profile *profile) {
    if (profile->skipped == 0)
        return NULL;
    if (profile->first_skipped == 0)
        return g_strdup_printf(
            "samples below zero, as a difference of two profiles has, were skipped: %" G_GUINT64_FORMAT,
            profile->skipped);
    if (profile->skipped == 1)
        return g_strdup_printf("1 line is not a stack and was skipped: line %" G_GUINT64_FORMAT,
                               profile->first_skipped);
    return g_strdup_printf("%" G_GUINT64_FORMAT
                           " lines are not stacks and were skipped; the first is line %" G_GUINT64_FORMAT,
                           profile->skipped, profile->first_skipped);
}

const char *measure_symbol(const Measure *measure) {
    if (g_strcmp0(measure->unit, "count") != 0)
        return measure->unit ? unit_symbol(measure->unit) : "samples";
    if (g_str_has_suffix(measure->event, "_objects"))
        return "objects";
    return g_str_equal(measure->event, "goroutine") ? "goroutines" : measure->event;
}
