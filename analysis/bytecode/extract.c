// The index is a series of NUL-terminated records:
//     jar NAME                   the entries that follow are this jar's
//     gap NAME                   a part of the class path that could not be read
//     CRC SIZE PLACE NAME        in hexadecimal; PLACE counts the extract's entries from 1, and is 0 if it is absent
#include "analysis/bytecode/extract.h"

#include "analysis/bytecode/names.h"
#include "analysis/error.h"

#include <string.h>

#define INDEX_FOLDER "META-INF/jmhwhy/"
#define INDEX_NAME INDEX_FOLDER "index-1"

enum { PROPERTIES_MAX = 64 << 10 };

bool extract_reads_text(const JarEntry *entry) {
    return g_str_has_prefix(entry->path, JAR_SERVICES) || g_str_equal(entry->path, JAR_BENCHMARK_LIST) ||
           g_str_equal(entry->path, JAR_COMPILER_HINTS) ||
           (g_str_has_suffix(entry->path, ".properties") && entry->zip.size <= PROPERTIES_MAX);
}

// Whether two chains of one path give the same content on every release.
static bool same_versions(const JarEntry *a, const JarEntry *b) {
    for (; a && b; a = a->next, b = b->next) {
        if (a->zip.crc != b->zip.crc || a->zip.size != b->zip.size || a->release != b->release ||
            (a->release && a->jar->is_multi_release != b->jar->is_multi_release) ||
            (a->next && b->next && (a->jar == a->next->jar) != (b->jar == b->next->jar)))
            return false;
    }
    return !a && !b;
}

// JMH generates `p/jmh_generated/Outer_Inner_jmhType` for each benchmark and state class `p/Outer$Inner`.
static bool is_jmh_state(const ClassPath *path, const char *entry, GString *scratch) {
    size_t package = name_package_length(entry);
    g_string_append_len(g_string_truncate(scratch, 0), entry, package);
    g_string_append(scratch, package ? "/jmh_generated/" : "jmh_generated/");
    for (const char *at = name_simple(entry); *at && *at != '.'; at++)
        g_string_append_c(scratch, *at == '$' ? '_' : *at);
    return g_hash_table_contains(path->entries, g_string_append(scratch, "_jmhType.class")->str);
}

GPtrArray *extract_needs(const ClassPath *path, const ClassPath *other) {
    GPtrArray *needed = g_ptr_array_new();
    g_autoptr(GString) scratch = g_string_new(NULL);
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, path->entries);
    for (JarEntry *last; g_hash_table_iter_next(&entries, NULL, (void **)&last);) {
        bool is_class = jar_path_is_class(last->path);
        bool differs = !same_versions(last, g_hash_table_lookup(other->entries, last->path));
        if (!(differs || jar_path_is_pom(last->path) || (is_class && is_jmh_state(path, last->path, scratch))))
            continue;
        for (JarEntry *entry = last; entry; entry = entry->next)
            if (is_class || extract_reads_text(entry) || jar_path_is_jar(entry->path))
                g_ptr_array_add(needed, entry);
    }
    return needed;
}

// Entries keep their names where they can, so that javap reads the extract too.
static guint64 store(ZipWriter *writer, const JarEntry *entry, GHashTable *taken) {
    if (entry->is_absent)
        return 0;
    bool is_free = !g_str_has_prefix(entry->zip.name, INDEX_FOLDER) && g_hash_table_add(taken, (char *)entry->zip.name);
    g_autofree char *name =
        is_free ? g_strdup(entry->zip.name) : g_strdup_printf(INDEX_FOLDER "%" G_GUINT64_FORMAT, writer->count);
    return jar_copy(writer, name, entry, NULL) ? writer->count : 0; // a damaged one is warned of when it is missed
}

GBytes *extract_write(const ClassPath *path) {
    g_auto(ZipWriter) writer = zip_writer(0);
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) index = g_string_new(NULL);
    for (guint i = 0; i < path->gaps->len; i++)
        g_string_append_printf(index, "gap %s%c", (const char *)path->gaps->pdata[i], 0);
    for (guint i = 0; i < path->jars->len; i++) {
        const Jar *jar = path->jars->pdata[i];
        g_string_append_printf(index, "jar %s%c", name_simple(jar->name), 0);
        for (guint at = 0; at < jar->entries->len; at++) {
            const JarEntry *entry = jar_entry(jar, at);
            char figures[64];
            g_snprintf(figures, sizeof figures, "%x %" G_GINT64_MODIFIER "x %" G_GINT64_MODIFIER "x ", entry->zip.crc,
                       entry->zip.size, store(&writer, entry, taken));
            g_string_append_len(g_string_append(index, figures), entry->zip.name, strlen(entry->zip.name) + 1);
        }
    }
    zip_add(&writer, INDEX_NAME, index->str, index->len);
    return zip_finish(&writer);
}

bool extract_recognises(const Jar *jar) {
    return jar->entries->len > 0 && g_str_equal(jar_entry(jar, jar->entries->len - 1)->zip.name, INDEX_NAME);
}

static bool read_entry(Jar *jar, char *record, const Jar *extract) {
    enum { CRC, SIZE, PLACE, FIGURES };
    guint64 figures[FIGURES];
    for (int i = 0; i < FIGURES; i++) {
        figures[i] = g_ascii_strtoull(record, &record, 16);
        if (*record++ != ' ')
            return false;
    }
    if (figures[PLACE] >= extract->entries->len)
        return false;
    ZipEntry zip = figures[PLACE] ? jar_entry(extract, figures[PLACE] - 1)->zip : (ZipEntry){0};
    zip.crc = figures[CRC];
    zip.size = figures[SIZE];
    zip.name = g_string_chunk_insert(jar->names, record);
    jar_append(jar, &zip)->is_absent = figures[PLACE] == 0;
    return true;
}

bool extract_read(ClassPath *path, const Jar *extract, GError **err) {
    GBytes *content = jar_content(jar_entry(extract, extract->entries->len - 1), NULL);
    size_t size = 0;
    g_autofree char *index = content ? g_bytes_unref_to_data(content, &size) : NULL;
    g_autoptr(GPtrArray) jars = g_ptr_array_new_with_free_func((GDestroyNotify)jar_free);
    bool ok = size > 0 && index[size - 1] == '\0';
    for (char *record = index; ok && record < index + size; record += strlen(record) + 1) {
        if (g_str_has_prefix(record, "gap "))
            g_ptr_array_add(path->gaps, g_strdup(record + 4));
        else if (g_str_has_prefix(record, "jar "))
            g_ptr_array_add(jars, jar_new(record + 4, extract->bytes));
        else
            ok = jars->len > 0 && read_entry(jars->pdata[jars->len - 1], record, extract);
    }
    if (!ok)
        g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_INPUT, "its index of classes is damaged");
    for (guint i = 0; ok && i < jars->len; i++)
        ok = jar_read_manifest(jars->pdata[i], err);
    while (ok && jars->len > 0)
        classpath_append(path, g_ptr_array_steal_index(jars, 0));
    return ok;
}
