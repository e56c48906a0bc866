// libgit2's pack builder always deflates each object and searches for deltas. Storing the objects and compressing the
// whole stream with zstd finds the same likenesses, and those between files too, in a fraction of the time; and the
// host then checks out without inflating. The format is in gitformat-pack(5).
#include "remote/git/pack.h"

#include "remote/git/contents.h"
#include "remote/git/objects.h"

#include <zstd.h>
#define ZLIB_CONST
#include <zlib.h>

enum { CHUNK = 128 * 1024 };

struct Pack {
    git_odb *odb;
    PackFormat format;
    GStrv commits;
    GArray *objects;      // of git_oid
    GPtrArray *lfs_files; // of Entry, borrowed
    GThread *thread;
    gint abandoned;
    GBytes *stream;
    GError *error;
};

typedef struct {
    GString *out;
    ZSTD_CCtx *zstd; // NULL for PACK_DEFLATE
    GChecksum *checksum;
    z_stream zlib;
} Writer;

static void emit(Writer *writer, const void *data, size_t size, ZSTD_EndDirective directive) {
    if (!writer->zstd) {
        g_string_append_len(writer->out, data, size);
        return;
    }
    ZSTD_inBuffer in = {data, size, 0};
    for (bool done = false; !done;) {
        char chunk[CHUNK];
        ZSTD_outBuffer out = {chunk, sizeof chunk, 0};
        size_t left = ZSTD_compressStream2(writer->zstd, &out, &in, directive);
        if (ZSTD_isError(left))
            g_error("zstd: %s", ZSTD_getErrorName(left)); // only when memory has run out
        g_string_append_len(writer->out, chunk, out.pos);
        done = directive == ZSTD_e_end ? left == 0 : in.pos == in.size;
    }
}

static void write_bytes(Writer *writer, const void *data, size_t size) {
    g_checksum_update(writer->checksum, data, (gssize)size);
    emit(writer, data, size, ZSTD_e_continue);
}

static void write_object(Writer *writer, git_object_t type, const guint8 *data, size_t size) {
    guint8 header[16] = {type << 4 | (size & 0x0f)};
    size_t length = 1;
    for (size_t rest = size >> 4; rest; rest >>= 7) {
        header[length - 1] |= 0x80;
        header[length++] = rest & 0x7f;
    }
    write_bytes(writer, header, length);

    z_stream *zlib = &writer->zlib;
    deflateReset(zlib);
    zlib->next_in = data;
    for (int state = Z_OK; state == Z_OK;) {
        guint8 chunk[CHUNK];
        size_t left = size - zlib->total_in;
        zlib->avail_in = MIN(left, G_MAXINT);
        zlib->next_out = chunk;
        zlib->avail_out = sizeof chunk;
        state = deflate(zlib, left == zlib->avail_in ? Z_FINISH : Z_NO_FLUSH);
        write_bytes(writer, chunk, sizeof chunk - zlib->avail_out);
    }
}

static bool write_objects(Pack *pack, Writer *writer) {
    guint32 numbers[] = {GUINT32_TO_BE(2), GUINT32_TO_BE(pack->objects->len + pack->lfs_files->len)};
    write_bytes(writer, "PACK", 4);
    write_bytes(writer, numbers, sizeof numbers);
    for (guint i = 0; i < pack->objects->len; i++) {
        g_autoptr(git_odb_object) object = NULL;
        if (g_atomic_int_get(&pack->abandoned) ||
            !repo_succeeded(git_odb_read(&object, pack->odb, &g_array_index(pack->objects, git_oid, i)),
                            "packing the commits", &pack->error))
            return false;
        write_object(writer, git_odb_object_type(object), git_odb_object_data(object), git_odb_object_size(object));
    }
    for (guint i = 0; i < pack->lfs_files->len; i++) {
        const Entry *entry = pack->lfs_files->pdata[i];
        g_autoptr(GMappedFile) file = g_mapped_file_new(entry->lfs_file, false, &pack->error);
        if (!file)
            return false;
        write_object(writer, GIT_OBJECT_BLOB, (guint8 *)g_mapped_file_get_contents(file),
                     g_mapped_file_get_length(file));
    }
    guint8 digest[GIT_OID_RAWSZ];
    g_checksum_get_digest(writer->checksum, digest, &(gsize){sizeof digest});
    emit(writer, digest, sizeof digest, ZSTD_e_end);
    return true;
}

static void *write_pack(void *data) {
    Pack *pack = data;
    Writer writer = {.out = g_string_new(NULL), .checksum = g_checksum_new(G_CHECKSUM_SHA1)};
    deflateInit(&writer.zlib, pack->format == PACK_ZSTD ? Z_NO_COMPRESSION : Z_BEST_SPEED);
    if (pack->format == PACK_ZSTD) {
        writer.zstd = ZSTD_createCCtx();
        // Two versions of a file can be a whole tree apart.
        ZSTD_CCtx_setParameter(writer.zstd, ZSTD_c_enableLongDistanceMatching, pack->objects->len > 1000);
        ZSTD_CCtx_setParameter(writer.zstd, ZSTD_c_nbWorkers, pack->objects->len > 1000 ? 2 : 0);
    }
    if (write_objects(pack, &writer))
        pack->stream = g_string_free_to_bytes(writer.out);
    else
        g_string_free(writer.out, true);
    deflateEnd(&writer.zlib);
    ZSTD_freeCCtx(writer.zstd);
    g_checksum_free(writer.checksum);
    return NULL;
}

// Adds what is not yet in `seen` to that set and, unless it is NULL, to the pack.
static void choose(const Contents *contents, GHashTable *seen, Pack *pack) {
    for (guint i = 0; contents && i < contents->objects->len; i++) {
        const git_oid *id = &g_array_index(contents->objects, git_oid, i);
        if (oid_set_add(seen, id) && pack)
            g_array_append_vals(pack->objects, id, 1);
    }
    for (guint i = 0; contents && i < contents->lfs_files->len; i++) {
        Entry *entry = contents->lfs_files->pdata[i];
        if (oid_set_add(seen, &entry->id) && pack)
            g_ptr_array_add(pack->lfs_files, entry);
    }
}

Pack *pack_start(Repo *repo, const char *const *commits, const char *const *known, PackFormat format) {
    Pack *pack = g_new(Pack, 1);
    *pack = (Pack){.odb = repo->odb,
                   .format = format,
                   .commits = g_strdupv((char **)commits),
                   .objects = g_array_new(false, false, sizeof(git_oid)),
                   .lfs_files = g_ptr_array_new()};
    g_autoptr(GHashTable) seen = oid_set_new();
    for (; known && *known; known++)
        choose(repo_contents(repo, *known, NULL), seen, NULL);
    for (; *commits && !pack->error; commits++)
        choose(repo_contents(repo, *commits, &pack->error), seen, pack);
    if (!pack->error) // the thread touches only the object database, which has its own lock
        pack->thread = g_thread_new("pack", write_pack, pack);
    return pack;
}

bool pack_holds(const Pack *pack, const char *commit) {
    return g_strv_contains((const char *const *)pack->commits, commit);
}

GBytes *pack_finish(Pack *pack, GError **err) {
    if (pack->thread)
        g_thread_join(g_steal_pointer(&pack->thread));
    if (pack->error)
        g_propagate_error(err, g_error_copy(pack->error));
    return pack->stream;
}

void pack_free(Pack *pack) {
    if (!pack)
        return;
    g_atomic_int_set(&pack->abandoned, true);
    pack_finish(pack, NULL);
    g_strfreev(pack->commits);
    g_array_unref(pack->objects);
    g_ptr_array_unref(pack->lfs_files);
    g_bytes_unref(pack->stream);
    g_clear_error(&pack->error);
    g_free(pack);
}
