// attacher list all|own       the JVMs that can be seen, or only those of this container
// attacher record PID STARTED SECONDS OPTIONS LIBRARY_SIZE
// scenario.c has the other commands.
//
// STARTED is 0 for whichever process has that id. The profiler's library is the last bytes of this program's own file.
#include "remote/attach/attacher/attacher.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { LONGEST_TEXT = 2000, SECONDS_BETWEEN_BEATS = 5, SECONDS_TO_SPARE = 1800 };

static volatile sig_atomic_t ending;

static void on_signal(int number) {
    ending = number;
}

void emit(const char *key, const void *data, size_t size) {
    if (printf("%s %zu\n", key, size) < 0 || fwrite(data, 1, size, stdout) != size || fflush(stdout) != 0)
        ending = SIGPIPE;
}

static void __attribute__((format(printf, 2, 0))) emit_formatted(const char *key, const char *format, va_list args) {
    char text[LONGEST_TEXT];
    vsnprintf(text, sizeof text, format, args);
    emit(key, text, strlen(text));
}

void emit_text(const char *key, const char *format, ...) {
    va_list args;
    va_start(args, format);
    emit_formatted(key, format, args);
    va_end(args);
}

bool fail(const char *status, const char *format, ...) {
    va_list args;
    va_start(args, format);
    emit_formatted(status, format, args);
    va_end(args);
    return false;
}

double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

bool linger(int milliseconds) {
    static double last_beat;
    if (clock_seconds() - last_beat > SECONDS_BETWEEN_BEATS) { // a proxy may cut a silent stream
        last_beat = clock_seconds();
        emit("beat", "", 0);
    }
    return !ending && poll(&(struct pollfd){.fd = STDOUT_FILENO}, 1, milliseconds) <= 0 && !ending;
}

static bool shares_our_files(const Process *process) {
    struct stat ours, theirs;
    return stat("/proc/self/ns/mnt", &ours) != 0 || fstatat(process->proc, "ns/mnt", &theirs, 0) != 0 ||
           ours.st_ino == theirs.st_ino;
}

static bool list(bool only_own) {
    DIR *all = opendir("/proc");
    if (!all)
        return fail("attach_failed", "cannot read /proc: %s", strerror(errno));
    for (const struct dirent *entry; (entry = readdir(all));) {
        Process process;
        if (!process_open(&process, (pid_t)strtol(entry->d_name, NULL, 10)))
            continue;
        if (process_is_jvm(&process) && (!only_own || shares_our_files(&process)))
            process_describe(&process);
        process_close(&process);
    }
    closedir(all);
    return true;
}

static bool record(char **words, Text self) {
    Process process;
    unsigned long long started = strtoull(words[1], NULL, 10);
    int seconds = (int)strtol(words[2], NULL, 10);
    size_t size = strtoul(words[4], NULL, 10);
    if (size > self.size)
        return fail("attach_failed", "cannot read the profiler from /proc/self/exe");
    if (!process_open(&process, (pid_t)strtol(words[0], NULL, 10)) || (started && started != process.started))
        return fail("attach_failed", "there is no process %s", words[0]);
    alarm(seconds + SECONDS_TO_SPARE); // should our output be blocked for ever
    if (!process_enter(&process) || !process_check_hotspot(&process))
        return false;
    // Two of us that began together would each find the JVM idle, and load a profiler.
    if (flock(process.proc, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return fail("profiler_conflict", "another `jmhwhy profile` is attached to the JVM");
    process_describe(&process);
    return window_record(&process, seconds, words[3], (Text){self.data + self.size - size, size});
}

int main(int argc, char **argv) {
    int status = scenario_command(argc - 1, argv + 1);
    if (status >= 0)
        return status;
    Text self = read_file(AT_FDCWD, "/proc/self/exe");
    unlink(argv[0]);
    setsid(); // when jmhwhy kills its command, we still stop the profiler and clean up
    signal(SIGPIPE, SIG_IGN);
    const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        signal(signals[i], on_signal);
    bool done = false;
    if (argc == 3 && strcmp(argv[1], "list") == 0)
        done = list(strcmp(argv[2], "own") == 0);
    else if (argc == 7 && strcmp(argv[1], "record") == 0)
        done = record(argv + 2, self);
    if (done)
        emit("complete", "", 0);
    return 0;
}
