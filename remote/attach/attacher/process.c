// A process, as /proc shows it.
#include "remote/attach/attacher/attacher.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_READ = 64 << 20 };

Text read_to_end(int fd) {
    Text text = {0};
    ssize_t got = 1;
    for (size_t room = 0; fd >= 0 && got > 0 && text.size < LONGEST_READ;) {
        char *grown = text.size < room ? text.data : realloc(text.data, (room = 2 * room + 4096) + 1);
        if (!grown)
            break;
        text.data = grown;
        got = read(fd, text.data + text.size, room - text.size);
        text.size += got > 0 ? got : 0;
        text.data[text.size] = '\0';
    }
    if (fd >= 0)
        close(fd);
    if (got < 0) {
        free(text.data);
        return (Text){0};
    }
    return text;
}

Text read_file(int folder, const char *name) {
    return read_to_end(openat(folder, name, O_RDONLY | O_CLOEXEC));
}

// The number in that column, from 0, of a line of the status file; in the last column if there are fewer.
static unsigned long long status_number(const char *status, const char *key, int column, int base) {
    const char *line = strstr(status, key);
    char *at = line ? (char *)line + strlen(key) : NULL;
    unsigned long long number = 0;
    for (; at && column >= 0 && *at == '\t'; column--)
        number = strtoull(at, &at, base);
    return number;
}

static bool read_state(const Process *process, char *state, unsigned long long *started) {
    enum { FROM_STATE_TO_START = 19 };
    Text stat = read_file(process->proc, "stat");
    const char *field = stat.data ? strrchr(stat.data, ')') : NULL;
    if (field)
        *state = *(field += 2);
    for (int i = 0; field && i < FROM_STATE_TO_START; i++)
        field = strchr(field + 1, ' ');
    if (field)
        *started = strtoull(field, NULL, 10);
    bool alive = field && *state != 'Z' && *state != 'X';
    free(stat.data);
    return alive;
}

bool process_open(Process *process, pid_t pid) {
    char path[32];
    snprintf(path, sizeof path, "/proc/%d", pid);
    *process = (Process){.pid = pid, .proc = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC), .root = -1};
    Text status = read_file(process->proc, "status");
    bool found = status.data && (pid_t)status_number(status.data, "\nTgid:", 0, 10) == pid &&
                 read_state(process, &process->state, &process->started);
    if (found) {
        pid_t inner = (pid_t)status_number(status.data, "\nNSpid:", INT_MAX, 10);
        process->inner_pid = inner ? inner : pid;
        process->uid = status_number(status.data, "\nUid:", 1, 10);
        process->gid = status_number(status.data, "\nGid:", 1, 10);
        process->caught = status_number(status.data, "\nSigCgt:", 0, 16);
        process->maps = read_file(process->proc, "maps");
    } else {
        process_close(process);
    }
    free(status.data);
    return found;
}

void process_close(Process *process) {
    if (process->proc >= 0)
        close(process->proc);
    free(process->maps.data);
}

bool process_is_alive(const Process *process) {
    char state = 0;
    unsigned long long started = 0;
    return read_state(process, &state, &started);
}

bool process_catches(const Process *process, int signal) {
    return process->caught >> (signal - 1) & 1;
}

bool process_has_thread(const Process *process, const char *name) {
    int folder = openat(process->proc, "task", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *threads = folder < 0 ? NULL : fdopendir(folder);
    bool found = false;
    for (const struct dirent *entry; threads && !found && (entry = readdir(threads));) {
        char path[NAME_MAX + 8];
        snprintf(path, sizeof path, "%s/comm", entry->d_name);
        Text own = read_file(folder, path);
        found = own.data && strncmp(own.data, name, strlen(name)) == 0;
        free(own.data);
    }
    if (threads)
        closedir(threads);
    return found;
}

// The names of threads can be read of any user's process, its libraries only with more rights.
bool process_is_jvm(const Process *process) {
    return process->maps.data ? strstr(process->maps.data, "/libjvm.so") != NULL
                              : process_has_thread(process, "VM Thread");
}

bool process_check_hotspot(const Process *process) {
    const char *maps = process->maps.data;
    if (strstr(maps, "/libj9"))
        return fail("unsupported_jvm", "process %d is an OpenJ9 JVM, not HotSpot", process->pid);
    if (!strstr(maps, "/libjvm.so"))
        return fail("unsupported_jvm", "process %d is not a JVM", process->pid);
    if (process->state == 'T' || process->state == 't')
        return fail("attach_failed", "process %d is stopped", process->pid);
    return true;
}

bool process_was_given(const Process *process, const char *text) {
    Text line = read_file(process->proc, "cmdline"), environment = read_file(process->proc, "environ");
    bool given = (line.data && memmem(line.data, line.size, text, strlen(text))) ||
                 (environment.data && memmem(environment.data, environment.size, text, strlen(text)));
    free(line.data);
    free(environment.data);
    return given;
}

static bool takes_a_value(const char *option) {
    if (strncmp(option, "--", 2) == 0)
        return !strchr(option, '=') && strcmp(option, "--enable-preview") != 0 && strcmp(option, "--module") != 0;
    return strcmp(option, "-cp") == 0 || strcmp(option, "-classpath") == 0 || strcmp(option, "-p") == 0;
}

// The main class, module or jar: the first word of a `java` command that is neither an option nor its value.
static const char *program_name(Text line) {
    const char *before = "";
    for (const char *word = line.data; word && (word += strlen(word) + 1) < line.data + line.size; before = word)
        if (*word != '-' && *word != '@' && !takes_a_value(before))
            return strrchr(word, '/') ? strrchr(word, '/') + 1 : word;
    return "java";
}

void process_describe(const Process *process) {
    Text line = read_file(process->proc, "cmdline");
    unsigned long long fingerprint = process->uid;
    for (size_t i = 0; i < line.size; i++)
        fingerprint = (fingerprint ^ (unsigned char)line.data[i]) * 0x100000001B3U;
    emit_text("jvm", "%d %llu %llu %.100s", process->pid, process->started, fingerprint, program_name(line));
    free(line.data);
}

// Root in a container often lacks the right to look into other users' processes until it has become that user, and a
// process with capabilities can be looked into only before. So both are tried.
static void look_into(Process *process) {
    if (process->root < 0)
        process->root = openat(process->proc, "root", O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (!process->maps.data)
        process->maps = read_file(process->proc, "maps");
}

bool process_enter(Process *process) {
    look_into(process);
    if (process->maps.data && !strstr(process->maps.data, "/libjvm.so"))
        return true; // nothing will be done to it
    bool same = geteuid() == process->uid && getegid() == process->gid;
    if (!same && geteuid() == 0)
        (void)!setgroups(0, NULL); // a user namespace may forbid it
    if (!same && (setresgid(process->gid, process->gid, process->gid) != 0 ||
                  setresuid(process->uid, process->uid, process->uid) != 0))
        return fail("attach_failed", "process %d belongs to user %u and group %u, and user %u may not become them",
                    process->pid, process->uid, process->gid, geteuid());
    look_into(process);
    return (process->root >= 0 && process->maps.data) ||
           fail("attach_failed", "the system does not let user %u look into process %d", geteuid(), process->pid);
}

static bool has_our_root(const Process *process) {
    struct stat ours, theirs;
    return stat("/", &ours) == 0 && fstat(process->root, &theirs) == 0 && ours.st_dev == theirs.st_dev &&
           ours.st_ino == theirs.st_ino;
}

int process_folder(const Process *process, const char *path) {
    int folder = dup(process->root),
        flags = O_PATH | O_DIRECTORY | O_CLOEXEC | (has_our_root(process) ? 0 : O_NOFOLLOW);
    for (size_t size; folder >= 0 && *path; path += size + (path[size] == '/')) {
        char name[NAME_MAX];
        size = strcspn(path, "/");
        snprintf(name, sizeof name, "%.*s", (int)size, path);
        int next = openat(folder, name, flags);
        close(folder);
        folder = next;
    }
    return folder;
}

const char *process_own_path(const Process *process, const char *path) {
    char link[32], root[PATH_MAX];
    snprintf(link, sizeof link, "/proc/self/fd/%d", process->root);
    ssize_t size = readlink(link, root, sizeof root);
    return size > 1 && strncmp(path, root, size) == 0 && path[size] == '/' ? path + size : path;
}
