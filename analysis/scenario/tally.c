#include "analysis/scenario/tally.h"

#include <math.h>
#include <string.h>

typedef enum { RANK_NATIVE, RANK_OUTSIDE_THE_JDK, RANK_OF_THE_PROJECT, RANK_EDITED } Rank;

static Rank *ranks_of(const Tally *tally, const Profile *profile, const Symbol **symbols) {
    const CodeDiff *code = tally->symbols->code;
    Rank *ranks = g_new0(Rank, profile->names->len + 1);
    for (guint i = 0; i < profile->names->len; i++) {
        const Symbol *symbol = symbols[i];
        if (symbol->project && !strstr(symbol->name, "$$Lambda"))
            ranks[i] = tally->by_edit && symbol->change                          ? RANK_EDITED
                       : code && code_origin(code, symbol->name) == CODE_PROJECT ? RANK_OF_THE_PROJECT
                                                                                 : RANK_OUTSIDE_THE_JDK;
    }
    return ranks;
}

// `places` has each name's index in the shares, plus one.
static Share *share_named(Tally *tally, GHashTable *places, const char *name, const CodeMethod *change) {
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, name));
    if (!place) {
        place = g_array_append_vals(tally->shares, &(Share){.name = name, .change = change}, 1)->len;
        g_hash_table_insert(places, (char *)name, GUINT_TO_POINTER(place));
    }
    return &g_array_index(tally->shares, Share, place - 1);
}

void tally_add(Tally *tally, const Profile *profile, double price, bool is_base) {
    tally->shares = tally->shares ? tally->shares : g_array_new(FALSE, FALSE, sizeof(Share));
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < tally->shares->len; i++)
        g_hash_table_insert(places, (char *)tally_at(tally, i)->name, GUINT_TO_POINTER(i + 1));
    g_autofree const Symbol **symbols = symbols_of_profile(tally->symbols, profile, is_base);
    g_autofree Rank *ranks = ranks_of(tally, profile, symbols);
    for (guint i = 0; i < profile->stacks->len; i++) {
        const Stack *stack = profile_stack(profile, i);
        const Symbol *owner = NULL;
        Rank best = RANK_OUTSIDE_THE_JDK;
        Traits traits = 0;
        for (guint32 k = 0; k < stack->depth - tally->class_is_leaf; k++) {
            guint32 name = FRAME_NAME(profile_frames(profile, stack)[k]);
            traits |= symbols[name]->traits;
            owner = ranks[name] >= best ? symbols[name] : owner;
            best = MAX(best, ranks[name]);
        }
        if (!(tally->buckets & BUCKET_BIT(stack->bucket)) || (tally->with && !(traits & tally->with)))
            continue;
        Share *share = share_named(tally, places, owner ? owner->name : TALLY_JDK, owner ? owner->change : NULL);
        share->traits |= traits;
        *(is_base ? &share->amount.base : &share->amount.head) += stack->count * price;
    }
}

void tally_add_sides(Tally *tally, const Side *base, const Side *head, Event event) {
    const Side *sides[] = {base, head};
    for (size_t side = 0; side < G_N_ELEMENTS(sides); side++) {
        g_autoptr(GPtrArray) forks = side_profiled(sides[side], event);
        for (guint i = 0; i < forks->len; i++) {
            const Fork *fork = forks->pdata[i];
            double price = fork_sample_cost(fork, false) * (tally->in_threads ? fork_request_rate(fork) / 1e9 : 1);
            tally_add(tally, fork->profile, price / forks->len, side == 0);
        }
    }
}

static int compare_shares(const void *first, const void *second, void *by_growth) {
    const Share *a = first, *b = second;
    double gap = by_growth ? (b->amount.head - b->amount.base) - (a->amount.head - a->amount.base)
                           : fmax(b->amount.base, b->amount.head) - fmax(a->amount.base, a->amount.head);
    return gap != 0 ? (gap > 0) - (gap < 0) : strcmp(a->name, b->name);
}

void tally_sort(Tally *tally, bool by_growth) {
    if (tally->shares)
        g_array_sort_with_data(tally->shares, compare_shares, GINT_TO_POINTER(by_growth));
}

Sides tally_total(const Tally *tally) {
    Sides total = {0};
    for (guint i = 0; i < tally_count(tally); i++)
        total = (Sides){total.base + tally_at(tally, i)->amount.base, total.head + tally_at(tally, i)->amount.head};
    return total;
}

void tally_clear(Tally *tally) {
    g_clear_pointer(&tally->shares, g_array_unref);
}
