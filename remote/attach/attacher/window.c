// One window of async-profiler in a JVM. The profiler's own timer ends it, and its files are unlinked as soon as they
// are open, so that neither depends on this program staying alive.
#include "remote/attach/attacher/attacher.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define LIBRARY "libasyncProfiler.so"
#define RECORDING "recording.jfr"
#define REPLY "reply"
enum { LARGEST_RECORDING = 256 << 20, LEAST_FREE_SPACE = 8 << 20, OLDEST_VERSION = 4, SECONDS_TO_FINISH = 60 };

// A private folder of ours among the JVM's files.
typedef struct {
    const Process *process;
    int parent, folder;
    char name[32], path[PATH_MAX / 8]; // the path is the JVM's
    char library[PATH_MAX];            // the copy of the profiler that is spoken to
    char said[512];                    // by the JVM or the profiler, after the last command
} Window;

static unsigned long long free_space(int fd) {
    struct statvfs disk;
    return fstatvfs(fd, &disk) == 0 ? (unsigned long long)disk.f_bavail * disk.f_frsize : 0;
}

static bool make_folder_in(Window *window, const char *place) {
    struct statvfs disk;
    int parent = window->parent = process_folder(window->process, place);
    if (parent < 0 || fstatvfs(parent, &disk) != 0 || disk.f_flag & ST_NOEXEC ||
        free_space(parent) < 2 * LEAST_FREE_SPACE || mkdirat(parent, window->name, 0700) != 0)
        return false;
    window->folder = openat(parent, window->name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    // The loader knows a library by the path that it was loaded with, and later windows find that in /proc.
    char link[32], real[sizeof window->path] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", window->folder);
    if (readlink(link, real, sizeof real - 1) > 0)
        return snprintf(window->path, sizeof window->path, "%s", process_own_path(window->process, real)) > 0;
    unlinkat(parent, window->name, AT_REMOVEDIR);
    return false;
}

static bool make_folder(Window *window) {
    unsigned long long token = 0;
    (void)!getrandom(&token, sizeof token, 0);
    snprintf(window->name, sizeof window->name, "jmhwhy-%016llx", token);
    return make_folder_in(window, "tmp") || make_folder_in(window, "var/tmp") || make_folder_in(window, "dev/shm") ||
           fail("attach_failed",
                "none of the JVM's /tmp, /var/tmp and /dev/shm is writable, has %d MiB free and allows programs",
                2 * LEAST_FREE_SPACE >> 20);
}

// musl knows a library by its file alone. Without that, each window would load another copy, and none can be unloaded.
static void remove_folder(const Window *window, bool loaded) {
    if (!loaded || !strstr(window->process->maps.data, "/ld-musl-"))
        unlinkat(window->folder, LIBRARY, 0);
    unlinkat(window->folder, RECORDING, 0);
    unlinkat(window->folder, REPLY, 0);
    unlinkat(window->parent, window->name, AT_REMOVEDIR);
}

// `reply_as` is the option through which the profiler answers: "file", "log", or NULL for none.
static bool tell_profiler(Window *window, const char *command, const char *reply_as) {
    char options[1024];
    if (reply_as)
        snprintf(options, sizeof options, "%s,loglevel=error,%s=%s/" REPLY, command, reply_as, window->path);
    else
        snprintf(options, sizeof options, "%s,loglevel=none", command);
    unlinkat(window->folder, REPLY, 0);
    Text answer = hotspot_command(window->process, "load", window->library, "true", options);
    Text reply = read_to_end(openat(window->folder, REPLY, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
    bool done = answer.data && (strcmp(answer.data, "0\nreturn code: 0\n") == 0 || strcmp(answer.data, "0\n0\n") == 0);
    const char *reason =
        answer.data && strchr(answer.data, '\n') ? strchr(answer.data, '\n') + 1 : "the JVM did not answer";
    snprintf(window->said, sizeof window->said, "%s", reply.size ? reply.data : reason);
    free(answer.data);
    free(reply.data);
    return done;
}

static bool check_no_rival(const Process *process) {
    static const char *const RIVALS[][2] = {
        {"libjavaProfiler", "Datadog's profiler"}, {"libyjpagent", "YourKit"},
        {"libjprofilerti", "JProfiler"},           {"libprofilerinterface", "VisualVM's profiler"},
        {"liblagent", "Honest Profiler"},          {"profiler_java_agent", "Google Cloud Profiler"}};
    for (size_t i = 0; i < sizeof RIVALS / sizeof *RIVALS; i++)
        if (strstr(process->maps.data, RIVALS[i][0]))
            return fail("profiler_conflict", "%s is loaded in the JVM", RIVALS[i][1]);
    if (process_catches(process, SIGPROF) && !strstr(process->maps.data, "libasyncProfiler"))
        return fail("profiler_conflict", "something in the JVM already handles SIGPROF, as a profiler does");
    return true;
}

static bool check_idle(Window *window) {
    if (!tell_profiler(window, "status", "file"))
        return fail("profiler_conflict", "%s is loaded, and cannot be asked whether it is in use: %s", window->library,
                    window->said);
    if (!strstr(window->said, "not active"))
        return fail("profiler_conflict", "async-profiler is already in use: %s", window->said);
    if (!tell_profiler(window, "version", "file") || strtol(window->said, NULL, 10) < OLDEST_VERSION)
        return fail("profiler_conflict", "an async-profiler older than %d.0 is loaded, and cannot be unloaded: %s",
                    OLDEST_VERSION, window->said);
    return true;
}

// Two copies in one JVM would fight over its signals, so one that is there is used, if all that are there are idle.
static bool check_loaded_copies(Window *window) {
    for (const char *at = window->process->maps.data; (at = strstr(at, "libasyncProfiler")); at += strcspn(at, "\n")) {
        const char *line = at, *end = at + strcspn(at, "\n");
        while (line > window->process->maps.data && line[-1] != '\n')
            line--;
        const char *start = memchr(line, '/', at - line), *deleted = memmem(at, end - at, " (deleted)", 10);
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%.*s", start ? (int)((deleted ? deleted : end) - start) : 0, start ? start : "");
        const char *own = process_own_path(window->process, path);
        if (!strstr(own, ".so") || strcmp(own, window->library) == 0)
            continue;
        snprintf(window->library, sizeof window->library, "%s", own);
        if (!check_idle(window))
            return false;
    }
    return true;
}

static bool place_library(Window *window, Text library) {
    snprintf(window->library, sizeof window->library, "%s/" LIBRARY, window->path);
    int file = openat(window->folder, LIBRARY, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0500);
    bool written = file >= 0 && write(file, library.data, library.size) == (ssize_t)library.size && close(file) == 0;
    return written || fail("attach_failed", "cannot write %s: %s", window->library, strerror(errno));
}

static void snapshot_threads(const Process *process) {
    Text dump = hotspot_command(process, "threaddump", "", "", ""); // "-l" would pause the JVM to walk its whole heap
    if (dump.size > 2 && strncmp(dump.data, "0\n", 2) == 0)
        emit("threads", dump.data + 2, dump.size - 2);
    free(dump.data);
}

// The open recording, or -1.
static int start_profiler(Window *window, int seconds, const char *options) {
    int recording = openat(window->folder, RECORDING, O_RDONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    char command[768];
    snprintf(command, sizeof command, "start,quiet,%.150s,timeout=%d,file=%s/" RECORDING, options, seconds,
             window->path);
    bool started = recording >= 0 && tell_profiler(window, command, "log");
    if (!started)
        fail(strstr(window->said, "already started") ? "profiler_conflict" : "attach_failed",
             "async-profiler did not start: %s", window->said);
    if (faccessat(window->folder, REPLY, F_OK, 0) == 0)
        tell_profiler(window, "version", NULL); // which makes it close its log
    return started ? recording : -1;
}

static bool is_same_file(int folder, const char *path, int file) {
    struct stat ours, theirs;
    return fstat(file, &ours) == 0 && fstatat(folder, path, &theirs, 0) == 0 && ours.st_dev == theirs.st_dev &&
           ours.st_ino == theirs.st_ino;
}

// Puts into `path` the entry of /proc through which the JVM holds the file. False if we may not see its files.
static bool find_holder(const Process *process, int file, char path[NAME_MAX + 4]) {
    int folder = openat(process->proc, "fd", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *files = folder < 0 ? NULL : fdopendir(folder);
    bool found = false;
    for (const struct dirent *entry; files && !found && (entry = readdir(files));) {
        snprintf(path, NAME_MAX + 4, "fd/%s", entry->d_name);
        found = is_same_file(process->proc, path, file);
    }
    if (files)
        closedir(files);
    return found;
}

// The session is ours for as long as the JVM holds our recording open, and only then may we stop it.
static bool wait_for_end(Window *window, int recording, int seconds) {
    const Process *process = window->process;
    char holder[NAME_MAX + 4];
    double start = clock_seconds(), end = start + seconds;
    bool visible = find_holder(process, recording, holder);
    while (visible ? is_same_file(process->proc, holder, recording)
                   : process_is_alive(process) && clock_seconds() < end + 3) {
        if (clock_seconds() > end + SECONDS_TO_FINISH)
            return fail("attach_failed", "the JVM did not finish the recording; it may be stopped or hung");
        bool full = lseek(recording, 0, SEEK_END) > LARGEST_RECORDING || free_space(recording) < LEAST_FREE_SPACE;
        if (full || !linger(50)) {
            if (visible ? is_same_file(process->proc, holder, recording) : clock_seconds() < end)
                tell_profiler(window, "stop", NULL);
            if (!full)
                return fail("attach_failed", "the window was ended by a signal");
            emit_text("note", "The window was cut short, because its recording grew too large for the target's disk.");
            break;
        }
    }
    emit_text("seconds", "%.3f", clock_seconds() - start);
    return true;
}

// In pieces, since our memory counts against the container's limit.
static void emit_recording(int recording) {
    static char piece[1 << 16];
    lseek(recording, 0, SEEK_SET);
    for (ssize_t size; (size = read(recording, piece, sizeof piece)) > 0;)
        emit("recording", piece, size);
}

bool window_record(const Process *process, int seconds, const char *options, Text library) {
    Window window = {.process = process};
    if (!check_no_rival(process) || !hotspot_connect(process) || !make_folder(&window))
        return false;
    bool ready = check_loaded_copies(&window) && (*window.library || place_library(&window, library));
    if (ready)
        snapshot_threads(process);
    int recording = ready && linger(0) ? start_profiler(&window, seconds, options) : -1;
    remove_folder(&window, recording >= 0);
    if (recording < 0)
        return false;
    if (!wait_for_end(&window, recording, seconds))
        return false;
    emit_recording(recording);
    if (process_is_alive(process))
        snapshot_threads(process);
    return true;
}
