#include "analysis/bytecode/zip.h"

#include "analysis/bytecode/cursor.h"
#include "analysis/error.h"

#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

enum {
    LOCAL_MAGIC = 0x04034b50,
    LISTING_MAGIC = 0x02014b50,
    END_MAGIC = 0x06054b50,
    END64_MAGIC = 0x06064b50,
    LOCATOR_MAGIC = 0x07064b50,
    END_SIZE = 22,
    END64_SIZE = 56,
    LOCATOR_SIZE = 20,
    ZIP64_EXTRA = 1,
    ZIP64_VERSION = 45,
    UTF8_NAMES = 0x800,
    FIRST_DATE = 0x21, // 1 January 1980
    STORED = 0,
    DEFLATE_RATIO_MAX = 1032,
};

static bool damaged(GError **err, const char *what) {
    g_set_error_literal(err, ANALYSIS_ERROR, ANALYSIS_ERROR_INPUT, what);
    return false;
}

static guint64 field(Cursor in, size_t offset, unsigned size) {
    cursor_take(&in, offset);
    return cursor_little(&in, size);
}

// Reads the end record at `at` in the tail. A comment may hold a look-alike, so the figures must fit the file.
static bool read_end(Cursor tail, size_t at, guint64 tail_start, ZipDirectory *directory) {
    if (field(tail, at, 4) != END_MAGIC || at + END_SIZE + field(tail, at + 20, 2) > tail.left)
        return false;
    guint64 size = field(tail, at + 12, 4), offset = field(tail, at + 16, 4);
    if (at >= END64_SIZE + LOCATOR_SIZE && field(tail, at - LOCATOR_SIZE, 4) == LOCATOR_MAGIC &&
        field(tail, at - LOCATOR_SIZE - END64_SIZE, 4) == END64_MAGIC) {
        at -= LOCATOR_SIZE + END64_SIZE;
        size = field(tail, at + 40, 8);
        offset = field(tail, at + 48, 8);
    }
    guint64 end = tail_start + at;
    if (size > end || offset > end - size)
        return false;
    *directory = (ZipDirectory){.start = end - size, .size = size, .prefix = end - size - offset};
    return true;
}

bool zip_locate(GBytes *tail, guint64 file_size, ZipDirectory *directory, GError **err) {
    Cursor in = cursor_over(tail);
    for (size_t end = in.left; end >= END_SIZE && in.left <= file_size; end--)
        if (read_end(in, end - END_SIZE, file_size - in.left, directory))
            return true;
    return damaged(err, "it has no zip directory, so it is cut short or not a jar");
}

static void read_zip64(Cursor extras, ZipEntry *entry) {
    while (extras.left >= 4) {
        guint64 id = cursor_little(&extras, 2);
        Cursor extra = cursor_take(&extras, cursor_little(&extras, 2));
        guint64 *wide[] = {&entry->size, &entry->packed, &entry->offset};
        for (size_t i = 0; id == ZIP64_EXTRA && i < G_N_ELEMENTS(wide); i++)
            if (*wide[i] == G_MAXUINT32 && extra.left >= 8)
                *wide[i] = cursor_little(&extra, 8);
    }
}

GArray *zip_entries(GBytes *listing, const ZipDirectory *directory, GStringChunk *names, GError **err) {
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(ZipEntry));
    guint64 end = directory->start + g_bytes_get_size(listing);
    for (Cursor in = cursor_over(listing); in.left > 0;) {
        ZipEntry entry = {.listing = end - in.left};
        Cursor fixed = cursor_take(&in, 46), name = cursor_take(&in, field(fixed, 28, 2));
        entry.method = field(fixed, 10, 2);
        entry.crc = field(fixed, 16, 4);
        entry.packed = field(fixed, 20, 4);
        entry.size = field(fixed, 24, 4);
        entry.offset = field(fixed, 42, 4);
        read_zip64(cursor_take(&in, field(fixed, 30, 2)), &entry);
        cursor_take(&in, field(fixed, 32, 2));
        if (in.failed || field(fixed, 0, 4) != LISTING_MAGIC || entry.offset >= directory->start - directory->prefix ||
            entry.packed > directory->start) {
            damaged(err, "its zip directory is damaged");
            return NULL;
        }
        entry.offset += directory->prefix;
        entry.listing_size = end - in.left - entry.listing;
        entry.name = g_string_chunk_insert_len(names, (const char *)name.at, name.left);
        g_array_append_val(entries, entry);
    }
    return g_steal_pointer(&entries);
}

static bool find_packed(const ZipEntry *entry, GBytes *record, Cursor *packed, GError **err) {
    if (entry->size > ZIP_CONTENT_MAX || entry->packed > ZIP_CONTENT_MAX) {
        g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_LIMIT, "it is larger than %u MiB",
                    (unsigned)(ZIP_CONTENT_MAX >> 20));
        return false;
    }
    Cursor in = cursor_over(record), header = cursor_take(&in, 30);
    cursor_take(&in, field(header, 26, 2) + field(header, 28, 2));
    *packed = cursor_take(&in, entry->packed);
    return (!in.failed && field(header, 0, 4) == LOCAL_MAGIC) || damaged(err, "its zip header is damaged");
}

static GBytes *inflated(Cursor packed, size_t size) {
    z_stream stream = {.next_in = packed.at, .avail_in = packed.left, .avail_out = size + 1};
    if (size / DEFLATE_RATIO_MAX > packed.left || inflateInit2(&stream, -MAX_WBITS) != Z_OK)
        return NULL;
    g_autofree guint8 *content = stream.next_out = g_malloc(size + 1);
    bool whole = inflate(&stream, Z_FINISH) == Z_STREAM_END && stream.total_out == size;
    inflateEnd(&stream);
    return whole ? g_bytes_new_take(g_steal_pointer(&content), size) : NULL;
}

GBytes *zip_content(const ZipEntry *entry, GBytes *record, GError **err) {
    Cursor packed;
    if (!find_packed(entry, record, &packed, err))
        return NULL;
    g_autoptr(GBytes) content = entry->method == STORED       ? g_bytes_new(packed.at, packed.left)
                                : entry->method == Z_DEFLATED ? inflated(packed, entry->size)
                                                              : NULL;
    if (content && g_bytes_get_size(content) == entry->size &&
        crc32(0, g_bytes_get_data(content, NULL), entry->size) == entry->crc)
        return g_steal_pointer(&content);
    damaged(err, content ? "its checksum is wrong" : "it does not inflate");
    return NULL;
}

ZipWriter zip_writer(guint64 start) {
    return (ZipWriter){.records = g_byte_array_new(), .listing = g_byte_array_new(), .start = start};
}

void zip_writer_clear(ZipWriter *writer) {
    g_clear_pointer(&writer->records, g_byte_array_unref);
    g_clear_pointer(&writer->listing, g_byte_array_unref);
}

static void put(GByteArray *out, guint64 value, unsigned size) {
    guint64 little = GUINT64_TO_LE(value);
    g_byte_array_append(out, (const guint8 *)&little, size);
}

// The fields that the local header and the directory share.
static void put_description(GByteArray *out, const char *name, const ZipEntry *entry, bool wide) {
    put(out, wide ? ZIP64_VERSION : 20, 2);
    put(out, g_utf8_validate(name, -1, NULL) ? UTF8_NAMES : 0, 2);
    put(out, entry->method, 2);
    put(out, 0, 2);
    put(out, FIRST_DATE, 2);
    put(out, entry->crc, 4);
    put(out, entry->packed, 4);
    put(out, entry->size, 4);
    put(out, strlen(name), 2);
    put(out, wide ? 12 : 0, 2);
}

static void put_entry(ZipWriter *writer, const char *name, const ZipEntry *entry, const guint8 *packed) {
    guint64 offset = writer->start + writer->records->len;
    bool wide = offset >= G_MAXUINT32;
    put(writer->records, LOCAL_MAGIC, 4);
    put_description(writer->records, name, entry, false);
    g_byte_array_append(writer->records, (const guint8 *)name, strlen(name));
    g_byte_array_append(writer->records, packed, entry->packed);

    put(writer->listing, LISTING_MAGIC, 4);
    put(writer->listing, ZIP64_VERSION, 2);
    put_description(writer->listing, name, entry, wide);
    put(writer->listing, 0, 6); // comment size, disk, internal attributes
    put(writer->listing, 0, 4); // external attributes
    put(writer->listing, MIN(offset, G_MAXUINT32), 4);
    g_byte_array_append(writer->listing, (const guint8 *)name, strlen(name));
    if (wide) {
        put(writer->listing, ZIP64_EXTRA, 2);
        put(writer->listing, 8, 2);
        put(writer->listing, offset, 8);
    }
    writer->count++;
}

void zip_add(ZipWriter *writer, const char *name, const void *content, size_t size) {
    ZipEntry entry = {.method = Z_DEFLATED, .size = size, .crc = crc32(0, content, size)};
    z_stream stream = {.next_in = content, .avail_in = size};
    if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
        g_error("out of memory");
    stream.avail_out = deflateBound(&stream, size);
    g_autofree guint8 *packed = stream.next_out = g_malloc(stream.avail_out);
    deflate(&stream, Z_FINISH);
    entry.packed = stream.total_out;
    deflateEnd(&stream);
    put_entry(writer, name, &entry, packed);
}

bool zip_copy(ZipWriter *writer, const char *name, const ZipEntry *entry, GBytes *record, GError **err) {
    Cursor packed;
    if (!find_packed(entry, record, &packed, err))
        return false;
    put_entry(writer, name, entry, packed.at);
    return true;
}

void zip_end(ZipWriter *writer, guint64 kept, guint64 kept_size) {
    GByteArray *out = writer->listing;
    guint64 count = kept + writer->count, size = kept_size + out->len, offset = writer->start + writer->records->len;
    if (count >= G_MAXUINT16 || size >= G_MAXUINT32 || offset >= G_MAXUINT32) {
        put(out, END64_MAGIC, 4);
        put(out, END64_SIZE - 12, 8);
        put(out, ZIP64_VERSION, 2);
        put(out, ZIP64_VERSION, 2);
        put(out, 0, 8); // disks
        put(out, count, 8);
        put(out, count, 8);
        put(out, size, 8);
        put(out, offset, 8);
        put(out, LOCATOR_MAGIC, 4);
        put(out, 0, 4);
        put(out, offset + size, 8);
        put(out, 1, 4);
    }
    put(out, END_MAGIC, 4);
    put(out, 0, 4); // disks
    put(out, MIN(count, G_MAXUINT16), 2);
    put(out, MIN(count, G_MAXUINT16), 2);
    put(out, MIN(size, G_MAXUINT32), 4);
    put(out, MIN(offset, G_MAXUINT32), 4);
    put(out, 0, 2); // comment size
}

GBytes *zip_finish(ZipWriter *writer) {
    zip_end(writer, 0, 0);
    g_byte_array_append(writer->records, writer->listing->data, writer->listing->len);
    return g_byte_array_free_to_bytes(g_steal_pointer(&writer->records));
}
