#include "orchestrator/run/javac.h"

#include "analysis/bytecode/lines.h"
#include "analysis/text/text.h"
#include "remote/classes/entries.h"

struct Javac {
    const Testbed *testbed;
    GHashTable *controls; // by their files' paths
    size_t last_way;      // that worked; it is tried first
};

// `--release` gives an old release's own API. Without it, code may use the JDK's insides and later additions.
static const struct Way { bool by_release, downloads; } WAYS[] = {{true, false}, {true, true}, {false, true}};

static void javac_control_free(void *data) {
    JavacControl *control = data;
    g_clear_pointer(&control->classes, g_hash_table_unref);
    g_clear_pointer(&control->heads, g_hash_table_unref);
    g_strfreev(control->options);
    g_free(control);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JavacControl, javac_control_free)

Javac *javac_new(const Testbed *testbed) {
    Javac *javac = g_new(Javac, 1);
    *javac = (Javac){testbed, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, javac_control_free), 0};
    return javac;
}

void javac_free(Javac *javac) {
    g_hash_table_unref(javac->controls);
    g_free(javac);
}

static bool all_utf8(GHashTable *files) {
    g_autoptr(GList) texts = g_hash_table_get_values(files);
    for (const GList *text = texts; text; text = text->next)
        if (text->data && !g_utf8_validate_len(g_bytes_get_data(text->data, NULL), g_bytes_get_size(text->data), NULL))
            return false;
    return true;
}

static GStrv options_for(struct Way way, ClassStyle style, GHashTable *files) {
    enum { OLDEST_RELEASE = 8 }; // that every javac still takes
    g_autofree char *release = g_strdup_printf("%u", MAX(style.release, OLDEST_RELEASE));
    g_autoptr(GStrvBuilder) options = g_strv_builder_new();
    g_strv_builder_add_many(options, "-encoding", all_utf8(files) ? "UTF-8" : "ISO-8859-1", NULL);
    if (way.by_release)
        g_strv_builder_add_many(options, "--release", release, NULL);
    else
        g_strv_builder_add_many(options, "-source", release, "-target", release, "-XDignore.symbol.file", NULL);
    if (style.names_parameters)
        g_strv_builder_add(options, "-parameters");
    return g_strv_builder_end(options);
}

bool javac_compile(Javac *javac, const JavacControl *control, GHashTable *files, Compilation *result, GError **err) {
    if (entries_count(files) == 0) { // they are all new on head, or all gone
        result->classes = entries_new();
        return true;
    }
    return workspace_compile(javac->testbed->workspace, javac->testbed->builds[ARM_HEAD].tree, files,
                             (const char *const *)control->options, control->downloads, result, err);
}

static JavacControl *try_way(Javac *javac, struct Way way, GHashTable *files, const CodeDiff *code, ClassStyle style,
                             GError **err) {
    g_autoptr(JavacControl) control = g_new(JavacControl, 1);
    *control = (JavacControl){.options = options_for(way, style, files), .downloads = way.downloads};
    g_auto(Compilation) compiled = {0};
    if (!javac_compile(javac, control, files, &compiled, err))
        return NULL;
    if (!(control->classes = g_steal_pointer(&compiled.classes)))
        return g_steal_pointer(&control);
    control->heads = classes_read_kin(javac->testbed->builds[ARM_HEAD].jars, control->classes, code_release(code), err);
    control->is_heads = control->heads && entries_behave_alike(control->heads, control->classes);
    return control->heads ? g_steal_pointer(&control) : NULL;
}

static char *key_of(GHashTable *files) {
    guint count = 0;
    g_autofree char **paths = (char **)g_hash_table_get_keys_as_array(files, &count);
    qsort((void *)paths, count, sizeof *paths, text_order);
    return g_strjoinv("\n", paths);
}

const JavacControl *javac_control(Javac *javac, GHashTable *files, const CodeDiff *code, const GPtrArray *units,
                                  GError **err) {
    g_autofree char *key = key_of(files);
    JavacControl *known = g_hash_table_lookup(javac->controls, key);
    if (known)
        return known;
    ClassStyle style = units_style(code, units);
    g_autoptr(JavacControl) best = NULL;
    bool compiled[2] = {false, false}; // by whether --release was given; then more jars would change nothing
    for (size_t n = 0, first = javac->last_way; n < G_N_ELEMENTS(WAYS) && !(best && best->is_heads); n++) {
        size_t way = (first + n) % G_N_ELEMENTS(WAYS);
        if (compiled[WAYS[way].by_release])
            continue;
        g_autoptr(JavacControl) tried = try_way(javac, WAYS[way], files, code, style, err);
        if (!tried)
            return NULL;
        compiled[WAYS[way].by_release] = tried->classes;
        if (!best || tried->is_heads || (tried->classes && !best->classes)) {
            g_clear_pointer(&best, javac_control_free);
            best = g_steal_pointer(&tried);
            javac->last_way = best->classes ? way : javac->last_way;
        }
    }
    g_hash_table_insert(javac->controls, g_steal_pointer(&key), best);
    return g_steal_pointer(&best);
}
