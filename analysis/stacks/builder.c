#include "analysis/stacks/builder.h"

#include <string.h>

struct ProfileBuilder {
    Profile *profile;
    GHashTable *names, *label_sets, *stacks; // each to its index
};

ProfileBuilder *profile_builder_new(Profile *profile) {
    ProfileBuilder *builder = g_new(ProfileBuilder, 1);
    *builder =
        (ProfileBuilder){profile, g_hash_table_new(g_str_hash, g_str_equal),
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                         g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL)};
    return builder;
}

void profile_builder_free(ProfileBuilder *builder) {
    g_hash_table_unref(builder->names);
    g_hash_table_unref(builder->label_sets);
    g_hash_table_unref(builder->stacks);
    g_free(builder);
}

guint32 profile_builder_name(ProfileBuilder *builder, FrameName name) {
    Profile *profile = builder->profile;
    void *index = NULL;
    if (g_hash_table_lookup_extended(builder->names, name.text, NULL, &index))
        return GPOINTER_TO_UINT(index);
    name.text = g_string_chunk_insert(profile->texts, name.text);
    name.file = profile_keep_text(profile, name.file);
    g_hash_table_insert(builder->names, (char *)name.text, GUINT_TO_POINTER(profile->names->len));
    return g_array_append_val(profile->names, name)->len - 1;
}

guint32 profile_builder_labels(ProfileBuilder *builder, char *const *labels) {
    if (!labels[0])
        return 0;
    GPtrArray *sets = builder->profile->label_sets;
    g_autofree char *key = g_strjoinv("\xff", (char **)labels); // no text holds that byte
    guint32 index = GPOINTER_TO_UINT(g_hash_table_lookup(builder->label_sets, key));
    if (index)
        return index;
    g_hash_table_insert(builder->label_sets, g_steal_pointer(&key), GUINT_TO_POINTER(sets->len));
    char **copy = g_strdupv((char **)labels);
    for (char **label = copy; *label; label++) { // it may have been cut within a character
        g_autofree char *raw = *label;
        *label = g_utf8_make_valid(raw, -1);
    }
    g_ptr_array_add(sets, copy);
    return sets->len - 1;
}

// `words` are all that tells a stack from others: its frames, then its lines if it has any, its thread and its labels.
static void add_stack(ProfileBuilder *builder, Stack stack, GArray *words, bool with_lines) {
    Profile *profile = builder->profile;
    g_autoptr(GBytes) key = g_bytes_new(words->data, words->len * sizeof(guint32));
    void *index = NULL;
    profile->total += stack.count;
    if (g_hash_table_lookup_extended(builder->stacks, key, NULL, &index)) {
        g_array_index(profile->stacks, Stack, GPOINTER_TO_UINT(index)).count += stack.count;
        return;
    }
    g_hash_table_insert(builder->stacks, g_steal_pointer(&key), GUINT_TO_POINTER(profile->stacks->len));
    stack.first = profile->frames->len;
    g_array_append_val(profile->stacks, stack);
    g_array_append_vals(profile->frames, words->data, stack.depth);
    if (with_lines)
        g_array_insert_vals(profile->lines, stack.first, &g_array_index(words, guint32, stack.depth), stack.depth);
    else if (profile->lines->len)
        g_array_set_size(profile->lines, profile->frames->len);
}

static guint32 *label_sets_of(ProfileBuilder *builder, const Profile *other, char *const *labels) {
    guint32 *sets = g_new(guint32, other->label_sets->len);
    for (guint i = 0; i < other->label_sets->len; i++) {
        g_autoptr(GStrvBuilder) both = g_strv_builder_new();
        g_strv_builder_addv(both, other->label_sets->pdata[i]);
        g_strv_builder_addv(both, (const char **)labels);
        g_auto(GStrv) set = g_strv_builder_end(both);
        sets[i] = profile_builder_labels(builder, set);
    }
    return sets;
}

void profile_builder_add(ProfileBuilder *builder, const Profile *other, char *const *labels) {
    Profile *profile = builder->profile;
    profile->measure =
        (Measure){profile_keep_text(profile, other->measure.event), profile_keep_text(profile, other->measure.unit),
                  other->measure.period, profile->measure.seconds + other->measure.seconds};
    g_autofree guint32 *names = g_new(guint32, other->names->len), *sets = label_sets_of(builder, other, labels);
    for (guint i = 0; i < other->names->len; i++)
        names[i] = profile_builder_name(builder, g_array_index(other->names, FrameName, i));
    g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint i = 0; i < other->stacks->len; i++) {
        Stack stack = *profile_stack(other, i);
        const Frame *frames = profile_frames(other, &stack);
        g_array_set_size(words, stack.depth);
        for (guint32 k = 0; k < stack.depth; k++)
            g_array_index(words, Frame, k) = FRAME_NEW(names[FRAME_NAME(frames[k])], FRAME_KIND(frames[k]));
        if (other->lines->len)
            g_array_append_vals(words, &g_array_index(other->lines, guint32, stack.first), stack.depth);
        stack.thread = stack.thread == NO_NAME ? NO_NAME : names[stack.thread];
        stack.labels = sets[stack.labels];
        g_array_append_vals(words, (guint32[]){stack.thread, stack.labels, stack.depth}, 3);
        add_stack(builder, stack, words, other->lines->len > 0);
    }
}
