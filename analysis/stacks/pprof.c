#include "analysis/stacks/pprof.h"

#include "analysis/error.h"
#include "analysis/stacks/builder.h"

#include <pprof.pb-c.h>
#include <string.h>

#define MOST_MEMORY ((size_t)3 << 30) // two bytes of a file can ask for a hundred
enum { BLOCK = 1 << 20 };

// A decoded message is millions of small pieces that all go at once.
typedef struct {
    GPtrArray *blocks;
    char *next;
    size_t left, used;
} Arena;

struct Pprof {
    Arena arena;
    Pprof__Profile *message;
    const char **texts;                           // valid UTF-8
    GHashTable *mappings, *functions, *locations; // by id
};

static void *arena_take(void *data, size_t size) {
    Arena *arena = data;
    size = (MAX(size, 1) + 7) & ~(size_t)7;
    if ((arena->used += size) > MOST_MEMORY)
        return NULL;
    if (size > arena->left) {
        arena->left = size > BLOCK / 8 ? size : BLOCK;
        g_ptr_array_add(arena->blocks, arena->next = g_malloc(arena->left));
    }
    arena->left -= size;
    return (arena->next += size) - size;
}

static void arena_keep(G_GNUC_UNUSED void *data, G_GNUC_UNUSED void *piece) {
}

static bool damaged(const char *fault, GError **err) {
    g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_INPUT, "the pprof profile is damaged or cut short: %s", fault);
    return false;
}

static bool has_text(const Pprof *pprof, int64_t index) {
    return (uint64_t)index < pprof->message->n_texts;
}

// Ids may be any numbers. GLib's own hash of one drops its upper half, by which a file could make them all collide.
static guint id_hash(const void *id) {
    return (*(const guint64 *)id * 0x9E3779B97F4A7C15U) >> 32;
}

static bool add_by_id(GHashTable *table, uint64_t *id, void *value) {
    return *id != 0 && g_hash_table_insert(table, id, value);
}

static bool index_code(Pprof *pprof, GError **err) {
    const Pprof__Profile *message = pprof->message;
    for (size_t i = 0; i < message->n_mappings; i++) {
        Pprof__Mapping *mapping = message->mappings[i];
        if (!add_by_id(pprof->mappings, &mapping->id, mapping) || !has_text(pprof, mapping->file_text))
            return damaged("a mapping lacks an id of its own or its file", err);
    }
    for (size_t i = 0; i < message->n_functions; i++) {
        Pprof__Function *function = message->functions[i];
        if (!add_by_id(pprof->functions, &function->id, GSIZE_TO_POINTER(i + 1)) ||
            !has_text(pprof, function->name_text) || !has_text(pprof, function->file_text))
            return damaged("a function lacks an id of its own, its name or its file", err);
    }
    for (size_t i = 0; i < message->n_locations; i++) {
        Pprof__Location *location = message->locations[i];
        if (!add_by_id(pprof->locations, &location->id, GSIZE_TO_POINTER(i + 1)))
            return damaged("a location lacks an id of its own", err);
        for (size_t k = 0; k < location->n_lines; k++) {
            uint64_t *function = &location->lines[k]->function;
            if (!(*function = GPOINTER_TO_SIZE(g_hash_table_lookup(pprof->functions, function))))
                return damaged("a location names a function that is missing", err);
            --*function;
        }
    }
    return true;
}

// Like index_code for functions, this replaces each id of a location by its place in the list.
static bool index_sample(const Pprof *pprof, Pprof__Sample *sample, GError **err) {
    const Pprof__Profile *message = pprof->message;
    if (sample->n_values != message->n_kinds)
        return damaged("a sample has too many values or too few", err);
    for (uint64_t *id = sample->locations, *end = id ? id + sample->n_locations : id; id < end; id++) {
        bool in_order = *id - 1 < message->n_locations && message->locations[*id - 1]->id == *id;
        if (!in_order && !(*id = GPOINTER_TO_SIZE(g_hash_table_lookup(pprof->locations, id))))
            return damaged("a sample names a location that is missing", err);
        --*id;
    }
    for (size_t i = 0; i < sample->n_labels; i++)
        if (!has_text(pprof, sample->labels[i]->key_text) || !has_text(pprof, sample->labels[i]->value_text))
            return damaged("a label's text is missing", err);
    return true;
}

static bool has_kind(const Pprof *pprof, const Pprof__Kind *kind) {
    return !kind || (has_text(pprof, kind->name_text) && has_text(pprof, kind->unit_text));
}

static bool index_message(Pprof *pprof, GError **err) {
    const Pprof__Profile *message = pprof->message;
    bool named =
        message->n_kinds > 0 && has_kind(pprof, message->period_kind) && has_text(pprof, message->default_kind_text);
    for (size_t i = 0; i < message->n_kinds; i++)
        named &= has_kind(pprof, message->kinds[i]);
    if (!named)
        return damaged("it does not name its sample types", err);
    if (!index_code(pprof, err))
        return false;
    for (size_t i = 0; i < message->n_samples; i++)
        if (!index_sample(pprof, message->samples[i], err))
            return false;
    pprof->texts = g_new(const char *, message->n_texts);
    for (size_t i = 0; i < message->n_texts; i++) {
        const ProtobufCBinaryData *text = &message->texts[i];
        pprof->texts[i] = text->len ? g_utf8_make_valid((const char *)text->data, (gssize)text->len) : "";
        if (text->len)
            g_ptr_array_add(pprof->arena.blocks, (char *)pprof->texts[i]);
    }
    return true;
}

// Each use of a text costs its length, and a few bytes of a file can use a long text again.
static guint64 text_in_use(const Pprof *pprof) {
    const Pprof__Profile *message = pprof->message;
    const ProtobufCBinaryData *texts = message->texts;
    guint64 bytes = 0;
    for (size_t i = 0; i < message->n_functions; i++)
        bytes += texts[message->functions[i]->name_text].len + texts[message->functions[i]->file_text].len;
    for (size_t i = 0; i < message->n_locations; i++) {
        const Pprof__Mapping *mapping = g_hash_table_lookup(pprof->mappings, &message->locations[i]->mapping);
        bytes += mapping ? texts[mapping->file_text].len : 0;
    }
    for (size_t i = 0; i < message->n_samples; i++)
        for (size_t k = 0; k < message->samples[i]->n_labels; k++)
            bytes += texts[message->samples[i]->labels[k]->key_text].len +
                     texts[message->samples[i]->labels[k]->value_text].len;
    return bytes;
}

Pprof *pprof_decode(const void *data, size_t size, GError **err) {
    g_autoptr(Pprof) pprof = g_new(Pprof, 1);
    *pprof = (Pprof){.arena.blocks = g_ptr_array_new_with_free_func(g_free),
                     .mappings = g_hash_table_new(id_hash, g_int64_equal),
                     .functions = g_hash_table_new(id_hash, g_int64_equal),
                     .locations = g_hash_table_new(id_hash, g_int64_equal)};
    pprof->message = pprof__profile__unpack(&(ProtobufCAllocator){arena_take, arena_keep, &pprof->arena}, size, data);
    bool fits = pprof->arena.used <= MOST_MEMORY;
    if (fits && !(pprof->message ? index_message(pprof, err) : damaged("it is not a whole protobuf message", err)))
        return NULL;
    if (fits && pprof->arena.used + text_in_use(pprof) <= MOST_MEMORY)
        return g_steal_pointer(&pprof);
    g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_LIMIT,
                "the pprof profile is larger than the limit of %zu GiB once decoded", MOST_MEMORY >> 30);
    return NULL;
}

void pprof_free(Pprof *pprof) {
    if (!pprof)
        return;
    g_ptr_array_unref(pprof->arena.blocks);
    g_hash_table_unref(pprof->mappings);
    g_hash_table_unref(pprof->functions);
    g_hash_table_unref(pprof->locations);
    g_free(pprof->texts);
    g_free(pprof);
}

static const char *kind_name(const Pprof *pprof, size_t kind) {
    return pprof->texts[pprof->message->kinds[kind]->name_text];
}

// -1 if there is none.
static gssize kind_named(const Pprof *pprof, const char *name) {
    for (size_t i = 0; i < pprof->message->n_kinds; i++)
        if (g_ascii_strcasecmp(kind_name(pprof, i), name) == 0)
            return (gssize)i;
    return -1;
}

static size_t default_kind(const Pprof *pprof) {
    gssize named =
        pprof->message->default_kind_text ? kind_named(pprof, pprof->texts[pprof->message->default_kind_text]) : -1;
    return named < 0 ? pprof->message->n_kinds - 1 : (size_t)named;
}

GStrv pprof_sample_types(const Pprof *pprof) {
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    size_t first = default_kind(pprof);
    g_strv_builder_add(names, kind_name(pprof, first));
    for (size_t i = 0; i < MIN(pprof->message->n_kinds, 20); i++)
        if (i != first)
            g_strv_builder_add(names, kind_name(pprof, i));
    return g_strv_builder_end(names);
}

static gssize kind_for(const Pprof *pprof, const char *event, GError **err) {
    static const char *const USUAL[][2] = {{"alloc", "alloc_space"}, {"allocs", "alloc_space"}, {"live", "inuse_space"},
                                           {"heap", "inuse_space"},  {"lock", "delay"},         {"mutex", "delay"},
                                           {"block", "delay"}};
    gssize kind = event ? kind_named(pprof, event) : (gssize)default_kind(pprof);
    for (size_t i = 0; kind < 0 && i < G_N_ELEMENTS(USUAL); i++)
        if (g_ascii_strcasecmp(event, USUAL[i][0]) == 0)
            kind = kind_named(pprof, USUAL[i][1]);
    if (kind < 0) {
        g_auto(GStrv) names = pprof_sample_types(pprof);
        g_autofree char *list = g_strjoinv(", ", names);
        g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_NO_MATCH, "the profile has no sample type `%s`; it has %.300s",
                    event, list);
    }
    return kind;
}

// The period is given for one unit only. A delay is counted in contentions, the first value of its samples.
static double period_of(const Pprof *pprof, size_t kind, double total) {
    const Pprof__Profile *message = pprof->message;
    const char *unit = pprof->texts[message->kinds[kind]->unit_text];
    if (message->period > 0 && message->period_kind &&
        g_str_equal(unit, pprof->texts[message->period_kind->unit_text]) && !g_str_equal(unit, "count"))
        return (double)message->period;
    double events = 0;
    for (size_t i = 0; i < message->n_samples && g_str_equal(kind_name(pprof, kind), "delay"); i++)
        events += (double)message->samples[i]->values[0];
    return events >= 1 && total > events ? total / events : 1;
}

static Measure measure_of(const Pprof *pprof, size_t kind, Profile *profile) {
    const char *event = kind_name(pprof, kind);
    bool is_state = g_str_has_prefix(event, "inuse_") || g_str_has_prefix(event, "goroutine");
    return (Measure){profile_keep_text(profile, event),
                     profile_keep_text(profile, pprof->texts[pprof->message->kinds[kind]->unit_text]),
                     period_of(pprof, kind, profile->total),
                     is_state ? 0 : (double)MAX(pprof->message->nanoseconds, 0) / 1e9};
}

// A location is one frame or more. They are laid out once, root first, and copied into each stack that has it.
typedef struct {
    GArray *frames, *lines;
    guint *starts; // for each location, and for the end of the last
} Layout;

static void layout_clear(Layout *layout) {
    g_array_unref(layout->frames);
    g_array_unref(layout->lines);
    g_free(layout->starts);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Layout, layout_clear)

static void layout_add(Layout *layout, guint32 name, FrameKind kind, int64_t line) {
    g_array_append_vals(layout->frames, &(Frame){FRAME_NEW(name, kind)}, 1);
    g_array_append_vals(layout->lines, &(guint32){CLAMP(line, 0, G_MAXINT32)}, 1);
}

// Code without symbols goes by its binary, as in `go tool pprof`.
static guint32 name_of_binary(const Pprof *pprof, ProfileBuilder *builder, const Pprof__Location *location) {
    const Pprof__Mapping *mapping = g_hash_table_lookup(pprof->mappings, &location->mapping);
    const char *path = mapping ? pprof->texts[mapping->file_text] : "", *slash = strrchr(path, '/');
    g_autofree char *text = *path ? g_strdup_printf("[%.200s]", slash ? slash + 1 : path) : g_strdup("<unknown>");
    return profile_builder_name(builder, (FrameName){.text = text});
}

static Layout lay_out(const Pprof *pprof, ProfileBuilder *builder) {
    const Pprof__Profile *message = pprof->message;
    g_autofree guint32 *names = g_new(guint32, message->n_functions);
    for (size_t i = 0; i < message->n_functions; i++) {
        const char *text = pprof->texts[message->functions[i]->name_text];
        const char *file = pprof->texts[message->functions[i]->file_text];
        names[i] = profile_builder_name(builder, (FrameName){.text = *text ? text : "<unknown>",
                                                             .file = *file ? file : NULL,
                                                             .go = g_str_has_suffix(file, ".go")});
    }
    Layout layout = {g_array_new(FALSE, FALSE, sizeof(Frame)), g_array_new(FALSE, FALSE, sizeof(guint32)),
                     g_new0(guint, message->n_locations + 1)};
    for (size_t i = 0; i < message->n_locations; i++) {
        const Pprof__Location *location = message->locations[i];
        if (location->n_lines == 0)
            layout_add(&layout, name_of_binary(pprof, builder, location), FRAME_UNMARKED, 0);
        for (size_t k = location->n_lines; k-- > 0;)
            layout_add(&layout, names[location->lines[k]->function],
                       k + 1 < location->n_lines ? FRAME_INLINED : FRAME_UNMARKED, location->lines[k]->number);
        layout.starts[i + 1] = layout.frames->len;
    }
    return layout;
}

static guint32 labels_of(const Pprof *pprof, ProfileBuilder *builder, const Pprof__Sample *sample) {
    if (sample->n_labels == 0)
        return 0;
    g_autoptr(GStrvBuilder) labels = g_strv_builder_new();
    for (size_t i = 0; i < MIN(sample->n_labels, LABELS_OF_A_STACK); i++) {
        const Pprof__Label *label = sample->labels[i];
        const char *key = pprof->texts[label->key_text];
        g_autofree char *text =
            label->value_text
                ? g_strdup_printf("%.*s=%.*s", LABEL_BYTES, key, LABEL_BYTES, pprof->texts[label->value_text])
                : g_strdup_printf("%.*s=%" G_GINT64_FORMAT, LABEL_BYTES, key, label->number);
        if (label->value_text || !g_str_equal(key, "bytes")) // with which Go notes the size of each allocation
            g_strv_builder_add(labels, text);
    }
    g_auto(GStrv) set = g_strv_builder_end(labels);
    return profile_builder_labels(builder, set);
}

static guint64 depth_of(const Layout *layout, const Pprof__Sample *sample) {
    guint64 depth = 0;
    for (size_t i = 0; i < sample->n_locations; i++)
        depth += layout->starts[sample->locations[i] + 1] - layout->starts[sample->locations[i]];
    return MAX(depth, 1);
}

// The profile's frames and lines already have their full size.
static void copy_frames(Profile *profile, guint32 at, const Layout *layout, const Pprof__Sample *sample) {
    for (size_t i = sample->n_locations; i-- > 0;)
        for (guint k = layout->starts[sample->locations[i]]; k < layout->starts[sample->locations[i] + 1]; k++, at++) {
            g_array_index(profile->frames, Frame, at) = g_array_index(layout->frames, Frame, k);
            g_array_index(profile->lines, guint32, at) = g_array_index(layout->lines, guint32, k);
        }
}

Profile *pprof_profile(const Pprof *pprof, const char *event, GError **err) {
    const Pprof__Profile *message = pprof->message;
    gssize kind = kind_for(pprof, event, err);
    if (kind < 0)
        return NULL;
    g_autoptr(Profile) profile = profile_new();
    g_autoptr(ProfileBuilder) builder = profile_builder_new(profile);
    g_auto(Layout) layout = lay_out(pprof, builder);
    guint64 frames = 0;
    for (size_t i = 0; i < message->n_samples; i++)
        frames += message->samples[i]->values[kind] > 0 ? depth_of(&layout, message->samples[i]) : 0;
    if (frames > PPROF_MAX_FRAMES) {
        g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_LIMIT, "the stacks are over the limit of %d frames",
                    PPROF_MAX_FRAMES);
        return NULL;
    }
    g_array_set_size(profile->frames, frames);
    g_array_set_size(profile->lines, frames);
    guint32 at = 0;
    for (size_t i = 0; i < message->n_samples; i++) {
        const Pprof__Sample *sample = message->samples[i];
        profile->skipped += sample->values[kind] < 0;
        if (sample->values[kind] <= 0)
            continue;
        Stack stack = {.count = (double)sample->values[kind],
                       .first = at,
                       .depth = depth_of(&layout, sample),
                       .thread = NO_NAME,
                       .labels = labels_of(pprof, builder, sample)};
        if (sample->n_locations == 0)
            g_array_index(profile->frames, Frame, at) =
                FRAME_NEW(profile_builder_name(builder, (FrameName){.text = "[no frames]"}), FRAME_UNMARKED);
        copy_frames(profile, at, &layout, sample);
        g_array_append_val(profile->stacks, stack);
        profile->total += stack.count;
        at += stack.depth;
    }
    profile->measure = measure_of(pprof, kind, profile);
    return g_steal_pointer(&profile);
}
