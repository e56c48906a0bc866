#include "orchestrator/input.h"

#include "analysis/error.h"
#include "analysis/jmh/results.h"
#include "analysis/text/text.h"
#include "orchestrator/error.h"

#include <archive.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#define PIECE SNIFF_BYTES

// libarchive skips the checksum and the size that end a gzip file, so a flipped bit would pass for other figures.
typedef struct {
    guint32 stored[2], found[2];
    bool joined; // of several files, perhaps; the stored pair is then only the last one's
} GzipTrailer;

struct Input {
    char *name;
    InputKind kind;
    int fd, read_error;
    struct archive *archive;
    GString *packed;
    GString *piece; // every piece but the last is full, so the first is enough to sniff
    bool fresh, ended;
    guint64 total;
    GzipTrailer trailer;
};

static la_ssize_t read_packed(G_GNUC_UNUSED struct archive *archive, void *data, const void **buffer) {
    Input *input = data;
    GString *packed = input->packed;
    // The end of the block before stays in front, for a header or the trailer that two blocks share.
    size_t kept = MIN(packed->len, sizeof input->trailer.stored);
    g_string_erase(packed, 0, (gssize)(packed->len - kept));
    g_string_set_size(packed, kept + PIECE);
    ssize_t got = TEMP_FAILURE_RETRY(read(input->fd, packed->str + kept, PIECE));
    input->read_error = got < 0 ? errno : 0;
    g_string_set_size(packed, kept + MAX(got, 0));
    if (packed->len >= sizeof input->trailer.stored) {
        memcpy(input->trailer.stored, packed->str + packed->len - sizeof input->trailer.stored,
               sizeof input->trailer.stored);
        input->trailer.joined |= memmem(packed->str + 1, packed->len - 1, "\x1F\x8B\x08", 3) != NULL;
    }
    *buffer = packed->str + kept;
    return got;
}

static bool fail(Input *input, const char *fault, GError **err) {
    if (input->read_error)
        g_set_error(err, RUN_ERROR, RUN_ERROR_FILE, "%s: %s", input->name, g_strerror(input->read_error));
    else
        g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_INPUT,
                    "%s: cannot unpack it, as it is damaged or cut short: %s", input->name,
                    fault ? fault : "it ends too soon");
    return false;
}

static bool check_trailer(Input *input, GError **err) {
    GzipTrailer *trailer = &input->trailer;
    if (archive_filter_count(input->archive) != 2 || archive_filter_code(input->archive, 0) != ARCHIVE_FILTER_GZIP)
        return true;
    trailer->found[0] = crc32(trailer->found[0], (const Bytef *)input->piece->str, input->piece->len);
    trailer->found[1] += input->piece->len;
    return !input->ended || trailer->joined ||
           (GUINT32_FROM_LE(trailer->stored[0]) == trailer->found[0] &&
            GUINT32_FROM_LE(trailer->stored[1]) == trailer->found[1]) ||
           fail(input, "its checksum is wrong", err);
}

static bool fill(Input *input, GError **err) {
    size_t filled = 0;
    g_string_set_size(input->piece, PIECE);
    while (filled < PIECE && !input->ended) {
        la_ssize_t got = archive_read_data(input->archive, input->piece->str + filled, PIECE - filled);
        if (got < 0)
            return fail(input, archive_error_string(input->archive), err);
        input->ended = got == 0;
        filled += got;
    }
    g_string_set_size(input->piece, filled);
    return check_trailer(input, err);
}

static bool open_archive(Input *input, GError **err) {
    struct archive *archive = input->archive = archive_read_new();
    archive_read_support_filter_gzip(archive);
    archive_read_support_filter_zstd(archive);
    archive_read_support_format_raw(archive);
    archive_read_support_format_empty(archive);
    struct archive_entry *entry;
    int state = archive_read_open(archive, input, NULL, read_packed, NULL);
    state = state == ARCHIVE_OK ? archive_read_next_header(archive, &entry) : state;
    input->ended = state == ARCHIVE_EOF;
    return (state == ARCHIVE_OK || input->ended || fail(input, archive_error_string(archive), err)) && fill(input, err);
}

// Makes all of the text the one piece.
static bool convert_utf16(Input *input, GError **err) {
    g_autoptr(GBytes) wide = input_read_all(input, INPUT_MAX_UTF16_BYTES, err);
    if (!wide)
        return false;
    g_autofree char *text = text_decode_file(g_bytes_get_data(wide, NULL), g_bytes_get_size(wide), err);
    if (!text) {
        g_prefix_error(err, "%s: ", input->name);
        return false;
    }
    g_string_assign(input->piece, text);
    input->fresh = true;
    return true;
}

Input *input_adopt(int fd, const char *name, GError **err) {
    g_autoptr(Input) input = g_new(Input, 1);
    *input = (Input){
        .name = g_strdup(name), .fd = fd, .packed = g_string_new(NULL), .piece = g_string_new(NULL), .fresh = true};
    if (!open_archive(input, err) ||
        (text_is_utf16(input->piece->str, input->piece->len) && !convert_utf16(input, err)))
        return NULL;
    if (g_str_has_prefix(input->piece->str, "\uFEFF"))
        g_string_erase(input->piece, 0, strlen("\uFEFF"));
    input->kind = sniff_kind(input->piece->str, input->piece->len);
    return g_steal_pointer(&input);
}

Input *input_open(const char *path, GError **err) {
    bool piped = g_str_equal(path, "-");
    const char *name = piped ? "standard input" : path;
    int fd = piped ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        g_set_error(err, RUN_ERROR, RUN_ERROR_FILE, "%s: %s", name, g_strerror(errno));
        return NULL;
    }
    return input_adopt(fd, name, err);
}

void input_free(Input *input) {
    if (!input)
        return;
    archive_read_free(input->archive);
    if (input->fd >= 0)
        close(input->fd);
    g_string_free(input->packed, TRUE);
    g_string_free(input->piece, TRUE);
    g_free(input->name);
    g_free(input);
}

InputKind input_kind(const Input *input) {
    return input->kind;
}

const char *input_name(const Input *input) {
    return input->name;
}

static bool check_size(const Input *input, guint64 size, guint64 limit, GError **err) {
    if (size <= limit)
        return true;
    g_autofree char *most = g_format_size_full(limit, G_FORMAT_SIZE_IEC_UNITS);
    g_autofree char *ascii = g_str_to_ascii(most, "C");
    g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_LIMIT, "%s is larger than the limit of %s", input->name, ascii);
    return false;
}

bool input_read(Input *input, const char **data, size_t *size, GError **err) {
    if (!input->fresh && !fill(input, err))
        return false;
    input->fresh = false;
    *data = input->piece->str;
    *size = input->piece->len;
    input->total += *size;
    return check_size(input, input->total, INPUT_MAX_BYTES, err);
}

GBytes *input_read_all(Input *input, size_t limit, GError **err) {
    g_autoptr(GString) all = g_string_new(NULL);
    const char *data = NULL;
    size_t size = 0;
    do {
        if (!input_read(input, &data, &size, err) || !check_size(input, all->len + size, limit, err))
            return NULL;
        g_string_append_len(all, data, (gssize)size);
    } while (size > 0);
    return g_string_free_to_bytes(g_steal_pointer(&all));
}

GBytes *input_load(const char *path, size_t limit, GError **err) {
    g_autoptr(Input) input = input_open(path, err);
    return input ? input_read_all(input, limit, err) : NULL;
}

GPtrArray *input_load_results(const char *path, GError **err) {
    g_autoptr(GBytes) bytes = input_load(path, JMH_RESULTS_MAX_BYTES, err);
    GPtrArray *results = bytes ? jmh_results_parse(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), err) : NULL;
    if (bytes && !results)
        g_prefix_error(err, "%s: ", path);
    return results;
}
