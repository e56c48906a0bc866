#include "remote/workspace/local_data.h"

#include "remote/error.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

typedef bool (*Visit)(struct archive *disk, struct archive_entry *entry, void *context);

static bool unreadable(const char *path, const char *reason, GError **err) {
    g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_DATA, "cannot read %s: %s", path, reason ? reason : "writing failed");
    return false;
}

// Visits the path and all under it, following links. Entries are named from the path, which is itself ".".
static bool walk(const char *path, Visit visit, void *context, GError **err) {
    struct archive *disk = archive_read_disk_new();
    archive_read_disk_set_symlink_logical(disk);
    archive_read_disk_set_behavior(disk,
                                   ARCHIVE_READDISK_NO_XATTR | ARCHIVE_READDISK_NO_ACL | ARCHIVE_READDISK_NO_FFLAGS);
    g_autofree char *root = g_canonicalize_filename(path, NULL);
    int state = archive_read_disk_open(disk, root);
    for (struct archive_entry *entry; state == ARCHIVE_OK && (state = archive_read_next_header(disk, &entry)) == 0;) {
        g_autofree char *name = g_strconcat(".", archive_entry_pathname(entry) + strlen(root), NULL);
        archive_entry_copy_pathname(entry, name);
        state = visit(disk, entry, context) ? archive_read_disk_descend(disk) : ARCHIVE_FATAL;
    }
    bool ok = state == ARCHIVE_EOF || unreadable(path, archive_error_string(disk), err);
    archive_read_free(disk);
    return ok;
}

static bool add_to_digest(struct archive *disk, struct archive_entry *entry, void *sum) {
    bool is_file = archive_entry_filetype(entry) == AE_IFREG;
    g_autofree char *header = g_strdup_printf("%s %o %" G_GINT64_FORMAT, archive_entry_pathname(entry),
                                              archive_entry_mode(entry), is_file ? archive_entry_size(entry) : 0);
    g_checksum_update(sum, (const guchar *)header, (gssize)strlen(header) + 1);
    guchar chunk[1 << 16];
    la_ssize_t size = 0;
    while (is_file && (size = archive_read_data(disk, chunk, sizeof chunk)) > 0)
        g_checksum_update(sum, chunk, size);
    return size == 0;
}

char *local_data_version(const char *path, GError **err) {
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    return walk(path, add_to_digest, sum, err) ? g_strdup(g_checksum_get_string(sum)) : NULL;
}

static bool add_to_archive(struct archive *disk, struct archive_entry *entry, void *tar) {
    if (archive_write_header(tar, entry) < ARCHIVE_WARN)
        return false;
    char chunk[1 << 16];
    la_ssize_t size = 0;
    while (archive_entry_filetype(entry) == AE_IFREG && (size = archive_read_data(disk, chunk, sizeof chunk)) > 0)
        if (archive_write_data(tar, chunk, size) < 0)
            return false;
    return size == 0;
}

static GMappedFile *map_folder(const char *path, GError **err) {
    FILE *file = tmpfile();
    if (!file) {
        unreadable(path, g_strerror(errno), err);
        return NULL;
    }
    struct archive *tar = archive_write_new();
    archive_write_set_format_gnutar(tar);
    archive_write_open_fd(tar, fileno(file));
    bool ok = walk(path, add_to_archive, tar, err) &&
              (archive_write_close(tar) == ARCHIVE_OK || unreadable(path, archive_error_string(tar), err));
    archive_write_free(tar);
    GMappedFile *mapped = ok ? g_mapped_file_new_from_fd(fileno(file), false, err) : NULL;
    fclose(file);
    return mapped;
}

GBytes *local_data_read(const char *path, GError **err) {
    g_autoptr(GError) problem = NULL;
    g_autoptr(GMappedFile) file =
        g_file_test(path, G_FILE_TEST_IS_DIR) ? map_folder(path, &problem) : g_mapped_file_new(path, false, &problem);
    if (!file)
        g_set_error_literal(err, REMOTE_ERROR, REMOTE_ERROR_DATA, problem->message);
    return file ? g_mapped_file_get_bytes(file) : NULL;
}
