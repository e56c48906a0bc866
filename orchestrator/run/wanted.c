#include "orchestrator/run/wanted.h"

#include "analysis/jmh/resolve.h"
#include "analysis/text/pattern.h"
#include "analysis/text/text.h"
#include "orchestrator/error.h"
#include "orchestrator/run/choose.h"

enum { PATHS_IN_A_MESSAGE = 5 };

void wanted_free(Wanted *wanted) {
    g_clear_pointer(&wanted->declared, declared_free);
    g_clear_pointer(&wanted->sources, g_ptr_array_unref);
    g_clear_pointer(&wanted->lent, g_ptr_array_unref);
    g_clear_pointer(&wanted->recipe, recipe_free);
    g_free(wanted);
}

char *wanted_list_paths(char **paths) {
    GString *list = g_string_new(NULL);
    guint count = g_strv_length(paths);
    for (guint i = 0; i < MIN(count, PATHS_IN_A_MESSAGE); i++)
        g_string_append_printf(list, "%s`%s`", i ? ", " : "", paths[i]);
    if (count > PATHS_IN_A_MESSAGE)
        g_string_append_printf(list, " and %u more", count - PATHS_IN_A_MESSAGE);
    return g_string_free(list, false);
}

// The length of the longest of the modules that holds the path, plus one; 0 if none does.
static size_t depth_among(char **modules, const char *path) {
    size_t depth = 0;
    for (; *modules; modules++) {
        size_t length = g_str_equal(*modules, ".") ? 0 : strlen(*modules);
        if (length == 0 || (g_str_has_prefix(path, *modules) && path[length] == '/'))
            depth = MAX(depth, length + 1);
    }
    return depth;
}

bool wanted_is_built(const Wanted *wanted, const char *benchmark) {
    const GPtrArray *files = declared_files(wanted->declared, benchmark);
    for (guint i = 0; i < files->len; i++)
        if (depth_among(wanted->recipe->modules, files->pdata[i]) >=
            depth_among(wanted->recipe->left_out, files->pdata[i]))
            return true;
    return false;
}

// By its name alone, since the build may give it other parameters than the source does.
static void add_names_of_row(const Request *request, const Row *row, Catalogue *catalogue, GHashTable *names) {
    const Suite *suite = row->suite ? config_suite_of_section(request->config, row->suite) : NULL;
    g_autofree char *bare = pattern_replace(PATTERN("(?s)[\\[(].*"), row->benchmark->name, "");
    g_autofree char *name = text_strip(pattern_replace(PATTERN("::|[#/]"), bare, "."));
    g_autoptr(Benchmark) plain = benchmark_new(name, JMH_MODE_UNKNOWN, NULL);
    g_autoptr(GPtrArray) found =
        resolve_row(plain, catalogue, &(ResolveHints){.match = suite ? suite->match : NULL}, NULL);
    const GPtrArray *families = found ? NULL : catalogue_candidates(catalogue, name);
    if (found)
        g_hash_table_add(names, g_strdup(((const Benchmark *)found->pdata[0])->name));
    for (guint i = 0; families && i < families->len; i++)
        g_hash_table_add(names, g_strdup(((const Family *)families->pdata[i])->name));
}

// The names that the rows may stand for; NULL if there are no rows.
static GHashTable *names_of_rows(const Request *request, const GPtrArray *cases) {
    if (!request->rows)
        return NULL;
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(Catalogue) catalogue = catalogue_new(cases);
    const GRegex *preload = request->config->preload.match;
    for (guint i = 0; i < request->rows->len; i++) {
        const Row *row = request->rows->pdata[i];
        if (!row->reason)
            add_names_of_row(request, row, catalogue, names);
        for (guint n = 0; row->kind == ROW_LOAD_TIME && preload && n < cases->len; n++) {
            const char *name = ((const BenchCase *)cases->pdata[n])->benchmark->name;
            if (g_regex_match(preload, name, 0, NULL))
                g_hash_table_add(names, g_strdup(name));
        }
    }
    return names;
}

typedef enum { TAKE_CHOSEN, TAKE_NAMED, TAKE_ALL } Take;

// The files of the benchmarks that the rows name and the options select, or that the rows name, or of all.
static GPtrArray *sources_of(const Request *request, Declared *declared, Take take) {
    const GPtrArray *cases = declared_cases(declared);
    g_autoptr(GHashTable) named = take == TAKE_ALL ? NULL : names_of_rows(request, cases);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    const GRegex *preload = request->config->preload.match;
    GPtrArray *sources = g_ptr_array_new();
    for (int for_data = 0; for_data <= (preload && sources->len > 0); for_data++) {
        for (guint i = 0; i < cases->len; i++) {
            const char *name = ((const BenchCase *)cases->pdata[i])->benchmark->name;
            bool taken = for_data ? g_regex_match(preload, name, 0, NULL)
                                  : (!named || g_hash_table_contains(named, name)) &&
                                        (take != TAKE_CHOSEN ||
                                         (!request->options->scenario && choose_is_selected(request, name)));
            const GPtrArray *files = taken ? declared_files(declared, name) : NULL;
            for (guint at = 0; files && at < files->len; at++)
                if (g_hash_table_add(seen, files->pdata[at]))
                    g_ptr_array_add(sources, files->pdata[at]);
        }
    }
    return sources;
}

// That head removed the benchmark is an answer too, and so is a tier with no flagged row.
static bool check_something_is_meant(const Request *request, Declared *head, GError **err) {
    g_autoptr(Declared) base = repo_declared(request->repo, request->commits[ARM_BASE], err);
    if (!base)
        return false;
    Take take = request->rows ? TAKE_NAMED : TAKE_CHOSEN;
    g_autoptr(GPtrArray) on_base = sources_of(request, base, take), on_head = sources_of(request, head, take);
    if (on_base->len + on_head->len > 0)
        return true;
    g_autofree char *names = choose_list_names(declared_cases(head), NULL, NULL);
    g_set_error(err, RUN_ERROR, RUN_ERROR_NO_BENCHMARK, "no benchmark matches %s; the source has %s",
                request->rows             ? "a flagged row"
                : request->options->bench ? "--bench"
                                          : "the tier",
                names);
    return false;
}

static bool find_sources(const Request *request, Wanted *wanted, GError **err) {
    const Config *config = request->config;
    g_autoptr(GPtrArray) all = sources_of(request, wanted->declared, TAKE_ALL);
    bool asks = !config->build && config->jar->len == 0;
    wanted->sources = sources_of(request, wanted->declared, TAKE_CHOSEN);
    if (asks && wanted->sources->len == 0 && all->len > 0 && !check_something_is_meant(request, wanted->declared, err))
        return false;
    wanted->wish = (BuildWish){request->commits[ARM_HEAD], wanted->sources, .packaged = !asks};
    wanted->lent = repo_files_to_lend(request->repo, request->commits[ARM_BASE], &wanted->wish, wanted->declared, err);
    if (wanted->sources->len == 0 || !asks) { // `jar` may name that of any module
        g_ptr_array_unref(wanted->sources);
        wanted->sources = g_ptr_array_ref(all);
    }
    if (wanted->lent)
        repo_sort_nearest_first(request->repo, request->commits[ARM_BASE], request->commits[ARM_HEAD], wanted->sources);
    wanted->is_partial = wanted->sources->len < all->len;
    wanted->wish.sources = wanted->sources;
    wanted->wish.lent = wanted->lent;
    return wanted->lent;
}

Wanted *wanted_find(const Request *request, GError **err) {
    g_autoptr(Wanted) wanted = g_new0(Wanted, 1);
    if (!(wanted->declared = repo_declared(request->repo, request->commits[ARM_HEAD], err)) ||
        !find_sources(request, wanted, err))
        return NULL;
    if (request->config->build) {
        wanted->recipe = recipe_of_command(request->config->build);
        wanted->java = ANY_JAVA;
        return g_steal_pointer(&wanted);
    }
    wanted->recipe = repo_detect_build(request->repo, request->commits[ARM_HEAD], &wanted->wish, err);
    g_autoptr(Recipe) base =
        wanted->recipe ? repo_detect_build(request->repo, request->commits[ARM_BASE], &wanted->wish, err) : NULL;
    if (!base)
        return NULL;
    wanted->java = java_need_join(base->java, wanted->recipe->java);
    return g_steal_pointer(&wanted);
}
