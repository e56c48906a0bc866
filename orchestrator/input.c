// An input is a chain of stages, each of which pulls pieces from the one before: file, unpacking, decoding.
#include "orchestrator/input.h"

#include "analysis/error.h"
#include "analysis/jmh/results.h"
#include "analysis/text/text.h"
#include "orchestrator/error.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#define PIECE SNIFF_BYTES
#define MAX_PACKINGS 2     // a download may come gzipped on top of its own compression
#define ZSTD_WINDOW_LOG 27 // 128 MB, which is also what the zstd program accepts unasked

typedef struct Stage Stage;
struct Stage {
    // Makes the next piece. Every piece but the last is about PIECE bytes, so the first is enough to sniff.
    bool (*fill)(Stage *, GError **);
    Stage *source;
    GString *piece;
    size_t used; // by the next stage
    bool ended;

    int fd;
    z_stream *gzip;
    ZSTD_DStream *zstd;
    bool inside_frame;
    const char *encoding;
    GString *wide;
};

struct Input {
    char *name;
    InputKind kind;
    Stage *last;
    guint64 total;
};

static Stage *stage_new(bool (*fill)(Stage *, GError **), Stage *source) {
    Stage *stage = g_new(Stage, 1);
    *stage = (Stage){.fill = fill, .source = source, .piece = g_string_sized_new(PIECE), .fd = -1};
    return stage;
}

static void stage_free(Stage *stage) {
    if (!stage)
        return;
    stage_free(stage->source);
    if (stage->fd >= 0)
        close(stage->fd);
    if (stage->gzip)
        inflateEnd(stage->gzip);
    if (stage->wide)
        g_string_free(stage->wide, TRUE);
    g_free(stage->gzip);
    ZSTD_freeDStream(stage->zstd);
    g_string_free(stage->piece, TRUE);
    g_free(stage);
}

// What the stage has ready, without using it up; nothing only at the end.
static bool stage_peek(Stage *stage, const char **data, size_t *size, GError **err) {
    while (stage->used == stage->piece->len && !stage->ended) {
        stage->used = 0;
        if (!stage->fill(stage, err))
            return false;
    }
    *data = stage->piece->str + stage->used;
    *size = stage->piece->len - stage->used;
    return true;
}

static bool fill_from_file(Stage *stage, GError **err) {
    size_t filled = 0;
    g_string_set_size(stage->piece, PIECE);
    while (filled < PIECE && !stage->ended) {
        ssize_t got = read(stage->fd, stage->piece->str + filled, PIECE - filled);
        if (got < 0 && errno != EINTR) {
            g_set_error_literal(err, RUN_ERROR, RUN_ERROR_FILE, g_strerror(errno));
            return false;
        }
        stage->ended = got == 0;
        filled += MAX(got, 0);
    }
    g_string_set_size(stage->piece, filled);
    return true;
}

// One call of each library. They move the two positions, and return what is wrong, or NULL.
static const char *step_gzip(Stage *stage, ZSTD_inBuffer *in, ZSTD_outBuffer *out) {
    z_stream *stream = stage->gzip;
    stream->next_in = in->src;
    stream->avail_in = in->size;
    stream->next_out = (Bytef *)out->dst + out->pos;
    stream->avail_out = out->size - out->pos;
    int status = inflate(stream, Z_NO_FLUSH);
    in->pos = in->size - stream->avail_in;
    out->pos = out->size - stream->avail_out;
    stage->inside_frame = status != Z_STREAM_END;
    if (status == Z_STREAM_END)
        status = inflateReset(stream); // another member may follow
    return status == Z_OK || status == Z_BUF_ERROR ? NULL : stream->msg ? stream->msg : zError(status);
}

static const char *step_zstd(Stage *stage, ZSTD_inBuffer *in, ZSTD_outBuffer *out) {
    size_t status = ZSTD_decompressStream(stage->zstd, out, in);
    stage->inside_frame = status != 0;
    return ZSTD_isError(status) ? ZSTD_getErrorName(status) : NULL;
}

static bool fill_by_unpacking(Stage *stage, GError **err) {
    g_string_set_size(stage->piece, PIECE);
    ZSTD_outBuffer out = {.dst = stage->piece->str, .size = PIECE};
    while (out.pos < out.size) {
        const char *packed = NULL;
        size_t size = 0, before = out.pos;
        if (!stage_peek(stage->source, &packed, &size, err))
            return false;
        if ((stage->ended = size == 0 && !stage->inside_frame))
            break;
        ZSTD_inBuffer in = {.src = packed, .size = size};
        const char *fault = stage->gzip ? step_gzip(stage, &in, &out) : step_zstd(stage, &in, &out);
        if (!fault && size == 0 && out.pos == before && stage->inside_frame)
            fault = "it is cut short";
        if (fault) {
            g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_INPUT, "cannot unpack the %s data: %s",
                        stage->gzip ? "gzip" : "zstd", fault);
            return false;
        }
        stage->source->used += in.pos;
    }
    g_string_set_size(stage->piece, out.pos);
    return true;
}

static bool fill_by_decoding(Stage *stage, GError **err) {
    g_string_truncate(stage->piece, 0);
    while (stage->piece->len < PIECE && !stage->ended) {
        const char *data = NULL;
        size_t size = 0;
        if (!stage_peek(stage->source, &data, &size, err))
            return false;
        stage->source->used += size;
        stage->ended = size == 0;
        GString *wide = g_string_append_len(stage->wide, data, (gssize)size);
        g_string_erase(wide, 0, (gssize)text_append_wide(stage->piece, wide->str, wide->len, stage->encoding));
    }
    return true;
}

// A stage that undoes the compression which the data begins with, or NULL.
static Stage *unpacker_for(const char *data, size_t size, Stage *source) {
    guint32 magic = 0;
    if (size >= sizeof magic)
        memcpy(&magic, data, sizeof magic);
    magic = GUINT32_FROM_LE(magic);
    bool gzip = (magic & 0xFFFFFF) == 0x088B1F;
    if (!gzip && magic != ZSTD_MAGICNUMBER && (magic & ZSTD_MAGIC_SKIPPABLE_MASK) != ZSTD_MAGIC_SKIPPABLE_START)
        return NULL;
    Stage *stage = stage_new(fill_by_unpacking, source);
    if (gzip) {
        stage->gzip = g_new0(z_stream, 1);
        inflateInit2(stage->gzip, 16 + MAX_WBITS);
    } else {
        stage->zstd = ZSTD_createDStream();
        ZSTD_DCtx_setParameter(stage->zstd, ZSTD_d_windowLogMax, ZSTD_WINDOW_LOG);
    }
    return stage;
}

static bool add_stages(Input *input, GError **err) {
    const char *data = NULL;
    size_t size = 0;
    for (int packings = 0;; packings++) {
        if (!stage_peek(input->last, &data, &size, err))
            return false;
        Stage *unpacker = packings < MAX_PACKINGS ? unpacker_for(data, size, input->last) : NULL;
        if (!unpacker)
            break;
        input->last = unpacker;
    }
    const char *encoding = text_wide_encoding(data, size, &input->last->used);
    if (encoding) {
        input->last = stage_new(fill_by_decoding, input->last);
        input->last->encoding = encoding;
        input->last->wide = g_string_new(NULL);
        if (!stage_peek(input->last, &data, &size, err))
            return false;
    }
    input->kind = sniff_kind(data, size);
    return true;
}

Input *input_adopt(int fd, const char *name, GError **err) {
    g_autoptr(Input) input = g_new0(Input, 1);
    input->name = g_strdup(name);
    input->last = stage_new(fill_from_file, NULL);
    input->last->fd = fd;
    if (!add_stages(input, err)) {
        g_prefix_error(err, "%s: ", name);
        return NULL;
    }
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
    stage_free(input->last);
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
    if (!stage_peek(input->last, data, size, err)) {
        g_prefix_error(err, "%s: ", input->name);
        return false;
    }
    input->last->used += *size;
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
