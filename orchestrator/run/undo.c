#include "orchestrator/run/undo.h"

#include "analysis/proof/demands.h"
#include "orchestrator/run/progress.h"
#include "remote/error.h"

enum { FINE_COMPILATIONS = 12, MOST_COMPILATIONS = 16, MOST_GUESSES_CHECKED = 8 }; // for one set of pieces

static void undoing_free(void *undoing) {
    undoing_clear(undoing);
    g_free(undoing);
}

static void recompiled_free(void *recompiled) {
    recompiled_clear(recompiled);
    g_free(recompiled);
}

Undoer *undoer_new(Testbed *testbed, const CodeDiff *code, const Diagnosis *diagnosis, GError **err) {
    ChangedSource *source = changed_source_new(testbed, code, err);
    if (!source)
        return NULL;
    Undoer *undoer = g_new(Undoer, 1);
    *undoer = (Undoer){.source = source,
                       .pieces = pieces_new(code, source->files, diagnosis->moves),
                       .moves = diagnosis->moves,
                       .recompiler = recompiler_new(source),
                       .closed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, undoing_free),
                       .built = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, recompiled_free)};
    return undoer;
}

void undoer_free(Undoer *undoer) {
    g_hash_table_unref(undoer->closed);
    g_hash_table_unref(undoer->built);
    recompiler_free(undoer->recompiler);
    pieces_free(undoer->pieces);
    changed_source_free(undoer->source);
    g_clear_error(&undoer->error);
    g_free(undoer);
}

bool undoer_open(Undoer *undoer, const char *dependency, GError **err) {
    g_autofree char *name = g_strdup(dependency); // it may belong to the comparison that is replaced
    if (!changed_source_open(undoer->source, name, err))
        return false;
    g_hash_table_remove_all(undoer->closed);
    g_hash_table_remove_all(undoer->built);
    pieces_free(undoer->pieces);
    undoer->pieces = pieces_new(undoer->source->code, undoer->source->files, undoer->moves);
    return true;
}

// The project's build may want room or time that there is not, or leave no jar. Classes can still be swapped then.
static bool is_the_builds(const GError *error) {
    return error->domain == REMOTE_ERROR && (error->code == REMOTE_ERROR_BUILD || error->code == REMOTE_ERROR_DATA ||
                                             error->code == REMOTE_ERROR_JAR || error->code == REMOTE_ERROR_HUNG);
}

const Recompiled *undoer_build(Undoer *undoer, const Undoing *undoing, GError **err) {
    g_autofree char *mask = g_strdup(undoing->all);
    for (size_t i = 0; mask[i]; i++)
        mask[i] = undoing->swapped[i] == '1' ? '0' : mask[i];
    Recompiled *built = g_hash_table_lookup(undoer->built, mask);
    if (built)
        return built;
    if (strchr(mask, '1'))
        progress_status("proof: compiling head with hunks undone");
    g_auto(Recompiled) result = {0};
    g_autoptr(GError) problem = NULL;
    if (!recompile(undoer->recompiler, undoer->pieces, mask, &result, &problem)) {
        recompiled_clear(&result);
        if (!is_the_builds(problem)) {
            g_propagate_error(err, g_steal_pointer(&problem));
            return NULL;
        }
    }
    built = g_memdup2(&result, sizeof result);
    result = (Recompiled){0};
    g_hash_table_insert(undoer->built, g_steal_pointer(&mask), built);
    return built;
}

// Notes what a guess added to `before`, as one mask for each file.
static void note_guess(const Pieces *pieces, const char *before, const char *after, GPtrArray *guesses) {
    const SourceFile *file = NULL;
    for (guint i = 0; after[i]; i++) {
        if (after[i] == before[i])
            continue;
        if (piece_at(pieces, i)->file != file || !file)
            g_ptr_array_add(guesses, pieces_mask(pieces));
        file = piece_at(pieces, i)->file;
        ((char *)guesses->pdata[guesses->len - 1])[i] = '1';
    }
}

static bool answer(const Pieces *pieces, const char *errors, int round, Undoing *undoing, GPtrArray *guesses) {
    g_autofree char *before = g_strdup(undoing->all);
    if (round < FINE_COMPILATIONS && demands_meet(pieces, errors, undoing->all))
        return true;
    bool guessed = demands_guess(pieces, errors, round >= FINE_COMPILATIONS, undoing->all);
    note_guess(pieces, before, undoing->all, guesses);
    return guessed || demands_meet(pieces, errors, undoing->all);
}

// A wrong guess would put an innocent hunk into every patch. So each is taken back if the source compiles without it.
static void drop_needless(Undoer *undoer, Undoing *undoing, const GPtrArray *guesses) {
    for (guint n = 0; n < MIN(guesses->len, MOST_GUESSES_CHECKED) && !undoer->error; n++) {
        g_auto(Undoing) fewer = {g_strdup(undoing->all), g_strdup(undoing->swapped)};
        for (size_t i = 0; fewer.all[i]; i++)
            fewer.all[i] = ((const char *)guesses->pdata[n])[i] == '1' ? fewer.swapped[i] : fewer.all[i];
        undoing_close(&fewer, undoer->pieces);
        const Recompiled *built = undoer_build(undoer, &fewer, &undoer->error);
        if (built && built->entries)
            memcpy(undoing->all, fewer.all, strlen(fewer.all));
    }
}

static void complete(Undoer *undoer, Undoing *undoing) {
    g_autoptr(GPtrArray) guesses = g_ptr_array_new_with_free_func(g_free);
    for (int round = 1;; round++) {
        undoing_close(undoing, undoer->pieces);
        const Recompiled *built = undoer_build(undoer, undoing, &undoer->error);
        if (built && built->entries)
            drop_needless(undoer, undoing, guesses);
        if (!built || built->entries)
            return;
        if (!built->errors || round >= MOST_COMPILATIONS ||
            !answer(undoer->pieces, built->errors, round, undoing, guesses))
            memcpy(undoing->swapped, undoing->all, strlen(undoing->all));
    }
}

static void remember(Undoer *undoer, const char *mask, const Undoing *undoing) {
    Undoing copy = {g_strdup(undoing->all), g_strdup(undoing->swapped)};
    g_hash_table_insert(undoer->closed, g_strdup(mask), g_memdup2(&copy, sizeof copy));
}

bool undoer_close(Undoing *undoing, void *data) {
    Undoer *undoer = data;
    if (undoer->error)
        return true;
    g_autofree char *asked = g_strdup(undoing->all);
    const Undoing *known = g_hash_table_lookup(undoer->closed, asked);
    if (known) {
        undoing_clear(undoing);
        *undoing = (Undoing){g_strdup(known->all), g_strdup(known->swapped)};
    } else {
        complete(undoer, undoing);
        remember(undoer, asked, undoing);
        remember(undoer, undoing->all, undoing);
    }
    const Recompiled *built = undoer->error ? NULL : undoer_build(undoer, undoing, &undoer->error);
    return !built || built->has_effect || strchr(undoing->swapped, '1');
}
