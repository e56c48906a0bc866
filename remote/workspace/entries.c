#include "remote/workspace/entries.h"

#include <archive.h>
#include <archive_entry.h>

enum { MOST_BYTES = 256 << 20 };

static la_ssize_t append(G_GNUC_UNUSED struct archive *tar, void *bytes, const void *data, size_t size) {
    g_byte_array_append(bytes, data, (guint)size);
    return (la_ssize_t)size;
}

GBytes *entries_pack(GHashTable *entries) {
    GByteArray *bytes = g_byte_array_new();
    struct archive *tar = archive_write_new();
    archive_write_set_format_gnutar(tar);
    archive_write_open(tar, bytes, NULL, append, NULL);
    GHashTableIter each;
    g_hash_table_iter_init(&each, entries);
    for (void *path, *content; g_hash_table_iter_next(&each, &path, &content);) {
        if (!content)
            continue;
        struct archive_entry *header = archive_entry_new();
        archive_entry_set_pathname(header, path);
        archive_entry_set_mode(header, AE_IFREG | 0644);
        archive_entry_set_size(header, (la_int64_t)g_bytes_get_size(content));
        archive_write_header(tar, header);
        archive_write_data(tar, g_bytes_get_data(content, NULL), g_bytes_get_size(content));
        archive_entry_free(header);
    }
    archive_write_free(tar);
    return g_byte_array_free_to_bytes(bytes);
}

static bool read_files(struct archive *reader, GHashTable *entries) {
    la_int64_t room = MOST_BYTES;
    struct archive_entry *header = NULL;
    int status;
    while ((status = archive_read_next_header(reader, &header)) == ARCHIVE_OK || status == ARCHIVE_WARN) {
        const char *path = archive_entry_pathname(header);
        la_int64_t size = archive_entry_size(header);
        if (archive_entry_filetype(header) != AE_IFREG || !path)
            continue;
        if (size < 0 || (room -= size) < 0)
            return false;
        g_autofree void *data = g_malloc(size + 1);
        if (archive_read_data(reader, data, size) != size)
            return false;
        g_hash_table_insert(entries, g_strdup(path + (g_str_has_prefix(path, "./") ? 2 : 0)),
                            g_bytes_new_take(g_steal_pointer(&data), size));
    }
    return status == ARCHIVE_EOF;
}

GHashTable *entries_unpack(GBytes *archive) {
    g_autoptr(GHashTable) entries = entries_new();
    struct archive *reader = archive_read_new();
    archive_read_support_format_tar(reader);
    archive_read_support_format_zip_seekable(reader);
    bool read =
        archive_read_open_memory(reader, g_bytes_get_data(archive, NULL), g_bytes_get_size(archive)) == ARCHIVE_OK &&
        read_files(reader, entries);
    archive_read_free(reader);
    return read ? g_steal_pointer(&entries) : NULL;
}
