#include "analysis/stacks/methods.h"

#include <string.h>

static GArray *samples_new(const Profile *profile) {
    GArray *methods = g_array_sized_new(FALSE, FALSE, sizeof(MethodSamples), profile->names->len);
    for (guint i = 0; i < profile->names->len; i++)
        g_array_append_vals(methods, &(MethodSamples){.name = g_array_index(profile->names, FrameName, i).text}, 1);
    return methods;
}

// The first frame that the view shows; the stack's depth if it shows none.
static guint32 view_start(const Profile *profile, const Stack *stack, StackView view) {
    if (!(view.buckets & BUCKET_BIT(stack->bucket)))
        return stack->depth;
    return view.root_at_project ? profile_project_root(profile, stack) : 0;
}

// `seen` holds the last stack, plus one, in which each name was counted.
static void count_once(GArray *methods, guint *seen, Frame frame, guint stack, double count) {
    guint name = FRAME_NAME(frame);
    if (seen[name] != stack + 1)
        g_array_index(methods, MethodSamples, name).inclusive += count;
    seen[name] = stack + 1;
}

GArray *methods_by_name(const Profile *profile, StackView view) {
    GArray *methods = samples_new(profile);
    g_autofree guint *seen = g_new0(guint, methods->len);
    for (guint i = 0; i < profile->stacks->len; i++) {
        const Stack *stack = profile_stack(profile, i);
        const Frame *frames = profile_frames(profile, stack);
        guint32 start = view_start(profile, stack, view);
        for (guint32 j = start; j < stack->depth; j++)
            count_once(methods, seen, frames[j], i, stack->count);
        if (start < stack->depth)
            g_array_index(methods, MethodSamples, FRAME_NAME(frames[stack->depth - 1])).self += stack->count;
    }
    return methods;
}

static int largest_first(const void *left, const void *right) {
    const MethodSamples *a = left, *b = right;
    if (a->self != b->self)
        return a->self < b->self ? 1 : -1;
    if (a->inclusive != b->inclusive)
        return a->inclusive < b->inclusive ? 1 : -1;
    return strcmp(a->name, b->name);
}

static GArray *rank(GArray *methods) {
    g_array_sort(methods, largest_first);
    guint sampled = methods->len;
    while (sampled > 0 && g_array_index(methods, MethodSamples, sampled - 1).inclusive == 0)
        sampled--;
    return g_array_set_size(methods, sampled);
}

GArray *methods_ranked(const Profile *profile, StackView view) {
    return rank(methods_by_name(profile, view));
}

bool method_name_matches(const char *name, const char *wanted) {
    size_t size = strlen(name), tail = strlen(wanted);
    if (tail > size || (tail < size && !strchr("./", name[size - tail - 1])))
        return false;
    for (name += size - tail; *name; name++, wanted++)
        if (*name != *wanted && !(*name == '.' && *wanted == '/'))
            return false;
    return true;
}

GArray *methods_relatives(const Profile *profile, StackView view, const char *wanted, Relatives relatives) {
    g_autoptr(GArray) methods = samples_new(profile);
    g_autofree bool *matches = g_new(bool, methods->len);
    bool any = false;
    for (guint i = 0; i < methods->len; i++)
        any |= matches[i] = method_name_matches(g_array_index(methods, MethodSamples, i).name, wanted);
    if (!any)
        return NULL;
    g_autofree guint *seen = g_new0(guint, methods->len);
    bool down = relatives == RELATIVES_CHILDREN;
    for (guint i = 0; i < profile->stacks->len; i++) {
        const Stack *stack = profile_stack(profile, i);
        const Frame *frames = profile_frames(profile, stack);
        for (guint32 j = view_start(profile, stack, view) + 1; j < stack->depth; j++)
            if (matches[FRAME_NAME(frames[down ? j - 1 : j])])
                count_once(methods, seen, frames[down ? j : j - 1], i, stack->count);
    }
    return rank(g_steal_pointer(&methods));
}
