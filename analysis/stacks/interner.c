#include "analysis/stacks/interner.h"

#include <string.h>

typedef struct {
    const char *raw; // NULL in a free slot
    guint32 size, hash;
    Interned value;
} Slot;

struct Interner {
    Slot *slots; // open addressing, never over half full
    size_t mask, used;
    GStringChunk *raws;
    GHashTable *names; // a normalised name, to its index plus one
    GString *scratch;
    Profile *profile;
};

Interner *interner_new(Profile *profile) {
    enum { FIRST_SLOTS = 1024 };
    Interner *interner = g_new(Interner, 1);
    *interner = (Interner){.slots = g_new0(Slot, FIRST_SLOTS),
                           .mask = FIRST_SLOTS - 1,
                           .raws = g_string_chunk_new(1 << 16),
                           .names = g_hash_table_new(g_str_hash, g_str_equal),
                           .scratch = g_string_new(NULL),
                           .profile = profile};
    return interner;
}

void interner_free(Interner *interner) {
    g_free(interner->slots);
    g_string_chunk_free(interner->raws);
    g_hash_table_unref(interner->names);
    g_string_free(interner->scratch, TRUE);
    g_free(interner);
}

size_t interner_size(const Interner *interner) {
    return interner->used;
}

static guint64 mix(guint64 state, guint64 word) {
    unsigned __int128 product = (unsigned __int128)(state ^ word) * 0x9E3779B97F4A7C15U;
    return (guint64)product ^ (guint64)(product >> 64);
}

static guint32 hash_bytes(const char *bytes, size_t size) {
    guint64 state = size, word = 0;
    if (size < sizeof word) {
        memcpy(&word, bytes, size);
        return (guint32)mix(state, word);
    }
    const char *last = bytes + size - sizeof word; // the last word may overlap the one before it
    for (; bytes < last; bytes += sizeof word) {
        memcpy(&word, bytes, sizeof word);
        state = mix(state, word);
    }
    memcpy(&word, last, sizeof word);
    return (guint32)mix(state, word);
}

static void grow(Interner *interner) {
    size_t mask = 2 * interner->mask + 1;
    Slot *slots = g_new0(Slot, mask + 1);
    for (const Slot *old = interner->slots; old <= interner->slots + interner->mask; old++) {
        if (!old->raw)
            continue;
        size_t at = old->hash & mask;
        while (slots[at].raw)
            at = (at + 1) & mask;
        slots[at] = *old;
    }
    g_free(interner->slots);
    interner->slots = slots;
    interner->mask = mask;
}

static Interned normalise(Interner *interner, const char *raw, size_t size) {
    FrameKind kind = FRAME_UNMARKED;
    FrameRole role = frame_normalise(raw, size, interner->scratch, &kind);
    if (role == ROLE_NONE)
        return (Interned){.role = role};
    GArray *names = interner->profile->names;
    guint known = GPOINTER_TO_UINT(g_hash_table_lookup(interner->names, interner->scratch->str));
    if (!known) {
        char *text = g_string_chunk_insert(interner->profile->texts, interner->scratch->str);
        g_array_append_vals(names, &(FrameName){.text = text}, 1);
        known = names->len;
        g_hash_table_insert(interner->names, text, GUINT_TO_POINTER(known));
    }
    g_array_index(names, FrameName, known - 1).java |= role == ROLE_JAVA;
    return (Interned){FRAME_NEW(known - 1, kind), role, role == ROLE_JAVA ? frame_line(raw, size) : 0};
}

static Interned look_up(Interner *interner, const char *raw, size_t size, guint32 hash) {
    size_t at = hash & interner->mask;
    for (; interner->slots[at].raw; at = (at + 1) & interner->mask) {
        const Slot *slot = &interner->slots[at];
        if (slot->hash == hash && slot->size == size && memcmp(slot->raw, raw, size) == 0)
            return slot->value;
    }
    Interned value = normalise(interner, raw, size);
    interner->slots[at] = (Slot){g_string_chunk_insert_len(interner->raws, raw, (gssize)size), size, hash, value};
    if (++interner->used > interner->mask / 2)
        grow(interner);
    return value;
}

// A look-up is two cache misses, one after the other. Taking a batch through each stage lets them overlap.
size_t interner_look_up(Interner *interner, const char **text, const char *end, Interned found[INTERNER_BATCH]) {
    struct {
        const char *raw;
        size_t size;
        guint32 hash;
    } batch[INTERNER_BATCH];
    size_t count = 0;
    for (; count < INTERNER_BATCH && *text < end; count++) {
        const char *stop = memchr(*text, ';', end - *text);
        batch[count].raw = *text;
        batch[count].size = (stop ? stop : end) - *text;
        batch[count].hash = hash_bytes(*text, batch[count].size);
        __builtin_prefetch(&interner->slots[batch[count].hash & interner->mask]);
        *text = stop ? stop + 1 : end;
    }
    for (size_t i = 0; i < count; i++) {
        size_t at = batch[i].hash & interner->mask;
        while (interner->slots[at].raw && interner->slots[at].hash != batch[i].hash)
            at = (at + 1) & interner->mask;
        const Slot *slot = &interner->slots[at];
        if (slot->raw) {
            __builtin_prefetch(slot->raw);
            __builtin_prefetch(slot->raw + slot->size);
        }
    }
    for (size_t i = 0; i < count; i++)
        found[i] = look_up(interner, batch[i].raw, batch[i].size, batch[i].hash);
    return count;
}
