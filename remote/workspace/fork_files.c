#include "remote/workspace/fork_files.h"

#include "analysis/text/pattern.h"
#include "remote/error.h"

#include <archive.h>
#include <archive_entry.h>
#include <string.h>
#include <zstd.h>

enum { LARGEST_TEXT = 64 << 20, LARGEST_ARCHIVE = 1 << 30, MOST_ENTRIES = 10000 };

void fork_files_clear(ForkFiles *files) {
    g_free(files->record);
    g_free(files->log);
    g_free(files->result);
    g_bytes_unref(files->profile);
    *files = (ForkFiles){0};
}

GBytes *fork_files_compress(const void *data, size_t size) {
    size_t room = ZSTD_compressBound(size);
    void *packed = g_malloc(room);
    size_t used = ZSTD_compress(packed, room, data, size, ZSTD_CLEVEL_DEFAULT);
    return g_bytes_new_take(g_realloc(packed, used), used);
}

static bool refuse(const char *what, GError **err) {
    g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_UNSAFE, "the fork's files %s", what);
    return false;
}

static bool is_in_name(const char *path, const Benchmark *benchmark) {
    g_autofree char *decoded = g_uri_unescape_string(path, NULL);
    g_autofree char *folder = g_strdelimit(g_strdup(decoded ? decoded : path), "+", ' ');
    const char *name;
    json_t *value;
    json_object_foreach(benchmark->params, name, value) {
        g_autofree char *part = g_strdelimit(g_strdup_printf("-%s-%s", name, json_string_value(value)), "+", ' ');
        const char *found = strstr(folder, part);
        if (strchr(part, ',') && !(found && strchr("-/", found[strlen(part)])))
            return false;
    }
    return true;
}

// JMH names the folder after the parameters. Newer versions encode them as in a URL, and the newest then write `_` for
// `%`. Only those with a comma can have run with other values.
static bool is_of_benchmark(const char *path, const Benchmark *benchmark) {
    if (g_str_has_prefix(path, "./profile/" WANTED_PROFILE "/"))
        return true;
    g_autofree char *encoded = pattern_replace(PATTERN("(?-i)_(?=[2-9A-F][0-9A-F])"), path, "%");
    return is_in_name(path, benchmark) || is_in_name(encoded, benchmark);
}

static bool take_file(struct archive *tar, const char *path, size_t size, const Benchmark *benchmark, ForkFiles *files,
                      GError **err) {
    char **text = g_str_equal(path, "./record")        ? &files->record
                  : g_str_equal(path, "./log")         ? &files->log
                  : g_str_equal(path, "./result.json") ? &files->result
                                                       : NULL;
    bool is_profile = size > 0 && pattern_matches(PATTERN("^\\./profile/.+/collapsed-\\w+\\.csv$"), path) &&
                      is_of_benchmark(path, benchmark);
    if (!text && !is_profile)
        return true;
    if (text && size > LARGEST_TEXT)
        return refuse("hold a log or a result of more than 64 MiB", err);
    g_autofree char *data = g_malloc(size + 1);
    if (archive_read_data(tar, data, size) != (la_ssize_t)size)
        return refuse("are cut short", err);
    if (text) {
        g_free(*text);
        *text = g_utf8_make_valid(data, size);
    } else {
        g_bytes_unref(files->profile);
        files->profile = fork_files_compress(data, size);
    }
    return true;
}

static bool take_files(struct archive *tar, const Benchmark *benchmark, ForkFiles *files, GError **err) {
    struct archive_entry *entry;
    gint64 room = LARGEST_ARCHIVE;
    int state;
    for (int count = 0; (state = archive_read_next_header(tar, &entry)) == ARCHIVE_OK || state == ARCHIVE_WARN;) {
        gint64 size = archive_entry_size(entry);
        if (size < 0 || size > room || ++count > MOST_ENTRIES)
            return refuse("are more than 1 GiB, or more than 10,000", err);
        room -= size;
        const char *name = archive_entry_pathname(entry);
        g_autofree char *path = g_utf8_make_valid(name ? name : "", -1);
        if (archive_entry_filetype(entry) == AE_IFREG && !take_file(tar, path, size, benchmark, files, err))
            return false;
    }
    return state == ARCHIVE_EOF || refuse("came as a damaged archive", err);
}

bool fork_files_read(GBytes *archive, const Benchmark *benchmark, ForkFiles *files, GError **err) {
    *files = (ForkFiles){g_strdup(""), g_strdup(""), g_strdup(""), NULL};
    struct archive *tar = archive_read_new();
    archive_read_support_filter_zstd(tar);
    archive_read_support_format_tar(tar);
    bool ok = archive_read_open_memory(tar, g_bytes_get_data(archive, NULL), g_bytes_get_size(archive)) == ARCHIVE_OK
                  ? take_files(tar, benchmark, files, err)
                  : refuse("came as no archive", err);
    archive_read_free(tar);
    return ok;
}
