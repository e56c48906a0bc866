#include "remote/workspace/fork_folder.h"

#include "remote/secrets.h"
#include "remote/workspace/command.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { HEAP_DUMP_SECONDS = 3600 };

void fork_outcome_clear(ForkOutcome *fork) {
    g_clear_pointer(&fork->command, g_free);
    g_clear_pointer(&fork->heap_dump, g_free);
    job_end_clear(&fork->end);
    fork_files_clear(&fork->files);
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *info, G_GNUC_UNUSED int type,
                        G_GNUC_UNUSED struct FTW *walk) {
    return remove(path);
}

static bool wrote(bool ok, const char *path, GError **err) {
    if (!ok)
        g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_STORAGE, "cannot write %s: %s", path, g_strerror(errno));
    return ok;
}

static bool write_bytes(const char *folder, const char *name, const void *data, size_t size, GError **err) {
    g_autofree char *path = g_build_filename(folder, name, NULL), *parent = g_path_get_dirname(path);
    return wrote(g_mkdir_with_parents(parent, 0777) == 0 &&
                     g_file_set_contents_full(path, data, size, G_FILE_SET_CONTENTS_NONE, 0666, NULL),
                 path, err);
}

// Takes the value.
static bool write_json(const char *folder, const char *name, json_t *value, GError **err) {
    g_autofree char *text = json_format(value, true), *line = g_strconcat(text, "\n", NULL);
    json_decref(value);
    return write_bytes(folder, name, line, strlen(line), err);
}

// Hidden, so that nothing takes it for a fork; and empty, whatever a killed run left in it.
static char *draft_of(const char *folder) {
    g_autofree char *parent = g_path_get_dirname(folder);
    char *draft = g_build_filename(parent, ".draft", NULL);
    nftw(draft, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    return draft;
}

static json_t *describe_reading(const Reading *reading) {
    return json_pack("{so so so}", "steal", json_figure(reading->stolen_ticks / reading->ticks), "load",
                     json_figure(reading->load), "memory_available",
                     json_integer(llround(fmin(reading->memory_available, 1e18))));
}

static json_t *describe_fork(const Workspace *workspace, const ForkOutcome *fork) {
    const Reading *before = &fork->end.before, *after = &fork->end.after;
    HostReading reading = job_host_reading(&fork->end);
    return json_pack("{si so so so ss so so so so sb so}", "version", 1, "command", json_text(fork->command), "started",
                     json_figure(fork->started), "seconds", json_figure(reading.seconds), "host",
                     workspace->facts.identity, "before", describe_reading(before), "after", describe_reading(after),
                     "steal", json_figure(reading.steal), "others", json_figure(reading.others), "disturbed",
                     reading.disturbed, "speed", json_figure(reading.speed));
}

static bool write_profile(const char *folder, const ForkOutcome *fork, GError **err) {
    const char *event = fork->spec->event;
    g_autofree char *slug = benchmark_slug(command_benchmark(fork->spec));
    g_autofree char *name = g_strdup_printf("%s/collapsed-%s.csv.zst", slug, event);
    g_autoptr(GBytes) stacks = fork->files.profile ? g_bytes_ref(fork->files.profile) : fork_files_compress("", 0);
    json_t *interval = fork->interval ? json_integer(fork->interval) : json_null();
    return write_json(folder, "sampling.json", json_pack("{ss so}", "event", event, "interval_ns", interval), err) &&
           write_bytes(folder, name, g_bytes_get_data(stacks, NULL), g_bytes_get_size(stacks), err);
}

static bool write_more(const char *folder, GHashTable *files, GError **err) {
    GHashTableIter each;
    g_hash_table_iter_init(&each, files);
    for (void *path, *bytes; g_hash_table_iter_next(&each, &path, &bytes);)
        if (!write_bytes(folder, path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), err))
            return false;
    return true;
}

bool fork_folder_save(const Workspace *workspace, const ForkOutcome *fork, const char *results, GError **err) {
    const char *folder = fork->spec->folder;
    g_autofree char *draft = draft_of(folder), *text = job_transcript(fork->command, &fork->end);
    g_autoptr(GBytes) log = fork_files_compress(text, strlen(text));
    return (!results || write_bytes(draft, "result.json", results, strlen(results), err)) &&
           (!fork->more || write_more(draft, fork->more, err)) &&
           write_json(draft, "fork.json", describe_fork(workspace, fork), err) &&
           write_bytes(draft, "fork.log.zst", g_bytes_get_data(log, NULL), g_bytes_get_size(log), err) &&
           (!fork->spec->event || write_profile(draft, fork, err)) && wrote(rename(draft, folder) == 0, folder, err);
}

// A JVM's heap holds its options and its environment. The mapping is shared, so the file itself changes.
static bool hide_secrets_in(const char *path, GError **err) {
    int file = open(path, O_RDWR | O_CLOEXEC);
    off_t size = file < 0 ? -1 : lseek(file, 0, SEEK_END);
    char *data = size > 0 ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0) : MAP_FAILED;
    bool ok = wrote(size == 0 || data != MAP_FAILED, path, err);
    if (data != MAP_FAILED) {
        secrets_overwrite(data, size);
        munmap(data, size);
    }
    if (file >= 0)
        close(file);
    return ok;
}

bool fork_folder_fetch(Host *host, const char *from, const char *path, GError **err) {
    struct statvfs disk = {0};
    g_autofree char *folder = g_path_get_dirname(path);
    statvfs(folder, &disk);
    HostCommand command = {.argv = WORDS("cat", "--", from),
                           .output_path = path,
                           .limit = disk.f_bavail * disk.f_frsize / 2 + 1,
                           .timeout = HEAP_DUMP_SECONDS};
    g_autoptr(GBytes) output = host_output(host, &command, err);
    if (!output)
        remove(path);
    return output;
}

static void fetch_heap_dump(Host *host, const char *from, const char *folder) {
    g_autofree char *path = g_build_filename(folder, "heap.hprof", NULL);
    g_autoptr(GError) problem = NULL;
    if (fork_folder_fetch(host, from, path, &problem) && hide_secrets_in(path, &problem))
        return;
    remove(path);
    supervisor_notice(host->supervisor, NOTICE_WARNING, "The heap dump was not fetched: %s", problem->message);
}

bool fork_folder_save_failed(const Workspace *workspace, const ForkOutcome *fork, GError **err) {
    g_autofree char *folder = g_strconcat(fork->spec->folder, ".failed", NULL), *draft = draft_of(folder);
    g_autofree char *log = job_transcript(fork->command, &fork->end);
    if (!write_bytes(draft, "fork.log", log, strlen(log), err))
        return false;
    if (fork->heap_dump && fork->spec->heap_dump && strstr(fork->end.log, "OutOfMemoryError"))
        fetch_heap_dump(workspace->host, fork->heap_dump, draft);
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    return wrote(rename(draft, folder) == 0, folder, err);
}
