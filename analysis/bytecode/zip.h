// The zip format, zip64 included, in pieces. libarchive reads whole files only, and neither gives an entry's checksum
// and position nor copies it without inflating it. Failures are ANALYSIS_ERROR_INPUT or _LIMIT.
#pragma once

#include <glib.h>
#include <stdbool.h>

// This much of a file's end holds the end records, with the longest comment.
#define ZIP_TAIL_BYTES (56 + 20 + 22 + 65535)
// A local header, with the longest name and extra field.
#define ZIP_HEADER_MAX (30 + 2 * 65535)
#define ZIP_CONTENT_MAX ((guint64)256 << 20)

typedef struct {
    guint64 start, size; // in the file
    guint64 prefix;      // bytes before the archive, such as a launch script; its own offsets leave them out
} ZipDirectory;

typedef struct {
    const char *name;
    guint64 offset;                // of its local record, in the file
    guint64 packed, size;          // of its content
    guint64 listing, listing_size; // its record in the directory, in the file
    guint32 crc;
    guint16 method;
} ZipEntry;

bool zip_locate(GBytes *tail, guint64 file_size, ZipDirectory *directory, GError **err);

// An array of ZipEntry, from the bytes of the directory. Their names go into `names`.
GArray *zip_entries(GBytes *listing, const ZipDirectory *directory, GStringChunk *names, GError **err);

// The checked content. `record` starts at the entry's offset, and may go on past its end.
GBytes *zip_content(const ZipEntry *entry, GBytes *record, GError **err);

// Writes an archive, or the end of one.
typedef struct {
    GByteArray *records, *listing;
    guint64 start; // the offset of `records` in the archive
    guint64 count;
} ZipWriter;

ZipWriter zip_writer(guint64 start);
void zip_writer_clear(ZipWriter *writer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ZipWriter, zip_writer_clear)

void zip_add(ZipWriter *writer, const char *name, const void *content, size_t size);

// Copies an entry as it is packed, under any name.
bool zip_copy(ZipWriter *writer, const char *name, const ZipEntry *entry, GBytes *record, GError **err);

// Adds the end records to `listing`, for a directory that begins with `kept` other entries in `kept_size` bytes.
void zip_end(ZipWriter *writer, guint64 kept, guint64 kept_size);

// Ends an archive that was written from offset 0, and returns all of it.
GBytes *zip_finish(ZipWriter *writer);
