#include "analysis/scenario/waiting.h"

enum { FRAMES_LISTED = 12 };

static json_t *list_frames(Tally *tally, bool with_kind) {
    json_t *frames = json_array();
    tally_sort(tally, false);
    for (guint i = 0; i < MIN(tally_count(tally), FRAMES_LISTED); i++) {
        const Share *share = tally_at(tally, i);
        json_t *entry = conclusion_sides(share->name, share->amount);
        if (with_kind)
            json_object_set_new(entry, "lock", json_boolean(share->traits & TRAIT_LOCK));
        json_array_append_new(frames, entry);
    }
    return frames;
}

json_t *waiting_rank(const Side *base, const Side *head, const CodeDiff *code) {
    if (!sides_cost_unit(base, head, EVENT_WALL))
        return json_null();
    g_autoptr(Symbols) symbols = symbols_new(code);
    g_auto(Tally) blocked = {symbols, BUCKETS_KEPT, .with = TRAIT_WAIT | TRAIT_LOCK};
    g_auto(Tally) threads = {symbols, BUCKETS_KEPT, .with = TRAIT_WAIT | TRAIT_LOCK, .in_threads = true};
    g_auto(Tally) idle = {symbols, BUCKET_BIT(BUCKET_IDLE), .in_threads = true};
    tally_add_sides(&blocked, base, head, EVENT_WALL);
    tally_add_sides(&threads, base, head, EVENT_WALL);
    tally_add_sides(&idle, base, head, EVENT_WALL);
    return json_pack("{s:o, s:o, s:o, s:o, s:o}", "per_request", conclusion_sides(NULL, tally_total(&blocked)),
                     "frames", list_frames(&blocked, true), "blocked_threads",
                     conclusion_sides(NULL, tally_total(&threads)), "idle_threads",
                     conclusion_sides(NULL, tally_total(&idle)), "idle", list_frames(&idle, false));
}
