#include "analysis/proof/suspicion.h"

#include "analysis/proof/claims.h"
#include "analysis/proof/tokens.h"
#include "analysis/text/pattern.h"

#include <math.h>
#include <string.h>

// How the likelihood is shared out: most slowdowns lie in an edited method that the profile saw.
typedef enum { IN_SAMPLED_METHOD, NEAR_SAMPLED_METHOD, IN_OTHER_METHOD, ELSEWHERE, NEVER_LOADED, TIERS } Tier;
static const double LIKELIHOODS[TIERS] = {0.7, 0.13, 0.12, 0.049, 0.001};

static guint first_of(const Pieces *pieces, const CodeUnit *unit) {
    return pieces->unit_start[unit->index];
}

static guint end_of(const Pieces *pieces, const CodeUnit *unit) {
    return pieces->unit_start[unit->index + 1];
}

// Marks the pieces that edit a method, and returns how many there are. A method that is new acts only through the edits
// that call it, so overloads that are merely added count only if no other changed.
static guint mark_method(const Pieces *pieces, const char *name, char *mask) {
    const GPtrArray *overloads = name ? code_find(pieces->code, name) : NULL;
    guint count = 0;
    for (guint n = 0; overloads && n < overloads->len; n++) {
        const CodeMethod *method = overloads->pdata[n];
        if (count > 0 && method->change != CODE_MODIFIED)
            break;
        for (guint i = first_of(pieces, method->unit); i < end_of(pieces, method->unit); i++)
            if (mask[i] == '0' && piece_touches(piece_at(pieces, i), method)) {
                mask[i] = '1';
                count++;
            }
    }
    return count;
}

static bool lies_at(const Piece *piece, const CodePlace *place) {
    return piece->file && hunk_lies_at(piece_hunk(piece), place);
}

// Whether the piece edits the overload of the cause's method that the cause's line is in.
static bool edits_its_overload(const Pieces *pieces, const Piece *piece, const Cause *cause) {
    const GPtrArray *overloads = cause->method ? code_find(pieces->code, cause->method) : NULL;
    for (guint n = 0; overloads && n < overloads->len; n++) {
        const CodeMethod *method = overloads->pdata[n];
        if (g_strcmp0(method->place.file, cause->place.file) == 0 && method->head.first_line <= cause->place.line &&
            cause->place.line <= method->head.last_line && method->unit == piece->unit && piece_touches(piece, method))
            return true;
    }
    return false;
}

// Inside a dependency, a cause names the outermost changed method. The suspects know where the time went below it.
static const char *method_to_try(const Diagnosis *diagnosis, const Cause *cause, const CodeDiff *code) {
    for (guint i = 0; cause->dependency && i < diagnosis->suspects->len; i++) {
        const Suspect *suspect = &g_array_index(diagnosis->suspects, Suspect, i);
        const CodeUnit *unit = suspect->sampled ? code_unit_of(code, suspect->method) : NULL;
        if (unit && unit->dependency && g_str_equal(unit->dependency->name, cause->dependency->name))
            return suspect->method;
    }
    return cause->method;
}

static char *keep_mask(Suspicion *suspicion, char *mask) {
    g_ptr_array_add(suspicion->masks, mask);
    return mask;
}

void suspicion_add_guess(Suspicion *suspicion, char *mask, double share) {
    g_array_append_val(suspicion->guesses, ((Claim){.pieces = keep_mask(suspicion, mask), .share = share}));
}

// The hunk at the sampled line, or else those of one overload. NULL if that is none of the suspects, or all.
static const char *core_of(Suspicion *suspicion, const Pieces *pieces, const Cause *cause, const char *suspects) {
    char *core = keep_mask(suspicion, g_strdup(suspects));
    for (guint i = 0; core[i]; i++)
        if (core[i] == '1' && !(cause->line_is_sampled ? lies_at(piece_at(pieces, i), &cause->place)
                                                       : edits_its_overload(pieces, piece_at(pieces, i), cause)))
            core[i] = '0';
    return strchr(core, '1') && !g_str_equal(core, suspects) ? core : NULL;
}

static void guess(Suspicion *suspicion, const Pieces *pieces, const Diagnosis *diagnosis, const Cause *cause) {
    const char *method = method_to_try(diagnosis, cause, pieces->code);
    const CodeUnit *unit = method ? code_unit_of(pieces->code, method) : cause_unit(cause, pieces->code);
    if (!unit)
        return;
    char *mask = keep_mask(suspicion, pieces_mask(pieces)), *whole = keep_mask(suspicion, pieces_mask(pieces));
    pieces_add_unit(pieces, unit, whole);
    // With no edit in the method, what changed is a constant or an import.
    for (guint i = mark_method(pieces, method, mask) ? pieces->all->len : 0; i < pieces->all->len; i++)
        mask[i] = lies_at(piece_at(pieces, i), &cause->place) ? '1' : '0';
    Claim claim = {strchr(mask, '1') ? mask : whole, isnan(cause->share) ? 1 : cause->share, whole,
                   core_of(suspicion, pieces, cause, mask)};
    for (guint i = 0; i < suspicion->guesses->len; i++)
        if (g_str_equal(g_array_index(suspicion->guesses, Claim, i).pieces, claim.pieces)) {
            g_array_index(suspicion->guesses, Claim, i).share += claim.share;
            return;
        }
    g_array_append_val(suspicion->guesses, claim);
}

static bool is_loaded(const CodeUnit *unit, GHashTable *loaded) {
    bool found = !loaded || unit->is_resource;
    for (guint i = 0; !found && i < unit->entries->len; i++)
        found = g_hash_table_contains(loaded, unit->entries->pdata[i]);
    return found;
}

static Tier tier_without_samples(const Piece *piece, bool unit_is_sampled, GHashTable *loaded) {
    if (!is_loaded(piece->unit, loaded))
        return NEVER_LOADED;
    bool acts = !piece->file || piece->unit->is_resource;
    for (guint i = 0; !acts && i < piece->unit->methods->len; i++) {
        const CodeMethod *method = piece->unit->methods->pdata[i];
        acts = method->change == CODE_MODIFIED && piece_touches(piece, method);
    }
    return !acts ? ELSEWHERE : unit_is_sampled ? NEAR_SAMPLED_METHOD : IN_OTHER_METHOD;
}

// Each suspect weighs less than the one before. Returns which units have a sampled method.
static bool *weigh_sampled(const Diagnosis *diagnosis, const Pieces *pieces, double *weights) {
    bool *sampled = g_new0(bool, code_units(pieces->code)->len + 1);
    for (guint rank = 0; rank < diagnosis->suspects->len; rank++) {
        const Suspect *suspect = &g_array_index(diagnosis->suspects, Suspect, rank);
        if (!suspect->sampled)
            continue;
        g_autofree char *mask = pieces_mask(pieces);
        guint count = mark_method(pieces, suspect->method, mask);
        for (const char *at = mask; (at = strchr(at, '1')); at++) {
            weights[at - mask] = fmax(weights[at - mask], 1.0 / (rank + 1) / count);
            sampled[piece_at(pieces, at - mask)->unit->index] = true;
        }
    }
    return sampled;
}

static bool begins_to_use(const Piece *piece, const char *class) {
    return piece->names[ARM_HEAD] && GPOINTER_TO_UINT(g_hash_table_lookup(piece->names[ARM_HEAD], class)) & NAME_USED &&
           !g_hash_table_contains(piece->names[ARM_BASE], class);
}

static double growth_of(const GArray *methods, guint index) {
    Sides cost = g_array_index(methods, MethodCost, index).inclusive;
    return cost.head - cost.base;
}

// A hunk that brings in the class where the time now goes may have no samples of its own, as in a field or a supertype.
static void weigh_new_classes(const GArray *methods, const Pieces *pieces, const bool *sampled, double *weights) {
    const double least_part = 0.3;
    double most = 0;
    for (guint n = 0; methods && n < methods->len; n++)
        most = fmax(most, growth_of(methods, n));
    for (guint n = 0; methods && n < methods->len; n++) {
        if (!(growth_of(methods, n) > least_part * most))
            continue;
        g_autofree char *class = pattern_group(PATTERN("(\\w+)\\.[^.]*$"), g_array_index(methods, MethodCost, n).name);
        g_autoptr(GArray) users = g_array_new(FALSE, FALSE, sizeof(guint));
        for (guint i = 0; class && i < pieces->all->len; i++)
            if (sampled[piece_at(pieces, i)->unit->index] && begins_to_use(piece_at(pieces, i), class))
                g_array_append_val(users, i);
        for (guint i = 0; i < users->len; i++) {
            double *weight = &weights[g_array_index(users, guint, i)];
            *weight = fmax(*weight, growth_of(methods, n) / most / users->len);
        }
    }
}

static double *weigh(const Diagnosis *diagnosis, const Pieces *pieces, GHashTable *loaded) {
    guint count = pieces->all->len;
    double *weights = g_new0(double, count + 1), totals[TIERS] = {0};
    g_autofree bool *sampled = weigh_sampled(diagnosis, pieces, weights);
    weigh_new_classes(diagnosis->methods, pieces, sampled, weights);
    g_autofree Tier *tiers = g_new0(Tier, count + 1);
    for (guint i = 0; i < count; i++) {
        const Piece *piece = piece_at(pieces, i);
        tiers[i] =
            weights[i] > 0 ? IN_SAMPLED_METHOD : tier_without_samples(piece, sampled[piece->unit->index], loaded);
        weights[i] = weights[i] > 0 ? weights[i] : 1;
        for (guint n = 0; n < diagnosis->causes->len; n++) {
            const Cause *cause = diagnosis->causes->pdata[n];
            weights[i] *= lies_at(piece, &cause->place) ? 4 : edits_its_overload(pieces, piece, cause) ? 2 : 1;
        }
        totals[tiers[i]] += weights[i];
    }
    double least_sampled = INFINITY;
    for (guint i = 0; i < count; i++) {
        weights[i] *= LIKELIHOODS[tiers[i]] / totals[tiers[i]];
        least_sampled = tiers[i] == IN_SAMPLED_METHOD ? fmin(least_sampled, weights[i]) : least_sampled;
    }
    // The pieces of a small tier would outweigh those at the end of the first.
    for (guint i = 0; i < count; i++)
        weights[i] = tiers[i] == IN_SAMPLED_METHOD ? weights[i] : fmin(weights[i], least_sampled / 2);
    return weights;
}

static int heaviest_first(const void *left, const void *right, void *weights) {
    double a = ((const double *)weights)[*(const size_t *)left], b = ((const double *)weights)[*(const size_t *)right];
    return (a < b) - (a > b);
}

Suspicion suspicion_of(const Diagnosis *diagnosis, const Pieces *pieces, GHashTable *loaded) {
    guint count = pieces->all->len;
    Suspicion suspicion = {weigh(diagnosis, pieces, loaded), g_new(size_t, count + 1),
                           g_array_new(FALSE, FALSE, sizeof(Claim)), g_ptr_array_new_with_free_func(g_free)};
    for (guint i = 0; i < count; i++)
        suspicion.ranking[i] = i;
    g_qsort_with_data(suspicion.ranking, (int)count, sizeof(size_t), heaviest_first, suspicion.weights);
    for (guint i = 0; i < diagnosis->causes->len; i++)
        guess(&suspicion, pieces, diagnosis, diagnosis->causes->pdata[i]);
    // A lone suspect is claimed to be the whole cause, whatever part of the cost its samples showed.
    if (suspicion.guesses->len == 1)
        g_array_index(suspicion.guesses, Claim, 0).share = 1;
    return suspicion;
}

void suspicion_clear(Suspicion *suspicion) {
    g_free(suspicion->weights);
    g_free(suspicion->ranking);
    g_array_unref(suspicion->guesses);
    g_ptr_array_unref(suspicion->masks);
}
