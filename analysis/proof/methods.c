#include "analysis/proof/methods.h"

#include "analysis/proof/tokens.h"

void source_cut_methods(SourceFile *file) {
    if (!path_is_source(file->path) || !file->text[ARM_BASE] || !file->text[ARM_HEAD])
        return;
    g_autoptr(Tokens) base = tokens_new(file->text[ARM_BASE]), head = tokens_new(file->text[ARM_HEAD]);
    g_autoptr(GArray) whole = file->hunks;
    file->hunks = hunks_new();
    for (guint i = 0; i < whole->len; i++) {
        Hunk rest = g_array_index(whole, Hunk, i);
        bool adds = rest.lines[ARM_BASE].count == 0, removes = rest.lines[ARM_HEAD].count == 0;
        Arm side = adds ? ARM_HEAD : ARM_BASE;
        for (unsigned count;
             (adds || removes) && (count = tokens_first_method(adds ? head : base, rest.lines[side]));) {
            Hunk method = rest;
            method.lines[side].count = count;
            hunks_add(file->hunks, &method);
            rest.lines[side] = (Lines){rest.lines[side].first + count, rest.lines[side].count - count};
        }
        hunks_add(file->hunks, &rest);
    }
}
