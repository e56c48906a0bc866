#include "analysis/stacks/lines.h"

typedef struct {
    guint32 name, line;
    double self, inclusive;
    guint32 own_name; // once the names are split
} Line;

static guint line_hash(const void *line) {
    return ((const Line *)line)->name * 2654435761U + ((const Line *)line)->line;
}

static gboolean line_equal(const void *left, const void *right) {
    const Line *a = left, *b = right;
    return a->name == b->name && a->line == b->line;
}

// The line of the profile's frame number `at`, which is added if it is new.
static Line *line_at(GHashTable *lines, const Profile *profile, guint at) {
    Line key = {.name = FRAME_NAME(g_array_index(profile->frames, Frame, at)),
                .line = g_array_index(profile->lines, guint32, at),
                .own_name = NO_NAME};
    Line *line = g_hash_table_lookup(lines, &key);
    if (!line)
        g_hash_table_add(lines, line = g_memdup2(&key, sizeof key));
    return line;
}

static bool is_hotter(const Line *a, const Line *b) {
    if (a->self != b->self)
        return a->self > b->self;
    return a->inclusive != b->inclusive ? a->inclusive > b->inclusive : a->line < b->line;
}

guint32 *lines_hottest(const Profile *profile, const bool *wanted) {
    g_autoptr(GHashTable) lines = g_hash_table_new_full(line_hash, line_equal, g_free, NULL);
    for (guint i = 0; profile->lines->len && i < profile->stacks->len; i++) {
        const Stack *stack = profile_stack(profile, i);
        for (guint32 k = 0; k < stack->depth; k++) {
            if (wanted && !wanted[FRAME_NAME(profile_frames(profile, stack)[k])])
                continue;
            Line *line = line_at(lines, profile, stack->first + k);
            line->inclusive += stack->count;
            line->self += k + 1 == stack->depth ? stack->count : 0;
        }
    }
    guint32 *numbers = g_new0(guint32, profile->names->len);
    g_autofree const Line **hottest = g_new0(const Line *, profile->names->len);
    GHashTableIter each;
    const Line *line = NULL;
    for (g_hash_table_iter_init(&each, lines); g_hash_table_iter_next(&each, (void **)&line, NULL);)
        if (!hottest[line->name] || is_hotter(line, hottest[line->name]))
            numbers[line->name] = (hottest[line->name] = line)->line;
    return numbers;
}

void lines_split_names(Profile *profile) {
    g_autoptr(GHashTable) lines = g_hash_table_new_full(line_hash, line_equal, g_free, NULL);
    for (guint at = 0; at < profile->lines->len; at++) {
        Line *line = line_at(lines, profile, at);
        FrameName name = g_array_index(profile->names, FrameName, line->name);
        if (!name.file && !line->line)
            continue;
        if (line->own_name == NO_NAME) {
            g_autofree char *text = name.file ? g_strdup_printf("%s %s:%u", name.text, name.file, line->line)
                                              : g_strdup_printf("%s:%u", name.text, line->line);
            name.text = profile_keep_text(profile, text);
            name.file = NULL;
            line->own_name = g_array_append_val(profile->names, name)->len - 1;
        }
        Frame *frame = &g_array_index(profile->frames, Frame, at);
        *frame = FRAME_NEW(line->own_name, FRAME_KIND(*frame));
    }
}

void lines_find(const Profile *profile, GHashTable *places) {
    const FrameName *names = &g_array_index(profile->names, FrameName, 0);
    g_autofree bool *wanted = g_new(bool, profile->names->len);
    for (guint i = 0; i < profile->names->len; i++) {
        const SourceLine *place = names[i].file ? g_hash_table_lookup(places, names[i].text) : NULL;
        wanted[i] = place && !place->line;
    }
    g_autofree guint32 *lines = lines_hottest(profile, wanted);
    for (guint i = 0; i < profile->names->len; i++)
        if (wanted[i])
            *(SourceLine *)g_hash_table_lookup(places, names[i].text) = (SourceLine){names[i].file, lines[i]};
}

void lines_add_to_json(const Profile *profile, json_t *methods) {
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    size_t count = profile->lines->len ? json_array_size(methods) : 0;
    g_autofree SourceLine *found = g_new0(SourceLine, count);
    for (size_t i = 0; i < count; i++)
        g_hash_table_insert(places, (char *)json_get_text(json_array_get(methods, i), "name"), &found[i]);
    lines_find(profile, places);
    for (size_t i = 0; i < count; i++)
        if (found[i].file)
            json_object_update_new(json_array_get(methods, i),
                                   json_pack("{s:s, s:I}", "file", found[i].file, "line", (json_int_t)found[i].line));
}
