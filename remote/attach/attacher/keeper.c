// The parent of one command of a scenario. Orphans come to it, so it knows all that the command started, even a daemon.
// It has a session of its own, and so outlives a job that is killed for long enough to stop them in good order.
#include "remote/attach/attacher/attacher.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NEWS_FD = 3, LAST_SHELL_FD = 9 };
enum { STOP_SECONDS = 60, GRACE_SECONDS = 15, HURRIED_GRACE_SECONDS = 1, KILL_SECONDS = 10 };

typedef struct {
    pid_t pid;
    int code; // -1 while it runs
} Child;

static Child spawn(char *const *argv) {
    pid_t pid = fork();
    if (pid != 0)
        return (Child){pid, pid < 0 ? 127 : -1};
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    const int ignored[] = {SIGINT, SIGQUIT, SIGPIPE}; // by a shell's background job, or by us
    for (size_t i = 0; i < sizeof ignored / sizeof *ignored; i++)
        signal(ignored[i], SIG_DFL);
    for (int fd = NEWS_FD; fd <= LAST_SHELL_FD; fd++)
        close(fd);
    setpgid(0, 0); // its `kill 0` must not reach us
    execvp(argv[0], argv);
    perror(argv[0]);
    _exit(127);
}

// Returns whether any child is left.
static bool reap(Child *child) {
    int status = 0;
    pid_t pid;
    while ((pid = waitpid(-1, &status, WNOHANG)) > 0)
        if (pid == child->pid)
            child->code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    return pid == 0;
}

static void signal_all(int number) {
    Family family = family_of(&(pid_t){getpid()}, 1);
    for (size_t i = 1; i < family.count; i++)
        kill(family.members[i].pid, number);
    free(family.members);
}

static void stop_all(const char *stop, pid_t parent) {
    Child stopper = *stop ? spawn((char *[]){"sh", "-c", (char *)stop, NULL}) : (Child){0};
    for (double end = clock_seconds() + STOP_SECONDS; reap(&stopper) && stopper.code < 0 && clock_seconds() < end;)
        usleep(10000);
    signal_all(SIGTERM);
    signal_all(SIGCONT);
    for (double start = clock_seconds();
         reap(&stopper) && clock_seconds() < start + (getppid() == parent ? GRACE_SECONDS : HURRIED_GRACE_SECONDS);)
        usleep(10000);
    for (double end = clock_seconds() + KILL_SECONDS; reap(&stopper) && clock_seconds() < end; usleep(10000))
        signal_all(SIGKILL);
}

static void announce(const char *path, int code) {
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    dprintf(file, "%d\n", code);
    close(file);
    (void)!write(NEWS_FD, "\n", 1);
}

int keeper_run(pid_t parent, const char *lasts, const char *ended, const char *stop, char *const *argv) {
    sigset_t awaited;
    sigemptyset(&awaited);
    const int signals[] = {SIGCHLD, SIGTERM, SIGHUP};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        sigaddset(&awaited, signals[i]);
    sigprocmask(SIG_BLOCK, &awaited, NULL);
    signal(SIGPIPE, SIG_IGN);
    setsid();
    if (prctl(PR_SET_CHILD_SUBREAPER, 1) != 0 || prctl(PR_SET_PDEATHSIG, SIGTERM) != 0 || getppid() != parent) {
        announce(ended, 126);
        return 1;
    }
    Child child = spawn(argv);
    for (int number = SIGCHLD, told = false; number != SIGTERM && number != SIGHUP;
         number = sigwaitinfo(&awaited, NULL)) {
        bool any = reap(&child);
        bool over = strcmp(lasts, "command") == 0 || (strcmp(lasts, "family") == 0 && !any);
        if (!told && (child.code > 0 || (child.code == 0 && over))) {
            announce(ended, child.code);
            told = true;
        }
    }
    stop_all(stop, parent);
    return 0;
}
