// A merged jar does not say which class came from where. It keeps each artifact's pom.properties, so packages are
// given to artifacts by their names and by the order of the entries.
#include "analysis/bytecode/origins.h"

#include "analysis/bytecode/manifest.h"
#include "analysis/bytecode/names.h"
#include "analysis/text/pattern.h"

#include <string.h>

typedef struct {
    Owner owner;
    const char *group; // NULL if it has no Maven coordinates
    bool has_sources;
} Artifact;

// An artifact's pom.properties in one jar.
typedef struct {
    Artifact *artifact;
    guint position;
    GStrv words;    // of its coordinates
    char *own_word; // the last of its name: `lang3`
    char *group;    // as a package, with a closing slash
} Label;

struct Origins {
    GHashTable *packages;  // to their Artifact
    GHashTable *artifacts; // by name
    GHashTable *jars;      // those that are one artifact, to it
    GHashTable *sources;   // the packages that the repository has a folder for
    GHashTable *homes;     // the roots of the project's packages
    GStringChunk *strings;
    bool has_benchmarks;
    Artifact project, generated;
};

static bool is_within(const char *package, const char *parent) {
    size_t length = strlen(parent);
    return strncmp(package, parent, length) == 0 && (package[length] == '\0' || package[length] == '/');
}

// The part of a package that names its maker: `org/example`, `org/apache/lucene`, `kotlin`.
static char *root_of(const char *package) {
    static const char *const SHARED[] = {"org/apache", "org/eclipse", "com/google", "com/github",
                                         "io/github",  "com/sun",     "co/uk",      "uk/co"};
    size_t end = strcspn(package, "/");
    unsigned more = end <= 3;
    for (size_t i = 0; i < G_N_ELEMENTS(SHARED); i++)
        more += is_within(package, SHARED[i]);
    for (; more > 0 && package[end]; more--)
        end += 1 + strcspn(package + end + 1, "/");
    return g_strndup(package, end);
}

static bool is_generated(const char *package) {
    return g_str_equal(name_simple(package), "jmh_generated") ||
           g_str_equal(package, "org/openjdk/jmh/infra/generated");
}

static bool is_jmh(const char *package) {
    return is_within(package, "org/openjdk/jmh") || is_within(package, "joptsimple") ||
           is_within(package, "org/apache/commons/math3");
}

static Artifact *find_artifact(Origins *origins, const char *name, const char *version, int side) {
    Artifact *artifact = g_hash_table_lookup(origins->artifacts, name);
    if (!artifact) {
        artifact = g_new0(Artifact, 1);
        artifact->owner = (Owner){CODE_DEPENDENCY, {.name = g_string_chunk_insert(origins->strings, name)}};
        g_hash_table_insert(origins->artifacts, (char *)artifact->owner.dependency.name, artifact);
    }
    const char **known = side == BASE ? &artifact->owner.dependency.base : &artifact->owner.dependency.head;
    if (!*known && version && *version)
        *known = g_string_chunk_insert(origins->strings, version);
    return artifact;
}

static char *property(const char *text, const char *key) {
    g_auto(GStrv) lines = g_strsplit_set(text, "\r\n", -1);
    for (char **line = lines; *line; line++)
        if (g_str_has_prefix(*line, key) && (*line)[strlen(key)] == '=')
            return g_strstrip(g_strdup(*line + strlen(key) + 1));
    return NULL;
}

static void clear_label(void *data) {
    Label *label = data;
    g_strfreev(label->words);
    g_free(label->own_word);
    g_free(label->group);
}

static GArray *read_labels(Origins *origins, const Jar *jar, int side) {
    GArray *labels = g_array_new(false, false, sizeof(Label));
    g_array_set_clear_func(labels, clear_label);
    for (guint i = 0; i < jar->entries->len; i++) {
        g_autofree char *text = jar_path_is_pom(jar_entry(jar, i)->path) ? jar_text(jar_entry(jar, i)) : NULL;
        if (!text)
            continue;
        g_autofree char *group = property(text, "groupId"), *id = property(text, "artifactId");
        g_autofree char *version = property(text, "version"), *name = g_strconcat(group, ":", id, NULL);
        if (!group || !id)
            continue;
        Label label = {.artifact = find_artifact(origins, name, version, side), .position = i};
        label.artifact->group = g_string_chunk_insert_const(origins->strings, group);
        label.words = g_strsplit_set(name, ".:-_", -1);
        label.own_word = g_strdup(label.words[g_strv_length(label.words) - 1]);
        label.group = g_strdelimit(g_strconcat(group, ".", NULL), ".", '/');
        g_array_append_val(labels, label);
    }
    return labels;
}

static Artifact *artifact_from_file_name(Origins *origins, const Jar *jar, int side) {
    g_autofree char *file = g_utf8_make_valid(name_simple(jar->name), -1);
    g_auto(GStrv) parts = pattern_groups(PATTERN("(?s)^(.*?)(?:-(\\d.*?))?(?:\\.jar)?$"), file);
    g_autofree char *declared = manifest_get(jar->manifest, "Implementation-Version");
    return find_artifact(origins, parts[1], *parts[2] ? parts[2] : declared, side);
}

// Whether the nearest class on either side of a pom.properties has this root.
static bool stands_beside(const Jar *jar, guint position, const char *root) {
    for (int step = -1; step <= 1; step += 2) {
        guint at = position;
        while (at < jar->entries->len && !jar_path_is_class(jar_entry(jar, at)->path))
            at += step;
        if (at < jar->entries->len && is_within(jar_entry(jar, at)->path, root))
            return true;
    }
    return false;
}

// How well an artifact's coordinates fit a package; 0 if they do not.
static unsigned fit(const Label *label, const Jar *jar, const char *package, const char *const *parts) {
    g_autofree char *closed = g_strconcat(package, "/", NULL), *root = root_of(package);
    unsigned words = 0;
    for (const char *const *part = parts; *part; part++)
        words += g_strv_contains((const char *const *)label->words, *part);
    bool named = g_strv_contains(parts, label->own_word), grouped = g_str_has_prefix(closed, label->group);
    bool same_maker = *root && g_strv_contains((const char *const *)label->words, name_simple(root));
    if (!grouped && !same_maker && !(words >= 2 && stands_beside(jar, label->position, root)))
        return 0;
    return 1 + 2 * words + named;
}

static Artifact *best_label(const GArray *labels, const Jar *jar, guint position, const char *package) {
    g_auto(GStrv) parts = g_strsplit(package, "/", -1);
    const Label *best = NULL;
    unsigned best_fit = 0;
    gint64 best_distance = 0;
    for (guint i = 0; i < labels->len; i++) {
        const Label *label = &g_array_index(labels, Label, i);
        unsigned score = fit(label, jar, package, (const char *const *)parts);
        gint64 distance = ABS((gint64)label->position - position);
        if (score > best_fit || (score == best_fit && distance < best_distance)) {
            best = label;
            best_fit = score;
            best_distance = distance;
        }
    }
    return best ? best->artifact : NULL;
}

static bool is_at_home(const Origins *origins, const char *package) {
    g_autofree char *root = root_of(package);
    return !*package || g_hash_table_contains(origins->homes, root);
}

// Decides a package's artifact. `labelled` is the one that the jar suggests, or NULL.
static Artifact *place_package(Origins *origins, const char *package, Artifact *labelled, int side) {
    bool knows_sources = g_hash_table_size(origins->sources) > 0;
    if (is_generated(package))
        return &origins->generated;
    if (g_hash_table_contains(origins->sources, package) ||
        (!is_jmh(package) && !knows_sources && is_at_home(origins, package))) {
        if (labelled)
            labelled->has_sources = true;
        return &origins->project;
    }
    bool is_runtime = is_jmh(package) || is_within(package, "kotlin") || is_within(package, "scala");
    if (!labelled && !is_runtime && (!knows_sources || is_at_home(origins, package)))
        return &origins->project;
    g_autofree char *root = root_of(package), *name = name_dotted(root);
    Artifact *artifact = labelled ? labelled : find_artifact(origins, name, NULL, side);
    if (is_jmh(package))
        artifact->owner.origin = CODE_JMH;
    return artifact;
}

// The position of each class that begins a run of one package.
static GArray *package_starts(const Jar *jar) {
    GArray *starts = g_array_new(false, false, sizeof(guint));
    const char *last = NULL;
    for (guint i = 0; i < jar->entries->len; i++) {
        const char *path = jar_entry(jar, i)->path;
        size_t length = name_package_length(path);
        if (jar_path_is_class(path) &&
            !(last && name_package_length(last) == length && memcmp(last, path, length) == 0)) {
            g_array_append_val(starts, i);
            last = path;
        }
    }
    return starts;
}

static void find_homes(Origins *origins, const Jar *jar, const GArray *starts) {
    for (guint i = 0; i < starts->len; i++) {
        g_autofree char *package = name_package(jar_entry(jar, g_array_index(starts, guint, i))->path);
        bool has_benchmarks = is_generated(package) && !is_jmh(package);
        origins->has_benchmarks |= has_benchmarks;
        if (has_benchmarks || g_hash_table_contains(origins->sources, package))
            g_hash_table_add(origins->homes, root_of(package));
    }
}

static void read_jar(Origins *origins, const Jar *jar, int side) {
    g_autoptr(GArray) labels = read_labels(origins, jar, side), starts = package_starts(jar);
    find_homes(origins, jar, starts);
    Artifact *only = labels->len == 1 ? g_array_index(labels, Label, 0).artifact : NULL, *whole = NULL;
    if (jar->position > 0 && labels->len <= 1) {
        whole = only ? only : artifact_from_file_name(origins, jar, side);
        g_hash_table_insert(origins->jars, (Jar *)jar, whole);
    }
    bool all_labelled = true;
    for (guint i = 0; i < starts->len; i++) {
        guint position = g_array_index(starts, guint, i);
        g_autofree char *package = name_package(jar_entry(jar, position)->path);
        if (g_hash_table_contains(origins->packages, package))
            continue;
        Artifact *labelled = whole ? whole : best_label(labels, jar, position, package);
        all_labelled &= labelled != NULL;
        Artifact *artifact = place_package(origins, package, labelled, side);
        g_hash_table_insert(origins->packages, g_steal_pointer(&package), artifact);
    }
    // A library's own jar, compared with another version of itself.
    if (side == HEAD && jar->position == 0 && only && all_labelled && !origins->has_benchmarks &&
        g_hash_table_size(origins->sources) == 0)
        only->has_sources = true;
}

// A module with generated sources only still has the group and version of the others.
static void adopt_modules(Origins *origins) {
    g_autoptr(GList) all = g_hash_table_get_values(origins->artifacts);
    for (GList *module = all; module; module = module->next) {
        const Artifact *own = module->data;
        for (GList *link = all; link && own->has_sources; link = link->next) {
            Artifact *other = link->data;
            if (other == own || (own->group && own->group == other->group &&
                                 g_strcmp0(own->owner.dependency.head, other->owner.dependency.head) == 0))
                other->owner.origin = CODE_PROJECT;
        }
    }
}

static void read_source_folders(Origins *origins, const json_t *folders) {
    for (size_t i = 0; i < json_array_size(folders); i++)
        for (const char *tail = json_string_value(json_array_get(folders, i)); tail; tail = strchr(tail, '/'))
            g_hash_table_add(origins->sources, g_strdup(tail += *tail == '/'));
}

Origins *origins_new(const Build builds[SIDES], const json_t *source_folders) {
    Origins *origins = g_new(Origins, 1);
    *origins = (Origins){
        .packages = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .artifacts = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
        .jars = g_hash_table_new(NULL, NULL),
        .sources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .homes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .strings = g_string_chunk_new(1024),
        .project.owner.origin = CODE_PROJECT,
        .generated.owner.origin = CODE_GENERATED,
    };
    read_source_folders(origins, source_folders);
    for (int side = HEAD; side >= BASE; side--)
        for (guint i = 0; i < builds[side].path->jars->len; i++)
            read_jar(origins, builds[side].path->jars->pdata[i], side);
    adopt_modules(origins);
    return origins;
}

void origins_free(Origins *origins) {
    g_hash_table_unref(origins->packages);
    g_hash_table_unref(origins->artifacts);
    g_hash_table_unref(origins->jars);
    g_hash_table_unref(origins->sources);
    g_hash_table_unref(origins->homes);
    g_string_chunk_free(origins->strings);
    g_free(origins);
}

const Owner *origins_owner(const Origins *origins, const JarEntry *entry) {
    g_autofree char *folder = name_package(entry->path);
    const Artifact *artifact = NULL;
    for (; *folder && !artifact; folder[name_package_length(folder)] = '\0')
        artifact = g_hash_table_lookup(origins->packages, folder);
    if (!artifact)
        artifact = g_hash_table_lookup(origins->jars, entry->jar);
    return artifact ? &artifact->owner : &origins->project.owner;
}

void origins_list_upgrades(const Origins *origins, GPtrArray *dependencies) {
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(origins->artifacts), (GCompareFunc)strcmp);
    for (GList *name = names; name; name = name->next) {
        const Artifact *artifact = g_hash_table_lookup(origins->artifacts, name->data);
        const CodeDependency *dependency = owner_dependency(&artifact->owner);
        if (dependency && g_strcmp0(dependency->base, dependency->head) != 0)
            g_ptr_array_add(dependencies, (CodeDependency *)dependency);
    }
}
