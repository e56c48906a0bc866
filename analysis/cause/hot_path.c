#include "analysis/cause/hot_path.h"

#include "analysis/bytecode/lines.h"

#include <string.h>

// What is left of one stack below the path so far.
typedef struct {
    const Symbol **symbols;
    const Frame *next, *end;
    double gain; // its part of head's mean, or less that of base's
} Rest;

static bool is_linkage(const Symbol *symbol) {
    return g_str_has_prefix(symbol->name, "java.lang.invoke.") || strstr(symbol->name, "$$Lambda.");
}

// Moves past the edited method's call of `callee`. False if the stack has none.
static bool pass_call(Rest *rest, const Symbol *edited, const Symbol *callee) {
    for (bool inside = false; rest->next < rest->end;) {
        const Symbol *symbol = rest->symbols[FRAME_NAME(*rest->next++)];
        if (symbol == callee && (inside || symbol->introducer == edited))
            return true;
        inside = symbol == edited || symbol->introducer == edited || (inside && symbol_is_one_sided(symbol));
    }
    return false;
}

// NULL at the end of the Java frames.
static const Symbol *next_method(Rest *rest) {
    while (rest->next < rest->end && is_linkage(rest->symbols[FRAME_NAME(*rest->next)]))
        rest->next++;
    const Symbol *symbol = rest->next < rest->end ? rest->symbols[FRAME_NAME(*rest->next)] : NULL;
    return symbol && symbol->java ? symbol : NULL;
}

// The next method that gains the most, if that is over `least`. Only the stacks through it stay.
static const Symbol *descend(GArray *rests, double least) {
    g_autoptr(GHashTable) gains = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (guint i = 0; i < rests->len; i++) {
        Rest *rest = &g_array_index(rests, Rest, i);
        const Symbol *symbol = next_method(rest);
        double *gain = g_hash_table_lookup(gains, symbol);
        if (!gain)
            g_hash_table_insert(gains, (void *)symbol, gain = g_new0(double, 1));
        *gain += rest->gain;
    }
    const Symbol *top = NULL;
    for (guint i = 0; i < rests->len; i++) {
        const Symbol *symbol = next_method(&g_array_index(rests, Rest, i));
        double gain = *(const double *)g_hash_table_lookup(gains, symbol);
        if (symbol && gain > least) {
            top = symbol;
            least = gain;
        }
    }
    for (guint i = rests->len; i-- > 0;) {
        Rest *rest = &g_array_index(rests, Rest, i);
        if (top && next_method(rest) == top)
            rest->next++;
        else
            g_array_remove_index_fast(rests, i);
    }
    return top;
}

HotPath hot_path_below(const CostTable *table, const Symbol *edited, const Symbol *callee) {
    g_autoptr(GArray) rests = g_array_new(FALSE, FALSE, sizeof(Rest));
    g_autofree double *row = cost_table_row(table);
    for (guint fork = 0; fork < table->count; fork++) {
        const ForkCosts *priced = &table->forks[fork];
        const Profile *profile = priced->fork->profile;
        double weight = fork < table->base_count ? -1.0 / table->base_count : 1.0 / (table->count - table->base_count);
        for (guint i = 0; i < profile->stacks->len; i++) {
            const Stack *stack = profile_stack(profile, i);
            const Frame *frames = profile_frames(profile, stack);
            Rest rest = {priced->symbols, frames, frames + stack->depth, weight * stack->count * priced->price};
            if (!(BUCKETS_KEPT & BUCKET_BIT(stack->bucket)) || !pass_call(&rest, edited, callee))
                continue;
            row[fork] += stack->count * priced->price;
            g_array_append_val(rests, rest);
        }
    }
    HotPath path = {cost_table_growth(table, row), {callee}, 1};
    while (path.cost.amount > 0 && path.length < HOT_PATH_DEPTH) {
        // A linked call is known only by what it runs.
        double least = path.length == 1 && is_linkage(callee) ? 0 : 0.4 * path.cost.amount;
        if (!(path.frames[path.length] = descend(rests, least)))
            break;
        path.length++;
    }
    return path;
}

bool hot_path_is_linked(const HotPath *path) {
    return is_linkage(path->frames[0]);
}

const char *say_callee(const Comparison *c, const HotPath *path) {
    const Symbol *first = path->frames[hot_path_is_linked(path) && path->length > 1];
    return g_str_has_prefix(first->name, "java.lang.StringConcatHelper.") ? "string concatenation"
                                                                          : say_method(c, first);
}

// An overload, a delegate of the same name, or a recursion.
static bool repeats_a_name(const HotPath *path, guint index) {
    const char *simple = strrchr(path->frames[index]->name, '.');
    for (guint i = 0; i < index; i++)
        if (path->frames[i] == path->frames[index] ||
            (i + 1 == index && simple && g_str_has_suffix(path->frames[i]->name, simple)))
            return true;
    return false;
}

const char *say_path(const Comparison *c, const HotPath *path) {
    enum { MOST_SHOWN = 4 };
    const char *text = say_callee(c, path);
    guint shown = 1;
    for (guint i = 1 + hot_path_is_linked(path); i < path->length && shown < MOST_SHOWN; i++)
        if (!repeats_a_name(path, i)) {
            text = phrase(c->pool, "%s → %s", text, say_method(c, path->frames[i]));
            shown++;
        }
    return shown > 1 ? text : NULL;
}

// The method's line in the stack, if the next Java frame is `callee`, or for NULL if there is none. Else 0.
static guint32 line_in(const ForkCosts *priced, const Stack *stack, const Symbol *method, const Symbol *callee) {
    const Profile *profile = priced->fork->profile;
    const Symbol *below = NULL;
    for (guint32 at = stack->depth; at-- > 0;) {
        const Symbol *symbol = priced->symbols[FRAME_NAME(profile_frames(profile, stack)[at])];
        if (symbol == method && below == callee)
            return g_array_index(profile->lines, guint32, stack->first + at);
        below = symbol->java ? symbol : below;
    }
    return 0;
}

HotLines hot_lines_of(const Comparison *c, const Symbol *method, const Symbol *callee) {
    g_autoptr(GArray) costs = g_array_new(FALSE, TRUE, sizeof(double)); // by line
    double total = 0;
    for (guint fork = c->main->base_count; fork < c->main->count; fork++) {
        const ForkCosts *priced = &c->main->forks[fork];
        const Profile *profile = priced->fork->profile;
        for (guint i = 0; profile->lines->len && i < profile->stacks->len; i++) {
            const Stack *stack = profile_stack(profile, i);
            guint32 line = BUCKETS_KEPT & BUCKET_BIT(stack->bucket) ? line_in(priced, stack, method, callee) : 0;
            if (line == 0 || line > G_MAXUINT16)
                continue;
            g_array_set_size(costs, MAX(costs->len, line + 1));
            g_array_index(costs, double, line) += stack->count * priced->price;
            total += stack->count * priced->price;
        }
    }
    HotLines lines = {.known = total > 0};
    for (guint line = 1; line < costs->len; line++) {
        double share = g_array_index(costs, double, line) / total;
        CodePlace place = share > 0 ? code_edit_at(c->code, method->name, line) : (CodePlace){0};
        lines.edited += place.file ? share : 0;
        if (place.file && share > lines.share) {
            lines.line = place;
            lines.share = share;
        }
    }
    return lines;
}
