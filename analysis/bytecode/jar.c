#include "analysis/bytecode/jar.h"

#include "analysis/bytecode/manifest.h"
#include "analysis/error.h"
#include "analysis/text/pattern.h"

#include <string.h>

#define VERSIONS "META-INF/versions/"

enum { FIRST_VERSIONED_RELEASE = 8 };

// Where Spring Boot and a web archive keep their own classes.
static const char *const CLASS_FOLDERS[] = {"BOOT-INF/classes/", "WEB-INF/classes/", NULL};

static void clear_entry(void *entry) {
    g_bytes_unref(((JarEntry *)entry)->record);
}

Jar *jar_new(const char *name, GBytes *bytes) {
    Jar *jar = g_new0(Jar, 1);
    jar->name = g_strdup(name);
    jar->bytes = bytes ? g_bytes_ref(bytes) : NULL;
    jar->entries = g_array_new(false, false, sizeof(JarEntry));
    g_array_set_clear_func(jar->entries, clear_entry);
    jar->names = g_string_chunk_new(16 << 10);
    return jar;
}

void jar_free(Jar *jar) {
    g_free(jar->name);
    g_bytes_unref(jar->bytes);
    g_array_unref(jar->entries);
    g_string_chunk_free(jar->names);
    g_free(jar->manifest);
    g_free(jar);
}

JarEntry *jar_append(Jar *jar, const ZipEntry *zip) {
    JarEntry entry = {.zip = *zip, .jar = jar, .path = zip->name, .is_absent = !jar->bytes};
    if (g_str_has_prefix(zip->name, VERSIONS)) {
        char *end;
        guint64 release = g_ascii_strtoull(zip->name + strlen(VERSIONS), &end, 10);
        if (release >= FIRST_VERSIONED_RELEASE && release <= G_MAXUINT16 && *end == '/' &&
            !g_str_has_prefix(end, "/META-INF/")) {
            entry.release = release;
            entry.path = end + 1;
        }
    }
    for (const char *const *folder = CLASS_FOLDERS; *folder; folder++)
        if (g_str_has_prefix(entry.path, *folder) && jar_path_is_class(entry.path))
            entry.path += strlen(*folder);
    g_array_append_val(jar->entries, entry);
    return jar_entry(jar, jar->entries->len - 1);
}

bool jar_list(Jar *jar, GBytes *listing, GError **err) {
    g_autoptr(GArray) entries = zip_entries(listing, &jar->directory, jar->names, err);
    for (guint i = 0; entries && i < entries->len; i++)
        jar_append(jar, &g_array_index(entries, ZipEntry, i));
    return entries != NULL;
}

Jar *jar_open(const char *name, GBytes *bytes, GError **err) {
    g_autoptr(Jar) jar = jar_new(name, bytes);
    size_t size = g_bytes_get_size(bytes), tail_size = MIN(size, ZIP_TAIL_BYTES);
    g_autoptr(GBytes) tail = g_bytes_new_from_bytes(bytes, size - tail_size, tail_size);
    if (!zip_locate(tail, size, &jar->directory, err))
        return NULL;
    g_autoptr(GBytes) listing = g_bytes_new_from_bytes(bytes, jar->directory.start, jar->directory.size);
    return jar_list(jar, listing, err) ? g_steal_pointer(&jar) : NULL;
}

JarEntry *jar_find(const Jar *jar, const char *name) {
    for (guint i = 0; i < jar->entries->len; i++)
        if (g_str_equal(jar_entry(jar, i)->zip.name, name))
            return jar_entry(jar, i);
    return NULL;
}

static GBytes *record_of(const JarEntry *entry, GError **err) {
    if (entry->record)
        return g_bytes_ref(entry->record);
    if (entry->is_absent) {
        g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_INPUT, "its content was not saved with the run");
        return NULL;
    }
    GBytes *bytes = entry->jar->bytes;
    return g_bytes_new_from_bytes(bytes, entry->zip.offset, g_bytes_get_size(bytes) - entry->zip.offset);
}

GBytes *jar_content(const JarEntry *entry, GError **err) {
    g_autoptr(GBytes) record = record_of(entry, err);
    return record ? zip_content(&entry->zip, record, err) : NULL;
}

bool jar_copy(ZipWriter *writer, const char *name, const JarEntry *entry, GError **err) {
    g_autoptr(GBytes) record = record_of(entry, err);
    return record && zip_copy(writer, name, &entry->zip, record, err);
}

static char *read_text(const JarEntry *entry, GError **err) {
    g_autoptr(GBytes) content = jar_content(entry, err);
    if (!content)
        return NULL;
    return entry->zip.size ? g_strndup(g_bytes_get_data(content, NULL), entry->zip.size) : g_strdup("");
}

char *jar_text(const JarEntry *entry) {
    return entry ? read_text(entry, NULL) : NULL;
}

bool jar_read_manifest(Jar *jar, GError **err) {
    const JarEntry *entry = jar_find(jar, JAR_MANIFEST);
    if (entry && !(jar->manifest = read_text(entry, err))) {
        g_prefix_error(err, JAR_MANIFEST ": ");
        return false;
    }
    g_autofree char *multi_release = manifest_get(jar->manifest, "Multi-Release");
    jar->is_multi_release = multi_release && g_ascii_strcasecmp(multi_release, "true") == 0;
    return true;
}

bool jar_path_is_class(const char *path) {
    return g_str_has_suffix(path, ".class") && !g_str_has_suffix(path, "module-info.class");
}

bool jar_path_is_signature(const char *path) {
    if (g_ascii_strncasecmp(path, "META-INF/", 9) != 0 || strchr(path + 9, '/'))
        return false;
    g_autofree char *name = g_ascii_strup(path + 9, -1);
    return g_str_has_prefix(name, "SIG-") || g_str_has_suffix(name, ".SF") || g_str_has_suffix(name, ".RSA") ||
           g_str_has_suffix(name, ".DSA") || g_str_has_suffix(name, ".EC");
}

bool jar_path_is_pom(const char *path) {
    return g_str_has_prefix(path, "META-INF/maven/") && g_str_has_suffix(path, "/pom.properties");
}

bool jar_path_is_stamp(const char *path) {
    const GRegex *stamps =
        PATTERN("^META-INF/(maven/|INDEX\\.LIST$|DEPENDENCIES|LICEN[CS]E|NOTICE|[^/]*\\.kotlin_module$)|"
                "(^|/)((git|build-info)\\.properties|module-info\\.class)$");
    return jar_path_is_signature(path) || (g_utf8_validate(path, -1, NULL) && pattern_matches(stamps, path));
}

bool jar_path_is_jar(const char *path) {
    return g_str_has_suffix(path, ".jar") || g_str_has_suffix(path, ".war");
}
