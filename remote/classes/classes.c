#include "analysis/bytecode/cursor.h"
#include "analysis/bytecode/extract.h"
#include "analysis/bytecode/manifest.h"
#include "analysis/templates.h"
#include "remote/classes/jars.h"
#include "remote/error.h"
#include "remote/secrets.h"

#include <string.h>

#define TRANSFER_MAX ((guint64)1 << 30)

enum { JARS_MAX = 4096 };

typedef struct {
    const char *path;
    guint64 offset, size;
    GBytes **result;
} Range;

// An element of the class path, while it is being read.
typedef struct {
    char *path;
    char *real_path; // NULL unless it is a file
    bool is_folder, is_placed;
    GBytes *listing;
    Jar *jar; // NULL unless it is a readable jar
    GError *problem;
    GPtrArray *linked;
} Element;

GBytes *classes_script(Host *host, const char *const *words, GBytes *input, GError **err) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "sh", "-c", template_text("host/classes.sh"), "classes.sh", NULL);
    g_strv_builder_addv(builder, (const char **)words);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    return host_output(host, &(HostCommand){.argv = (const char *const *)argv, .input = input, .limit = TRANSFER_MAX},
                       err);
}

bool classes_refuse(const char *name, GError *problem, GError **err) {
    g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_JAR, "%s: %s", name, problem->message);
    g_error_free(problem);
    return false;
}

// One command for all ranges; those that follow one another are read as one.
static bool read_ranges(Host *host, const GArray *ranges, GError **err) {
    const Range *all = (const Range *)ranges->data;
    g_autoptr(GString) plan = g_string_new(NULL);
    guint64 total = 0;
    for (guint first = 0, next; first < ranges->len && total <= TRANSFER_MAX; first = next) {
        guint64 size = 0;
        for (next = first; next < ranges->len && size <= TRANSFER_MAX && all[next].path == all[first].path &&
                           all[next].offset == all[first].offset + size;)
            size += all[next++].size;
        g_string_append_printf(plan, "%" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT " %s\n", all[first].offset, size,
                               all[first].path);
        total += size;
    }
    if (total > TRANSFER_MAX) {
        g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_UNSAFE, "over 1 GiB of the jars would have to be fetched");
        return false;
    }
    g_autoptr(GBytes) input = g_bytes_new(plan->str, plan->len);
    g_autoptr(GBytes) reply =
        total ? classes_script(host, (const char *[]){"ranges", NULL}, input, err) : g_bytes_new("", 0);
    if (!reply)
        return false;
    if (g_bytes_get_size(reply) != total) {
        g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_JAR, "a jar changed while it was being read");
        return false;
    }
    for (guint64 i = 0, at = 0; i < ranges->len; at += all[i++].size)
        *all[i].result = g_bytes_new_from_bytes(reply, at, all[i].size);
    return true;
}

static int compare_offsets(const void *a, const void *b) {
    const JarEntry *left = *(const JarEntry *const *)a, *right = *(const JarEntry *const *)b;
    if (left->jar != right->jar)
        return strcmp(left->jar->name, right->jar->name);
    return (left->zip.offset > right->zip.offset) - (left->zip.offset < right->zip.offset);
}

// The directory does not give the size of a local header, so a record is taken to end where the next one listed
// starts, if that leaves room for it.
static guint64 record_size(const JarEntry *entry) {
    const Jar *jar = entry->jar;
    guint64 start = entry->zip.offset, end = MIN(jar->directory.start, start + ZIP_HEADER_MAX + entry->zip.packed);
    const JarEntry *next = entry == jar_entry(jar, jar->entries->len - 1) ? NULL : entry + 1;
    return (next && next->zip.offset > start + entry->zip.packed ? MIN(end, next->zip.offset) : end) - start;
}

bool classes_fetch_entries(Host *host, const GPtrArray *entries, GError **err) {
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    for (guint i = 0; i < entries->len; i++) {
        JarEntry *entry = entries->pdata[i];
        if (entry->is_absent && entry->zip.packed <= ZIP_CONTENT_MAX) {
            entry->is_absent = false; // which also keeps it from being wanted twice
            g_ptr_array_add(wanted, entry);
        }
    }
    g_ptr_array_sort(wanted, compare_offsets);
    g_autoptr(GArray) ranges = g_array_new(false, false, sizeof(Range));
    for (guint i = 0; i < wanted->len; i++) {
        JarEntry *entry = wanted->pdata[i];
        Range range = {entry->jar->name, entry->zip.offset, record_size(entry), &entry->record};
        g_array_append_val(ranges, range);
    }
    bool ok = read_ranges(host, ranges, err);
    for (guint i = 0; i < wanted->len; i++)
        ((JarEntry *)wanted->pdata[i])->is_absent = !ok;
    return ok;
}

static void element_free(Element *element) {
    g_free(element->path);
    g_free(element->real_path);
    g_bytes_unref(element->listing);
    g_clear_pointer(&element->jar, jar_free);
    g_clear_error(&element->problem);
    g_ptr_array_unref(element->linked);
    g_free(element);
}

static void read_tail(Element *element, Cursor *in) {
    const guint8 *end = in->left ? memchr(in->at, '\0', in->left) : NULL;
    const char *line = (const char *)cursor_take(in, end ? (size_t)(end - in->at) + 1 : G_MAXSIZE).at;
    element->is_folder = g_strcmp0(line, "folder") == 0;
    if (!line || !g_ascii_isdigit(*line))
        return;
    char *rest;
    guint64 size = g_ascii_strtoull(line, &rest, 10);
    element->real_path = g_strdup(rest + (*rest == ' '));
    Cursor part = cursor_take(in, MIN(size, ZIP_TAIL_BYTES));
    g_autoptr(GBytes) tail = g_bytes_new_static(part.at, part.left);
    g_autoptr(Jar) jar = jar_new(element->path, NULL);
    if (zip_locate(tail, MIN(size, G_MAXINT64), &jar->directory, &element->problem))
        element->jar = g_steal_pointer(&jar);
}

static bool read_directories(Host *host, const GPtrArray *elements, GError **err) {
    g_autoptr(GPtrArray) words = g_ptr_array_new_null_terminated(2, NULL, true);
    g_autofree char *tail_size = g_strdup_printf("%d", ZIP_TAIL_BYTES);
    g_ptr_array_add(words, "tails");
    g_ptr_array_add(words, tail_size);
    for (guint i = 0; i < elements->len; i++)
        g_ptr_array_add(words, ((Element *)elements->pdata[i])->path);
    g_autoptr(GBytes) reply = classes_script(host, (const char *const *)words->pdata, NULL, err);
    if (!reply)
        return false;
    Cursor in = cursor_over(reply);
    g_autoptr(GArray) ranges = g_array_new(false, false, sizeof(Range));
    for (guint i = 0; i < elements->len; i++) {
        Element *element = elements->pdata[i];
        read_tail(element, &in);
        if (element->jar) {
            Range range = {element->path, element->jar->directory.start, element->jar->directory.size,
                           &element->listing};
            g_array_append_val(ranges, range);
        }
    }
    return read_ranges(host, ranges, err);
}

// Class-Path holds URLs, relative to the jar's real place.
static void read_links(Element *element) {
    g_autofree char *value = manifest_get(element->jar->manifest, "Class-Path");
    g_autofree char *folder = g_path_get_dirname(element->real_path);
    g_auto(GStrv) urls = g_strsplit(value ? value : "", " ", -1);
    for (char **url = urls; *url && g_path_is_absolute(folder); url++) {
        const char *local = g_str_has_prefix(*url, "file:") ? *url + strlen("file:") : *url;
        g_autofree char *path = g_uri_unescape_string(local, "\n");
        if (path && *path)
            g_ptr_array_add(element->linked, g_canonicalize_filename(path + MAX(strspn(path, "/"), 1) - 1, folder));
    }
}

static bool read_elements(Host *host, const GPtrArray *elements, GError **err) {
    if (!read_directories(host, elements, err))
        return false;
    g_autoptr(GPtrArray) manifests = g_ptr_array_new();
    for (guint i = 0; i < elements->len; i++) {
        Element *element = elements->pdata[i];
        if (element->jar && !jar_list(element->jar, element->listing, &element->problem))
            g_clear_pointer(&element->jar, jar_free);
        JarEntry *manifest = element->jar ? jar_find(element->jar, JAR_MANIFEST) : NULL;
        if (manifest)
            g_ptr_array_add(manifests, manifest);
    }
    if (!classes_fetch_entries(host, manifests, err))
        return false;
    for (guint i = 0; i < elements->len; i++) {
        Element *element = elements->pdata[i];
        if (element->jar && !jar_read_manifest(element->jar, &element->problem))
            g_clear_pointer(&element->jar, jar_free);
        if (element->jar)
            read_links(element);
    }
    return true;
}

static void want(GHashTable *elements, GPtrArray *wave, const char *path) {
    if (g_hash_table_contains(elements, path))
        return;
    Element *element = g_new(Element, 1);
    *element = (Element){.path = g_strdup(path), .linked = g_ptr_array_new_with_free_func(g_free)};
    g_hash_table_insert(elements, element->path, element);
    g_ptr_array_add(wave, element);
}

// Each wave is what the manifests of the one before name.
static bool read_waves(Host *host, const char *const *class_path, GHashTable *elements, GError **err) {
    g_autoptr(GPtrArray) next = g_ptr_array_new();
    for (; *class_path; class_path++)
        want(elements, next, *class_path);
    while (next->len > 0) {
        if (g_hash_table_size(elements) > JARS_MAX) {
            g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_UNSAFE, "the class path has more than %d jars", JARS_MAX);
            return false;
        }
        g_autoptr(GPtrArray) wave = g_steal_pointer(&next);
        next = g_ptr_array_new();
        if (!read_elements(host, wave, err))
            return false;
        for (guint i = 0; i < wave->len; i++) {
            const GPtrArray *linked = ((const Element *)wave->pdata[i])->linked;
            for (guint at = 0; at < linked->len; at++)
                want(elements, next, linked->pdata[at]);
        }
    }
    return true;
}

// The JVM searches what a manifest names right after that jar, and passes over what is missing.
static void place(HostJars *jars, GHashTable *elements, const char *path) {
    Element *element = g_hash_table_lookup(elements, path);
    if (element->is_placed)
        return;
    element->is_placed = true;
    if (element->is_folder || element->problem)
        g_ptr_array_add(jars->path->gaps, g_path_get_basename(path));
    if (!element->jar)
        return;
    g_hash_table_insert(jars->linked, element->jar, g_ptr_array_ref(element->linked));
    classpath_append(jars->path, g_steal_pointer(&element->jar));
    for (guint i = 0; i < element->linked->len; i++)
        place(jars, elements, element->linked->pdata[i]);
}

HostJars *classes_open(Host *host, const char *const *class_path, GError **err) {
    g_autoptr(GHashTable) elements = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)element_free);
    if (!read_waves(host, class_path, elements, err))
        return NULL;
    const Element *first = *class_path ? g_hash_table_lookup(elements, *class_path) : NULL;
    if (!first || !first->jar) {
        g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_JAR, "%s: %s", first ? first->path : "the class path",
                    first && first->problem ? first->problem->message : "there is no such jar");
        return NULL;
    }
    HostJars *jars = g_new(HostJars, 1);
    *jars = (HostJars){
        .host = host,
        .given = g_strdupv((char **)class_path),
        .path = classpath_new(),
        .linked = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
    };
    for (; *class_path; class_path++)
        place(jars, elements, *class_path);
    return jars;
}

void classes_close(HostJars *jars) {
    if (!jars)
        return;
    g_strfreev(jars->given);
    classpath_free(jars->path);
    g_hash_table_unref(jars->linked);
    g_free(jars);
}

GBytes *classes_read(HostJars *jars, const char *name, GError **err) {
    JarEntry *entry = classpath_find(jars->path, name, 0);
    if (!entry) {
        g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_JAR, "%s has no %s", jars->given[0], name);
        return NULL;
    }
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    g_ptr_array_add(entries, entry);
    if (!classes_fetch_entries(jars->host, entries, err))
        return NULL;
    GError *problem = NULL;
    GBytes *content = jar_content(entry, &problem);
    g_autofree char *where = g_strdup_printf("%s in %s", name, entry->jar->name);
    if (!content)
        classes_refuse(where, problem, err);
    return content;
}

// A build may fill a password into a resource. Such a one stays out of the run folder, and is compared by its checksum.
static void withhold_secrets(const GPtrArray *entries) {
    for (guint i = 0; i < entries->len; i++) {
        JarEntry *entry = entries->pdata[i];
        g_autoptr(GBytes) content = g_str_has_suffix(entry->path, ".properties") ? jar_content(entry, NULL) : NULL;
        g_autofree char *text = content ? g_strndup(g_bytes_get_data(content, NULL), g_bytes_get_size(content)) : NULL;
        entry->is_absent |= text && secrets_are_in(text);
    }
}

bool classes_fetch(HostJars *base, HostJars *head, GBytes **base_jar, GBytes **head_jar, GError **err) {
    g_autoptr(GPtrArray) of_base = extract_needs(base->path, head->path),
                         of_head = extract_needs(head->path, base->path);
    if (!classes_fetch_entries(base->host, of_base, err) || !classes_fetch_entries(head->host, of_head, err))
        return false;
    withhold_secrets(of_base);
    withhold_secrets(of_head);
    *base_jar = extract_write(base->path);
    *head_jar = extract_write(head->path);
    return true;
}
