#include "orchestrator/store/journal.h"

#include "cloud/clock.h"
#include "orchestrator/error.h"
#include "orchestrator/files.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { RESERVE_BYTES = 64 << 10 };

struct Journal {
    int fd;
    char *path;
    json_t *entries;
    GMutex lock;
};

static char *path_in(const char *folder) {
    return g_build_filename(folder, "journal.jsonl", NULL);
}

static json_t *parse(const char *text, const char *path, GError **err) {
    g_autoptr(json_t) entries = json_array();
    for (const char *line = text, *end; (end = strchr(line, '\n')); line = end + 1) {
        json_t *entry = json_loadb(line, end - line, 0, NULL);
        if (entry)
            json_array_append_new(entries, entry);
    }
    gint64 format = json_get_integer(json_array_get(entries, 0), "format");
    if (format == RUN_FOLDER_FORMAT)
        return g_steal_pointer(&entries);
    if (format > RUN_FOLDER_FORMAT)
        g_set_error(err, RUN_ERROR, RUN_ERROR_FOLDER, "%s has format %d, from a later jmhwhy; upgrade to read it", path,
                    (int)format);
    else
        g_set_error(err, RUN_ERROR, RUN_ERROR_FOLDER, "%s is damaged: its first line gives no format", path);
    return NULL;
}

static json_t *read_entries(const char *folder, GError **err) {
    g_autofree char *path = path_in(folder);
    g_autofree char *text = NULL;
    if (g_file_get_contents(path, &text, NULL, NULL))
        return parse(text, path, err);
    g_set_error(err, RUN_ERROR, RUN_ERROR_FOLDER, "%s is not a run folder: it has no journal.jsonl", folder);
    return NULL;
}

static bool fail_to_write(const Journal *journal, GError **err) {
    g_set_error(err, RUN_ERROR, RUN_ERROR_STORAGE, "cannot write %s: %s", journal->path, g_strerror(errno));
    return false;
}

static bool append(const Journal *journal, const char *text, GError **err) {
    ssize_t size = (ssize_t)strlen(text);
    off_t end = lseek(journal->fd, 0, SEEK_END);
    // Room is set aside beyond the end, so that a run whose disk has filled can still write down that it did.
    fallocate(journal->fd, FALLOC_FL_KEEP_SIZE, end, size + RESERVE_BYTES);
    errno = ENOSPC; // what a short write means
    if (write(journal->fd, text, size) == size && fdatasync(journal->fd) == 0)
        return true;
    fail_to_write(journal, err);
    G_GNUC_UNUSED int cut = ftruncate(journal->fd, end); // half a line would spoil the next one
    return false;
}

static bool load(Journal *journal, const char *folder, GError **err) {
    off_t size = lseek(journal->fd, 0, SEEK_END);
    if (size == 0) {
        journal->entries = json_array();
        return journal_add(journal, "journal",
                           json_pack("{s:i, s:s}", "format", RUN_FOLDER_FORMAT, "version", JMHWHY_VERSION), err);
    }
    char last = '\n';
    if (pread(journal->fd, &last, 1, size - 1) == 1 && last != '\n' && !append(journal, "\n", err))
        return false;
    return (journal->entries = read_entries(folder, err));
}

static Journal *journal_new(const char *folder) {
    Journal *journal = g_new(Journal, 1);
    *journal = (Journal){.fd = -1, .path = path_in(folder)};
    g_mutex_init(&journal->lock);
    return journal;
}

Journal *journal_read(const char *folder, GError **err) {
    g_autoptr(Journal) journal = journal_new(folder);
    return (journal->entries = read_entries(folder, err)) ? g_steal_pointer(&journal) : NULL;
}

Journal *journal_open(const char *folder, GError **err) {
    if (!folder_make(folder, err))
        return NULL;
    g_autoptr(Journal) journal = journal_new(folder);
    journal->fd = open(journal->path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (journal->fd < 0) {
        fail_to_write(journal, err);
        return NULL;
    }
    struct flock whole = {.l_type = F_WRLCK};
    if (fcntl(journal->fd, F_OFD_SETLK, &whole) != 0 && (errno == EAGAIN || errno == EACCES)) {
        g_set_error(err, RUN_ERROR, RUN_ERROR_FOLDER, "%s is in use by a run that has not ended", folder);
        return NULL;
    }
    return load(journal, folder, err) ? g_steal_pointer(&journal) : NULL;
}

void journal_free(Journal *journal) {
    if (!journal)
        return;
    if (journal->fd >= 0)
        close(journal->fd);
    g_mutex_clear(&journal->lock);
    json_decref(journal->entries);
    g_free(journal->path);
    g_free(journal);
}

bool journal_add(Journal *journal, const char *event, json_t *fields, GError **err) {
    g_autoptr(json_t) entry = json_pack("{s:s, s:f}", "event", event, "time", clock_now());
    if (fields)
        json_object_update_new(entry, fields);
    g_autofree char *text = json_format(entry, false);
    g_autofree char *line = g_strconcat(text, "\n", NULL);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) held = g_mutex_locker_new(&journal->lock);
    // As it will be read back, with its figures rounded, so that a later report is the same as the run's own.
    json_array_append_new(journal->entries, json_loads(text, 0, NULL));
    return append(journal, line, err);
}

const json_t *journal_entries(const Journal *journal) {
    return journal->entries;
}

json_t *journal_last_of(const Journal *journal, const char *event, const char *benchmark) {
    const json_t *entries = journal->entries;
    for (size_t i = json_array_size(entries); i-- > 0;) {
        json_t *entry = json_array_get(entries, i);
        if (json_has_text(entry, "event", event) && (!benchmark || json_has_text(entry, "benchmark", benchmark)))
            return entry;
    }
    return NULL;
}

json_t *journal_last(const Journal *journal, const char *event) {
    return journal_last_of(journal, event, NULL);
}
