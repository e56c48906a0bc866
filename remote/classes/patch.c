// A patched copy is the head jar's records as they are, then the restored ones, then a directory that lists only what
// should be seen. The JVM goes by the directory, so nothing is unpacked, and only the restored entries are sent.
#include "analysis/bytecode/manifest.h"
#include "analysis/bytecode/names.h"
#include "remote/classes/jars.h"

#include <string.h>

typedef struct {
    const Jar *jar;
    ZipWriter added;
    char *path; // NULL if the jar serves as it is
} Copy;

typedef struct {
    HostJars *base, *head;
    unsigned release;
    GHashTable *restored; // the paths of entries
    GHashTable *packages; // of head, to the first Jar that has each; filled when first needed
    GArray *copies;       // of Copy, one for each of head's jars
    const char *in_place;
    GHashTable *uncovered; // JarEntry for a newer Java, without which an older one of the same path is loaded
} Patch;

static Copy *copy_of(const Patch *patch, const Jar *jar) {
    return &g_array_index(patch->copies, Copy, jar->position);
}

static void clear_copy(void *data) {
    Copy *copy = data;
    zip_writer_clear(&copy->added);
    g_free(copy->path);
}

static void index_packages(Patch *patch) {
    const GPtrArray *jars = patch->head->path->jars;
    for (guint i = jars->len; i-- > 0;) {
        Jar *jar = jars->pdata[i];
        for (guint at = 0; at < jar->entries->len; at++)
            if (jar_path_is_class(jar_entry(jar, at)->path))
                g_hash_table_insert(patch->packages, name_package(jar_entry(jar, at)->path), jar);
    }
}

// A sealed package must come from one jar, so a class that head lacks goes where the rest of its package is.
static Copy *destination(Patch *patch, const char *path) {
    const JarEntry *present = classpath_find(patch->head->path, path, patch->release);
    if (present)
        return copy_of(patch, present->jar);
    if (g_hash_table_size(patch->packages) == 0)
        index_packages(patch);
    g_autofree char *package = name_package(path);
    const Jar *jar = g_hash_table_lookup(patch->packages, package);
    return copy_of(patch, jar ? jar : patch->head->path->jars->pdata[0]);
}

// Where an entry goes, and by what name: Spring Boot and wars keep their classes in a folder.
typedef struct {
    Copy *copy;
    char *name;
} Place;

static void place_clear(void *place) {
    g_free(((Place *)place)->name);
}

// The jar's entry of that path, else its first class of the same package; or NULL.
static const JarEntry *nearest_entry(const Jar *jar, const char *path) {
    size_t length = name_package_length(path);
    const JarEntry *nearest = NULL;
    for (guint i = 0; i < jar->entries->len; i++) {
        const JarEntry *entry = jar_entry(jar, i);
        if (!entry->release && g_str_equal(entry->path, path))
            return entry;
        if (!nearest && !entry->release && strncmp(entry->path, path, length) == 0 &&
            name_package_length(entry->path) == length && jar_path_is_class(entry->path))
            nearest = entry;
    }
    return nearest;
}

static GArray *places_of(Patch *patch, const char *path) {
    GArray *places = g_array_new(false, false, sizeof(Place));
    g_array_set_clear_func(places, place_clear);
    const JarEntry *present = classpath_find(patch->head->path, path, patch->release);
    for (guint i = 0; patch->in_place && i < patch->copies->len; i++) {
        Copy *copy = &g_array_index(patch->copies, Copy, i);
        const JarEntry *near = nearest_entry(copy->jar, path);
        if (near && (!present || g_str_equal(near->path, path))) {
            int folder = (int)(strlen(near->zip.name) - strlen(near->path));
            g_array_append_vals(places, &(Place){copy, g_strdup_printf("%.*s%s", folder, near->zip.name, path)}, 1);
        }
    }
    if (places->len == 0)
        g_array_append_vals(
            places,
            &(Place){destination(patch, path), g_strdup(present && !present->release ? present->zip.name : path)}, 1);
    return places;
}

static bool restore_into(Patch *patch, Copy *copy, const JarEntry *loaded, GError **err) {
    const char *path = loaded->path;
    g_autofree char *services =
        g_str_has_prefix(path, JAR_SERVICES) ? classpath_services(patch->base->path, path) : NULL;
    if (services) {
        zip_add(&copy->added, path, services, strlen(services));
        return true;
    }
    bool keeps_versions = loaded->jar->is_multi_release && copy->jar->is_multi_release;
    for (const JarEntry *entry = g_hash_table_lookup(patch->base->path->entries, path); entry; entry = entry->next) {
        GError *problem = NULL;
        if ((keeps_versions ? entry->jar == loaded->jar : entry == loaded) &&
            !jar_copy(&copy->added, keeps_versions || !entry->release ? entry->zip.name : path, entry, &problem))
            return classes_refuse(entry->zip.name, problem, err);
    }
    return true;
}

static bool restore_entry(Patch *patch, const char *path, GError **err) {
    const JarEntry *loaded = classpath_find(patch->base->path, path, patch->release);
    if (!loaded || g_str_equal(path, JAR_MANIFEST))
        return true;
    g_autoptr(GArray) places = places_of(patch, path);
    for (guint i = 0; i < places->len; i++)
        if (!restore_into(patch, g_array_index(places, Place, i).copy, loaded, err))
            return false;
    return true;
}

static bool restore_entries(Patch *patch, const GPtrArray *units, GError **err) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new(), needed = g_ptr_array_new();
    for (guint i = 0; i < units->len; i++) {
        const GPtrArray *entries = ((const CodeUnit *)units->pdata[i])->entries;
        for (guint at = 0; at < entries->len; at++)
            if (g_hash_table_add(patch->restored, entries->pdata[at]))
                g_ptr_array_add(paths, entries->pdata[at]);
    }
    for (guint i = 0; i < paths->len; i++)
        for (JarEntry *entry = g_hash_table_lookup(patch->base->path->entries, paths->pdata[i]); entry;
             entry = entry->next)
            g_ptr_array_add(needed, entry);
    bool ok = classes_fetch_entries(patch->base->host, needed, err);
    for (guint i = 0; ok && i < paths->len; i++)
        ok = restore_entry(patch, paths->pdata[i], err);
    return ok;
}

// For an entry that goes. If it only hid one that base has too, the others of its path must stay.
static bool uncover(Patch *patch, const char *path) {
    const JarEntry *present = classpath_find(patch->head->path, path, patch->release);
    if (!present || !present->release || !classpath_find(patch->base->path, path, patch->release))
        return false;
    g_hash_table_add(patch->uncovered, (void *)present);
    return true;
}

static void replace_entries(Patch *patch, GHashTable *entries) {
    GHashTableIter each;
    g_hash_table_iter_init(&each, entries);
    for (void *path, *bytes; g_hash_table_iter_next(&each, &path, &bytes);) {
        if (!bytes && uncover(patch, path))
            continue;
        if (!g_hash_table_add(patch->restored, path) || !bytes) // a whole unit has it
            continue;
        g_autoptr(GArray) places = places_of(patch, path);
        for (const Place *place = (Place *)places->data; place < (Place *)places->data + places->len; place++)
            zip_add(&place->copy->added, place->name, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    }
}

static const GPtrArray *linked_from(const Patch *patch, const Jar *jar) {
    return g_hash_table_lookup(patch->head->linked, jar);
}

static bool is_restored(const Patch *patch, const JarEntry *entry) {
    if (g_hash_table_contains(patch->uncovered, entry))
        return true;
    return g_hash_table_contains(patch->restored, entry->path) &&
           (entry->jar->position == 0 || !g_str_equal(entry->path, JAR_MANIFEST));
}

// A jar with a Class-Path would lead the JVM back to the unpatched ones.
static bool needs_copy(const Patch *patch, const Copy *copy) {
    bool needed = copy->added.count > 0 || (!patch->in_place && linked_from(patch, copy->jar)->len > 0);
    for (guint i = 0; i < copy->jar->entries->len && !needed; i++)
        needed = is_restored(patch, jar_entry(copy->jar, i));
    return needed;
}

static char *prefix_of_copies(const HostJars *head) {
    g_autofree char *folder = g_path_get_dirname(head->given[0]);
    return g_build_filename(folder, PATCH_PREFIX, NULL);
}

static const char *path_in_patch(const Patch *patch, const char *original) {
    for (guint i = 0; i < patch->copies->len; i++) {
        const Copy *copy = &g_array_index(patch->copies, Copy, i);
        if (copy->path && g_str_equal(copy->jar->name, original))
            return copy->path;
    }
    return original;
}

static void set_attribute(char **manifest, const char *name, const char *value) {
    g_autofree char *before = *manifest;
    *manifest = manifest_set(before, name, value);
}

// Only a URL that ends with a slash is a folder, and the JVM passes over one that is neither that nor a jar.
static void append_urls(GString *urls, const Patch *patch, const char *original) {
    const char *path = path_in_patch(patch, original);
    g_autofree char *url = g_uri_escape_string(path, "/", false), *name = g_path_get_basename(path);
    bool is_gap = g_ptr_array_find_with_equal_func(patch->head->path->gaps, name, g_str_equal, NULL);
    g_string_append_printf(urls, "%sfile:%s%s", urls->len ? " " : "", url,
                           is_gap && !g_str_has_suffix(name, ".jar") ? "/" : "");
}

// NULL if the jar's own will do.
static char *patched_manifest(const Patch *patch, const Jar *jar) {
    const GPtrArray *linked = linked_from(patch, jar);
    bool is_reverted = jar->position == 0 && g_hash_table_contains(patch->restored, JAR_MANIFEST);
    if ((linked->len == 0 || patch->in_place) && !is_reverted)
        return NULL;
    char *manifest = g_strdup(jar->manifest);
    g_autoptr(GString) urls = g_string_new(NULL);
    for (guint i = 0; i < linked->len; i++)
        append_urls(urls, patch, linked->pdata[i]);
    if (!patch->in_place)
        set_attribute(&manifest, "Class-Path", urls->len ? urls->str : NULL);
    for (const char *const *name = MANIFEST_RUNTIME_ATTRIBUTES; *name && is_reverted; name++) {
        g_autofree char *value = manifest_get(((const Jar *)patch->base->path->jars->pdata[0])->manifest, *name);
        set_attribute(&manifest, *name, value);
    }
    return manifest;
}

static void plan_copy(GString *plan, guint64 start, guint64 end) {
    if (end > start)
        g_string_append_printf(plan, "copy %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT "\n", end - start, start);
}

static void plan_new(GString *plan, const GByteArray *bytes) {
    g_string_append_printf(plan, "new %u\n", bytes->len);
    g_string_append_len(plan, (const char *)bytes->data, bytes->len);
}

static bool write_copy(const Patch *patch, Copy *copy, GError **err) {
    const Jar *jar = copy->jar;
    g_autofree char *manifest = patched_manifest(patch, jar);
    if (manifest)
        zip_add(&copy->added, JAR_MANIFEST, manifest, strlen(manifest));
    GString *plan = g_string_new(NULL);
    plan_copy(plan, 0, jar->directory.start);
    plan_new(plan, copy->added.records);
    guint64 kept = 0, kept_size = 0, start = jar->directory.start;
    for (guint i = 0; i < jar->entries->len; i++) {
        const JarEntry *entry = jar_entry(jar, i);
        if (is_restored(patch, entry) || jar_path_is_signature(entry->path) ||
            g_str_equal(entry->path, "META-INF/INDEX.LIST") || (manifest && g_str_equal(entry->path, JAR_MANIFEST))) {
            plan_copy(plan, start, entry->zip.listing);
            start = entry->zip.listing + entry->zip.listing_size;
        } else {
            kept++;
            kept_size += entry->zip.listing_size;
        }
    }
    plan_copy(plan, start, jar->directory.start + jar->directory.size);
    zip_end(&copy->added, kept, kept_size);
    plan_new(plan, copy->added.listing);
    g_autoptr(GBytes) input = g_string_free_to_bytes(plan);
    g_autoptr(GBytes) reply =
        classes_script(patch->head->host, (const char *[]){"assemble", jar->name, copy->path, NULL}, input, err);
    return reply != NULL;
}

static bool write_copies(const Patch *patch, const char *tag, GError **err) {
    g_autofree char *prefix = patch->in_place ? g_strconcat(patch->in_place, "/", NULL) : prefix_of_copies(patch->head);
    Copy *copies = (Copy *)patch->copies->data;
    for (guint i = 0; i < patch->copies->len; i++)
        if (needs_copy(patch, &copies[i]))
            copies[i].path = g_strdup_printf("%s%s-%u.jar", prefix, tag, i);
    for (guint i = 0; i < patch->copies->len; i++)
        if (copies[i].path && !write_copy(patch, &copies[i], err))
            return false;
    return true;
}

GStrv classes_patch(HostJars *base, HostJars *head, const JarPatch *changes, GError **err) {
    g_autoptr(GHashTable) restored = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) packages = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) copies = g_array_new(false, false, sizeof(Copy));
    g_array_set_clear_func(copies, clear_copy);
    for (guint i = 0; i < head->path->jars->len; i++) {
        const Jar *jar = head->path->jars->pdata[i];
        Copy copy = {.jar = jar, .added = zip_writer(jar->directory.start - jar->directory.prefix)};
        g_array_append_val(copies, copy);
    }
    g_autoptr(GHashTable) uncovered = g_hash_table_new(NULL, NULL);
    Patch patch = {base, head, changes->release, restored, packages, copies, changes->in_place, uncovered};
    if (!restore_entries(&patch, changes->units, err))
        return NULL;
    replace_entries(&patch, changes->entries);
    if (!write_copies(&patch, changes->tag, err))
        return NULL;
    g_autoptr(GStrvBuilder) class_path = g_strv_builder_new();
    for (const Copy *copy = (Copy *)copies->data; patch.in_place && copy < (Copy *)copies->data + copies->len; copy++)
        if (copy->path)
            g_strv_builder_add_many(class_path, copy->path, copy->jar->name, NULL);
    for (char **path = head->given; !patch.in_place && *path; path++)
        g_strv_builder_add(class_path, path_in_patch(&patch, *path));
    return g_strv_builder_end(class_path);
}

bool classes_remove_patches(HostJars *head, GError **err) {
    g_autofree char *prefix = prefix_of_copies(head);
    g_autoptr(GBytes) reply = classes_script(head->host, (const char *[]){"remove", prefix, NULL}, NULL, err);
    return reply != NULL;
}
